//! Packs and their languages.

use std::ffi::c_char;

use lorepack::Pack;

use crate::arguments::{Str, array, required};
use crate::call::{call, give};
use crate::file::File;
use crate::owned::own;
use crate::status::Status;

/// What a pack says of itself.
#[repr(C)]
pub struct PackInfo {
    /// Its name.
    pub name: Str,
    /// The tag of the language in which texts are read. It is empty if there is none.
    pub language: Str,
    /// The tag of the language that the others fall back on.
    pub default_language: Str,
    /// Its number of tables.
    pub table_count: usize,
}

/// A hash of the tables and values that all of a pack's targets share, texts aside.
#[repr(C)]
pub struct Fingerprint {
    /// 64 hexadecimal digits, as `lorepack info` prints them, and a NUL.
    pub digits: [c_char; 65],
}

impl From<Option<lorepack::Fingerprint>> for Fingerprint {
    fn from(fingerprint: Option<lorepack::Fingerprint>) -> Self {
        let text = fingerprint.map(|it| it.to_string()).unwrap_or_default();
        Self {
            digits: std::array::from_fn(|at| {
                text.as_bytes().get(at).map_or(0, |&digit| digit as c_char)
            }),
        }
    }
}

/// Strings, to be freed with `lorepack_free`.
#[repr(C)]
pub struct Strings {
    /// The first.
    pub items: *const Str,
    /// Their number.
    pub len: usize,
}

/// Opens a pack from its data file and any of its language files, in the default language if that is among them, and
/// else in the first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_pack_from_files(
    data: *const File,
    languages: *const *mut File,
    language_count: usize,
    out: *mut *mut Pack,
) -> Status {
    unsafe {
        give(out, || {
            let languages = array(languages, language_count, "languages")?.iter();
            let languages = languages
                .map(|&file| required(file, "languages").cloned())
                .collect::<Result<Vec<_>, _>>()?;
            Ok(own(
                Pack::from_files(required(data, "data")?.clone(), languages)?,
                (),
            ))
        })
    }
}

/// The same data in another of its languages. The two packs share their fields, and can be freed in any order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_pack_with_language(
    pack: *const Pack,
    tag: Str,
    out: *mut *mut Pack,
) -> Status {
    unsafe {
        give(out, || {
            Ok(own(
                required(pack, "pack")?.with_language(tag.read("tag")?)?,
                (),
            ))
        })
    }
}

/// Likewise, in the language whose file this is. The new pack keeps it among its languages.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_pack_with_language_file(
    pack: *const Pack,
    texts: *const File,
    out: *mut *mut Pack,
) -> Status {
    unsafe {
        give(out, || {
            Ok(own(
                required(pack, "pack")?.with_language_bytes(required(texts, "texts")?.clone())?,
                (),
            ))
        })
    }
}

/// Describes a pack.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_pack_info(pack: *const Pack, out: *mut PackInfo) -> Status {
    let describe = |pack: &Pack| PackInfo {
        name: Str::of(pack.name()),
        language: Str::of(pack.language().unwrap_or_default()),
        default_language: Str::of(pack.default_language()),
        table_count: pack.tables().len(),
    };
    unsafe { give(out, || required(pack, "pack").map(describe)) }
}

/// The tags of the languages that are installed in its folder, or that it was given as files.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_pack_languages(
    pack: *const Pack,
    out: *mut *mut Strings,
) -> Status {
    unsafe {
        give(out, || {
            Ok(own_strings(required(pack, "pack")?.languages()?))
        })
    }
}

/// The tags of all the languages that it was built with, installed or not. The list is empty for a pack from lorepack
/// 0.1.0, which does not record them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_pack_built_languages(
    pack: *const Pack,
    out: *mut *mut Strings,
) -> Status {
    unsafe {
        give(out, || {
            Ok(own_strings(
                required(pack, "pack")?
                    .built_languages()?
                    .unwrap_or_default(),
            ))
        })
    }
}

fn own_strings(strings: Vec<String>) -> *mut Strings {
    let items = Vec::from_iter(strings.iter().map(|string| Str::of(string)));
    own(
        Strings {
            items: items.as_ptr(),
            len: items.len(),
        },
        (items, strings),
    )
}

/// Its fingerprint. A client and a server that have the same one hold the same rules.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_pack_fingerprint(
    pack: *const Pack,
    out: *mut Fingerprint,
) -> Status {
    unsafe {
        give(out, || {
            Ok(Some(required(pack, "pack")?.fingerprint()?).into())
        })
    }
}

/// Gathers the words that completions and near spellings need, which would otherwise delay the first of them.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lorepack_pack_warm_up_search(pack: *const Pack) -> Status {
    call(|| Ok(unsafe { required(pack, "pack") }?.warm_up_search()?))
}
