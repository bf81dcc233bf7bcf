//! Lists the blocks, kinds and encodings that a pack's files use. It follows `format/SPEC.md`, and
//! shares no code with the reader.

use std::collections::BTreeSet;

const BLOCK_COUNT_OFFSET: usize = 20;
const DIRECTORY_OFFSET: usize = 24;
const LIST_KIND: u64 = 16;

/// Adds to `features` a name for each thing that `file` uses, such as `ROWS`, `kind 3` or `bitmap`.
pub fn add_features(file: &[u8], features: &mut BTreeSet<String>) {
    let block_count = Cursor(&file[BLOCK_COUNT_OFFSET..]).fixed(4);
    let mut directory = Cursor(&file[DIRECTORY_OFFSET..]);
    for _ in 0..block_count {
        let tag = std::str::from_utf8(directory.take(4)).unwrap();
        let _owner = directory.fixed(4);
        let start = directory.fixed(4) as usize;
        let len = directory.fixed(4) as usize;

        let mut block = Cursor(&file[start..start + len]);
        let head_len = block.fixed(4);
        let head = Cursor(block.take(head_len));
        let mut survey = BlockSurvey {
            head,
            arrays: block,
            features,
        };
        survey.block(tag);
    }
}

/// The bytes that are still to be read.
struct Cursor<'f>(&'f [u8]);

impl<'f> Cursor<'f> {
    fn take(&mut self, len: u64) -> &'f [u8] {
        let (taken, rest) = self.0.split_at(len as usize);
        self.0 = rest;
        taken
    }

    /// Reads a little-endian number of `width` bytes.
    fn fixed(&mut self, width: u64) -> u64 {
        let mut bytes = [0; 8];
        bytes[..width as usize].copy_from_slice(self.take(width));
        u64::from_le_bytes(bytes)
    }

    /// Reads a LEB128 number.
    fn var(&mut self) -> u64 {
        let mut number = 0;
        let mut shift = 0;
        loop {
            let byte = self.fixed(1);
            number |= (byte & 0x7f) << shift;
            if byte < 0x80 {
                return number;
            }
            shift += 7;
        }
    }

    /// Reads a length, and then that many bytes.
    fn sized(&mut self) -> &'f [u8] {
        let len = self.var();
        self.take(len)
    }

    fn coding(&mut self) -> Coding {
        Coding {
            width: self.var(),
            base: self.var(),
            step: self.var(),
        }
    }
}

/// Number `i` is `base + step × i + code`, where the code has `width` bytes.
struct Coding {
    width: u64,
    base: u64,
    step: u64,
}

/// Reads one block, and notes what it uses.
struct BlockSurvey<'f, 's> {
    head: Cursor<'f>,
    arrays: Cursor<'f>,
    features: &'s mut BTreeSet<String>,
}

impl<'f> BlockSurvey<'f, '_> {
    fn note(&mut self, feature: &str) {
        self.features.insert(feature.to_owned());
    }

    fn block(&mut self, tag: &str) {
        self.note(tag);
        match tag {
            "DEFN" => self.definition(),
            "TEXT" => self.text_states(),
            "VALS" => self.value_groups(),
            "GRAM" => self.grams(),
            _ => {}
        }
    }

    fn definition(&mut self) {
        let _pack_name = self.head.sized();
        let _default_language = self.head.sized();
        let _folding_version = self.head.var();
        let _shape = self.head.sized();
        let _table_names = self.blobs();
        for table in self.blobs() {
            self.table(Cursor(table));
        }
    }

    fn table(&mut self, mut table: Cursor) {
        let key_len = table.var();
        self.note(&format!("key of {key_len}"));
        for _ in 0..key_len {
            let _field_position = table.var();
        }
        let search_path_count = table.var();
        for _ in 0..search_path_count {
            let _search_path = table.sized();
        }
        self.node(Cursor(table.sized()));
    }

    fn node(&mut self, mut node: Cursor) {
        let _number = node.var();
        let _name = node.sized();
        let _type_name = node.sized();
        let kind = node.var();
        self.note(&format!("kind {kind}"));
        // A list's details are one string, which is empty unless the list is a backref.
        let details = node.sized();
        if kind == LIST_KIND && details.len() > 1 {
            self.note("backref");
        }

        let _is_optional = node.var();
        let _slot_offset = node.var();
        self.note_coding(&node.coding());
        let has_null = node.var() != 0;
        if has_null {
            let _null_number = node.var();
            self.note("null");
        }

        let child_count = node.var();
        for _ in 0..child_count {
            self.node(Cursor(node.sized()));
        }
    }

    fn text_states(&mut self) {
        for state in self.ints() {
            self.note(&format!("state {state}"));
        }
    }

    fn value_groups(&mut self) {
        let ordinals = self.ints();
        let bounds = self.ints();
        // The last group is for null, and is left out here.
        for group in 0..ordinals.len() {
            if bounds[group] == bounds[group + 1] {
                self.note("empty group");
            }
        }
    }

    fn grams(&mut self) {
        // A gram has 21 bits for each of up to three code points, the last one lowest.
        for gram in self.ints() {
            let first = gram >> 42;
            let middle = (gram >> 21) & 0x1f_ffff;
            if middle == u64::from(b' ') {
                self.note("pair across a space");
            } else if first != 0 {
                self.note("run of three");
            }
        }
        self.postings();
    }

    fn postings(&mut self) {
        for list in self.blobs() {
            let header = Cursor(list).var();
            let is_bitmap = header % 2 == 1;
            let id_count = header / 2;
            if is_bitmap {
                self.note("bitmap");
                continue;
            }
            // Gaps come in blocks of 128, and those left over in chunks of 32.
            if id_count >= 128 {
                self.note("block of gaps");
            }
            if id_count % 128 > 32 {
                self.note("chunks of gaps");
            }
        }
    }

    fn note_coding(&mut self, coding: &Coding) {
        self.note(&format!("width {}", coding.width));
        match (coding.step, coding.width) {
            (0, _) => {}
            (_, 0) => self.note("progression"),
            _ => self.note("slope"),
        }
    }

    fn ints(&mut self) -> Vec<u64> {
        let count = self.head.var();
        let coding = self.head.coding();
        self.note_coding(&coding);
        let mut numbers = Vec::new();
        for index in 0..count {
            let predicted = coding.base.wrapping_add(coding.step.wrapping_mul(index));
            let code = self.arrays.fixed(coding.width);
            numbers.push(predicted.wrapping_add(code));
        }
        numbers
    }

    fn blobs(&mut self) -> Vec<&'f [u8]> {
        let heap_len = self.head.var();
        let bounds = self.ints();
        let heap = self.arrays.take(heap_len);
        bounds
            .windows(2)
            .map(|pair| &heap[pair[0] as usize..pair[1] as usize])
            .collect()
    }
}
