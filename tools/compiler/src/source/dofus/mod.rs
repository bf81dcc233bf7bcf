//! The files of Dofus 2: `.d2o`, a table with the definitions of its classes, and `.d2i`, a
//! language's texts.

mod classes;
mod cursor;
pub(crate) mod d2i;
pub(crate) mod d2o;

pub(crate) use classes::{Class, Classes, Declared};
