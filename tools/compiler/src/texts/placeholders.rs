//! The marks in a text that a game replaces with values.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

/// Matches `%%`, printf's conversions, and Qt's `%1`. The groups are a conversion's position, its
/// name and its letter. A space is not taken as a flag, so that `100% sure` has no placeholder.
static PERCENT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"%%|%(?:(\d+)\$|(\(\w+\)))?[-+#0]*\d*(?:\.\d+)?(?:hh?|ll?|z)?([sdiufgxXc@])|%[1-9](?-u:\b)")
        .expect("a valid pattern")
});

/// Says which placeholders `translation` lacks and adds, as in `lacks {count}; adds {nombre}`.
/// Returns `None` if it has the same ones as `source`.
pub(super) fn difference(source: &str, translation: &str) -> Option<String> {
    let wanted = placeholders_in(source);
    let found = placeholders_in(translation);
    let lacking: Vec<&str> = wanted.difference(&found).map(String::as_str).collect();
    let added: Vec<&str> = found.difference(&wanted).map(String::as_str).collect();

    let mut clauses = Vec::new();
    if !lacking.is_empty() {
        clauses.push(format!("lacks {}", lacking.join(" ")));
    }
    if !added.is_empty() {
        clauses.push(format!("adds {}", added.join(" ")));
    }
    if clauses.is_empty() {
        return None;
    }
    Some(clauses.join("; "))
}

/// Returns each placeholder in a form that does not depend on its order or its format. A first
/// `%5d` becomes `%1$d`, and `{n:N2}` becomes `{n}`.
fn placeholders_in(text: &str) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    add_percent_placeholders(text, &mut found);
    add_brace_placeholders(text, &mut found);
    found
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

    #[test]
    fn placeholders_may_change_order_and_format() {
        for (source, translation) in [
            ("%s hits for %d", "%2$3d dégâts par %1$s"),
            ("{name} has {gold:N0}", "{gold} pour {name}, oui, {name}"),
            (
                "{n, plural, one {item} other {items}}",
                "{n, plural, one {objet} other {objets}}",
            ),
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
