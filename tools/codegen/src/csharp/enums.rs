//! Enums, each with a last value for what a newer pack adds, and the class that reads and names
//! them.

use lorepack::EnumValue;

use super::spelling::{Speller, block, pascal_case, summary};
use crate::model::numbers_with_unknown;
use crate::names::Scope;
use crate::text::literal;

/// Each enum's declaration, and then the class `Enums`.
pub(super) fn all(speller: &Speller<'_>) -> Vec<String> {
    let mut types = Vec::new();
    let mut methods = Vec::new();
    for (name, values) in &speller.model.enums {
        let ty = speller.names.named(name);
        let value_names = values.iter().map(|value| value.name.as_str());
        let members = Scope::new(&["Unknown"]).claim(value_names, pascal_case);
        types.push(declaration(ty, name, values, &members));
        methods.push(all_property(ty, name, &members));
        methods.push(name_method(ty, values, &members));
        methods.push(read_method(ty, &members));
    }
    let heading =
        "/// <summary>The enums' values and their names.</summary>\npublic static class Enums";
    types.push(block(heading, methods));
    types
}

/// `members` has the identifier of each of `values`.
fn declaration(ty: &str, name: &str, values: &[EnumValue], members: &[String]) -> String {
    let numbers = numbers_with_unknown(values);
    let fits_int = numbers.iter().all(|&number| i32::try_from(number).is_ok());
    let base = if fits_int { "" } else { " : long" };

    let mut body = String::new();
    for (value, member) in values.iter().zip(members) {
        body += &summary("The value", &value.name);
        body += &format!("{member} = {},\n", value.number);
    }
    body +=
        "/// <summary>A value that the pack has gained since this code was generated.</summary>\n";
    body += &format!("Unknown = {},", numbers[values.len()]);
    let doc = summary("The enum", name);
    block(&format!("{doc}public enum {ty}{base}"), [body])
}

/// The property that lists the values, without `Unknown`.
fn all_property(ty: &str, name: &str, members: &[String]) -> String {
    let mut values = Vec::new();
    for member in members {
        values.push(format!("Own::{ty}.{member},"));
    }
    let doc = summary("The values of", name);
    let list = format!("global::System.Collections.Generic.IReadOnlyList<Own::{ty}>");
    let heading = format!("{doc}public static {list} All{ty} {{ get; }} = new Own::{ty}[]");
    block(&heading, [values.join("\n")]) + ";"
}

/// The method that gives a value's name in the manifest.
fn name_method(ty: &str, values: &[EnumValue], members: &[String]) -> String {
    let mut arms = String::new();
    for (value, member) in values.iter().zip(members) {
        arms += &format!("Own::{ty}.{member} => {},\n", literal(&value.name));
    }
    arms += "_ => \"\",";
    let doc = "/// <summary>Its name in the manifest. That of <c>Unknown</c> is empty.</summary>";
    let heading = format!("{doc}\npublic static string Name(this {ty} value) => value switch");
    block(&heading, [arms]) + ";"
}

/// The method that gives the value at a position in the contract.
fn read_method(ty: &str, members: &[String]) -> String {
    let mut arms = String::new();
    for (position, member) in members.iter().enumerate() {
        arms += &format!("{position} => Own::{ty}.{member},\n");
    }
    arms += &format!("_ => Own::{ty}.Unknown,");
    let heading = format!("internal static {ty} Read{ty}(int choice) => choice switch");
    block(&heading, [arms]) + ";"
}
