//! Attributes as property sets. Those with a standard name go into the standard set of their class.

use psm_geometry::Number;
use psm_model::AttributeValue;

use super::classes::Class;
use super::definitions::Set;
use super::step::{Real, Text};

const STRUCTURAL: &str = "Wall,Slab,Column,Beam,Member,Plate,Chimney,BuildingElementProxy";
const OTHER_RATED: &str = "Roof,Door,Window,Stair,Covering,CurtainWall,Ramp";
const FILLINGS: &str = "Door,Window";

/// Each property with its type, and the classes whose `Pset_…Common` has it.
const STANDARD: [(&str, &str, &[&str]); 23] = [
    ("Reference", "IDENTIFIER", &[STRUCTURAL, OTHER_RATED, "Space,Zone,Railing,Footing,Pile,Building,BuildingStorey"]),
    ("IsExternal", "BOOLEAN", &[STRUCTURAL, OTHER_RATED, "Space,Zone,Railing,ShadingDevice"]),
    ("LoadBearing", "BOOLEAN", &[STRUCTURAL, "Footing,Pile"]),
    ("FireRating", "LABEL", &[STRUCTURAL, OTHER_RATED]),
    ("ThermalTransmittance", "THERMALTRANSMITTANCEMEASURE", &[STRUCTURAL, OTHER_RATED, "ShadingDevice"]),
    ("AcousticRating", "LABEL", &[FILLINGS, "Wall,Slab,Roof,Covering,CurtainWall,Plate"]),
    ("Combustible", "BOOLEAN", &["Wall,Slab,Covering,CurtainWall"]),
    ("SurfaceSpreadOfFlame", "LABEL", &["Wall,Slab,Covering,CurtainWall"]),
    ("Compartmentation", "BOOLEAN", &["Wall,Slab"]),
    ("ExtendToStructure", "BOOLEAN", &["Wall"]),
    ("SecurityRating", "LABEL", &[FILLINGS]),
    ("SmokeStop", "BOOLEAN", &[FILLINGS]),
    ("GlazingAreaFraction", "POSITIVERATIOMEASURE", &[FILLINGS]),
    ("SelfClosing", "BOOLEAN", &["Door"]),
    ("FireExit", "BOOLEAN", &[FILLINGS, "Stair,Ramp,OpeningElement"]),
    ("HandicapAccessible", "BOOLEAN", &["Door,Space,Zone,Stair,Ramp"]),
    ("PubliclyAccessible", "BOOLEAN", &["Space,Zone"]),
    ("GrossPlannedArea", "AREAMEASURE", &["Space,Zone,Building,BuildingStorey"]),
    ("NetPlannedArea", "AREAMEASURE", &["Space,Zone,Building,BuildingStorey"]),
    ("RiserHeight", "POSITIVELENGTHMEASURE", &["Stair,StairFlight"]),
    ("TreadLength", "POSITIVELENGTHMEASURE", &["Stair,StairFlight"]),
    ("OccupancyType", "LABEL", &["Building"]),
    ("EntranceLevel", "BOOLEAN", &["BuildingStorey"]),
];

/// The standard set of the class, and one for all other attributes. Without a class there is only that.
pub fn sets(class: Option<Class>, attributes: &[(&str, &AttributeValue)]) -> [Set; 2] {
    let names = [format!("Pset_{}Common", class.map_or("", Class::stem)), "psm_Attributes".into()];
    let mut sets = names.map(|name| Set { name, has_quantities: false, members: Vec::new() });
    for &(name, value) in attributes.iter().filter(|(name, _)| *name != "ifc") {
        let standard = class.and_then(|class| standard(class, name, value));
        let (set, value) = standard.map_or_else(|| (1, typed(value)), |value| (0, value));
        sets[set].members.push(format!("IFCPROPERTYSINGLEVALUE({},$,{value},$)", Text::label(name)));
    }
    sets
}

/// Missing unless the class has the property, and the value is of its type.
fn standard(class: Class, name: &str, value: &AttributeValue) -> Option<String> {
    let (_, ty, classes) = STANDARD.iter().find(|(known, ..)| *known == name)?;
    classes.iter().flat_map(|list| list.split(',')).find(|stem| *stem == class.stem())?;
    let text = match (*ty, value) {
        ("BOOLEAN", AttributeValue::Boolean(_)) => return Some(typed(value)),
        ("LABEL" | "IDENTIFIER", AttributeValue::Text(text)) => Text::label(text).to_string(),
        ("LABEL" | "IDENTIFIER", AttributeValue::Number(number)) => format!("'{}'", Number(*number)),
        (_, AttributeValue::Number(number)) if ty.ends_with("MEASURE") && *number > 0.0 => Real(*number).to_string(),
        _ => return None,
    };
    Some(format!("IFC{ty}({text})"))
}

fn typed(value: &AttributeValue) -> String {
    match value {
        AttributeValue::Number(number) => format!("IFCREAL({})", Real(*number)),
        AttributeValue::Boolean(truth) => format!("IFCBOOLEAN(.{}.)", if *truth { 'T' } else { 'F' }),
        AttributeValue::Text(text) => format!("IFCTEXT({})", Text(text)),
        AttributeValue::List(_) => format!("IFCTEXT({})", Text(&crate::attribute::to_json(value).to_string())),
    }
}
