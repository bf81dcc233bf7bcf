use std::fmt;
use std::marker::PhantomData;

use super::Comparable;
use super::bind::{Bound, Misfit, Node, Typed};
use super::read::Place;
use crate::{Field, FieldKind, Result};

/// A list of `T`s, read one at a time. As an iterator, it gives those that are left.
#[derive(Clone)]
pub struct List<'p, T> {
    list: crate::List<'p>,
    place: Place<'p>,
    element: PhantomData<fn() -> T>,
}

impl<'p, T: Typed<'p>> List<'p, T> {
    /// Whether it has no elements.
    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    /// Element `index`, or `None` past the end.
    pub fn get(&self, index: usize) -> Result<Option<T>> {
        self.list.elements.clone().nth(index).map(|element| T::read(self.place_of(element)?)).transpose()
    }

    /// All the elements.
    pub fn to_vec(self) -> Result<Vec<T>> {
        self.collect()
    }
}

impl<'p, T> List<'p, T> {
    #[inline]
    fn at(place: Place<'p>) -> Result<Self> {
        Ok(Self { list: place.value()?, place, element: PhantomData })
    }

    #[inline]
    fn place_of(&self, element: u32) -> Result<Place<'p>> {
        Ok(Place { row: self.list.row_of(element)?, ..self.place.child(0) })
    }
}

impl<'p, T: Typed<'p>> Iterator for List<'p, T> {
    type Item = Result<T>;

    #[inline]
    fn next(&mut self) -> Option<Result<T>> {
        self.list.elements.next().map(|element| T::read(self.place_of(element)?))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.list.elements.size_hint()
    }
}

impl<'p, T: Typed<'p>> ExactSizeIterator for List<'p, T> {}

impl<'p, T: Typed<'p>> Typed<'p> for List<'p, T> {
    fn bind(field: &Field) -> Bound {
        let FieldKind::List { element, .. } = field.kind() else { return Err(Misfit::expected(field, "a list")) };
        Ok(Node::new(field, [Node::of::<T>(element)?]))
    }

    #[inline]
    fn read(place: Place<'p>) -> Result<Self> {
        Self::at(place)
    }
}

impl<T> fmt::Debug for List<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.list.fmt(f)
    }
}

/// A map from `K`s to `V`s. As an iterator, it gives the entries that are left, in key order.
#[derive(Clone)]
pub struct Map<'p, K, V>(List<'p, (K, V)>);

impl<'p, K: Typed<'p> + Comparable, V: Typed<'p>> Map<'p, K, V> {
    /// Whether it has no entries.
    pub fn is_empty(&self) -> bool {
        self.0.list.is_empty()
    }

    /// The value for `key`. A ref is given as its target's key.
    pub fn get(&self, key: K::Operand<'_>) -> Result<Option<V>> {
        let entry = crate::Map { entries: self.0.list.clone() }.find(&key.into())?;
        entry.map(|entry| self.0.place_of(entry)?.get(1)).transpose()
    }
}

impl<'p, K: Typed<'p>, V: Typed<'p>> Iterator for Map<'p, K, V> {
    type Item = Result<(K, V)>;

    fn next(&mut self) -> Option<Self::Item> {
        let entry = self.0.list.elements.next()?;
        Some(self.0.place_of(entry).and_then(|entry| Ok((entry.get(0)?, entry.get(1)?))))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.list.elements.size_hint()
    }
}

impl<'p, K: Typed<'p>, V: Typed<'p>> ExactSizeIterator for Map<'p, K, V> {}

impl<'p, K: Typed<'p>, V: Typed<'p>> Typed<'p> for Map<'p, K, V> {
    fn bind(field: &Field) -> Bound {
        let (FieldKind::Map { key, value }, Some(entry)) = (field.kind(), field.element()) else {
            return Err(Misfit::expected(field, "a map"));
        };
        let [key, value] = [
            Node::of::<K>(key).map_err(|it| it.within("key"))?,
            Node::of::<V>(value).map_err(|it| it.within("value"))?,
        ];
        Ok(Node::new(field, [Node::new(entry, [key, value])]))
    }

    fn read(place: Place<'p>) -> Result<Self> {
        List::at(place).map(Self)
    }
}

impl<K, V> fmt::Debug for Map<'_, K, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
