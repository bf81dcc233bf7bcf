//! The types that a field can have, and how the definition stores them.

use std::fmt;
use std::ops::RangeInclusive;

use crate::head::{HeadReader, HeadWriter};
use crate::{Result, ordinal};

/// The number that stands for each [`Kind`] in a file.
mod code {
    pub const BOOL: usize = 0;
    /// The integer types take the codes from here to `LAST_INT`, in the order of `IntType::ALL`.
    pub const FIRST_INT: usize = 1;
    pub const LAST_INT: usize = 8;
    pub const F32: usize = 9;
    pub const F64: usize = 10;
    pub const STRING: usize = 11;
    pub const TEXT: usize = 12;
    pub const ENUM: usize = 13;
    pub const REF: usize = 14;
    pub const STRUCT: usize = 15;
    pub const LIST: usize = 16;
    pub const MAP: usize = 17;
    pub const UNION: usize = 18;
    pub const JSON: usize = 19;
    /// No kind has this code, so it decodes as `Kind::Unknown`.
    pub const UNKNOWN: usize = 255;
}

/// An integer type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[allow(missing_docs, reason = "named as in Rust")]
pub enum IntType {
    U8,
    U16,
    U32,
    U64,
    I8,
    I16,
    I32,
    I64,
}

impl IntType {
    /// All the integer types, in the order of their codes.
    pub const ALL: [Self; 8] = [
        Self::U8,
        Self::U16,
        Self::U32,
        Self::U64,
        Self::I8,
        Self::I16,
        Self::I32,
        Self::I64,
    ];

    /// Whether the type holds negative numbers.
    #[inline]
    pub fn is_signed(self) -> bool {
        self as u8 >= Self::I8 as u8
    }

    /// The type's width in bits.
    #[inline]
    pub fn bits(self) -> u32 {
        match self {
            Self::U8 | Self::I8 => 8,
            Self::U16 | Self::I16 => 16,
            Self::U32 | Self::I32 => 32,
            Self::U64 | Self::I64 => 64,
        }
    }

    /// The numbers that the type holds.
    #[inline]
    pub fn range(self) -> RangeInclusive<i128> {
        let min = if self.is_signed() {
            -(1 << (self.bits() - 1))
        } else {
            0
        };
        min..=min + (1 << self.bits()) - 1
    }

    /// What is added to a number to give its ordinal.
    #[inline]
    pub fn bias(self) -> i128 {
        if self.is_signed() {
            ordinal::from_i64(0).into()
        } else {
            0
        }
    }
}

impl fmt::Display for IntType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let prefix = if self.is_signed() { 'i' } else { 'u' };
        write!(f, "{prefix}{}", self.bits())
    }
}

/// One of an enum's values.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EnumValue {
    /// Its name.
    pub name: String,
    /// Its number, or its position if the enum gives no numbers.
    pub number: i64,
}

impl EnumValue {
    fn encode(&self, head: &mut HeadWriter) {
        head.bytes(&self.name);
        head.number(ordinal::from_i64(self.number));
    }

    fn decode(head: &mut HeadReader<'_>) -> Result<Self> {
        let name = head.string()?;
        let number = ordinal::to_i64(head.number()?);
        Ok(Self { name, number })
    }
}

/// What one of a union's variants holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variant {
    /// The name of its struct.
    pub structure: String,
    /// The positions of that struct's fields among the union's, in the struct's order.
    pub fields: Vec<u16>,
}

impl Variant {
    fn encode(&self, head: &mut HeadWriter) {
        head.bytes(&self.structure);
        head.list(&self.fields, |head, position| head.number(*position));
    }

    fn decode(head: &mut HeadReader<'_>) -> Result<Self> {
        let structure = head.string()?;
        let fields = head.list(HeadReader::number)?;
        Ok(Self { structure, fields })
    }
}

/// What a field holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    /// True or false.
    Bool,
    /// An integer.
    Int(IntType),
    /// A 32-bit float.
    F32,
    /// A 64-bit float.
    F64,
    /// A string that is the same in every language.
    String,
    /// A translated text.
    Text {
        /// The number of its column in the language files.
        column: u32,
    },
    /// One of a fixed set of names.
    Enum {
        /// The enum's values, by ascending number.
        values: Vec<EnumValue>,
    },
    /// A record of some table.
    Ref {
        /// That table's number.
        table: u16,
    },
    /// Named fields.
    Struct,
    /// Any number of elements of one type.
    List {
        /// For a backref, the path that it reverses.
        backref: Option<String>,
        /// Whether it is a map: its elements are structs of a key and a value, in key order.
        is_map: bool,
    },
    /// One of several structs. The first child is the tag, an enum, and the other children are the
    /// fields of all the structs.
    Union {
        /// One for each of the tag's values, in the same order.
        variants: Vec<Variant>,
    },
    /// Any JSON value, as text.
    Json,
    /// A type from a later version of the format.
    Unknown,
}

impl Kind {
    /// Whether it is an integer or a float.
    pub fn is_number(&self) -> bool {
        matches!(self, Self::Int(_) | Self::F32 | Self::F64)
    }

    /// Whether its children are named fields that share its rows.
    #[inline]
    pub fn has_fields(&self) -> bool {
        matches!(self, Self::Struct | Self::Union { .. })
    }

    /// Writes the kind's code, and then its details as a nested head. A reader that does not know
    /// the code can thus skip the details.
    pub(crate) fn encode(&self, head: &mut HeadWriter) {
        head.number(self.code() as u64);
        head.bytes(self.encode_details().0);
    }

    fn code(&self) -> usize {
        match self {
            Self::Bool => code::BOOL,
            Self::Int(int) => code::FIRST_INT + *int as usize,
            Self::F32 => code::F32,
            Self::F64 => code::F64,
            Self::String => code::STRING,
            Self::Text { .. } => code::TEXT,
            Self::Enum { .. } => code::ENUM,
            Self::Ref { .. } => code::REF,
            Self::Struct => code::STRUCT,
            Self::List { is_map: false, .. } => code::LIST,
            Self::List { is_map: true, .. } => code::MAP,
            Self::Union { .. } => code::UNION,
            Self::Json => code::JSON,
            Self::Unknown => code::UNKNOWN,
        }
    }

    fn encode_details(&self) -> HeadWriter {
        let mut details = HeadWriter::default();
        match self {
            Self::Text { column } => details.number(*column),
            Self::Enum { values } => details.list(values, |head, value| value.encode(head)),
            Self::Ref { table } => details.number(*table),
            Self::List {
                backref,
                is_map: false,
            } => details.bytes(backref.as_deref().unwrap_or_default()),
            Self::Union { variants } => {
                details.list(variants, |head, variant| variant.encode(head))
            }
            _ => {}
        }
        details
    }

    pub(crate) fn decode(head: &mut HeadReader<'_>) -> Result<Self> {
        let code: usize = head.number()?;
        let mut details = head.nested()?;
        let kind = match code {
            code::BOOL => Self::Bool,
            code::FIRST_INT..=code::LAST_INT => Self::Int(IntType::ALL[code - code::FIRST_INT]),
            code::F32 => Self::F32,
            code::F64 => Self::F64,
            code::STRING => Self::String,
            code::TEXT => Self::Text {
                column: details.number()?,
            },
            code::ENUM => Self::Enum {
                values: details.list(EnumValue::decode)?,
            },
            code::REF => Self::Ref {
                table: details.number()?,
            },
            code::STRUCT => Self::Struct,
            code::LIST => {
                let path = details.string()?;
                let backref = if path.is_empty() { None } else { Some(path) };
                Self::List {
                    backref,
                    is_map: false,
                }
            }
            code::MAP => Self::List {
                backref: None,
                is_map: true,
            },
            code::UNION => Self::Union {
                variants: details.list(Variant::decode)?,
            },
            code::JSON => Self::Json,
            _ => Self::Unknown,
        };
        Ok(kind)
    }
}
