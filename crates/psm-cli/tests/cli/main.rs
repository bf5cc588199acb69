//! Uses the real binary, as a designer or an editor would.

#![expect(
    clippy::disallowed_methods,
    clippy::disallowed_types,
    reason = "the tests start the binary, and look at its files"
)]

mod cities;
mod elements;
mod formats;
mod limits;
mod lsp;
mod manual;
mod memory;
mod messages;
mod optimize;
mod repl;
mod run;
mod sites;
mod stages;
mod sweep;
mod systems;
mod textures;
mod threads;
mod view;

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;

const PSM: &str = env!("CARGO_BIN_EXE_psm");

const TOWER: &str = r#"param double height = 12 range(3, 60);
param String style = "sand" options("sand", "rock");
rules {
    tower  :: I("box", {4, height, 5}) repeat("y", {3}) { storey };
    storey :: split("y", {10%, ~1}) { slab., void() room. };
}
"#;

fn in_project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

/// Every file with this extension, also in subfolders.
fn files_under(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let within = |path: PathBuf| if path.is_dir() { files_under(&path, extension) } else { vec![path] };
    let mut files: Vec<_> =
        paths.flat_map(within).filter(|path| path.extension().is_some_and(|own| own == extension)).collect();
    files.sort();
    files
}

/// A folder to work in, with a space and an accent in its name.
struct Desk(TempDir);

impl Desk {
    fn new() -> Desk {
        Desk(TempDir::with_prefix("psm façade ").unwrap())
    }

    /// With this as `main.psm`.
    fn with(source: &str) -> Desk {
        let desk = Desk::new();
        desk.write("main.psm", source);
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    fn json(&self, name: &str) -> Value {
        serde_json::from_str(&self.read(name)).unwrap()
    }

    fn names(&self) -> Vec<String> {
        let mut names: Vec<_> =
            fs::read_dir(&self.0).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// A shell command in which `psm` is the binary under test. A last `exec` leaves no shell in between.
    fn command(&self, line: &str) -> Command {
        let mut command = Command::new("bash");
        let path = format!("{}:{}", Path::new(PSM).parent().unwrap().display(), std::env::var("PATH").unwrap());
        command.args(["-c", line]).current_dir(&self.0).env("PATH", path).env("XDG_CACHE_HOME", self.path(".cache"));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn feed(&self, line: &str, input: &str) -> Done {
        let mut child = self.command(line).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        child.wait_with_output().unwrap().into()
    }

    fn run(&self, line: &str) -> Done {
        self.feed(line, "")
    }

    /// Gives what it printed.
    #[track_caller]
    fn succeeds(&self, line: &str) -> String {
        let done = self.run(line);
        assert_eq!(done.status, Some(0), "{line}: {}", done.errors);
        done.printed
    }

    #[track_caller]
    fn fails(&self, line: &str, status: i32, mention: &str) {
        let done = self.run(line);
        assert!(
            done.status == Some(status) && done.errors.contains(mention),
            "{line}: {:?} {}",
            done.status,
            done.errors
        );
    }
}

struct Done {
    status: Option<i32>,
    printed: String,
    errors: String,
}

impl From<Output> for Done {
    fn from(output: Output) -> Done {
        let [printed, errors] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Done { status: output.status.code(), printed, errors }
    }
}

#[track_caller]
fn assert_near(found: &Value, expected: f64, share: f64) {
    assert!(
        found.as_f64().is_some_and(|found| (found - expected).abs() <= share * expected.abs()),
        "{found} is not {expected}"
    );
}

/// Fails after a minute, which only a hang takes.
#[track_caller]
fn wait_until(mut holds: impl FnMut() -> bool) {
    let has_held = (0..6000).any(|_| {
        holds() || {
            std::thread::sleep(std::time::Duration::from_millis(10));
            false
        }
    });
    assert!(has_held, "waited in vain");
}
