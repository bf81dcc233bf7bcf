//! Enums, each with a last value for what a newer pack adds, and the class that reads and names them.

use lorepack::EnumValue;

use super::spelling::{Speller, block, pascal_case, summary};
use crate::model::numbers_with_unknown;
use crate::names::Scope;
use crate::text::literal;

pub(super) fn all(speller: &Speller<'_>) -> Vec<String> {
    let written = speller
        .model
        .enums
        .iter()
        .map(|(name, values)| enumeration(speller.names.named(name), name, values));
    let (mut types, methods): (Vec<_>, Vec<_>) = written.unzip();
    types.push(block(
        "/// <summary>The names of the enums' values.</summary>\npublic static class Enums",
        methods,
    ));
    types
}

/// Its declaration, and its methods.
fn enumeration(ty: &str, name: &str, values: &[EnumValue]) -> (String, String) {
    let members =
        Scope::new(&["Unknown"]).claim(values.iter().map(|value| value.name.as_str()), pascal_case);
    let lines = |line: &dyn Fn(usize, &EnumValue, &str) -> String| {
        String::from_iter(
            values
                .iter()
                .zip(&members)
                .enumerate()
                .map(|(at, (value, member))| line(at, value, member)),
        )
    };
    let numbers = numbers_with_unknown(values);
    let base = if numbers.iter().all(|&number| i32::try_from(number).is_ok()) {
        ""
    } else {
        " : long"
    };
    let known = lines(&|_, value, member| {
        format!(
            "{}{member} = {},\n",
            summary("The value", &value.name),
            value.number
        )
    });
    let unknown = format!(
        "/// <summary>A value that the pack has gained since this code was generated.</summary>\nUnknown = {},",
        numbers[values.len()]
    );
    let declaration = block(
        &format!("{}public enum {ty}{base}", summary("The enum", name)),
        [known + &unknown],
    );

    let names =
        lines(&|_, value, member| format!("Own::{ty}.{member} => {},\n", literal(&value.name)))
            + "_ => \"\",";
    let doc = "/// <summary>Its name in the manifest. That of <c>Unknown</c> is empty.</summary>";
    let name = block(
        &format!("{doc}\npublic static string Name(this {ty} value) => value switch"),
        [names],
    );
    let choices = lines(&|at, _, member| format!("{at} => Own::{ty}.{member},\n"))
        + &format!("_ => Own::{ty}.Unknown,");
    let read = block(
        &format!("internal static {ty} Read{ty}(int choice) => choice switch"),
        [choices],
    );
    (declaration, format!("{name};\n\n{read};"))
}
