//! The server. `.ci/viewer` drives the page itself in a browser.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::Child;
use std::time::Duration;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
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

    fn post(&self, body: &str) -> (u16, String) {
        self.ask("POST /settings", &format!("Host: {}\r\nContent-Type: application/json", self.host), body)
    }

    /// Why it was refused, or null.
    fn set(&self, name: &str, typed: &str) -> Value {
        let (_, answer) = self.post(&json!({"do": "setParam", "name": name, "typed": typed}).to_string());
        serde_json::from_str::<Value>(&answer).unwrap()["refusal"].take()
    }

    fn settled(&self) -> Value {
        self.status_when(|status| status["busy"] == false)
    }

    #[track_caller]
    pub fn status_when(&self, holds: impl Fn(&Value) -> bool) -> Value {
        let mut status = json!({"version": 0});
        for _ in 0..12 {
            status = serde_json::from_str(&self.get(&format!("/status?after={}", status["version"])).1).unwrap();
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
    assert_eq!(viewer.post("{").0, 400);
    assert_eq!(viewer.get("/scene?model=1").0, 410);
    assert_eq!(viewer.post(r#"{"do": "setSeed", "typed": "2"}"#).0, 200);
    let fetched = viewer.settled()["number"].take();
    viewer.get("/scene");
    assert_eq!(viewer.set("height", "6"), Value::Null);
    assert_eq!(viewer.shows_solids(2)["controls"]["command"], "psm run main.psm -D height=6 --seed 2");
    let ask_about_fetched = || viewer.get(&format!("/facts?model={fetched}")).0;
    assert_eq!([ask_about_fetched(), viewer.get("/scene").0, ask_about_fetched()], [200, 200, 410]);
}

#[test]
fn a_download_takes_the_screen_from_its_query_or_refuses_it() {
    let desk = Desk::with(TOWER);
    let viewer = Viewer::start(&desk, "exec psm view main.psm --no-open --cut y=1 --camera nowhere --size 40x30");
    viewer.shows_solids(4);
    desk.succeeds("psm run main.psm --cut x=0 --color-by label -o model.svg");
    assert_eq!(viewer.get("/model.svg?view=iso&cut=x%3D0&colorBy=label"), (200, desk.read("model.svg")));
    let statuses = [
        (200, "view=top cut=&view=iso&sun=off view=iso&aspect=1e-300 perspective=0,9,0,0,0,0,2&aspect=1e300"),
        (400, "cut=y cut=w%3D1 cut=y%3DNaN cut=y%3D1,2 voids=1 view= aspect=0 aspect=inf aspect=-1 sun=1,0 %ff=%00"),
        (400, "sun=02-30+12:00 perspective=1,2 perspective=0,0,0,0,0,0,1 perspective=1e300,0,0,0,0,0,1"),
        (422, "voids=true camera=other view=iso&colorBy=nothing view=iso&sun=06-21+12:00"),
    ];
    for (status, queries) in statuses {
        for query in queries.split(' ') {
            assert_eq!(viewer.get(&format!("/model.png?{query}")).0, status, "{query}");
        }
    }
    assert_eq!(
        ["label", "nothing", ""].map(|name| viewer.get(&format!("/colorings?attribute={name}")).0),
        [200, 422, 422]
    );
}

#[test]
fn a_burst_of_connections_is_answered_while_polls_wait() {
    let desk = Desk::with(TOWER);
    let viewer = Viewer::start(&desk, "exec psm view main.psm --no-open");
    let version = viewer.settled()["version"].take();
    // As a browser does, they keep their connections open. All connect before any asks.
    let burst = |path: &str| {
        let mut streams: Vec<_> = (0..50).map(|_| TcpStream::connect(&viewer.host).unwrap()).collect();
        for stream in &mut streams {
            stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
            write!(stream, "GET {path} HTTP/1.1\r\nHost: {}\r\n\r\n", viewer.host).unwrap();
        }
        streams
    };
    let is_answered = |stream: &TcpStream| BufReader::new(stream).lines().next().unwrap().unwrap().contains(" 200 ");
    let polls = burst(&format!("/status?after={version}"));
    for _ in 0..5 {
        assert!(burst("/scene").iter().all(is_answered));
    }
    viewer.set("height", "6");
    assert!(polls.iter().all(is_answered));
}

#[test]
fn the_command_gives_the_model_that_was_typed() {
    let desk = Desk::with(
        r#"param String name = "a"; param String[] words = {"", ""}; param double[] turns = {1deg, 0}; param int id = 1;
           print("[" + name + "] " + words[1] + " " + round(turns[0] / 1deg) + " " + turns[1] + " " + id);"#,
    );
    let viewer = Viewer::start(&desk, "exec psm view main.psm --no-open");
    viewer.settled();
    let typed = [
        ("name", r#" "it's" \ $HOME "#),
        ("words", r#"{"a", "b \"c\""}"#),
        ("turns", "{-15°, 0.5rad}"),
        ("id", "9007199254740991"),
    ];
    typed.iter().for_each(|(name, typed)| assert_eq!(viewer.set(name, typed), Value::Null));
    assert!(viewer.set("turns", &"{".repeat(100_000)).is_string() && viewer.set("nothing", "1").is_string());
    let (status, printed) = (viewer.settled(), r#"[ "it's" \ $HOME ] b "c" -15 0.5 9007199254740991"#);
    assert_eq!(status["messages"]["prints"], json!([printed]));
    assert!(desk.succeeds(status["controls"]["command"].as_str().unwrap()).starts_with(printed));
    for at in [0, 1, 3] {
        assert_eq!(status["controls"]["params"][at]["text"], typed[at].1);
    }
}

#[test]
fn a_value_that_another_rules_out_waits_unused() {
    let source =
        "param int all = 9 range(1, 9); param int some = 1 range(1, all); rules { a :: repeat(\"x\", {1 / some}) b.; }";
    let desk = Desk::with(source);
    let viewer = Viewer::start(&desk, "exec psm view main.psm --no-open -D some=20");
    assert!(viewer.settled()["messages"]["errors"][0].as_str().unwrap().contains("outside its range"));
    viewer.set("some", "8");
    viewer.shows_solids(8);
    viewer.set("all", "5");
    let status = viewer.shows_solids(1);
    assert_eq!(status["messages"]["errors"], json!([]));
    assert_eq!(status["controls"]["command"], "psm run main.psm -D all=5");
    assert_eq!(status["controls"]["params"][1]["refusal"], "some would be 8, outside its range of 1 to 5");
    viewer.set("all", "8");
    viewer.shows_solids(8);
    desk.write("main.psm", "param String all = \"\"; param boolean some = true; rules { a :: { b., c. }; }");
    assert_eq!(viewer.shows_solids(2)["controls"]["params"][1]["refusal"], "give true or false");
    desk.write("main.psm", "rules { a :: { b., c., d. }; }");
    let controls = viewer.shows_solids(3)["controls"].take();
    assert_eq!(controls["command"], "psm run main.psm");
    assert_eq!([&controls["strays"][0][0], &controls["strays"][1][0]], ["some", "all"]);
}

#[test]
fn controls_stay_true_while_the_file_gives_no_model() {
    let source = "param int all = 5 range(1, 20); param int some = 2 range(1, all); param int twice = 1;
                  print(10 * some + twice);";
    let desk = Desk::with(source);
    let viewer = Viewer::start(&desk, "exec psm view main.psm --no-open -D twice=3 -D twice=4");
    let texts = |status: &Value| [0, 1, 2].map(|at| status["controls"]["params"][at]["text"].clone());
    assert_eq!(texts(&viewer.settled()), ["5", "2", "3"]);
    assert!(desk.succeeds("psm run main.psm -D twice=3 -D twice=4").starts_with("23"));
    viewer.set("some", "4");
    viewer.status_when(|status| status["messages"]["prints"][0] == "43");
    desk.write("main.psm", "rules {");
    viewer.status_when(|status| status["failed"] == true);
    viewer.post(r#"{"do": "resetAll"}"#);
    assert_eq!(texts(&viewer.settled()), ["5", "2", "3"]);
    assert_eq!([viewer.set("all", "15"), viewer.set("some", "10")], [Value::Null, Value::Null]);
    desk.write("main.psm", source);
    assert_eq!(texts(&viewer.status_when(|status| status["messages"]["prints"][0] == "103")), ["15", "10", "3"]);
}

#[test]
fn an_angle_is_known_by_its_units() {
    let params = [
        ("double a = 90deg / 2", true),
        ("double b = 2 * a + 1", true),
        ("double c = 0 options(0, 1rad)", true),
        ("double d = -FIXED", true),
        ("double share = a / 90deg", false),
        ("double least = min(a, 1)", true),
        ("double arc = share * a", false),
        ("int n = 3", false),
        ("double turn = n * a / share", true),
        ("double rise = tan(a)", false),
        ("double plain = a > 0 ? 1 : 2", false),
    ];
    let declared: String = params.iter().map(|(param, _)| format!("param {param};")).collect();
    let desk = Desk::with(&format!("final double FIXED = 5deg; {declared}"));
    let status = Viewer::start(&desk, "exec psm view main.psm --no-open").settled();
    for (at, (param, is_angle)) in params.into_iter().enumerate() {
        assert_eq!(status["controls"]["params"][at]["isAngle"], is_angle, "{param}");
    }
}

#[test]
fn a_saved_page_tells_nothing_of_what_is_left_out() {
    let desk = Desk::with(
        r#"/// secret
           param double secretWidth = 4;
           rules {
               all :: set("secretBudget", "secretSum") split("x", {~1, ~1}) { entry, secretRoom }; // secret
               shared :: split("x", {1, ~1}) { counter., set("price", "secret") secretVault. };
               secretRoom :: report("secretArea", 1) appearance("material", "secret") { secretSafe., S(9, 1, 1) shared }; entry :: /* secret
               secret */ { door., shared }; // secret
           }
           print("secret");
           camera("secretDoor", eye: {1, 2, 3}, at: {0, 0, 0});
           camera("porch", eye: {3, 2, 1}, at: {0, 0, 0});
           draw({{0, 0}, {1, 1}});"#,
    );
    let inside = |options: &str| {
        desk.succeeds(&format!("psm run main.psm -o a.html {options}"));
        let page = desk.read("a.html");
        let parts = page.split(r#"id="inside-"#).skip(1).map(|part| part.split(['>', '<']).nth(1).unwrap());
        parts
            .map(|part| String::from_utf8_lossy(&BASE64_STANDARD.decode(part).unwrap()).into_owned())
            .collect::<String>()
    };
    let (whole, selected) = (inside(""), inside("--select entry"));
    for told in [
        "secretRoom",
        "secretSafe",
        "secretVault",
        "secretArea",
        "secretDoor",
        "secretSum",
        r#"["secret"]"#,
        r#""drawing""#,
    ] {
        assert!(whole.contains(told) && !selected.contains(told), "{told}");
    }
    assert!(!whole.contains("// secret") && !whole.contains("/* secret"));
    assert!(!selected.contains("secret") && selected.contains("entry ::") && selected.contains("door."));
    let asked = inside("--select entry --camera porch --color-by label");
    assert!(asked.contains(r#""name":"porch""#) && !asked.contains("secret"));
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
