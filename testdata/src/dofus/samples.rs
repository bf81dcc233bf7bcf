//! Small files that several tests share.

use super::Value::{Bool, Int, Null, Number, Object, Vector};
use super::{Class, Layout, Type, Value, d2i, d2o};

fn string(text: &str) -> Value {
    Value::String(text.to_owned())
}

/// A `.d2o` file of two items, the second of a subclass, with a value of every kind.
pub fn items() -> Vec<u8> {
    let effects = ("effects", Type::Object(3).vector().vector());
    let id = ("id", Type::Int);
    let name = ("nameId", Type::Text);
    let rule = ("rule", Type::String);
    let classes = [
        Class::new(
            "Item",
            &[id.clone(), name.clone(), rule.clone(), effects.clone()],
        ),
        Class::new(
            "Blade",
            &[
                ("reach", Type::Number),
                effects,
                rule,
                ("tipIds", Type::Text.vector()),
                name,
                id,
            ],
        ),
        Class::new("Effect", &[("power", Type::Uint)]),
        Class::new(
            "Curse",
            &[
                ("lasts", Type::Bool),
                ("power", Type::Uint),
                ("cryId", Type::Text),
            ],
        ),
    ];
    let effects = Vector(vec![
        Null,
        Object(3, vec![Int(4_294_967_295)]),
        Object(4, vec![Bool(true), Int(2), Int(12)]),
    ]);
    let blade = [
        Number(f64::NAN),
        Vector(Vec::new()),
        string(""),
        Vector(vec![Int(12), Int(0)]),
        Int(11),
        Int(-3),
    ];
    let item = [
        Int(7),
        Int(10),
        string("null"),
        Vector(vec![effects, Vector(Vec::new())]),
    ];
    d2o(
        &classes,
        &[(7, Object(1, item.into())), (-3, Object(2, blade.into()))],
    )
}

/// A `.d2i` file with the texts of those [`items`], and two more.
pub fn french(layout: Layout) -> Vec<u8> {
    d2i(
        layout,
        &[
            (11, "Lame ébréchée"),
            (10, "Gland"),
            (12, "Aïe"),
            (99, "Bonjour"),
        ],
        &[("ui.quit", "Quitter")],
    )
}
