//! .NET's `.resx`, as one object of texts by their names.

use super::tree::Element;
use crate::node::{Member, Node, Raw};
use crate::source::SyntaxError;

pub(super) fn texts(root: &Element<'_>) -> Result<Node, SyntaxError> {
    root.expect_name("root")?;
    let mut members = Vec::new();
    for data in root.children_named("data") {
        let name = data.required("name")?;
        if !is_text(data, name) {
            continue;
        }
        let value = match data.child("value") {
            Some(value) => Node::string(value.place, value.markup()),
            // The short form has its text in place of a `<value>`.
            None if data.children().next().is_none() => Node::string(data.place, data.markup()),
            None => Node::string(data.place, ""),
        };
        members.push(Member {
            name: name.into(),
            name_place: data.place,
            value,
        });
    }
    Ok(Node {
        place: root.place,
        raw: Raw::Object(members.into()),
    })
}

/// Images, files and other objects have a type. The form designer's own notes start with `>>`.
fn is_text(data: &Element<'_>, name: &str) -> bool {
    let is_string = |class: &str| class.split(',').next() == Some("System.String");
    data.attribute("type").is_none_or(is_string)
        && data.attribute("mimetype").is_none()
        && !name.starts_with(">>")
}
