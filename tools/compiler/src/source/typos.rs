//! Compares the names in a source with the wanted ones. Unread names are ignored, so `levle` would
//! lose a value.

use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::header::normalize_name;
use super::{Row, SourceSpec, json};
use crate::files::Place;
use crate::node::{Header, Member, Node, Raw};
use crate::problem::{Problem, ProblemKind};
use crate::report::Report;
use crate::value_path::{
    ANY_NAME, NUMBER_MARK, number_in, parse_digits, split_steps, within_brackets,
};

/// What the rows of one source have beside the wanted paths.
pub(crate) struct NameCheck<'a> {
    source: &'a SourceSpec,
    root: Level,
    /// The sheets' columns that nothing reads.
    unread_columns: Vec<UnreadColumn>,
}

struct UnreadColumn {
    name: Box<str>,
    place: Place,
    /// The lacking column that it is likely a typo for.
    meant: Option<String>,
}

/// The wanted names at one level of a row, and what is found there instead.
#[derive(Default)]
struct Level {
    wanted: HashMap<Box<str>, Level>,
    /// Whether a wanted path ends here. If none does, only the members of what stands here are
    /// read.
    is_read_itself: bool,
    /// The names that nothing reads, each with the wanted name that it may be a typo for.
    others: HashMap<Box<str>, Option<Suspect>>,
    non_objects: Vec<NonObject>,
}

/// A value that stands in place of an object.
struct NonObject {
    place: Place,
    /// As a message shows it.
    shown: String,
    is_array: bool,
}

struct Suspect {
    meant: Box<str>,
    places: Vec<Place>,
}

impl<'a> NameCheck<'a> {
    pub fn new(rows: &[Row], wanted: &[String], source: &'a SourceSpec) -> Self {
        let mut check = Self {
            source,
            root: Level::default(),
            unread_columns: Vec::new(),
        };
        for path in wanted {
            check.root.add_path(path);
            // A member's own name can have the dots.
            check
                .root
                .wanted
                .entry(path.as_str().into())
                .or_default()
                .is_read_itself = true;
        }
        let mut last_header: Option<&Rc<Header>> = None;
        for Row { node, .. } in rows {
            let Raw::Row(header, _) = &node.raw else {
                check.root.visit(node);
                continue;
            };
            if last_header.is_none_or(|last| !Rc::ptr_eq(last, header)) {
                check.visit_header(header, wanted);
                last_header = Some(header);
            }
            check.root.visit_cells(node);
        }
        check
    }

    fn visit_header(&mut self, header: &Header, wanted: &[String]) {
        let read: HashSet<String> = wanted
            .iter()
            .chain(header.columns.keys())
            .map(|name| normalize_name(name))
            .collect();
        let lacking: Vec<&String> = wanted.iter().filter(|path| !header.has(path)).collect();
        for (column, (name, place)) in header.names.iter().zip(&header.name_places).enumerate() {
            let is_read = header.read_columns.binary_search(&column).is_ok();
            if name.is_empty() || is_read || read.contains(&normalize_name(name)) {
                continue;
            }
            let meant = lacking
                .iter()
                .find(|meant| is_typo(name, meant))
                .map(|meant| meant.to_string())
                .or_else(|| numbered_column_meant(name, wanted, header));
            self.unread_columns.push(UnreadColumn {
                name: name.clone(),
                place: *place,
                meant,
            });
        }
    }

    /// Reports each name that seems to be a typo for a wanted one.
    pub fn report_near_names(&self, report: &mut Report) {
        for column in &self.unread_columns {
            if let Some(meant) = &column.meant {
                refuse_near_name(&column.name, meant, column.place, self.source, report);
            }
        }
        for (_, level) in self.levels() {
            for (found, suspect) in &level.others {
                let Some(suspect) = suspect else { continue };
                for place in &suspect.places {
                    refuse_near_name(found, &suspect.meant, *place, self.source, report);
                }
            }
        }
    }

    /// Reports each value that a wanted path runs into, as `stats.hp` does with `"stats": 5`.
    pub fn report_non_objects(&self, report: &mut Report) {
        for (prefix, level) in self.levels() {
            let path = prefix.trim_end_matches('.');
            if self.source.ignores(path) {
                continue;
            }
            let Some(member) = level.wanted.keys().min() else {
                continue;
            };
            for found in &level.non_objects {
                let mut message = format!(
                    "found {} for `{path}`, expected an object, since `{path}.{member}` is read; ",
                    found.shown
                );
                if found.is_array {
                    message += &format!("write `{path}[*].{member}` to read each element, ");
                }
                message += &format!(
                    "add `{path}` to the field's `from`, or list it in the source's `ignore`"
                );
                report.refuse(Problem::new(
                    ProblemKind::NearName,
                    path,
                    found.place,
                    message,
                ));
            }
        }
    }

    /// The dotted paths of the columns and members that nothing reads, less those that the source
    /// ignores.
    pub fn unread(&self) -> Vec<String> {
        let is_unexplained = |name: &str| !self.source.ignores(name);
        let columns = self
            .unread_columns
            .iter()
            .filter(|column| is_unexplained(&column.name));
        let mut paths: Vec<String> = columns.map(|column| column.name.to_string()).collect();
        for (prefix, level) in self.levels() {
            for name in level.others.keys() {
                if is_unexplained(name) {
                    paths.push(format!("{prefix}{name}"));
                }
            }
        }
        paths.sort_unstable();
        paths.dedup();
        paths
    }

    /// Every level, with what comes before the names in it, such as `stats.`.
    fn levels(&self) -> Vec<(String, &Level)> {
        let mut levels = Vec::new();
        let mut pending = vec![(String::new(), &self.root)];
        while let Some((prefix, level)) = pending.pop() {
            for (name, inner) in &level.wanted {
                pending.push((format!("{prefix}{name}."), inner));
            }
            levels.push((prefix, level));
        }
        levels
    }
}

/// Reports that `found` is not read, unless the source lists it under `ignore`.
pub(super) fn refuse_near_name(
    found: &str,
    meant: &str,
    place: Place,
    source: &SourceSpec,
    report: &mut Report,
) {
    if !source.ignores(found) {
        let message = format!(
            "found `{found}`, which is not read; did you mean `{meant}`? If not, list it in the source's `ignore`"
        );
        report.refuse(Problem::new(ProblemKind::NearName, meant, place, message));
    }
}

impl Level {
    fn add_path(&mut self, path: &str) {
        let mut last = self;
        for step in split_steps(path) {
            // Elements are visited at the level of their array, so a step into one leads no deeper.
            if let Some(choice) = within_brackets(step) {
                last.is_read_itself = true;
                if let Some((tested_path, _)) = choice.split_once('=') {
                    last.add_path(tested_path.trim());
                }
                continue;
            }
            last.is_read_itself |= step == ANY_NAME || parse_digits(step).is_some();
            last = last.wanted.entry(step.into()).or_default();
        }
        last.is_read_itself = true;
    }

    fn visit(&mut self, node: &Node) {
        match &node.raw {
            _ if self.wanted.is_empty() => {}
            Raw::Array(elements) => {
                for element in elements {
                    self.visit(element);
                }
            }
            Raw::Object(members) => {
                for member in members {
                    self.visit_member(member, members);
                }
            }
            _ => {}
        }
    }

    /// Looks into the cells that hold objects as JSON.
    fn visit_cells(&mut self, row: &Node) {
        for (column, inner) in &mut self.wanted {
            if inner.wanted.is_empty() {
                continue;
            }
            let cell = row
                .find(column)
                .value()
                .filter(|cell| cell.cell_text().contains('{'));
            if let Some(parsed) = cell.and_then(|cell| json::parse_cell(cell).ok()) {
                inner.visit(&parsed);
            }
        }
    }

    fn visit_member(&mut self, member: &Member, siblings: &[Member]) {
        let Member {
            name,
            name_place,
            value,
        } = member;
        let name = name.as_str();
        if let Some(inner) = self.wanted.get_mut(name) {
            if !inner.is_read_itself && is_value_but_no_object(value) {
                inner.non_objects.push(NonObject {
                    place: value.place,
                    shown: value.to_string(),
                    is_array: matches!(value.raw, Raw::Array(_)),
                });
            }
            inner.visit(value);
            return;
        }
        if let Some(inner) = self.wanted.get_mut(ANY_NAME) {
            inner.visit(value);
            return;
        }
        if !self.others.contains_key(name) {
            let mut wanted = self.wanted.iter_mut();
            if let Some((_, inner)) = wanted.find(|(path, _)| number_in(name, path).is_some()) {
                inner.visit(value);
                return;
            }
            let wanted_names = self.wanted.keys();
            let meant = wanted_names
                .filter_map(|wanted| name_meant(name, wanted))
                .min();
            let suspect = meant.map(|meant| Suspect {
                meant: meant.into(),
                places: Vec::new(),
            });
            self.others.insert(name.into(), suspect);
        }
        let Some(suspicion) = self.others.get_mut(name) else {
            return;
        };
        let Some(suspect) = suspicion else {
            return;
        };
        if siblings.iter().any(|other| other.name == suspect.meant) {
            // `height` beside `weight` is a name of its own.
            *suspicion = None;
        } else {
            suspect.places.push(*name_place);
        }
    }
}

/// The column that `found` is likely a typo for, among those that a path with `{n}` would read and
/// that the header lacks.
fn numbered_column_meant(found: &str, wanted: &[String], header: &Header) -> Option<String> {
    for pattern in wanted.iter().filter(|path| path.contains(NUMBER_MARK)) {
        let Some(meant) = name_meant(found, pattern) else {
            continue;
        };
        let normalized = normalize_name(&meant);
        let mut names = header.names.iter();
        if !names.any(|name| normalize_name(name) == normalized) {
            return Some(meant);
        }
    }
    None
}

/// The name that `found` is likely a typo for, if `wanted` reads one: `Itme2` gives `Item2` for
/// `Item{n}`.
fn name_meant(found: &str, wanted: &str) -> Option<String> {
    if !wanted.contains(NUMBER_MARK) {
        if is_typo(found, wanted) {
            return Some(wanted.to_owned());
        }
        return None;
    }
    // The number is left out, since it would make a short word seem long enough to have typos.
    let wanted_words = wanted.replace(NUMBER_MARK, "");
    let numbers = found.split(|character: char| !character.is_ascii_digit());
    for number in numbers.filter(|number| !number.is_empty()) {
        let found_words = found.replacen(number, "", 1);
        if is_typo(&found_words, &wanted_words) {
            return Some(wanted.replace(NUMBER_MARK, number));
        }
    }
    None
}

/// Exporters write `""`, `[]` or `false` where there is no object.
fn is_value_but_no_object(node: &Node) -> bool {
    match &node.raw {
        Raw::Array(elements) => !elements.is_empty(),
        _ => node.text().is_some_and(|text| !text.is_empty()) && node.as_bool() != Some(false),
    }
}

/// Whether two names differ only in their case, and in what stands between their words.
pub(super) fn has_same_letters(found: &str, meant: &str) -> bool {
    let letters = |name: &str| normalize_name(name).replace(['_', '.'], "");
    let found = letters(found);
    !found.is_empty() && found == letters(meant)
}

/// Whether `found` is likely a typo of `meant`.
pub(crate) fn is_typo(found: &str, meant: &str) -> bool {
    const LONGEST: usize = 128;
    if found.len().max(meant.len()) > LONGEST || found.len().abs_diff(meant.len()) > 8 {
        return false;
    }
    if has_same_letters(found, meant) {
        return true;
    }
    let found = normalize_name(found);
    let meant = normalize_name(meant);
    // `slot2` is not a typo of `slot1`, nor `name_es` of `name_en`, nor `max_hp` of `min_hp`.
    let without_digits = |name: &str| name.replace(|letter: char| letter.is_ascii_digit(), "");
    let words = || found.split(['_', '.']).zip(meant.split(['_', '.']));
    let is_other_short_word = |(a, b): (&str, &str)| {
        a.len() == b.len() && a.len() <= 3 && !a.chars().all(|letter| b.contains(letter))
    };
    if without_digits(&found) == without_digits(&meant) || words().any(is_other_short_word) {
        return false;
    }
    if meant.chars().count() == 3 {
        return is_swapped_or_doubled(&found, &meant);
    }
    let longest_changed_word = words()
        .filter(|(a, b)| a != b)
        .map(|(_, word)| word.chars().count())
        .max();
    let allowed = if longest_changed_word.is_some_and(|len| len >= 9) {
        2
    } else if meant.chars().count() >= 4 {
        1
    } else {
        0
    };
    strsim::osa_distance(&found, &meant) <= allowed
}

/// The only typos that can be told from other words of three letters: `akt` for `atk`, and `deff`
/// for `def`.
fn is_swapped_or_doubled(found: &str, meant: &str) -> bool {
    let has_same_alphabet = found.chars().all(|letter| meant.contains(letter))
        && meant.chars().all(|letter| found.contains(letter));
    has_same_alphabet && strsim::osa_distance(found, meant) == 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typos_are_told_from_other_names() {
        let typos = "levle level, Level level, maxHp max_hp, flag flags, descripshon description, name_ne name_en, HP hp, akt atk, deff def";
        let others = "name_es name_en, slot2 slot1, min_hp max_hp, mp hp, label level, armor_cut armor_bash, y x, dex def, defs def";
        for (pairs, expected) in [(typos, true), (others, false)] {
            for (found, meant) in pairs.split(", ").map(|pair| pair.split_once(' ').unwrap()) {
                assert_eq!(is_typo(found, meant), expected, "{found} for {meant}");
            }
        }
    }
}
