//! A file of records that are checked when they are read. It ends with the position of its last one.

use std::fs::File;
use std::io::{self, BufReader, ErrorKind, Read, Seek, SeekFrom};
use std::path::Path;

use psm_formats::OpenSink;
use psm_import::fingerprint;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Staging;

/// A record's length and fingerprint.
const HEAD: u64 = 16;

/// The file is only there once it is whole.
pub struct RecordWriter {
    staging: Staging,
    length: u64,
}

impl RecordWriter {
    pub fn create(path: &Path) -> io::Result<RecordWriter> {
        let mut staging = Staging::default();
        staging.start(path)?;
        Ok(RecordWriter { staging, length: 0 })
    }

    /// Gives its position.
    pub fn push(&mut self, record: &impl Serialize) -> io::Result<u64> {
        let (bytes, out) = (postcard::to_stdvec(record).map_err(io::Error::other)?, self.staging.resume()?);
        out.write_all([bytes.len() as u64, fingerprint(&bytes)].map(u64::to_le_bytes).as_flattened())?;
        out.write_all(&bytes)?;
        let position = self.length;
        self.length += HEAD + bytes.len() as u64;
        Ok(position)
    }

    pub fn finish(mut self, last: &impl Serialize) -> io::Result<()> {
        let position = self.push(last)?;
        self.staging.resume()?.write_all(&position.to_le_bytes())?;
        self.staging.commit().map_err(|(_, error)| error)
    }
}

pub struct RecordReader(BufReader<File>);

impl RecordReader {
    pub fn open(path: &Path) -> io::Result<RecordReader> {
        Ok(RecordReader(BufReader::new(File::open(path)?)))
    }

    pub fn go_to(&mut self, position: u64) -> io::Result<()> {
        self.0.seek(SeekFrom::Start(position)).map(drop)
    }

    pub fn last<T: DeserializeOwned>(&mut self) -> io::Result<T> {
        self.0.seek(SeekFrom::End(-8))?;
        let position = self.number()?;
        self.go_to(position)?;
        self.read()
    }

    pub fn read<T: DeserializeOwned>(&mut self) -> io::Result<T> {
        let (length, expected, mut bytes) = (self.number()?, self.number()?, Vec::new());
        self.0.by_ref().take(length).read_to_end(&mut bytes)?;
        let record = (fingerprint(&bytes) == expected).then(|| postcard::from_bytes(&bytes).ok());
        record.flatten().ok_or(ErrorKind::InvalidData.into())
    }

    fn number(&mut self) -> io::Result<u64> {
        let mut bytes = [0; 8];
        self.0.read_exact(&mut bytes).map(|()| u64::from_le_bytes(bytes))
    }
}
