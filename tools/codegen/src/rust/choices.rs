//! The types of enums and unions. Each has a last variant for what a newer pack adds.

use heck::ToUpperCamelCase;
use lorepack::EnumValue;
use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

use super::spelling::{Speller, doc_name, identifiers};
use crate::model::{Union, numbers_with_unknown};
use crate::names::Scope;

/// The identifiers of the variants with these names.
fn variant_identifiers(scope: &mut Scope, names: &[&str]) -> Vec<Ident> {
    scope.reserve(&["Unknown", "ALL"]);
    identifiers(scope, names.iter().copied(), str::to_upper_camel_case)
}

pub(super) fn enumeration(speller: &Speller<'_>, name: &str, values: &[EnumValue]) -> TokenStream {
    let ty = speller.named(name);
    let doc = format!(" The enum {}.", doc_name(name));
    let names: Vec<&str> = values.iter().map(|value| value.name.as_str()).collect();
    let variants = variant_identifiers(&mut Scope::new(&[]), &names);
    let docs = names.iter().map(|name| format!(" {}", doc_name(name)));
    let count = Literal::usize_unsuffixed(values.len());

    let numbers = numbers_with_unknown(values);
    let fits_i32 = numbers.iter().all(|&number| i32::try_from(number).is_ok());
    let repr = if fits_i32 {
        quote!()
    } else {
        quote!(#[repr(i64)])
    };
    let numbers: Vec<Literal> = numbers.into_iter().map(Literal::i64_unsuffixed).collect();
    let unknown = &numbers[values.len()];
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
                    #(Self::#variants => #names,)*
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
    let ty = speller.named(name);
    let doc = format!(" The union {}.", doc_name(name));
    let mut names = Vec::new();
    let mut structs = Vec::new();
    for variant in &union.variants {
        names.push(variant.name.as_str());
        structs.push(speller.named(&variant.structure));
    }
    let docs = names.iter().map(|name| format!(" {}", doc_name(name)));
    let positions = (0..names.len()).map(Literal::usize_unsuffixed);

    // The variants and the paths' constants share one scope.
    let mut scope = Scope::new(&[]);
    let variants = variant_identifiers(&mut scope, &names);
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
