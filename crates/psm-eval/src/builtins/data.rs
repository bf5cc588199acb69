//! What a program reads besides shapes: tables, the names of files, and pictures.

use std::sync::Arc;

use psm_syntax::Diagnostic;

use super::declare::{Accepts, Context, NewArray, Text, builtins, object, psm_type};
use crate::failure::Result;
use crate::types::Type;
use crate::value::{Row, Value, quoted};

object!(Row, Row, |row| format!("line {} of {}", row.table.line(row.index), row.file), alike if Row::is_same);

builtins!(
    /// The rows of a CSV file, whose first line names the columns. A column is read as an attribute, `row.@area`, in any
    /// letter case and without its spaces. Semicolons, tabs and decimal commas are read as spreadsheets save them.
    #[example(r#"table("brief.csv").sum(@area * @count) => 311"#)]
    fn table(context: &mut Context, file: &Arc<str>) -> Result<NewArray<Row>> {
        let table = context.read_table(file)?;
        context.spend(table.row_count())?;
        Ok(NewArray::of((0..table.row_count()).map(|index| Row { table: table.clone(), file: file.clone(), index })))
    }

    /// The cell under a heading that is worked out, or that cannot be written after `@`.
    #[example(r#"table("brief.csv")[0].cell("type") => 1 bed"#)]
    fn cell(this: &Row, heading: &str) -> Result<Cell> {
        this.cell(heading, false).map(Cell)
    }

    /// The files that match, sorted by name, each as a path that `appearance` or `loadModel` takes. `*` stands for any
    /// letters and `?` for one, in any letter case.
    #[example(r#"files("*.OBJ") => {bowtie.obj, wedge.obj}"#)]
    fn files(context: &mut Context, pattern: &str) -> Result<NewArray<Text>> {
        let found = context.find_files(pattern)?;
        context.spend(found.len())?;
        if found.is_empty() {
            context.warn(|| {
                Diagnostic::warning(None, format!("no file matches {}", quoted(pattern)))
                    .with_hint("a path is relative to the file that names it")
            });
        }
        Ok(NewArray::of(found.iter().map(|name| Text::from(&**name))))
    }

    /// How bright a PNG or JPEG picture is at a place, from 0 to 1. `u` runs from 0 at its left to 1 at its right, and
    /// `v` from its bottom to its top.
    #[example(r#"sample("dusk.png", 0.5, 1) => 1"#)]
    fn sample(context: &Context, file: &str, u: f64, v: f64) -> Result<f64> {
        Ok(context.read_brightness(file)?.at(u, v))
    }
);

/// Of any type, as an attribute is.
struct Cell(Value);

psm_type!(Cell => Accepts::one_of(&[Type::ANY]).called("any"));

impl From<Cell> for Value {
    fn from(cell: Cell) -> Value {
        cell.0
    }
}
