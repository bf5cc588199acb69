//! Reads KML, whose folders are its layers. It goes from tag to tag, so that no depth can overflow the stack.

use encoding_rs::{Encoding, UTF_8};
use glam::{DVec2, dvec2};
use psm_geometry::memory::{self, Need};
use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use rustc_hash::FxHashSet;

use super::cursor::checked;
use super::features::{Feature, Part, SiteFile, Stated};
use super::layer_choice::{self, folded};

/// A KMZ may hold several files, as when GDAL writes one for each layer. They are read as one.
pub fn read(files: &[Vec<u8>], wanted: &[String]) -> Result<SiteFile, String> {
    let mut document = Document { folders: vec![Folder::default()], ..Document::default() };
    files.iter().try_for_each(|bytes| parse(bytes, &mut document))?;
    document.into_file(wanted)
}

fn parse(bytes: &[u8], document: &mut Document) -> Result<(), String> {
    let text = encoding(bytes).decode(bytes).0;
    let mut reader = Reader::from_str(&text);
    reader.config_mut().expand_empty_elements = true;
    loop {
        match reader.read_event() {
            Ok(Event::Start(tag)) => document.begin(&tag),
            Ok(Event::End(_)) => document.end(),
            Ok(Event::Text(text)) => document.text += &text.xml10_content(),
            Ok(Event::CData(text)) => document.text += &text.xml10_content(),
            Ok(Event::GeneralRef(name)) => match name.resolve_char_ref() {
                Ok(Some(letter)) => document.text.push(letter),
                _ => document.text += resolve_predefined_entity(&name).unwrap_or(&format!("&{};", &*name)),
            },
            Ok(Event::Eof) if !document.open.is_empty() => {
                return Err("it is cut short; copy or save the KML again".into());
            }
            Ok(Event::Eof) => return Ok(()),
            Ok(_) => {}
            Err(error) => {
                let line =
                    1 + text.bytes().take(reader.error_position() as usize).filter(|&byte| byte == b'\n').count();
                return Err(format!("it is cut short or damaged at line {line} ({error}); copy or save the KML again"));
            }
        }
    }
}

fn encoding(bytes: &[u8]) -> &'static Encoding {
    let declared = match Reader::from_reader(bytes).read_event() {
        Ok(Event::Decl(declaration)) => {
            declaration.encoding().and_then(|label| Encoding::for_label(label.ok()?.as_bytes()))
        }
        _ => None,
    };
    declared.map_or(UTF_8, Encoding::output_encoding)
}

#[derive(Default)]
struct Document {
    /// The tags that have not ended, each with its `name`.
    open: Vec<(String, Option<String>)>,
    /// Since the last tag began.
    text: String,
    /// The first is the file itself, and each comes after the one that holds it.
    folders: Vec<Folder>,
    folder: usize,
    placemark: Option<Placemark>,
    /// Each with its folder.
    features: Vec<(usize, Feature)>,
    boolean_fields: FxHashSet<String>,
    is_kml: bool,
    has_links: bool,
}

#[derive(Default)]
struct Folder {
    name: Option<String>,
    parent: usize,
}

#[derive(Default)]
struct Placemark {
    feature: Feature,
    id: Option<String>,
    name: Option<String>,
    /// The one that is being read.
    polygon: Option<Part>,
}

impl Document {
    fn begin(&mut self, start: &BytesStart) {
        let attribute = |name| {
            let found =
                start.attributes().with_checks(false).map_while(Result::ok).find(|found| found.key.as_ref() == name)?;
            Some(found.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())
        };
        let tag = start.local_name().as_ref().to_owned();
        self.is_kml |= matches!(&*tag, "kml" | "Placemark");
        match (&*tag, &mut self.placemark) {
            ("Folder" | "Document", None) => {
                memory::grow(&mut self.folders, 1, Need::Values);
                self.folders.push(Folder { name: None, parent: self.folder });
                self.folder = self.folders.len() - 1;
            }
            ("Placemark", None) => self.placemark = Some(Placemark { id: attribute("id"), ..Placemark::default() }),
            ("NetworkLink", None) => self.has_links = true,
            ("SimpleField", None) if attribute("type").is_some_and(|kind| kind == "bool") => {
                self.boolean_fields.extend(attribute("name"));
            }
            ("Polygon", Some(placemark)) => placemark.polygon = Some(Ok(Vec::new())),
            ("Track" | "Model", Some(placemark)) => placemark.feature.others.push(tag.clone()),
            _ => {}
        }
        memory::grow(&mut self.open, 1, Need::Values);
        self.open.push((tag, attribute("name")));
        self.text.clear();
    }

    fn end(&mut self) {
        let Some((tag, field)) = self.open.pop() else { return };
        let around = |depth: usize| self.open.iter().nth_back(depth).map_or("", |(tag, _)| tag);
        let text = std::mem::take(&mut self.text);
        let text = text.trim();
        let Some(placemark) = &mut self.placemark else {
            match (around(0), &*tag) {
                (_, "Folder" | "Document") => self.folder = self.folders[self.folder].parent,
                ("Folder" | "Document", "name") if !text.is_empty() => {
                    self.folders[self.folder].name = Some(text.into())
                }
                _ => {}
            }
            return;
        };
        let field = match (around(0), &*tag) {
            (_, "SimpleData") => field,
            ("Data", "value") => self.open.last().and_then(|(_, name)| name.clone()),
            ("Placemark", "description") | ("ExtendedData", _) => Some(tag.clone()),
            _ => None,
        };
        match (around(0), &*tag, field) {
            (.., Some(_)) if text.is_empty() => {}
            (.., Some(field)) if self.boolean_fields.contains(&field) => {
                placemark.feature.add_property(&field, &(text == "1" || text.eq_ignore_ascii_case("true")).into());
            }
            (.., Some(field)) => placemark.feature.add_property(&field, &text.into()),
            ("Placemark", "name", _) if !text.is_empty() => placemark.name = Some(text.into()),
            (parent, "coordinates", _) if !text.is_empty() => placemark.add_points([around(1), parent], points(text)),
            (_, "Polygon", _) => {
                let polygon = placemark.polygon.take().filter(|rings| !rings.as_ref().is_ok_and(Vec::is_empty));
                placemark.feature.parts.extend(polygon);
            }
            (_, "Placemark", _) => {
                memory::grow(&mut self.features, 1, Need::Values);
                self.features.extend(self.placemark.take().map(|placemark| (self.folder, placemark.into_feature())));
            }
            _ => {}
        }
    }

    fn into_file(self, wanted: &[String]) -> Result<SiteFile, String> {
        match (self.is_kml, self.features.is_empty()) {
            (false, _) => return Err("it is not KML: it has no `kml` tag and no `Placemark`".into()),
            (true, true) if self.has_links => {
                return Err("it only links to other files, which psm does not follow; save their places in it".into());
            }
            _ => {}
        }
        // A folder without a name is a part of the one around it.
        let mut names = vec![UNNAMED];
        self.folders[1..].iter().for_each(|folder| names.push(folder.name.as_deref().unwrap_or(names[folder.parent])));
        let mut seen = FxHashSet::default();
        let mut filled: Vec<_> = self.features.iter().map(|&(folder, _)| folder).collect();
        filled.dedup();
        let filled: Vec<_> = filled.into_iter().map(|at| names[at]).filter(|name| seen.insert(folded(name))).collect();

        let mut is_chosen = vec![wanted.is_empty(); names.len()];
        if wanted.is_empty() && filled.len() > 1 {
            return Err(layer_choice::none_chosen(&filled));
        } else if !wanted.is_empty() {
            let others = self.folders.iter().filter_map(|folder| folder.name.as_deref());
            let all: Vec<_> = filled.into_iter().chain(others.filter(|name| seen.insert(folded(name)))).collect();
            let keys: FxHashSet<_> =
                layer_choice::choose(&all, wanted)?.into_iter().map(|at| folded(all[at])).collect();
            for (at, folder) in self.folders.iter().enumerate() {
                let is_named = || keys.contains(&folded(folder.name.as_deref().unwrap_or(UNNAMED)));
                is_chosen[at] = is_chosen[folder.parent] || ((at == 0 || folder.name.is_some()) && is_named());
            }
        }
        let chosen = self.features.into_iter().filter(|&(folder, _)| is_chosen[folder]);
        let features = chosen.map(|(folder, mut feature)| {
            if !wanted.is_empty() {
                feature.add_fallback("layer", names[folder]);
            }
            feature
        });
        Ok(SiteFile::new(features.collect(), Stated::named("urn:ogc:def:crs:OGC:1.3:CRS84")))
    }
}

/// The layer of what is in no folder that has a name. It holds all others.
const UNNAMED: &str = "unnamed";

impl Placemark {
    /// `tags` are the two around the coordinates.
    fn add_points(&mut self, tags: [&str; 2], points: Result<Vec<DVec2>, String>) {
        match (tags, &mut self.polygon, points) {
            ([_, "Point"], _, points) => self.feature.add_point(points.map(|points| points[0])),
            (["outerBoundaryIs", _], Some(Ok(rings)), Ok(ring)) if !rings.is_empty() => rings.insert(0, ring),
            (_, Some(Ok(rings)), Ok(ring)) => rings.push(ring),
            (_, Some(polygon), Err(fault)) => *polygon = Err(fault),
            ([_, "LineString" | "LinearRing"], None, points) => self.feature.add_line(points),
            _ => {}
        }
    }

    fn into_feature(self) -> Feature {
        let Placemark { mut feature, id, name, .. } = self;
        name.iter().for_each(|name| feature.add_fallback("name", name));
        id.iter().for_each(|id| feature.add_fallback("id", id));
        feature.ids.extend(name);
        if feature.parts.is_empty() && feature.others.is_empty() {
            feature.others.push("feature without geometry".into());
        }
        feature
    }
}

/// Spaces part the points and commas their numbers, but people also type a space beside a comma.
fn points(text: &str) -> Result<Vec<DVec2>, String> {
    memory::claim(4 * text.len(), Need::Facets);
    let tight = text.split(',').map(str::trim).collect::<Vec<_>>().join(",");
    let point = |word: &str| {
        let numbers: Option<Vec<f64>> =
            word.trim_end_matches(',').split(',').map(|number| number.parse().ok()).collect();
        match numbers.as_deref() {
            Some(&[x, y] | &[x, y, _]) => Ok(dvec2(x, y)),
            _ => Err(format!("its coordinates have `{word:.60}` where longitude,latitude belongs")),
        }
    };
    checked(tight.split_whitespace().map(point).collect::<Result<_, _>>()?)
}
