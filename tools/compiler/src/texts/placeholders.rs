//! The marks in a text that a game replaces with values.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;

/// `%%`, printf's conversions with an optional position or name, and `%1`. A space is no flag here: `100% sure`.
static PERCENT: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"%%|%(?:(\d+)\$|(\(\w+\)))?[-+#0]*\d*(?:\.\d+)?(?:hh?|ll?|z)?([sdiufgxXc@])|%[1-9](?-u:\b)")
        .expect("a valid pattern")
});

/// What `translation` lacks and adds, such as `lacks {count}; adds {nombre}`. `None` if they agree.
pub(super) fn difference(source: &str, translation: &str) -> Option<String> {
    let (wanted, found) = (all_in(source), all_in(translation));
    let list = |verb: &str, a: &BTreeSet<String>, b: &BTreeSet<String>| {
        let names: Vec<&str> = a.difference(b).map(String::as_str).collect();
        (!names.is_empty()).then(|| format!("{verb} {}", names.join(" ")))
    };
    [
        list("lacks", &wanted, &found),
        list("adds", &found, &wanted),
    ]
    .into_iter()
    .flatten()
    .reduce(|a, b| a + "; " + &b)
}

/// Each in a form that does not depend on its order or its format: `%5d` is `%1$d` if it is the first, `{n:N2}` is `{n}`.
fn all_in(text: &str) -> BTreeSet<String> {
    let (mut found, mut positions) = (BTreeSet::new(), 1..);
    for mark in PERCENT.captures_iter(text).filter(|mark| &mark[0] != "%%") {
        found.insert(
            match [1, 2, 3].map(|group| mark.get(group).map(|it| it.as_str())) {
                [Some(position), _, Some(conversion)] => format!("%{position}${conversion}"),
                [_, Some(name), Some(conversion)] => format!("%{name}{conversion}"),
                [.., Some(conversion)] => {
                    format!("%{}${conversion}", positions.next().unwrap_or_default())
                }
                _ => mark[0].to_owned(),
            },
        );
    }
    // Inner braces hold the branches of a plural or a choice, whose words are translated.
    let (mut depth, mut positions) = (0_usize, 0..);
    for (offset, brace) in text.match_indices(['{', '}']) {
        if brace == "{" && depth == 0 {
            let inside = text[offset..].trim_start_matches(['{', ' ', '$']);
            let (name, rest) = inside.split_at(
                inside
                    .find(|it: char| !it.is_alphanumeric() && !"_.-".contains(it))
                    .unwrap_or(inside.len()),
            );
            if rest.trim_start().starts_with(['}', ',', ':', '!', '|']) {
                found.insert(if name.is_empty() {
                    format!("{{{}}}", positions.next().unwrap_or(0))
                } else {
                    format!("{{{name}}}")
                });
            }
        }
        depth = if brace == "{" {
            depth + 1
        } else {
            depth.saturating_sub(1)
        };
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn order_and_format_can_change() {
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
    fn names_and_types_cannot() {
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
