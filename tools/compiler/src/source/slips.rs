//! Members and columns that are nearly a wanted name. Unread names are ignored, so `levle` would silently lose a value.

use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::header::loosely;
use super::{Row, json};
use crate::files::Place;
use crate::manifest::SourceSpec;
use crate::node::{ANY_NAME, Header, Member, Node, Raw};
use crate::report::{Doubt, Report};

/// The wanted names at one level of a row, and what is found there instead.
#[derive(Default)]
struct Level {
    wanted: HashMap<Box<str>, Level>,
    others: HashMap<Box<str>, Option<Suspect>>,
}

struct Suspect {
    meant: Box<str>,
    places: Vec<Place>,
}

/// Warns of each name in `rows` that seems to be a slip for one of the `wanted` paths.
pub(crate) fn report(rows: &[Row], wanted: &[String], source: &SourceSpec, report: &mut Report) {
    let (mut root, mut last_header) = (Level::default(), None::<&Rc<Header>>);
    for path in wanted {
        path.split('.').fold(&mut root, |level, name| level.wanted.entry(name.into()).or_default());
        root.wanted.entry(path.as_str().into()).or_default();
    }
    let mut warn = |found: &str, meant: &str, place: Place| warn(found, meant, place, source, report);
    for Row { node, .. } in rows {
        let Raw::Row(header, _) = &node.raw else {
            root.visit(node);
            continue;
        };
        if last_header.replace(header).is_none_or(|last| !Rc::ptr_eq(last, header)) {
            check_header(header, wanted, &mut warn);
        }
        root.visit_cells(node);
    }
    root.conclude(&mut warn);
}

/// Warns that `found` is not read, unless the source lists it under `ignore`.
pub(super) fn warn(found: &str, meant: &str, place: Place, source: &SourceSpec, report: &mut Report) {
    if !source.ignored.iter().any(|name| name == found) {
        let message = format!(
            "found `{found}`, which is not read; did you mean `{meant}`? If not, list it in the source's `ignore`"
        );
        report.warning(Doubt::NearName, meant, place, message, None);
    }
}

fn check_header(header: &Header, wanted: &[String], warn: &mut impl FnMut(&str, &str, Place)) {
    let read: HashSet<String> = header.columns.keys().map(|name| loosely(name)).collect();
    let lacking: Vec<&String> = wanted.iter().filter(|path| !header.columns.contains_key(*path)).collect();
    for found in header.names.iter().filter(|name| !read.contains(&loosely(name))) {
        lacking
            .iter()
            .find(|meant| is_slip(found, meant))
            .into_iter()
            .for_each(|meant| warn(found, meant, header.place));
    }
}

impl Level {
    fn visit(&mut self, node: &Node) {
        match &node.raw {
            _ if self.wanted.is_empty() => {}
            Raw::Array(elements) => elements.iter().for_each(|element| self.visit(element)),
            Raw::Object(members) => members.iter().for_each(|member| self.visit_member(member, members)),
            _ => {}
        }
    }

    /// Looks into the cells that hold objects as JSON.
    fn visit_cells(&mut self, row: &Node) {
        for (column, inner) in self.wanted.iter_mut().filter(|(_, inner)| !inner.wanted.is_empty()) {
            let cell = row.find(column).value().filter(|cell| cell.cell_text().contains('{'));
            cell.and_then(|cell| json::parse_cell(cell).ok()).iter().for_each(|parsed| inner.visit(parsed));
        }
    }

    fn visit_member(&mut self, Member { name, name_place, value }: &Member, siblings: &[Member]) {
        if let Some(inner) = self.wanted.get_mut(name) {
            return inner.visit(value);
        }
        if let Some(inner) = self.wanted.get_mut(ANY_NAME) {
            return inner.visit(value);
        }
        if !self.others.contains_key(name) {
            let meant = self.wanted.keys().filter(|wanted| is_slip(name, wanted)).min();
            self.others.insert(name.clone(), meant.map(|meant| Suspect { meant: meant.clone(), places: Vec::new() }));
        }
        match self.others.get_mut(name) {
            // `height` beside `weight` is a name of its own.
            Some(cleared) if cleared.as_ref().is_some_and(|it| siblings.iter().any(|other| other.name == it.meant)) => {
                *cleared = None
            }
            Some(Some(suspect)) => suspect.places.push(*name_place),
            _ => {}
        }
    }

    fn conclude(&self, warn: &mut impl FnMut(&str, &str, Place)) {
        for (found, suspect) in self.others.iter().filter_map(|(name, it)| Some((name, it.as_ref()?))) {
            suspect.places.iter().for_each(|place| warn(found, &suspect.meant, *place));
        }
        self.wanted.values().for_each(|inner| inner.conclude(warn));
    }
}

/// Whether `found` is likely a slip of the hand for `meant`.
pub(crate) fn is_slip(found: &str, meant: &str) -> bool {
    const LONGEST: usize = 128;
    if found.len().max(meant.len()) > LONGEST || found.len().abs_diff(meant.len()) > 8 {
        return false;
    }
    let (found, meant) = (loosely(found), loosely(meant));
    let letters = |name: &str| name.replace(['_', '.'], "");
    if letters(&found) == letters(&meant) {
        return !letters(&found).is_empty();
    }
    // `slot2` is not a slip for `slot1`, nor `name_es` for `name_en`, nor `max_hp` for `min_hp`.
    let without_digits = |name: &str| name.replace(|it: char| it.is_ascii_digit(), "");
    let words = || found.split(['_', '.']).zip(meant.split(['_', '.']));
    let is_other_short_word =
        |(a, b): (&str, &str)| a.len() == b.len() && a.len() <= 3 && !a.chars().all(|it| b.contains(it));
    if without_digits(&found) == without_digits(&meant) || words().any(is_other_short_word) {
        return false;
    }
    let longest_changed_word = words().filter(|(a, b)| a != b).map(|(_, word)| word.chars().count()).max();
    let allowed = if longest_changed_word >= Some(9) { 2 } else { usize::from(meant.chars().count() >= 4) };
    strsim::osa_distance(&found, &meant) <= allowed
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn slips_are_told_from_other_names() {
        let slips =
            "levle level, Level level, maxHp max_hp, flag flags, descripshon description, name_ne name_en, HP hp";
        let others = "name_es name_en, slot2 slot1, min_hp max_hp, mp hp, label level, armor_cut armor_bash, y x";
        for (pairs, expected) in [(slips, true), (others, false)] {
            for (found, meant) in pairs.split(", ").map(|pair| pair.split_once(' ').unwrap()) {
                assert_eq!(is_slip(found, meant), expected, "{found} for {meant}");
            }
        }
    }
}
