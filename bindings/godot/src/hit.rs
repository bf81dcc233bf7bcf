//! `LoreHit`: one result of a search, and its highlights.

use std::sync::Arc;

use godot::prelude::*;
use lorepack::{Hit, Pack};

use crate::record::LoreRecord;
use crate::values::string;

#[derive(GodotClass)]
#[class(no_init, base = RefCounted)]
pub struct LoreHit {
    #[var(no_set)]
    table: GString,
    #[var(no_set)]
    record: Option<Gd<LoreRecord>>,
    /// The search path that matched.
    #[var(no_set)]
    path: GString,
    /// The record that holds the text. On the path `drops.item.name`, it is the item.
    #[var(no_set)]
    source: Option<Gd<LoreRecord>>,
    #[var(no_set)]
    text: GString,
    #[var(no_set)]
    is_near: bool,
    /// The text in pieces, each with whether it is highlighted.
    pieces: Vec<(String, bool)>,
}

impl LoreHit {
    pub fn new(pack: &Arc<Pack>, hit: &Hit<'_>) -> Gd<Self> {
        let pieces = hit
            .pieces()
            .map(|(piece, is_match)| (piece.to_owned(), is_match));
        Gd::from_object(Self {
            table: string(hit.table.name()),
            record: Some(LoreRecord::new(pack, hit.record)),
            path: string(hit.path),
            source: Some(LoreRecord::new(pack, hit.source)),
            text: string(hit.text),
            is_near: hit.is_near,
            pieces: pieces.collect(),
        })
    }
}

#[godot_api]
impl LoreHit {
    /// An array of `{ text, is_match }`, which together make up the text.
    #[func]
    fn pieces(&self) -> Array<VarDictionary> {
        let mut pieces = Array::new();
        for (piece, is_match) in &self.pieces {
            let mut entry = VarDictionary::new();
            entry.set("text", &string(piece));
            entry.set("is_match", *is_match);
            pieces.push(&entry);
        }
        pieces
    }

    /// The text for a `RichTextLabel`, with each match between `open` and `close`.
    #[func]
    fn bbcode(
        &self,
        #[opt(default = "[b]")] open: GString,
        #[opt(default = "[/b]")] close: GString,
    ) -> GString {
        let mut bbcode = String::new();
        for (piece, is_match) in &self.pieces {
            let escaped = escaped(piece);
            if *is_match {
                bbcode += &format!("{open}{escaped}{close}");
            } else {
                bbcode += &escaped;
            }
        }
        string(&bbcode)
    }

    /// Any text as BBCode that shows that very text.
    #[func]
    fn escape_bbcode(text: String) -> GString {
        string(&escaped(&text))
    }
}

/// Only an opening bracket can start a tag.
fn escaped(text: &str) -> String {
    text.replace('[', "[lb]")
}
