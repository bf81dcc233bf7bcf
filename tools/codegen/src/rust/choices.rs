//! The types of enums and unions. Each has a last variant for what a newer pack adds.

use heck::ToUpperCamelCase;
use lorepack::EnumValue;
use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

use super::spelling::{Speller, identifiers, shown};
use crate::model::{Union, numbers_with_unknown};
use crate::names::Scope;

fn variants<'n>(names: impl Iterator<Item = &'n String>) -> (Vec<Ident>, Scope) {
    let mut scope = Scope::new(&["Unknown", "ALL"]);
    (
        identifiers(
            &mut scope,
            names.map(String::as_str),
            str::to_upper_camel_case,
        ),
        scope,
    )
}

pub(super) fn enumeration(speller: &Speller<'_>, name: &str, values: &[EnumValue]) -> TokenStream {
    let numbers = numbers_with_unknown(values);
    let repr = numbers
        .iter()
        .any(|&number| i32::try_from(number).is_err())
        .then(|| quote!(#[repr(i64)]));
    let numbers = Vec::from_iter(numbers.into_iter().map(Literal::i64_unsuffixed));
    let (unknown, values) = (
        &numbers[values.len()],
        Vec::from_iter(values.iter().map(|value| &value.name)),
    );
    let (ty, (variants, _), count) = (
        speller.named(name),
        variants(values.iter().copied()),
        Literal::usize_unsuffixed(values.len()),
    );
    let (doc, docs) = (
        format!(" The enum {}.", shown(name)),
        values.iter().map(|value| format!(" {}", shown(value))),
    );
    quote! {
        #[doc = #doc]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #repr
        pub enum #ty {
            #(#[doc = #docs] #variants = #numbers,)*
            /// A value that the pack has gained since this code was generated.
            Unknown = #unknown,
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

pub(super) fn union(speller: &Speller<'_>, name: &str, union: &Union) -> TokenStream {
    let held = &union.variants;
    let (ty, (variants, mut scope)) = (speller.named(name), variants(held.iter().map(|it| &it.0)));
    let (names, structs): (Vec<_>, Vec<_>) = held
        .iter()
        .map(|(name, held)| (name, speller.named(held)))
        .unzip();
    let (doc, docs) = (
        format!(" The union {}.", shown(name)),
        names.iter().map(|name| format!(" {}", shown(name))),
    );
    let positions = (0..held.len()).map(Literal::usize_unsuffixed);
    let paths = speller.paths(&mut scope, &speller.model.filtered_fields(union));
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
