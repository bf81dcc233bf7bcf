//! Reads a field from the joined rows that belong to a record.

use lorepack_writer::{Type, Value};

use super::join::JoinedRows;
use super::{FieldPlan, Reader, Scope, all};
use crate::manifest::Duplicates;
use crate::source::Row;

impl Reader<'_> {
    /// Reads a joined field of the record in row `owner` of its table, whose own source row is `scope`.
    pub fn joined(
        &mut self,
        plan: &FieldPlan<'_>,
        joined: &JoinedRows,
        owner: usize,
        scope: Scope<'_>,
    ) -> Option<Value> {
        let (join, ty, mut rows) = (plan.spec.join.as_ref()?, &plan.spec.ty, joined.of(owner));
        let needed = if join.language.is_some() {
            &self.last_resort[..]
        } else {
            &[0]
        };
        if !joined.is_complete && needed.iter().all(|&language| rows[language].is_empty()) {
            // The row that is missing may be one that an error cost.
            return None;
        }
        if rows.iter().all(Vec::is_empty) {
            return self.absent(plan, ty, scope.node.place, scope);
        }
        let element = if let Type::List(element) = ty.required() {
            Some(&**element)
        } else {
            None
        };
        if element.is_none() {
            rows.iter_mut()
                .for_each(|rows| self.keep_one(plan, join.duplicates, rows));
        }
        match element {
            _ if join.language.is_some() => self.joined_texts(plan, element, &rows, scope),
            Some(element) => self.list(plan, rows[0].iter(), |it, row| {
                it.field(plan, element, Scope::new(row, None))
            }),
            None => self.field(plan, ty, Scope::new(rows[0][0], None)),
        }
    }

    fn joined_texts(
        &mut self,
        plan: &FieldPlan<'_>,
        element: Option<&Type>,
        rows: &[Vec<&Row>],
        scope: Scope<'_>,
    ) -> Option<Value> {
        let place = rows[self.last_resort[0]]
            .first()
            .map_or(scope.node.place, |row| row.node.place);
        let texts_in = |rows: &Vec<_>| {
            all(rows
                .iter()
                .map(|&row| Some(self.find(plan, plan.spec.paths(), Scope::new(row, None))?.0)))
        };
        let texts = all(rows.iter().map(texts_in))?;
        match element {
            Some(element) => self.parallel_lists(plan, element, &texts, place, scope),
            None => {
                let texts: Vec<_> = texts
                    .iter()
                    .map(|texts| texts.first().copied().flatten())
                    .collect();
                self.translations(plan, &plan.spec.ty, &texts, place, scope)
            }
        }
    }

    fn keep_one(&mut self, plan: &FieldPlan<'_>, duplicates: Duplicates, rows: &mut Vec<&Row>) {
        match duplicates {
            Duplicates::First => {}
            Duplicates::Last => rows.reverse(),
            Duplicates::Error => {
                for extra in rows.iter().skip(1) {
                    let message = format!(
                        "{}: found a second row for one record, expected one; see `duplicates`",
                        plan.label
                    );
                    self.report.conflict(
                        extra.node.place,
                        message,
                        rows[0].node.place,
                        "the first",
                    );
                }
            }
        }
        rows.truncate(1);
    }
}
