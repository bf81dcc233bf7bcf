//! A value that is only for some targets must not show in what the others get. The writer leaves out its field, but in
//! a source it can also decide whether a struct is there, or the order of a list.

use super::plan::dotted;
use super::{FieldPlan, Reader, Scope};
use crate::files::Place;
use crate::node::ITSELF;
use crate::report::Report;

/// A struct or a union as one target has it.
pub(super) struct Cut {
    target: String,
    /// The paths that are read within it for the fields that are left.
    columns: Vec<String>,
}

impl FieldPlan<'_> {
    /// Works out what those of `targets` that get this field lack within it.
    pub fn cut_for(&self, targets: &[&str], report: &mut Report) {
        let targets: Vec<&str> = targets.iter().copied().filter(|target| self.is_for(target)).collect();
        self.children().iter().for_each(|child| child.cut_for(&targets, report));
        let lacks_some = |cut: &Cut| self.member_columns().iter().any(|column| !cut.columns.contains(column));
        let cuts = targets.iter().filter(|target| self.has_fields() && self.hides_from(target));
        let cuts =
            cuts.map(|target| Cut { target: target.to_string(), columns: self.columns_for(target) }).filter(lacks_some);
        let cuts = self.cuts.get_or_init(|| cuts.collect());

        let Some(order) = self.spec.join.as_ref().and_then(|join| join.order.as_ref()) else { return };
        let paths = if self.reads_whole_row() { &[ITSELF.to_owned()] } else { self.spec.paths() };
        let reads_order = |members: &[String]| paths.iter().flat_map(|it| dotted(it, members)).any(|it| it == *order);
        if let Some(cut) = cuts.iter().find(|cut| reads_order(self.member_columns()) && !reads_order(&cut.columns)) {
            let problem =
                format!("`{order}` is kept from `{}`, but would show in the `order` of this list", cut.target);
            report.error(self.spec.place, format!("{}: {problem}; order it by another column", self.label));
        }
    }

    fn is_for(&self, target: &str) -> bool {
        self.spec.only.as_ref().is_none_or(|only| only.iter().any(|it| it == target))
    }

    fn hides_from(&self, target: &str) -> bool {
        self.children().iter().any(|child| !child.is_for(target) || child.hides_from(target))
    }

    fn columns_for(&self, target: &str) -> Vec<String> {
        let mut columns = Vec::new();
        for child in self.children().into_iter().filter(|child| child.is_for(target)) {
            match child.cuts.get().into_iter().flatten().find(|cut| cut.target == target) {
                Some(cut) => {
                    columns.extend(child.own_paths.iter().flat_map(|path| dotted(path, &cut.columns)));
                    columns.extend(child.own_paths.iter().filter(|path| *path != ITSELF).cloned());
                }
                None => columns.extend_from_slice(child.columns()),
            }
        }
        columns
    }
}

impl Reader<'_> {
    /// For a struct that would be null or its default, but for the dotted columns at `scope`. One is at `place`.
    pub(super) fn check_presence_shows_nothing(&mut self, plan: &FieldPlan<'_>, place: Place, scope: Scope<'_>) {
        if let Some(cut) = plan.cuts.get().into_iter().flatten().find(|cut| !scope.find(&cut.columns).is_given()) {
            let problem =
                format!("`{}` gets none of the values given here, yet would see that there are some", cut.target);
            let advice = "fill in one that it gets, or give the whole field an `only`";
            self.report.error(place, format!("{}: {problem}; {advice}", plan.label));
        }
    }
}
