//! The state that a `LorePack` shares with its tables, queries, searches, filters and sets. They
//! look here each time they run, so a script can keep them across languages and builds.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use lorepack::Pack;

pub struct Current {
    pack: RefCell<Rc<Pack>>,
    /// How many newer builds have been taken. Prepared filters and sets belong to one build.
    build: Cell<u64>,
}

impl Current {
    pub fn new(pack: Pack) -> Rc<Self> {
        Rc::new(Self {
            pack: RefCell::new(Rc::new(pack)),
            build: Cell::new(0),
        })
    }

    pub fn pack(&self) -> Rc<Pack> {
        Rc::clone(&self.pack.borrow())
    }

    pub fn build(&self) -> u64 {
        self.build.get()
    }

    /// Takes the same data in another language.
    pub fn switch_language(&self, pack: Pack) {
        self.pack.replace(Rc::new(pack));
    }

    pub fn take_newer(&self, pack: Pack) {
        self.pack.replace(Rc::new(pack));
        self.build.set(self.build() + 1);
    }
}
