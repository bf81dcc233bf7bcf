//! How C# spells a model's names and types.

use heck::{ToLowerCamelCase, ToUpperCamelCase};
use lorepack::IntType;

use crate::Model;
use crate::model::Type;
use crate::names::{Scope, TypeNames};
use crate::text::{commented, indented};

/// What generated types have, or inherit, besides their fields.
#[rustfmt::skip]
const MEMBERS: [&str; 14] = [
    "Equals", "Finalize", "GetHashCode", "GetType", "MemberwiseClone", "ReferenceEquals", "ToString",
    "Any", "IsNull", "Paths", "Table", "Then", "Untyped", "Within",
];

pub(super) struct Speller<'m> {
    pub model: &'m Model,
    pub names: TypeNames<'m>,
}

impl<'m> Speller<'m> {
    pub fn new(model: &'m Model) -> Self {
        // No member can have the name of its type.
        let reserved = [&MEMBERS[..], &["Contract", "Enums", "Row", "Tables"]].concat();
        Self {
            model,
            names: TypeNames::new(model, &reserved, pascal_case),
        }
    }

    /// What reading a field gives.
    pub fn value(&self, ty: &Type) -> String {
        match ty {
            Type::Bool => "bool".to_owned(),
            Type::Int(int) => integer(*int).to_owned(),
            Type::F32 => "float".to_owned(),
            Type::F64 => "double".to_owned(),
            Type::String | Type::Text | Type::Json => "string".to_owned(),
            Type::Enum(name) | Type::Struct(name) | Type::Union(name) => {
                self.names.named(name).to_owned()
            }
            Type::Ref(name) => self.names.table(name).to_owned(),
            Type::List(element) => format!("L::PackList<{}>", self.value(element)),
            Type::Map(entry) => format!("L::PackMap<{}>", self.map_types(entry)),
            Type::Optional(inner) => format!("{}?", self.value(inner)),
        }
    }

    /// The expression that reads `cell`. Lambdas within lambdas need names of their own, which `depth` gives.
    pub fn read(&self, ty: &Type, cell: &str, depth: usize) -> String {
        let it = format!("it{depth}");
        let inner = |ty: &Type| self.read(ty, &it, depth + 1);
        match ty {
            Type::Bool => format!("{cell}.Truth"),
            Type::Int(IntType::U64) => format!("{cell}.Natural"),
            Type::Int(_) => format!("({}){cell}.Whole", self.value(ty)),
            Type::F32 => format!("(float){cell}.Real"),
            Type::F64 => format!("{cell}.Real"),
            Type::String | Type::Text | Type::Json => format!("{cell}.Text"),
            Type::Enum(name) => format!("Own::Enums.Read{}({cell}.Choice)", self.names.named(name)),
            Type::Struct(_) | Type::Union(_) => format!("new {}({cell}.Members)", self.value(ty)),
            Type::Ref(name) => {
                let place = self
                    .model
                    .tables
                    .keys()
                    .take_while(|table| *table != name)
                    .count();
                format!("new {}({cell}.Follow({place}))", self.value(ty))
            }
            Type::List(element) => format!(
                "{cell}.List<{}>({it} => {})",
                self.value(element),
                inner(element)
            ),
            Type::Map(entry) => {
                let (key, lookup, value) = (
                    inner(&entry[0]),
                    self.scalar(&entry[0], &it),
                    inner(&entry[1]),
                );
                format!(
                    "{cell}.Map<{}>({it} => {key}, {it} => {lookup}, {it} => {value})",
                    self.map_types(entry)
                )
            }
            Type::Optional(present) => {
                format!(
                    "{cell} is {{ IsNull: false }} {it} ? {} : default({})",
                    inner(present),
                    self.value(ty)
                )
            }
        }
    }

    /// The type in which a key, or a part of one, is given.
    pub fn key(&self, ty: &Type) -> String {
        self.value(self.model.key_type(ty))
    }

    /// The expression that makes a `Scalar` of `value`, which is given as a key is.
    pub fn scalar(&self, ty: &Type, value: &str) -> String {
        match self.model.key_type(ty) {
            Type::Enum(_) => format!("Own::Enums.Name({value})"),
            _ => value.to_owned(),
        }
    }

    /// The type of the path to a field, and the expression that makes one of its `text`.
    pub fn path(&self, ty: &Type, text: &str, depth: usize) -> (String, String) {
        let it = format!("it{depth}");
        let compared = |class| {
            (
                format!("L::{class}<{}>", self.value(ty)),
                format!(", {it} => {}", self.scalar(ty, &it)),
            )
        };
        let (class, arguments) = match ty {
            Type::List(inner) if is_words(inner) => ("L::TextListPath".to_owned(), String::new()),
            Type::Optional(inner) | Type::List(inner) => return self.path(inner, text, depth),
            Type::Bool => compared("ValuePath"),
            Type::Int(_) | Type::F32 | Type::F64 | Type::Enum(_) => compared("OrderedPath"),
            Type::String | Type::Text => ("L::TextPath".to_owned(), String::new()),
            Type::Json => ("L::FieldPath".to_owned(), String::new()),
            Type::Struct(_) | Type::Union(_) | Type::Ref(_) => {
                (format!("{}.Paths", self.value(ty)), String::new())
            }
            Type::Map(entry) => {
                let [key, value] = entry.each_ref().map(|ty| self.path(ty, &it, depth + 1));
                (
                    format!("L::EntryPaths<{}, {}>", key.0, value.0),
                    format!(", {it} => {}, {it} => {}", key.1, value.1),
                )
            }
        };
        (class, format!("new({text}{arguments})"))
    }

    fn map_types(&self, [key, value]: &[Type; 2]) -> String {
        format!(
            "{}, {}, {}",
            self.value(key),
            self.key(key),
            self.value(value)
        )
    }
}

fn integer(int: IntType) -> &'static str {
    match int {
        IntType::U8 => "byte",
        IntType::U16 => "ushort",
        IntType::U32 => "uint",
        IntType::U64 => "ulong",
        IntType::I8 => "sbyte",
        IntType::I16 => "short",
        IntType::I32 => "int",
        IntType::I64 => "long",
    }
}

fn is_words(ty: &Type) -> bool {
    if let Type::Optional(inner) = ty {
        is_words(inner)
    } else {
        matches!(ty, Type::String | Type::Text)
    }
}

/// An identifier for each of the members of the type `owner`.
pub(super) fn members<'n>(
    owner: &str,
    names: impl Iterator<Item = &'n str> + Clone,
) -> Vec<String> {
    let mut scope = Scope::new(&MEMBERS);
    scope.reserve(&[owner]);
    // `$row` keeps `Row` for itself.
    scope.reserve(if names.clone().any(|name| name == "$row") {
        &["Row"]
    } else {
        &[]
    });
    let mut named = scope
        .claim(names.clone().filter(|name| *name != "$row"), pascal_case)
        .into_iter();
    names
        .map(|name| {
            (name != "$row")
                .then(|| named.next())
                .flatten()
                .unwrap_or("Row".to_owned())
        })
        .collect()
}

/// An identifier for each of a method's parameters. With `@`, even a keyword is one.
pub(super) fn parameters<'n>(names: impl Iterator<Item = &'n str>) -> Vec<String> {
    let names = Scope::new(&[]).claim(names, |name| within_csharp(&name.to_lower_camel_case()));
    names.into_iter().map(|name| format!("@{name}")).collect()
}

pub(super) fn pascal_case(name: &str) -> String {
    within_csharp(&name.to_upper_camel_case())
}

/// C# takes no character past U+FFFF in an identifier.
fn within_csharp(name: &str) -> String {
    let spell = |it: char| {
        if it.len_utf16() == 1 {
            it.to_string()
        } else {
            format!("U{:x}", u32::from(it))
        }
    };
    name.chars().map(spell).collect()
}

pub(super) fn is_identifier(name: &str) -> bool {
    name.starts_with(|it: char| it.is_alphabetic() || it == '_')
        && name.chars().all(|it| it.is_alphanumeric() || it == '_')
}

/// A line of documentation that ends with a name.
pub(super) fn summary(words: &str, name: &str) -> String {
    let name = commented(name)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;");
    format!("/// <summary>{words} <c>{name}</c>.</summary>\n")
}

/// `heading`, and then `parts` between braces, with blank lines between them.
pub(super) fn block(heading: &str, parts: impl IntoIterator<Item = String>) -> String {
    format!(
        "{heading}\n{{\n{}\n}}",
        indented(&Vec::from_iter(parts).join("\n\n"), 4)
    )
}
