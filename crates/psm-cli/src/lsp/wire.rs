//! Messages on standard input and output.
//!
//! Editors send URIs with raw brackets, spaces and accents, which `lsp_types` refuses, and expect them back letter for
//! letter. So between reading and writing every URI is escaped as a whole.

use std::io::{self, Write};

use lsp_server::Message;
use lsp_types::Uri;
use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde::Serialize;
use serde_json::Value;

/// `None` at the end of the input.
pub fn receive() -> io::Result<Option<Message>> {
    let mut message = Message::read(&mut io::stdin().lock())?;
    match &mut message {
        Some(Message::Request(request)) => convert_uris(&mut request.params, escaped),
        Some(Message::Notification(note)) => convert_uris(&mut note.params, escaped),
        _ => {}
    }
    Ok(message)
}

pub fn send(message: impl Serialize) -> io::Result<()> {
    let mut message = serde_json::to_value(message)?;
    message["jsonrpc"] = "2.0".into();
    convert_uris(&mut message, unescaped);
    let (text, mut out) = (message.to_string(), io::stdout().lock());
    write!(out, "Content-Length: {}\r\n\r\n{text}", text.len())?;
    out.flush()
}

/// As the editor wrote it.
pub fn text_of(uri: &Uri) -> String {
    unescaped(uri.as_str())
}

pub fn uri_of(text: &str) -> Option<Uri> {
    escaped(text).parse().ok()
}

fn escaped(uri: &str) -> String {
    utf8_percent_encode(uri, NON_ALPHANUMERIC).to_string()
}

fn unescaped(uri: &str) -> String {
    percent_decode_str(uri).decode_utf8_lossy().into()
}

fn convert_uris(value: &mut Value, convert: fn(&str) -> String) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| convert_uris(item, convert)),
        Value::Object(fields) => fields.iter_mut().for_each(|(name, field)| match field {
            Value::String(uri) if name == "uri" || name == "rootUri" => *uri = convert(uri),
            _ => convert_uris(field, convert),
        }),
        _ => {}
    }
}
