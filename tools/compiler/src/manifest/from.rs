//! Reads a field's setting `from`: a path, a list of paths, or a table of those by language.

use lorepack_suggest::suggest;
use lorepack_writer::Schema;

use super::field::{FieldSpec, LANGUAGE_MARK};
use super::settings::{Settings, string};
use crate::node::{Member, Node, Raw};

pub(super) fn read(spec: &mut FieldSpec, schema: &Schema, settings: &mut Settings<'_, '_>) {
    let Some(node) = settings.node("from") else {
        return;
    };
    let Raw::Object(members) = &node.raw else {
        settings.check_paths(node);
        spec.from = settings.strings("from").filter(|paths| !paths.is_empty());
        return;
    };
    settings.only_if("from", !members.is_empty(), "a language at least");

    let mut by_language = vec![Vec::new(); schema.languages.len()];
    for member in members {
        if let Some(language) = find_language(member, schema, settings) {
            by_language[language] = read_paths(&member.value, settings);
        }
    }
    let all_paths = by_language.concat();
    if !all_paths.is_empty() {
        spec.from = Some(all_paths);
        spec.from_by_language = Some(by_language);
    }
}

/// The position of the language whose tag is the name of `member`.
fn find_language(
    member: &Member,
    schema: &Schema,
    settings: &mut Settings<'_, '_>,
) -> Option<usize> {
    let tag = &*member.name;
    let position = schema.language_position(tag);
    if position.is_none() {
        let tags = schema.languages.iter().map(|language| &*language.tag);
        let advice = suggest(tag, tags);
        let message =
            format!("`from` names `{tag}`, which is not one of the pack's languages; {advice}");
        settings.error(member.name_place, message);
    }
    position
}

/// The paths that `from` gives for one language.
fn read_paths(value: &Node, settings: &mut Settings<'_, '_>) -> Vec<String> {
    settings.check_paths(value);
    let nodes = value.one_or_many();
    if nodes.is_empty() {
        settings.error(value.place, "`from` needs a path at least for a language");
    }
    let mut paths = Vec::new();
    for node in nodes {
        match string(node) {
            Some(path) if !path.contains(LANGUAGE_MARK) => paths.push(path.to_owned()),
            _ => {
                let expected = "a column or a path, without {lang}";
                let message = format!("found {node} for `from`, expected {expected}");
                settings.error(node.place, message);
            }
        }
    }
    paths
}
