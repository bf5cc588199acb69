//! What an element can be.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// The first argument of `element`. They sort as the quantities list them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum ElementKind {
    /// Holds storeys.
    Building,
    /// Holds all that is on one level.
    Storey,
    /// Holds the spaces of a flat or a department.
    Zone,
    /// Has a body, with openings.
    Wall,
    /// Has a body, with openings.
    Slab,
    /// Has a body, with openings.
    Roof,
    /// Has a body.
    Column,
    /// Has a body.
    Beam,
    /// Makes an opening and fills it.
    Door,
    /// Makes an opening and fills it.
    Window,
    /// A hole with nothing in it.
    Opening,
    /// Is its parts.
    Stair,
    /// Is its parts.
    Railing,
    /// Is its parts.
    Furniture,
    /// Any other class of IFC4, such as `IfcCovering`. It is its parts.
    Other(&'static str),
    /// A room. It has a body.
    Space,
}

use ElementKind::*;

/// Where nothing is marked as a storey, a rule with one of these names is taken for one, in any letter case.
pub const STOREY_NAMES: [&str; 4] = ["storey", "story", "floor", "level"];

const NAMED: [(ElementKind, &str, &str); 15] = [
    (Building, "building", "IfcBuilding"),
    (Storey, "storey", "IfcBuildingStorey"),
    (Zone, "zone", "IfcZone"),
    (Wall, "wall", "IfcWall"),
    (Slab, "slab", "IfcSlab"),
    (Roof, "roof", "IfcRoof"),
    (Column, "column", "IfcColumn"),
    (Beam, "beam", "IfcBeam"),
    (Space, "space", "IfcSpace"),
    (Door, "door", "IfcDoor"),
    (Window, "window", "IfcWindow"),
    (Stair, "stair", "IfcStair"),
    (Railing, "railing", "IfcRailing"),
    (Furniture, "furniture", "IfcFurniture"),
    (Opening, "opening", "IfcOpeningElement"),
];

/// The other subtypes of `IfcElement` in IFC4 that have geometry of their own.
const OTHER_CLASSES: &str = "\
    IfcActuator,IfcAirTerminal,IfcAirTerminalBox,IfcAirToAirHeatRecovery,IfcAlarm,IfcAudioVisualAppliance,IfcBoiler,\
    IfcBuildingElementPart,IfcBuildingElementProxy,IfcBurner,IfcCableCarrierFitting,IfcCableCarrierSegment,\
    IfcCableFitting,IfcCableSegment,IfcChiller,IfcChimney,IfcCivilElement,IfcCoil,IfcCommunicationsAppliance,\
    IfcCompressor,IfcCondenser,IfcController,IfcCooledBeam,IfcCoolingTower,IfcCovering,IfcCurtainWall,IfcDamper,\
    IfcDiscreteAccessory,IfcDistributionChamberElement,IfcDistributionControlElement,IfcDistributionElement,\
    IfcDistributionFlowElement,IfcDuctFitting,IfcDuctSegment,IfcDuctSilencer,IfcElectricAppliance,\
    IfcElectricDistributionBoard,IfcElectricFlowStorageDevice,IfcElectricGenerator,IfcElectricMotor,\
    IfcElectricTimeControl,IfcElementAssembly,IfcEnergyConversionDevice,IfcEngine,IfcEvaporativeCooler,IfcEvaporator,\
    IfcFan,IfcFastener,IfcFilter,IfcFireSuppressionTerminal,IfcFlowController,IfcFlowFitting,IfcFlowInstrument,\
    IfcFlowMeter,IfcFlowMovingDevice,IfcFlowSegment,IfcFlowStorageDevice,IfcFlowTerminal,IfcFlowTreatmentDevice,\
    IfcFooting,IfcFurnishingElement,IfcGeographicElement,IfcHeatExchanger,IfcHumidifier,IfcInterceptor,IfcJunctionBox,\
    IfcLamp,IfcLightFixture,IfcMechanicalFastener,IfcMedicalDevice,IfcMember,IfcMotorConnection,IfcOutlet,IfcPile,\
    IfcPipeFitting,IfcPipeSegment,IfcPlate,IfcProtectiveDevice,IfcProtectiveDeviceTrippingUnit,IfcPump,IfcRamp,\
    IfcRampFlight,IfcReinforcingBar,IfcReinforcingMesh,IfcSanitaryTerminal,IfcSensor,IfcShadingDevice,IfcSolarDevice,\
    IfcSpaceHeater,IfcStackTerminal,IfcStairFlight,IfcSwitchingDevice,IfcSystemFurnitureElement,IfcTank,IfcTendon,\
    IfcTendonAnchor,IfcTransformer,IfcTransportElement,IfcTubeBundle,IfcUnitaryControlElement,IfcUnitaryEquipment,\
    IfcValve,IfcVibrationIsolator,IfcWasteTerminal";

impl ElementKind {
    /// Those with a name of their own, then the other classes.
    pub fn all() -> impl Iterator<Item = ElementKind> {
        NAMED.into_iter().map(|(kind, ..)| kind).chain(OTHER_CLASSES.split(',').map(Other))
    }

    /// From its name or its IFC class, with or without `Ifc`, in any letter case.
    pub fn named(word: &str) -> Option<ElementKind> {
        ElementKind::all().find(|kind| {
            let class = kind.ifc_class();
            [kind.name(), class, &class["Ifc".len()..]].iter().any(|name| name.eq_ignore_ascii_case(word))
        })
    }

    /// `wall`, or the class of one that has no name of its own.
    pub fn name(self) -> &'static str {
        self.names()[0]
    }

    /// `IfcWall`
    pub fn ifc_class(self) -> &'static str {
        self.names()[1]
    }

    fn names(self) -> [&'static str; 2] {
        if let Other(class) = self {
            return [class; 2];
        }
        NAMED.iter().find(|(kind, ..)| *kind == self).map_or([""; 2], |&(_, name, class)| [name, class])
    }

    /// Whether it only holds other elements.
    pub fn is_container(self) -> bool {
        matches!(self, Building | Storey | Zone)
    }

    /// Whether its geometry is the shape that was marked, rather than its parts.
    pub fn has_body(self) -> bool {
        matches!(self, Wall | Slab | Roof | Column | Beam | Space)
    }

    /// Whether doors, windows and openings make holes in it.
    pub fn has_openings(self) -> bool {
        matches!(self, Wall | Slab | Roof)
    }

    /// Whether it makes a hole in the walls, slabs and roofs that it overlaps.
    pub fn makes_openings(self) -> bool {
        matches!(self, Door | Window | Opening)
    }

    /// Whether it stands for the solids that are derived from it. Those in a room or a storey stand for themselves.
    pub fn is_built(self) -> bool {
        !(self.is_container() || matches!(self, Space | Opening))
    }
}

impl Serialize for ElementKind {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(self.name())
    }
}

impl<'de> Deserialize<'de> for ElementKind {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        let name = String::deserialize(source)?;
        ElementKind::named(&name).ok_or_else(|| serde::de::Error::unknown_variant(&name, &[]))
    }
}
