//! What must be known of an xlsx file as a zip archive, before it is read as a workbook.

use std::io::{self, Cursor, Read, Write};

use zip::ZipArchive;

use super::workbook::{MAX_CELLS, Outcome};

const MAX_UNPACKED_LEN: u64 = 512 << 20;

pub(super) struct Archive<'a>(ZipArchive<Cursor<&'a [u8]>>);

impl<'a> Archive<'a> {
    /// Refuses one that is damaged, or too large once it is unpacked.
    pub fn open(bytes: &'a [u8]) -> Outcome<Self> {
        let not_xlsx = |_| "it is not an xlsx workbook, or it is damaged, or it has a password";
        let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(not_xlsx)?;
        let too_large = || {
            format!(
                "it unpacks to more than the limit of {} MiB",
                MAX_UNPACKED_LEN >> 20
            )
            .into()
        };
        if archive
            .decompressed_size()
            .is_some_and(|declared| declared > MAX_UNPACKED_LEN.into())
        {
            return Err(too_large());
        }
        // What it declares need not be so. This also checks its checksums, which a reader that stops early does not.
        let mut room = MAX_UNPACKED_LEN;
        for index in 0..archive.len() {
            let mut cells = CellCounter(0);
            let unpacked = io::copy(&mut archive.by_index(index)?.take(room + 1), &mut cells);
            room = room
                .checked_sub(unpacked.map_err(|error| format!("it is damaged: {error}"))?)
                .ok_or_else(too_large)?;
            if cells.0 > MAX_CELLS {
                return Err(format!(
                    "it has a worksheet past the limit of {MAX_CELLS} filled cells"
                )
                .into());
            }
        }
        Ok(Self(archive))
    }

    /// Whether it asks to be calculated when it is opened. Libraries that cannot calculate do, and store 0 as results.
    pub fn awaits_calculation(&mut self) -> bool {
        let settings = self
            .0
            .by_name("xl/workbook.xml")
            .ok()
            .and_then(|part| io::read_to_string(part).ok());
        settings.is_some_and(|xml| {
            ["1", "true"]
                .iter()
                .any(|yes| xml.contains(&format!("fullCalcOnLoad=\"{yes}\"")))
        })
    }
}

/// Counts the values of cells by their closing tags, for a quick refusal. It misses a few, which reading then counts.
struct CellCounter(usize);

impl Write for CellCounter {
    fn write(&mut self, xml: &[u8]) -> io::Result<usize> {
        self.0 += ["</v>", "</is>"]
            .map(|tag| memchr::memmem::find_iter(xml, tag).count())
            .iter()
            .sum::<usize>();
        Ok(xml.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
