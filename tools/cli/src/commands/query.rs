use std::io::Write;

use lorepack::{Scalar, Table};

use crate::failure::Failure;
use crate::key_list;
use crate::output::{Cardinality, RecordOptions, messages, search_results};
use crate::sort_key::SortKey;
use crate::source::PackArgument;

/// Print the records that match a filter
#[derive(clap::Args)]
#[command(after_help = HELP)]
pub struct Query {
    #[command(flatten)]
    pack: PackArgument,
    /// The table's name
    table: String,
    /// Which records to print [default: all]
    filter: Option<String>,
    /// The value of ?1 in the filter; repeat for ?2 and so on
    #[arg(long = "param", value_name = "VALUE", allow_hyphen_values = true)]
    parameters: Vec<String>,
    /// Keep only the records with these keys: KEY,... or @FILE with one key a line
    #[arg(long, value_name = "KEYS", allow_hyphen_values = true)]
    within: Vec<String>,
    /// Sort by these paths instead of by key; $label is a record's name
    #[arg(long, value_name = "PATH[:desc],...", value_delimiter = ',')]
    sort: Vec<SortKey>,
    /// Print at most N records
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// Skip the first N records
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
    offset: usize,
    /// Print only how many records match, whatever the limit and the offset
    #[arg(long)]
    count: bool,
    /// Print how many of the matching records have each value at this path
    #[arg(long, value_name = "PATH", conflicts_with_all = ["count", "select", "sort", "limit", "offset"])]
    count_by: Option<String>,
    /// Also show how the answer was found, on standard error
    #[arg(long)]
    explain: bool,
    #[command(flatten)]
    options: RecordOptions,
}

const HELP: &str = r#"Filters:
  level >= 20                      also = != < <= >
  rarity in ["rare", "epic"]       any of these
  name ~ "ambre"                   contains, whatever the case and accents; `starts` for the start
  drops.item.level > 30            through lists, structs and refs: true if any value passes
  drops[chance > 10 and item = 4]  one and the same element passes all of it
  not, and, or, ( ), = null

Examples:
  lorepack query pack item "level >= 20 and name ~ 'ambre'" --sort level:desc,name
  lorepack query pack monster "drops[item.name ~ ?1 and quest_only = false]" --param résine
  lorepack query pack item --within 4,12,13 --sort price
  lorepack query pack achievement "rewards.items.item.name ~ 'amber'" --lang en --count --explain"#;

impl Query {
    pub fn run(self) -> Result<(), Failure> {
        let pack = self.pack.open(self.options.lang.as_deref())?;
        let table = pack.table(&self.table)?;
        let query = self.build_query(table)?;
        if self.explain {
            messages::plan(&query.explain()?);
        }
        if self.count {
            return Ok(writeln!(std::io::stdout(), "{}", query.count()?)?);
        }
        if let Some(path) = &self.count_by {
            return search_results::print_facets(&query.count_by(path)?, self.options.format);
        }
        self.options.print(table, query.rows()?, Cardinality::Many)
    }

    fn build_query<'p>(&self, table: Table<'p>) -> Result<lorepack::Query<'p>, Failure> {
        let mut query = match &self.filter {
            Some(filter) => table.filter(filter),
            None => table.all(),
        };
        for value in &self.parameters {
            query = query.bind(Scalar::Input(value.into()));
        }
        for keys in &self.within {
            query = query.within(&key_list::record_set(table, keys)?);
        }
        for key in &self.sort {
            query = if key.is_descending {
                query.sort_desc(&key.path)
            } else {
                query.sort(&key.path)
            };
        }
        if let Some(limit) = self.limit {
            query = query.limit(limit);
        }
        Ok(query.offset(self.offset))
    }
}
