//! Decides whether the point in `1.250` is decimal or groups thousands. One number cannot tell,
//! so the other numbers of its file are the evidence.

use std::collections::BTreeMap;

use crate::files::Place;
use crate::report::Report;
use crate::scalar::Mark;

#[derive(Default)]
pub(super) struct DecimalMarks {
    by_file: BTreeMap<usize, Evidence>,
}

#[derive(Default)]
struct Evidence {
    has_decimal_comma: bool,
    has_decimal_point: bool,
    has_semicolons: bool,
    /// The first ambiguous number, with the message to give if the file could group by points.
    first_ambiguous: Option<(Place, String)>,
}

impl DecimalMarks {
    pub fn note(
        &mut self,
        mark: Mark,
        place: Place,
        has_semicolons: bool,
        message: impl FnOnce() -> String,
    ) {
        if mark == Mark::None {
            return;
        }
        let evidence = self.by_file.entry(place.file()).or_default();
        evidence.has_decimal_comma |= mark == Mark::DecimalComma;
        evidence.has_decimal_point |= mark == Mark::DecimalPoint;
        evidence.has_semicolons |= has_semicolons;
        if mark == Mark::DoubtfulPoint && evidence.first_ambiguous.is_none() {
            evidence.first_ambiguous = Some((place, message()));
        }
    }

    pub fn finish(self, report: &mut Report) {
        for evidence in self.by_file.into_values() {
            // Spreadsheets separate cells by semicolons where the comma is decimal.
            let looks_european = evidence.has_semicolons && !evidence.has_decimal_point;
            if let Some((place, message)) = evidence.first_ambiguous
                && (evidence.has_decimal_comma || looks_european)
            {
                report.error(place, message);
            }
        }
    }
}
