use std::io::Write;

use lorepack::{Pack, Scalar, Table};

use crate::failure::Failure;
use crate::key_list::TableKeys;
use crate::output::{Format, messages, search_results};
use crate::sort_key::SortKey;
use crate::source::PackArgument;

/// Search as a game's search box does: ranked, highlighted and forgiving
#[derive(clap::Args)]
#[command(after_help = HELP, group = clap::ArgGroup::new("instead"))]
pub struct Search {
    #[command(flatten)]
    pack: PackArgument,
    /// What a player would type: words in any order, whatever their case and accents
    #[arg(allow_hyphen_values = true, value_parser = not_an_option)]
    words: String,
    #[arg(hide = true)]
    unquoted_words: Vec<String>,
    /// Search only these tables [default: all]
    #[arg(long = "table", value_name = "NAME,...", value_delimiter = ',')]
    tables: Vec<String>,
    /// Keep only this table's part of the whole search's hits, as a tab of a search box does
    #[arg(long, value_name = "TABLE")]
    tab: Option<String>,
    /// Look through only these search paths [default: all]
    #[arg(long = "path", value_name = "PATH,...", value_delimiter = ',')]
    paths: Vec<String>,
    /// The language of texts, or a locale to take the closest one to [default: the pack's]
    #[arg(long, value_name = "TAG")]
    lang: Option<String>,
    /// Keep only the records that match this filter
    #[arg(long)]
    filter: Option<String>,
    /// The value of ?1 in the filter; repeat for ?2 and so on
    #[arg(
        long = "param",
        value_name = "VALUE",
        allow_hyphen_values = true,
        requires = "filter"
    )]
    parameters: Vec<String>,
    /// Of this table, find only the records with these keys: KEY,... or @FILE with one key a line
    #[arg(long, value_name = "TABLE=KEYS")]
    within: Vec<TableKeys>,
    /// Follow refs into this table only to the records with these keys, given as for --within
    #[arg(long, value_name = "TABLE=KEYS")]
    through: Vec<TableKeys>,
    /// Sort by these paths instead of best first; $label is a record's name
    #[arg(
        long,
        value_name = "PATH[:desc],...",
        value_delimiter = ',',
        conflicts_with_all = ["count_by", "count_by_table", "complete"]
    )]
    sort: Vec<SortKey>,
    /// Find only what matches as typed in one text: no other spellings, aliases or typos
    #[arg(long)]
    exact: bool,
    /// Print at most N hits or completions
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// Skip the first N hits or completions
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
    offset: usize,
    /// Print only how many hits there are
    #[arg(long, group = "instead")]
    count: bool,
    /// Print how many hits have each value at this path
    #[arg(long, value_name = "PATH", group = "instead", conflicts_with_all = ["limit", "offset"])]
    count_by: Option<String>,
    /// Print how many hits each table has, as the tabs of a search box do
    #[arg(long, group = "instead", conflicts_with_all = ["limit", "offset"])]
    count_by_table: bool,
    /// Print the words that can finish the last one
    #[arg(long, group = "instead")]
    complete: bool,
    /// How to print
    #[arg(long, default_value = "table")]
    format: Format,
}

const HELP: &str = r#"Examples:
  lorepack search pack ambre
  lorepack search pack "shield amber" --table item --lang en --format json
  lorepack search pack ambre --table monster --filter "level >= 20 and level <= 40"
  lorepack search pack ambre --tab item --sort level:desc,name
  lorepack search pack ambre --table monster --within monster=old-oak,resin-golem --through item=1,4
  lorepack search pack ambre --table item --count-by kind
  lorepack search pack "épée de r" --complete"#;

impl Search {
    pub fn run(self) -> Result<(), Failure> {
        let pack = self.pack.open(self.lang.as_deref())?;
        let search = self.build_search(&pack)?;
        if self.complete {
            return search_results::print_completions(&search.completions()?, self.format);
        }
        if search.is_near()? {
            messages::note("nothing matches as typed, so these are near hits");
        }
        if let Some(path) = &self.count_by {
            return search_results::print_facets(&search.count_by(path)?, self.format);
        }
        if self.count_by_table {
            return search_results::print_table_counts(&search.count_by_table()?, self.format);
        }
        if self.count {
            return Ok(writeln!(std::io::stdout(), "{}", search.count()?)?);
        }
        search_results::print_hits(&search.hits()?, self.format)
    }

    fn build_search<'p>(&self, pack: &'p Pack) -> Result<lorepack::Search<'p>, Failure> {
        let mut words = vec![self.words.clone()];
        words.extend_from_slice(&self.unquoted_words);
        let text = words.join(" ");

        let mut search = if self.tables.is_empty() {
            pack.search(&text)
        } else {
            pack.search_in(&self.tables, &text)
        };
        if !self.paths.is_empty() {
            search = search.paths(&self.paths);
        }
        search = self.add_record_sets(search, pack)?;
        search = self.add_filter(search)?;
        for key in &self.sort {
            search = if key.is_descending {
                search.sort_desc(&key.path)
            } else {
                search.sort(&key.path)
            };
        }
        if let Some(table) = &self.tab {
            let is_searched = table_names(&search)?.contains(&table.as_str());
            search = search.tab(table);
            // This reports an unknown table, which needs no note.
            search.tables()?;
            if !is_searched {
                messages::note(&format!("{table} is not searched, so its tab is empty"));
            }
        }
        if self.exact {
            search = search.exact();
        }
        if let Some(limit) = self.limit {
            search = search.limit(limit);
        }
        Ok(search.offset(self.offset))
    }

    fn add_record_sets<'p>(
        &self,
        mut search: lorepack::Search<'p>,
        pack: &Pack,
    ) -> Result<lorepack::Search<'p>, Failure> {
        let searched = table_names(&search)?;
        for keys in &self.within {
            let set = keys.record_set(pack)?;
            let table = set.table_name();
            if !searched.contains(&table) {
                messages::note(&format!(
                    "{table} is not searched, so its --within does nothing; --through limits the refs into it"
                ));
            }
            search = search.within(&set);
        }
        for keys in &self.through {
            search = search.through(&keys.record_set(pack)?);
        }
        Ok(search)
    }

    fn add_filter<'p>(
        &self,
        mut search: lorepack::Search<'p>,
    ) -> Result<lorepack::Search<'p>, Failure> {
        let Some(filter) = &self.filter else {
            return Ok(search);
        };
        let table_count = search.tables()?.len();
        search = search.filter(filter);
        for value in &self.parameters {
            search = search.bind(Scalar::Input(value.into()));
        }
        let searched = table_names(&search)?;
        if searched.len() < table_count {
            messages::note(&format!(
                "the filter fits only {}, so no other table is searched",
                searched.join(", ")
            ));
        }
        Ok(search)
    }
}

fn table_names<'p>(search: &lorepack::Search<'p>) -> Result<Vec<&'p str>, Failure> {
    Ok(search.tables()?.iter().map(Table::name).collect())
}

/// A query can start with a hyphen, but a misspelt option must not pass for one.
fn not_an_option(words: &str) -> Result<String, &'static str> {
    let is_like_option = words
        .strip_prefix("--")
        .is_some_and(|name| name.starts_with(char::is_alphabetic));
    if is_like_option && std::env::args_os().all(|argument| argument != "--") {
        return Err("there is no such option; to search for this, put `--` before it");
    }
    Ok(words.to_owned())
}
