//! A DXF file as sections of records.
//!
//! The `dxf` crate is not used: it drops the entities it does not know and the cause of a broken one, and both must be
//! reported.

use glam::{DMat3, DVec3, dvec3};

use super::groups::{Group, groups};

/// Finds values among the groups of a record, or of a part of one.
pub trait Fields<'a> {
    fn find(&self, code: i32) -> Option<&Group<'a>>;

    /// Each value of a code that repeats.
    fn numbers(&self, code: i32) -> Result<Vec<f64>, String>;

    /// Each point whose x has this code.
    fn points(&self, code: i32) -> Result<Vec<DVec3>, String>;

    fn number_or(&self, code: i32, default: f64) -> Result<f64, String> {
        self.find(code).map_or(Ok(default), Group::number)
    }

    fn has_flag(&self, code: i32, mask: u32) -> bool {
        self.number_or(code, 0.0).is_ok_and(|flags| flags as u32 & mask != 0)
    }

    fn vector(&self, code: i32) -> Result<DVec3, String> {
        Ok(dvec3(self.number_or(code, 0.0)?, self.number_or(code + 10, 0.0)?, self.number_or(code + 20, 0.0)?))
    }

    /// DXF's arbitrary axis algorithm. A mirrored entity has its z downward, and so its x westward.
    fn own_axes(&self) -> Result<DMat3, String> {
        let normal = self.vector(210)?.normalize_or(DVec3::Z);
        let reference = if normal.truncate().abs().max_element() < 1.0 / 64.0 { DVec3::Y } else { DVec3::Z };
        let across = reference.cross(normal).normalize();
        Ok(DMat3::from_cols(across, normal.cross(across), normal))
    }
}

impl<'a> Fields<'a> for [Group<'a>] {
    fn find(&self, code: i32) -> Option<&Group<'a>> {
        self.iter().find(|group| group.code == code)
    }

    fn numbers(&self, code: i32) -> Result<Vec<f64>, String> {
        self.iter().filter(|group| group.code == code).map(Group::number).collect()
    }

    fn points(&self, code: i32) -> Result<Vec<DVec3>, String> {
        runs_from(self, code).map(|run| run.vector(code)).collect()
    }
}

/// The runs of groups that each start with this code.
pub fn runs_from<'g, 'a>(groups: &'g [Group<'a>], code: i32) -> impl Iterator<Item = &'g [Group<'a>]> {
    groups.chunk_by(move |_, next| next.code != code).filter(move |run| run[0].code == code)
}

/// An entity, a row of a table, or the start of a section with its loose values.
#[derive(Default)]
pub struct Record<'a> {
    pub kind: String,
    pub groups: Vec<Group<'a>>,
}

/// Each entity, with the vertices or attributes that follow it.
pub fn entities<'r, 'a>(records: &'r [Record<'a>]) -> impl Iterator<Item = (&'r Record<'a>, &'r [Record<'a>])> {
    records.chunk_by(|_, next| matches!(&*next.kind, "VERTEX" | "ATTRIB" | "SEQEND")).filter_map(<[_]>::split_first)
}

#[derive(Default)]
pub struct Records<'a> {
    header: Vec<Group<'a>>,
    pub layers: Vec<Record<'a>>,
    pub blocks: Vec<Record<'a>>,
    pub entities: Vec<Record<'a>>,
}

impl<'a> Records<'a> {
    pub fn read(bytes: &'a [u8]) -> Result<Self, String> {
        if bytes.starts_with(b"AC10") {
            return Err("it is a DWG drawing; save it as DXF".into());
        }
        let (mut records, mut record) = (Records::default(), Record::default());
        let (mut section, mut has_entities) = (Vec::new(), false);
        for group in groups(bytes) {
            let group = match group {
                Ok(group) => group,
                Err(_) if has_entities => break,
                Err(fault) => return Err(fault),
            };
            if group.code != 0 {
                record.groups.push(group);
                continue;
            }
            let kind = String::from_utf8_lossy(group.text()).to_uppercase();
            let ended = std::mem::replace(&mut record, Record { kind, groups: Vec::new() });
            match (ended.groups.find(2).filter(|_| ended.kind == "SECTION"), &*section) {
                (Some(name), _) if name.text().eq_ignore_ascii_case(b"HEADER") => records.header = ended.groups,
                (Some(name), _) => section = name.text().to_ascii_uppercase(),
                (None, b"TABLES") if ended.kind == "LAYER" => records.layers.push(ended),
                (None, b"BLOCKS") => records.blocks.push(ended),
                (None, b"ENTITIES") => records.entities.push(ended),
                (None, _) => {}
            }
            if matches!(&*record.kind, "ENDSEC" | "EOF") {
                has_entities |= std::mem::take(&mut section) == b"ENTITIES";
                // Blocks usually come first, and then the rest of the file is of no use.
                if has_entities && !records.blocks.is_empty() {
                    break;
                }
            }
        }
        match &*section {
            _ if has_entities => Ok(records),
            b"ENTITIES" => Err("it ends in the middle of its entities".into()),
            _ => Err("it has no ENTITIES section".into()),
        }
    }

    pub fn variable(&self, name: &str) -> Option<&Group<'a>> {
        let at = self.header.iter().position(|group| group.text().eq_ignore_ascii_case(name.as_bytes()))?;
        self.header.get(at + 1)
    }
}
