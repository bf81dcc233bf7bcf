//! The model of queries: what the manual says a query means, worked out one record at a time.

use std::cmp::{Ordering, Reverse};

use icu_collator::{Collator, CollatorBorrowed};
use lorepack_format::fold::{Markup, fold};
use lorepack_writer::{Type, Value};
use serde_json::{Value as Json, json};

use crate::filters::{Filter, Request};
use crate::games::{FieldType, Game, LANGUAGES, VARIANTS, parts};

/// Answers questions about a game in one language.
pub struct Scan<'g> {
    pub game: &'g Game,
    /// A position in `LANGUAGES`.
    language: usize,
    collator: CollatorBorrowed<'static>,
    markup: Markup,
}

/// What a path has reached. Optionals are already unwrapped, and refs are already followed.
#[derive(Clone, Copy)]
enum Node<'g> {
    Null,
    Value(&'g FieldType, &'g Value),
    Record { table: usize, row: usize },
}

impl Node<'_> {
    /// Whether this is a translated text. Unlike a string, a text has markup and is collated.
    fn is_text(self) -> bool {
        matches!(self, Node::Value(FieldType::Scalar(Type::Text), _))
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

// Following paths.
impl<'g> Scan<'g> {
    pub fn new(game: &'g Game, language: usize) -> Self {
        let locale: icu_locale_core::Locale = LANGUAGES[language].parse().unwrap();
        let collator = Collator::try_new(locale.into(), Default::default()).unwrap();
        Self {
            game,
            language,
            collator,
            markup: Markup::default(),
        }
    }

    /// A text in the scan's language, or else in the nearest fallback that has it.
    fn translation<'v>(&self, value: &'v Value) -> Option<&'v str> {
        let Value::Text(translations) = value else {
            return None;
        };
        translations[..=self.language]
            .iter()
            .rev()
            .map(|(_, text)| text.as_str())
            .find(|text| !text.is_empty())
    }

    fn node(&self, ty: &'g FieldType, value: &'g Value) -> Node<'g> {
        match (ty, value) {
            (_, Value::Null) => Node::Null,
            (_, Value::Text(_)) if self.translation(value).is_none() => Node::Null,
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

    /// The names and values of the fields of a struct or a record.
    fn fields(&self, node: Node<'g>) -> Vec<(&'g str, Node<'g>)> {
        let (fields, values) = match node {
            Node::Value(FieldType::Struct(fields), values) => (fields, values),
            Node::Record { table, row } => {
                let table = &self.game.tables[table];
                (&table.fields, &table.rows[row])
            }
            _ => return Vec::new(),
        };
        fields
            .iter()
            .zip(parts(values))
            .map(|(field, value)| (field.name.as_str(), self.node(&field.ty, value)))
            .collect()
    }

    /// The value of one field. Every field of a null is null.
    fn field(&self, node: Node<'g>, name: &str) -> Node<'g> {
        for (field_name, value) in self.fields(node) {
            if field_name == name {
                return value;
            }
        }
        Node::Null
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
            Node::Record { .. } => {
                let (_, key) = self.fields(node)[0];
                self.comparable(key)
            }
            Node::Value(_, value) => match self.translation(value) {
                Some(text) => text.into(),
                None => value.clone(),
            },
        }
    }

    /// The texts or strings on a path, each with whether it can have markup.
    pub fn texts(&self, table: usize, row: usize, path: &[String]) -> Vec<(String, bool)> {
        let mut texts = Vec::new();
        for node in self.values(Node::Record { table, row }, path) {
            if let Value::String(text) = self.comparable(node) {
                texts.push((text, node.is_text()));
            }
        }
        texts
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

    /// Texts sort by what a player sees, and then as they are written.
    fn text_order(&self, a: &str, b: &str) -> Ordering {
        let seen_a = self.markup.visible_text(a);
        let seen_b = self.markup.visible_text(b);
        let as_seen = self
            .collator
            .compare(seen_a.trim_start(), seen_b.trim_start());
        as_seen.then_with(|| self.collator.compare(a, b))
    }

    /// The order of two values in a sort. Nulls come last in both directions.
    fn order(&self, a: Node<'g>, b: Node<'g>, is_descending: bool) -> Ordering {
        let is_text = a.is_text();
        let ascending = match (self.comparable(a), self.comparable(b)) {
            (Value::Null, Value::Null) => return Ordering::Equal,
            (Value::Null, _) => return Ordering::Greater,
            (_, Value::Null) => return Ordering::Less,
            (Value::String(a), Value::String(b)) if is_text => self.text_order(&a, &b),
            (a, b) => compare(&a, &b),
        };
        if is_descending {
            ascending.reverse()
        } else {
            ascending
        }
    }

    /// Counts how many of `rows` have each value on a path. The commonest value comes first, and
    /// null comes last.
    pub fn count_by(&self, table: usize, rows: &[u32], path: &[String]) -> Vec<(Json, usize)> {
        let mut values_and_rows = Vec::new();
        for &row in rows {
            let row = row as usize;
            for value in self.values(Node::Record { table, row }, path) {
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
            text => json!(self.translation(text)),
        }
    }

    fn array_json(&self, elements: Vec<Node<'g>>) -> Json {
        elements.into_iter().map(|node| self.json(node)).collect()
    }

    fn object_json(&self, node: Node<'g>) -> Json {
        self.fields(node)
            .into_iter()
            .map(|(name, value)| (name, self.json(value)))
            .collect()
    }
}
