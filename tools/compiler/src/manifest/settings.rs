//! Reads a table of settings, and reports those that are missing, mistyped or unknown.

use lorepack_suggest::suggest;

use crate::files::Place;
use crate::node::{Member, Node, Raw};
use crate::problem::{Allowed, Owner};
use crate::report::Report;

pub(super) struct Settings<'a, 'r> {
    /// What they are the settings of, as messages call it.
    pub subject: String,
    pub place: Place,
    pub report: &'r mut Report,
    members: &'a [Member],
    /// The names asked for so far.
    known: Vec<&'static str>,
}

impl<'a, 'r> Settings<'a, 'r> {
    /// Gives `read` the settings in `node`, then reports any that it did not ask for.
    pub fn read<T>(
        node: &'a Node,
        subject: &str,
        report: &'r mut Report,
        read: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let members = members(node, subject, report);
        let mut settings = Self {
            subject: subject.to_owned(),
            place: node.place,
            report,
            members,
            known: Vec::new(),
        };
        let result = read(&mut settings);
        for unknown in members
            .iter()
            .filter(|member| !settings.known.contains(&&*member.name))
        {
            let is_of_source = [
                "sheet",
                "header",
                "rows",
                "where",
                "delimiter",
                "encoding",
                "quotes",
                "ignore",
                "allow",
            ]
            .contains(&&*unknown.name);
            let advice = match is_of_source && settings.known.contains(&"source") {
                true => format!(
                    "it goes within the source: `source = {{ path = \"…\", {} = … }}`",
                    unknown.name
                ),
                false => suggest(&unknown.name, settings.known.iter().copied()),
            };
            settings.report.error(
                unknown.name_place,
                format!("{subject}: unknown setting `{}`; {advice}", unknown.name),
            );
        }
        result
    }

    pub fn error(&mut self, place: Place, message: impl std::fmt::Display) {
        self.report
            .error(place, format!("{}: {message}", self.subject));
    }

    pub fn node(&mut self, name: &'static str) -> Option<&'a Node> {
        if !self.known.contains(&name) {
            self.known.push(name);
        }
        self.members
            .iter()
            .find(|member| *member.name == *name)
            .map(|member| &member.value)
    }

    pub fn require(&mut self, name: &'static str) {
        if self.node(name).is_none() {
            self.error(self.place, format!("the setting `{name}` is missing"));
        }
    }

    /// Reports `name`, if it is there, unless `applies`.
    pub fn only_if(&mut self, name: &'static str, applies: bool, needed: &str) {
        if let Some(node) = self.node(name).filter(|_| !applies) {
            self.error(node.place, format!("`{name}` needs {needed}"));
        }
    }

    pub fn value<T>(
        &mut self,
        name: &'static str,
        expected: &str,
        read: impl Fn(&'a Node) -> Option<T>,
    ) -> Option<T> {
        let node = self.node(name)?;
        self.convert(name, node, expected, &read)
    }

    /// A setting that takes one value or a list of them.
    pub fn values<T>(
        &mut self,
        name: &'static str,
        expected: &str,
        read: impl Fn(&'a Node) -> Option<T>,
    ) -> Option<Vec<T>> {
        let nodes = self.node(name)?.one_or_many();
        Some(
            nodes
                .iter()
                .filter_map(|node| self.convert(name, node, expected, &read))
                .collect(),
        )
    }

    fn convert<T>(
        &mut self,
        name: &str,
        node: &'a Node,
        expected: &str,
        read: impl Fn(&'a Node) -> Option<T>,
    ) -> Option<T> {
        let value = read(node);
        if value.is_none() {
            self.error(
                node.place,
                format!("found {node} for `{name}`, expected {expected}"),
            );
        }
        value
    }

    pub fn string(&mut self, name: &'static str) -> Option<String> {
        self.value(name, "a string", string).map(str::to_owned)
    }

    pub fn strings(&mut self, name: &'static str) -> Option<Vec<String>> {
        self.values(name, "a string", |node| string(node).map(str::to_owned))
    }

    pub fn flag(&mut self, name: &'static str) -> Option<bool> {
        self.value(name, "true or false", Node::as_bool)
    }

    pub fn choice<T: Copy>(&mut self, name: &'static str, choices: &[(&str, T)]) -> Option<T> {
        let expected = choices
            .iter()
            .map(|(choice, _)| format!("{choice:?}"))
            .collect::<Vec<_>>()
            .join(" or ");
        self.value(name, &expected, |node| {
            choices
                .iter()
                .find(|(it, _)| Some(*it) == string(node))
                .map(|(_, it)| *it)
        })
    }

    /// The setting `allow`, which takes the kinds of problem that can arise in `owner`.
    pub fn allowed(&mut self, owner: Owner) -> Allowed {
        let names: Vec<&str> = owner.kinds().iter().map(|kind| kind.name()).collect();
        let expected = format!("a kind that can be allowed here: {}", names.join(", "));
        let named_kind = |node| {
            owner
                .kinds()
                .iter()
                .copied()
                .find(|kind| Some(kind.name()) == string(node))
        };
        let kinds = self
            .values("allow", &expected, named_kind)
            .unwrap_or_default();
        kinds
            .into_iter()
            .fold(Allowed::nothing(owner), Allowed::with)
    }

    /// A setting whose members have names of the user's choosing.
    pub fn members(&mut self, name: &'static str) -> &'a [Member] {
        self.node(name)
            .map_or(&[], |node| members(node, name, self.report))
    }
}

pub(super) fn string(node: &Node) -> Option<&str> {
    if let Raw::String(text) = &node.raw {
        Some(text)
    } else {
        None
    }
}

pub(super) fn members<'a>(node: &'a Node, subject: &str, report: &mut Report) -> &'a [Member] {
    if let Raw::Object(members) = &node.raw {
        return members;
    }
    report.error(
        node.place,
        format!("{subject}: found {node}, expected a table of settings"),
    );
    &[]
}

/// For a setting that can be written as a bare value: `node` as the table `{ name = node }`, unless it is a table.
pub(super) fn spelled_out(node: &Node, name: &str) -> Node {
    if let Raw::Object(_) = node.raw {
        return node.clone();
    }
    let member = Member {
        name: name.into(),
        name_place: node.place,
        value: node.clone(),
    };
    Node {
        place: node.place,
        raw: Raw::Object(Box::new([member])),
    }
}
