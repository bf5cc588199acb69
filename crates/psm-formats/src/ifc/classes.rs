//! The IFC4 classes that `set("ifc", …)` can pick.

use psm_import::{Error, Result};
use psm_model::{AttributeValue, Kind, Terminal};

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Class {
    pub name: &'static str,
    /// How many attributes follow the representation. All are optional, and left out.
    pub further_attributes: usize,
    /// The standard's own set of quantities for it, if that has a net volume.
    quantity_set: Option<&'static str>,
}

const fn class(name: &'static str, further_attributes: usize, quantity_set: &'static str) -> Class {
    Class { name, further_attributes, quantity_set: if quantity_set.is_empty() { None } else { Some(quantity_set) } }
}

pub static SPACE: Class = class("IfcSpace", 4, "Qto_SpaceBaseQuantities");

/// The first is the default.
static ELEMENTS: [Class; 31] = [
    class("IfcBuildingElementProxy", 2, "Qto_BuildingElementProxyQuantities"),
    class("IfcBeam", 2, "Qto_BeamBaseQuantities"),
    class("IfcBuildingElementPart", 2, ""),
    class("IfcChimney", 2, ""),
    class("IfcCivilElement", 1, ""),
    class("IfcColumn", 2, "Qto_ColumnBaseQuantities"),
    class("IfcCovering", 2, ""),
    class("IfcCurtainWall", 2, ""),
    class("IfcDiscreteAccessory", 2, ""),
    class("IfcDoor", 6, ""),
    class("IfcDuctSegment", 2, ""),
    class("IfcFastener", 2, ""),
    class("IfcFooting", 2, "Qto_FootingBaseQuantities"),
    class("IfcFurnishingElement", 1, ""),
    class("IfcFurniture", 2, ""),
    class("IfcGeographicElement", 2, ""),
    class("IfcLightFixture", 2, ""),
    class("IfcMember", 2, "Qto_MemberBaseQuantities"),
    class("IfcPile", 3, "Qto_PileBaseQuantities"),
    class("IfcPipeSegment", 2, ""),
    class("IfcPlate", 2, "Qto_PlateBaseQuantities"),
    class("IfcRailing", 2, ""),
    class("IfcRamp", 2, ""),
    class("IfcRoof", 2, ""),
    class("IfcSanitaryTerminal", 2, ""),
    class("IfcShadingDevice", 2, ""),
    class("IfcSlab", 2, "Qto_SlabBaseQuantities"),
    class("IfcStair", 2, ""),
    class("IfcStairFlight", 6, "Qto_StairFlightBaseQuantities"),
    class("IfcWall", 2, "Qto_WallBaseQuantities"),
    class("IfcWindow", 6, ""),
];

impl Class {
    pub fn of(terminal: &Terminal, kind: Kind) -> Result<&'static Class> {
        let wanted = match terminal.attribute("ifc") {
            _ if kind == Kind::Void => return Ok(&SPACE),
            None => return Ok(&ELEMENTS[0]),
            Some(AttributeValue::Text(text)) => text,
            Some(_) => "",
        };
        let is_wanted =
            |class: &&Class| [class.name, &class.name[3..]].iter().any(|name| name.eq_ignore_ascii_case(wanted));
        ELEMENTS.iter().find(is_wanted).ok_or_else(|| {
            let names: Vec<_> = ELEMENTS.iter().map(|class| class.name).collect();
            let (path, names) = (terminal.path(), names.join(", "));
            Error::Content(format!("{path} has the IFC class {wanted:?}, but the classes for a solid are {names}"))
        })
    }

    pub fn quantity_set(&self) -> &'static str {
        self.quantity_set.unwrap_or("BaseQuantities")
    }
}
