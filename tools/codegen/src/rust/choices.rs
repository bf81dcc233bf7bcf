//! The types of enums and unions. Each has a last variant for what a newer pack adds.

use heck::ToUpperCamelCase;
use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

use super::spelling::{Speller, identifiers, shown};
use crate::model::{Field, Union};
use crate::names::Scope;

fn variants<'n>(names: impl Iterator<Item = &'n String>) -> (Vec<Ident>, Scope) {
    let mut scope = Scope::new(&["Unknown", "ALL"]);
    (identifiers(&mut scope, names.map(String::as_str), str::to_upper_camel_case), scope)
}

pub(super) fn enumeration(speller: &Speller<'_>, name: &str, values: &[String]) -> TokenStream {
    let (ty, (variants, _), count) =
        (speller.named(name), variants(values.iter()), Literal::usize_unsuffixed(values.len()));
    let (doc, docs) = (format!(" The enum {}.", shown(name)), values.iter().map(|value| format!(" {}", shown(value))));
    quote! {
        #[doc = #doc]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum #ty {
            #(#[doc = #docs] #variants,)*
            /// A value that the pack has gained since this code was generated.
            Unknown,
        }
        impl #ty {
            /// The values that this code knows.
            pub const ALL: [Self; #count] = [#(Self::#variants),*];
            /// Its name in the manifest. That of `Unknown` is empty.
            pub const fn name(self) -> &'static str {
                match self {
                    #(Self::#variants => #values,)*
                    Self::Unknown => "",
                }
            }
        }
        impl<'p> support::Typed<'p> for #ty {
            fn bind(field: &lorepack::Field) -> support::Bound {
                support::Node::choice(field, &Self::ALL.map(Self::name))
            }
            #[inline]
            fn read(place: support::Place<'p>) -> Result<Self> {
                Ok(place.choice().map_or(Self::Unknown, |known| Self::ALL[known]))
            }
        }
        impl From<#ty> for lorepack::Scalar<'_> {
            fn from(value: #ty) -> Self {
                value.name().into()
            }
        }
        impl typed::Comparable for #ty {
            type Operand<'k> = Self;
        }
        impl typed::Ordered for #ty {}
    }
}

pub(super) fn union(speller: &Speller<'_>, name: &str, Union { tag, variants: held }: &Union) -> TokenStream {
    let (ty, tag_name, (variants, mut scope)) = (speller.named(name), &tag.name, variants(held.iter().map(|it| &it.0)));
    let (names, structs): (Vec<_>, Vec<_>) = held.iter().map(|(name, held)| (name, speller.named(held))).unzip();
    let (doc, docs) = (format!(" The union {}.", shown(name)), names.iter().map(|name| format!(" {}", shown(name))));
    let positions = (0..held.len()).map(Literal::usize_unsuffixed);

    // Filters name the variants' fields as the union's own, where the variants agree on their type.
    let all: Vec<&Field> = held.iter().flat_map(|(_, structure)| &speller.model.structs[structure]).collect();
    let is_first_and_agreed = |(position, field): &(usize, &&Field)| {
        let mut namesakes = all.iter().enumerate().filter(|(_, other)| other.name == field.name);
        namesakes.all(|(other_position, other)| other_position >= *position && other.ty == field.ty)
    };
    let shared = all.iter().enumerate().filter(is_first_and_agreed).map(|(_, field)| *field);
    let paths = speller.paths(&mut scope, &Vec::from_iter([tag].into_iter().chain(shared)));
    quote! {
        #[doc = #doc]
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum #ty<'p> {
            #(#[doc = #docs] #variants(#structs<'p>),)*
            /// A variant that the pack has gained since this code was generated.
            Unknown,
        }
        impl<'p> #ty<'p> {
            #paths
        }
        impl<'p> support::Typed<'p> for #ty<'p> {
            fn bind(field: &lorepack::Field) -> support::Bound {
                support::Node::union(field, #tag_name, &[#(support::variant::<#structs<'p>>(#names)),*])
            }
            #[inline]
            fn read(place: support::Place<'p>) -> Result<Self> {
                Ok(match place.variant() {
                    #(Some((#positions, place)) => Self::#variants(#structs(place)),)*
                    _ => Self::Unknown,
                })
            }
        }
    }
}
