//! Reads `.d2o` files as the game does.

use std::ops::Range;

use super::{Class, NULL, SCALARS, Type, VECTOR, Value};

/// An open `.d2o` file. Its records are decoded when they are asked for.
pub struct D2o {
    /// The file from the mark `D2O` on.
    bytes: Vec<u8>,
    /// The classes in the order of their ids, which start at 1.
    pub classes: Vec<Class>,
    /// Each record's key and offset.
    pub index: Vec<(i32, usize)>,
    /// The blocks of its search table.
    pub blocks: Vec<Block>,
    /// The size of that table.
    pub search_table_len: usize,
}

/// The part of a search table that is about one field.
pub struct Block {
    /// The path to the field.
    pub name: String,
    /// The type of its values.
    pub ty: Type,
    place: Range<usize>,
}

impl D2o {
    /// Reads all but the records and the search blocks.
    pub fn open(file: &[u8]) -> Self {
        let bytes = without_signature(file);
        let index_offset = Cursor(&bytes[3..]).size();
        let mut cursor = Cursor(&bytes[index_offset..]);

        let mut index = Vec::new();
        let record_count = cursor.size() / 8;
        for _ in 0..record_count {
            let key = cursor.int();
            let offset = cursor.size();
            index.push((key, offset));
        }

        let mut classes = Vec::new();
        let class_count = cursor.size();
        for _ in 0..class_count {
            let id = cursor.int();
            classes.push((id, cursor.class()));
        }
        classes.sort_by_key(|(id, _)| *id);

        let search_table_len = cursor.0.len();
        let blocks = search_blocks(cursor, bytes.len());
        let classes = classes.into_iter().map(|(_, class)| class).collect();
        Self {
            bytes: bytes.to_vec(),
            classes,
            index,
            blocks,
            search_table_len,
        }
    }

    /// The class with this id.
    pub fn class(&self, id: i32) -> &Class {
        &self.classes[id as usize - 1]
    }

    /// Decodes the record at an offset from the index.
    pub fn record(&self, offset: usize) -> Value {
        Cursor(&self.bytes[offset..]).value(&Type::Object(1), self)
    }

    /// Each value in a block, with the keys of the records that have it. The blocks of objects and
    /// of vectors of vectors hold junk, and cannot be read.
    pub fn groups<'a>(
        &'a self,
        block: &'a Block,
    ) -> impl Iterator<Item = (Value, impl Iterator<Item = i32>)> {
        let mut cursor = Cursor(&self.bytes[block.place.clone()]);
        std::iter::from_fn(move || {
            if cursor.0.is_empty() {
                return None;
            }
            let value = cursor.value(&block.ty, self);
            let keys = cursor.sized().chunks_exact(4).map(|key| Cursor(key).int());
            Some((value, keys))
        })
    }
}

/// A signed file starts with 8 bytes of header, the signature's length and the signature.
fn without_signature(file: &[u8]) -> &[u8] {
    if file.starts_with(b"D2O") {
        return file;
    }
    let signature_len = Cursor(&file[8..]).size();
    &file[12 + signature_len..]
}

/// Reads the directory of the search table that starts at `cursor`, if the file has one.
fn search_blocks(mut cursor: Cursor<'_>, file_len: usize) -> Vec<Block> {
    let mut blocks = Vec::<Block>::new();
    if cursor.0.is_empty() {
        return blocks;
    }
    let mut directory = Cursor(cursor.sized());
    let first_block = file_len - cursor.sized().len();
    while !directory.0.is_empty() {
        let name = directory.string();
        let start = first_block + directory.size();
        let ty = directory.ty();
        let _group_count = directory.int();
        // A block ends where the next one starts.
        if let Some(previous) = blocks.last_mut() {
            previous.place.end = start;
        }
        blocks.push(Block {
            name,
            ty,
            place: start..file_len,
        });
    }
    blocks
}

/// The bytes that are still to be read. All numbers are big-endian.
struct Cursor<'a>(&'a [u8]);

impl<'a> Cursor<'a> {
    fn array<const N: usize>(&mut self) -> [u8; N] {
        self.take(N).try_into().unwrap()
    }

    fn take(&mut self, len: usize) -> &'a [u8] {
        let (taken, rest) = self.0.split_at(len);
        self.0 = rest;
        taken
    }

    fn int(&mut self) -> i32 {
        i32::from_be_bytes(self.array())
    }

    fn size(&mut self) -> usize {
        self.int().try_into().unwrap()
    }

    /// Reads a length, and then that many bytes.
    fn sized(&mut self) -> &'a [u8] {
        let len = self.size();
        self.take(len)
    }

    fn string(&mut self) -> String {
        let len = usize::from(u16::from_be_bytes(self.array()));
        String::from_utf8(self.take(len).to_vec()).unwrap()
    }

    fn class(&mut self) -> Class {
        let name = self.string();
        let _package = self.string();
        let mut fields = Vec::new();
        for _ in 0..self.size() {
            let field_name = self.string();
            fields.push((field_name, self.ty()));
        }
        Class { name, fields }
    }

    fn ty(&mut self) -> Type {
        match self.int() {
            VECTOR => {
                let _type_name = self.string();
                self.ty().vector()
            }
            id @ 1.. => Type::Object(id),
            code => SCALARS[(-1 - code) as usize].clone(),
        }
    }

    fn value(&mut self, ty: &Type, file: &D2o) -> Value {
        match ty {
            Type::Int | Type::Text => Value::Int(self.int().into()),
            Type::Uint => Value::Int(u32::from_be_bytes(self.array()).into()),
            Type::Bool => Value::Bool(self.array() == [1]),
            Type::String => Value::String(self.string()),
            Type::Number => Value::Number(f64::from_be_bytes(self.array())),
            Type::Vector(element) => {
                let len = self.size();
                Value::Vector((0..len).map(|_| self.value(element, file)).collect())
            }
            Type::Object(_) => {
                let id = self.int();
                if id == NULL {
                    return Value::Null;
                }
                let fields = &file.class(id).fields;
                let values = fields.iter().map(|(_, ty)| self.value(ty, file));
                Value::Object(id, values.collect())
            }
        }
    }
}
