//! Sets of records that a game keeps and changes.

use lorepack::{Pack, Scalar};

use crate::arguments::{array, required, required_mut};
use crate::call::{call, call_into};
use crate::owned::into_owned;
use crate::status::Status;
use crate::table::Table;
use crate::value::{Value, scalars, with_key};

/// Some records of one table, such as the monsters that the player has met. It takes one bit for each record of the
/// table, and serves every language of its pack. It keeps the pack's data file open until it is freed.
pub struct RecordSet(pub(crate) lorepack::RecordSet);

/// Makes an empty set of a table's records, to be freed with `lorepack_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_record_set_new(
    table: *const Table,
    out: *mut *mut RecordSet,
) -> Status {
    unsafe {
        call_into(out, || {
            let set = lorepack::RecordSet::new(Table::resolve(table)?);
            Ok(into_owned(RecordSet(set), ()))
        })
    }
}

/// Makes the set of the records that have these `count` keys, which are given as for `lorepack_table_get_many`. A key
/// that the table lacks is skipped, since a saved game can name records that an update has removed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_record_set_from_keys(
    table: *const Table,
    keys: *const Value,
    count: usize,
    out: *mut *mut RecordSet,
) -> Status {
    unsafe {
        call_into(out, || {
            let table = Table::resolve(table)?;
            let key_len = table.key_fields().len();
            let values: Vec<Scalar<'_>> = scalars(keys, count.saturating_mul(key_len), "keys")?;
            let set = lorepack::RecordSet::from_keys(table, values.chunks(key_len))?;
            Ok(into_owned(RecordSet(set), ()))
        })
    }
}

/// Makes a new set with the same keys for another build of the pack, such as one from `lorepack_pack_newer`. Records
/// that the build lacks are left out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_record_set_for_pack(
    set: *const RecordSet,
    pack: *const Pack,
    out: *mut *mut RecordSet,
) -> Status {
    unsafe {
        call_into(out, || {
            let RecordSet(set) = required(set, "set")?;
            let pack = required(pack, "pack")?;
            Ok(into_owned(RecordSet(set.for_pack(pack)?), ()))
        })
    }
}

/// Adds the record whose key has these values. It gives false if the set has it already, or if the table lacks it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_record_set_insert(
    set: *mut RecordSet,
    key: *const Value,
    key_len: usize,
    out: *mut bool,
) -> Status {
    unsafe {
        call_into(out, || {
            let RecordSet(set) = required_mut(set, "set")?;
            let key = array(key, key_len, "key")?;
            with_key(key, |key| Ok(set.insert(key)?))
        })
    }
}

/// Removes the record whose key has these values. It gives false if the set did not have it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_record_set_remove(
    set: *mut RecordSet,
    key: *const Value,
    key_len: usize,
    out: *mut bool,
) -> Status {
    unsafe {
        call_into(out, || {
            let RecordSet(set) = required_mut(set, "set")?;
            let key = array(key, key_len, "key")?;
            with_key(key, |key| Ok(set.remove(key)?))
        })
    }
}

/// Whether the set has the record whose key has these values.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_record_set_contains(
    set: *const RecordSet,
    key: *const Value,
    key_len: usize,
    out: *mut bool,
) -> Status {
    unsafe {
        call_into(out, || {
            let RecordSet(set) = required(set, "set")?;
            let key = array(key, key_len, "key")?;
            with_key(key, |key| Ok(set.contains(key)?))
        })
    }
}

/// Removes every record.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_record_set_clear(set: *mut RecordSet) -> Status {
    call(|| {
        let RecordSet(set) = unsafe { required_mut(set, "set") }?;
        set.clear();
        Ok(())
    })
}

/// The number of records in the set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_record_set_len(set: *const RecordSet, out: *mut usize) -> Status {
    unsafe {
        call_into(out, || {
            let RecordSet(set) = required(set, "set")?;
            Ok(set.len())
        })
    }
}
