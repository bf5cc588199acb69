use std::io::BufReader;
use std::process::{Child, ChildStdout};

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use crate::Desk;

const DOOR: &str = "grammar Door {\n    /// Of the leaf.\n    param double width = 1;\n    /// Swings open.\n    method hinged(int side) { rules { a :: S(width, 1, 1) leaf.; } }\n}\n";
const MAIN: &str = r#"import parts.Door;
import std.Masonry;
double größe = 2;
rules {
    wall :: set("🏠", größe) split("x", {größe, ~1}) { opening, Masonry.flemish() };
    opening :: Door.hinged(1, width: größe);
}
print(solids("wall/opening").length);
"#;

struct Editor {
    desk: Desk,
    server: Child,
    answers: BufReader<ChildStdout>,
    text: String,
}

impl Editor {
    fn new() -> Editor {
        let desk = Desk::new();
        desk.write("parts/Door.psm", DOOR);
        desk.write("other.psm", "import parts.Door;\nrules { a :: Door.hinged(0, width: 3); }\n");
        let mut server = desk.command("exec psm lsp").spawn().unwrap();
        let answers = BufReader::new(server.stdout.take().unwrap());
        let mut editor = Editor { desk, server, answers, text: MAIN.into() };
        editor.request("initialize", json!({"capabilities": {}, "rootUri": editor.uri("")})).unwrap();
        editor.notify("initialized", json!({}));
        editor.open(&editor.uri("main.psm"), MAIN);
        assert_eq!(editor.diagnostics(), json!([]));
        editor
    }

    fn uri(&self, name: &str) -> String {
        format!("file://{}", self.desk.path(name).display()).replace(' ', "%20").replace('ç', "%C3%A7")
    }

    fn send(&mut self, message: Message) {
        message.write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    fn notify(&mut self, method: &str, params: Value) {
        self.send(Notification::new(method.into(), params).into());
    }

    fn open(&mut self, uri: &str, text: &str) {
        let document = json!({"uri": uri, "languageId": "psm", "version": 1, "text": text});
        self.notify("textDocument/didOpen", json!({"textDocument": document}));
    }

    /// The number of errors in each of the next documents that diagnostics come for.
    fn error_counts(&mut self, documents: usize) -> Value {
        let count = |_| {
            let params = self.receive()["params"].take();
            (params["uri"].as_str().unwrap().to_owned(), params["diagnostics"].as_array().unwrap().len())
        };
        (0..documents).map(count).collect()
    }

    fn receive(&mut self) -> Value {
        serde_json::to_value(Message::read(&mut self.answers).unwrap().unwrap()).unwrap()
    }

    fn request(&mut self, method: &str, params: Value) -> Result<Value, String> {
        self.send(Request::new(1.into(), method.into(), params).into());
        let answer = self.receive();
        answer["error"]["message"].as_str().map_or(Ok(answer["result"].clone()), |cause| Err(cause.into()))
    }

    fn diagnostics(&mut self) -> Value {
        self.receive()["params"]["diagnostics"].clone()
    }

    /// Just after the first `text`, in UTF-16 units.
    fn after(&self, text: &str) -> Value {
        let before = &self.text[..self.text.find(text).unwrap() + text.len()];
        json!({"line": before.matches('\n').count(), "character": before.rsplit('\n').next().unwrap().encode_utf16().count()})
    }

    /// Gives the diagnostics.
    fn type_after(&mut self, text: &str, typed: &str) -> Value {
        let change = json!({"range": {"start": self.after(text), "end": self.after(text)}, "text": typed});
        self.notify(
            "textDocument/didChange",
            json!({"textDocument": {"uri": self.uri("main.psm"), "version": 2}, "contentChanges": [change]}),
        );
        self.text = self.text.replacen(text, &format!("{text}{typed}"), 1);
        self.diagnostics()
    }

    fn ask(&mut self, feature: &str, after: &str, mut params: Value) -> Result<Value, String> {
        (params["textDocument"], params["position"]) = (json!({"uri": self.uri("main.psm")}), self.after(after));
        self.request(&format!("textDocument/{feature}"), params)
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        let _ = self.server.kill().and_then(|()| self.server.wait());
    }
}

fn each<'a>(list: &'a Value, key: &str) -> Vec<&'a str> {
    list.as_array().unwrap().iter().map(|item| item[key].as_str().unwrap()).collect()
}

#[test]
fn errors_follow_the_typing_at_the_right_columns() {
    let mut editor = Editor::new();
    let found = editor.type_after("split(\"x\", {größe", "r");
    assert_eq!(found[0]["range"], json!({"start": editor.after("split(\"x\", {"), "end": editor.after("größer")}));
    assert!(found[0]["message"].as_str().unwrap().contains("`größe`"));
    assert_eq!(editor.type_after("double größe = 2", " +")[0]["range"]["start"]["line"], 2);
    editor.request("shutdown", Value::Null).unwrap();
    editor.notify("exit", Value::Null);
    assert!(editor.server.wait().unwrap().success());
}

#[test]
fn completion_knows_where_it_is_also_in_text_that_does_not_parse() {
    let cases = [
        ("opening :: ", "T(", ["größe", "sqrt", "x:"], "volume"),
        ("{ opening, ", "o", ["opening", "roofHip", "Door"], "hinged"),
        ("opening :: ", "S(piece.", ["sx", "volume", "index"], "split"),
        ("opening :: ", "Door.", ["hinged", "width", "hinged"], "sx"),
        ("opening :: ", "Masonry.english(", ["joint:", "length:", "größe"], "side:"),
        ("opening :: ", "S(@", ["🏠"; 3], "größe"),
        ("opening :: ", "I(\"", ["box", "ringSector", "polygon"], "größe"),
        ("import std.Masonry;\n", "import std.", ["Stairs", "Site", "Roofs"], "parts"),
        ("import std.Masonry;\n", "import parts.", ["Door"; 3], "Stairs"),
    ];
    for (place, typed, offered, absent) in cases {
        let mut editor = Editor::new();
        editor.type_after(place, typed);
        let items = editor.ask("completion", &format!("{place}{typed}"), json!({})).unwrap();
        let labels = each(&items, "label");
        assert!(offered.iter().all(|label| labels.contains(label)) && !labels.contains(&absent), "{typed}: {labels:?}");
    }
}

#[test]
fn hover_and_signatures_come_from_the_reference_and_from_comments() {
    let mut editor = Editor::new();
    for (place, mention) in [("spl", "Cuts from the low end"), ("Door.hin", "Swings open"), ("1, wid", "Of the leaf")] {
        assert!(
            editor.ask("hover", place, json!({})).unwrap()["contents"]["value"].as_str().unwrap().contains(mention)
        );
    }
    let help = editor.ask("signatureHelp", "{größe, ", json!({})).unwrap();
    assert_eq!(
        (&help["activeParameter"], &help["signatures"][0]["parameters"][1]["label"]),
        (&json!(1), &json!("Size[] sizes"))
    );
    assert_eq!(
        each(&editor.ask("signatureHelp", "hinged(", json!({})).unwrap()["signatures"], "label"),
        ["method hinged(int side)"]
    );
}

#[test]
fn definitions_are_found_in_imports_and_in_std() {
    let mut editor = Editor::new();
    let hinged = editor.ask("definition", "Door.hin", json!({})).unwrap();
    assert_eq!(
        (&hinged["uri"], &hinged["range"]["start"]),
        (&json!(editor.uri("parts/Door.psm")), &json!({"line": 4, "character": 11}))
    );
    let flemish = editor.ask("definition", "Masonry.fle", json!({})).unwrap();
    let source = editor.desk.read(&flemish["uri"].as_str().unwrap()[editor.uri("").len()..]);
    assert!(
        source
            .lines()
            .nth(flemish["range"]["start"]["line"].as_u64().unwrap() as usize)
            .unwrap()
            .contains("method flemish")
    );
}

#[test]
fn references_and_renaming_reach_other_files_and_queries() {
    let mut editor = Editor::new();
    let references = editor.ask("references", "1, wid", json!({"context": {"includeDeclaration": true}})).unwrap();
    assert_eq!(
        each(&references, "uri"),
        ["main.psm", "other.psm", "parts/Door.psm", "parts/Door.psm"].map(|name| editor.uri(name))
    );
    let edits =
        editor.ask("rename", "{ open", json!({"newName": "gap"})).unwrap()["changes"][editor.uri("main.psm")].clone();
    let ends: Vec<_> = edits.as_array().unwrap().iter().map(|edit| edit["range"]["end"].clone()).collect();
    assert_eq!(ends, ["{ opening", "    opening", "wall/opening"].map(|text| editor.after(text)));
    for (place, name) in [("{ open", "wall"), ("{ open", "two words"), ("Masonry.fle", "dutch"), ("spl", "chop")] {
        assert!(editor.ask("rename", place, json!({"newName": name})).is_err(), "{name}");
    }
}

#[test]
fn own_operations_and_named_values_are_followed() {
    let mut editor = Editor::new();
    let declared = "/// Like a sheet.\noperation thin(double by) :: let(half: by / 2) T(half, 0, 0) S(half, 1, 1);\n";
    editor.type_after("std.Masonry;\n", declared);
    assert_eq!(editor.type_after("opening :: ", "thin(1) "), json!([]));
    let hover = editor.ask("hover", "opening :: thi", json!({})).unwrap();
    assert!(hover["contents"]["value"].as_str().unwrap().contains("Like a sheet"));
    assert_eq!(
        each(&editor.ask("signatureHelp", "opening :: thin(", json!({})).unwrap()["signatures"], "label"),
        ["operation thin(double by)"]
    );
    assert!(each(&editor.ask("completion", "opening :: thi", json!({})).unwrap(), "label").contains(&"thin"));
    assert!(each(&editor.ask("documentSymbol", "", json!({})).unwrap(), "name").contains(&"thin"));
    for (place, uses) in
        [("opening :: thi", &["operation thin", "opening :: thin"][..]), ("T(hal", &["let(half", "T(half", "S(half"])]
    {
        let edits = editor.ask("rename", place, json!({"newName": "slim"})).unwrap();
        let edits = edits["changes"][editor.uri("main.psm")].as_array().unwrap();
        let ends: Vec<_> = edits.iter().map(|edit| edit["range"]["end"].clone()).collect();
        assert_eq!(ends, Vec::from_iter(uses.iter().map(|text| editor.after(text))));
    }
}

#[test]
fn it_outlines_and_formats() {
    let mut editor = Editor::new();
    assert_eq!(each(&editor.ask("documentSymbol", "", json!({})).unwrap(), "name"), ["größe", "wall", "opening"]);
    let edits = editor.ask("formatting", "", json!({"options": {"tabSize": 4, "insertSpaces": true}})).unwrap();
    assert_eq!(each(&edits, "newText"), [MAIN.replace("wall ::", "wall    ::")]);
}

#[test]
fn another_version_of_a_file_does_not_stand_in_for_it() {
    for start in ["git:", "file://elsewhere", "untitled:"] {
        let mut editor = Editor::new();
        let (main, door) = (editor.uri("main.psm"), editor.uri("parts/Door.psm"));
        let old_door = door.replace("file://", start);
        editor.open(&old_door, &DOOR.replace("hinged", "sliding"));
        assert_eq!(editor.error_counts(2), json!({&main: 0, &old_door: 0}));
        assert_eq!(editor.ask("definition", "Door.hin", json!({})).unwrap()["uri"], door);
        let renamed = editor.ask("rename", "1, wid", json!({"newName": "span"})).unwrap();
        let mut changed: Vec<_> = renamed["changes"].as_object().unwrap().keys().collect();
        changed.sort();
        assert_eq!(changed, [&main, &editor.uri("other.psm"), &door]);

        // Documents of one origin see each other.
        let old_main = main.replace("file://", start);
        editor.open(&old_main, MAIN);
        assert_eq!(editor.error_counts(3), json!({&main: 0, &old_door: 0, &old_main: 1}));
        editor.notify("textDocument/didClose", json!({"textDocument": {"uri": old_door}}));
        assert_eq!(editor.error_counts(3), json!({&main: 0, &old_door: 0, &old_main: 0}));
        let mut rename = json!({"textDocument": {"uri": old_main}, "newName": "span"});
        rename["position"] = editor.after("1, wid");
        assert!(editor.request("textDocument/rename", rename).unwrap_err().contains("on the disk"));
    }
}

#[test]
fn a_uri_comes_back_as_the_editor_wrote_it() {
    for (start, name) in [("file://", "[old] {2}^ é.psm"), ("file://localhost", "%5bnew%5d.psm"), ("file:", "a|b.psm")]
    {
        let mut editor = Editor::new();
        let uri = editor.uri("").replace("file://", start) + name;
        editor.open(&uri, MAIN);
        assert_eq!(editor.error_counts(2), json!({editor.uri("main.psm"): 0, &uri: 0}));
        let place = json!({"textDocument": {"uri": uri}, "position": editor.after("{ open"), "newName": "gap"});
        assert_eq!(editor.request("textDocument/definition", place.clone()).unwrap()["uri"], uri);
        assert!(editor.request("textDocument/rename", place).unwrap()["changes"][&uri].is_array());
    }
}

#[test]
fn it_starts_and_ends_as_the_protocol_says() {
    // Gives the status, and the code of each answer. A method that ends in `?` is a request.
    let session = |methods: &str| {
        let framed = |method: &str| {
            let body = match method.strip_suffix('?') {
                Some(method) => json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": {}}).to_string(),
                None if method == "{" => method.into(),
                None => json!({"jsonrpc": "2.0", "method": method}).to_string(),
            };
            format!("Content-Length: {}\r\n\r\n{body}", body.len())
        };
        let done = Desk::new().feed("psm lsp", &methods.split(' ').map(framed).collect::<String>());
        let bodies = done.printed.split("Content-Length: ").skip(1).map(|framed| framed.split_once('\n').unwrap().1);
        let code = |body| serde_json::from_str::<Value>(body).unwrap()["error"]["code"].as_i64().unwrap_or(0);
        (done.status.unwrap(), bodies.map(code).collect::<Vec<_>>())
    };
    assert_eq!(session("initialize? initialized shutdown? a? shutdown? b exit"), (0, vec![0, 0, -32600, -32600]));
    assert_eq!(session("a? b initialize? initialize? { a? shutdown?"), (0, vec![-32002, 0, -32600, -32700, -32601, 0]));
    assert_eq!(session("initialize? initialized exit"), (1, vec![0]));
    assert_eq!(session("exit"), (1, vec![]));
}
