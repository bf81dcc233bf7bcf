//! From linked records to the bytes of the files.

mod data;
mod fingerprint;
mod hash_input;
mod language;
mod shape;
mod substring;

use lorepack_format::blocks::{BuiltLanguages, Definition, PackInfo, Target};
use lorepack_format::{FileKind, FileWriter, TooLarge, fold, names};
use rayon::prelude::*;

use crate::link::Linked;
use crate::{Error, PackFiles, Schema};

pub(crate) fn pack(
    schema: &Schema,
    target: Option<&str>,
    linked: &Linked,
    on_file: &(dyn Fn(&str) + Sync),
) -> Result<PackFiles, Error> {
    let finish = |file: FileWriter, kind, name: String| {
        let bytes = file.finish(kind);
        on_file(&name);
        bytes.map_err(|TooLarge(size)| Error::TooLarge { file: name, size })
    };
    let (tables, (shape, fingerprints)): (Vec<_>, _) = rayon::join(
        || {
            (0..linked.tables.len())
                .into_par_iter()
                .map(|table| data::table(linked, table))
                .collect()
        },
        || (shape::hash(linked), fingerprint::block(schema, linked)),
    );

    let (mut definitions, mut blocks, mut columns) =
        (Vec::new(), FileWriter::default(), Vec::new());
    for (table, layout) in tables.into_iter().zip(&linked.tables) {
        definitions.push((layout.name.as_str(), table.def));
        blocks.append(table.blocks);
        columns.extend(table.text_columns);
    }
    let (name, default_language) = (schema.name.clone(), schema.default_language.clone());
    let info = PackInfo {
        name,
        default_language,
        folding_version: fold::VERSION,
        shape,
    };
    let mut file = FileWriter::default();
    file.add(0, Definition::encode(&info, &definitions));
    file.add(0, fingerprints);
    file.add(
        0,
        BuiltLanguages::encode(
            schema
                .languages
                .iter()
                .map(|language| language.tag.as_str()),
        ),
    );
    target
        .into_iter()
        .for_each(|name| file.add(0, Target::encode(name)));
    file.append(blocks);
    let data = finish(file, FileKind::Data, names::DATA_FILE.to_owned())?;

    let encode_language = |tag: &String| {
        let file = language::file(schema, tag, shape, &columns);
        Ok((
            tag.clone(),
            finish(file, FileKind::Language, names::language_file(tag))?,
        ))
    };
    let languages = schema
        .languages
        .par_iter()
        .map(|it| encode_language(&it.tag))
        .collect::<Result<_, Error>>()?;
    Ok(PackFiles { data, languages })
}
