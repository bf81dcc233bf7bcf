//! `LoreText`: formatting a text with arguments.

use std::sync::Arc;

use godot::builtin::{AnyArray, AnyDictionary};
use godot::prelude::*;
use lorepack::{Argument, Error, Field, FieldRef, FromValue, Pack, Scalar, Text, Value};

use crate::arguments::{expected, non_negative, scalar};
use crate::failure::{Failure, Result};
use crate::values::string;

#[derive(GodotClass)]
#[class(no_init, base = RefCounted)]
pub struct LoreText {
    pack: Arc<Pack>,
    field: Field,
    row: u32,
}

impl LoreText {
    /// The text that `steps` lead to from `place`, through lists and maps. A null gives `None`.
    pub fn find(
        pack: &Arc<Pack>,
        mut place: FieldRef<'_>,
        steps: &AnyArray,
    ) -> Result<Option<Gd<Self>>> {
        for step in steps.iter_shared() {
            let next = match place.value()? {
                Value::List(list) => {
                    let index = step.try_to().map_err(|_| expected("an index", &step))?;
                    FieldRef::element(&list, non_negative("index", index)?)?
                }
                Value::Map(map) => FieldRef::in_map(&map, &scalar(&step)?)?,
                _ => return Err(Error::wrong_type(place.field, "a list or a map").into()),
            };
            let name = place.field.name();
            place = next.ok_or_else(|| Failure(format!("`{name}` has nothing at {step}")))?;
        }
        if !Text::fits(place.field) {
            return Err(Error::wrong_type(place.field, "a text").into());
        }
        if matches!(place.value()?, Value::Null) {
            return Ok(None);
        }
        Ok(Some(Gd::from_object(Self {
            pack: Arc::clone(pack),
            field: place.field.clone(),
            row: place.row,
        })))
    }

    fn text(&self) -> Result<Text<'_>> {
        let place = FieldRef::new(&self.pack, &self.field, self.row)?;
        Ok(Text::from_value(place.value()?, place.field)?)
    }
}

#[godot_api]
impl LoreText {
    /// `arguments` is a dictionary by name, or an array for `{0}`, `{1}` and so on.
    #[func]
    fn format(&self, arguments: Variant) -> Result<GString> {
        let named = named_arguments(&arguments)?;
        let mut pairs = Vec::new();
        for (name, value) in &named {
            let argument = match value {
                Scalar::Int(integer) => Argument::Int(*integer),
                Scalar::Float(float) => Argument::Float(*float),
                Scalar::String(text) => Argument::Text(text),
                Scalar::Bool(true) => Argument::Text("true"),
                Scalar::Bool(false) => Argument::Text("false"),
                // The reader reports a null as missing, if the text needs it.
                _ => continue,
            };
            pairs.push((name.as_str(), argument));
        }
        Ok(string(&self.text()?.format(&pairs)?))
    }

    /// The plural form for `count`, with its placeholders left open.
    #[func]
    fn form(&self, count: i64) -> Result<GString> {
        Ok(string(self.text()?.form(count.unsigned_abs())?))
    }

    /// The tag of the language that the text is in.
    #[func]
    fn language(&self) -> Result<GString> {
        Ok(string(self.text()?.language()?.unwrap_or_default()))
    }
}

fn named_arguments(arguments: &Variant) -> Result<Vec<(String, Scalar<'static>)>> {
    let mut named = Vec::new();
    match arguments.get_type() {
        VariantType::DICTIONARY => {
            for (name, value) in arguments.to::<AnyDictionary>().iter_shared() {
                named.push((name.to_string(), scalar(&value)?));
            }
        }
        VariantType::ARRAY => {
            for (index, value) in arguments.to::<AnyArray>().iter_shared().enumerate() {
                named.push((index.to_string(), scalar(&value)?));
            }
        }
        _ => return Err(expected("a dictionary or an array of arguments", arguments)),
    }
    Ok(named)
}
