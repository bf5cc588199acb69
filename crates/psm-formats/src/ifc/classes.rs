//! What the schema of IFC4 asks of each class.

use psm_import::{Error, Result};
use psm_model::{AttributeValue, ElementKind, Kind, Terminal};

/// A class of product.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Class(pub ElementKind);

impl Class {
    pub const SPACE: Class = Class(ElementKind::Space);
    pub const PROXY: Class = Class(ElementKind::Other("IfcBuildingElementProxy"));

    /// What `set("ifc", …)` has picked, if anything.
    pub fn chosen_for(terminal: &Terminal) -> Result<Option<Class>> {
        let wanted = match terminal.attribute("ifc") {
            _ if terminal.kind() == Kind::Void => return Ok(Some(Class::SPACE)),
            None => return Ok(None),
            Some(AttributeValue::Text(text)) => text,
            Some(_) => "",
        };
        let class = ElementKind::named(wanted).filter(|kind| kind.is_built()).ok_or_else(|| {
            let path = terminal.path();
            Error::Content(format!(
                "{path} has the IFC class {wanted:?}, but a solid needs a class of element, such as IfcWall, IfcSlab, \
                 IfcCovering or IfcBuildingElementProxy"
            ))
        })?;
        Ok(Some(Class(class)))
    }

    /// For a part of an element of this class. `chosen` is mostly only inherited from the whole.
    pub fn of_part(self, chosen: Option<Class>) -> Class {
        match (self.0, chosen.filter(|chosen| *chosen != self)) {
            // The standard lets a stair have only flights, landings and railings.
            (ElementKind::Stair, Some(chosen @ Class(ElementKind::Slab | ElementKind::Railing))) => chosen,
            (ElementKind::Stair, _) => Class(ElementKind::Other("IfcStairFlight")),
            (_, chosen) => chosen.unwrap_or(Class(ElementKind::Other("IfcBuildingElementPart"))),
        }
    }

    /// Without `Ifc`.
    pub fn stem(self) -> &'static str {
        &self.0.ifc_class()["Ifc".len()..]
    }

    pub fn entity(self) -> String {
        self.0.ifc_class().to_uppercase()
    }

    /// `,$` for each attribute after the representation, but for those given. All are optional.
    pub fn unset_after(self, given: usize) -> String {
        let count = match self.stem() {
            "ReinforcingMesh" => 11,
            "Tendon" => 10,
            "ReinforcingBar" => 7,
            "Door" | "Window" | "StairFlight" => 6,
            "Space" | "MechanicalFastener" => 4,
            "ElementAssembly" | "Pile" | "TendonAnchor" => 3,
            "CivilElement" | "DistributionElement" | "FurnishingElement" => 1,
            _ if self.is_general_service() => 1,
            _ => 2,
        };
        ",$".repeat(count - given)
    }

    /// The attributes of its type after `ElementType`, if it can have a type.
    pub fn rest_of_type(self) -> Option<String> {
        let (enumerations, unset) = match self.stem() {
            // The schema misspells the type of a transformer in one of its rules.
            "OpeningElement" | "Transformer" => return None,
            _ if self.is_general_service() => return None,
            "CivilElement" | "DistributionElement" | "FurnishingElement" => (0, 0),
            "Door" | "Window" => (2, 2),
            "Furniture" | "Space" => (1, 1),
            "MechanicalFastener" => (1, 2),
            "Tendon" => (1, 3),
            "ReinforcingBar" => (1, 6),
            "ReinforcingMesh" => (1, 10),
            _ => (1, 0),
        };
        Some(",.NOTDEFINED.".repeat(enumerations) + &",$".repeat(unset))
    }

    /// One of the supertypes of pumps, pipes and their like.
    fn is_general_service(self) -> bool {
        matches!(
            self.stem(),
            "DistributionControlElement"
                | "DistributionFlowElement"
                | "EnergyConversionDevice"
                | "FlowController"
                | "FlowFitting"
                | "FlowMovingDevice"
                | "FlowSegment"
                | "FlowStorageDevice"
                | "FlowTerminal"
                | "FlowTreatmentDevice"
        )
    }
}
