//! Finds the arrays of a catalog again. A document's `{ "rat": ["Ratty", "Big Rat"] }` is loaded as
//! the entries `rat.0` and `rat.1`, but an alias field looks up `rat` and wants them all.

use super::{Address, Catalog};
use crate::node::Node;

impl Catalog {
    /// Whether any language has an array at `address`.
    pub fn has_array(&self, address: &Address) -> bool {
        self.entries.lists(&element_address(address, 0))
    }

    /// The texts in the array that `language` has at `address`. If several files have one there,
    /// this is the array of the first. Its entries count as used from now on.
    pub fn read_array(&self, address: &Address, language: usize) -> Vec<&Node> {
        let mut texts = Vec::new();
        let mut first_file = None;
        for index in 0.. {
            let element = self.entries.find(&element_address(address, index));
            let Some(entry) = element.and_then(|element| self.entries.get(language, element))
            else {
                break;
            };
            let file = entry.place.file();
            if *first_file.get_or_insert(file) != file {
                break;
            }
            entry.is_used.set(true);
            texts.extend(&entry.text);
        }
        texts
    }
}

fn element_address(array: &Address, index: usize) -> Address {
    Address {
        context: array.context.clone(),
        id: format!("{}.{index}", array.id),
    }
}
