//! Fields whose values are in the rows of another source.

use lorepack_writer::{IntType, Type, Value};

use super::number::Number;
use super::value::list_of;
use super::{FieldPlan, Identity, Keys, Reader, Scope, all};
use crate::manifest::{Duplicates, FieldSpec, Join, TableSpec};
use crate::report::quoted;
use crate::source::{self, Row};

/// The rows of a field's source, sorted out by the record that they belong to.
pub(crate) struct JoinedRows {
    rows: Vec<Row>,
    /// For each row of the table, its joined rows in order.
    links: Vec<Vec<Link>>,
    is_complete: bool,
}

struct Link {
    row: usize,
    language: usize,
    order: Option<Order>,
}

/// A value of the `order` column.
#[derive(PartialEq, PartialOrd)]
enum Order {
    Number(Option<f64>, Option<i128>),
    Name(String),
}

impl Reader<'_> {
    /// Reads the source of a joined field of `table`, which has `row_count` rows with these `keys`.
    pub fn load_join(
        &mut self,
        plan: &FieldPlan<'_>,
        table: &TableSpec,
        keys: &Keys,
        row_count: usize,
    ) -> Option<JoinedRows> {
        let (join, manifest) = (plan.spec.join.as_ref()?, self.manifest);
        let key_types = table.key.iter().map(|&field| match &table.fields[field].ty {
            Type::Ref(target) => manifest.schema.ref_key_type(target).expect("keys were checked").clone(),
            ty => ty.clone(),
        });
        // The columns that place a row are read like any field, for the same checks and messages.
        let column = |(name, ty): (&String, Type)| FieldSpec::plain(name, plan.spec.place, ty);
        let key_specs: Vec<_> =
            join.columns.iter().zip(key_types.chain([Type::Int(IntType::U32)])).map(column).collect();
        let other_specs = [&join.language, &join.order].map(|it| it.as_ref().map(|name| column((name, Type::String))));
        let key = FieldPlan::all(&key_specs, &plan.label, manifest);
        let [language, order] =
            other_specs.each_ref().map(|it| Some(FieldPlan::new(it.as_ref()?, &plan.label, manifest)));
        let placing = || key.iter().chain(&language).chain(&order);

        let wanted: Vec<String> = placing().chain([plan]).flat_map(FieldPlan::columns).collect();
        let loaded = source::load(&join.sources, &manifest.folder, &wanted, self.report);
        let links = (0..row_count).map(|_| Vec::new()).collect();
        let mut joined = JoinedRows { rows: Vec::new(), links, is_complete: loaded.is_complete };
        for (position, row) in loaded.rows.iter().enumerate() {
            let scope = Scope::new(row, None);
            let placed = self.language_of(language.as_ref(), scope).and_then(|language| {
                let Some(language) = language else { return Some(()) };
                let (owner, order) = (self.owner_of(plan, &key, keys, scope), self.order_of(order.as_ref(), scope));
                if let (Some(owner), order) = (owner?, order?) {
                    joined.links[owner].extend(language.into_iter().map(|language| Link {
                        row: position,
                        language,
                        order: order.as_deref().map(Order::new),
                    }));
                }
                Some(())
            });
            joined.is_complete &= placed.is_some();
        }
        placing().for_each(|column| column.conclude(manifest, self.report));
        for links in &mut joined.links {
            links.sort_by(|a, b| a.order.partial_cmp(&b.order).expect("an order is never NaN"));
        }
        Some(JoinedRows { rows: loaded.rows, ..joined })
    }

    /// The languages that a row is for, or `None` within if it is for none of the pack's.
    fn language_of(&mut self, column: Option<&FieldPlan<'_>>, scope: Scope<'_>) -> Option<Option<Vec<usize>>> {
        let Some(column) = column else { return Some(Some(vec![0])) };
        let Value::String(code) = self.field(column, &Type::String, scope)? else { return None };
        let codes = self.manifest.codes.iter().enumerate();
        let languages: Vec<usize> = codes.filter(|(_, it)| is_same_code(&it.code, &code)).map(|(at, _)| at).collect();
        Some(Some(languages).filter(|languages| !languages.is_empty()))
    }

    fn order_of(&mut self, column: Option<&FieldPlan<'_>>, scope: Scope<'_>) -> Option<Option<String>> {
        let Some(column) = column else { return Some(None) };
        let Value::String(order) = self.field(column, &Type::String, scope)? else { return None };
        Some(Some(order))
    }

    /// The row of the record that a joined row belongs to, or `None` within if it is left out.
    fn owner_of(
        &mut self,
        plan: &FieldPlan<'_>,
        key: &[FieldPlan<'_>],
        keys: &Keys,
        scope: Scope<'_>,
    ) -> Option<Option<usize>> {
        let identity = all(key.iter().map(|column| Identity::of(&self.field(column, &column.spec.ty, scope)?)))?;
        let owner = keys.rows.get(&identity[..]).copied();
        if owner.is_some() || !keys.is_complete {
            return Some(owner);
        }
        let cells: Vec<_> = key.iter().filter_map(|it| self.find(it, it.spec.paths(), scope)?.0).collect();
        if plan.spec.drops_dangling {
            plan.tally.borrow_mut().dropped.push(cells[0].place);
        } else {
            let found: Vec<String> = cells.iter().map(|cell| quoted(cell.text().unwrap_or_default())).collect();
            let expected = format!("a key of {}, but none has it", plan.parent_label());
            self.report
                .error(cells[0].place, format!("{}: found {}, expected {expected}", plan.label, found.join(", ")));
        }
        Some(None)
    }

    /// Reads a joined field of the record in `row`, whose own source row is `scope`.
    pub fn joined(&mut self, plan: &FieldPlan<'_>, joined: &JoinedRows, row: usize, scope: Scope<'_>) -> Option<Value> {
        let (join, ty) = (plan.spec.join.as_ref()?, &plan.spec.ty);
        let mut by_language: Vec<Vec<&Row>> =
            vec![Vec::new(); if join.language.is_some() { self.manifest.codes.len() } else { 1 }];
        joined.links[row].iter().for_each(|link| by_language[link.language].push(&joined.rows[link.row]));
        if !joined.is_complete && by_language.iter().any(Vec::is_empty) {
            // The rows that an error cost may have been this record's. Those that are there are still checked.
            let missing = plan.tally.borrow().missing.len();
            self.joined_value(plan, join, by_language, scope);
            plan.tally.borrow_mut().missing.truncate(missing);
            return None;
        }
        if by_language.iter().all(Vec::is_empty) {
            return self.absent(plan, ty, scope.node.place, scope);
        }
        self.joined_value(plan, join, by_language, scope)
    }

    fn joined_value(
        &mut self,
        plan: &FieldPlan<'_>,
        join: &Join,
        mut rows: Vec<Vec<&Row>>,
        scope: Scope<'_>,
    ) -> Option<Value> {
        let ty = &plan.spec.ty;
        let element = if let Type::List(element) = ty.required() { Some(&**element) } else { None };
        if element.is_none() {
            rows.iter_mut().for_each(|rows| self.keep_one(plan, join.duplicates, rows));
        }
        if join.language.is_none() {
            let values = rows[0].iter().map(|row| self.field(plan, element.unwrap_or(ty), Scope::new(row, None)));
            let mut values = all(values)?;
            return if let Some(element) = element { Some(list_of(element, values)) } else { values.pop() };
        }
        let place = rows[self.last_resort[0]].first().map_or(scope.node.place, |row| row.node.place);
        let mut find = |row: &&'_ Row| Some(self.find(plan, plan.spec.paths(), Scope::new(row, None))?.0.cloned());
        let texts = all(rows.iter().map(|rows| all(rows.iter().map(&mut find))))?;
        let texts: Vec<Vec<_>> = texts.iter().map(|texts| texts.iter().map(Option::as_ref).collect()).collect();
        match element {
            Some(element) => self.parallel_lists(plan, element, &texts, place, scope),
            None => {
                let texts: Vec<_> = texts.iter().map(|texts| texts.first().copied().flatten()).collect();
                self.translations(plan, ty, &texts, place, scope)
            }
        }
    }

    fn keep_one(&mut self, plan: &FieldPlan<'_>, duplicates: Duplicates, rows: &mut Vec<&Row>) {
        match duplicates {
            Duplicates::First => {}
            Duplicates::Last => rows.reverse(),
            Duplicates::Error => {
                let message =
                    format!("{}: found a second row for one record, expected one; see `duplicates`", plan.label);
                for extra in rows.iter().skip(1) {
                    self.report.conflict(extra.node.place, &message, rows[0].node.place, "the first");
                }
            }
        }
        rows.truncate(1);
    }
}

impl Order {
    fn new(text: &str) -> Self {
        match Number::from_cell(text, None) {
            Ok(number) => Self::Number(number.to_float(), number.to_integer()),
            Err(_) => Self::Name(text.to_owned()),
        }
    }
}

/// Languages that are not listed are ignored, so a code must not be missed for its case or spaces, or for `9.0`.
fn is_same_code(code: &str, written: &str) -> bool {
    let written = written.trim();
    code.eq_ignore_ascii_case(written) || written.strip_suffix(".0") == Some(code)
}
