//! The stretches of a message that are its syntax, which folding leaves out as it does markup.

use std::ops::Range;

use crate::message::syntax::{self, Part};

/// All that lies between two literal pieces of a message.
pub(super) struct Syntax {
    pub range: Range<usize>,
    /// Whether one case ends in it and another starts. Their words must not run together.
    pub is_gap: bool,
}

/// The syntax of a message, in order. One that has a mistake has none.
pub(super) fn syntax_of_message(text: &str) -> Vec<Syntax> {
    let Ok(parts) = syntax::parse(text) else {
        return Vec::new();
    };
    let mut finder = Finder::default();
    finder.add(&parts);
    finder.add_literal(text.len()..text.len());
    finder.found
}

#[derive(Default)]
struct Finder {
    found: Vec<Syntax>,
    end_of_last_literal: usize,
    has_passed_a_case: bool,
}

impl Finder {
    fn add(&mut self, parts: &[Part<'_>]) {
        for part in parts {
            match part {
                Part::Literal(range) => self.add_literal(range.clone()),
                Part::Placeholder { .. } => {}
                Part::Selector(selector) => {
                    for (position, case) in selector.cases.iter().enumerate() {
                        self.has_passed_a_case |= position > 0;
                        self.add(&case.parts);
                    }
                }
            }
        }
    }

    fn add_literal(&mut self, literal: Range<usize>) {
        if self.end_of_last_literal < literal.start {
            self.found.push(Syntax {
                range: self.end_of_last_literal..literal.start,
                is_gap: self.has_passed_a_case,
            });
        }
        self.end_of_last_literal = literal.end;
        self.has_passed_a_case = false;
    }
}
