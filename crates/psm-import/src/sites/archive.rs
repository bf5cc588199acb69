//! A zip archive, as a disk for the readers.

use std::collections::BTreeMap;
use std::io::{self, Cursor, ErrorKind, Read};
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use psm_geometry::memory::{self, Need};
use psm_model::Files;
use zip::{CompressionMethod, ZipArchive};

use crate::data_file::LARGEST_FILE;

pub struct Archive<'a> {
    zip: ZipArchive<Cursor<&'a [u8]>>,
    positions: BTreeMap<PathBuf, usize>,
    /// How many more bytes may be unpacked.
    budget: Mutex<u64>,
}

impl<'a> Archive<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self, String> {
        let zip = ZipArchive::new(Cursor::new(bytes))
            .map_err(|_| "it is no zip archive, or is cut short or damaged; fetch or pack it again")?;
        let entry = |at| {
            let name = zip.name_for_index(at)?.ok()?.replace('\\', "/");
            // macOS adds a shadow of each file, with the same extension.
            let is_shadow = name.split('/').any(|part| part == "__MACOSX" || part.starts_with("._"));
            (!is_shadow && !name.ends_with('/')).then(|| (name.into(), at))
        };
        Ok(Archive { positions: (0..zip.len()).filter_map(entry).collect(), zip, budget: LARGEST_FILE.into() })
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.positions.keys().map(PathBuf::as_path)
    }
}

impl Files for Archive<'_> {
    fn read(&self, path: &Path, limit: u64) -> io::Result<Vec<u8>> {
        let at = *self.positions.get(path).ok_or(ErrorKind::NotFound)?;
        let damaged = || io::Error::other("it is damaged in the archive; fetch or pack that again");
        let mut zip = self.zip.clone();
        let entry = zip.by_index_data(at).map_err(|_| damaged())?;
        let size = entry.size();
        if entry.encrypted() || ![CompressionMethod::STORE, CompressionMethod::DEFLATE].contains(&entry.compression()) {
            return Err(io::Error::other("it has a password, or is packed by a rare method; unpack the archive first"));
        }
        let mut budget = self.budget.lock();
        *budget = budget.checked_sub(size).ok_or_else(|| {
            io::Error::other(
                "the archive unpacks to more than 1 GiB, the limit for a site file; save only the area that you need",
            )
        })?;
        if size > limit {
            return Err(ErrorKind::FileTooLarge.into());
        }
        // The stated size may be false either way: room is made as bytes arrive, and one too many ends the reading.
        let (mut stream, mut bytes) = (zip.by_index(at).map_err(|_| damaged())?.take(size + 1), Vec::new());
        let mut block = vec![0; 1 << 16];
        loop {
            match stream.read(&mut block).map_err(|_| damaged())? {
                0 if bytes.len() as u64 == size => return Ok(bytes),
                0 => return Err(damaged()),
                count => {
                    memory::grow(&mut bytes, count, Need::Text);
                    bytes.extend_from_slice(&block[..count]);
                }
            }
        }
    }

    fn list(&self, folder: &Path) -> Vec<String> {
        let inside = self.paths().filter(|path| path.parent() == Some(folder));
        inside.filter_map(|path| Some(path.file_name()?.to_str()?.to_owned())).collect()
    }
}
