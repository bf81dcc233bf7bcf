//! Spells a plural entry as another format needs it. A sheet and an XLIFF file have one string for a text, so
//! there it is a message, as in `{n, plural, one {wolf} other {wolves}}`. A PO file numbers its forms by its own rule.

use lorepack_format::message::COUNT;
use lorepack_format::message::syntax::{self, Key, Part, SelectorKind, Style};
use lorepack_writer::{Plural, PluralCategory, PluralRule, USUAL_COUNTS};

use super::{Language, Wording};

/// A count whose form also serves for fractions.
const SOME: u64 = 2;

pub(super) fn to_message(plural: &Plural, language: &Language) -> String {
    let mut cases = Vec::new();
    if plural.rule().is_some() {
        for &(category, count) in &language.grammar().categories {
            cases.push((category, language.form_for(plural, count)));
        }
        // In Russian, for one, only fractions are `other`.
        if cases
            .iter()
            .all(|(category, _)| *category != PluralCategory::Other)
        {
            cases.push((PluralCategory::Other, language.form_for(plural, SOME)));
        }
    } else {
        for (number, form) in plural.forms() {
            cases.push((PluralCategory::ALL[usize::from(number)], form));
        }
        cases.sort_unstable();
    }

    let mut message = format!("{{{COUNT}, plural,");
    for (category, form) in cases {
        message += &format!(" {} {{{}}}", category.name(), as_case(form));
    }
    message + "}"
}

/// A form with ICU's quotes around all that would be syntax in a plural's case.
fn as_case(form: &str) -> String {
    if syntax::is_message(form) {
        return form.to_owned();
    }
    let mut case = String::new();
    for part in syntax::parse_simple(form) {
        match part {
            Part::Literal(range) => push_quoted(&form[range], &mut case),
            Part::Placeholder { name, .. } => case.extend(["{", name, "}"]),
            Part::Selector(_) => unreachable!("a simple text has no selector"),
        }
    }
    case
}

fn push_quoted(mut literal: &str, out: &mut String) {
    let is_special = |character| matches!(character, '\'' | '{' | '}' | '#');
    while let Some(start) = literal.find(is_special) {
        let (plain, rest) = literal.split_at(start);
        let (special, rest) =
            rest.split_at(rest.find(|next| !is_special(next)).unwrap_or(rest.len()));
        out.push_str(plain);
        literal = rest;
        // An apostrophe within a word starts no quote.
        if special == "'" && !rest.is_empty() {
            out.push('\'');
            continue;
        }
        let (apostrophes, quoted) =
            special.split_at(special.len() - special.trim_start_matches('\'').len());
        out.push_str(&apostrophes.repeat(2));
        if !quoted.is_empty() {
            out.extend(["'", &quoted.replace('\'', "''"), "'"]);
        }
    }
    out.push_str(literal);
}

/// The plural entry that a translator's `message` spells. Without arguments it reads as its `source` does, which
/// is as `other` or as the form for 1.
pub(crate) fn from_message(message: &str, source: &Plural, language: &Language) -> Option<Plural> {
    let forms = forms_in(message)?;
    let reads_as_other = source.reads_as_other();
    let plain = if reads_as_other {
        PluralCategory::Other
    } else {
        language.rules().cardinal(1)
    };
    Plural::by_category(forms, plain).filter(|plural| !plural.text().is_empty())
}

/// The plural entry that `message` spells, if it can read as the source text `id`.
pub(crate) fn source_from_message(message: &str, id: &str) -> Option<Plural> {
    let forms = forms_in(message)?;
    let &(plain, _) = forms.iter().find(|(_, form)| form == id)?;
    Plural::by_category(forms, plain)
}

/// The forms of a message that is nothing but a choice of category by the count.
fn forms_in(message: &str) -> Option<Vec<(PluralCategory, String)>> {
    let parts = syntax::parse(message.trim()).ok()?;
    let [Part::Selector(selector)] = &parts[..] else {
        return None;
    };
    if selector.name != COUNT || selector.kind != SelectorKind::Plural || selector.offset > 0 {
        return None;
    }
    let mut forms = Vec::new();
    for case in &selector.cases {
        let Key::Category(category) = case.key else {
            return None;
        };
        let mut form = String::new();
        for part in &case.parts {
            match part {
                Part::Literal(range) => form += &message.trim()[range.clone()],
                Part::Placeholder {
                    name,
                    style: Style::Any | Style::Number(0),
                } => form.extend(["{", name, "}"]),
                _ => return None,
            }
        }
        forms.push((category, form));
    }
    Some(forms)
}

/// The forms of a text for a PO file that has this `rule`.
pub(crate) fn forms_under<'a>(
    rule: &PluralRule,
    wording: Wording<'a>,
    language: &Language,
) -> Vec<&'a str> {
    let has_same_rule = wording
        .plural
        .and_then(Plural::rule)
        .is_some_and(|own| own.is_same_as(rule));
    let mut forms = if has_same_rule {
        wording.forms()
    } else {
        Vec::new()
    };
    let counted = USUAL_COUNTS
        .map(|count| rule.form_for(count).min(u8::MAX.into()) as usize + 1)
        .max();
    for number in forms.len()..rule.form_count().or(counted).unwrap_or(1) {
        let count = USUAL_COUNTS
            .skip(1)
            .chain([0])
            .find(|count| rule.form_for(*count) == number as u64);
        forms.push(match wording.plural {
            // The translator has yet to give this one.
            Some(_) if has_same_rule => "",
            Some(plural) => language.form_for(plural, count.unwrap_or(SOME)),
            None => wording.text,
        });
    }
    forms
}

/// The `msgid_plural` of a source text.
pub(crate) fn plural_id<'a>(source: Wording<'a>, language: &Language) -> &'a str {
    source
        .plural
        .map_or(source.text, |plural| language.form_for(plural, SOME))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_form_comes_back_from_a_message_as_it_was() {
        let english = Language::new("en");
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..3000 {
            let mut form = String::from("x");
            for _ in 0..random.usize(..8) {
                form.insert_str(
                    0,
                    random
                        .choice(["'", "{", "}", "#", "{who}", "é", " ", "%d"])
                        .unwrap(),
                );
                form.push_str(random.choice(["'", "}", "#", "", ""]).unwrap());
            }
            let forms = vec![
                (PluralCategory::One, form.clone()),
                (PluralCategory::Other, form),
            ];
            let plural = Plural::by_category(forms, PluralCategory::Other).unwrap();
            let message = to_message(&plural, &english);
            assert_eq!(
                from_message(&message, &plural, &english),
                Some(plural),
                "{message}"
            );
        }
    }
}
