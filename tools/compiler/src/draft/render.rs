//! Writes a draft as TOML.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};
use lorepack_format::names::POSITION;
use lorepack_writer::Type;

use super::{Draft, Field, Game, Settings, Table, Union, names, with_leaf};
use crate::manifest::LANGUAGE_MARK;
use crate::problem::ProblemKind;

const PREFACE: &str = "# Drafted by `lorepack init` from every row of the files here. It builds as it is.
# Look over the lines marked \"guess\", and delete the tables and fields that the game does not need.
";

struct Writer<'g> {
    game: &'g Game,
    /// Whether refs are written as such. In a trial of one table, their targets are not there.
    links_tables: bool,
    guesses: usize,
    omissions: Vec<String>,
    struct_names: HashSet<String>,
    /// Those that the fields written so far use.
    languages: BTreeSet<&'g str>,
    catalogs: BTreeSet<usize>,
}

pub(super) fn draft(game: &Game) -> Draft {
    let mut writer = Writer::new(game, true);
    let tables: String = game
        .tables
        .iter()
        .map(|table| writer.table(table, &mut table.fields.iter()))
        .collect();
    let skipped: String = game
        .skipped
        .iter()
        .map(|reason| comment(&format!("Left out: {reason}")) + "\n")
        .collect();
    let manifest = [PREFACE, &skipped, &writer.head(), &tables].concat();
    let tables = game
        .tables
        .iter()
        .filter(|table| table.problem.is_none())
        .count();
    Draft {
        manifest,
        tables,
        guesses: writer.guesses,
        notes: game.notes.clone(),
        omissions: [game.skipped.clone(), writer.omissions].concat(),
    }
}

/// A manifest with some of one table's fields.
pub(super) fn trial(game: &Game, table: &Table, fields: &[usize]) -> String {
    let mut writer = Writer::new(game, false);
    let table = writer.table(table, &mut fields.iter().map(|&field| &table.fields[field]));
    writer.head() + &table
}

impl<'g> Writer<'g> {
    fn new(game: &'g Game, links_tables: bool) -> Self {
        let (languages, catalogs) = ([game.default_language.as_str()].into(), BTreeSet::new());
        Self {
            game,
            links_tables,
            guesses: 0,
            omissions: Vec::new(),
            struct_names: HashSet::default(),
            languages,
            catalogs,
        }
    }

    fn line(&mut self, name: &str, value: &str, guess: Option<&str>) -> String {
        self.guesses += usize::from(guess.is_some());
        format!(
            "{} = {value}{}\n",
            key(name),
            guess
                .map(|it| format!("  {}", comment(&format!("guess: {it}"))))
                .unwrap_or_default()
        )
    }

    /// All that comes before the tables, which must have been written.
    fn head(&mut self) -> String {
        let game = self.game;
        let mut text = "\n[pack]\n".to_owned() + &self.line("name", &string(&game.name), None);
        text += &self.line(
            "default_language",
            &string(&game.default_language),
            Some("the language that others fall back on"),
        );
        text += "\n[languages]\n";
        for tag in self.languages.clone() {
            let code = game.codes.get(tag).filter(|code| *code != tag);
            text += &self.line(
                tag,
                &code.map_or_else(|| "{}".to_owned(), |code| inline(&[("code", string(code))])),
                None,
            );
        }
        text += if self.catalogs.is_empty() {
            ""
        } else {
            "\n[catalogs]\n"
        };
        for catalog in self
            .catalogs
            .clone()
            .into_iter()
            .map(|position| &game.catalogs[position])
        {
            let guess = (!catalog.path.contains(LANGUAGE_MARK))
                .then_some("its name has no language, so it is in the default one");
            let mut allowed = catalog.allowed.clone();
            let mut translations = self
                .languages
                .iter()
                .filter(|tag| **tag != game.default_language);
            if translations.any(|tag| !catalog.has_texts_in(tag)) {
                allowed.insert(ProblemKind::MissingCatalog);
            }
            let mut settings = catalog.source();
            if !allowed.is_empty() {
                settings.push(allow_setting(allowed));
            }
            text += &self.line(&catalog.name, &shortest(&settings), guess);
        }
        text
    }

    fn table(&mut self, table: &'g Table, fields: &mut dyn Iterator<Item = &'g Field>) -> String {
        let write = |writer: &mut Self| {
            let key_names: Vec<String> = table
                .key
                .iter()
                .map(|&field| string(&table.fields[field].name))
                .collect();
            let key_value = match &key_names[..] {
                [] => string(POSITION),
                [only] => only.clone(),
                several => format!("[{}]", several.join(", ")),
            };
            let source = writer.source(table);
            let settings = source + &writer.line("key", &key_value, table.key_guess.as_deref());
            let settings = settings + &writer.search(table);
            let name = key(&table.name);
            format!(
                "[tables.{name}]\n{settings}\n[tables.{name}.fields]\n{}",
                writer.fields(&table.name, fields)
            )
        };
        "\n".to_owned() + &self.unless(&table.name, table.problem.as_deref(), write)
    }

    fn source(&mut self, table: &Table) -> String {
        if table.more_sources.is_empty() {
            return self.line(
                "source",
                &shortest(&table.source),
                table.source_guess.as_deref(),
            );
        }
        let sources = Vec::from_iter(
            [&table.source]
                .into_iter()
                .chain(&table.more_sources)
                .map(shortest),
        );
        self.line(
            "source",
            &format!("[{}]", sources.join(", ")),
            table.source_guess.as_deref(),
        ) + &self.line("duplicates", &string("first"), None)
    }

    /// The setting `search`, where the table's own texts are not what it should look through.
    fn search(&mut self, table: &Table) -> String {
        let paths = if table.is_searched {
            text_paths(&table.fields)
        } else {
            Vec::new()
        };
        let has_nested = table.dofus_file.is_some()
            && self.links_tables
            && paths.iter().any(|path| path.contains('.'));
        if table.is_searched && !has_nested {
            return String::new();
        }
        self.line(
            "search",
            &format!(
                "[{}]",
                Vec::from_iter(paths.iter().map(|path| string(path))).join(", ")
            ),
            None,
        )
    }

    /// Their lines, and after those the types that they use.
    fn fields(&mut self, owner: &str, fields: &mut dyn Iterator<Item = &'g Field>) -> String {
        let (lines, types): (String, String) = fields
            .map(|field| self.field_and_types(owner, field))
            .unzip();
        lines + &types
    }

    fn field_and_types(&mut self, owner: &str, field: &'g Field) -> (String, String) {
        let name = names::claim(&mut self.struct_names, &[format!("{owner}_{}", field.name)]);
        let line = self.unless(
            &format!("{owner}.{}", field.name),
            field.problem.as_deref(),
            |it| it.field(field, &name),
        );
        let types = match &field.union {
            _ if field.problem.is_some() || !field.has_members() => String::new(),
            Some(union) => self.union(&name, union, &field.members),
            None => format!(
                "\n[structs.{}]\n{}",
                key(&name),
                self.fields(&name, &mut field.members.iter())
            ),
        };
        (line, types)
    }

    fn union(&mut self, name: &str, union: &Union, members: &'g [Field]) -> String {
        let (lines, types): (Vec<String>, String) = members
            .iter()
            .map(|it| self.field_and_types(name, it))
            .unzip();
        let lines: HashMap<_, _> = members
            .iter()
            .map(|member| &member.name)
            .zip(&lines)
            .collect();
        let mut text = format!(
            "\n[unions.{}]\ntag = {}\nfrom = {}\n",
            key(name),
            string(&union.tag),
            string(union.from)
        );
        let mut structs = String::new();
        for (variant, own) in &union.variants {
            let structure = names::claim(
                &mut self.struct_names,
                &[format!("{name}_{}", names::table(variant))],
            );
            text += &format!("variants.{} = {}\n", key(variant), string(&structure));
            structs += &format!("\n[structs.{}]\n", key(&structure));
            structs.extend(own.iter().map(|member| lines[member].as_str()));
        }
        text + &structs + &types
    }

    fn field(&mut self, field: &'g Field, struct_name: &str) -> String {
        self.languages
            .extend(field.languages.iter().map(|language| language.tag.as_str()));
        self.catalogs.extend(field.catalog);
        let ty = match field.target.clone().filter(|_| self.links_tables) {
            Some(target) => with_leaf(&field.ty, Type::Ref(target)),
            None if field.has_members() => {
                with_leaf(&field.ty, Type::Named(struct_name.to_owned()))
            }
            None => field.ty.clone(),
        };
        let mut settings = vec![("type", string(&ty.to_string()))];
        settings.extend((field.from != field.name).then(|| ("from", string(&field.from))));
        settings.extend(
            field
                .catalog
                .map(|position| ("catalog", string(&self.game.catalogs[position].name))),
        );
        settings.extend(field.settings.iter().cloned());
        self.line(&field.name, &shortest(&settings), field.guess.as_deref())
    }

    /// What `write` gives. If there is a `problem`, that is commented out, and what it uses does not count.
    fn unless(
        &mut self,
        subject: &str,
        problem: Option<&str>,
        write: impl FnOnce(&mut Self) -> String,
    ) -> String {
        let Some(problem) = problem else {
            return write(self);
        };
        self.omissions.push(format!("{subject}: {problem}"));
        let text = format!(
            "Left out: {problem}\n{}",
            write(&mut Self::new(self.game, self.links_tables))
        );
        text.split_terminator('\n')
            .map(|line| comment(line) + "\n")
            .collect()
    }
}

/// The nearest first.
fn text_paths(fields: &[Field]) -> Vec<String> {
    let fields = fields.iter().filter(|field| field.problem.is_none());
    let own = fields
        .clone()
        .filter(|field| *field.ty.innermost() == Type::Text)
        .map(|field| field.name.clone());
    let within = |field: &Field| {
        Vec::from_iter(
            text_paths(&field.members)
                .iter()
                .map(|path| format!("{}.{path}", field.name)),
        )
    };
    own.chain(fields.flat_map(within)).collect()
}

pub(super) fn allow_setting(
    kinds: impl IntoIterator<Item = ProblemKind>,
) -> (&'static str, String) {
    let names: Vec<String> = kinds.into_iter().map(|kind| string(kind.name())).collect();
    ("allow", format!("[{}]", names.join(", ")))
}

/// The first setting's value if it is the only one, and else all as a table.
pub(super) fn shortest(settings: &Settings) -> String {
    if let [(_, only)] = &settings[..] {
        only.clone()
    } else {
        inline(settings)
    }
}

fn inline(settings: &[(&str, String)]) -> String {
    format!(
        "{{ {} }}",
        settings
            .iter()
            .map(|(name, value)| format!("{name} = {value}"))
            .collect::<Vec<_>>()
            .join(", ")
    )
}

/// JSON's escapes are TOML's too, and TOML needs one more.
pub(super) fn string(text: &str) -> String {
    serde_json::Value::from(text)
        .to_string()
        .replace('\u{7f}', "\\u007f")
}

fn key(name: &str) -> String {
    let is_bare = !name.is_empty()
        && name
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte));
    if is_bare {
        name.to_owned()
    } else {
        string(name)
    }
}

/// A line break in a file's or a column's name must not end the comment.
fn comment(text: &str) -> String {
    format!("# {}", text.replace(char::is_control, " "))
        .trim_end()
        .to_owned()
}
