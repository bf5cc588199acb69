//! The files that a running program names, each read once for all the sites of a run.

use std::any::{Any, TypeId};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;
use psm_geometry::Mesh;
use psm_import::picture::Survey;
use psm_import::{Brightness, Cache, Georeference, SiteOptions, SiteReader, Sites, Table};
use psm_model::{AttributeValue, Files, Skin};
use psm_syntax::{Diagnostic, FileId, Sources};
use rustc_hash::FxHashMap;

use crate::failure::{Failure, Result};
use crate::file_patterns::matching;
use crate::imports::{folder_of, read_text, unreadable};
use crate::loaded_file::{LoadedFile, unusable};
use crate::options::RunOptions;
use crate::pool::on_own_threads;
use crate::receiver::{Receiver, Share};

const LARGEST_PICTURE: u64 = 1 << 30;

pub struct AttributeFile {
    pub path: PathBuf,
    pub blocks: Vec<(String, Vec<(String, AttributeValue)>)>,
}

pub struct Picture {
    pub path: Arc<str>,
    pub bytes: Arc<[u8]>,
    pub survey: Survey,
}

/// What a file has given, or `None` if it is not there. Whoever comes while it is being read waits.
type Slot<T> = OnceLock<Option<std::result::Result<Arc<T>, Diagnostic>>>;
type ByPath<T> = Mutex<FxHashMap<PathBuf, Arc<Slot<T>>>>;

/// How a run comes by its files. Start from [`Environment::new`], and set its fields.
#[derive(Clone)]
#[non_exhaustive]
pub struct Environment<'a> {
    /// Every file is read from here, also one that the cache knows.
    pub files: &'a dyn Files,
    /// What earlier runs have made of them.
    pub cache: &'a Cache,
    /// It reads the site file, and its unit and coordinate system also hold for the files that the program loads.
    pub site_reader: SiteReader,
    /// With these, the site file is not read.
    pub sites: Option<&'a Sites>,
    /// With one, the run keeps nothing but its reports. Ask [`Program::can_drop_sites`](crate::Program::can_drop_sites) first.
    pub receiver: Option<&'a dyn Receiver>,
    /// With one, only some of the sites are derived.
    pub share: Option<&'a Share>,
}

impl<'a> Environment<'a> {
    /// With the default reader.
    pub fn new(files: &'a dyn Files, cache: &'a Cache) -> Self {
        Environment { files, cache, site_reader: SiteReader::default(), sites: None, receiver: None, share: None }
    }
}

pub struct Resources<'a> {
    files: &'a dyn Files,
    cache: &'a Cache,
    /// The program's, and the attribute files that messages point into.
    pub sources: Mutex<Sources>,
    /// That of `--site`, or else of the first file loaded.
    pub georeference: OnceLock<Georeference>,
    attributes: ByPath<AttributeFile>,
    pictures: ByPath<Picture>,
    models: ByPath<Mesh>,
    tables: ByPath<Table>,
    brightnesses: ByPath<Brightness>,
    /// By the pattern, from its folder.
    listings: Mutex<FxHashMap<PathBuf, Arc<Vec<String>>>>,
    skins: ByPath<Skin>,
    /// A [`ByPath`] for each type that [`Resources::content`] was asked for.
    contents: Mutex<FxHashMap<TypeId, Arc<dyn Any + Send + Sync>>>,
    /// For each choice of layers.
    features: Mutex<FxHashMap<Vec<String>, Arc<ByPath<LoadedFile>>>>,
    pub site_reader: &'a SiteReader,
}

/// A file's name, and the folders that it may be relative to, the likeliest first.
pub struct FileName<'a> {
    pub name: &'a str,
    pub folders: Vec<&'a Path>,
}

impl<'a> Resources<'a> {
    pub fn new(sources: &Sources, environment: &'a Environment) -> Self {
        Resources {
            files: environment.files,
            cache: environment.cache,
            sources: Mutex::new(sources.clone()),
            georeference: OnceLock::new(),
            attributes: ByPath::default(),
            pictures: ByPath::default(),
            models: ByPath::default(),
            tables: ByPath::default(),
            brightnesses: ByPath::default(),
            listings: Mutex::default(),
            skins: ByPath::default(),
            contents: Mutex::default(),
            features: Mutex::default(),
            site_reader: &environment.site_reader,
        }
    }

    pub fn attributes(&self, name: &FileName) -> Result<Arc<AttributeFile>> {
        self.find(&self.attributes, name, |path| {
            let text = read_text(self.files, path)?;
            let file: FileId = self.sources.lock().add(path.display().to_string(), text.clone());
            let blocks = psm_syntax::parse_attributes(file, &text).map_err(|mut errors| errors.swap_remove(0).into());
            let block = |block: psm_syntax::AttributeBlock| {
                (block.name.text, block.entries.into_iter().map(|(name, value)| (name.text, stored(value))).collect())
            };
            Ok(blocks.map(|blocks| {
                AttributeFile { path: path.into(), blocks: blocks.into_iter().map(block).collect() }.into()
            }))
        })
    }

    pub fn picture(&self, name: &FileName) -> Result<Arc<Picture>> {
        self.find(&self.pictures, name, |path| {
            let bytes = self.files.read(path, LARGEST_PICTURE)?;
            let checked = separated(psm_import::picture::survey(&bytes), path)?;
            Ok(checked
                .map(|survey| Picture { path: path.to_string_lossy().into(), bytes: bytes.into(), survey }.into()))
        })
    }

    pub fn model(&self, name: &FileName) -> Result<Arc<Mesh>> {
        self.find(&self.models, name, |path| separated(on_own_threads(|| self.cache.model(self.files, path))?, path))
    }

    pub fn skin(&self, name: &FileName) -> Result<Arc<Skin>> {
        self.find(&self.skins, name, |path| separated(on_own_threads(|| self.cache.skin(self.files, path))?, path))
    }

    pub fn features(&self, name: &FileName, layers: Vec<String>, options: &RunOptions) -> Result<Arc<LoadedFile>> {
        let read_so_far = self.features.lock().entry(layers.clone()).or_default().clone();
        let mut reader = self.site_reader.clone();
        reader.layers = layers;
        self.find(&read_so_far, name, |path| {
            let how = SiteOptions {
                feature: None,
                units: options.site_units,
                segments: options.segments,
                georeference: None,
            };
            let file = self.cache.feature_file(&reader, self.files, path, how);
            separated(file.map(|file| LoadedFile::new(path, file).into()), path)
        })
    }

    /// What `read` makes of a file. It is called once for each file and type.
    pub fn content<T: Any + Send + Sync>(
        &self,
        name: &FileName,
        read: impl Fn(&dyn Files, &Path) -> psm_import::Result<T> + Sync,
    ) -> Result<Arc<T>> {
        let fresh = || Arc::new(ByPath::<T>::default()) as _;
        let read_so_far = self.contents.lock().entry(TypeId::of::<T>()).or_insert_with(fresh).clone();
        let read_so_far = read_so_far.downcast_ref().expect("it is kept under its type");
        self.find(read_so_far, name, |path| separated(on_own_threads(|| read(self.files, path))?.map(Arc::new), path))
    }

    pub fn table(&self, name: &FileName) -> Result<Arc<Table>> {
        self.find(&self.tables, name, |path| separated(Table::parse(&read_text(self.files, path)?).map(Arc::new), path))
    }

    /// Says where one of the tables that have been read has this text.
    pub fn cell_with(&self, text: &str) -> Option<String> {
        let tables = self.tables.lock();
        let read = tables.iter().filter_map(|(path, slot)| Some((path, slot.get()?.as_ref()?.as_ref().ok()?)));
        let (path, (line, heading)) = read.filter_map(|(path, table)| Some((path, table.find(text)?))).min()?;
        Some(format!("line {line} of {} has this in the column `{heading}`", path.display()))
    }

    pub fn brightness(&self, name: &FileName) -> Result<Arc<Brightness>> {
        self.find(&self.brightnesses, name, |path| {
            separated(Brightness::of_picture(&self.files.read(path, LARGEST_PICTURE)?).map(Arc::new), path)
        })
    }

    /// Those in the likeliest folder that has any.
    pub fn matching_files(&self, pattern: &FileName) -> Result<Arc<Vec<String>>> {
        for folder in &pattern.folders {
            let key = folder.join(pattern.name);
            let known = self.listings.lock().get(&key).cloned();
            let found = known.map_or_else(|| matching(self.files, folder, pattern.name).map(Arc::new), Ok)?;
            self.listings.lock().insert(key, found.clone());
            if !found.is_empty() {
                return Ok(found);
            }
        }
        Ok(Arc::default())
    }

    /// `read` fails on the outside if the file cannot be had, and on the inside if its content is wrong.
    /// Other threads block until it is done, so it must do any parallel work [`on_own_threads`].
    fn find<T>(
        &self,
        read_so_far: &ByPath<T>,
        name: &FileName,
        read: impl Fn(&Path) -> io::Result<Result<Arc<T>>>,
    ) -> Result<Arc<T>> {
        let relative = name.name.replace('\\', "/");
        let paths: Vec<_> = name.folders.iter().map(|folder| folder.join(&relative)).collect();
        for path in &paths {
            let slot = read_so_far.lock().entry(path.clone()).or_default().clone();
            let found = slot.get_or_init(|| match read(path) {
                Ok(content) => Some(content.map_err(|failure| failure.0.diagnostic)),
                Err(error) if error.kind() == ErrorKind::NotFound => None,
                Err(error) => Some(Err(unreadable(self.files, path, &error, None))),
            });
            if let Some(found) = found {
                return found.clone().map_err(Failure::from);
            }
        }
        let mut missing = unreadable(self.files, &paths[0], &ErrorKind::NotFound.into(), None);
        missing.hint.get_or_insert_with(|| "a path is relative to the file that names it".into());
        Err(missing.into())
    }
}

impl AttributeFile {
    /// The folder that `name` is relative to, if this file gives it as a value.
    pub fn folder_naming(&self, name: &str) -> Option<&Path> {
        fn holds(value: &AttributeValue, name: &str) -> bool {
            match value {
                AttributeValue::Text(text) => **text == *name,
                AttributeValue::List(items) => items.iter().any(|item| holds(item, name)),
                _ => false,
            }
        }
        let mut values = self.blocks.iter().flat_map(|(_, entries)| entries);
        values.any(|(_, value)| holds(value, name)).then(|| folder_of(&self.path))
    }
}

fn separated<T>(result: psm_import::Result<T>, path: &Path) -> io::Result<Result<T>> {
    match result {
        Ok(content) => Ok(Ok(content)),
        Err(psm_import::Error::Io(error)) => Err(error),
        Err(error) => Ok(Err(unusable(path, &error))),
    }
}

fn stored(value: psm_syntax::AttributeValue) -> AttributeValue {
    match value {
        psm_syntax::AttributeValue::Number(number) => AttributeValue::Number(number),
        psm_syntax::AttributeValue::Boolean(truth) => AttributeValue::Boolean(truth),
        psm_syntax::AttributeValue::Text(text) => AttributeValue::Text(text.into()),
        psm_syntax::AttributeValue::List(items) => AttributeValue::List(items.into_iter().map(stored).collect()),
    }
}
