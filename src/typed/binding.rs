//! A pack that was checked against a contract. The generated `Tables` wraps it.

#![allow(missing_docs, reason = "only generated code names these")]

use std::fmt;
use std::sync::Arc;

use super::Table;
use super::node::Node;
use super::read::Row;
use crate::{Pack, Result};

/// A pack, and the root of each table that the code knows.
#[derive(Clone)]
pub struct Binding {
    pub(super) pack: Pack,
    pub(super) roots: Arc<[Node]>,
}

impl Binding {
    pub fn new(pack: Pack, contract: &str) -> Result<Self> {
        let roots = Node::bind(&pack, contract)?.into();
        Ok(Self { pack, roots })
    }

    pub fn pack(&self) -> &Pack {
        &self.pack
    }

    pub fn with_language(&self, tag: &str) -> Result<Self> {
        Ok(Self {
            pack: self.pack.with_language(tag)?,
            roots: Arc::clone(&self.roots),
        })
    }

    #[inline]
    pub fn table<'p, T: Row<'p>>(&'p self) -> Table<'p, T> {
        let root = &self.roots[T::POSITION];
        let table = self.pack.table_at(root.field.table_number());
        Table::new(self, root, table.expect("binding loaded the table"))
    }
}

impl fmt::Debug for Binding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.pack.fmt(f)
    }
}
