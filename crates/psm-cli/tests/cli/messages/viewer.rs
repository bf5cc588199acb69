//! What the live view's server says when it refuses.

use std::io::{Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};

use serde_json::{Value, json};

use super::portable;
use crate::view::Viewer;
use crate::{Desk, TOWER, wait_until};

/// Starts a command that serves, and gives the line in which it tells its address.
fn serving(desk: &Desk, command: &str) -> (Viewer, String) {
    desk.write("printed", "");
    let viewer = Viewer::start(desk, &format!("exec {command} > >(tee printed)"));
    let announcement = || desk.read("printed").lines().find(|line| line.ends_with('/')).map(String::from);
    wait_until(|| announcement().is_some());
    (viewer, announcement().unwrap())
}

fn address(announcement: &str) -> SocketAddr {
    announcement.split_once("http://").unwrap().1.trim_end_matches('/').parse().unwrap()
}

/// The body of the answer. `request` may go on with further headers.
fn ask(server: SocketAddr, request: &str, body: &str) -> String {
    let (mut stream, mut answer) = (TcpStream::connect(server).unwrap(), String::new());
    let headers = format!("Host: {server}\r\nContent-Type: application/json\r\nContent-Length: {}", body.len());
    write!(stream, "{request}\r\n{headers}\r\nConnection: close\r\n\r\n{body}").unwrap();
    stream.read_to_string(&mut answer).unwrap();
    answer.split_once("\r\n\r\n").unwrap().1.into()
}

fn refusal(server: SocketAddr, change: Value) -> String {
    let answer: Value = serde_json::from_str(&ask(server, "POST /settings HTTP/1.1", &change.to_string())).unwrap();
    answer["refusal"].as_str().unwrap_or_default().into()
}

#[test]
fn the_live_view_says_why_it_refuses() {
    let desk = Desk::with(&format!("param int floors = 4; for (int i = 0; i < 600; i++) print(i); {TOWER}"));
    let mut told = String::new();
    let mut expect = |case: &str, said: &str, mention: &str| {
        assert!(said.contains(mention), "{case}: {said}");
        told += &format!("=== {case}\n{}\n", said.trim_end());
    };

    let taken = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let port = taken.local_addr().unwrap().port().to_string();
    let errors = desk.run(&format!("psm view main.psm --no-open --port {port}")).errors;
    expect("port in use", &errors.replace(&port, "[port]"), "[port]");

    let (viewer, announcement) = serving(&desk, "psm view main.psm --no-open");
    let server = address(&announcement);
    expect("start", &announcement.replace(&server.to_string(), "[address]"), "live view");
    let status = viewer.status_when(|status| status["model"].is_object());
    let last_print = status["messages"]["prints"].as_array().unwrap().last().unwrap();
    expect("too many prints", last_print.as_str().unwrap(), "100 more");

    let get = |path| ask(server, &format!("GET {path} HTTP/1.1"), "");
    let set = |name, typed| refusal(server, json!({"do": "setParam", "name": name, "typed": typed}));
    expect("param that is gone", &set("width", "3"), "no such param");
    expect("value out of range", &set("height", "90"), "3 to 60");
    expect("fraction for an int", &set("floors", "2.5"), "whole");
    expect("negative seed", &refusal(server, json!({"do": "setSeed", "typed": "-1"})), "from 0");
    expect("model that is gone", &get("/scene?model=99"), "no such model");
    expect("download of two files", &get("/model.obj"), "format");
    expect("download with a bad switch", &get("/model.png?voids=1"), "true or false");
    expect("download with a bad view", &get("/model.png?view=side"), "top");
    expect("download with a bad section", &get("/model.png?cut=y"), "axis");
    expect("download with a short camera", &get("/model.png?perspective=1,2,3"), "seven");
    expect("download with a bad lens", &get("/model.png?perspective=1,2,3,0,0,0,35"), "2000 mm");
    expect("download with a bad aspect", &get("/model.png?aspect=0"), "above 0");
    expect("download with an unknown option", &get("/model.png?zoom=2"), "takes");
    expect("another site's page", &ask(server, "GET /status HTTP/1.1\r\nSec-Fetch-Site: cross-site", ""), "own page");
    desk.write("main.psm", "print(;");
    viewer.status_when(|status| status["messages"]["errors"][0].is_string());
    expect("download after an error", &get("/model.glb"), "mend");

    let empty = Desk::new();
    let (_repl, announcement) = serving(&empty, "psm repl --no-open < <(echo :view; cat)");
    expect("seed of the REPL's page", &refusal(address(&announcement), json!({"do": "nextSeed"})), ":seed");
    insta::assert_snapshot!("refusals", portable(&told, &desk));
}
