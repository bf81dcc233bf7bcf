//! `LoreSet`: some of a table's records, which it carries over to a newer build by their keys.

use std::sync::Arc;

use godot::builtin::AnyArray;
use godot::prelude::*;
use lorepack::{RecordSet, Scalar};

use crate::current::Current;
use crate::failure::{Failure, Result};
use crate::{arguments, values};

#[derive(GodotClass)]
#[class(no_init, base = RefCounted)]
pub struct LoreSet {
    current: Arc<Current>,
    set: RecordSet,
    /// The build that `set` belongs to.
    build: u64,
}

impl LoreSet {
    pub fn new(current: &Arc<Current>, table: &str, keys: &AnyArray) -> Result<Gd<Self>> {
        let build = current.build();
        let mut created = Self {
            current: Arc::clone(current),
            set: RecordSet::new(current.pack().table(table)?),
            build,
        };
        for key in keys.iter_shared() {
            created.add(key)?;
        }
        Ok(Gd::from_object(created))
    }

    /// The records of the set that a script gave to a query or a search.
    pub fn records_of(given: &Option<Gd<Self>>) -> Result<RecordSet> {
        let Some(mut given) = given.clone() else {
            return Err(Failure("expected a LoreSet, and found null".to_owned()));
        };
        Ok(given.bind_mut().up_to_date()?.clone())
    }

    fn up_to_date(&mut self) -> Result<&mut RecordSet> {
        let build = self.current.build();
        if self.build != build {
            self.set = self.set.for_pack(&self.current.pack())?;
            self.build = build;
        }
        Ok(&mut self.set)
    }

    fn key(&self, key: &Variant) -> Result<Vec<Scalar<'static>>> {
        let pack = self.current.pack();
        arguments::key(&pack, pack.table(self.set.table_name())?, key)
    }
}

#[godot_api]
impl LoreSet {
    /// Returns whether the set changed.
    #[func]
    fn add(&mut self, key: Variant) -> Result<bool> {
        let key = self.key(&key)?;
        Ok(self.up_to_date()?.insert(key.as_slice())?)
    }

    /// Returns whether the set changed.
    #[func]
    fn erase(&mut self, key: Variant) -> Result<bool> {
        let key = self.key(&key)?;
        Ok(self.up_to_date()?.remove(key.as_slice())?)
    }

    #[func]
    fn has(&mut self, key: Variant) -> Result<bool> {
        let key = self.key(&key)?;
        Ok(self.up_to_date()?.contains(key.as_slice())?)
    }

    #[func]
    fn clear(&mut self) {
        self.set.clear();
    }

    #[func]
    fn size(&mut self) -> Result<i64> {
        Ok(self.up_to_date()?.len() as i64)
    }

    /// The keys of its records, as `new_set` takes them.
    #[func]
    fn keys(&mut self) -> Result<VarArray> {
        let pack = self.current.pack();
        let set = self.up_to_date()?;
        let mut keys = VarArray::new();
        for record in pack.table(set.table_name())?.all().within(set).rows()? {
            keys.push(&values::key(&pack, record?)?);
        }
        Ok(keys)
    }
}
