//! Checks a pack against the code that `lorepack gen` wrote.

use lorepack::typed::support;
use lorepack::{Field, Pack};

use crate::arguments::{Str, required};
use crate::call::give;
use crate::owned::own;
use crate::status::Status;

/// A field that generated code names, or one of an enum's values.
#[repr(C)]
pub struct Node {
    /// For an enum's value, its number in this pack.
    pub number: i64,
    /// Null for an enum's value.
    pub field: *const Field,
    /// How many of the nodes that follow are its children, each of which is followed by its own.
    pub child_count: usize,
}

/// The root of each table that generated code names, each followed by all within it. Free it with `lorepack_free`.
#[repr(C)]
pub struct Nodes {
    /// The first.
    pub items: *const Node,
    /// Their number.
    pub len: usize,
}

/// For generated code: finds the fields that its `contract` names, or returns `LOREPACK_STATUS_MISFIT`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_pack_bind(
    pack: *const Pack,
    contract: Str,
    out: *mut *mut Nodes,
) -> Status {
    unsafe {
        give(out, || {
            let (pack, mut items) = (required(pack, "pack")?, Vec::new());
            for root in support::Node::bind(pack, contract.read("contract")?)? {
                flatten(pack, &root, &mut items)?;
            }
            Ok(own(
                Nodes {
                    items: items.as_ptr(),
                    len: items.len(),
                },
                items,
            ))
        })
    }
}

fn flatten(pack: &Pack, node: &support::Node, items: &mut Vec<Node>) -> lorepack::Result<()> {
    let numbers = node.numbers();
    items.push(Node {
        number: 0,
        field: node.field(pack)?,
        child_count: numbers.len() + node.children().len(),
    });
    items.extend(numbers.into_iter().map(|number| Node {
        number,
        field: std::ptr::null(),
        child_count: 0,
    }));
    node.children()
        .iter()
        .try_for_each(|child| flatten(pack, child, items))
}
