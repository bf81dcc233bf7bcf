//! What the page can ask, and the JSON that it gets. `page/api.js` has the shapes.

mod bytes;
mod record;
mod referrers;
mod rows;
mod search;
mod status;
mod translations;
mod values;

use std::time::Instant;

use lorepack::{Error, Pack, Result, Table};
use serde_json::{Value as Json, json};

pub(crate) use self::values::key_texts;
use crate::shared_state::Snapshot;

/// The parameters in a request's query string.
pub(crate) struct Params(Vec<(String, String)>);

impl Params {
    pub fn parse(query: &str) -> Self {
        let pairs = form_urlencoded::parse(query.as_bytes());
        Self(pairs.into_owned().collect())
    }

    fn all(&self, name: &'static str) -> impl Iterator<Item = &str> {
        self.0
            .iter()
            .filter(move |(key, _)| key == name)
            .map(|(_, value)| value.as_str())
    }

    /// The first value of the parameter, or an empty string.
    fn text(&self, name: &'static str) -> &str {
        self.all(name).next().unwrap_or_default()
    }

    fn table<'p>(&self, pack: &'p Pack) -> Result<Table<'p>> {
        pack.table(self.text("table"))
    }

    /// The index of the page that is asked for, from 0. The parameter counts from 1. Past the end
    /// it is the last page, since a rebuild can shorten a table.
    fn page(&self, count: usize, page_len: usize) -> usize {
        let wanted: usize = self.text("page").parse().unwrap_or(1);
        let page_count = count.div_ceil(page_len);
        wanted.min(page_count).saturating_sub(1)
    }
}

/// The answer to a request for `/api/{topic}`, or `None` if there is no such topic.
pub(crate) fn answer(snapshot: &Snapshot, topic: &str, params: &Params) -> Option<Json> {
    let outcome = match topic {
        "version" => Ok(json!(snapshot.version.to_string())),
        "status" => Ok(status::status(snapshot)),
        "bytes" => bytes::bytes(snapshot),
        "search" => in_language(snapshot, params, |pack, params| {
            search::search(snapshot, pack, params)
        }),
        "rows" => in_language(snapshot, params, rows::rows),
        "record" => in_language(snapshot, params, record::record),
        "translations" => in_language(snapshot, params, |pack, params| {
            translations::translations(snapshot, pack, params)
        }),
        _ => return None,
    };
    Some(outcome.unwrap_or_else(|error| describe_error(&error)))
}

/// Calls `handler` with the pack in the language that the parameter `lang` names.
fn in_language(
    snapshot: &Snapshot,
    params: &Params,
    handler: impl FnOnce(&Pack, &Params) -> Result<Json>,
) -> Result<Json> {
    let Some(pack) = &snapshot.pack else {
        return Ok(json!({ "error": "there is no pack to show yet" }));
    };
    let tag = params.text("lang");
    match snapshot.languages.get(tag) {
        Some(Ok(translated)) => handler(translated, params),
        Some(Err(error)) => Err(error.clone()),
        None if tag.is_empty() => handler(pack, params),
        None => handler(&pack.with_language(tag)?, params),
    }
}

/// An error as JSON. A wrong filter or path also comes in three pieces, of which the second is at
/// fault.
fn describe_error(error: &Error) -> Json {
    let Error::Query(error) = error else {
        return json!({ "error": error.to_string() });
    };
    let text = error.text();
    let span = error.span();
    let pieces = [&text[..span.start], &text[span.clone()], &text[span.end..]];
    json!({ "error": error.message(), "pieces": pieces })
}

fn microseconds_since(start: Instant) -> f64 {
    start.elapsed().as_secs_f64() * 1e6
}
