//! Checks a pack against the code that `lorepack gen` wrote.

use lorepack::typed::support;
use lorepack::{Field, Pack};

use crate::arguments::{Str, required};
use crate::call::call_into;
use crate::owned::into_owned;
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
        call_into(out, || {
            let pack = required(pack, "pack")?;
            let contract = contract.read("contract")?;
            let mut items = Vec::new();
            for root in support::Node::bind(pack, contract)? {
                flatten(pack, &root, &mut items)?;
            }
            let nodes = Nodes {
                items: items.as_ptr(),
                len: items.len(),
            };
            Ok(into_owned(nodes, items))
        })
    }
}

/// Appends `node` and its descendants in preorder. An enum's values count as its children.
fn flatten(pack: &Pack, node: &support::Node, items: &mut Vec<Node>) -> lorepack::Result<()> {
    let enum_numbers = node.numbers();
    items.push(Node {
        number: 0,
        field: node.field(pack)?,
        child_count: enum_numbers.len() + node.children().len(),
    });
    for number in enum_numbers {
        items.push(Node {
            number,
            field: std::ptr::null(),
            child_count: 0,
        });
    }
    for child in node.children() {
        flatten(pack, child, items)?;
    }
    Ok(())
}
