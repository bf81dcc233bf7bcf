//! Lists and maps whose elements have a known type.

use std::fmt;
use std::marker::PhantomData;
use std::ops::Range;

use super::Comparable;
use super::read::{Place, Typed};
use crate::Result;

/// A list of `T`s, read one at a time.
#[derive(Clone)]
pub struct List<'p, T> {
    list: crate::List<'p>,
    place: Place<'p>,
    element: PhantomData<fn() -> T>,
}

impl<'p, T: Typed<'p>> List<'p, T> {
    /// The number of elements.
    pub fn len(&self) -> usize {
        self.list.len()
    }

    /// Whether it has no elements.
    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    /// Element `index`, or `None` past the end.
    pub fn get(&self, index: usize) -> Result<Option<T>> {
        match self.list.element_at(index) {
            Some(element) => self.read_at(element).map(Some),
            None => Ok(None),
        }
    }

    /// The elements.
    #[inline]
    pub fn iter(&self) -> Iter<'p, T> {
        // The derived `clone` would need `T: Clone`.
        let copy = Self {
            list: self.list.clone(),
            ..*self
        };
        copy.into_iter()
    }

    /// All the elements at once.
    pub fn to_vec(&self) -> Result<Vec<T>> {
        self.iter().collect()
    }

    #[inline]
    fn read_at(&self, element: u32) -> Result<T> {
        T::read(Place {
            row: self.list.row_of(element)?,
            ..self.place.child(0)
        })
    }
}

impl<'p, T: Typed<'p>> Typed<'p> for List<'p, T> {
    #[inline]
    fn read(place: Place<'p>) -> Result<Self> {
        Ok(Self {
            list: place.value()?,
            place,
            element: PhantomData,
        })
    }
}

impl<'p, T: Typed<'p>> IntoIterator for List<'p, T> {
    type Item = Result<T>;
    type IntoIter = Iter<'p, T>;

    #[inline]
    fn into_iter(self) -> Iter<'p, T> {
        Iter {
            rest: self.list.elements.clone(),
            list: self,
        }
    }
}

impl<T> fmt::Debug for List<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.list.fmt(f)
    }
}

/// The elements of a [`List`], or the entries of a [`Map`].
#[derive(Clone, Debug)]
pub struct Iter<'p, T> {
    list: List<'p, T>,
    rest: Range<u32>,
}

impl<'p, T: Typed<'p>> Iterator for Iter<'p, T> {
    type Item = Result<T>;

    #[inline]
    fn next(&mut self) -> Option<Result<T>> {
        self.rest.next().map(|element| self.list.read_at(element))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.rest.size_hint()
    }
}

impl<'p, T: Typed<'p>> ExactSizeIterator for Iter<'p, T> {}

/// A map from `K`s to `V`s, read one entry at a time.
#[derive(Clone, Debug)]
pub struct Map<'p, K, V>(List<'p, (K, V)>);

impl<'p, K: Typed<'p> + Comparable, V: Typed<'p>> Map<'p, K, V> {
    /// The number of entries.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether it has no entries.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The value for `key`. A ref is given as its target's key.
    pub fn get(&self, key: K::Operand<'_>) -> Result<Option<V>> {
        let untyped = crate::Map {
            entries: self.0.list.clone(),
        };
        let Some(row) = untyped.find(&key.into())? else {
            return Ok(None);
        };
        let (_, value) = self.0.read_at(row)?;
        Ok(Some(value))
    }

    /// The entries, in key order.
    pub fn iter(&self) -> Iter<'p, (K, V)> {
        self.0.iter()
    }

    /// All the entries at once.
    pub fn to_vec(&self) -> Result<Vec<(K, V)>> {
        self.0.to_vec()
    }
}

impl<'p, K: Typed<'p>, V: Typed<'p>> IntoIterator for Map<'p, K, V> {
    type Item = Result<(K, V)>;
    type IntoIter = Iter<'p, (K, V)>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl<'p, K: Typed<'p>, V: Typed<'p>> Typed<'p> for Map<'p, K, V> {
    fn read(place: Place<'p>) -> Result<Self> {
        List::read(place).map(Self)
    }
}

/// A map's entry.
impl<'p, K: Typed<'p>, V: Typed<'p>> Typed<'p> for (K, V) {
    fn read(place: Place<'p>) -> Result<Self> {
        Ok((place.get(0)?, place.get(1)?))
    }
}
