//! The quantities and schedules of a model, as a workbook or a set of drawings lists them.

use indexmap::IndexMap;
use psm_import::Result;
use psm_model::{AttributeValue, Element, ElementKind, Elements, Kind, Quantities, ScheduleColumn, Totals};
use rustc_hash::FxBuildHasher;

use crate::spec::ExportSpec;

type Cell = Option<AttributeValue>;

/// What goes on one sheet of a workbook.
#[non_exhaustive]
pub struct Sheet {
    /// That of a schedule, or a standard one.
    pub name: String,
    /// Only the quantities are more than one.
    pub tables: Vec<Table>,
}

/// Rows under headings.
#[non_exhaustive]
pub struct Table {
    /// From the left.
    pub columns: Vec<ScheduleColumn>,
    /// Each with a cell for every column.
    pub rows: Vec<Vec<Cell>>,
    /// Unlike things are not added up.
    pub has_totals: bool,
}

impl Table {
    /// Each column is its name, its power of metres and whether it is a sum.
    fn new<const N: usize>(columns: [(&str, i32, bool); N], rows: impl IntoIterator<Item = [Cell; N]>) -> Table {
        let columns = columns.map(|(name, power, is_sum)| ScheduleColumn::new(name, Some(power), is_sum)).into();
        Table { columns, rows: rows.into_iter().map(Vec::from).collect(), has_totals: true }
    }

    fn without_totals(self) -> Table {
        Table { has_totals: false, ..self }
    }
}

const COUNT: (&str, i32, bool) = ("count", 0, true);
const VOLUME: (&str, i32, bool) = ("volume", 3, true);
const AREA: (&str, i32, bool) = ("area", 2, true);

const fn named(name: &str) -> (&str, i32, bool) {
    (name, 0, false)
}

fn text(text: &str) -> Cell {
    (!text.is_empty()).then(|| AttributeValue::Text(text.into()))
}

fn number(number: impl Into<Option<f64>>) -> Cell {
    number.into().map(AttributeValue::Number)
}

/// The quantities come first. A schedule takes the place of a standard sheet of its name.
pub fn all(export: &ExportSpec) -> Result<Vec<Sheet>> {
    let elements = Elements::new(export.model, export.terminals, export.segments);
    let quantities = Quantities::with_elements(export.model, export.terminals, &elements)?;
    let mut sheets = vec![Sheet { name: "Quantities".into(), tables: quantity_tables(&quantities) }];
    for schedule in quantities.schedules {
        let table = Table { columns: schedule.columns, rows: schedule.rows, has_totals: true };
        sheets.push(Sheet { name: schedule.name.to_string(), tables: vec![table] });
    }
    if elements.iter().next().is_some() {
        let standard = [
            ("Doors", fillings(&elements, ElementKind::Door)),
            ("Windows", fillings(&elements, ElementKind::Window)),
            ("Rooms", rooms(&elements)?),
            ("Materials", materials(export, &elements)),
        ];
        for (name, table) in standard.into_iter().filter(|(_, table)| !table.rows.is_empty()) {
            if !sheets.iter().any(|sheet| sheet.name.eq_ignore_ascii_case(name)) {
                sheets.push(Sheet { name: name.into(), tables: vec![table] });
            }
        }
    }
    Ok(sheets)
}

fn quantity_tables(Quantities { elements, pieces, .. }: &Quantities) -> Vec<Table> {
    let elements = elements.iter().map(|row| {
        [text(row.kind.name()), text(&row.type_name), number(row.count as f64), number(row.volume), number(row.area)]
    });
    let mut tables =
        vec![Table::new([named("elements"), named("type"), COUNT, VOLUME, AREA], elements).without_totals()];
    for (kind, title, amount) in
        [(Kind::Solid, "solids", VOLUME), (Kind::Void, "voids", VOLUME), (Kind::Sheet, "sheets", AREA)]
    {
        let rows = pieces.labels.iter().filter(|row| row.kind == kind).map(|row| {
            let amount = if kind == Kind::Sheet { row.totals.area } else { row.totals.volume };
            [text(&row.label), number(row.totals.count as f64), number(amount.value())]
        });
        tables.push(Table::new([named(title), COUNT, amount], rows));
    }
    let materials = pieces.materials.iter();
    let materials =
        materials.map(|row| [text(&row.material), number(row.totals.count as f64), number(row.totals.volume.value())]);
    tables.push(Table::new([named("materials"), COUNT, VOLUME], materials));
    let reports = pieces
        .reports
        .iter()
        .map(|(name, report)| [text(name), number(report.count as f64), number(report.sum.value())]);
    tables.push(Table::new([named("reports"), COUNT, named("sum")], reports).without_totals());
    tables.retain(|table| !table.rows.is_empty());
    tables
}

/// A row for each type and size.
fn fillings(elements: &Elements, kind: ElementKind) -> Table {
    let mut rows = IndexMap::<_, (_, f64), FxBuildHasher>::default();
    for element in elements.iter().filter(|element| element.kind() == kind) {
        let size = elements.dimensions(element);
        let key = (elements.type_name(element), [size.length, size.height].map(psm_model::tenths_of_a_millimetre));
        rows.entry(key).or_insert((size, 0.0)).1 += 1.0;
    }
    let rows = rows.into_iter().map(|((type_name, _), (size, count))| {
        let [width, height, count, area] =
            [size.length, size.height, count, count * size.length * size.height].map(number);
        [text(type_name), width, height, count, area]
    });
    Table::new([named("type"), ("width", 1, false), ("height", 1, false), COUNT, AREA], rows)
}

fn rooms(elements: &Elements) -> Result<Table> {
    let row = |room: Element| -> Result<_> {
        let within = |kind| room.enclosing(kind).and_then(|container| text(&container.marking().name));
        let [volume, area] = elements.amounts(room, &elements.body(room)?).map(number);
        let (name, height) = (text(room.title()), number(elements.dimensions(room).height));
        Ok([
            text(&elements.designation(room)),
            name,
            within(ElementKind::Storey),
            within(ElementKind::Zone),
            height,
            area,
            volume,
        ])
    };
    let rows = elements.iter().filter(|element| element.kind() == ElementKind::Space).map(row);
    let columns = [named("room"), named("name"), named("storey"), named("zone"), ("height", 1, false), AREA, VOLUME];
    Ok(Table::new(columns, rows.collect::<Result<Vec<_>>>()?))
}

/// What each material goes into.
fn materials(export: &ExportSpec, elements: &Elements) -> Table {
    let mut rows = IndexMap::<&str, IndexMap<_, Totals, FxBuildHasher>, FxBuildHasher>::default();
    for solid in export
        .terminals
        .iter()
        .map(|&id| export.model.terminal(id))
        .filter(|one| one.kind() == Kind::Solid && !one.is_context())
    {
        if let Some(material) = solid.appearance().material.as_deref() {
            let within = solid.whole().map_or(("", ""), |whole| (whole.kind().name(), elements.type_name(whole)));
            rows.entry(material).or_default().entry(within).or_default().add(solid.shape().volume(), 0.0);
        }
    }
    let rows = rows.into_iter().flat_map(|(material, uses)| {
        uses.into_iter().map(|((kind, type_name), totals)| {
            [text(material), text(kind), text(type_name), number(totals.count as f64), number(totals.volume.value())]
        })
    });
    Table::new([named("material"), named("element"), named("type"), ("pieces", 0, true), VOLUME], rows)
}
