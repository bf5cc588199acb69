//! The project and its site: units, contexts and the place on the map.

use psm_draw::ExportSpec;
use psm_import::{FileMap, MapGrid, Result};

use super::step::{Entity, GlobalId, List, Real, Step, Text, add};

/// What the rest of the file refers to.
pub struct Project {
    pub id: GlobalId,
    pub site: Entity,
    pub site_placement: Entity,
    /// The context of all geometry.
    pub body: Entity,
    /// The axes of no turn and no shift.
    pub world: Entity,
    pub up: Entity,
    /// The transformation that changes nothing.
    pub identity: Entity,
}

pub fn write(step: &mut Step, export: &ExportSpec) -> Result<Project> {
    let (id, name) = (GlobalId::of_project(export.title()), Text::label(export.title()));
    let origin = add!(step, "IFCCARTESIANPOINT((0.,0.,0.))");
    let world = add!(step, "IFCAXIS2PLACEMENT3D({origin},$,$)");
    let context = add!(step, "IFCGEOMETRICREPRESENTATIONCONTEXT($,'Model',3,1.E-6,{world},$)");
    let body = add!(step, "IFCGEOMETRICREPRESENTATIONSUBCONTEXT('Body','Model',*,*,*,*,{context},$,.MODEL_VIEW.,$)");
    let mut units = Vec::new();
    for (measure, unit) in
        [("LENGTH", "METRE"), ("AREA", "SQUARE_METRE"), ("VOLUME", "CUBIC_METRE"), ("PLANEANGLE", "RADIAN")]
    {
        units.push(add!(step, "IFCSIUNIT(*,.{measure}UNIT.,$,.{unit}.)"));
    }
    let assignment = add!(step, "IFCUNITASSIGNMENT({})", List(&units));
    let project = add!(step, "IFCPROJECT({id},$,{name},$,$,$,$,({context}),{assignment})");

    let map = FileMap::of_file(export.georeference);
    if let Some(grid) = map.map_grid()? {
        write_grid(step, &grid, context, units[0])?;
    }
    let position =
        map.anchor().map_or("$,$".into(), |degrees| format!("{},{}", sexagesimal(degrees.y), sexagesimal(degrees.x)));
    let site_placement = add!(step, "IFCLOCALPLACEMENT($,{world})");
    let site = add!(step, "IFCSITE({},$,'Site',$,$,{site_placement},$,$,.ELEMENT.,{position},$,$,$)", id.child("site"));
    add!(step, "IFCRELAGGREGATES({},$,$,$,{project},({site}))", id.child("sites"));
    let up = add!(step, "IFCDIRECTION((0.,0.,1.))");
    let identity = add!(step, "IFCCARTESIANTRANSFORMATIONOPERATOR3D($,$,{origin},$,$)");
    Ok(Project { id, site, site_placement, body, world, up, identity })
}

fn write_grid(step: &mut Step, grid: &MapGrid, context: Entity, metre: Entity) -> Result<()> {
    let mut unit = metre;
    if grid.unit != 1.0 {
        let dimensions = add!(step, "IFCDIMENSIONALEXPONENTS(1,0,0,0,0,0,0)");
        let length = add!(step, "IFCMEASUREWITHUNIT(IFCLENGTHMEASURE({}),{metre})", Real(grid.unit));
        unit = add!(step, "IFCCONVERSIONBASEDUNIT({dimensions},.LENGTHUNIT.,'map unit',{length})");
    }
    let name = Text::label(grid.name.as_deref().unwrap_or("The grid of the site file"));
    let system = add!(step, "IFCPROJECTEDCRS({name},$,$,$,$,$,{unit})");
    let ([east, north], [cos, sin]) = (grid.origin.to_array().map(Real), grid.east.normalize().to_array().map(Real));
    add!(step, "IFCMAPCONVERSION({context},{system},{east},{north},0.,{cos},{sin},{})", Real(grid.east.length()));
    Ok(())
}

/// Degrees, minutes, seconds and millionths, all with the same sign.
fn sexagesimal(degrees: f64) -> List<[i64; 4]> {
    let millionths = (degrees * 3600e6).round() as i64;
    let seconds = millionths / 1_000_000;
    List([seconds / 3600, seconds / 60 % 60, seconds % 60, millionths % 1_000_000])
}
