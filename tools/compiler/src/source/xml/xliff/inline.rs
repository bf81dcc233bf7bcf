//! Turns XLIFF's inline elements back into the codes that they stand for, such as `<b>` or `%s`.

use foldhash::HashMap;

use crate::source::SyntaxError;
use crate::source::limits::past;
use crate::source::xml::tree::{Content, Element};

/// Starts the `ctype` of a code that stands for a control character, which XML cannot hold. The
/// character's number follows in hex. Qt's tools write the same.
pub(crate) const CONTROL_TYPE: &str = "x-ch-0x";
/// A unit's data can be used many times. This is how many times the unit's own size that can make.
const MAX_GROWTH: usize = 16;

pub(super) struct Codes<'e> {
    /// In version 2, the codes that a unit keeps apart from its text, by their ids.
    data: HashMap<&'e str, &'e Element<'e>>,
    /// How many more bytes can be copied from them.
    bytes_left: usize,
}

impl<'e> Codes<'e> {
    pub fn of_unit(unit: &'e Element<'e>) -> Self {
        let mut data = HashMap::default();
        for element in unit
            .children_named("originalData")
            .flat_map(Element::children)
        {
            if let Some(id) = element.attribute("id") {
                data.insert(id, element);
            }
        }
        Self {
            data,
            bytes_left: MAX_GROWTH.saturating_mul(unit.written_len),
        }
    }

    /// The text of a `<source>` or a `<target>`.
    pub fn text_of(&mut self, element: &Element<'_>) -> Result<String, SyntaxError> {
        let mut text = String::new();
        self.write_content(element, &mut text)?;
        Ok(text)
    }

    fn write_content(
        &mut self,
        element: &Element<'_>,
        text: &mut String,
    ) -> Result<(), SyntaxError> {
        for content in &element.content {
            match content {
                Content::Element(inline) => self.write_inline(inline, text)?,
                _ => content.write_markup(text),
            }
        }
        Ok(())
    }

    fn write_inline(&mut self, inline: &Element<'_>, text: &mut String) -> Result<(), SyntaxError> {
        if let Some(character) = control_character(inline)? {
            text.push(character);
            return Ok(());
        }
        match inline.name {
            // These only mark a part of the text for translators.
            "mrk" | "sm" | "em" | "sub" => self.write_content(inline, text)?,
            // In version 1.2, these hold their code.
            "ph" | "bpt" | "ept" | "it" if !inline.content.is_empty() => {
                self.write_content(inline, text)?
            }
            "pc" => {
                let start = self.code(inline, "dataRefStart", "equivStart")?;
                let end = self.code(inline, "dataRefEnd", "equivEnd")?;
                let written = (inline.start_tag().into(), inline.end_tag.into());
                let (start, end) = start.zip(end).unwrap_or(written);
                *text += &start;
                self.write_content(inline, text)?;
                *text += &end;
            }
            _ => {
                let mut code = None;
                if inline.content.is_empty() {
                    code = self.code(inline, "dataRef", "equiv")?;
                }
                // If the file does not say what the code is, the element itself is kept.
                if let Some(code) = code {
                    *text += &code;
                } else {
                    *text += &inline.start_tag();
                    self.write_content(inline, text)?;
                    *text += inline.end_tag;
                }
            }
        }
        Ok(())
    }

    /// The data that the attribute `reference` names, or else the text in the attribute
    /// `equivalent`, which version 1.2 calls `equiv-text`.
    fn code(
        &mut self,
        inline: &Element<'_>,
        reference: &str,
        equivalent: &str,
    ) -> Result<Option<String>, SyntaxError> {
        let Some(id) = inline.attribute(reference) else {
            let text = inline
                .attribute(equivalent)
                .or(inline.attribute("equiv-text"));
            return Ok(text.filter(|text| !text.is_empty()).map(str::to_owned));
        };
        let Some(data) = self.data.get(id) else {
            let message = format!("found no `<data>` with the id `{id:.60}` in this unit");
            return Err(SyntaxError(inline.place, message));
        };
        let Some(bytes_left) = self.bytes_left.checked_sub(data.written_len) else {
            return Err(past(
                inline.place,
                MAX_GROWTH,
                "times a unit's size for its codes",
            ));
        };
        self.bytes_left = bytes_left;
        let mut code = String::new();
        for content in &data.content {
            if let Content::Element(child) = content
                && let Some(character) = control_character(child)?
            {
                code.push(character);
            } else {
                content.write_markup(&mut code);
            }
        }
        Ok(Some(code))
    }
}

/// The character that an element stands for, if it stands for one.
fn control_character(inline: &Element<'_>) -> Result<Option<char>, SyntaxError> {
    let hex = match inline.attribute("ctype") {
        _ if inline.name == "cp" => inline.required("hex")?,
        Some(ctype) if ctype.starts_with(CONTROL_TYPE) => &ctype[CONTROL_TYPE.len()..],
        _ => return Ok(None),
    };
    match u32::from_str_radix(hex, 16).ok().and_then(char::from_u32) {
        Some(character) => Ok(Some(character)),
        None => {
            let message = format!("found `{hex:.60}`, expected a character's number in hex");
            Err(SyntaxError(inline.place, message))
        }
    }
}
