//! The server. `.ci/viewer` drives the page itself in a browser.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Child;

use serde_json::{Value, json};

use crate::{Desk, TOWER, assert_near};

pub struct Viewer {
    child: Child,
    host: String,
}

impl Viewer {
    pub fn start(desk: &Desk, line: &str) -> Viewer {
        let mut child = desk.command(line).stderr(std::process::Stdio::null()).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.as_mut().unwrap()).lines();
        let host = lines
            .find_map(|line| Some(line.unwrap().split_once("http://")?.1.trim_end_matches('/').to_owned()))
            .unwrap();
        Viewer { child, host }
    }

    /// The status code and the body.
    fn ask(&self, request: &str, headers: &str, body: &str) -> (u16, String) {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        write!(
            stream,
            "{request} HTTP/1.1\r\n{headers}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        )
        .unwrap();
        let mut answer = Vec::new();
        stream.read_to_end(&mut answer).unwrap();
        let answer = String::from_utf8_lossy(&answer);
        (answer[9..12].parse().unwrap(), answer.split_once("\r\n\r\n").unwrap().1.into())
    }

    fn get(&self, path: &str) -> (u16, String) {
        self.ask(&format!("GET {path}"), &format!("Host: {}", self.host), "")
    }

    #[track_caller]
    pub fn status_when(&self, holds: impl Fn(&Value) -> bool) -> Value {
        let mut status = json!({"version": 0});
        for _ in 0..12 {
            status = serde_json::from_str(&self.get(&format!("/status?{}", status["version"])).1).unwrap();
            if holds(&status) {
                return status;
            }
        }
        panic!("it stayed at {status}");
    }

    fn shows_solids(&self, count: u64) -> Value {
        self.status_when(|status| status["model"]["summary"]["solids"]["count"] == count)
    }
}

impl Drop for Viewer {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

#[test]
fn it_serves_only_its_own_page_and_model() {
    let desk = Desk::with(TOWER);
    let viewer = Viewer::start(&desk, "exec psm view main.psm --no-open");
    viewer.shows_solids(4);
    assert!(viewer.host.starts_with("127.0.0.1:"));
    assert_eq!(
        ["/", "/scene", "/model.csv", "/main.psm", "/../main.psm", "/model./../a.csv"].map(|path| viewer.get(path).0),
        [200, 200, 200, 404, 404, 404]
    );
    let own = format!("Host: {}", viewer.host);
    for headers in [
        "Host: other.example",
        "Accept: */*",
        &format!("{own}\r\nOrigin: http://other.example"),
        &format!("{own}\r\nSec-Fetch-Site: cross-site"),
    ] {
        assert_eq!(viewer.ask("GET /scene", headers, "").0, 403, "{headers}");
    }
    assert_eq!(viewer.ask("POST /settings", &own, "{").0, 400);
    assert_eq!(viewer.ask("POST /settings", &own, r#"{"seed": 2, "defines": [["height", "6"]]}"#).0, 200);
    assert_eq!(viewer.shows_solids(2)["model"]["command"], "psm run main.psm -D height=6 --seed 2");
}

#[test]
fn it_follows_imports_and_attribute_files_and_drops_an_outdated_run() {
    let main = r#"import Part; rules { a :: useAttributes("a.properties", "b") repeat("x", {1 / @count}) Part(); }"#;
    let desk = Desk::with(main);
    desk.write("a.properties", "b { count = 2 }");
    let viewer = Viewer::start(&desk, "exec psm view main.psm --no-open --max-steps 1000000000000000");
    viewer
        .status_when(|status| status["messages"]["errors"][0].as_str().is_some_and(|error| error.contains("Part.psm")));
    desk.write("Part.psm", "rules { p :: S(1, 3, 1) q.; }");
    assert_near(&viewer.shows_solids(2)["model"]["summary"]["solids"]["volume"], 3.0, 1e-12);
    desk.write("a.properties", "b { count = 10 }");
    viewer.shows_solids(10);
    desk.write("Part.psm", "while (true) {}");
    viewer.status_when(|status| status["busy"] == true);
    desk.write("Part.psm", "rules { p :: { q., r. }; }");
    assert_eq!(viewer.shows_solids(20)["messages"]["errors"], json!([]));
}

#[test]
fn the_repl_shows_each_change() {
    let desk = Desk::new();
    let mut viewer = Viewer::start(&desk, "exec psm repl --no-open < <(echo 'a :: b.;'; echo :view; cat)");
    viewer.shows_solids(1);
    writeln!(viewer.child.stdin.as_mut().unwrap(), "a :: {{ b., c. }};").unwrap();
    viewer.shows_solids(2);
}
