//! What the page can ask, and the JSON that it gets. `page/api.js` has the shapes.

mod bytes;
mod record;
mod referrers;
mod rows;
mod search;
mod status;
mod values;

use std::time::Instant;

use lorepack::{Error, Pack, Result, Table};
use serde_json::{Value as Json, json};

use crate::stage::Scene;

/// The parameters of an address.
pub(crate) struct Question(Vec<(String, String)>);

impl Question {
    pub fn parse(query: &str) -> Self {
        Self(
            form_urlencoded::parse(query.as_bytes())
                .into_owned()
                .collect(),
        )
    }

    fn all(&self, name: &'static str) -> impl Iterator<Item = &str> {
        self.0
            .iter()
            .filter(move |(key, _)| key == name)
            .map(|(_, value)| value.as_str())
    }

    fn text(&self, name: &'static str) -> &str {
        self.all(name).next().unwrap_or_default()
    }

    fn table<'p>(&self, pack: &'p Pack) -> Result<Table<'p>> {
        pack.table(self.text("table"))
    }

    /// The page that is asked for, from 0. Past the end it is the last, since a rebuild can shorten a table.
    fn page(&self, count: usize, page_len: usize) -> usize {
        self.text("page")
            .parse::<usize>()
            .unwrap_or(1)
            .min(count.div_ceil(page_len))
            .saturating_sub(1)
    }
}

/// `None` if there is no such topic.
pub(crate) fn answer(scene: &Scene, topic: &str, question: &Question) -> Option<Json> {
    let in_language = |work: fn(&Pack, &Question) -> Result<Json>| {
        let Some(pack) = &scene.pack else {
            return Ok(json!({ "error": "there is no pack to show yet" }));
        };
        match (
            question.text("lang"),
            scene.languages.get(question.text("lang")),
        ) {
            (_, Some(opened)) => work(opened.as_ref().map_err(Error::clone)?, question),
            ("", None) => work(pack, question),
            (tag, None) => work(&pack.with_language(tag)?, question),
        }
    };
    let outcome = match topic {
        "version" => Ok(json!(scene.version.to_string())),
        "status" => Ok(status::status(scene)),
        "bytes" => bytes::bytes(scene),
        "search" => in_language(search::search),
        "rows" => in_language(rows::rows),
        "record" => in_language(record::record),
        _ => return None,
    };
    Some(outcome.unwrap_or_else(|error| mistake(&error)))
}

/// A wrong filter or path comes in three pieces, of which the second is at fault.
fn mistake(error: &Error) -> Json {
    let Error::Query(error) = error else {
        return json!({ "error": error.to_string() });
    };
    let (text, span) = (error.text(), error.span());
    json!({ "error": error.message(), "pieces": [&text[..span.start], &text[span.clone()], &text[span.end..]] })
}

/// What `work` gives, and the microseconds that it took.
fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<(T, f64)> {
    let start = Instant::now();
    Ok((work()?, start.elapsed().as_secs_f64() * 1e6))
}
