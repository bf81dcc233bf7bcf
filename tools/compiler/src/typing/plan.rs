//! A field made ready for reading.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeSet;

use lorepack_format::names::POSITION;
use lorepack_writer::Type;

use super::scalar::ScalarType;
use super::tally::Tally;
use crate::manifest::{FieldSpec, LANGUAGE_MARK, Manifest};
use crate::node::{ANY_NAME, ITSELF};
use crate::source::ROW_NAME;

/// One place where a field is read. A struct's field has a plan for each use of the struct.
pub(crate) struct FieldPlan<'m> {
    pub spec: &'m FieldSpec,
    /// Its path from the table, such as `monster.drops.item`.
    pub label: String,
    /// What is inside all its lists.
    pub(super) content: Content<'m>,
    /// If its paths have `{lang}`, those of each language.
    pub(super) translated_paths: Option<Vec<Vec<String>>>,
    pub(super) tally: RefCell<Tally>,
    /// Its paths, in every language.
    pub(super) own_paths: Vec<String>,
    /// In a target's view, whether it is only for others. It then has no columns, and reads as null.
    pub(super) is_hidden: bool,
    /// In a pack with targets, its position among the recipients of the [`Exposure`](super::Exposure).
    pub(super) recipient: Option<usize>,
    columns: OnceCell<Vec<String>>,
    member_columns: OnceCell<Vec<String>>,
}

pub(super) enum Content<'m> {
    Scalar(ScalarType<'m>),
    Text,
    Ref {
        table: usize,
        key: ScalarType<'m>,
    },
    Struct(Vec<FieldPlan<'m>>),
    Union {
        tag: Box<FieldPlan<'m>>,
        variants: Vec<Vec<FieldPlan<'m>>>,
    },
    /// Its keys and its values.
    Map(Box<[FieldPlan<'m>; 2]>),
    Json,
}

impl<'m> Content<'m> {
    fn new(spec: &'m FieldSpec, label: &str, manifest: &'m Manifest) -> Self {
        let innermost = spec.ty.innermost();
        let members =
            |structure: &str| FieldPlan::all(&manifest.structs[structure], label, manifest);
        match (innermost, ScalarType::of(innermost, manifest), &spec.entry) {
            (Type::Text, ..) => Self::Text,
            (Type::Ref(table), Some(key), _) => Self::Ref {
                table: manifest
                    .schema
                    .table_position(table)
                    .expect("refs were checked"),
                key,
            },
            (_, Some(scalar), _) => Self::Scalar(scalar),
            (.., Some(entry)) => Self::Map(Box::new(
                entry
                    .each_ref()
                    .map(|it| FieldPlan::new(it, label, manifest)),
            )),
            (Type::Named(name), ..) => match manifest.schema.find_union(name) {
                Some(union) => Self::Union {
                    tag: Box::new(FieldPlan::new(&manifest.tags[name], label, manifest)),
                    variants: union
                        .variants
                        .iter()
                        .map(|(_, structure)| members(structure))
                        .collect(),
                },
                None => Self::Struct(members(name)),
            },
            _ => Self::Json,
        }
    }
}

impl<'m> FieldPlan<'m> {
    pub fn new(spec: &'m FieldSpec, parent: &str, manifest: &'m Manifest) -> Self {
        let label = format!("{parent}.{}", spec.name);
        let content = Content::new(spec, &label, manifest);
        let translated_paths: Option<Vec<_>> = spec
            .paths()
            .iter()
            .any(|path| path.contains(LANGUAGE_MARK))
            .then(|| {
                let paths_in = |code: &str| {
                    spec.paths()
                        .iter()
                        .map(|path| path.replace(LANGUAGE_MARK, code))
                        .collect()
                };
                manifest
                    .codes
                    .iter()
                    .map(|language| paths_in(&language.code))
                    .collect()
            });
        let own_paths = translated_paths
            .as_deref()
            .map_or_else(|| spec.paths().to_vec(), <[Vec<String>]>::concat);
        let (tally, is_hidden, columns, member_columns) = Default::default();
        Self {
            spec,
            label,
            content,
            translated_paths,
            tally,
            own_paths,
            is_hidden,
            recipient: None,
            columns,
            member_columns,
        }
    }

    pub fn all(specs: &'m [FieldSpec], parent: &str, manifest: &'m Manifest) -> Vec<Self> {
        specs
            .iter()
            .map(|spec| Self::new(spec, parent, manifest))
            .collect()
    }

    pub(super) fn parent_label(&self) -> &str {
        &self.label[..self.label.len() - self.spec.name.len() - 1]
    }

    /// The plans directly within it.
    pub(super) fn children(&self) -> Vec<&Self> {
        match &self.content {
            Content::Struct(members) => members.iter().collect(),
            Content::Union { tag, variants } => [&**tag]
                .into_iter()
                .chain(variants.iter().flatten())
                .collect(),
            Content::Map(entry) => entry.iter().collect(),
            _ => Vec::new(),
        }
    }

    /// Whether it is a struct or a union, or a list of them.
    pub(super) fn has_fields(&self) -> bool {
        matches!(self.content, Content::Struct(_) | Content::Union { .. })
    }

    pub(super) fn holds_scalars(&self) -> bool {
        matches!(
            self.content,
            Content::Scalar(_) | Content::Text | Content::Ref { .. }
        )
    }

    /// Whether it is a struct or a union that reads a joined row as a whole.
    pub(super) fn reads_whole_row(&self) -> bool {
        let row_type = if let Type::List(element) = self.spec.ty.required() {
            element
        } else {
            &self.spec.ty
        };
        self.has_fields()
            && matches!(row_type.required(), Type::Named(_))
            && self.spec.join.is_some()
            && self.spec.from.is_none()
    }

    /// Whether it is a struct or a union whose members stand beside the other fields.
    pub(super) fn reads_in_place(&self) -> bool {
        self.has_fields() && !self.spec.is_list() && self.spec.paths() == [ITSELF]
    }

    pub(super) fn holds_text(&self) -> bool {
        matches!(
            self.content,
            Content::Text | Content::Scalar(ScalarType::String)
        )
    }

    /// The paths that are read within one of its values.
    pub(super) fn member_columns(&self) -> &[String] {
        self.member_columns.get_or_init(|| match &self.content {
            Content::Map(entry) => {
                let within = entry[1]
                    .member_columns()
                    .iter()
                    .map(|member| format!("{ANY_NAME}.{member}"));
                [ANY_NAME.to_owned()].into_iter().chain(within).collect()
            }
            _ => {
                let mut seen = BTreeSet::new();
                self.children()
                    .into_iter()
                    .flat_map(Self::columns)
                    .filter(|it| seen.insert(*it))
                    .cloned()
                    .collect()
            }
        })
    }

    /// Every path that it could read, as a sheet's columns would be named.
    pub fn columns(&self) -> &[String] {
        self.columns.get_or_init(|| {
            if self.is_hidden {
                Vec::new()
            } else {
                self.list_columns()
            }
        })
    }

    fn list_columns(&self) -> Vec<String> {
        let paths = if self.reads_whole_row() {
            vec![ITSELF.to_owned()]
        } else {
            self.own_paths.clone()
        };
        let lookups = self
            .spec
            .lookup
            .iter()
            .flat_map(|lookup| lookup.paths())
            .filter(|path| !paths.contains(path));
        let named = paths
            .iter()
            .chain(lookups)
            .filter(|path| ![POSITION, ROW_NAME, ITSELF].contains(&path.as_str()));
        named
            .cloned()
            .chain(
                paths
                    .iter()
                    .flat_map(|path| dotted(path, self.member_columns())),
            )
            .collect()
    }

    pub(super) fn expectation(&self, manifest: &Manifest) -> String {
        match &self.content {
            Content::Scalar(scalar) => scalar.expectation(""),
            Content::Union { tag, .. } => format!("an object with `{}`", tag.spec.paths()[0]),
            Content::Map(_) => {
                "a map: an object, a list of pairs, or a cell such as `a=1;b=2`; see `separator`"
                    .to_owned()
            }
            Content::Json => "JSON".to_owned(),
            Content::Text => format!("a text in {}", manifest.schema.default_language),
            Content::Ref { table, .. } => format!("a key of {}", manifest.tables[*table].name),
            Content::Struct(members) => {
                format!(
                    "an object with {}",
                    members
                        .iter()
                        .map(|it| &*it.spec.name)
                        .collect::<Vec<_>>()
                        .join(", ")
                )
            }
        }
    }
}

/// The paths to `members` of what is at `path`.
fn dotted(path: &str, members: &[String]) -> impl Iterator<Item = String> {
    let prefix = if path == ITSELF {
        String::new()
    } else {
        format!("{path}.")
    };
    members
        .iter()
        .map(move |member| format!("{prefix}{member}"))
}
