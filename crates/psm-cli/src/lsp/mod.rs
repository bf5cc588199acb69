//! `psm lsp`: the protocol's loop.

mod address;
mod analysis;
mod completion;
mod context;
mod describe;
mod diagnostics;
mod navigate;
mod positions;
mod wire;
mod workspace;

use std::io::{self, ErrorKind};

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::PublishDiagnosticsParams;
use lsp_types::notification::{self, Notification as _};
use lsp_types::request::{self, Request as _};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use workspace::Workspace;

/// What cannot be done, in the user's words.
type Answer<T> = Result<T, String>;

enum Phase {
    Starting,
    Serving(Workspace),
    ShutDown,
}

/// Fails unless the editor has asked for `shutdown` before it leaves.
pub fn serve() -> io::Result<()> {
    let mut phase = Phase::Starting;
    loop {
        match wire::receive() {
            Ok(None) => break,
            Ok(Some(Message::Notification(note))) if note.method == notification::Exit::METHOD => break,
            Ok(Some(Message::Notification(note))) => {
                if let Phase::Serving(workspace) = &mut phase
                    && follow(workspace, note).is_some()
                {
                    publish(workspace)?;
                }
            }
            Ok(Some(Message::Request(request))) => wire::send(phase.answer(request))?,
            Ok(Some(Message::Response(_))) => {}
            Err(error) if error.kind() == ErrorKind::InvalidData => {
                let error = json!({"code": ErrorCode::ParseError as i32, "message": error.to_string()});
                wire::send(json!({"id": null, "error": error}))?;
            }
            Err(error) => return Err(error),
        }
    }
    if let Phase::ShutDown = phase { Ok(()) } else { Err(io::Error::other("the editor left before `shutdown`")) }
}

impl Phase {
    fn answer(&mut self, request: Request) -> Response {
        let refusal = |code: ErrorCode, cause: &str| Response::new_err(request.id.clone(), code as i32, cause.into());
        match (&*self, request.method.as_str()) {
            (Phase::Starting, request::Initialize::METHOD) => {
                *self = Phase::Serving(Workspace::new(&request.params));
                Response::new_ok(request.id, introduction())
            }
            (Phase::Starting, _) => refusal(ErrorCode::ServerNotInitialized, "`initialize` comes first"),
            (Phase::ShutDown, _) => refusal(ErrorCode::InvalidRequest, "only `exit` may follow `shutdown`"),
            (_, request::Initialize::METHOD) => refusal(ErrorCode::InvalidRequest, "`initialize` comes only once"),
            (_, request::Shutdown::METHOD) => {
                *self = Phase::ShutDown;
                Response::new_ok(request.id, ())
            }
            (Phase::Serving(workspace), _) => psm_eval::on_pool(|| respond(workspace, request)),
        }
    }
}

fn introduction() -> Value {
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
    json!({"capabilities": capabilities, "serverInfo": {"name": "psm", "version": env!("CARGO_PKG_VERSION")}})
}

fn publish(workspace: &mut Workspace) -> io::Result<()> {
    workspace.diagnostics().into_iter().try_for_each(|(uri, diagnostics)| {
        let params = PublishDiagnosticsParams { uri, diagnostics, version: None };
        wire::send(Notification::new(notification::PublishDiagnostics::METHOD.into(), params))
    })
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
