use std::io::Write;

use lorepack::Scalar;

use crate::failure::Failure;
use crate::output::{Format, findings, messages};
use crate::source::PackArgument;

/// Search as a game's search box does: ranked, highlighted and forgiving
#[derive(clap::Args)]
#[command(after_help = HELP, group = clap::ArgGroup::new("instead"))]
pub struct Search {
    #[command(flatten)]
    pack: PackArgument,
    /// What a player would type: words in any order, whatever their case and accents
    #[arg(allow_hyphen_values = true)]
    words: String,
    #[arg(hide = true)]
    unquoted_words: Vec<String>,
    /// Search only this table [default: all]
    #[arg(long, value_name = "NAME")]
    table: Option<String>,
    /// The language of texts [default: the pack's]
    #[arg(long, value_name = "TAG")]
    lang: Option<String>,
    /// Keep only the records that match this filter
    #[arg(long)]
    filter: Option<String>,
    /// The value of ?1 in the filter; repeat for ?2 and so on
    #[arg(long = "param", value_name = "VALUE", allow_hyphen_values = true, requires = "filter")]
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
    #[arg(long, value_name = "PATH", group = "instead")]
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
  lorepack search pack 'shield amber' --table item --lang en --format json
  lorepack search pack ambre --table monster --filter 'level >= 20 and level <= 40'
  lorepack search pack ambre --table item --count-by kind
  lorepack search pack 'épée de r' --complete"#;

impl Search {
    pub fn run(self) -> Result<(), Failure> {
        let pack = self.pack.open(self.lang.as_deref())?;
        let typed = [vec![self.words], self.unquoted_words].concat().join(" ");
        let mut search = match &self.table {
            Some(name) => pack.table(name)?.search(&typed),
            None => pack.search(&typed),
        };
        search = self.filter.iter().fold(search, |search, filter| search.filter(filter));
        search = self.parameters.iter().fold(search, |search, value| search.bind(Scalar::Input(value.into())));
        search = if self.exact { search.exact() } else { search };
        search = search.offset(self.offset).limit(self.limit.unwrap_or(usize::MAX));

        if self.complete {
            return findings::completions(&search.completions()?, self.format);
        }
        if search.is_near()? {
            messages::note("nothing matches as typed, so these are near spellings");
        }
        match &self.count_by {
            Some(path) => findings::tallies(&search.count_by(path)?, self.format),
            None if self.count => Ok(writeln!(std::io::stdout(), "{}", search.count()?)?),
            None => findings::hits(&search.hits()?, self.format),
        }
    }
}
