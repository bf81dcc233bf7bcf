//! The types of tables' records and of structs.

use proc_macro2::{Ident, Literal, TokenStream};
use quote::quote;

use super::spelling::{Speller, methods, shown};
use crate::model::{Field, Table};
use crate::names::Scope;

pub(super) fn table(
    speller: &Speller<'_>,
    position: usize,
    name: &str,
    Table { key, fields }: &Table,
) -> TokenStream {
    let (ty, position) = (speller.table(name), Literal::usize_unsuffixed(position));
    let row = key.first().filter(|field| !fields.contains(field));
    let common = with_fields(
        speller,
        &ty,
        &format!(" A record of the table {}.", shown(name)),
        fields,
        row,
    );
    let parts = key.iter().map(|field| speller.key(&field.ty));
    let key_type = match key.len() {
        1 => quote!(#(#parts)*),
        2..=4 => quote!((#(#parts),*)),
        _ => quote!(&'k [lorepack::Scalar<'k>]),
    };
    let as_ref_target = (key.len() == 1).then(|| {
        quote! {
            impl typed::Comparable for #ty<'_> {
                type Operand<'k> = #key_type;
            }
            impl<'p> support::Typed<'p> for #ty<'p> {
                #[inline]
                fn read(place: support::Place<'p>) -> Result<Self> {
                    place.follow()
                }
            }
        }
    });
    quote! {
        #common
        impl<'p> support::Row<'p> for #ty<'p> {
            const POSITION: usize = #position;
            type Key<'k> = #key_type;
            #[inline]
            fn at(place: support::Place<'p>) -> Self {
                Self(place)
            }
        }
        impl<'p> From<#ty<'p>> for lorepack::Record<'p> {
            fn from(record: #ty<'p>) -> Self {
                record.0.record::<#ty<'p>>()
            }
        }
        #as_ref_target
    }
}

pub(super) fn structure(speller: &Speller<'_>, name: &str, fields: &[Field]) -> TokenStream {
    let ty = speller.named(name);
    let common = with_fields(
        speller,
        &ty,
        &format!(" The struct {}.", shown(name)),
        fields,
        None,
    );
    quote! {
        #common
        impl<'p> support::Typed<'p> for #ty<'p> {
            #[inline]
            fn read(place: support::Place<'p>) -> Result<Self> {
                Ok(Self(place))
            }
        }
    }
}

/// `row` is the key of a table that is keyed by position.
fn with_fields(
    speller: &Speller<'_>,
    ty: &Ident,
    doc: &str,
    fields: &[Field],
    row: Option<&Field>,
) -> TokenStream {
    let (all, mut scope): (Vec<&Field>, _) = (fields.iter().chain(row).collect(), Scope::new(&[]));
    let methods = methods(&mut scope, &all);
    let paths = speller.paths(&mut scope, &all);
    let accessor = |(position, (field, method)): (usize, (&&Field, Ident))| {
        let (doc, value) = (
            format!(" {}: {}", shown(&field.name), shown(&field.written)),
            speller.value(&field.ty),
        );
        let at = Literal::usize_unsuffixed(position);
        let (output, body) = match field.ty.is_inline() {
            _ if position == fields.len() => (value, quote!(self.0.position())),
            true => (value, quote!(self.0.inline(#at))),
            false => (quote!(Result<#value>), quote!(self.0.get(#at))),
        };
        quote!(#[doc = #doc] #[inline] pub fn #method(&self) -> #output { #body })
    };
    let accessors = all.iter().zip(methods).enumerate().map(accessor);
    quote! {
        #[doc = #doc]
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct #ty<'p>(support::Place<'p>);
        impl<'p> #ty<'p> {
            #paths
            #(#accessors)*
        }
    }
}
