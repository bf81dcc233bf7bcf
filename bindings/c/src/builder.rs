//! What queries and searches have in common.

use crate::owned::PackGuard;
use crate::status::{Failure, Result, Status};

/// Lets C change a query or a search in place, although each of their methods takes `self` by
/// value.
pub(crate) struct Builder<T> {
    /// `None` only after a step has panicked.
    state: Option<T>,
    /// Keeps alive the pack that `state` borrows from. It is declared last, so it is dropped last.
    pub pack: PackGuard,
}

impl<T> Builder<T> {
    pub fn new(start: T, pack: PackGuard) -> Self {
        Self {
            state: Some(start),
            pack,
        }
    }

    /// Replaces the state with the result of `step`, and returns it.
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
