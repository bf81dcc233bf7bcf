//! Enums, each with a last value for what a newer pack adds.

use heck::ToUpperCamelCase;
use lorepack::EnumValue;

use super::reserved;
use super::spelling::{Speller, comment, literal};
use crate::model::numbers_with_unknown;
use crate::names::Scope;

/// The identifier of each of an enum's values.
pub(super) fn members(values: &[EnumValue]) -> Vec<String> {
    let mut scope = Scope::new(reserved::CAPITALIZED_MACROS);
    scope.reserve(&["Unknown"]);
    let names = values.iter().map(|value| value.name.as_str());
    scope.claim(names, str::to_upper_camel_case)
}

/// The enum, and the two functions that the library finds by their argument's type.
pub(super) fn definition(speller: &Speller<'_>, name: &str, values: &[EnumValue]) -> String {
    let ty = speller.names.named(name);
    let mut enumerators = String::new();
    let mut cases = String::new();
    let mut all = String::new();
    for (value, member) in values.iter().zip(members(values)) {
        enumerators += &format!("    {member} = {},\n", integer(value.number));
        cases += &format!(
            "    case {ty}::{member}: return {};\n",
            literal(&value.name)
        );
        all += &format!("        {ty}::{member},\n");
    }
    let unknown = integer(numbers_with_unknown(values)[values.len()]);
    let doc = comment("The enum", name);
    format!(
        "{doc}enum class {ty} : ::std::int64_t {{
{enumerators}    // A value that the pack has gained since this code was generated.
    Unknown = {unknown},
}};

// Its name in the manifest. That of `Unknown` is empty.
constexpr ::std::string_view name_of({ty} value) {{
    switch (value) {{
{cases}    case {ty}::Unknown: break;
    }}
    return \"\";
}}

inline const ::std::vector<{ty}> &values_of({ty}) {{
    static const ::std::vector<{ty}> all = {{
{all}    }};
    return all;
}}
"
    )
}

fn integer(number: i64) -> String {
    // C++ reads this one as the negation of a number that is too large.
    if number == i64::MIN {
        return "INT64_MIN".to_owned();
    }
    number.to_string()
}
