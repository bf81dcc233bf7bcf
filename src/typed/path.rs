//! Filters whose fields and values the compiler checks.

use std::borrow::Cow;
use std::marker::PhantomData;
use std::ops::Not;

use crate::{FieldFilter, Filter, Scalar, Text, field};

/// The path from a record `R` to values of type `T`, such as `Item::LEVEL`.
///
/// If it goes through a list, a test passes if any of the values does. Null fails every test but
/// [`is_null`](Self::is_null) and [`ne`](Self::ne).
#[derive(Debug)]
pub struct Path<R, T, A = One> {
    pub(super) text: Cow<'static, str>,
    types: Marker<(R, T, A)>,
}

impl<R, T, A> Clone for Path<R, T, A> {
    fn clone(&self) -> Self {
        Self {
            text: self.text.clone(),
            types: PhantomData,
        }
    }
}

/// Names a type without owning one, so that `Send` and `Sync` do not depend on it.
type Marker<T> = PhantomData<fn() -> T>;

mod sealed {
    pub trait Arity {}

    impl Arity for super::One {}
    impl Arity for super::Many {}

    pub trait Searchable {}

    impl Searchable for &str {}
    impl Searchable for crate::Text<'_> {}
}

/// How many values a path leads to. Only a path to [`One`] can be sorted by. This trait is sealed.
pub trait Arity: sealed::Arity {
    /// The arity of this path followed by another.
    type Then<Next: Arity>: Arity;
}

/// A path that goes through no list.
#[derive(Debug)]
pub enum One {}

/// A path that goes through a list or a map.
#[derive(Debug)]
pub enum Many {}

impl Arity for One {
    type Then<Next: Arity> = Next;
}

impl Arity for Many {
    type Then<Next: Arity> = Self;
}

/// A type whose values a filter can name.
pub trait Comparable {
    /// The type in which a filter is given such a value. A ref is given as its target's key.
    type Operand<'a>: Into<Scalar<'a>>;
}

/// A type that a filter can also compare with `<`, `<=`, `>` and `>=`.
pub trait Ordered: Comparable {}

macro_rules! comparable {
    ($($ty:ty),*) => {$(impl Comparable for $ty { type Operand<'a> = Self; })*};
}

macro_rules! ordered {
    ($($ty:ty),*) => {$(comparable!($ty); impl Ordered for $ty {})*};
}

comparable!(bool);
ordered!(u8, u16, u32, u64, i8, i16, i32, i64, f32, f64);

impl Comparable for &str {
    type Operand<'a> = &'a str;
}

impl Ordered for &str {}

impl Comparable for Text<'_> {
    type Operand<'a> = &'a str;
}

/// An entry of a map, as filters see it.
#[derive(Clone, Debug)]
pub struct Entry<K, V>(Marker<(K, V)>);

impl<K, V> Entry<K, V> {
    /// Its key.
    pub const KEY: Path<Self, K> = Path::new("key");
    /// Its value.
    pub const VALUE: Path<Self, V> = Path::new("value");
}

impl<R, T, A: Arity> Path<R, T, A> {
    #[doc(hidden)]
    pub const fn new(name: &'static str) -> Self {
        Self {
            text: Cow::Borrowed(name),
            types: PhantomData,
        }
    }

    /// Goes on through a struct, a union or a ref:
    /// `Monster::DROPS.then(Drop::ITEM).then(Item::NAME)`.
    pub fn then<U, B: Arity>(self, next: Path<T, U, B>) -> Path<R, U, A::Then<B>> {
        Path {
            text: format!("{}.{}", self.text, next.text).into(),
            types: PhantomData,
        }
    }

    /// One and the same value here meets all of `condition`.
    pub fn any(self, condition: Condition<T>) -> Condition<R> {
        self.test(|path| path.any(condition.0))
    }

    /// It is null.
    pub fn is_null(self) -> Condition<R> {
        self.test(FieldFilter::is_null)
    }

    fn test(self, test: impl FnOnce(FieldFilter) -> Filter) -> Condition<R> {
        Condition(test(field(&self.text)), PhantomData)
    }
}

/// Defines methods that each call the method of [`FieldFilter`] with the same name.
macro_rules! comparisons {
    ($($(#[$doc:meta])* $name:ident),*) => {$(
        $(#[$doc])*
        pub fn $name(self, value: T::Operand<'_>) -> Condition<R> {
            self.test(|path| path.$name(Into::<Scalar<'_>>::into(value)))
        }
    )*};
}

impl<R, T: Comparable, A: Arity> Path<R, T, A> {
    comparisons!(
        /// It equals `value`, exactly also for a text.
        eq,
        /// No value here equals `value`, which is also true of null.
        ne
    );

    /// It equals one of `values`.
    pub fn one_of<'a>(self, values: impl IntoIterator<Item = T::Operand<'a>>) -> Condition<R> {
        self.test(|path| path.one_of(values.into_iter().map(Into::<Scalar<'a>>::into)))
    }
}

impl<R, T: Ordered, A: Arity> Path<R, T, A> {
    comparisons!(
        /// It is less than `value`.
        lt,
        /// It is `value` at most.
        le,
        /// It is more than `value`.
        gt,
        /// It is `value` at least.
        ge
    );
}

impl<R, T: Searchable, A: Arity> Path<R, T, A> {
    comparisons!(
        /// It contains `value`, whatever the case and accents.
        contains,
        /// It starts with `value`, whatever the case and accents.
        starts_with
    );
}

/// A string or a text. This trait is sealed.
pub trait Searchable: Comparable + sealed::Searchable {}

impl Searchable for &str {}

impl Searchable for Text<'_> {}

/// A condition on `R`s, which a [`Path`] starts. `!` negates it.
#[derive(Clone, Debug)]
pub struct Condition<R>(Filter, Marker<R>);

impl<R> Condition<R> {
    /// True where both are.
    pub fn and(self, other: Self) -> Self {
        Self(self.0.and(other.0), PhantomData)
    }

    /// True where either is.
    pub fn or(self, other: Self) -> Self {
        Self(self.0.or(other.0), PhantomData)
    }
}

impl<R> Not for Condition<R> {
    type Output = Self;

    fn not(self) -> Self {
        Self(!self.0, PhantomData)
    }
}

impl<R> From<Condition<R>> for Filter {
    fn from(condition: Condition<R>) -> Self {
        condition.0
    }
}
