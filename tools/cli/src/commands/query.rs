use std::io::Write;

use lorepack::{Scalar, Table};

use crate::failure::Failure;
use crate::output::{Cardinality, RecordOptions, messages, search_results};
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
    /// Sort by these paths instead of by key
    #[arg(long, value_name = "PATH[:desc],...", value_delimiter = ',')]
    sort: Vec<String>,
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
  lorepack query pack achievement "rewards.items.item.name ~ 'amber'" --lang en --count --explain"#;

impl Query {
    pub fn run(self) -> Result<(), Failure> {
        let pack = self.pack.open(self.options.lang.as_deref())?;
        let table = pack.table(&self.table)?;
        let query = self.build_query(table);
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

    fn build_query<'p>(&self, table: Table<'p>) -> lorepack::Query<'p> {
        let mut query = match &self.filter {
            Some(filter) => table.filter(filter),
            None => table.all(),
        };
        for value in &self.parameters {
            query = query.bind(Scalar::Input(value.into()));
        }
        for key in &self.sort {
            let key = key.trim();
            query = match key.rsplit_once(':') {
                Some((path, order)) if order.eq_ignore_ascii_case("desc") => query.sort_desc(path),
                Some((path, order)) if order.eq_ignore_ascii_case("asc") => query.sort(path),
                _ => query.sort(key),
            };
        }
        if let Some(limit) = self.limit {
            query = query.limit(limit);
        }
        query.offset(self.offset)
    }
}
