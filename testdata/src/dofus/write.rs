use super::{Class, NULL, SCALARS, Type, VECTOR, Value};

/// A `.d2o` file of `records` by key, with no search table.
pub fn d2o(classes: &[Class], records: &[(i32, Value)]) -> Vec<u8> {
    let (mut body, mut index) = (Vec::new(), Vec::new());
    for (key, record) in records {
        index.extend([key.to_be_bytes(), word(7 + body.len())].concat());
        body.extend(value(record));
    }
    let class = |(class, id): (&Class, usize)| {
        let fields = class
            .fields
            .iter()
            .flat_map(|(name, declared)| [string(name), ty(declared)].concat());
        [
            word(id).into(),
            string(&class.name),
            string("game"),
            word(class.fields.len()).into(),
            fields.collect(),
        ]
        .concat()
    };
    let definitions: Vec<u8> = classes.iter().zip(1..).flat_map(class).collect();
    [
        b"D2O",
        &word(7 + body.len())[..],
        &body,
        &sized(&index),
        &word(classes.len()),
        &definitions,
    ]
    .concat()
}

/// The same file behind a signature, which is not a true one.
pub fn signed(d2o: &[u8]) -> Vec<u8> {
    [&string("AKSF"), &[0, 1][..], &sized(&[0x5a; 128]), d2o].concat()
}

/// The two layouts of a `.d2i` file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Layout {
    /// Before Dofus 2.11.
    Older,
    /// With folded copies and a sort order.
    Newer,
}

/// A `.d2i` file. Its folded copies are only in lower case, and its order is the one given.
pub fn d2i(layout: Layout, numbered: &[(i32, &str)], named: &[(&str, &str)]) -> Vec<u8> {
    let (mut pool, mut index) = (Vec::new(), Vec::new());
    let mut pooled = |text: &str| {
        let offset = word(4 + pool.len());
        pool.extend(string(text));
        offset
    };
    for (id, text) in numbered {
        let has_copy = layout == Layout::Newer && !text.is_ascii();
        index.extend(
            id.to_be_bytes()
                .into_iter()
                .chain((layout == Layout::Newer).then_some(u8::from(has_copy))),
        );
        index.extend(
            pooled(text).into_iter().chain(
                has_copy
                    .then(|| pooled(&text.to_lowercase()))
                    .into_iter()
                    .flatten(),
            ),
        );
    }
    let names: Vec<u8> = named
        .iter()
        .flat_map(|(name, text)| [string(name), pooled(text).into()].concat())
        .collect();
    let order: Vec<u8> = numbered
        .iter()
        .flat_map(|(id, _)| id.to_be_bytes())
        .collect();
    let rest = if layout == Layout::Newer {
        [sized(&names), sized(&order)].concat()
    } else {
        names
    };
    [&word(4 + pool.len())[..], &pool, &sized(&index), &rest].concat()
}

fn word(number: usize) -> [u8; 4] {
    u32::try_from(number).unwrap().to_be_bytes()
}

fn sized(bytes: &[u8]) -> Vec<u8> {
    [&word(bytes.len()), bytes].concat()
}

fn string(text: &str) -> Vec<u8> {
    [
        &u16::try_from(text.len()).unwrap().to_be_bytes(),
        text.as_bytes(),
    ]
    .concat()
}

fn ty(declared: &Type) -> Vec<u8> {
    match declared {
        Type::Vector(element) => {
            [VECTOR.to_be_bytes().into(), string("Vector"), ty(element)].concat()
        }
        Type::Object(id) => id.to_be_bytes().into(),
        scalar => (-1 - SCALARS.iter().position(|it| it == scalar).unwrap() as i32)
            .to_be_bytes()
            .into(),
    }
}

fn value(written: &Value) -> Vec<u8> {
    match written {
        Value::Int(number) => (*number as u32).to_be_bytes().into(),
        Value::Bool(bit) => vec![u8::from(*bit)],
        Value::String(text) => string(text),
        Value::Number(number) => number.to_be_bytes().into(),
        Value::Vector(elements) => word(elements.len())
            .into_iter()
            .chain(elements.iter().flat_map(value))
            .collect(),
        Value::Object(class, fields) => class
            .to_be_bytes()
            .into_iter()
            .chain(fields.iter().flat_map(value))
            .collect(),
        Value::Null => NULL.to_be_bytes().into(),
    }
}
