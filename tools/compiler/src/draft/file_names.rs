//! What the names of files say of how they belong together.

use foldhash::{HashMap, HashSet};

use super::part::Part;
use super::source::folder_of;
use super::{languages, names};

/// A word at one end of the name of a file in some folder.
#[derive(PartialEq, Eq, Hash)]
struct EndWord {
    folder: String,
    is_first: bool,
    word: String,
}

pub(super) struct FileNames {
    /// How many files have each word.
    word_counts: HashMap<EndWord, usize>,
    stems: HashSet<String>,
}

impl FileNames {
    pub fn new(parts: &[Part]) -> Self {
        let files: HashSet<&str> = parts.iter().map(Part::file).collect();
        let mut word_counts = HashMap::default();
        for word in files.iter().flat_map(|file| end_words(file)) {
            *word_counts.entry(word).or_default() += 1;
        }
        let stems = files
            .iter()
            .map(|file| names::file_stem(file).into())
            .collect();
        Self { word_counts, stems }
    }

    /// If two files of one folder start or end with the same word, as `drops_cave` and `drops_town`
    /// do, how many files there have that word. Otherwise 0.
    pub fn count_related(&self, first: &str, second: &str) -> usize {
        if first == second {
            return 0;
        }
        let second_words = end_words(second);
        let shared = end_words(first)
            .into_iter()
            .filter(|word| second_words.contains(word));
        shared
            .map(|word| self.word_counts[&word])
            .max()
            .unwrap_or(0)
    }

    /// Whether a part has columns for several languages and is named after another file, as
    /// `items_translations` is after `items`. It has the shape of every other file like it.
    pub fn translates_another(&self, part: &Part) -> bool {
        let stem = names::file_stem(part.file());
        if !shorter_names(&stem).any(|name| self.stems.contains(name)) {
            return false;
        }
        let members = part.rows[0].node.members();
        let columns: Vec<&str> = members.iter().map(|member| &*member.name).collect();
        let families = languages::column_families(&columns);
        families.iter().any(|family| family.members.len() > 1)
    }
}

/// `name` without some of its last words, the longest first.
pub(super) fn shorter_names(name: &str) -> impl Iterator<Item = &str> {
    name.rmatch_indices(['_', '-', '.', ' '])
        .map(|(end, _)| &name[..end])
}

fn end_words(file: &str) -> Vec<EndWord> {
    let words = names::words(&names::table(&names::file_stem(file)));
    let mut ends = Vec::new();
    for (is_first, word) in [(true, words.first()), (false, words.last())] {
        ends.extend(word.map(|word| EndWord {
            folder: folder_of(file).to_owned(),
            is_first,
            word: word.clone(),
        }));
    }
    ends
}
