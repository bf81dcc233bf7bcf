//! Evaluates what stands in braces, as far as that needs no other text: literals, variables and
//! `NUMBER`.

use fluent_syntax::ast::{CallArguments, InlineExpression, NamedArgument};
use fluent_syntax::unicode::unescape_unicode_to_string;

use super::Unmapped;
use super::syntax::Span;

/// The arguments of the term that is being inlined. They hide all of the game's variables. Outside
/// a term, this is `None`.
pub(super) type Scope<'a> = Option<&'a [NamedArgument<Span<'a>>]>;

pub(super) enum Value<'a> {
    String(String),
    /// As it is written.
    Number(Span<'a>),
    /// A variable that the game supplies.
    Variable(&'a str),
    /// The same within `NUMBER`.
    NumberVariable(NumberVariable<'a>),
    /// A term's variable that its reference has no argument for.
    Missing(Span<'a>),
}

pub(super) struct NumberVariable<'a> {
    pub name: Span<'a>,
    pub is_ordinal: bool,
    pub is_integer: bool,
}

pub(super) fn evaluate<'a>(
    expression: &'a InlineExpression<Span<'a>>,
    scope: Scope<'a>,
) -> Result<Value<'a>, Unmapped> {
    match expression {
        InlineExpression::StringLiteral { value } => unescape(*value).map(Value::String),
        InlineExpression::NumberLiteral { value } => Ok(Value::Number(*value)),
        InlineExpression::VariableReference { id } => variable(id.name, scope),
        InlineExpression::FunctionReference { id, arguments } => call(id.name, arguments, scope),
        InlineExpression::MessageReference { id, .. }
        | InlineExpression::TermReference { id, .. } => Err(not_a_literal(id.name)),
        InlineExpression::Placeable { .. } => unreachable!("braces are no selector or argument"),
    }
}

fn not_a_literal(name: Span<'_>) -> Unmapped {
    let problem = format!(
        "`{:.60}` as an argument, where only a string in quotes or a number can stand",
        name.text
    );
    Unmapped(name.place, problem)
}

fn unescape(literal: Span<'_>) -> Result<String, Unmapped> {
    let text = unescape_unicode_to_string(literal.text);
    // The crate gives this character for `\{` and for half of a surrogate pair.
    let is_replaced = |text: &str| text.contains(char::REPLACEMENT_CHARACTER);
    let is_meant = is_replaced(literal.text) || literal.text.to_uppercase().contains("FFFD");
    if is_replaced(&text) && !is_meant {
        let problem = r#"an escape that is no character; Fluent has `\"`, `\\`, and whole characters as in `\u00E9` or `\U01F600`"#;
        return Err(Unmapped(literal.place, problem.to_owned()));
    }
    Ok(text.into_owned())
}

fn variable<'a>(name: Span<'a>, scope: Scope<'a>) -> Result<Value<'a>, Unmapped> {
    let Some(arguments) = scope else {
        return Ok(Value::Variable(name.text));
    };
    match arguments.iter().find(|own| own.name.name == name) {
        // The parser lets a function stand here too, whose variables would be the caller's.
        Some(NamedArgument {
            value: InlineExpression::FunctionReference { id, .. },
            ..
        }) => Err(not_a_literal(id.name)),
        Some(argument) => evaluate(&argument.value, None),
        None => Ok(Value::Missing(name)),
    }
}

fn call<'a>(
    function: Span<'a>,
    arguments: &'a CallArguments<Span<'a>>,
    scope: Scope<'a>,
) -> Result<Value<'a>, Unmapped> {
    if function.text != "NUMBER" {
        let problem = format!(
            "the function `{:.60}`; lorepack supports only `NUMBER`, so have the game pass the \
             result as a variable",
            function.text
        );
        return Err(Unmapped(function.place, problem));
    }
    let [InlineExpression::VariableReference { id }] = &arguments.positional[..] else {
        let problem = "`NUMBER` of something else than one variable, as in `NUMBER($count)`";
        return Err(Unmapped(function.place, problem.to_owned()));
    };
    let mut number = NumberVariable {
        name: id.name,
        is_ordinal: false,
        is_integer: false,
    };
    for option in &arguments.named {
        let value = match &option.value {
            InlineExpression::StringLiteral { value }
            | InlineExpression::NumberLiteral { value } => value.text,
            _ => "",
        };
        let name = option.name.name;
        match (name.text, value) {
            ("type", "ordinal") => number.is_ordinal = true,
            ("type", "cardinal") | ("minimumFractionDigits", "0") => {}
            ("maximumFractionDigits", "0") => number.is_integer = true,
            _ => {
                let problem = format!(
                    "the option `{:.60}: {value:.60}` of `NUMBER`; lorepack supports only `type: \
                     \"ordinal\"` and `maximumFractionDigits: 0`",
                    name.text
                );
                return Err(Unmapped(name.place, problem));
            }
        }
    }
    match variable(id.name, scope)? {
        Value::Variable(_) => Ok(Value::NumberVariable(number)),
        missing @ Value::Missing(_) => Ok(missing),
        fixed @ Value::Number(_) if !number.is_integer => Ok(fixed),
        _ => {
            let problem = "`NUMBER` of a term's argument; write the argument as it is to be shown";
            Err(Unmapped(function.place, problem.to_owned()))
        }
    }
}
