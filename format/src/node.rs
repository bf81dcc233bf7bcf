//! A table's fields as a tree of nodes.

use std::collections::HashSet;
use std::fmt;
use std::ops::RangeInclusive;

use crate::blocks::Slot;
use crate::head::{HeadReader, HeadWriter};
use crate::{Result, ordinal};

/// How many levels of lists and structs may lie below a table.
pub const MAX_DEPTH: usize = 32;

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
    /// All of them, in the order of their codes.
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

    /// Whether it holds negative numbers.
    #[inline]
    pub fn is_signed(self) -> bool {
        self as u8 >= Self::I8 as u8
    }

    /// Its width.
    #[inline]
    pub fn bits(self) -> u32 {
        8 << (self as u8 % 4)
    }

    /// The numbers that it holds.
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
        write!(
            f,
            "{}{}",
            if self.is_signed() { 'i' } else { 'u' },
            self.bits()
        )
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

/// What one of a union's variants holds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variant {
    /// The name of its struct.
    pub structure: String,
    /// The positions of that struct's fields among the union's, in the struct's order.
    pub fields: Vec<u16>,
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
        /// Its values, by rising number.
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
    /// One of several structs. Its first field is the tag, an enum, and the others are those of all the structs.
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
    /// Whether its children are named fields that share its rows.
    #[inline]
    pub fn has_fields(&self) -> bool {
        matches!(self, Self::Struct | Self::Union { .. })
    }

    fn encode(&self, head: &mut HeadWriter) {
        let mut details = HeadWriter::default();
        let code: u8 = match self {
            Self::Bool => 0,
            Self::Int(int) => 1 + *int as u8,
            Self::F32 => 9,
            Self::F64 => 10,
            Self::String => 11,
            Self::Text { column } => {
                details.number(*column);
                12
            }
            Self::Enum { values } => {
                details.list(values, |details, variant| {
                    details.bytes(&variant.name);
                    details.number(ordinal::from_i64(variant.number));
                });
                13
            }
            Self::Ref { table } => {
                details.number(*table);
                14
            }
            Self::Struct => 15,
            Self::List {
                backref,
                is_map: false,
            } => {
                details.bytes(backref.as_deref().unwrap_or_default());
                16
            }
            Self::List { is_map: true, .. } => 17,
            Self::Union { variants } => {
                details.list(variants, |details, variant| {
                    details.bytes(&variant.structure);
                    details.list(&variant.fields, |details, position| {
                        details.number(*position)
                    });
                });
                18
            }
            Self::Json => 19,
            Self::Unknown => u8::MAX,
        };
        head.number(code);
        head.bytes(details.0);
    }

    fn decode(head: &mut HeadReader<'_>) -> Result<Self> {
        let (code, mut details): (usize, _) = (head.number()?, head.nested()?);
        Ok(match code {
            0 => Self::Bool,
            1..=8 => Self::Int(IntType::ALL[code - 1]),
            9 => Self::F32,
            10 => Self::F64,
            11 => Self::String,
            12 => Self::Text {
                column: details.number()?,
            },
            13 => Self::Enum {
                values: details.list(|details| {
                    Ok(EnumValue {
                        name: details.string()?,
                        number: ordinal::to_i64(details.number()?),
                    })
                })?,
            },
            14 => Self::Ref {
                table: details.number()?,
            },
            15 => Self::Struct,
            16 => Self::List {
                backref: Some(details.string()?).filter(|path| !path.is_empty()),
                is_map: false,
            },
            17 => Self::List {
                backref: None,
                is_map: true,
            },
            18 => Self::Union {
                variants: details.list(|details| {
                    Ok(Variant {
                        structure: details.string()?,
                        fields: details.list(HeadReader::number)?,
                    })
                })?,
            },
            19 => Self::Json,
            _ => Self::Unknown,
        })
    }
}

/// A table, a field, or the element of a list.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NodeDef {
    /// Its number in its table. A node's number is above those of all the nodes stored before it.
    pub number: u16,
    /// The field's name. Empty for a table and for a list's element.
    pub name: String,
    /// The name of its enum, struct or union, or of the table that it refers to. Otherwise empty.
    pub type_name: String,
    /// What it holds.
    pub kind: Kind,
    /// Whether its type allows null.
    pub optional: bool,
    /// Where rows keep it.
    pub slot: Slot,
    /// The fields of a struct or a union, or a list's one element.
    pub children: Vec<NodeDef>,
}

impl NodeDef {
    /// The number of the table whose node is this [`owner`](Self::owner).
    #[inline]
    pub fn table_of(owner: u32) -> u16 {
        (owner >> 16) as u16
    }

    /// The owner of the blocks about node `number` of `table`.
    pub fn owner(table: u16, number: u16) -> u32 {
        u32::from(table) << 16 | u32::from(number)
    }

    /// How many nodes share its rows from here down: itself, and those of any fields that it has.
    pub fn nodes_in_row(&self) -> u32 {
        1 + if self.kind.has_fields() {
            self.children.iter().map(Self::nodes_in_row).sum()
        } else {
            0
        }
    }

    pub(crate) fn encode(&self, outer: &mut HeadWriter) {
        let mut head = HeadWriter::default();
        head.number(self.number);
        head.bytes(&self.name);
        head.bytes(&self.type_name);
        self.kind.encode(&mut head);
        head.number(self.optional);
        self.slot.encode(&mut head);
        head.list(&self.children, |head, child| child.encode(head));
        outer.bytes(head.0);
    }

    /// `previous` is the number of the last node read, if any.
    pub(crate) fn decode(
        outer: &mut HeadReader<'_>,
        depth: usize,
        previous: &mut Option<u16>,
    ) -> Result<Self> {
        let mut head = outer.nested()?;
        let number = head.number()?;
        head.ensure(
            previous.replace(number) < Some(number) && number != u16::MAX,
            "the fields are not numbered in order",
        )?;
        head.ensure(depth <= MAX_DEPTH, "the fields are nested too deeply")?;
        let (name, type_name, kind) = (head.string()?, head.string()?, Kind::decode(&mut head)?);
        let (optional, slot) = (head.flag()?, Slot::decode(&mut head)?);
        let children = match kind {
            Kind::Struct | Kind::Union { .. } | Kind::List { .. } => {
                head.list(|head| Self::decode(head, depth + 1, previous))?
            }
            _ => Vec::new(),
        };
        head.ensure(
            can_have(&kind, &children),
            "a field's parts do not suit its type",
        )?;
        Ok(Self {
            number,
            name,
            type_name,
            kind,
            optional,
            slot,
            children,
        })
    }
}

fn can_have(kind: &Kind, children: &[NodeDef]) -> bool {
    // A field that was listed twice would be printed twice, and nested unions would then grow exponentially.
    let are_distinct_fields = |variant: &Variant| {
        let mut seen = HashSet::new();
        variant
            .fields
            .iter()
            .all(|&it| (1..children.len()).contains(&it.into()) && seen.insert(it))
    };
    match (kind, children) {
        (Kind::List { is_map: false, .. }, [_]) => true,
        (Kind::List { is_map: true, .. }, [entry]) => {
            entry.kind == Kind::Struct && entry.children.len() == 2
        }
        (
            Kind::Union { variants },
            [
                NodeDef {
                    kind: Kind::Enum { values },
                    ..
                },
                ..,
            ],
        ) => variants.len() == values.len() && variants.iter().all(are_distinct_fields),
        (Kind::List { .. } | Kind::Union { .. }, _) => false,
        _ => true,
    }
}
