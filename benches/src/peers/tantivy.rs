//! tantivy: 1- to 3-grams of folded texts in one segment, with no scoring.

use std::cell::OnceCell;
use std::collections::BinaryHeap;
use std::fs;
use std::path::Path;
use std::sync::Arc;

use lorepack_format::fold::fold_query;
use memchr::memmem::Finder;
use tantivy::columnar::ColumnValues;
use tantivy::postings::TermInfo;
use tantivy::query::{BooleanQuery, EnableScoring, Query, TermQuery};
use tantivy::schema::{FAST, Field, IndexRecordOption, Schema, TextFieldIndexing, TextOptions};
use tantivy::tokenizer::NgramTokenizer;
use tantivy::{DocSet, Index, InvertedIndexReader, SegmentReader, TERMINATED, Term, doc};

use super::archive::Archive;
use crate::Result;
use crate::inputs::Corpus;

/// The contender that goes through tantivy's queries.
pub const NAME: &str = "tantivy";
/// The contender that searches tantivy's postings with code of our own, which is quicker.
pub const POSTINGS: &str = "tantivy's postings";

/// How many trigrams are best intersected depends on the class of needle.
pub const GRAM_COUNTS: [usize; 3] = [1, 2, 4];

const FOLDER: &str = "tantivy";
const FOLDED_FILE: &str = "folded.rkyv";
const DOCUMENTS_ONLY: IndexRecordOption = IndexRecordOption::Basic;

/// Documents are numbered in key order.
pub struct Texts {
    segment: SegmentReader,
    field: Field,
    grams: Arc<InvertedIndexReader>,
    /// Opened at first use.
    ranks: OnceCell<Arc<dyn ColumnValues<u64>>>,
    /// A needle longer than a gram has to be verified, and this is far quicker than tantivy's own
    /// store.
    folded_texts: Archive<Vec<String>>,
}

impl Texts {
    /// Builds the index beside the corpus's pack.
    pub fn create(corpus: &Corpus) -> Result<Self> {
        let folder = corpus.folder.path().join(FOLDER);
        if folder.exists() {
            return Self::open(corpus.folder.path());
        }
        let mut schema = Schema::builder();
        let grams = TextFieldIndexing::default()
            .set_tokenizer("grams")
            .set_index_option(DOCUMENTS_ONLY);
        let text = schema.add_text_field(
            "text",
            TextOptions::default().set_indexing_options(grams.set_fieldnorms(false)),
        );
        let rank = schema.add_u64_field("rank", FAST);
        fs::create_dir(&folder)?;
        let index = Index::create_in_dir(&folder, schema.build())?;
        index
            .tokenizers()
            .register("grams", NgramTokenizer::all_ngrams(1, 3)?);
        let mut writer = index.writer_with_num_threads(1, 2_000_000_000)?;
        for (folded, place) in corpus.folded.iter().zip(&corpus.ranks) {
            writer.add_document(doc!(text => folded.as_str(), rank => u64::from(*place)))?;
        }
        writer.commit()?;
        writer.wait_merging_threads()?;
        Archive::create(&corpus.folder.path().join(FOLDED_FILE), &corpus.folded)?;
        Self::open(corpus.folder.path())
    }

    /// Opens the index in a corpus's folder.
    pub fn open(folder: &Path) -> Result<Self> {
        let index = Index::open_in_dir(folder.join(FOLDER))?;
        let [segment] = &index.searchable_segments()?[..] else {
            return Err("the index is not one segment".into());
        };
        let segment = SegmentReader::open(segment)?;
        let field = index.schema().get_field("text")?;
        let grams = segment.inverted_index(field)?;
        Ok(Self {
            segment,
            field,
            grams,
            ranks: OnceCell::new(),
            folded_texts: Archive::open(&folder.join(FOLDED_FILE))?,
        })
    }

    /// The keys of the texts that contain `typed`, in ascending order.
    pub fn all_hits(&self, typed: &str, most_grams: usize) -> Result<Vec<u32>> {
        let needle = fold_query(typed);
        let mut ids = self.candidates(&needle, most_grams)?;
        self.retain_hits(&mut ids, &needle);
        Ok(ids)
    }

    /// The same as tantivy is usually called: through a query for all the needle's grams.
    pub fn all_hits_by_query(&self, typed: &str) -> Result<Vec<u32>> {
        let needle = fold_query(typed);
        let mut ids = Vec::new();
        let mut terms: Vec<Box<dyn Query>> = Vec::new();
        for gram in grams_of(&needle) {
            let term = Term::from_field_text(self.field, gram);
            terms.push(Box::new(TermQuery::new(term, DOCUMENTS_ONLY)));
        }
        let query = BooleanQuery::intersection(terms);
        let weight = query.weight(EnableScoring::disabled_from_schema(self.segment.schema()))?;
        weight.for_each_no_score(&self.segment, &mut |batch| ids.extend_from_slice(batch))?;
        self.retain_hits(&mut ids, &needle);
        Ok(ids)
    }

    /// The first 20 by name. Only a candidate that could be among them is verified.
    pub fn first_by_name(&self, typed: &str, most_grams: usize) -> Result<Vec<u32>> {
        let needle = fold_query(typed);
        let ids = self.candidates(&needle, most_grams)?;
        let verifier = self.verifier(&needle);
        let mut ranks = vec![0; ids.len()];
        // `best` keeps the 20 lowest ranks so far, and `bound` is the rank to beat once it is full.
        let mut best = BinaryHeap::with_capacity(21);
        let mut bound = u64::MAX;
        let open = || {
            self.segment
                .fast_fields()
                .u64("rank")
                .expect("the schema has it")
                .values
        };
        self.ranks.get_or_init(open).get_vals(&ids, &mut ranks);
        for (rank, id) in ranks.into_iter().zip(ids) {
            if rank < bound && verifier.as_ref().is_none_or(|is_hit| is_hit(id)) {
                best.push((rank, id));
                if best.len() > 20 {
                    best.pop();
                    bound = best.peek().map_or(bound, |worst| worst.0);
                }
            }
        }
        Ok(best
            .into_sorted_vec()
            .into_iter()
            .map(|(_, id)| id)
            .collect())
    }

    /// Removes the candidates that do not contain the needle.
    fn retain_hits(&self, candidates: &mut Vec<u32>, needle: &str) {
        if let Some(is_hit) = self.verifier(needle) {
            candidates.retain(|&id| is_hit(id));
        }
    }

    /// Returns a test of whether a candidate contains the needle, or `None` if the needle is at
    /// most one trigram long, so that every candidate is a hit.
    fn verifier(&self, needle: &str) -> Option<impl Fn(u32) -> bool> {
        needle.chars().nth(3)?;
        let finder = Finder::new(needle);
        let folded_texts = self.folded_texts.get();
        Some(move |id: u32| finder.find(folded_texts[id as usize].as_bytes()).is_some())
    }

    /// The documents that have the needle's `most_grams` rarest grams.
    fn candidates(&self, needle: &str, most_grams: usize) -> Result<Vec<u32>> {
        let mut terms: Vec<TermInfo> = Vec::new();
        for gram in grams_of(needle) {
            let Some(term) = self
                .grams
                .get_term_info(&Term::from_field_text(self.field, gram))?
            else {
                return Ok(Vec::new());
            };
            terms.push(term);
        }
        terms.sort_by_key(|term| term.doc_freq);
        let mut blocks = self
            .grams
            .read_block_postings_from_terminfo(&terms[0], DOCUMENTS_ONLY)?;
        let mut ids = Vec::with_capacity(terms[0].doc_freq as usize);
        while !blocks.docs().is_empty() {
            ids.extend_from_slice(blocks.docs());
            blocks.advance();
        }
        for term in terms.iter().take(most_grams).skip(1) {
            let mut others = self
                .grams
                .read_postings_from_terminfo(term, DOCUMENTS_ONLY)?;
            ids.retain(|&id| {
                others.doc() != TERMINATED && others.doc() <= id && others.seek(id) == id
            });
        }
        Ok(ids)
    }
}

/// The needle's trigrams, or itself if it is shorter.
fn grams_of(needle: &str) -> Vec<&str> {
    let bounds: Vec<usize> = needle
        .char_indices()
        .map(|(at, _)| at)
        .chain([needle.len()])
        .collect();
    bounds
        .windows(bounds.len().min(4))
        .map(|bounds| &needle[bounds[0]..bounds[bounds.len() - 1]])
        .collect()
}
