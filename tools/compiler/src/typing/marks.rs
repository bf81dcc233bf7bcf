//! Whether `1.250` has a decimal point. Alone it does not tell, so the rest of its file is heard first.

use std::collections::BTreeMap;

use crate::files::Place;
use crate::report::Report;
use crate::scalar::Mark;

#[derive(Default)]
pub(super) struct Marks {
    by_file: BTreeMap<usize, Evidence>,
}

#[derive(Default)]
struct Evidence {
    has_decimal_comma: bool,
    has_decimal_point: bool,
    has_semicolons: bool,
    /// The first doubtful number, with the error that it would be.
    doubt: Option<(Place, String)>,
}

impl Marks {
    pub fn note(
        &mut self,
        mark: Mark,
        place: Place,
        has_semicolons: bool,
        error: impl FnOnce() -> String,
    ) {
        if mark == Mark::None {
            return;
        }
        let evidence = self.by_file.entry(place.file()).or_default();
        evidence.has_decimal_comma |= mark == Mark::DecimalComma;
        evidence.has_decimal_point |= mark == Mark::DecimalPoint;
        evidence.has_semicolons |= has_semicolons;
        if mark == Mark::DoubtfulPoint {
            evidence.doubt.get_or_insert_with(|| (place, error()));
        }
    }

    pub fn conclude(self, report: &mut Report) {
        let could_group =
            |it: &Evidence| it.has_decimal_comma || (it.has_semicolons && !it.has_decimal_point);
        for (place, message) in self
            .by_file
            .into_values()
            .filter(could_group)
            .filter_map(|it| it.doubt)
        {
            report.error(place, message);
        }
    }
}
