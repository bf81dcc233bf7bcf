//! The search box: turns what a player typed into ranked hits, counts and completions.
//!
//! # Terms
//!
//! - A *search path*, such as `name` or `drops.item.name`, leads from a table's records to a text
//!   or string field. A table lists its search paths in order of importance.
//! - A *document* is one text at the end of a search path, and is known by its number. For a text
//!   field it is a row's text, and for a string field one of the distinct values. A record can lead
//!   to many documents, through a list, and many records to one document, through a ref.
//! - *Folding* removes case, accents, markup and most punctuation. A pack holds each document as
//!   its *original* text, and usually also as a *folded* text in an index.
//! - A document *matches* if its folded text contains every folded word of the query. A record is a
//!   *hit* if it passes the filter and leads to a document that matches.
//! - A *literal query* is one that folds to nothing, as `.` and the empty query do. Its words, if
//!   it has any, are sought exactly as typed in the original texts.
//!
//! # How a page of hits is found
//!
//! 1. [`request`] has the public builder, [`Search`], which only gathers the options.
//! 2. [`scope`] runs the filters, and gives each table a `SearchScope`: the [`search_path`]s to
//!    look through, and the records that may be hits. [`filter_cache`] keeps those for the next
//!    keystroke.
//! 3. [`parsed_query`] folds the query and splits it into [`word`]s.
//! 4. [`run`] takes the search paths in order, and stops when the page is full. For each path:
//!    - [`path_searcher`] finds the documents that match, through the field's index;
//!    - [`rank`] puts them in order, best first, and reads as few of them as it can;
//!    - [`top_k`] collects their records, and says when no further document can be on the page;
//!    - [`reverse_join`] is how it gets from a document back to the records that lead to it.
//! 5. If nothing matches, even without the filter, step 4 runs again with [`fuzzy`] finding and
//!    ranking the documents. It tolerates typos, and the manual calls its hits *near spellings*.
//! 6. [`highlight`] finds the query's words in each text on the page, and [`offsets`] maps their
//!    positions from the folded text to the original.
//!
//! Hits are ordered by search path, then by `Rank`, then by table name, then by key. Most matches
//! are never read, because step 4 takes them in that order. [`rank`] explains how.
//!
//! # Counts and completions
//!
//! A count needs every hit but no order. So it skips the ranking, and maps the whole set of
//! matching documents back to a set of records.
//!
//! [`complete`] finishes the word that is being typed. Like fuzzy matching, it looks words up in a
//! field's [`vocabulary`].

mod case;
mod complete;
mod filter_cache;
mod fuzzy;
mod graphemes;
mod highlight;
mod hit;
mod levenshtein;
mod offsets;
mod parsed_query;
mod path_searcher;
mod rank;
mod request;
mod reverse_join;
mod run;
mod scope;
mod search_path;
mod top_k;
mod visited;
mod vocabulary;
mod word;
mod word_starts;

pub use complete::Completion;
pub use hit::Hit;
pub use request::Search;
