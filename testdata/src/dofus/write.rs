//! Writes `.d2o` and `.d2i` files. All numbers are big-endian.

use super::{Class, NULL, SCALARS, Type, VECTOR, Value};

/// A `.d2o` file of `records` by key, with no search table.
pub fn d2o(classes: &[Class], records: &[(i32, Value)]) -> Vec<u8> {
    // The mark `D2O` and the index's offset.
    const HEADER_LEN: usize = 7;
    let mut body = Vec::new();
    let mut index = Vec::new();
    for (key, record) in records {
        index.extend(key.to_be_bytes());
        index.extend(word(HEADER_LEN + body.len()));
        push_value(&mut body, record);
    }

    let mut file = b"D2O".to_vec();
    file.extend(word(HEADER_LEN + body.len()));
    file.extend(body);
    file.extend(sized(&index));
    file.extend(word(classes.len()));
    for (position, class) in classes.iter().enumerate() {
        file.extend(word(position + 1));
        file.extend(string(&class.name));
        file.extend(string("game"));
        file.extend(word(class.fields.len()));
        for (name, ty) in &class.fields {
            file.extend(string(name));
            push_type(&mut file, ty);
        }
    }
    file
}

/// The same file behind a signature, which is not a true one.
pub fn signed(d2o: &[u8]) -> Vec<u8> {
    let mut file = string("AKSF");
    file.extend([0, 1]);
    file.extend(sized(&[0x5a; 128]));
    file.extend(d2o);
    file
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
    // The offset of the index.
    const HEADER_LEN: usize = 4;
    let mut pool = Vec::new();
    let mut add_to_pool = |text: &str| {
        let offset = word(HEADER_LEN + pool.len());
        pool.extend(string(text));
        offset
    };

    let mut index = Vec::new();
    for (id, text) in numbered {
        let has_folded_copy = layout == Layout::Newer && !text.is_ascii();
        index.extend(id.to_be_bytes());
        if layout == Layout::Newer {
            index.push(u8::from(has_folded_copy));
        }
        index.extend(add_to_pool(text));
        if has_folded_copy {
            index.extend(add_to_pool(&text.to_lowercase()));
        }
    }
    let mut names = Vec::new();
    for (name, text) in named {
        names.extend(string(name));
        names.extend(add_to_pool(text));
    }

    let mut file = word(HEADER_LEN + pool.len()).to_vec();
    file.extend(pool);
    file.extend(sized(&index));
    match layout {
        Layout::Older => file.extend(names),
        Layout::Newer => {
            let order: Vec<u8> = numbered
                .iter()
                .flat_map(|(id, _)| id.to_be_bytes())
                .collect();
            file.extend(sized(&names));
            file.extend(sized(&order));
        }
    }
    file
}

fn word(number: usize) -> [u8; 4] {
    u32::try_from(number).unwrap().to_be_bytes()
}

fn sized(bytes: &[u8]) -> Vec<u8> {
    [&word(bytes.len()), bytes].concat()
}

fn string(text: &str) -> Vec<u8> {
    let len = u16::try_from(text.len()).unwrap();
    [&len.to_be_bytes(), text.as_bytes()].concat()
}

fn push_type(bytes: &mut Vec<u8>, ty: &Type) {
    match ty {
        Type::Vector(element) => {
            bytes.extend(VECTOR.to_be_bytes());
            bytes.extend(string("Vector"));
            push_type(bytes, element);
        }
        Type::Object(id) => bytes.extend(id.to_be_bytes()),
        _ => {
            let position = SCALARS.iter().position(|scalar| scalar == ty).unwrap();
            let code = -1 - position as i32;
            bytes.extend(code.to_be_bytes());
        }
    }
}

fn push_value(bytes: &mut Vec<u8>, value: &Value) {
    match value {
        Value::Int(number) => bytes.extend((*number as u32).to_be_bytes()),
        Value::Bool(bit) => bytes.push(u8::from(*bit)),
        Value::String(text) => bytes.extend(string(text)),
        Value::Number(number) => bytes.extend(number.to_be_bytes()),
        Value::Vector(elements) => {
            bytes.extend(word(elements.len()));
            for element in elements {
                push_value(bytes, element);
            }
        }
        Value::Object(class, fields) => {
            bytes.extend(class.to_be_bytes());
            for field in fields {
                push_value(bytes, field);
            }
        }
        Value::Null => bytes.extend(NULL.to_be_bytes()),
    }
}
