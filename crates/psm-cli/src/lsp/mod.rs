//! `psm lsp`: the protocol's loop.

mod analysis;
mod completion;
mod context;
mod describe;
mod navigate;
mod positions;
mod workspace;

use std::error::Error;

use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{self, Notification as _};
use lsp_types::request::{self, Request as _};
use lsp_types::{InitializeParams, PublishDiagnosticsParams};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;

use workspace::Workspace;

/// What cannot be done, in the user's words.
type Answer<T> = Result<T, String>;

pub fn serve() -> Result<(), Box<dyn Error>> {
    let (connection, threads) = Connection::stdio();
    let capabilities = json!({
        "textDocumentSync": {"openClose": true, "change": 2, "save": true},
        "completionProvider": {"triggerCharacters": [".", "@"]},
        "signatureHelpProvider": {"triggerCharacters": ["(", ","]},
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "renameProvider": {"prepareProvider": true},
        "documentSymbolProvider": true,
        "documentFormattingProvider": true,
    });
    let start: InitializeParams = serde_json::from_value(connection.initialize(capabilities)?)?;
    let (mut workspace, mut is_stale) = (Workspace::new(&start), false);
    for message in &connection.receiver {
        match message {
            Message::Request(request) if request.method == request::Shutdown::METHOD => {
                connection.handle_shutdown(&request)?;
                break;
            }
            Message::Request(request) => {
                connection.sender.send(psm_eval::on_pool(|| respond(&workspace, request)).into())?
            }
            Message::Notification(note) if note.method == notification::Exit::METHOD => {
                return Err("exit came before shutdown".into());
            }
            Message::Notification(note) => is_stale |= follow(&mut workspace, note).is_some(),
            Message::Response(_) => {}
        }
        // While the user types faster than files are checked, only the last text is.
        if connection.receiver.is_empty() && std::mem::take(&mut is_stale) {
            for (uri, diagnostics) in workspace.diagnostics() {
                let params = PublishDiagnosticsParams { uri, diagnostics, version: None };
                connection
                    .sender
                    .send(Notification::new(notification::PublishDiagnostics::METHOD.into(), params).into())?;
            }
        }
    }
    drop(connection);
    Ok(threads.join()?)
}

/// `None` if no text has changed.
fn follow(workspace: &mut Workspace, note: Notification) -> Option<()> {
    match note.method.as_str() {
        notification::DidOpenTextDocument::METHOD => workspace.open(serde_json::from_value(note.params).ok()?),
        notification::DidChangeTextDocument::METHOD => workspace.change(serde_json::from_value(note.params).ok()?),
        notification::DidCloseTextDocument::METHOD => workspace.close(&serde_json::from_value(note.params).ok()?),
        notification::DidSaveTextDocument::METHOD | notification::DidChangeWatchedFiles::METHOD => {}
        _ => return None,
    }
    Some(())
}

fn respond(workspace: &Workspace, request: Request) -> Response {
    match request.method.as_str() {
        request::Completion::METHOD => with(workspace, request, completion::complete),
        request::HoverRequest::METHOD => with(workspace, request, describe::hover),
        request::SignatureHelpRequest::METHOD => with(workspace, request, describe::signature_help),
        request::DocumentSymbolRequest::METHOD => with(workspace, request, describe::outline),
        request::GotoDefinition::METHOD => with(workspace, request, navigate::definition),
        request::References::METHOD => with(workspace, request, navigate::references),
        request::PrepareRenameRequest::METHOD => with(workspace, request, navigate::prepare_rename),
        request::Rename::METHOD => with(workspace, request, navigate::rename),
        request::Formatting::METHOD => with(workspace, request, Workspace::format),
        other => {
            Response::new_err(request.id, ErrorCode::MethodNotFound as i32, format!("psm does not answer {other}"))
        }
    }
}

fn with<P: DeserializeOwned, T: Serialize>(
    workspace: &Workspace,
    request: Request,
    handle: fn(&Workspace, P) -> Answer<T>,
) -> Response {
    match serde_json::from_value(request.params).map(|params| handle(workspace, params)) {
        Ok(Ok(result)) => Response::new_ok(request.id, result),
        Ok(Err(cause)) => Response::new_err(request.id, ErrorCode::RequestFailed as i32, cause),
        Err(error) => Response::new_err(request.id, ErrorCode::InvalidParams as i32, error.to_string()),
    }
}
