//! The types of tables' records, of structs and of unions.

use super::spelling::{Speller, block, members, parameters, summary};
use crate::model::{Field, Table, Union};
use crate::text::literal;

pub(super) fn table(
    speller: &Speller<'_>,
    place: usize,
    name: &str,
    Table { key, fields }: &Table,
) -> String {
    let ty = speller.names.table(name);
    let all = Vec::from_iter(
        fields
            .iter()
            .chain(key.iter().filter(|field| !fields.contains(field))),
    );
    let mut parts = properties(speller, ty, &all);

    let names = parameters(key.iter().map(|field| field.name.as_str()));
    let each = |spell: &dyn Fn(&Field, &str) -> String| {
        Vec::from_iter(
            key.iter()
                .zip(&names)
                .map(|(field, name)| spell(field, name)),
        )
        .join(", ")
    };
    let declared = each(&|field, name| format!("{} {name}", speller.key(&field.ty)));
    let given = each(&|field, name| speller.scalar(&field.ty, name));
    let (doc, name_text) = (summary("The table", name), literal(name));
    let lookups = format!(
        "internal Table(L::Binding binding) : base(binding, {place}, {name_text}, new Paths(\"\"), it => new {ty}(it)) {{ }}

/// <summary>The record with this key, if there is one.</summary>
public {ty}? Get({declared}) => Cast(Untyped.Get({given}));

/// <summary>The record with this key, which must be there.</summary>
public {ty} Require({declared}) => At(Untyped.Require({given}).Position);"
    );
    parts.extend([
        paths(speller, ty, &all),
        block(
            &format!("{doc}public sealed class Table : L::Table<{ty}, Paths>"),
            [lookups],
        ),
    ]);
    record(&summary("A record of the table", name), ty, parts)
}

pub(super) fn structure(speller: &Speller<'_>, name: &str, fields: &[Field]) -> String {
    let (ty, fields) = (speller.names.named(name), Vec::from_iter(fields));
    record(
        &summary("The struct", name),
        ty,
        [
            properties(speller, ty, &fields),
            vec![paths(speller, ty, &fields)],
        ]
        .concat(),
    )
}

pub(super) fn union(speller: &Speller<'_>, name: &str, union: &Union) -> String {
    let (ty, tag) = (speller.names.named(name), &union.tag);
    let casts = Vec::from_iter(union.variants.iter().map(|(name, _)| format!("as {name}")));
    let names = members(
        ty,
        [&tag.name].into_iter().chain(&casts).map(String::as_str),
    );
    let variant = |(place, ((name, held), property)): (usize, (&(String, String), &String))| {
        let (doc, held) = (
            summary("Its fields, if it is the variant", name),
            speller.names.named(held),
        );
        format!(
            "{doc}public {held}? {property} => place.Variant({place}) is {{ }} it ? new {held}(it) : default({held}?);"
        )
    };
    let mut parts = vec![property(speller, 0, tag, &names[0])];
    parts.extend(
        union
            .variants
            .iter()
            .zip(&names[1..])
            .enumerate()
            .map(variant),
    );
    parts.push(paths(speller, ty, &speller.model.filtered_fields(union)));
    record(&summary("The union", name), ty, parts)
}

fn record(doc: &str, ty: &str, parts: Vec<String>) -> String {
    let start = format!(
        "private readonly L::Place place;\n\ninternal {ty}(L::Place place) => this.place = place;"
    );
    let end = format!(
        "/// <summary>The same by names.</summary>
public global::Lorepack.Record Untyped => place.Record;

/// <summary>Whether the two are one and the same, in whatever language.</summary>
public static bool operator ==({ty} left, {ty} right) => left.Equals(right);
/// <summary>Whether they are not.</summary>
public static bool operator !=({ty} left, {ty} right) => !left.Equals(right);
/// <inheritdoc/>
public bool Equals({ty} other) => Untyped == other.Untyped;
/// <inheritdoc/>
public override bool Equals(object? obj) => obj is Own::{ty} other && Equals(other);
/// <inheritdoc/>
public override int GetHashCode() => Untyped.GetHashCode();
/// <inheritdoc/>
public override string ToString() => Untyped.ToString();"
    );
    let heading =
        format!("{doc}public readonly partial struct {ty} : global::System.IEquatable<{ty}>");
    block(&heading, [vec![start], parts, vec![end]].concat())
}

fn properties(speller: &Speller<'_>, ty: &str, fields: &[&Field]) -> Vec<String> {
    let names = members(ty, fields.iter().map(|field| field.name.as_str()));
    fields
        .iter()
        .zip(names)
        .enumerate()
        .map(|(place, (field, name))| property(speller, place, field, &name))
        .collect()
}

fn property(speller: &Speller<'_>, place: usize, field: &Field, name: &str) -> String {
    let read = match field.name.as_str() {
        "$row" => "(uint)place.Record.Position".to_owned(),
        _ => speller.read(&field.ty, &format!("place[{place}]"), 0),
    };
    let doc = summary("The field", &format!("{}: {}", field.name, field.written));
    format!("{doc}public {} {name} => {read};", speller.value(&field.ty))
}

/// The class that conditions and sorts start from.
fn paths(speller: &Speller<'_>, ty: &str, fields: &[&Field]) -> String {
    let start = "internal Paths(string text) : base(text) { }

/// <summary>One and the same value here meets all of the condition.</summary>
public L::Condition Any(global::System.Func<Paths, L::Condition> condition) => Within(condition(new Paths(\"\")));";
    let path = |(field, name): (&&Field, String)| {
        let (class, make) = speller.path(&field.ty, &format!("Then({})", literal(&field.name)), 0);
        format!(
            "{}public {class} {name} => {make};",
            summary("The path to", &field.name)
        )
    };
    let paths = fields
        .iter()
        .zip(members(ty, fields.iter().map(|field| field.name.as_str())))
        .map(path);
    let heading = "/// <summary>Its fields, for conditions and sorts.</summary>\npublic sealed class Paths : L::FieldPath";
    block(heading, [start.to_owned()].into_iter().chain(paths))
}
