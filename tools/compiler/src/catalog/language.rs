//! Compares the language that a PO or MO header names with the one that its file is read for.

use isolang::Language;

/// Codes that stand for each other in real files.
const SYNONYMS: [&[&str]; 7] = [
    &["no", "nb", "nn"],
    &["zh", "cmn", "yue", "lzh"],
    &["tl", "fil"],
    &["sr", "sh"],
    &["ku", "ckb", "kmr"],
    &["fa", "pes", "prs"],
    &["ms", "zsm"],
];

/// Whether `header` names a language that is neither that of `tag` nor that of `code`. A region or
/// a script makes no other language, and a header that is blank or a placeholder names none.
pub(super) fn is_other_language(header: &str, tag: &str, code: &str) -> bool {
    let named = primary_subtag(header);
    let Some(language) = known_language(&named) else {
        return false;
    };
    let named_code = language.to_639_1().unwrap_or(language.to_639_3());
    let is_same = |wanted: String| {
        let are_synonyms = SYNONYMS
            .iter()
            .any(|codes| codes.contains(&named_code) && codes.contains(&wanted.as_str()));
        wanted == named || known_language(&wanted) == Some(language) || are_synonyms
    };
    !is_same(primary_subtag(tag)) && !is_same(primary_subtag(code))
}

/// The `pt` of `pt_BR.UTF-8`.
pub(super) fn primary_subtag(name: &str) -> String {
    name.trim()
        .split(|character: char| !character.is_alphabetic())
        .next()
        .unwrap_or_default()
        .to_lowercase()
}

/// Finds a language by its code of two or three letters, or by its English name.
fn known_language(name: &str) -> Option<Language> {
    match name.len() {
        0..=2 => Language::from_639_1(name),
        3 => Language::from_639_3(name),
        _ => {
            let (initial, rest) = name.split_at_checked(1)?;
            Language::from_name(&(initial.to_uppercase() + rest))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn variants_and_placeholders_are_not_other_languages() {
        for (header, tag) in [
            ("pt_BR", "pt"),
            ("fr", "fr-CA"),
            ("sr@latin", "sr"),
            ("no", "nb"),
            ("deu", "de"),
        ] {
            assert!(!is_other_language(header, tag, tag), "{header}");
        }
        for header in ["", "LANGUAGE", "French (France)", "FR_fr.UTF-8", "xx"] {
            assert!(!is_other_language(header, "fr", "fr"), "{header}");
        }
        assert!(!is_other_language("kr", "ko", "kr"));
    }

    #[test]
    fn another_language_is_known_by_its_code_or_its_name() {
        for header in ["de", "de_AT", "deu", "German", "en"] {
            assert!(is_other_language(header, "fr", "fr_FR"), "{header}");
        }
    }
}
