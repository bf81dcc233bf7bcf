//! `[catalogs]`, and the settings by which a text field finds its entries there.

use lorepack_suggest::suggest;

use super::settings::Settings;
use super::source::{self, SourceSpec};
use crate::files::Place;
use crate::node::Member;
use crate::problem::Owner;
use crate::report::Report;
use crate::source::ID;

pub(crate) struct CatalogSpec {
    pub name: String,
    pub place: Place,
    /// The first that has a text for an entry gives it.
    pub sources: Vec<CatalogSource>,
}

pub(crate) struct CatalogSource {
    pub source: SourceSpec,
    /// The paths of an entry's parts, where they are not the usual ones.
    pub id: Option<String>,
    pub context: Option<String>,
    pub text: Option<String>,
}

/// How a field's texts are found in a catalog.
#[derive(Clone)]
pub(crate) struct Lookup {
    pub catalog: usize,
    /// Without one, a text's id is what it says in the default language.
    pub id: Option<IdTemplate>,
    pub context: Option<String>,
}

/// An id such as `{slug}_name`.
#[derive(Clone)]
pub(crate) struct IdTemplate {
    /// Each path in braces, after the text that comes before it. There is one at least.
    pub parts: Vec<(String, String)>,
    pub suffix: String,
    /// Whether the field reads the last path's value, which can then be null or a list. If not, it reads a text.
    pub is_read_as_value: bool,
    /// The paths that other fields read as strings. In those, `1.0` is not another spelling of `1`.
    pub string_paths: Vec<String>,
}

impl IdTemplate {
    fn parse(mut rest: &str) -> Option<Self> {
        let mut parts = Vec::new();
        while let Some((before, after)) = rest.split_once('{') {
            let (path, after) = after
                .split_once('}')
                .filter(|(path, _)| !path.is_empty() && !path.contains('{'))?;
            parts.push((before.to_owned(), path.to_owned()));
            rest = after;
        }
        (!parts.is_empty()).then(|| Self {
            parts,
            suffix: rest.to_owned(),
            is_read_as_value: true,
            string_paths: Vec::new(),
        })
    }

    pub fn last_path(&self) -> &String {
        &self.parts[self.parts.len() - 1].1
    }
}

impl Lookup {
    /// The paths that it reads.
    pub fn paths(&self) -> impl Iterator<Item = &String> {
        self.id
            .iter()
            .flat_map(|id| &id.parts)
            .map(|(_, path)| path)
            .chain(&self.context)
    }
}

pub(super) fn read(
    Member {
        name,
        name_place,
        value,
    }: &Member,
    report: &mut Report,
) -> CatalogSpec {
    let sources = source::read_each(value, &format!("catalog {name}"), report, |settings| {
        let mut source = source::read(settings, Owner::Catalog);
        let id = settings.string("id");
        source.key_paths = vec![id.as_deref().unwrap_or(ID).to_owned()];
        CatalogSource {
            source,
            id,
            context: settings.string("context"),
            text: settings.string("text"),
        }
    });
    CatalogSpec {
        name: name.to_string(),
        place: *name_place,
        sources,
    }
}

/// Reads the setting `catalog`, as a position among `catalogs`.
pub(super) fn read_name(
    catalogs: &[CatalogSpec],
    settings: &mut Settings<'_, '_>,
) -> Option<usize> {
    let (place, name) = (settings.node("catalog")?.place, settings.string("catalog")?);
    let position = catalogs.iter().position(|catalog| catalog.name == name);
    if position.is_none() {
        let advice = suggest(&name, catalogs.iter().map(|catalog| catalog.name.as_str()));
        settings.error(
            place,
            format!("there is no catalog `{name}` under [catalogs]; {advice}"),
        );
    }
    position
}

pub(super) fn read_lookup(
    catalogs: &[CatalogSpec],
    settings: &mut Settings<'_, '_>,
) -> Option<Lookup> {
    let has_catalog = settings.node("catalog").is_some();
    settings.only_if("id", has_catalog, "a `catalog`");
    settings.only_if("context", has_catalog, "a `catalog`");
    let id = settings.value("id", "paths in braces, as in \"{slug}_name\"", |node| {
        IdTemplate::parse(node.text()?)
    });
    let context = settings.string("context");
    Some(Lookup {
        catalog: read_name(catalogs, settings)?,
        id,
        context,
    })
}
