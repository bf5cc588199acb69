//! Keeping parts on the disk until the last site has told what the output must look like.

use std::io::{self, BufWriter, SeekFrom, Write};

use psm_geometry::memory::{self, Need};

use crate::sink::{Scratch, Sink};

/// All is pushed before anything is read.
pub(crate) struct Spool {
    file: BufWriter<Box<dyn Scratch>>,
    length: u64,
}

/// Where some bytes lie in a spool.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stretch {
    start: u64,
    pub length: usize,
}

impl Spool {
    pub fn new(sink: &mut dyn Sink) -> io::Result<Spool> {
        Ok(Spool { file: BufWriter::with_capacity(1 << 18, sink.scratch()?), length: 0 })
    }

    pub fn push(&mut self, bytes: &[u8]) -> io::Result<Stretch> {
        self.file.write_all(bytes)?;
        let stretch = Stretch { start: self.length, length: bytes.len() };
        self.length += bytes.len() as u64;
        Ok(stretch)
    }

    pub fn read(&mut self, Stretch { start, length }: Stretch) -> io::Result<Vec<u8>> {
        memory::claim(length, Need::Output);
        let mut bytes = vec![0; length];
        self.at(start)?.read_exact(&mut bytes)?;
        Ok(bytes)
    }

    pub fn copy_to(&mut self, out: &mut dyn Write) -> io::Result<()> {
        io::copy(self.at(0)?, out).map(drop)
    }

    fn at(&mut self, position: u64) -> io::Result<&mut Box<dyn Scratch>> {
        self.file.flush()?;
        self.file.get_mut().seek(SeekFrom::Start(position))?;
        Ok(self.file.get_mut())
    }
}
