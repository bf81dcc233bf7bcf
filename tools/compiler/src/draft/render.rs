//! Writes a draft as a manifest.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};
use lorepack_format::names::POSITION;
use lorepack_writer::Type;

use super::catalogs::Catalog;
use super::model::{Field, Game, Search, Table, Union, with_innermost};
use super::toml::{self, string};
use super::{Draft, names};
use crate::manifest::LANGUAGE_MARK;
use crate::problem::ProblemKind;

const PREFACE: &str = "# Drafted by `lorepack init` from every row of the files here. It builds as it is.
# Look over the lines marked \"guess\", and delete the tables and fields that the game does not need.
";

pub(super) fn draft(game: &Game) -> Draft {
    let mut writer = Writer::new(game, Extent::WholeGame);
    let mut tables = String::new();
    for table in &game.tables {
        tables += &writer.table(table, &Vec::from_iter(&table.fields));
    }

    let mut manifest = PREFACE.to_owned();
    for reason in &game.skipped {
        manifest += &toml::comment(&format!("Left out: {reason}"));
        manifest.push('\n');
    }
    manifest += &writer.head();
    manifest += &tables;

    let working_tables = game.tables.iter().filter(|table| table.problem.is_none());
    let mut omissions = game.skipped.clone();
    omissions.extend(writer.omissions);
    Draft {
        manifest,
        tables: working_tables.count(),
        guesses: writer.guess_count,
        notes: game.notes.clone(),
        omissions,
    }
}

/// A manifest with one table, and only the fields at `positions`, to test whether those build.
pub(super) fn one_table(game: &Game, table: &Table, positions: &[usize]) -> String {
    let fields: Vec<&Field> = positions.iter().map(|&at| &table.fields[at]).collect();
    let mut writer = Writer::new(game, Extent::OneTable);
    let table = writer.table(table, &fields);
    writer.head() + &table
}

/// How much of the game a manifest holds.
#[derive(Clone, Copy, PartialEq)]
enum Extent {
    WholeGame,
    /// Other tables and some fields are missing, so refs and search paths are not written.
    OneTable,
}

struct Writer<'g> {
    game: &'g Game,
    extent: Extent,
    guess_count: usize,
    omissions: Vec<String>,
    type_names: HashSet<String>,
    /// The tags of the languages that the fields written so far use.
    languages: BTreeSet<&'g str>,
    /// The positions of the catalogs that they use.
    catalogs: BTreeSet<usize>,
}

impl<'g> Writer<'g> {
    fn new(game: &'g Game, extent: Extent) -> Self {
        Self {
            game,
            extent,
            guess_count: 0,
            omissions: Vec::new(),
            type_names: HashSet::default(),
            languages: BTreeSet::from([game.default_language.as_str()]),
            catalogs: BTreeSet::new(),
        }
    }

    fn line(&mut self, name: &str, value: &str, guess: Option<&str>) -> String {
        let mut line = format!("{} = {value}", toml::key(name));
        if let Some(guess) = guess {
            self.guess_count += 1;
            line += "  ";
            line += &toml::comment(&format!("guess: {guess}"));
        }
        line + "\n"
    }

    /// The sections above the tables. Write the tables first, since this lists only the languages
    /// and catalogs that they use.
    fn head(&mut self) -> String {
        let game = self.game;
        let mut text = "\n[pack]\n".to_owned();
        text += &self.line("name", &string(&game.name), None);
        text += &self.line(
            "default_language",
            &string(&game.default_language),
            Some("the language that others fall back on"),
        );
        text += &self.line("numeric_sort", "true", None);

        text += "\n[languages]\n";
        for tag in self.languages.clone() {
            let settings = match game.codes.get(tag) {
                Some(code) if code != tag => toml::inline_table(&[("code", string(code))]),
                _ => "{}".to_owned(),
            };
            text += &self.line(tag, &settings, None);
        }

        if !self.catalogs.is_empty() {
            text += "\n[catalogs]\n";
        }
        for position in self.catalogs.clone() {
            text += &self.catalog(&game.catalogs[position]);
        }
        text
    }

    fn catalog(&mut self, catalog: &Catalog) -> String {
        let mut allowed = catalog.allowed.clone();
        for &tag in &self.languages {
            if tag != self.game.default_language && catalog.file_with_texts(tag).is_none() {
                allowed.insert(ProblemKind::MissingCatalog);
            }
        }
        let mut settings = catalog.source();
        if !allowed.is_empty() {
            settings.push(toml::allow_setting(allowed));
        }
        let mut guess = None;
        if !catalog.path.contains(LANGUAGE_MARK) {
            guess = Some("its name has no language, so it is in the default one");
        }
        self.line(&catalog.name, &toml::value_or_table(&settings), guess)
    }

    fn table(&mut self, table: &'g Table, fields: &[&'g Field]) -> String {
        let text = match &table.problem {
            None => self.table_sections(table, fields),
            Some(problem) => {
                let text = self.scratch().table_sections(table, fields);
                self.leave_out(&table.name, problem, &text)
            }
        };
        format!("\n{text}")
    }

    fn table_sections(&mut self, table: &'g Table, fields: &[&'g Field]) -> String {
        let name = toml::key(&table.name);
        let mut text = format!("[tables.{name}]\n");
        text += &self.source(table);
        text += &self.line("key", &key_value(table), table.key_guess.as_deref());
        if let Some(paths) = self.search_paths(table) {
            let paths = toml::array(paths.iter().map(|path| string(path)));
            text += &self.line("search", &paths, None);
        }
        text += &format!("\n[tables.{name}.fields]\n");
        text += &self.fields(&table.name, fields);
        text
    }

    fn source(&mut self, table: &Table) -> String {
        let guess = table.source_guess.as_deref();
        let first = toml::value_or_table(&table.source);
        if table.more_sources.is_empty() {
            return self.line("source", &first, guess);
        }
        let mut sources = vec![first];
        for source in &table.more_sources {
            sources.push(toml::value_or_table(source));
        }
        let mut text = self.line("source", &toml::array(sources), guess);
        text += &self.line("duplicates", &string("first"), None);
        text
    }

    /// The value of the setting `search`, or `None` if the table does not need it.
    fn search_paths(&self, table: &Table) -> Option<Vec<String>> {
        match table.search {
            Search::OwnTexts => None,
            Search::Nothing => Some(Vec::new()),
            Search::AllTexts => {
                let paths = text_paths(&table.fields);
                let has_nested = paths.iter().any(|path| path.contains('.'));
                if has_nested && self.extent == Extent::WholeGame {
                    Some(paths)
                } else {
                    None
                }
            }
        }
    }

    /// The lines of `fields`, and then the sections of the structs and unions that they use.
    fn fields(&mut self, owner: &str, fields: &[&'g Field]) -> String {
        let mut lines = String::new();
        let mut types = String::new();
        for field in fields {
            lines += &self.field(owner, field, &mut types);
        }
        lines + &types
    }

    /// Returns the field's line, and appends the sections of its struct or union to `types`.
    fn field(&mut self, owner: &str, field: &'g Field, types: &mut String) -> String {
        let type_name = names::claim(&mut self.type_names, &format!("{owner}_{}", field.name));
        if let Some(problem) = &field.problem {
            let line = self.scratch().field_line(field, &type_name);
            return self.leave_out(&format!("{owner}.{}", field.name), problem, &line);
        }
        let line = self.field_line(field, &type_name);
        if let Some(union) = &field.union {
            *types += &self.union(&type_name, union, &field.members);
        } else if field.has_members() {
            *types += &format!("\n[structs.{}]\n", toml::key(&type_name));
            *types += &self.fields(&type_name, &Vec::from_iter(&field.members));
        }
        line
    }

    /// The union's section, a struct for each variant, and the types that those use.
    fn union(&mut self, name: &str, union: &Union, members: &'g [Field]) -> String {
        // Variants share fields, so each member's line is written once and then copied.
        let mut member_lines = HashMap::default();
        let mut member_types = String::new();
        for member in members {
            member_lines.insert(&member.name, self.field(name, member, &mut member_types));
        }

        let mut text = format!("\n[unions.{}]\n", toml::key(name));
        text += &self.line("tag", &string(&union.tag), None);
        text += &self.line("from", &string(union.from), None);
        let mut structs = String::new();
        for variant in &union.variants {
            let wanted_name = format!("{name}_{}", names::table(&variant.name));
            let struct_name = names::claim(&mut self.type_names, &wanted_name);
            let variant_key = toml::key(&variant.name);
            text += &format!("variants.{variant_key} = {}\n", string(&struct_name));
            structs += &format!("\n[structs.{}]\n", toml::key(&struct_name));
            for field_name in &variant.field_names {
                structs += &member_lines[field_name];
            }
        }
        text + &structs + &member_types
    }

    fn field_line(&mut self, field: &'g Field, type_name: &str) -> String {
        for language in &field.languages {
            self.languages.insert(&language.tag);
        }
        let ty = match &field.target {
            Some(target) if self.extent == Extent::WholeGame => {
                with_innermost(&field.ty, Type::Ref(target.clone()))
            }
            _ if field.has_members() => {
                with_innermost(&field.ty, Type::Named(type_name.to_owned()))
            }
            _ => field.ty.clone(),
        };
        let mut settings = vec![("type", string(&ty.to_string()))];
        if field.from != field.name {
            settings.push(("from", string(&field.from)));
        }
        if let Some(position) = field.catalog {
            self.catalogs.insert(position);
            settings.push(("catalog", string(&self.game.catalogs[position].name)));
        }
        settings.extend_from_slice(&field.settings);
        let value = toml::value_or_table(&settings);
        self.line(&field.name, &value, field.guess.as_deref())
    }

    /// A writer for text that will be commented out, whose guesses, languages and catalogs must
    /// not count.
    fn scratch(&self) -> Self {
        Self::new(self.game, self.extent)
    }

    /// Notes the omission of `subject`, and returns its `text` commented out below the problem.
    fn leave_out(&mut self, subject: &str, problem: &str, text: &str) -> String {
        self.omissions.push(format!("{subject}: {problem}"));
        let mut comments = String::new();
        for line in format!("Left out: {problem}\n{text}").split_terminator('\n') {
            comments += &toml::comment(line);
            comments.push('\n');
        }
        comments
    }
}

fn key_value(table: &Table) -> String {
    let name_at = |&position: &usize| string(&table.fields[position].name);
    match &table.key[..] {
        [] => string(POSITION),
        [only] => name_at(only),
        several => toml::array(several.iter().map(name_at)),
    }
}

/// The dotted paths of the texts among `fields`, and then of those within their members.
fn text_paths(fields: &[Field]) -> Vec<String> {
    let mut paths = Vec::new();
    let mut nested_paths = Vec::new();
    for field in fields {
        if field.problem.is_some() {
            continue;
        }
        if *field.ty.innermost() == Type::Text {
            paths.push(field.name.clone());
        }
        for path in text_paths(&field.members) {
            nested_paths.push(format!("{}.{path}", field.name));
        }
    }
    paths.extend(nested_paths);
    paths
}
