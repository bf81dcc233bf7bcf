//! What must be known of an xlsx or ods file as a zip archive, before it is read as a workbook.

use std::io::{self, Cursor, Read, Write};

use zip::ZipArchive;

use super::workbook::{MAX_CELLS, Outcome};

const MAX_UNPACKED_LEN: u64 = 512 << 20;

pub(super) struct Archive<'a>(ZipArchive<Cursor<&'a [u8]>>);

impl<'a> Archive<'a> {
    /// Refuses an archive that is damaged, or too large once it is unpacked. `not_archive` is
    /// the error for a file that is no archive at all.
    pub fn open(bytes: &'a [u8], not_archive: &str) -> Outcome<Self> {
        let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|_| not_archive)?;
        let too_large = || {
            let limit = MAX_UNPACKED_LEN >> 20;
            format!("it unpacks to more than the limit of {limit} MiB").into()
        };
        if archive
            .decompressed_size()
            .is_some_and(|declared| declared > MAX_UNPACKED_LEN.into())
        {
            return Err(too_large());
        }
        // The declared size can be false, so everything is unpacked once. That also verifies the
        // checksums, which a reader that stops early does not.
        let mut bytes_left = MAX_UNPACKED_LEN;
        for index in 0..archive.len() {
            let mut part = archive.by_index(index)?.take(bytes_left + 1);
            let mut cells = CellCounter(0);
            let unpacked_len = io::copy(&mut part, &mut cells)
                .map_err(|error| format!("it is damaged: {error}"))?;
            if unpacked_len > bytes_left {
                return Err(too_large());
            }
            bytes_left -= unpacked_len;
            if cells.0 > MAX_CELLS {
                return Err(format!(
                    "it has a worksheet past the limit of {MAX_CELLS} filled cells"
                )
                .into());
            }
        }
        Ok(Self(archive))
    }

    /// `None` if it has no such part, or if that is not UTF-8.
    pub fn text_of(&mut self, name: &str) -> Option<String> {
        io::read_to_string(self.0.by_name(name).ok()?).ok()
    }

    /// Whether it asks to be calculated when it is opened. Libraries that cannot calculate do, and
    /// store 0 as results.
    pub fn awaits_calculation(&mut self) -> bool {
        let xml = self.text_of("xl/workbook.xml").unwrap_or_default();
        xml.contains(r#"fullCalcOnLoad="1""#) || xml.contains(r#"fullCalcOnLoad="true""#)
    }
}

/// Counts the values of cells by their closing tags, for a quick refusal. It misses a few, which
/// reading then counts.
struct CellCounter(usize);

impl Write for CellCounter {
    fn write(&mut self, xml: &[u8]) -> io::Result<usize> {
        for tag in ["</v>", "</is>"] {
            self.0 += memchr::memmem::find_iter(xml, tag).count();
        }
        Ok(xml.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
