//! Finds, once, the fields of a pack that generated code names, and checks their types.

#![allow(missing_docs, reason = "only generated code names these")]

use std::fmt;

use lorepack_format::blocks::Slot;
use lorepack_format::ordinal;

use super::read::Place;
use crate::{Error, Field, FieldKind, Key, Pack, Result};

/// A Rust type that fields can be read as.
pub trait Typed<'p>: Sized {
    const TAKES_NULL: bool = false;

    /// Checks the field's type, null aside.
    fn bind(field: &Field) -> Bound;

    fn read(place: Place<'p>) -> Result<Self>;

    #[inline]
    fn read_optional(place: Place<'p>) -> Result<Option<Self>> {
        place.ordinal().map(|_| Self::read(place)).transpose()
    }
}

/// A struct, or a table's record.
pub trait Fields<'p>: Copy {
    const MEMBERS: &'static [Member];

    fn at(place: Place<'p>) -> Self;
}

/// A table's record.
pub trait Row<'p>: Fields<'p> {
    const TABLE: &'static str;
    /// Its table's place among those that the binding was made with.
    const POSITION: usize;
    const KEY: &'static [&'static str];
    type Key<'k>: Key<'k>;
}

/// A field that generated code reads.
pub struct Member {
    name: &'static str,
    bind: fn(&Field) -> Bound,
}

pub const fn member<'p, T: Typed<'p>>(name: &'static str) -> Member {
    Member { name, bind: Node::of::<T> }
}

pub const fn variant<'p, T: Fields<'p>>(name: &'static str) -> (&'static str, &'static [Member]) {
    (name, T::MEMBERS)
}

pub type Bound = Result<Node, Misfit>;

/// Why a field is not what the code expects.
pub struct Misfit {
    /// The names on the way to it, the last first.
    path: Vec<&'static str>,
    problem: String,
}

impl Misfit {
    fn new(problem: impl Into<String>) -> Self {
        Self { path: Vec::new(), problem: problem.into() }
    }

    pub(super) fn expected(field: &Field, expected: impl fmt::Display) -> Self {
        Self::new(format!("has type {}, and the code expects {expected}", field.type_name()))
    }

    fn within(mut self, name: &'static str) -> Self {
        self.path.push(name);
        self
    }
}

/// A field, with what is within it in the order in which the code lists that.
pub struct Node {
    pub(super) field: Field,
    pub(super) slot: Slot,
    /// A struct's members, a list's element, or a union's tag and then its variants.
    pub(super) children: Box<[Node]>,
    /// For an enum, the rising ordinals of the values that the code knows, each with its place there.
    pub(super) choices: Box<[(u64, usize)]>,
}

impl Node {
    pub(super) fn new(field: &Field, children: impl Into<Box<[Self]>>) -> Self {
        Self { field: field.clone(), slot: *field.slot(), children: children.into(), choices: Box::default() }
    }

    pub(super) fn of<'p, T: Typed<'p>>(field: &Field) -> Bound {
        let node = T::bind(field)?;
        if field.is_optional() && !T::TAKES_NULL { Err(Misfit::expected(field, "no null")) } else { Ok(node) }
    }

    pub fn reference<'p, T: Row<'p>>(field: &Field) -> Bound {
        match field.kind() {
            FieldKind::Ref { table } if table == T::TABLE => Ok(Self::new(field, [])),
            _ => Err(Misfit::expected(field, format_args!("ref<{}>", T::TABLE))),
        }
    }

    pub fn structure<'p, T: Fields<'p>>(field: &Field) -> Bound {
        let FieldKind::Struct { fields, .. } = field.kind() else { return Err(Misfit::expected(field, "a struct")) };
        Self::with_members(field, fields.iter(), T::MEMBERS)
    }

    pub fn choice(field: &Field, names: &[&str]) -> Bound {
        let FieldKind::Enum { variants, .. } = field.kind() else { return Err(Misfit::expected(field, "an enum")) };
        let choice = |(position, name): (usize, &&str)| {
            let found = variants.iter().find(|variant| variant.name == *name);
            Ok((
                ordinal::from_i64(found.ok_or_else(|| Misfit::new(format!("has no value `{name}`")))?.number),
                position,
            ))
        };
        let mut choices = names.iter().enumerate().map(choice).collect::<Result<Box<[_]>, _>>()?;
        choices.sort_unstable();
        Ok(Self { choices, ..Self::new(field, []) })
    }

    pub fn union(field: &Field, tag: &'static str, known: &[(&'static str, &'static [Member])]) -> Bound {
        let FieldKind::Union { fields, alternatives, .. } = field.kind() else {
            return Err(Misfit::expected(field, "a union"));
        };
        let (true, FieldKind::Enum { variants, .. }) = (fields[0].name() == tag, fields[0].kind()) else {
            return Err(Misfit::new(MISSING).within(tag));
        };
        let names: Vec<&str> = known.iter().map(|(name, _)| *name).collect();
        let mut children = vec![Self::choice(&fields[0], &names).map_err(|misfit| misfit.within(tag))?];
        for (name, members) in known {
            let alternative = variants.iter().zip(alternatives).find(|(variant, _)| variant.name == *name);
            let own = alternative.iter().flat_map(|(_, it)| &it.fields).map(|&position| &fields[usize::from(position)]);
            children.push(Self::with_members(field, own, members)?);
        }
        Ok(Self::new(field, children))
    }

    pub fn table<'p, T: Row<'p>>(pack: &Pack) -> Result<Self> {
        let bound = match pack.table(T::TABLE) {
            Err(Error::UnknownTable { .. }) => Err(Misfit::new(MISSING)),
            Ok(table) if !table.key_fields().iter().map(Field::name).eq(T::KEY.iter().copied()) => {
                Err(Misfit::new(format!("is no longer keyed by {}", T::KEY.join(", "))))
            }
            table => Self::structure::<T>(table?.root()),
        };
        bound.map_err(|Misfit { path, problem }| {
            let path: Vec<&str> = [T::TABLE].into_iter().chain(path.into_iter().rev()).collect();
            Error::Misfit { field: path.join("."), problem }
        })
    }

    pub(super) fn with_members<'f>(
        parent: &Field,
        fields: impl Iterator<Item = &'f Field> + Clone,
        members: &[Member],
    ) -> Bound {
        let bind = |member: &Member| {
            let field = fields.clone().find(|field| field.name() == member.name).ok_or_else(|| Misfit::new(MISSING));
            field.and_then(member.bind).map_err(|misfit| misfit.within(member.name))
        };
        Ok(Self::new(parent, members.iter().map(bind).collect::<Result<Vec<_>, _>>()?))
    }
}

const MISSING: &str = "is missing";
