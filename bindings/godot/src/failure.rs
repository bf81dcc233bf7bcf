//! How an error reaches a script. GDScript has no exceptions, so a call that fails logs its error,
//! keeps the message for `LorePack.last_error`, and returns an empty value.

use std::cell::RefCell;

use godot::meta::error::{CallOutcome, ErrorToGodot};
use godot::prelude::*;

pub type Result<T> = std::result::Result<T, Failure>;

/// The message of an error.
pub struct Failure(pub String);

thread_local! {
    static LAST_ERROR: RefCell<String> = const { RefCell::new(String::new()) };
}

/// The message of the latest call that can fail. It is empty if that call succeeded.
pub fn last_error() -> String {
    LAST_ERROR.with_borrow(String::clone)
}

/// Logs the error of `result`, if any, and gives the value that the script gets.
pub fn report<T: Default>(result: Result<T>) -> T {
    match result {
        Ok(value) => {
            LAST_ERROR.with_borrow_mut(String::clear);
            value
        }
        Err(Failure(message)) => {
            godot_error!("lorepack: {message}");
            LAST_ERROR.set(message);
            T::default()
        }
    }
}

impl From<lorepack::Error> for Failure {
    fn from(error: lorepack::Error) -> Self {
        Self(error.to_string())
    }
}

impl<T: ToGodot + Default> ErrorToGodot<T> for Failure {
    type Mapped = T;

    fn result_to_godot(result: Result<T>) -> CallOutcome<T> {
        CallOutcome::Return(report(result))
    }
}
