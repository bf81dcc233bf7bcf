//! Inlines the messages and terms that a text refers to, and settles each selector whose value is
//! known at build time.

use fluent_syntax::ast::{Expression, Identifier, InlineExpression, PatternElement};

use super::Unmapped;
use super::bundle::{Bundle, Definition};
use super::expression::{Scope, Value, evaluate};
use super::message::{Choice, ChoiceKind, Part, push_text};
use super::syntax::{Pattern, Span, Variant};
use super::variants::{self, Case, Outcome};
use crate::files::Place;
use crate::source::limits::MAX_DEPTH;

/// References and copied variants can multiply a text, as in the "billion laughs" attack. So each
/// text has a budget in bytes, and the source has one for all its texts together.
const TEXT_BUDGET: usize = 1 << 20;
const SOURCE_BUDGET: usize = 64 << 20;
/// What each byte of the files adds to the source's budget.
const BUDGET_PER_BYTE: usize = 32;
/// What each piece of a text costs beside its own bytes, since an empty one takes time too.
const PIECE_COST: usize = 16;

pub(super) struct Resolver<'a> {
    bundle: &'a Bundle<'a>,
    source_budget: usize,
    text_budget: usize,
    /// The places of the text that is being resolved, and of those being inlined into it.
    open_texts: Vec<Place>,
    /// How many patterns are open, through references and selectors together.
    depth: usize,
}

impl<'a> Resolver<'a> {
    /// `source_len` is the size of all the bundle's files.
    pub fn new(bundle: &'a Bundle<'a>, source_len: usize) -> Self {
        Self {
            bundle,
            source_budget: SOURCE_BUDGET.saturating_add(source_len.saturating_mul(BUDGET_PER_BYTE)),
            text_budget: 0,
            open_texts: Vec::new(),
            depth: 0,
        }
    }

    pub fn resolve(&mut self, definition: &Definition<'a>) -> Result<Vec<Part<'a>>, Unmapped> {
        self.text_budget = TEXT_BUDGET;
        self.open_texts = vec![definition.place];
        self.depth = 0;
        let mut parts = Vec::new();
        self.add_pattern(definition.pattern, None, &mut parts)?;
        Ok(parts)
    }

    /// Pays for one piece of `len` bytes.
    fn spend(&mut self, len: usize) -> Result<(), Unmapped> {
        let cost = len + PIECE_COST;
        if cost > self.source_budget {
            self.source_budget = 0;
            let problem = "a text past the limit on what the references of one source can copy";
            return Err(self.past_limit(problem.to_owned()));
        }
        self.source_budget -= cost;
        if cost > self.text_budget {
            let limit = TEXT_BUDGET >> 20;
            return Err(self.past_limit(format!("a text that grows past the limit of {limit} MiB")));
        }
        self.text_budget -= cost;
        Ok(())
    }

    /// No single reference is to blame for a limit, so the error is at the text as a whole.
    fn past_limit(&self, problem: String) -> Unmapped {
        Unmapped(self.open_texts[0], problem)
    }

    fn add_pattern(
        &mut self,
        pattern: &'a Pattern<'a>,
        scope: Scope<'a>,
        parts: &mut Vec<Part<'a>>,
    ) -> Result<(), Unmapped> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            let problem = format!("references and selectors more than {MAX_DEPTH} levels deep");
            return Err(self.past_limit(problem));
        }
        let mut is_line_start = false;
        for element in &pattern.elements {
            match element {
                PatternElement::TextElement { value } => {
                    self.spend(value.text.len())?;
                    // The parser keeps some spaces of a blank line, but only if it ends in LF.
                    let is_blank = is_line_start && value.text.trim_start_matches(' ') == "\n";
                    push_text(parts, if is_blank { "\n" } else { value.text });
                    is_line_start = value.text.ends_with('\n');
                }
                PatternElement::Placeable { expression } => {
                    self.add_placeable(expression, scope, parts)?;
                    is_line_start = false;
                }
            }
        }
        self.depth -= 1;
        Ok(())
    }

    fn add_placeable(
        &mut self,
        mut placeable: &'a Expression<Span<'a>>,
        scope: Scope<'a>,
        parts: &mut Vec<Part<'a>>,
    ) -> Result<(), Unmapped> {
        // Braces around braces change nothing.
        while let Expression::Inline(InlineExpression::Placeable { expression }) = placeable {
            self.spend(0)?;
            placeable = expression;
        }
        let expression = match placeable {
            Expression::Inline(expression) => expression,
            Expression::Select { selector, variants } => {
                return self.add_select(selector, variants, scope, parts);
            }
        };
        if let Some(reference) = Reference::of(expression, scope) {
            return self.add_reference(&reference, parts);
        }
        match self.value_of(expression, scope)? {
            Value::String(text) => push_text(parts, &text),
            Value::Number(number) => push_text(parts, number.text),
            Value::Variable(name) => parts.push(Part::Placeholder(name)),
            Value::NumberVariable(number) => parts.push(Part::Number {
                name: number.name.text,
                is_integer: number.is_integer,
            }),
            Value::Missing(name) => {
                let problem = format!(
                    "`${:.60}` in a term that is used without this argument; a term sees only the \
                     arguments of its reference",
                    name.text
                );
                return Err(Unmapped(name.place, problem));
            }
        }
        Ok(())
    }

    /// Evaluates an expression that is no reference, and pays for its value.
    fn value_of(
        &mut self,
        expression: &'a InlineExpression<Span<'a>>,
        scope: Scope<'a>,
    ) -> Result<Value<'a>, Unmapped> {
        let value = evaluate(expression, scope)?;
        self.spend(match &value {
            Value::String(text) => text.len(),
            Value::Variable(name) => name.len(),
            Value::Number(span) | Value::Missing(span) => span.text.len(),
            Value::NumberVariable(number) => number.name.text.len(),
        })?;
        Ok(value)
    }

    fn add_reference(
        &mut self,
        reference: &Reference<'a>,
        parts: &mut Vec<Part<'a>>,
    ) -> Result<(), Unmapped> {
        let Reference { name, place, scope } = reference;
        self.spend(name.len())?;
        let Some(definition) = self.bundle.find(name, *place) else {
            let problem = format!(
                "`{name:.60}`, which has no text in any file of this source; if it is in another \
                 file, give the source a glob that matches both"
            );
            return Err(Unmapped(*place, problem));
        };
        if self.open_texts.contains(&definition.place) {
            let problem = format!("a cycle of references through `{name:.60}`");
            return Err(Unmapped(*place, problem));
        }
        self.open_texts.push(definition.place);
        self.add_pattern(definition.pattern, *scope, parts)?;
        self.open_texts.pop();
        Ok(())
    }

    fn add_select(
        &mut self,
        selector: &'a InlineExpression<Span<'a>>,
        variants: &'a [Variant<'a>],
        scope: Scope<'a>,
        parts: &mut Vec<Part<'a>>,
    ) -> Result<(), Unmapped> {
        for variant in variants {
            self.spend(variants::key(variant).text.len())?;
        }
        // The parser takes a `*` before the closing brace for a default variant.
        if !variants.iter().any(|variant| variant.default) {
            let problem = "a selector whose `*` marks no variant; put it right before a `[`";
            let innermost_text = self.open_texts[self.open_texts.len() - 1];
            return Err(Unmapped(innermost_text, problem.to_owned()));
        }
        // A lone `*[other]` does not tell a number from a string, and needs no choice.
        if let [only] = variants {
            return self.add_pattern(&only.value, scope, parts);
        }
        let value = match Reference::of(selector, scope) {
            Some(attribute) => Value::String(self.attribute_text(&attribute)?),
            None => self.value_of(selector, scope)?,
        };
        let chosen = match value {
            Value::String(text) => variants::for_string(variants, &text),
            Value::Number(number) => variants::for_number(variants, number)?,
            Value::Missing(_) => variants::default(variants),
            Value::Variable(name) => {
                let kind = variants::infer_kind(variants)?;
                return self.add_choice(name, kind, variants, parts);
            }
            Value::NumberVariable(number) if number.is_integer => {
                let problem =
                    "`maximumFractionDigits` in a selector; have the game round the number";
                return Err(Unmapped(number.name.place, problem.to_owned()));
            }
            Value::NumberVariable(number) => {
                let kind = if number.is_ordinal {
                    ChoiceKind::Ordinal
                } else {
                    ChoiceKind::Plural
                };
                return self.add_choice(number.name.text, kind, variants, parts);
            }
        };
        self.add_pattern(&chosen.value, scope, parts)
    }

    /// The text of a term's attribute. A term need not have the attribute, which then gives an
    /// empty text, and so the default variant.
    fn attribute_text(&mut self, attribute: &Reference<'a>) -> Result<String, Unmapped> {
        let (term, _) = attribute.name.split_once('.').unwrap_or_default();
        let is_defined = |name: &str| self.bundle.find(name, attribute.place).is_some();
        if is_defined(term) && !is_defined(&attribute.name) {
            self.spend(attribute.name.len())?;
            return Ok(String::new());
        }
        let mut parts = Vec::new();
        self.add_reference(attribute, &mut parts)?;
        // A term sees none of the game's variables, so it is all plain text.
        match parts.pop() {
            Some(Part::Text(text)) => Ok(text),
            _ => Ok(String::new()),
        }
    }

    fn add_choice(
        &mut self,
        name: &'a str,
        kind: ChoiceKind,
        variants: &'a [Variant<'a>],
        parts: &mut Vec<Part<'a>>,
    ) -> Result<(), Unmapped> {
        let cases = match kind {
            ChoiceKind::Select => variants::select_cases(variants)?,
            ChoiceKind::Plural | ChoiceKind::Ordinal => variants::plural_cases(variants)?,
        };
        parts.push(self.choice(name, kind, cases)?);
        Ok(())
    }

    fn choice(
        &mut self,
        name: &'a str,
        kind: ChoiceKind,
        cases: Vec<Case<'a>>,
    ) -> Result<Part<'a>, Unmapped> {
        self.spend(name.len())?;
        let mut resolved = Vec::new();
        for (key, outcome) in cases {
            let mut parts = Vec::new();
            match outcome {
                // The game's variables are only seen outside terms, so there is no scope.
                Outcome::Variant(variant) => self.add_pattern(&variant.value, None, &mut parts)?,
                Outcome::Cases(inner) => parts.push(self.choice(name, kind, inner)?),
            }
            resolved.push((key, parts));
        }
        Ok(Part::Choice(Choice {
            name,
            kind,
            cases: resolved,
        }))
    }
}

/// A use of a message, a term, or an attribute of either.
struct Reference<'a> {
    name: String,
    place: Place,
    /// The scope that its text is resolved in.
    scope: Scope<'a>,
}

impl<'a> Reference<'a> {
    /// `None` if the `expression`, which stands in `scope`, is no reference.
    fn of(expression: &'a InlineExpression<Span<'a>>, scope: Scope<'a>) -> Option<Self> {
        match expression {
            InlineExpression::MessageReference { id, attribute } => Some(Self {
                name: dotted(id, attribute.as_ref()),
                place: id.name.place,
                scope,
            }),
            InlineExpression::TermReference {
                id,
                attribute,
                arguments,
            } => Some(Self {
                name: format!("-{}", dotted(id, attribute.as_ref())),
                place: id.name.place.minus(1),
                scope: Some(arguments.as_ref().map_or(&[], |own| &own.named)),
            }),
            _ => None,
        }
    }
}

fn dotted(id: &Identifier<Span<'_>>, attribute: Option<&Identifier<Span<'_>>>) -> String {
    match attribute {
        Some(attribute) => format!("{}.{}", id.name.text, attribute.name.text),
        None => id.name.text.to_owned(),
    }
}
