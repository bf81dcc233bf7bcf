use std::ops::Range;

use super::{Class, NULL, SCALARS, Type, VECTOR, Value};

/// An open `.d2o` file. Its records are decoded when they are asked for.
pub struct D2o {
    /// From the mark `D2O` on.
    bytes: Vec<u8>,
    /// By id, from 1.
    pub classes: Vec<Class>,
    /// Each record's key and offset.
    pub index: Vec<(i32, usize)>,
    /// Those of its search table.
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
        let bytes = if file.starts_with(b"D2O") {
            file
        } else {
            &file[12 + Cursor(&file[8..]).size()..]
        };
        let mut cursor = Cursor(&bytes[Cursor(&bytes[3..]).size()..]);
        let index = (0..cursor.size() / 8)
            .map(|_| (cursor.int(), cursor.size()))
            .collect();
        let mut classes: Vec<_> = (0..cursor.size())
            .map(|_| (cursor.int(), cursor.class()))
            .collect();
        classes.sort_by_key(|(id, _)| *id);

        let (search_table_len, mut blocks) = (cursor.0.len(), Vec::<Block>::new());
        if search_table_len > 0 {
            let mut directory = Cursor(cursor.sized());
            let first_block = bytes.len() - cursor.sized().len();
            while !directory.0.is_empty() {
                let (name, start, ty, _groups) = (
                    directory.string(),
                    first_block + directory.size(),
                    directory.ty(),
                    directory.int(),
                );
                blocks
                    .last_mut()
                    .into_iter()
                    .for_each(|before| before.place.end = start);
                blocks.push(Block {
                    name,
                    ty,
                    place: start..bytes.len(),
                });
            }
        }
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

    /// Each value in a block, with the keys of the records that have it. The blocks of objects and of vectors of
    /// vectors hold junk, and cannot be read.
    pub fn groups<'a>(
        &'a self,
        block: &'a Block,
    ) -> impl Iterator<Item = (Value, impl Iterator<Item = i32>)> {
        let mut cursor = Cursor(&self.bytes[block.place.clone()]);
        std::iter::from_fn(move || {
            let value = (!cursor.0.is_empty()).then(|| cursor.value(&block.ty, self))?;
            Some((
                value,
                cursor.sized().chunks_exact(4).map(|key| Cursor(key).int()),
            ))
        })
    }
}

struct Cursor<'a>(&'a [u8]);

impl<'a> Cursor<'a> {
    fn array<const N: usize>(&mut self) -> [u8; N] {
        self.take(N).try_into().unwrap()
    }

    fn take(&mut self, len: usize) -> &'a [u8] {
        let taken;
        (taken, self.0) = self.0.split_at(len);
        taken
    }

    fn int(&mut self) -> i32 {
        i32::from_be_bytes(self.array())
    }

    fn size(&mut self) -> usize {
        self.int().try_into().unwrap()
    }

    fn sized(&mut self) -> &'a [u8] {
        let len = self.size();
        self.take(len)
    }

    fn string(&mut self) -> String {
        let len = usize::from(u16::from_be_bytes(self.array()));
        String::from_utf8(self.take(len).to_vec()).unwrap()
    }

    fn class(&mut self) -> Class {
        let (name, _package) = (self.string(), self.string());
        Class {
            name,
            fields: (0..self.size())
                .map(|_| (self.string(), self.ty()))
                .collect(),
        }
    }

    fn ty(&mut self) -> Type {
        match self.int() {
            VECTOR => (self.string(), self.ty()).1.vector(),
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
            Type::Vector(element) => Value::Vector(
                (0..self.size())
                    .map(|_| self.value(element, file))
                    .collect(),
            ),
            Type::Object(_) => match self.int() {
                NULL => Value::Null,
                id => Value::Object(
                    id,
                    file.class(id)
                        .fields
                        .iter()
                        .map(|(_, ty)| self.value(ty, file))
                        .collect(),
                ),
            },
        }
    }
}
