//! The model of queries: what the manual says a query means, worked out one record at a time.

use std::cmp::{Ordering, Reverse};

use icu_collator::preferences::CollationNumericOrdering;
use icu_collator::{Collator, CollatorBorrowed, CollatorPreferences};
use lorepack_format::fold::{Markup, fold};
use lorepack_writer::{Type, Value};
use serde_json::{Value as Json, json};

use crate::filters::{Filter, Request};
use crate::games::{FieldType, Game, ModelField, Role, VARIANTS, parts};

/// Answers questions about a game in one language.
pub struct Scan<'g> {
    pub game: &'g Game,
    /// A position in the game's languages.
    language: usize,
    collator: CollatorBorrowed<'static>,
    /// Like `collator`, but compares digits as numbers if the game asks for that.
    numeric_collator: CollatorBorrowed<'static>,
    markup: Markup,
}

/// What a path has reached. Optionals are already unwrapped, and refs are already followed.
#[derive(Clone, Copy)]
enum Node<'g> {
    Null,
    Value(&'g FieldType, &'g Value),
    Text(TextNode<'g>),
    Record { table: usize, row: usize },
}

/// A text in the scan's language. Its readings are joined by `;`.
#[derive(Clone, Copy)]
struct TextNode<'g> {
    text: &'g str,
    readings: &'g str,
}

impl<'g> TextNode<'g> {
    fn first_reading_or_text(self) -> &'g str {
        split_aliases(self.readings).first().unwrap_or(&self.text)
    }
}

/// A record, with the path to sort it by. If its table lacks that path, it sorts as null.
#[derive(Clone, Copy)]
pub struct SortedRecord<'p> {
    pub table: usize,
    pub row: u32,
    pub path: &'p [String],
}

/// What a search path ends at.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ValueKind {
    Text,
    String,
    Number,
}

/// One value at the end of a search path.
pub struct SearchedValue<'g> {
    pub kind: ValueKind,
    /// This is `None` for a null text, which can still have aliases.
    pub text: Option<String>,
    /// Tells apart equal texts of different rows, by their address in the game. It is `None` for a
    /// string, since a pack holds each string of a field once.
    pub text_id: Option<*const u8>,
    pub aliases: Vec<&'g str>,
    pub readings: Vec<&'g str>,
    /// The table and the row of each record that the path reached through a ref or a backref.
    pub refs: Vec<(usize, u32)>,
}

fn split_aliases(joined: &str) -> Vec<&str> {
    joined.split_terminator(';').collect()
}

impl Node<'_> {
    /// Whether this is a translated text. Unlike a string, a text has markup and is collated.
    fn is_text(self) -> bool {
        matches!(self, Node::Text(_))
    }
}

/// Compares scalars, or keys that are lists of them.
pub fn compare(a: &Value, b: &Value) -> Ordering {
    match (a, b) {
        (Value::Bool(a), Value::Bool(b)) => a.cmp(b),
        (Value::Int(a), Value::Int(b)) => a.cmp(b),
        (Value::Int(a), Value::Float(b)) => (*a as f64).total_cmp(b),
        (Value::Float(a), Value::Float(b)) => a.total_cmp(b),
        (Value::String(a), Value::String(b)) => a.cmp(b),
        (Value::List(a), Value::List(b)) => {
            for (a, b) in a.iter().zip(b) {
                let ordering = compare(a, b);
                if ordering.is_ne() {
                    return ordering;
                }
            }
            Ordering::Equal
        }
        _ => panic!("{a} and {b} do not compare"),
    }
}

fn satisfies(ordering: Ordering, operator: &str) -> bool {
    match operator {
        "=" => ordering.is_eq(),
        "<" => ordering.is_lt(),
        "<=" => ordering.is_le(),
        ">" => ordering.is_gt(),
        ">=" => ordering.is_ge(),
        _ => panic!("`{operator}` is not a comparison"),
    }
}

/// The kind of a value, and the text that a search sees of it.
fn searched_text(node: Node<'_>) -> Option<(ValueKind, String)> {
    Some(match node {
        Node::Text(text) => (ValueKind::Text, text.text.to_owned()),
        Node::Value(_, Value::String(string)) => (ValueKind::String, string.clone()),
        Node::Value(_, Value::Int(number)) => (ValueKind::Number, number.to_string()),
        Node::Value(FieldType::Scalar(Type::F32), Value::Float(number)) => {
            (ValueKind::Number, (*number as f32).to_string())
        }
        Node::Value(_, Value::Float(number)) => (ValueKind::Number, number.to_string()),
        _ => return None,
    })
}

// Following paths.
impl<'g> Scan<'g> {
    pub fn new(game: &'g Game, language: usize) -> Self {
        let locale: icu_locale_core::Locale = game.languages[language].parse().unwrap();
        let mut preferences = CollatorPreferences::from(locale);
        let collator = Collator::try_new(preferences, Default::default()).unwrap();
        if game.numeric_sort {
            preferences.numeric_ordering = Some(CollationNumericOrdering::True);
        }
        let numeric_collator = Collator::try_new(preferences, Default::default()).unwrap();
        Self {
            game,
            language,
            collator,
            numeric_collator,
            markup: Markup::default(),
        }
    }

    /// A text in the scan's language, or else in the nearest fallback that has it. It comes with the
    /// position of that language.
    fn translation(&self, value: &'g Value) -> Option<(usize, &'g str)> {
        let Value::Text(translations) = value else {
            return None;
        };
        for language in (0..=self.language).rev() {
            let (_, text) = &translations[language];
            if !text.is_empty() {
                return Some((language, text));
            }
        }
        None
    }

    /// What the field with this role holds in a struct or a record, or `""`. Aliases and readings fall
    /// back only as far as their text does.
    fn aliases_in(&self, node: Node<'g>, role: &Role) -> &'g str {
        let (Role::AliasOf(text_name) | Role::ReadingOf(text_name)) = role else {
            return "";
        };
        let (fields, values) = self.members(node);
        let Some(position) = fields.iter().position(|field| field.role == *role) else {
            return "";
        };
        let aliases = &values[position];
        let text = &values[fields
            .iter()
            .position(|field| field.name == *text_name)
            .unwrap()];
        let text_language = match self.translation(text) {
            Some((language, _)) => language,
            None => self.language,
        };
        match self.translation(aliases) {
            Some((language, joined)) if language >= text_language => joined,
            _ => "",
        }
    }

    fn node(&self, ty: &'g FieldType, value: &'g Value) -> Node<'g> {
        match (ty, value) {
            (_, Value::Null) => Node::Null,
            (_, Value::Text(_)) => match self.translation(value) {
                Some((_, text)) => Node::Text(TextNode { text, readings: "" }),
                None => Node::Null,
            },
            (FieldType::Optional(inner), _) => self.node(inner, value),
            (FieldType::Ref(table) | FieldType::Backref { table, .. }, Value::Int(row)) => {
                Node::Record {
                    table: *table,
                    row: *row as usize,
                }
            }
            _ => Node::Value(ty, value),
        }
    }

    /// The elements of a list or a backref, or `None` for anything else.
    fn elements(&self, node: Node<'g>) -> Option<Vec<Node<'g>>> {
        let Node::Value(ty, list) = node else {
            return None;
        };
        let element_type = match ty {
            FieldType::List(element_type) => element_type,
            // The elements are rows, which `node` turns into records.
            FieldType::Backref { .. } => ty,
            _ => return None,
        };
        let elements = parts(list).iter();
        Some(
            elements
                .map(|value| self.node(element_type, value))
                .collect(),
        )
    }

    /// Adds `node` to `leaves`, or if it is a list, its elements at any depth.
    fn flatten_into(&self, node: Node<'g>, leaves: &mut Vec<Node<'g>>) {
        match self.elements(node) {
            Some(elements) => {
                for element in elements {
                    self.flatten_into(element, leaves);
                }
            }
            None => leaves.push(node),
        }
    }

    /// The fields of a struct or a record, and their values.
    fn members(&self, node: Node<'g>) -> (&'g [ModelField], &'g [Value]) {
        match node {
            Node::Value(FieldType::Struct(fields), values) => (fields, parts(values)),
            Node::Record { table, row } => {
                let table = &self.game.tables[table];
                (&table.fields, parts(&table.rows[row]))
            }
            _ => (&[], &[]),
        }
    }

    /// The value of one field. Every field of a null is null.
    fn field(&self, node: Node<'g>, name: &str) -> Node<'g> {
        let (fields, values) = self.members(node);
        let Some(position) = fields.iter().position(|field| field.name == name) else {
            return Node::Null;
        };
        let role = &fields[position].role;
        if *role != Role::Plain && self.aliases_in(node, role).is_empty() {
            return Node::Null;
        }

        let mut found = self.node(&fields[position].ty, &values[position]);
        if let Node::Text(text) = &mut found {
            text.readings = self.aliases_in(node, &Role::ReadingOf(name.to_owned()));
        }
        found
    }

    /// Every value at the end of a path, through all the elements of the lists on the way.
    fn values(&self, start: Node<'g>, path: &[String]) -> Vec<Node<'g>> {
        let mut reached = vec![start];
        for name in path {
            let mut next = Vec::new();
            for node in reached {
                self.flatten_into(self.field(node, name), &mut next);
            }
            reached = next;
        }
        reached
    }

    /// What a value compares as: a record as its key, a text as its translation, and an enum as its
    /// number.
    fn comparable(&self, node: Node<'g>) -> Value {
        match node {
            Node::Null => Value::Null,
            Node::Record { table, row } if self.game.tables[table].key_len == 0 => {
                Value::Int(row as i128)
            }
            Node::Record { table, .. } => {
                let key_name = &self.game.tables[table].fields[0].name;
                self.comparable(self.field(node, key_name))
            }
            Node::Text(text) => text.text.into(),
            Node::Value(_, value) => value.clone(),
        }
    }

    /// The values that a search path leads to from one record.
    pub fn searched_values(
        &self,
        table: usize,
        row: usize,
        path: &[String],
    ) -> Vec<SearchedValue<'g>> {
        self.searched_values_from(Node::Record { table, row }, path)
    }

    fn searched_values_from(&self, node: Node<'g>, path: &[String]) -> Vec<SearchedValue<'g>> {
        let (first, rest) = path.split_at(1);
        if rest.is_empty() {
            return self.searched_values_of_field(node, &first[0]);
        }
        let mut found = Vec::new();
        for next in self.values(node, first) {
            for mut value in self.searched_values_from(next, rest) {
                if let Node::Record { table, row } = next {
                    value.refs.insert(0, (table, row as u32));
                }
                found.push(value);
            }
        }
        found
    }

    fn searched_values_of_field(&self, node: Node<'g>, name: &str) -> Vec<SearchedValue<'g>> {
        let aliases = split_aliases(self.aliases_in(node, &Role::AliasOf(name.to_owned())));
        let readings = split_aliases(self.aliases_in(node, &Role::ReadingOf(name.to_owned())));
        let mut found = Vec::new();
        for value in self.values(node, &[name.to_owned()]) {
            let (kind, text) = match searched_text(value) {
                Some((kind, text)) => (kind, Some(text)),
                None if aliases.is_empty() && readings.is_empty() => continue,
                None => (ValueKind::Text, None),
            };
            let text_id = match value {
                Node::Text(text) => Some(text.text.as_ptr()),
                _ => None,
            };
            found.push(SearchedValue {
                text_id,
                kind,
                text,
                aliases: aliases.clone(),
                readings: readings.clone(),
                refs: Vec::new(),
            });
        }
        found
    }

    /// For each row of `target`, the list of the rows of `source` whose path leads to it.
    pub fn backrefs(&self, source: usize, path: &[String], target: usize) -> Vec<Value> {
        let mut lists = vec![Vec::new(); self.game.tables[target].rows.len()];
        for row in 0..self.game.tables[source].rows.len() {
            for node in self.values(Node::Record { table: source, row }, path) {
                if let Node::Record {
                    row: target_row, ..
                } = node
                {
                    lists[target_row].push(Value::Int(row as i128));
                    lists[target_row].dedup();
                }
            }
        }
        lists.into_iter().map(Value::List).collect()
    }
}

// Filtering, sorting and counting.
impl<'g> Scan<'g> {
    /// All the rows that pass the request's filter, in the request's order.
    pub fn matching_rows(&self, table: usize, request: &Request) -> Vec<u32> {
        // Each row, with its value for each sort key.
        let mut rows: Vec<(u32, Vec<Node>)> = Vec::new();
        for row in 0..self.game.tables[table].rows.len() {
            let record = Node::Record { table, row };
            if let Some(filter) = &request.filter
                && !self.matches(record, filter)
            {
                continue;
            }
            let mut sort_values = Vec::new();
            for key in &request.sort_keys {
                sort_values.push(self.values(record, &key.path)[0]);
            }
            rows.push((row as u32, sort_values));
        }
        // The sort is stable, so sort by the least significant key first.
        for (position, key) in request.sort_keys.iter().enumerate().rev() {
            rows.sort_by(|(_, a), (_, b)| self.order(a[position], b[position], key.is_descending));
        }
        rows.into_iter().map(|(row, _)| row).collect()
    }

    fn matches(&self, node: Node<'g>, filter: &Filter) -> bool {
        match filter {
            Filter::And(terms) => terms.iter().all(|term| self.matches(node, term)),
            Filter::Or(terms) => terms.iter().any(|term| self.matches(node, term)),
            Filter::Not(inner) => !self.matches(node, inner),
            Filter::Any(path, inner) => self
                .values(node, path)
                .into_iter()
                .any(|value| !matches!(value, Node::Null) && self.matches(value, inner)),
            Filter::Comparison {
                path,
                operator,
                operands,
            } => {
                for value in self.values(node, path) {
                    for operand in operands {
                        if self.passes(value, operator, operand) {
                            return true;
                        }
                    }
                }
                false
            }
        }
    }

    fn passes(&self, node: Node<'g>, operator: &str, operand: &Value) -> bool {
        let value = self.comparable(node);
        match (&value, operand) {
            (_, Value::Null) => value == Value::Null,
            (Value::Null, _) => false,
            (Value::String(text), Value::String(needle)) if matches!(operator, "~" | "starts") => {
                self.has_substring(text, node.is_text(), operator, needle)
            }
            // An enum is compared with a name.
            (Value::Int(_), Value::String(name)) => {
                let variant = VARIANTS.iter().find(|(variant, _)| variant == name);
                let &(_, number) = variant.unwrap();
                satisfies(compare(&value, &number.into()), operator)
            }
            _ => satisfies(compare(&value, operand), operator),
        }
    }

    /// Applies `~` or `starts`.
    fn has_substring(&self, text: &str, has_markup: bool, operator: &str, needle: &str) -> bool {
        let is_found = |haystack: &str, needle: &str| match operator {
            "~" => haystack.contains(needle),
            _ => haystack.starts_with(needle),
        };
        let folded_needle = fold(needle);
        if folded_needle.is_empty() {
            // A needle that folds to nothing, such as `.`, is looked for in the original text.
            is_found(text, needle)
        } else if has_markup {
            is_found(&self.markup.fold(text), &folded_needle)
        } else {
            is_found(&fold(text), &folded_needle)
        }
    }

    /// Texts sort by their first reading, then by what a player sees, and then as they are written.
    fn text_order(&self, a: TextNode, b: TextNode) -> Ordering {
        let compare_as_seen = |a: &str, b: &str| {
            let seen_a = self.markup.visible_text(a);
            let seen_b = self.markup.visible_text(b);
            self.numeric_collator
                .compare(seen_a.trim_start(), seen_b.trim_start())
        };
        compare_as_seen(a.first_reading_or_text(), b.first_reading_or_text())
            .then_with(|| compare_as_seen(a.text, b.text))
            .then_with(|| self.collator.compare(a.text, b.text))
    }

    /// The order of two records, which can be of different tables.
    pub fn record_order(&self, a: SortedRecord, b: SortedRecord, is_descending: bool) -> Ordering {
        self.order(self.sort_value(a), self.sort_value(b), is_descending)
    }

    /// The folded text that a record sorts by, if it sorts by a text.
    pub fn folded_sort_text(&self, record: SortedRecord) -> Option<String> {
        match self.sort_value(record) {
            Node::Text(text) => Some(self.markup.fold(text.text)),
            _ => None,
        }
    }

    fn sort_value(&self, record: SortedRecord) -> Node<'g> {
        let start = Node::Record {
            table: record.table,
            row: record.row as usize,
        };
        self.values(start, record.path)[0]
    }

    /// The order of two values in a sort. Nulls come last in both directions.
    fn order(&self, a: Node<'g>, b: Node<'g>, is_descending: bool) -> Ordering {
        let ascending = match (a, b) {
            (Node::Null, Node::Null) => return Ordering::Equal,
            (Node::Null, _) => return Ordering::Greater,
            (_, Node::Null) => return Ordering::Less,
            (Node::Text(a), Node::Text(b)) => self.text_order(a, b),
            _ => compare(&self.comparable(a), &self.comparable(b)),
        };
        if is_descending {
            ascending.reverse()
        } else {
            ascending
        }
    }

    /// Counts how many of `rows` have each value on a path. The commonest value comes first, and
    /// null comes last.
    /// A path stops at a record for whose table and row `is_hidden` is true.
    pub fn count_by(
        &self,
        table: usize,
        rows: &[u32],
        path: &[String],
        is_hidden: impl Fn(usize, u32) -> bool,
    ) -> Vec<(Json, usize)> {
        let is_shown = |node: &Node<'g>| match *node {
            Node::Record { table, row } => !is_hidden(table, row as u32),
            _ => true,
        };
        let mut values_and_rows = Vec::new();
        for &row in rows {
            let row = row as usize;
            let mut reached = vec![Node::Record { table, row }];
            for step in path.chunks(1) {
                let next = reached.iter().flat_map(|&node| self.values(node, step));
                reached = next.filter(is_shown).collect();
            }
            for value in reached {
                values_and_rows.push((value, row));
            }
        }
        let is_same = |a: Node<'g>, b: Node<'g>| self.order(a, b, false).is_eq();
        values_and_rows.sort_by(|(a, _), (b, _)| self.order(*a, *b, false));
        // A row that has a value several times counts once.
        values_and_rows.dedup_by(|(a, a_row), (b, b_row)| a_row == b_row && is_same(*a, *b));

        let mut counts = Vec::new();
        for group in values_and_rows.chunk_by(|(a, _), (b, _)| is_same(*a, *b)) {
            let (value, _) = group[0];
            counts.push((self.json(value), group.len()));
        }
        counts.sort_by_key(|(value, count)| (value.is_null(), Reverse(*count)));
        counts
    }
}

// Values as the reader serializes them.
impl<'g> Scan<'g> {
    pub fn record_json(&self, table: usize, row: usize) -> Json {
        self.object_json(Node::Record { table, row })
    }

    /// What `Record::select` gives: one value, or a flat array if the path goes through a list.
    pub fn selection_json(&self, table: usize, row: usize, path: &[String]) -> Json {
        let record = Node::Record { table, row };
        let mut node = record;
        for name in path {
            if self.elements(node).is_some() {
                return self.array_json(self.values(record, path));
            }
            node = self.field(node, name);
        }
        self.json(node)
    }

    fn json(&self, node: Node<'g>) -> Json {
        if let Some(elements) = self.elements(node) {
            return self.array_json(elements);
        }
        match node {
            Node::Null => Json::Null,
            Node::Text(text) => json!(text.text),
            Node::Record { table, row } => self.scalar_json(&self.game.key(table, row)[0]),
            Node::Value(FieldType::Struct(_), _) => self.object_json(node),
            Node::Value(ty, value) => self.scalar_json(&self.game.builder_value(ty, value)),
        }
    }

    fn scalar_json(&self, value: &Value) -> Json {
        match value {
            Value::Bool(value) => json!(value),
            Value::Int(value) => json!(value),
            Value::Float(value) => json!(value),
            Value::String(value) => json!(value),
            _ => panic!("{value} is not a scalar"),
        }
    }

    fn array_json(&self, elements: Vec<Node<'g>>) -> Json {
        elements.into_iter().map(|node| self.json(node)).collect()
    }

    fn object_json(&self, node: Node<'g>) -> Json {
        let (fields, _) = self.members(node);
        fields
            .iter()
            .map(|field| {
                (
                    field.name.as_str(),
                    self.json(self.field(node, &field.name)),
                )
            })
            .collect()
    }
}
