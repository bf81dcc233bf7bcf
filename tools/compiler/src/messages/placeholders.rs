//! The marks in a text that a game replaces with values.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use lorepack_format::message::syntax::{self, Part, Selector};
use lorepack_format::message::{COUNT, compile};
use regex::Regex;

use super::Wording;

/// Matches `%%`, printf's conversions, and Qt's `%1`. The groups are a conversion's position, its
/// name and its letter. A space is not taken as a flag, so that `100% sure` has no placeholder.
static PERCENT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"%%|%(?:(\d+)\$|(\(\w+\)))?[-+#0]*\d*(?:\.\d+)?(?:hh?|ll?|z)?([sdiufgxXc@])|%[1-9](?-u:\b)")
        .expect("a valid pattern")
});

/// Matches the start of an argument with a type, such as `{n, plural`. The group is its name.
static WITH_TYPE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\{\s*([\w-]+)\s*[,，、]\s*[^\s\d-]").expect("a valid pattern"));

/// The placeholders in all the forms of a text. Each is spelt so that neither its order nor its format counts: a
/// first `%5d` becomes `%1$d`, and `{n:N2}` becomes `{n}`.
#[derive(Default)]
pub(super) struct Placeholders {
    /// Those that formatting fills in.
    arguments: BTreeSet<String>,
    /// Those and all others in braces, such as the `{0:N2}` of C#.
    in_braces: BTreeSet<String>,
    /// Those of printf and of Qt.
    with_percent: BTreeSet<String>,
    is_message: bool,
    is_plural_entry: bool,
    /// A name that is followed by a comma and a word, outside a message, as in `{n, pluriel, ...}`.
    names_with_unknown_type: BTreeSet<String>,
}

impl Placeholders {
    pub fn of(wording: Wording<'_>) -> Self {
        let mut found = Self {
            is_plural_entry: wording.plural.is_some(),
            ..Self::default()
        };
        for form in wording.forms() {
            found.add(form);
        }
        found
    }

    fn add(&mut self, text: &str) {
        let parts = syntax::parse(text).unwrap_or_default();
        syntax::visit_all(&parts, &mut |part| match part {
            Part::Placeholder { name, .. } | Part::Selector(Selector { name, .. }) => {
                self.arguments.insert(format!("{{{name}}}"));
            }
            Part::Literal(_) => {}
        });
        self.in_braces.extend(self.arguments.iter().cloned());
        if !syntax::is_message(text) {
            add_brace_placeholders(text, &mut self.in_braces);
            add_percent_placeholders(text, &mut self.with_percent);
            let names = WITH_TYPE
                .captures_iter(text)
                .map(|found| format!("{{{}}}", &found[1]));
            self.names_with_unknown_type.extend(names);
            return;
        }
        self.is_message = true;
        for form in compile(text).forms.lines() {
            add_percent_placeholders(form, &mut self.with_percent);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.in_braces.is_empty() && self.with_percent.is_empty()
    }

    /// Those that a text's `other` version lacks. A plural entry always has its count.
    fn not_in(&self, other: &Self) -> Vec<&str> {
        let count = format!("{{{COUNT}}}");
        let all = self.with_percent.iter().chain(&self.in_braces);
        let mut extra = Vec::new();
        for placeholder in all {
            let is_known =
                other.with_percent.contains(placeholder) || other.in_braces.contains(placeholder);
            if !(is_known || other.is_plural_entry && *placeholder == count) {
                extra.push(placeholder.as_str());
            }
        }
        extra
    }

    /// Says which placeholders these lack and add, as in `lacks {count}; adds {nombre}`. Returns `None`
    /// if they are the same as those of `source`.
    pub fn difference(&self, source: &Self) -> Option<String> {
        let mut clauses = Vec::new();
        let mut added = self.not_in(source);
        // Turkish writes 5% as %5.
        added.retain(|added| {
            !is_of_qt(added) || source.with_percent.iter().any(|known| is_of_qt(known))
        });
        for (verb, placeholders) in [("lacks", source.not_in(self)), ("adds", added)] {
            if !placeholders.is_empty() {
                clauses.push(format!("{verb} {}", placeholders.join(" ")));
            }
        }
        (!clauses.is_empty()).then(|| clauses.join("; "))
    }

    /// Says which of these a game that is written for `source` could not fill in.
    pub fn breaking(&self, source: &Self) -> Option<String> {
        if source.is_message
            && let Some(name) = self
                .names_with_unknown_type
                .intersection(&source.arguments)
                .next()
        {
            return Some(format!(
                "has a word after {name} that is not plural, selectordinal, select or number"
            ));
        }
        let mut breaking = self.not_in(source);
        breaking.retain(|added| self.is_breaking(added, source));
        (!breaking.is_empty()).then(|| format!("adds {}", breaking.join(" ")))
    }

    /// A syntax that is not lorepack's own only counts where the source text uses it. Elsewhere, the `%d` of
    /// "50%de" is just text.
    fn is_breaking(&self, added: &str, source: &Self) -> bool {
        if added.starts_with('{') {
            return self.arguments.contains(added) || !source.in_braces.is_empty();
        }
        let mut known = source.with_percent.iter();
        let uses_syntax = known
            .clone()
            .any(|known| is_of_qt(known) == is_of_qt(added));
        uses_syntax && !known.any(|known| with_plain_type(known) == with_plain_type(added))
    }
}

/// Whether it is one such as `%1`.
fn is_of_qt(placeholder: &str) -> bool {
    placeholder.ends_with(|last: char| last.is_ascii_digit())
}

/// A conversion with one letter for all those that take the same type of value.
fn with_plain_type(conversion: &str) -> String {
    match conversion.split_at(conversion.len() - 1) {
        (start, "i" | "u" | "x" | "X") => format!("{start}d"),
        (start, "g") => format!("{start}f"),
        _ => conversion.to_owned(),
    }
}

fn add_percent_placeholders(text: &str, found: &mut BTreeSet<String>) {
    let mut unnumbered = 0;
    for captures in PERCENT.captures_iter(text) {
        let whole = &captures[0];
        if whole == "%%" {
            continue;
        }
        let Some(letter) = captures.get(3) else {
            // `%1` has only one spelling.
            found.insert(whole.to_owned());
            continue;
        };
        let letter = letter.as_str();
        if let Some(position) = captures.get(1) {
            found.insert(format!("%{}${letter}", position.as_str()));
        } else if let Some(name) = captures.get(2) {
            found.insert(format!("%{}{letter}", name.as_str()));
        } else {
            unnumbered += 1;
            found.insert(format!("%{unnumbered}${letter}"));
        }
    }
}

fn add_brace_placeholders(text: &str, found: &mut BTreeSet<String>) {
    let mut depth = 0_usize;
    let mut unnamed = 0;
    for (offset, brace) in text.match_indices(['{', '}']) {
        if brace == "}" {
            depth = depth.saturating_sub(1);
            continue;
        }
        depth += 1;
        // Inner braces hold the branches of a plural or a choice, whose words are translated.
        if depth > 1 {
            continue;
        }
        match name_in_braces(&text[offset..]) {
            Some("") => {
                found.insert(format!("{{{unnamed}}}"));
                unnamed += 1;
            }
            Some(name) => {
                found.insert(format!("{{{name}}}"));
            }
            None => {}
        }
    }
}

/// Returns the name of the placeholder that `text` starts with, which is empty for `{}`. Returns
/// `None` if the opening brace starts no placeholder.
fn name_in_braces(text: &str) -> Option<&str> {
    let inside = text.trim_start_matches(['{', ' ', '$']);
    let ends_name = |character: char| !character.is_alphanumeric() && !"_.-".contains(character);
    let name_len = inside.find(ends_name).unwrap_or(inside.len());
    let (name, rest) = inside.split_at(name_len);
    if rest.trim_start().starts_with(['}', ',', ':', '!', '|']) {
        Some(name)
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn difference(source: &str, translation: &str) -> Option<String> {
        let of = |text| Placeholders::of(Wording { text, plural: None });
        of(translation).difference(&of(source))
    }

    #[test]
    fn placeholders_may_change_order_and_format() {
        for (source, translation) in [
            ("%s hits for %d", "%2$3d dégâts par %1$s"),
            ("{name} has {gold:N0}", "{gold} pour {name}, oui, {name}"),
            (
                "{n, plural, one {item} other {items}}",
                "{n, plural, one {objet} other {objets}}",
            ),
            ("5% more", "%5 fazla"),
            ("{} of {}", "{1} の {0}"),
            ("100% sure, 5%% off", "sûr à 100 %, %50"),
            ("{{user}} %(n)d %1", "%1 %(n)d {{ user }}"),
        ] {
            assert_eq!(difference(source, translation), None, "{source}");
        }
    }

    #[test]
    fn a_changed_placeholder_name_or_type_is_reported() {
        assert_eq!(
            difference("{count} left", "{nombre} restants").unwrap(),
            "lacks {count}; adds {nombre}"
        );
        assert_eq!(
            difference("%s has %d", "%d à %s").unwrap(),
            "lacks %1$s %2$d; adds %1$d %2$s"
        );
        assert_eq!(difference("Kill %1", "Tuer").unwrap(), "lacks %1");
        assert_eq!(
            difference("Hi {name}", "Salut {name").unwrap(),
            "lacks {name}"
        );
    }
}
