use lorepack_compiler::texts::{Finding, Tally};
use serde_json::{Map, Value, json};

use crate::compilation::{ManifestArgument, TargetOption};
use crate::failure::Failure;
use crate::output::{Cell, Format, lines};

/// Count missing, fuzzy and unused entries and mismatched placeholders, by language, table and field
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lorepack texts status testdata/game
  lorepack texts status testdata/game --lang en --details --format json")]
pub struct Status {
    #[command(flatten)]
    source: ManifestArgument,
    #[command(flatten)]
    target: TargetOption,
    /// This language alone
    #[arg(long, value_name = "TAG")]
    lang: Option<String>,
    /// List each entry with its place, instead of counting
    #[arg(long)]
    details: bool,
    /// How to print
    #[arg(long, default_value = "table")]
    format: Format,
}

const TALLY: [&str; 9] = [
    "language",
    "table",
    "field",
    "catalog",
    "texts",
    "missing",
    "fuzzy",
    "placeholders",
    "unused",
];
const FINDING: [&str; 8] = [
    "language", "table", "field", "key", "kind", "text", "detail", "place",
];

fn tally(it: &Tally<'_>) -> [Value; 9] {
    let [texts, missing, fuzzy, placeholders, unused] =
        [it.texts, it.missing, it.fuzzy, it.placeholders, it.unused].map(Value::from);
    [
        json!(it.language),
        json!(it.table),
        json!(it.field),
        json!(it.catalog),
        texts,
        missing,
        fuzzy,
        placeholders,
        unused,
    ]
}

fn finding(it: &Finding<'_>) -> [Value; 8] {
    let (kind, place) = (it.kind.name(), it.location.to_string());
    [
        Some(it.language),
        it.table,
        it.field,
        it.key,
        Some(kind),
        Some(it.text),
        Some(&it.detail),
        Some(&place),
    ]
    .map(Value::from)
}

impl Status {
    pub fn run(self) -> Result<(), Failure> {
        let (survey, language) = (
            super::survey(&self.source, &self.target)?,
            self.lang.as_deref(),
        );
        if self.details {
            self.print(FINDING, survey.findings(language)?.iter().map(finding))
        } else {
            self.print(TALLY, survey.tallies(language)?.iter().map(tally))
        }
    }

    fn print<const N: usize>(
        &self,
        names: [&str; N],
        rows: impl Iterator<Item = [Value; N]>,
    ) -> Result<(), Failure> {
        let objects = rows.map(|row| {
            Ok(names
                .map(String::from)
                .into_iter()
                .zip(row)
                .collect::<Map<_, _>>())
        });
        let cell = |value: Value| match value {
            Value::Number(number) => Cell::number(number),
            other => Cell::text(other.as_str().unwrap_or_default()),
        };
        lines::print(&names, objects, self.format, |object| {
            Ok(object.into_values().map(cell).collect())
        })
    }
}
