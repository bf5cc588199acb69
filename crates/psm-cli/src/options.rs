//! The command line.

use std::path::PathBuf;

use clap::{ArgGroup, Args, Parser, Subcommand, ValueHint, value_parser};
use psm_eval::RunOptions;
use psm_lang::model::DVec3;
use psm_lang::{
    Cut, Engine, Merge, NamedCrs, Options, Output, OutputOptions, Paper, Perspective, Scale, SiteUnits, Sunlight, View,
};
use psm_view::Overrides;

use crate::batch::plan::MOST_RUNS;
use crate::console::DiagnosticStyle;
use crate::optimize::Requirement;
use crate::target::Target;
use crate::values;

#[derive(Parser)]
#[command(name = "psm", version, about = "Grow buildings from rules: measure, cut, draw and export them.")]
#[command(
    max_term_width = 110,
    after_help = "Examples:
  psm new house                    Write a starter file, house.psm
  psm view house.psm               See it in the browser while you edit it
  psm run house.psm -o house.png   Count its parts and draw it
  psm doc split                    Read about a built-in"
)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
    /// How errors and warnings are shown
    #[arg(long, global = true, value_enum, value_name = "STYLE", default_value_t, display_order = 90)]
    pub diagnostics: DiagnosticStyle,
}

impl Cli {
    /// Its three options are only wrong together, so none of their parsers can tell.
    pub fn refuse_unusable_camera(&self) {
        let common = match &self.command {
            Command::Run(run) | Command::View { run, .. } | Command::Sweep(Sweep { run, .. }) => &run.common,
            Command::Optimize(options) => &options.run.common,
            Command::Repl { common, .. } => common,
            _ => return,
        };
        if let Some(Err(cause)) = common.perspective() {
            clap::Error::raw(clap::error::ErrorKind::ValueValidation, cause + "\n").exit();
        }
    }
}

#[derive(Subcommand)]
pub enum Command {
    /// Derive a model, show its quantities and write the outputs
    #[command(after_help = "Examples:
  psm run house.psm -o house.glb -o house.png -o parts.csv
  psm run house.psm -D width=12 -D pitch=40deg --seed 3
  psm run house.psm -o set.pdf --title 'Mill Lane'
  psm run house.psm --eye 12,1.6,14 --at 0,2,0 --sun 220,35 -o street.png
  psm run blocks.psm --site plots.geojson -o plan.svg")]
    Run(Run),
    /// Report errors and warnings without deriving
    #[command(after_help = "Example:\n  psm check *.psm --diagnostics short")]
    Check {
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        /// A folder to look in for imports
        #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
        lib: Vec<PathBuf>,
    },
    /// Try rules and queries one at a time
    #[command(
        after_help = "Examples:\n  psm repl\n  psm repl house.psm --seed 3\n\nAt the prompt, :help lists the commands."
    )]
    Repl {
        /// A file to start from
        file: Option<PathBuf>,
        #[command(flatten)]
        common: Common,
        #[command(flatten)]
        serving: Serving,
    },
    /// Show the model in the browser, and again at every save
    #[command(
        after_help = "Examples:\n  psm view house.psm\n  psm view blocks.psm --site plots.geojson --port 8000 --no-open"
    )]
    View {
        #[command(flatten)]
        run: Run,
        #[command(flatten)]
        serving: Serving,
    },
    /// Run every combination of some params and seeds, and write a row for each
    #[command(
        after_help = "In a sweep, -D takes a list (style=sand,rock) or a range (floors=4..12, or 4..12:2 with a step).
An output's name holds {run}, or else {seed}, {feature} and params such as {floors}.

Examples:
  psm sweep tower.psm -D floors=4..12:2 -D style=sand,rock --seeds 0..99 --table runs.csv -o 'out/{run}.glb'
  parallel psm sweep tower.psm --seeds 0..99 --shard {}/4 --table runs-{}.csv --resume ::: 1 2 3 4"
    )]
    Sweep(Sweep),
    /// Search for the params that give the best reports, and for the trade-offs between them
    #[command(
        visible_alias = "optimise",
        after_help = "A NAME is a report, which stands for its sum, or height.max, .min, .mean or .count of one, or a column of the table.
Outputs are written for the front alone: the runs that meet the requirements, and that no other run beats.
--seed starts the search too, and the same one gives the same result.

Examples:
  psm optimize tower.psm --vary floors --vary depth=10..18 --min cost --require \"gfa >= 4000\" --table runs.csv -o best.glb
  psm optimize study.psm --vary gap --vary seed --max gfa --max sunlit --runs 2000 --table runs.csv --page front.html"
    )]
    Optimize(Optimize),
    /// Show the reference for a built-in or a grammar of the standard library
    #[command(after_help = "Examples:\n  psm doc\n  psm doc roofHip\n  psm doc std.Masonry")]
    Doc(Doc),
    /// Write a starter file
    #[command(after_help = "Example:\n  psm new house")]
    New {
        /// The file to write; `.psm` may be left out
        name: PathBuf,
    },
    /// Lay out source files in the standard way
    #[command(after_help = "Examples:\n  psm fmt house.psm\n  psm fmt --check *.psm")]
    Fmt {
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        /// Change nothing; fail if a file would change
        #[arg(long)]
        check: bool,
    },
    /// Serve an editor over the Language Server Protocol
    Lsp {
        /// Some editors pass this; standard input and output are always used
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Write a completion script for a shell
    #[command(after_help = "Example:\n  psm completions bash > ~/.local/share/bash-completion/completions/psm")]
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub struct Run {
    /// The grammar or script
    pub file: PathBuf,
    #[command(flatten)]
    pub common: Common,
}

#[derive(Args, Clone, Copy)]
#[command(next_help_heading = "Live view")]
pub struct Serving {
    /// The port to listen on; by default, any free one
    #[arg(long, value_name = "N")]
    pub port: Option<u16>,
    /// Do not open the browser
    #[arg(long)]
    pub no_open: bool,
}

#[derive(Args)]
pub struct Sweep {
    #[command(flatten)]
    pub run: Run,
    /// A list or a range of seeds, such as 0..99; both ends count
    #[arg(long, conflicts_with = "seed", help_heading = "Sweep")]
    pub seeds: Option<String>,
    /// The CSV file for the rows; by default, standard output
    #[arg(long, value_name = "FILE", help_heading = "Sweep")]
    pub table: Option<PathBuf>,
    /// Skip the runs that the table already holds
    #[arg(long, requires = "table", help_heading = "Sweep")]
    pub resume: bool,
    /// Do only the Kth of every N runs
    #[arg(long, value_name = "K/N", value_parser = values::shard, help_heading = "Sweep")]
    pub shard: Option<(usize, usize)>,
    #[command(flatten)]
    pub page: Page,
}

#[derive(Args)]
#[command(group(ArgGroup::new("objectives").args(["max", "min"]).required(true).multiple(true)))]
pub struct Optimize {
    #[command(flatten)]
    pub run: Run,
    /// A param to vary over its own range or options, or name=LOW..HIGH, or name=a,b,c; or seed
    #[arg(long, value_name = "PARAM", required = true, help_heading = "Search")]
    pub vary: Vec<String>,
    /// What should be as large as possible
    #[arg(long, value_name = "NAME", help_heading = "Search")]
    pub max: Vec<String>,
    /// What should be as small as possible
    #[arg(long, value_name = "NAME", help_heading = "Search")]
    pub min: Vec<String>,
    /// What a run must meet, such as "coverage <= 0.3"
    #[arg(long, value_name = "NAME <= N", help_heading = "Search")]
    pub require: Vec<Requirement>,
    /// How many runs to make at most
    #[arg(long, value_name = "N", default_value_t = 500, help_heading = "Search")]
    #[arg(value_parser = value_parser!(u32).range(1..=MOST_RUNS as i64))]
    pub runs: u32,
    /// The CSV file for the rows; by default, standard output
    #[arg(long, value_name = "FILE", help_heading = "Search")]
    pub table: Option<PathBuf>,
    /// Go on from the runs that the table already holds
    #[arg(long, requires = "table", help_heading = "Search")]
    pub resume: bool,
    #[command(flatten)]
    pub page: Page,
}

#[derive(Args)]
pub struct Page {
    /// An .html file that plots the runs, with a picture and a command for each
    #[arg(id = "page", long = "page", value_name = "FILE", value_parser = values::page, help_heading = "Page")]
    #[arg(value_hint = ValueHint::FilePath)]
    pub path: Option<PathBuf>,
    /// The most runs that get a picture on it
    #[arg(long, value_name = "N", default_value_t = 200, requires = "page", help_heading = "Page")]
    pub pictures: usize,
}

#[derive(Args)]
#[group(multiple = false)]
pub struct Doc {
    /// Without a name, lists all names
    pub name: Option<String>,
    /// Every built-in, in Markdown
    #[arg(long)]
    pub all: bool,
    /// The whole standard library, in Markdown
    #[arg(long)]
    pub std: bool,
}

/// The options of every command that derives.
#[derive(Args, Clone)]
pub struct Common {
    /// An output: .glb .gltf .obj .stl .ifc .png .pdf .svg .dxf .geojson .gpkg .cityjson .city.jsonl .tiles .html .csv .xlsx or .json
    #[arg(short, long = "output", value_name = "FILE", value_parser = Target::parse, value_hint = ValueHint::FilePath)]
    pub outputs: Vec<Target>,
    /// Set a param; units are allowed
    #[arg(short = 'D', value_name = "NAME=VALUE", value_parser = values::define)]
    pub defines: Vec<(String, String)>,
    /// Where random numbers start [default: 0]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// A folder to look in for imports
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub lib: Vec<PathBuf>,
    /// Facets per full turn
    #[arg(long, value_name = "N", default_value_t = RunOptions::default().segments)]
    #[arg(value_parser = value_parser!(u32).range(3..=4096))]
    pub segments: u32,
    /// Show only what the program prints
    #[arg(short, long)]
    pub quiet: bool,

    /// Run on each polygon of a .geojson .gpkg .shp .zip .kml .kmz or .dxf file
    #[arg(long, value_name = "FILE", help_heading = "Sites")]
    pub site: Option<PathBuf>,
    /// Only the feature with this id, or at this position from 0
    #[arg(long, value_name = "ID", requires = "site", help_heading = "Sites", allow_negative_numbers = true)]
    pub feature: Option<String>,
    /// The layer of the site file to read; repeat it for several
    #[arg(long, value_name = "NAME", requires = "site", help_heading = "Sites")]
    pub layer: Vec<String>,
    /// The coordinate system of files that name none, such as EPSG:3879
    #[arg(long, value_name = "CODE", help_heading = "Sites")]
    pub crs: Option<NamedCrs>,
    /// The unit of a site file that does not say: m, mm or ft
    #[arg(long, value_name = "UNIT", value_parser = values::site_units, help_heading = "Sites")]
    pub site_units: Option<SiteUnits>,
    /// The unit of a site file, whatever it says: m, mm or ft
    #[arg(long, value_name = "UNIT", value_parser = values::site_units, help_heading = "Sites")]
    pub force_units: Option<SiteUnits>,

    /// Write only what is at or below this query
    #[arg(long, value_name = "PATH", value_parser = values::query, help_heading = "Outputs")]
    pub select: Option<String>,
    /// Draw voids too
    #[arg(long, help_heading = "Outputs")]
    pub voids: bool,
    /// The camera of a .png: iso, top, front, right, or AZIMUTH,ELEVATION in degrees
    #[arg(long, default_value = "iso", value_parser = values::view, allow_hyphen_values = true, help_heading = "Outputs")]
    pub view: View,
    /// The size of a .png, in pixels
    #[arg(long, value_name = "WxH", default_value = "1600x1200", value_parser = values::size, help_heading = "Outputs")]
    pub size: (u32, u32),
    /// A section for pictures, drawings and the viewer, such as y=1.2; all beyond it is taken away
    #[arg(long, value_name = "AXIS=AT", value_parser = values::cut, help_heading = "Outputs")]
    pub cut: Option<Cut>,
    /// Whether glTF uses EXT_mesh_gpu_instancing; by default, large models do
    #[arg(long, value_name = "on|off", value_parser = values::switch, help_heading = "Outputs")]
    pub instancing: Option<bool>,
    /// Join the meshes of glTF and OBJ: one object for each element, or for each look
    #[arg(long, value_name = "element|look", value_parser = values::merge, help_heading = "Outputs")]
    pub merge: Option<Merge>,
    /// Write the parts of each element to IFC too, such as the bricks of a wall, and outline each in pictures and drawings
    #[arg(long, help_heading = "Outputs")]
    pub parts: bool,
    /// Colour pictures, drawings and glTF by an attribute, or by label or material
    #[arg(long, value_name = "NAME", alias = "colour-by", help_heading = "Outputs")]
    pub color_by: Option<String>,

    /// A perspective from one of the program's cameras
    #[arg(long, value_name = "NAME", conflicts_with_all = ["view", "eye", "drawing"], help_heading = "Pictures")]
    pub camera: Option<String>,
    /// A perspective from this point
    #[arg(long, value_name = "X,Y,Z", value_parser = values::point, allow_hyphen_values = true, help_heading = "Pictures")]
    #[arg(requires = "at", conflicts_with_all = ["view", "drawing"])]
    pub eye: Option<DVec3>,
    /// The point in the middle of that perspective
    #[arg(long, value_name = "X,Y,Z", value_parser = values::point, allow_hyphen_values = true, help_heading = "Pictures")]
    #[arg(requires = "eye")]
    pub at: Option<DVec3>,
    /// Its focal length [default: 35mm]
    #[arg(long, value_name = "LENGTH", value_parser = values::lens, requires = "eye", help_heading = "Pictures")]
    pub lens: Option<f64>,
    /// The real sun at a solar time such as '06-21 15:00', or AZIMUTH,ALTITUDE in degrees, or off
    #[arg(long, value_name = "WHEN", value_parser = values::parsed::<Sunlight>, allow_hyphen_values = true, help_heading = "Pictures")]
    pub sun: Option<Sunlight>,

    /// One drawing of the set, such as "Site plan", for .pdf, .svg, .dxf or .png
    #[arg(long, value_name = "NAME", conflicts_with_all = ["cut", "view"], help_heading = "Drawings")]
    pub drawing: Option<String>,
    /// 100 for 1:100; by default, the largest that fits
    #[arg(long, value_name = "N", value_parser = values::parsed::<Scale>, help_heading = "Drawings")]
    pub scale: Option<Scale>,
    /// The size of the paper, such as A1
    #[arg(long, value_name = "SIZE", value_parser = values::parsed::<Paper>, help_heading = "Drawings")]
    pub sheet: Option<Paper>,
    /// The name of the project, for the title block
    #[arg(long, value_name = "TEXT", help_heading = "Drawings")]
    pub title: Option<String>,

    /// How many threads to use; by default, one for each core
    #[arg(long, value_name = "N", value_parser = value_parser!(u16).range(1..=256), help_heading = "Limits")]
    pub threads: Option<u16>,
    /// The most shapes that are held at a time
    #[arg(long, value_name = "N", default_value_t = RunOptions::default().max_shapes, help_heading = "Limits")]
    #[arg(value_parser = value_parser!(u64).range(Options::MAX_SHAPES))]
    pub max_shapes: u64,
    /// The most loop iterations, calls and rule uses
    #[arg(long, value_name = "N", default_value_t = RunOptions::default().max_steps, help_heading = "Limits")]
    pub max_steps: u64,
}

pub fn engine_with(libraries: &[PathBuf]) -> Engine {
    libraries.iter().fold(Engine::new(), Engine::library)
}

impl Common {
    pub fn engine(&self) -> Engine {
        engine_with(&self.lib).threads(self.threads.map_or(0, usize::from))
    }

    /// Without the params and the seed, which each command treats in its own way.
    pub fn options(&self) -> Options {
        let options = Options::new().site_units(self.site_units).force_units(self.force_units).crs(self.crs.clone());
        let options = options.segments(self.segments).max_shapes(self.max_shapes).max_steps(self.max_steps);
        let options = self.site.iter().fold(options, Options::site);
        let options = self.feature.iter().fold(options, Options::feature);
        let options = self.layer.iter().fold(options, Options::layer);
        self.select.iter().fold(options, Options::select)
    }

    pub fn overrides(&self) -> Overrides {
        let mut overrides = Overrides::default();
        (overrides.seed, overrides.defines) = (self.seed, self.defines.clone());
        overrides
    }

    pub fn output_options(&self) -> OutputOptions {
        let Common { voids, view, size: (width, height), cut, instancing, merge, parts, .. } = *self;
        OutputOptions::new()
            .voids(voids)
            .view(view)
            .size(width, height)
            .cut(cut)
            .instancing(instancing)
            .merge(merge)
            .parts(parts)
            .color_by(self.color_by.as_deref())
            .camera(self.camera.as_deref())
            .perspective(self.perspective().and_then(Result::ok))
            .sun(self.sun.unwrap_or_default())
            .drawing(self.drawing.as_deref())
            .scale(self.scale)
            .sheet(self.sheet)
            .title(self.title.as_deref())
    }

    /// What `--eye`, `--at` and `--lens` make together.
    pub fn perspective(&self) -> Option<Result<Perspective, String>> {
        let camera = Perspective::new(self.eye?, self.at?, self.lens.unwrap_or(Perspective::USUAL_LENS));
        Some(camera.map_err(values::explained))
    }

    pub fn outputs_to(&self, targets: &[Target]) -> Vec<Output> {
        let output =
            |target: &Target| Output::new(&target.path).format(target.format.clone()).options(self.output_options());
        targets.iter().map(output).collect()
    }
}
