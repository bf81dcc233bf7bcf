use std::io::Write;

use lorepack::{Scalar, Table};

use crate::failure::Failure;
use crate::output::{Format, messages, search_results};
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
    /// Look through only these search paths [default: all]
    #[arg(long = "path", value_name = "PATH,...", value_delimiter = ',')]
    paths: Vec<String>,
    /// The language of texts [default: the pack's]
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
    /// Never try near spellings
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
  lorepack search pack ambre --table item --count-by kind
  lorepack search pack "épée de r" --complete"#;

impl Search {
    pub fn run(self) -> Result<(), Failure> {
        let pack = self.pack.open(self.lang.as_deref())?;
        let mut words = vec![self.words];
        words.extend(self.unquoted_words);
        let text = words.join(" ");

        let mut search = if self.tables.is_empty() {
            pack.search(&text)
        } else {
            pack.search_in(&self.tables, &text)
        };
        if !self.paths.is_empty() {
            search = search.paths(self.paths);
        }
        let tables_before_filter = search.tables()?;
        if let Some(filter) = &self.filter {
            search = search.filter(filter);
        }
        for value in &self.parameters {
            search = search.bind(Scalar::Input(value.into()));
        }
        if self.exact {
            search = search.exact();
        }
        search = search
            .offset(self.offset)
            .limit(self.limit.unwrap_or(usize::MAX));

        let searched: Vec<&str> = search.tables()?.iter().map(Table::name).collect();
        if searched.len() < tables_before_filter.len() {
            messages::note(&format!(
                "the filter fits only {}, so no other table is searched",
                searched.join(", ")
            ));
        }
        if self.complete {
            return search_results::print_completions(&search.completions()?, self.format);
        }
        if search.is_near()? {
            messages::note("nothing matches as typed, so these are near spellings");
        }
        if let Some(path) = &self.count_by {
            return search_results::print_facets(&search.count_by(path)?, self.format);
        }
        if self.count {
            return Ok(writeln!(std::io::stdout(), "{}", search.count()?)?);
        }
        search_results::print_hits(&search.hits()?, self.format)
    }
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
