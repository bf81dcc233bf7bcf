//! What queries and searches have in common.

use crate::owned::Hold;
use crate::status::{Failure, Result, Status};

/// A query or a search, whose every step takes it by value.
pub(crate) struct Builder<T> {
    state: Option<T>,
    /// What it borrows from, so it is dropped last.
    pub pack: Hold,
}

impl<T> Builder<T> {
    pub fn new(start: T, pack: Hold) -> Self {
        Self {
            state: Some(start),
            pack,
        }
    }

    pub fn change(&mut self, step: impl FnOnce(T) -> T) -> Result<&T> {
        self.state = self.state.take().map(step);
        self.get()
    }

    pub fn get(&self) -> Result<&T> {
        self.state.as_ref().ok_or_else(|| {
            Failure::new(Status::Internal, "an earlier fault has left this unusable")
        })
    }
}
