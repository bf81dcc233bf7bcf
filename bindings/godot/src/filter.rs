//! `LoreFilter`: a prepared filter, which prepares itself again for a newer build.

use std::sync::Arc;

use godot::prelude::*;
use lorepack::Prepared;

use crate::arguments::expected;
use crate::current::Current;
use crate::failure::Result;

#[derive(GodotClass)]
#[class(no_init, base = RefCounted)]
pub struct LoreFilter {
    current: Arc<Current>,
    table: String,
    text: String,
    prepared: Prepared,
    /// The build that `prepared` belongs to.
    build: u64,
}

impl LoreFilter {
    pub fn new(current: &Arc<Current>, table: &str, text: String) -> Result<Gd<Self>> {
        let build = current.build();
        let prepared = current.pack().table(table)?.prepare(&text)?;
        Ok(Gd::from_object(Self {
            current: Arc::clone(current),
            table: table.to_owned(),
            text,
            prepared,
            build,
        }))
    }

    fn prepared(&mut self) -> Result<Prepared> {
        let build = self.current.build();
        if self.build != build {
            self.prepared = self
                .current
                .pack()
                .table(&self.table)?
                .prepare(&self.text)?;
            self.build = build;
        }
        Ok(self.prepared.clone())
    }
}

/// What a script gave as a filter.
pub enum GivenFilter {
    Text(String),
    Prepared(Prepared),
}

impl GivenFilter {
    pub fn new(filter: &Variant) -> Result<Self> {
        if matches!(
            filter.get_type(),
            VariantType::STRING | VariantType::STRING_NAME
        ) {
            return Ok(Self::Text(filter.to_string()));
        }
        match filter.try_to::<Gd<LoreFilter>>() {
            Ok(mut filter) => Ok(Self::Prepared(filter.bind_mut().prepared()?)),
            Err(_) => Err(expected("a filter's text or a LoreFilter", filter)),
        }
    }
}
