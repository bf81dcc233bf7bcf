//! From the classes of a `.d2o` file to fields.
//!
//! A class gives its fields' types. Only the records tell what can be null, which subclasses stand where a class is
//! declared, and how deep a class that contains itself goes.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use lorepack_writer::{IntType, Type};

use super::integers;
use crate::draft::infer::MAX_DEPTH;
use crate::draft::render::string;
use crate::draft::{Field, Union, names, optional};
use crate::node::{ITSELF, Node};
use crate::source::dofus::d2o::CLASS_NAME;
use crate::source::dofus::{Class, Classes, Declared};

/// What the game reads as no value.
const NULL_WORD: &str = "null";
/// Classes that no object has can name each other, and so stand for any number of fields. Past these, they are `json`.
const MAX_UNSEEN_FIELDS: usize = 2000;
/// In a pack, each value of a union has a cell for every field of every variant.
const MAX_CELLS_PER_VALUE: usize = 16;
const ANY_FILES_CELLS: usize = 1 << 20;

/// The fields that all of `records` have, and then, if they are of several classes, a union of their others.
pub(super) fn of_records(classes: &Classes, records: &[&Node]) -> Result<Vec<Field>, String> {
    let by_name = classes
        .values()
        .map(|class| (class.name.as_str(), class))
        .collect();
    let mut drafter = Drafter {
        classes,
        by_name,
        room: MAX_UNSEEN_FIELDS,
        values: 0,
        cells: 0,
    };
    let stand_in = records.is_empty().then(|| outermost(classes)).flatten();
    let (fields, mut union) = drafter.members(records, stand_in, 0);
    if drafter.cells > (MAX_CELLS_PER_VALUE * drafter.values).max(ANY_FILES_CELLS) {
        return Err(format!(
            "its classes have so little in common that unions would be over {MAX_CELLS_PER_VALUE} times as large"
        ));
    }
    if union.variants.len() < 2 {
        return Ok(fields);
    }
    let mut uses = HashMap::<String, usize>::default();
    union
        .variants
        .iter()
        .flat_map(|(_, own)| own)
        .for_each(|name| *uses.entry(name.clone()).or_default() += 1);
    let class_count = union.variants.len();
    let (mut common, others): (Vec<_>, _) = fields
        .into_iter()
        .partition(|field| uses[&field.name] == class_count);
    union
        .variants
        .iter_mut()
        .for_each(|(_, own)| own.retain(|name| uses[name] < class_count));
    let name = names::claim(
        &mut common.iter().map(|field| field.name.clone()).collect(),
        &["subclass".to_owned()],
    );
    common.push(Field {
        name,
        members: others,
        union: Some(union),
        ..Field::new(ITSELF, Type::Named(String::new()))
    });
    Ok(common)
}

/// The likely class of the records of an empty table: one that is no field's type.
fn outermost(classes: &Classes) -> Option<&Class> {
    let inner: HashSet<_> = classes
        .values()
        .flat_map(|class| &class.fields)
        .map(|(_, ty)| ty.innermost())
        .collect();
    classes
        .iter()
        .min_by_key(|(id, _)| inner.contains(&Declared::Object(**id)))
        .map(|(_, class)| class)
}

struct Drafter<'c> {
    classes: &'c Classes,
    by_name: HashMap<&'c str, &'c Class>,
    /// How many more fields can be drafted for classes where no object has them.
    room: usize,
    /// Those of the objects so far, in the file and in a pack.
    values: usize,
    cells: usize,
}

impl<'c> Drafter<'c> {
    /// The distinct fields of the classes of `objects`, and of one that is `declared`, and which class has which.
    fn members(
        &mut self,
        objects: &[&Node],
        declared: Option<&'c Class>,
        depth: usize,
    ) -> (Vec<Field>, Union) {
        // A base class has the fewest fields, and has them in the order that people know.
        let rank = |class: &'c Class| (class.fields.len(), class.name.as_str());
        let mut by_class: BTreeMap<_, Vec<&Node>> = declared
            .map(|class| (rank(class), Vec::new()))
            .into_iter()
            .collect();
        for object in objects {
            by_class
                .entry(rank(self.by_name[object.members()[0].value.cell_text()]))
                .or_default()
                .push(object);
        }
        let (mut columns, mut positions, mut variants) = (
            Vec::<(_, Vec<&Node>)>::new(),
            HashMap::default(),
            Vec::new(),
        );
        for ((_, class), objects) in by_class {
            let own = self.by_name[class]
                .fields
                .iter()
                .zip(1..)
                .map(|(field, member)| {
                    let position = *positions.entry(field).or_insert(columns.len());
                    columns.extend((position == columns.len()).then(|| (field, Vec::new())));
                    columns[position]
                        .1
                        .extend(objects.iter().map(|object| &object.members()[member].value));
                    position
                });
            variants.push((class, own.collect::<Vec<usize>>()));
        }
        self.values += objects
            .iter()
            .map(|object| object.members().len())
            .sum::<usize>();
        self.cells += objects.len() * columns.len();
        let mut taken = HashSet::default();
        let fields = columns.into_iter().map(|((name, declared), values)| {
            let mut field = Field::new(name, Type::Json);
            field.name = names::claim(&mut taken, std::slice::from_ref(&field.name));
            Field {
                ty: self.type_of(&mut field, declared, values, depth),
                ..field
            }
        });
        let fields: Vec<Field> = fields.collect();
        let named = |(class, own): (&str, Vec<usize>)| {
            (
                class.to_owned(),
                own.iter().map(|&it| fields[it].name.clone()).collect(),
            )
        };
        let variants = variants.into_iter().map(named).collect();
        (
            fields,
            Union {
                tag: names::claim(&mut taken, &["class".to_owned()]),
                from: CLASS_NAME,
                variants,
            },
        )
    }

    fn type_of(
        &mut self,
        field: &mut Field,
        declared: &Declared,
        mut values: Vec<&Node>,
        depth: usize,
    ) -> Type {
        // The setting `null` would also take the word with spaces around it.
        let (count, mut words) = (
            values.len(),
            values
                .iter()
                .filter(|value| value.spelling() == Some(NULL_WORD)),
        );
        let takes_word = words.all(|word| word.text() == Some(NULL_WORD));
        values
            .retain(|value| !(value.is_null() || (takes_word && value.text() == Some(NULL_WORD))));
        let has_nulls = values.len() < count;
        let ty = match declared {
            Declared::Bool => Type::Bool,
            Declared::Int | Declared::Uint | Declared::Text => {
                let set = if *declared == Declared::Text {
                    field.text_ids.insert(HashSet::default())
                } else {
                    &mut field.values
                };
                *set = integers(values.into_iter());
                Type::Int(if *declared == Declared::Uint {
                    IntType::U32
                } else {
                    IntType::I32
                })
            }
            Declared::Number
                if values
                    .iter()
                    .any(|value| value.cell_text().ends_with("inf")) =>
            {
                field.guess = Some("it has an infinity, which no number field takes".to_owned());
                Type::String
            }
            Declared::Number => Type::F64,
            Declared::String => {
                field
                    .settings
                    .extend(has_nulls.then(|| ("null", format!("[{}]", string(NULL_WORD)))));
                Type::String
            }
            Declared::Vector(_) | Declared::Object(_) if depth >= 2 * MAX_DEPTH => Type::Json,
            Declared::Vector(element) => {
                let elements = values
                    .iter()
                    .flat_map(|vector| vector.one_or_many())
                    .collect();
                Type::List(self.type_of(field, element, elements, depth + 1).into())
            }
            Declared::Object(id) => self.object_type(field, self.classes.get(id), &values, depth),
        };
        if has_nulls { optional(&ty) } else { ty }
    }

    fn object_type(
        &mut self,
        field: &mut Field,
        declared: Option<&'c Class>,
        objects: &[&Node],
        depth: usize,
    ) -> Type {
        let is_plain = |class: &&Class| {
            class
                .fields
                .iter()
                .all(|(_, ty)| !matches!(ty.innermost(), Declared::Object(_)))
        };
        let declared = declared.filter(|class| {
            class.fields.len() <= self.room && (!objects.is_empty() || is_plain(class))
        });
        self.room -= declared.map_or(0, |class| class.fields.len());
        match self.members(objects, declared, depth + 1) {
            (members, union) if union.variants.len() > 1 => {
                (field.members, field.union) = (members, Some(union))
            }
            (members, _) if !members.is_empty() => field.members = members,
            _ => {
                field.guess =
                    Some("no record has a value for it".to_owned()).filter(|_| objects.is_empty());
                return Type::Json;
            }
        }
        Type::Named(String::new())
    }
}
