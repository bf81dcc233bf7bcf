use std::collections::BTreeMap;
use std::io::Write;

use lorepack::{Field, FieldKind, FileSizes, Pack, Table};
use lorepack_format::names::{DATA_FILE, language_file};
use serde::Serialize;

use crate::failure::Failure;
use crate::language_files;
use crate::output::{Cell, Format, Grid, printable, stdout, write_json};
use crate::source::PackArgument;

/// How much of each table's fingerprint the list of tables shows.
const SHOWN_DIGITS: usize = 12;

/// Describe a pack's tables, languages, fingerprints and sizes, or one table's fields
#[derive(clap::Args)]
#[command(after_help = "Examples:
  lorepack info pack
  lorepack info pack monster --format json")]
pub struct Info {
    #[command(flatten)]
    pack: PackArgument,
    /// List this table's fields
    table: Option<String>,
    /// How to print; csv has the tables or the fields alone
    #[arg(long, default_value = "table")]
    format: Format,
}

#[derive(Serialize)]
struct PackInfo<'p> {
    name: &'p str,
    target: Option<String>,
    fingerprint: String,
    default_language: &'p str,
    languages: Vec<String>,
    /// Null for a pack from lorepack 0.1.0.
    built_languages: Option<Vec<String>>,
    tables: Vec<TableInfo<'p>>,
    files: Vec<FileInfo>,
}

#[derive(Serialize)]
struct TableInfo<'p> {
    name: &'p str,
    records: usize,
    /// Null if only some targets have the table.
    fingerprint: Option<String>,
    key: Vec<&'p str>,
    search: &'p [String],
    /// Nested ones too, by path.
    fields: Vec<FieldInfo<'p>>,
}

#[derive(Serialize)]
struct FieldInfo<'p> {
    name: String,
    #[serde(rename = "type")]
    ty: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    backref: Option<&'p str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    values: Vec<&'p str>,
}

#[derive(Serialize)]
struct FileInfo {
    name: String,
    bytes: u64,
    blocks: BTreeMap<&'static str, u64>,
}

impl Info {
    pub fn run(self) -> Result<(), Failure> {
        let pack = self.pack.open(None)?;
        match &self.table {
            Some(name) => {
                let table = TableInfo::new(pack.table(name)?)?;
                self.print(&table, &table.heading(), &[table.grid()])
            }
            None => {
                language_files::warn_of_missing(&pack, self.pack.folder())?;
                language_files::warn_of_strays(&pack, self.pack.folder())?;
                let pack = PackInfo::new(&pack)?;
                self.print(
                    &pack,
                    &pack.heading(),
                    &[pack.tables_grid(), pack.files_grid()],
                )
            }
        }
    }

    fn print(
        &self,
        info: &impl Serialize,
        heading: &[String],
        grids: &[Grid],
    ) -> Result<(), Failure> {
        let mut out = stdout();
        match self.format {
            Format::Json | Format::Jsonl => {
                write_json(&mut out, info)?;
                writeln!(out)?;
            }
            Format::Csv => grids[0].write_csv(&mut out)?,
            Format::Table => {
                heading
                    .iter()
                    .try_for_each(|line| writeln!(out, "{}", printable(line)))?;
                grids
                    .iter()
                    .try_for_each(|grid| writeln!(out).and_then(|()| grid.write_table(&mut out)))?;
            }
        }
        Ok(out.flush()?)
    }
}

impl<'p> PackInfo<'p> {
    fn new(pack: &'p Pack) -> lorepack::Result<Self> {
        let languages = pack.languages()?;
        let file = |name, sizes: FileSizes| FileInfo {
            name,
            bytes: sizes.total,
            blocks: sizes.blocks,
        };
        let mut files = vec![file(DATA_FILE.to_owned(), pack.data_sizes()?)];
        for tag in &languages {
            files.push(file(
                language_file(tag),
                pack.with_language(tag)?.language_sizes()?,
            ));
        }
        let tables = pack
            .tables()
            .map(|table| TableInfo::new(table?))
            .collect::<lorepack::Result<_>>()?;
        let (fingerprint, default_language) =
            (pack.fingerprint()?.to_string(), pack.default_language());
        Ok(Self {
            name: pack.name(),
            target: pack.target()?,
            fingerprint,
            default_language,
            languages,
            built_languages: pack.built_languages()?,
            tables,
            files,
        })
    }

    fn heading(&self) -> Vec<String> {
        let (name, languages, default) =
            (self.name, self.languages.join(", "), self.default_language);
        let target = self
            .target
            .as_ref()
            .map(|target| format!(" for {target}"))
            .unwrap_or_default();
        let title = format!("{name}{target}, in {languages} (default: {default})");
        vec![title, format!("fingerprint: {}", self.fingerprint)]
    }

    fn tables_grid(&self) -> Grid {
        let row = |table: &TableInfo<'_>| {
            let own_fields = table
                .fields
                .iter()
                .map(|field| field.name.as_str())
                .filter(|name| !name.contains('.'));
            let fields = own_fields.collect::<Vec<_>>().join(", ");
            vec![
                Cell::text(table.name),
                Cell::number(table.records),
                table
                    .fingerprint
                    .as_ref()
                    .map_or(Cell::Null, |digits| Cell::text(&digits[..SHOWN_DIGITS])),
                Cell::text(table.key.join(", ")),
                Cell::text(fields),
            ]
        };
        Grid::new(
            ["table", "records", "fingerprint", "key", "fields"],
            self.tables.iter().map(row).collect(),
        )
    }

    fn files_grid(&self) -> Grid {
        let mut rows = Vec::new();
        for file in &self.files {
            rows.push(vec![Cell::text(&file.name), Cell::number(file.bytes)]);
            rows.extend(
                file.blocks.iter().map(|(what, bytes)| {
                    vec![Cell::text(format!("  {what}")), Cell::number(bytes)]
                }),
            );
        }
        Grid::new(["file", "bytes"], rows)
    }
}

impl<'p> TableInfo<'p> {
    fn new(table: Table<'p>) -> lorepack::Result<Self> {
        let mut fields = Vec::new();
        FieldInfo::gather(table.fields(), "", &mut fields);
        let key = table.key_fields().iter().map(Field::name).collect();
        let fingerprint = table.fingerprint()?.map(|it| it.to_string());
        Ok(Self {
            name: table.name(),
            records: table.len(),
            fingerprint,
            key,
            search: table.search_paths(),
            fields,
        })
    }

    fn heading(&self) -> Vec<String> {
        let search = if self.search.is_empty() {
            String::new()
        } else {
            format!("; search: {}", self.search.join(", "))
        };
        let records = crate::output::messages::counted(self.records, "record");
        let fingerprint = self
            .fingerprint
            .as_deref()
            .unwrap_or("none, as only some targets have this table");
        vec![
            format!(
                "{}, {records}; key: {}{search}",
                self.name,
                self.key.join(", ")
            ),
            format!("fingerprint: {fingerprint}"),
        ]
    }

    fn grid(&self) -> Grid {
        let row = |field: &FieldInfo<'_>| {
            let note = field.backref.map_or_else(
                || field.values.join(", "),
                |path| format!("backref of {path}"),
            );
            vec![
                Cell::text(&field.name),
                Cell::text(&field.ty),
                Cell::text(note),
            ]
        };
        Grid::new(
            ["field", "type", "notes"],
            self.fields.iter().map(row).collect(),
        )
    }
}

impl<'p> FieldInfo<'p> {
    fn gather(fields: &'p [Field], prefix: &str, all: &mut Vec<Self>) {
        for field in fields {
            let name = format!("{prefix}{}", field.name());
            let backref = if let FieldKind::List { backref, .. } = field.kind() {
                backref
            } else {
                None
            };
            let values = match field.innermost().kind() {
                FieldKind::Enum { values, .. } => {
                    values.iter().map(|it| it.name.as_str()).collect()
                }
                _ => Vec::new(),
            };
            all.push(Self {
                name: name.clone(),
                ty: field.type_name(),
                backref,
                values,
            });
            Self::gather(field.innermost().fields(), &format!("{name}."), all);
        }
    }
}
