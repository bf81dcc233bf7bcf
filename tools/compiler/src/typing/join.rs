//! Loads the source of a joined field, and sorts its rows out by the record that they belong to.

use lorepack_writer::{IntType, Type, Value};

use super::{FieldPlan, Keys, Reader, Scope, all};
use crate::manifest::{FieldSpec, Join, Manifest, TableSpec};
use crate::scalar::{Identity, Number};
use crate::source::{self, Row};

/// The rows of a field's source.
pub(crate) struct JoinedRows {
    rows: Vec<Row>,
    /// For each row of the table, its joined rows in order.
    links: Vec<Vec<Link>>,
    /// With no `language` column, every row counts as being in the one language 0.
    language_count: usize,
    /// False if errors cost some rows.
    pub(super) is_complete: bool,
    /// The paths of the columns that the field does not read.
    pub unread: Vec<String>,
}

struct Link {
    row: usize,
    language: usize,
    order: Order,
}

/// A value of the `order` column. The exact integer tells apart what the float cannot.
#[derive(Clone, PartialEq, PartialOrd)]
enum Order {
    Unordered,
    Number(f64, Option<i128>),
    Name(String),
}

enum Placement {
    /// The row of the table that it belongs to, its languages, and its order.
    Owned(usize, Vec<usize>, Order),
    LeftOut,
}

/// The columns that place a row. They are read like any field, for the same checks and messages.
struct Columns<T> {
    key: Vec<T>,
    language: Option<T>,
    order: Option<T>,
}

impl Columns<FieldSpec> {
    fn new(field: &FieldSpec, join: &Join, table: &TableSpec, manifest: &Manifest) -> Self {
        let key_types = table.key.iter().map(|&key| match &table.fields[key].ty {
            Type::Ref(target) => manifest
                .schema
                .ref_key_type(target)
                .expect("keys were checked")
                .clone(),
            ty => ty.clone(),
        });
        let column = |(name, ty): (&String, Type)| FieldSpec::plain(name, field.place, ty);
        let position = Type::Int(IntType::U32);
        Self {
            key: join
                .columns
                .iter()
                .zip(key_types.chain([position]))
                .map(column)
                .collect(),
            language: join.language.as_ref().zip(Some(Type::String)).map(column),
            order: join.order.as_ref().zip(Some(Type::String)).map(column),
        }
    }

    fn plans<'m>(&'m self, parent: &str, manifest: &'m Manifest) -> Columns<FieldPlan<'m>> {
        let plan = |spec| FieldPlan::new(spec, parent, manifest);
        let (language, order) = (
            self.language.as_ref().map(plan),
            self.order.as_ref().map(plan),
        );
        Columns {
            key: self.key.iter().map(plan).collect(),
            language,
            order,
        }
    }
}

impl<T> Columns<T> {
    fn iter(&self) -> impl Iterator<Item = &T> {
        self.key.iter().chain(&self.language).chain(&self.order)
    }
}

impl JoinedRows {
    pub(super) fn has_any(&self, owner: usize) -> bool {
        !self.links[owner].is_empty()
    }

    /// By language, the rows that belong to row `owner` of the table.
    pub(super) fn of(&self, owner: usize) -> Vec<Vec<&Row>> {
        let mut rows = vec![Vec::new(); self.language_count];
        self.links[owner]
            .iter()
            .for_each(|link| rows[link.language].push(&self.rows[link.row]));
        rows
    }
}

impl Reader<'_> {
    /// Reads the field's source, if it has one. Its `table` has `row_count` rows, with these `keys`.
    pub fn load_join(
        &mut self,
        plan: &FieldPlan<'_>,
        table: &TableSpec,
        keys: &Keys,
        row_count: usize,
    ) -> Option<JoinedRows> {
        let (join, manifest) = (plan.spec.join.as_ref()?, self.manifest);
        let specs = Columns::new(plan.spec, join, table, manifest);
        let columns = specs.plans(&plan.label, manifest);
        let wanted: Vec<String> = columns
            .iter()
            .chain([plan])
            .flat_map(FieldPlan::columns)
            .cloned()
            .collect();
        let source::Rows {
            rows,
            mut is_complete,
            unread,
        } = self.loader.load(&join.sources, &wanted, self.report);
        self.exposure
            .note_conditions(plan.recipient, &join.sources, &rows);
        if let Some(order) = &join.order {
            self.exposure
                .note_column(plan.recipient, order, "order", &rows);
        }

        let mut links: Vec<Vec<Link>> = (0..row_count).map(|_| Vec::new()).collect();
        for (row, scope) in rows.iter().map(|row| Scope::new(row, None)).enumerate() {
            match self.place(plan, &columns, keys, scope) {
                Some(Placement::Owned(owner, languages, order)) => {
                    links[owner].extend(languages.into_iter().map(|language| Link {
                        row,
                        language,
                        order: order.clone(),
                    }));
                }
                Some(Placement::LeftOut) => {}
                None => is_complete = false,
            }
        }
        for column in columns.iter() {
            column.conclude(manifest, &unread, self.report);
        }
        for links in &mut links {
            links.sort_by(|a, b| {
                a.order
                    .partial_cmp(&b.order)
                    .expect("an order is never NaN")
            });
            if let [
                Link {
                    order: Order::Number(..),
                    ..
                },
                ..,
                Link {
                    order: Order::Name(name),
                    row,
                    ..
                },
            ] = &links[..]
            {
                let message = format!(
                    "{}: found {name:?} for its order, expected a number as in other rows",
                    plan.label
                );
                self.report.error(rows[*row].node.place, message);
            }
        }
        let language_count = if join.language.is_some() {
            manifest.codes.len()
        } else {
            1
        };
        Some(JoinedRows {
            rows,
            links,
            language_count,
            is_complete,
            unread,
        })
    }

    fn place(
        &mut self,
        plan: &FieldPlan<'_>,
        columns: &Columns<FieldPlan<'_>>,
        keys: &Keys,
        scope: Scope<'_>,
    ) -> Option<Placement> {
        let languages = columns
            .language
            .as_ref()
            .map_or(Some(vec![0]), |column| self.languages(column, scope))?;
        if languages.is_empty() {
            return Some(Placement::LeftOut);
        }
        let order = columns
            .order
            .as_ref()
            .map_or(Some(Order::Unordered), |column| self.order(column, scope));
        let key = all(columns
            .key
            .iter()
            .map(|column| Identity::of(&self.field(column, &column.spec.ty, scope)?)))?;
        if let Some(&owner) = keys.rows.get(&key[..]) {
            return Some(Placement::Owned(owner, languages, order?));
        }
        let cells = all(columns
            .key
            .iter()
            .map(|column| self.find(column, column.spec.paths(), scope)?.0))?;
        if plan.spec.drops_dangling {
            plan.tally.borrow_mut().dropped.push(cells[0].place);
        } else if keys.is_complete {
            let found = cells
                .iter()
                .map(ToString::to_string)
                .collect::<Vec<_>>()
                .join(", ");
            let expected = format!("a key of {}, but none has it", plan.parent_label());
            self.report.value_error(
                &plan.label,
                cells[0].place,
                format!("{}: found {found}, expected {expected}", plan.label),
            );
        }
        Some(Placement::LeftOut)
    }

    /// The pack's languages that a row is for. The others are ignored, so a code must not be missed for its case or
    /// spaces, for `_` in place of `-`, or for being saved as `9.0`.
    fn languages(&mut self, column: &FieldPlan<'_>, scope: Scope<'_>) -> Option<Vec<usize>> {
        let Value::String(written) = self.field(column, &Type::String, scope)? else {
            return None;
        };
        let written = written.trim().replace('_', "-");
        let is_named = |code: &str| {
            code.replace('_', "-").eq_ignore_ascii_case(&written)
                || written.strip_suffix(".0") == Some(code)
        };
        Some(
            (0..self.manifest.codes.len())
                .filter(|&it| is_named(&self.manifest.codes[it].code))
                .collect(),
        )
    }

    fn order(&mut self, column: &FieldPlan<'_>, scope: Scope<'_>) -> Option<Order> {
        let Value::String(written) = self.field(column, &Type::String, scope)? else {
            return None;
        };
        let number = Number::from_node(
            self.find(column, column.spec.paths(), scope)?.0?,
            scope.row.decimal,
        );
        let number = number
            .ok()
            .and_then(|number| Some(Order::Number(number.to_float()?, number.to_integer())));
        Some(number.unwrap_or(Order::Name(written)))
    }
}
