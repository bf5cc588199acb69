//! What the language server says when it refuses.

use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use super::portable;
use crate::Desk;

const MAIN: &str = "import Door;
import std.Masonry;
method main() { rules { wall :: { Masonry.flemish(), Door.hinged(), lintel }; lintel :: terminal; } }
";

fn request(method: &str, params: Value) -> Message {
    Request::new(1.into(), method.into(), params).into()
}

fn opening(uri: &str, text: &str) -> Message {
    let document = json!({"uri": uri, "languageId": "psm", "version": 1, "text": text});
    Notification::new("textDocument/didOpen".into(), json!({"textDocument": document})).into()
}

/// Of the last place where `MAIN` has this word.
fn renaming(uri: &str, word: &str, new_name: &str) -> Message {
    let before = &MAIN[..MAIN.rfind(word).unwrap()];
    let position =
        json!({"line": before.matches('\n').count(), "character": before.rsplit('\n').next().unwrap().len()});
    request("textDocument/rename", json!({"textDocument": {"uri": uri}, "position": position, "newName": new_name}))
}

/// Every field `message`, at any depth.
fn messages_in(value: &Value) -> Vec<&str> {
    match value {
        Value::Array(items) => items.iter().flat_map(messages_in).collect(),
        Value::Object(fields) => {
            value["message"].as_str().into_iter().chain(fields.values().flat_map(messages_in)).collect()
        }
        _ => Vec::new(),
    }
}

#[test]
fn the_language_server_says_why_it_refuses() {
    let desk = Desk::new();
    desk.write("Door.psm", "method hinged() { }");
    desk.write("Gate.psm", "print(height);");
    desk.write("porch.psm", "import Door; rules { porch :: Door.hinged(); } print(;");
    let uri = |name| format!("file://{}", desk.path(name).display());
    let (main, start) = (uri("main.psm"), json!({"capabilities": {}, "rootUri": uri("")}));
    let document = |uri: &str| json!({"textDocument": {"uri": uri}, "options": {"tabSize": 4, "insertSpaces": true}});
    let committed = main.replace("file:", "git:");

    // Each with a word for each message that it gets.
    let session = [
        (request("shutdown", Value::Null), &["first"][..]),
        (request("initialize", start.clone()), &[]),
        (request("initialize", start), &["once"]),
        (request("textDocument/codeLens", document(&main)), &["codeLens"]),
        (request("textDocument/formatting", document(&main)), &["not open"]),
        (request("textDocument/documentSymbol", document("untitled:sketch")), &["sketch"]),
        (opening(&main, MAIN), &[]),
        (renaming(&main, "rules", "steps"), &["declares"]),
        (renaming(&main, "flemish", "dutch"), &["standard library"]),
        (renaming(&main, "Door", "Gate"), &["rename the file"]),
        (renaming(&main, "main", "start"), &["`main`"]),
        (renaming(&main, "lintel", "flat arch"), &["not a name"]),
        (renaming(&main, "lintel", "wall"), &["something else"]),
        (renaming(&main, "hinged", "swinging"), &["porch.psm"]),
        (opening(&uri("porch.psm"), ""), &[]),
        (opening(&committed, MAIN), &[]),
        (renaming(&committed, "hinged", "swinging"), &["on the disk"]),
        (opening(&uri("yard.psm"), "import Gate;"), &["Gate.psm", "here"]),
        (request("shutdown", Value::Null), &[]),
        (request("shutdown", Value::Null), &["`exit`"]),
    ];
    let mut input = Vec::new();
    session.iter().for_each(|(message, _)| message.write(&mut input).unwrap());
    let printed = desk.feed("psm lsp", str::from_utf8(&input).unwrap()).printed;
    let mut output = printed.as_bytes();
    let answers = json!(std::iter::from_fn(|| Message::read(&mut output).unwrap()).collect::<Vec<_>>());
    let said = messages_in(&answers);

    let mentions: Vec<_> = session.iter().flat_map(|(_, mentions)| *mentions).collect();
    assert_eq!(said.len(), mentions.len(), "{said:#?}");
    for (message, mention) in said.iter().zip(mentions) {
        assert!(message.contains(mention), "{mention}: {said:#?}");
    }
    insta::assert_snapshot!("refusals", portable(&said.join("\n"), &desk));
}
