//! How Rust spells a model's names and types.

use heck::{ToSnakeCase, ToUpperCamelCase};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote};
use syn::ext::IdentExt;

use crate::Model;
use crate::model::{Field, Type};
use crate::names::{Scope, TypeNames};

/// The names that the generated code uses for itself, and those that a `use data::*` should least hide.
const RESERVED: &[&str] = &[
    "Tables", "CONTRACT", "Self", "Option", "Some", "None", "Result", "Ok", "Err", "From", "AsRef",
    "Box", "String", "Vec",
];

pub(super) struct Speller<'m> {
    pub model: &'m Model,
    names: TypeNames<'m>,
}

impl<'m> Speller<'m> {
    pub fn new(model: &'m Model) -> Self {
        Self {
            model,
            names: TypeNames::new(model, RESERVED, str::to_upper_camel_case),
        }
    }

    pub fn table(&self, name: &str) -> Ident {
        Ident::new(self.names.table(name), Span::call_site())
    }

    pub fn named(&self, name: &str) -> Ident {
        Ident::new(self.names.named(name), Span::call_site())
    }

    /// What reading a field gives.
    pub fn value(&self, ty: &Type) -> TokenStream {
        match ty {
            Type::Bool => quote!(bool),
            Type::Int(int) => tokens(format_ident!("{int}")),
            Type::F32 => quote!(f32),
            Type::F64 => quote!(f64),
            Type::String | Type::Text | Type::Json => quote!(&'p str),
            Type::Enum(name) => tokens(self.named(name)),
            Type::Struct(name) | Type::Union(name) => borrowing(self.named(name)),
            Type::Ref(name) => borrowing(self.table(name)),
            Type::List(element) => {
                let element = self.value(element);
                quote!(typed::List<'p, #element>)
            }
            Type::Map(entry) => {
                let [key, value] = entry.each_ref().map(|ty| self.value(ty));
                quote!(typed::Map<'p, #key, #value>)
            }
            Type::Optional(inner) => {
                let inner = self.value(inner);
                quote!(Option<#inner>)
            }
        }
    }

    /// What a lookup takes for a field of a key.
    pub fn key(&self, ty: &Type) -> TokenStream {
        match self.model.key_type(ty) {
            Type::String => quote!(&'k str),
            ty => self.value(ty),
        }
    }

    /// A constant for each of `fields`. `scope` has their type's other members.
    pub fn paths(&self, scope: &mut Scope, fields: &[&Field]) -> TokenStream {
        // Each is named after its field's method, so that the two match however names were told apart.
        let methods = methods(&mut Scope::new(&[]), fields)
            .into_iter()
            .map(|method| method.unraw().to_string());
        let constant_of = |method: &str| match method.to_uppercase() {
            caseless if caseless == method => caseless + "_PATH",
            upper => upper,
        };
        let names = identifiers(
            scope,
            Vec::from_iter(methods).iter().map(String::as_str),
            constant_of,
        );
        let constant = |(Field { name, ty, .. }, constant): (&Field, Ident)| {
            let (doc, end) = (
                format!(" {}, for filters and sorts.", shown(name)),
                self.end_of_path(ty),
            );
            let arity = has_many(ty).then(|| quote!(, typed::Many));
            quote!(#[doc = #doc] pub const #constant: typed::Path<Self, #end #arity> = typed::Path::new(#name);)
        };
        fields.iter().copied().zip(names).map(constant).collect()
    }

    fn end_of_path(&self, ty: &Type) -> TokenStream {
        match ty {
            Type::Optional(inner) | Type::List(inner) => self.end_of_path(inner),
            Type::Text => quote!(lorepack::Text<'p>),
            Type::Json => quote!(()),
            Type::Map(entry) => {
                let [key, value] = entry.each_ref().map(|ty| self.end_of_path(ty));
                quote!(typed::Entry<#key, #value>)
            }
            _ => self.value(ty),
        }
    }
}

/// If the last of `fields` is `$row`, it keeps `row` for itself.
pub(super) fn methods(scope: &mut Scope, fields: &[&Field]) -> Vec<Ident> {
    let (row, named): (Vec<&str>, Vec<&str>) = fields
        .iter()
        .map(|field| field.name.as_str())
        .partition(|name| *name == "$row");
    let row = identifiers(scope, row, str::to_snake_case);
    // The prelude's methods that take `self` by value would be found before ours.
    scope.reserve(&["into", "try_into"]);
    scope.reserve(if row.is_empty() { &[] } else { &["row"] });
    [identifiers(scope, named, str::to_snake_case), row].concat()
}

fn has_many(ty: &Type) -> bool {
    if let Type::Optional(inner) = ty {
        has_many(inner)
    } else {
        matches!(ty, Type::List(_) | Type::Map(_))
    }
}

fn tokens(name: Ident) -> TokenStream {
    quote!(#name)
}

fn borrowing(name: Ident) -> TokenStream {
    quote!(#name<'p>)
}

/// A distinct identifier for each of `names`, raw if it is a keyword.
pub(super) fn identifiers<'n>(
    scope: &mut Scope,
    names: impl IntoIterator<Item = &'n str>,
    recase: fn(&str) -> String,
) -> Vec<Ident> {
    scope.reserve(&["self", "Self", "super", "crate"]);
    // syn does not know the keyword that the edition of 2024 added.
    let is_keyword = |name: &str| name == "gen" || syn::parse_str::<Ident>(name).is_err();
    let span = Span::call_site();
    let spell = |name: String| {
        if is_keyword(&name) {
            Ident::new_raw(&name, span)
        } else {
            Ident::new(&name, span)
        }
    };
    scope.claim(names, recase).into_iter().map(spell).collect()
}

/// A name for a doc comment, in which it stays one line of plain text.
pub(super) fn shown(name: &str) -> String {
    format!("`{}`", name.escape_debug().to_string().replace('`', "'"))
}
