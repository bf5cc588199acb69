//! Writing an output site by site, so that no site need be kept.
//!
//! A [`Cutter`] turns each site into *parts*: bytes that hold all that the output needs of it, and that depend on no
//! other site. So they can be made on any thread or machine. An [`Assembly`] joins them in the order of the sites. Parts
//! are only meant for the build of psm that has made them.

mod spool;
mod store;

use std::io::{self, Write};

use psm_draw::ExportSpec;
use psm_import::{Error, Result};
use psm_model::Quantities;
use serde::{Deserialize, Serialize};

use crate::sink::{OpenSink, Sink};
pub(crate) use spool::{Spool, Stretch};
pub(crate) use store::Store;

pub(crate) type Emit<'a> = dyn FnMut(Vec<u8>) -> Result<()> + 'a;
type Cut = fn(&ExportSpec, &Store, &mut Emit) -> Result<()>;

/// How one format is written in pieces.
#[derive(Debug)]
pub(crate) struct Piecewise {
    /// Missing if the quantities are all that it holds.
    pub cut: Option<Cut>,
    pub start: fn(Start) -> Result<Box<dyn Joiner>>,
    /// Whether its file is open from the start, and grows with each part. Other joiners are given no file to add to.
    pub grows: bool,
    /// Whether these options let it do without the whole model.
    pub is_possible: fn(&ExportSpec) -> bool,
}

/// What is known before any site.
pub(crate) struct Start<'a> {
    /// Only its options and its georeference count.
    pub export: &'a ExportSpec<'a>,
    pub name: &'a str,
    pub sink: &'a mut dyn Sink,
}

/// What is known after the last.
pub(crate) struct Finish<'a> {
    pub name: &'a str,
    pub sink: &'a mut dyn Sink,
    pub store: &'a Store,
    /// For a format that has no parts.
    pub quantities: Option<&'a Quantities>,
}

pub(crate) trait Joiner: Send {
    fn begin(&mut self, _out: &mut dyn Write) -> Result<()> {
        Ok(())
    }

    fn add(&mut self, part: &[u8], out: &mut dyn Write) -> Result<()>;

    fn end(&mut self, _out: &mut dyn Write) -> Result<()> {
        Ok(())
    }

    /// Writes all files but the one that has grown.
    fn finish(&mut self, _finish: Finish) -> Result<()> {
        Ok(())
    }
}

impl Piecewise {
    /// A whole model, as one piece.
    pub fn write(&self, export: &ExportSpec, name: &str, sink: &mut dyn Sink) -> Result<()> {
        let (mut joiner, store) = ((self.start)(Start { export, name, sink })?, Store::default());
        let out = if self.grows { sink.create(name)? } else { &mut io::sink() };
        joiner.begin(out)?;
        self.cut.iter().try_for_each(|cut| cut(export, &store, &mut |part| joiner.add(&part, out)))?;
        joiner.end(out)?;
        joiner.finish(Finish { name, sink, store: &store, quantities: None })
    }
}

/// Makes the parts of one output. All threads share it.
pub struct Cutter {
    format: &'static Piecewise,
    store: Store,
}

impl Cutter {
    pub(crate) fn new(format: &'static Piecewise) -> Cutter {
        Cutter { format, store: Store::default() }
    }

    /// Whether the output is made from the quantities, and has no parts.
    pub fn needs_quantities(&self) -> bool {
        self.format.cut.is_none()
    }

    /// Gives the parts of one site to `emit`, in order.
    pub fn cut(&self, export: &ExportSpec, emit: &mut dyn FnMut(Vec<u8>) -> Result<()>) -> Result<()> {
        Error::unless_out_of_memory(|| self.format.cut.iter().try_for_each(|cut| cut(export, &self.store, emit)))
    }

    /// The pictures that its parts so far refer to, for [`Cutter::add_pictures`] in another process.
    pub fn pictures(&self) -> Result<Vec<u8>> {
        self.store.pack()
    }

    /// Before it finishes an [`Assembly`] of parts that another cutter has made.
    pub fn add_pictures(&self, pictures: &[u8]) -> Result<()> {
        self.store.unpack(pictures)
    }

    /// Starts the file `name`. Of `export`, only the options and the georeference count.
    pub fn start(&self, export: &ExportSpec, name: &str, sink: &mut dyn Sink) -> Result<Assembly> {
        let (mut joiner, grows) = ((self.format.start)(Start { export, name, sink })?, self.format.grows);
        if grows {
            joiner.begin(sink.create(name)?)?;
        }
        Ok(Assembly { joiner, name: name.into(), grows })
    }
}

/// One output on its way. Each call must be given the sink that it was started with, which no other may use.
pub struct Assembly {
    joiner: Box<dyn Joiner>,
    name: String,
    grows: bool,
}

impl Assembly {
    /// The next part.
    pub fn add(&mut self, part: &[u8], sink: &mut dyn OpenSink) -> Result<()> {
        let out = if self.grows { sink.resume()? } else { &mut io::sink() };
        Error::unless_out_of_memory(|| self.joiner.add(part, out))
    }

    /// `quantities` are those of all sites, if the cutter [needs them](Cutter::needs_quantities).
    pub fn finish(mut self, cutter: &Cutter, quantities: Option<&Quantities>, sink: &mut dyn OpenSink) -> Result<()> {
        Error::unless_out_of_memory(|| {
            if self.grows {
                self.joiner.end(sink.resume()?)?;
            }
            self.joiner.finish(Finish { name: &self.name, sink, store: &cutter.store, quantities })
        })
    }
}

pub(crate) fn encode(part: &impl Serialize) -> Result<Vec<u8>> {
    Ok(postcard::to_stdvec(part).map_err(io::Error::other)?)
}

pub(crate) fn decode<'a, T: Deserialize<'a>>(part: &'a [u8]) -> Result<T> {
    Ok(postcard::from_bytes(part).map_err(io::Error::other)?)
}
