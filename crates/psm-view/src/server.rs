//! Answers the page's requests, and nobody else's.

use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::{io, thread};

use axum::extract::{Path, Query, Request, State};
use axum::http::{HeaderValue, StatusCode};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::serve::ListenerExt;
use axum::{Json, Router};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use psm_lang::{Output, OutputOptions, tools};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::settings::{Change, Settings};
use crate::stage::{Shown, Stage};
use crate::{page, screen, search, source_lines};

/// For parsing a value with the deepest nesting that the language allows.
const STACK: usize = 16 << 20;
const HEADERS: [(&str, &str); 4] = [
    ("cache-control", "no-store"),
    ("x-content-type-options", "nosniff"),
    ("x-frame-options", "DENY"),
    ("cross-origin-resource-policy", "same-origin"),
];

type Shared = State<Arc<Stage>>;
type Answer<T> = Result<T, (StatusCode, String)>;

pub fn serve(port: u16, output: OutputOptions, settings: Option<Settings>) -> io::Result<Arc<Stage>> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
    listener.set_nonblocking(true)?;
    let stage = Arc::new(Stage::new(listener.local_addr()?.port(), output, settings));
    let routes = Router::new()
        .route("/", get(async || Html(page::empty_page())))
        .route("/status", get(status))
        .route("/settings", post(change))
        .route("/scene", get(scene))
        .route("/facts", get(facts))
        .route("/colorings", get(colorings))
        .route("/found", get(found))
        .route("/model.{extension}", get(download))
        .layer(middleware::from_fn_with_state(stage.clone(), guard))
        .with_state(stage.clone());
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
    // Otherwise the end of a reply can wait 40 ms for its start to be acknowledged.
    let listener = listener.tap_io(|stream| drop(stream.set_nodelay(true)));
    thread::Builder::new()
        .stack_size(STACK)
        .spawn(move || runtime.block_on(axum::serve(listener, routes).into_future()))?;
    Ok(stage)
}

async fn guard(State(stage): Shared, request: Request, next: Next) -> Response {
    let mut response = match is_from_page(&request, stage.port) {
        true => next.run(request).await,
        false => (StatusCode::FORBIDDEN, "only the viewer's own page is served").into_response(),
    };
    for (name, value) in HEADERS {
        response.headers_mut().insert(name, HeaderValue::from_static(value));
    }
    response
}

/// Another site's page may send requests here, also under a name of its own that it has pointed at this machine.
fn is_from_page(request: &Request, port: u16) -> bool {
    let header = |name| request.headers().get(name).map(|value| value.to_str().unwrap_or_default());
    let is_own = |host: &str| {
        let (name, own_port) = host.split_once(':').unwrap_or((host, "80"));
        matches!(name, "127.0.0.1" | "localhost") && own_port.parse() == Ok(port)
    };
    let is_own_site = |site| matches!(site, "same-origin" | "none");
    header("host").is_some_and(is_own)
        && header("origin").is_none_or(|origin| origin.strip_prefix("http://").is_some_and(is_own))
        && (request.uri().path() == "/" || header("sec-fetch-site").is_none_or(is_own_site))
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Asked {
    /// The version of the status that the page has.
    after: u64,
    /// The number of the model that the page means.
    model: Option<u64>,
    query: String,
    attribute: String,
}

impl Asked {
    fn model_on(&self, stage: &Stage) -> Answer<Arc<Shown>> {
        stage
            .model(self.model)
            .ok_or((StatusCode::GONE, "there is no such model, or a newer one has replaced it".into()))
    }
}

async fn status(State(stage): Shared, Query(asked): Query<Asked>) -> Json<Value> {
    Json(stage.status_after(asked.after).await)
}

async fn change(State(stage): Shared, Json(change): Json<Change>) -> Json<Value> {
    let (version, refusal) = stage.change(change);
    Json(json!({"version": version, "refusal": refusal}))
}

async fn scene(State(stage): Shared, Query(asked): Query<Asked>) -> Answer<impl IntoResponse> {
    let shown = asked.model_on(&stage)?;
    let returned = stage.lend(&shown);
    // Freeing a large model takes a while.
    tokio::task::spawn_blocking(|| drop(returned));
    Ok(shown.scene.clone())
}

async fn facts(State(stage): Shared, Query(asked): Query<Asked>) -> Answer<Vec<u8>> {
    let shown = asked.model_on(&stage)?;
    aside(move || source_lines::facts(&shown.derivation, false)).await
}

async fn colorings(State(stage): Shared, Query(asked): Query<Asked>) -> Answer<Vec<u8>> {
    let shown = asked.model_on(&stage)?;
    let packet = aside(move || {
        let export = tools::export_spec(&shown.derivation, &stage.output);
        tools::install(&shown.derivation, || psm_formats::viewer::colorings(&export, &[&asked.attribute]))
    });
    packet.await?.map_err(|error| (StatusCode::UNPROCESSABLE_ENTITY, error.to_string()))
}

async fn found(State(stage): Shared, Query(asked): Query<Asked>) -> Answer<Json<Value>> {
    let shown = asked.model_on(&stage)?;
    aside(move || Json(search::answer(&shown.derivation, &asked.query))).await
}

async fn download(
    State(stage): Shared,
    Path(extension): Path<String>,
    Query(query): Query<Vec<(String, String)>>,
) -> Answer<impl IntoResponse> {
    let is_one_file = !matches!(&*extension, "obj" | "tiles");
    let format = page::format_of(&extension).filter(|format| format.extension() == extension && is_one_file);
    let format = format.ok_or((StatusCode::NOT_FOUND, "no such format can be downloaded".into()))?;
    let failed = || (StatusCode::CONFLICT, "the file and these params give no model; mend the error first".into());
    let shown = stage.settled().await.ok_or_else(failed)?;
    let size = tools::export_spec(&shown.derivation, &stage.output).size;
    let options = screen::apply(stage.output.clone(), size, &query).map_err(|why| (StatusCode::BAD_REQUEST, why))?;
    let output = Output::new(format!("model.{extension}")).format(format).options(options);
    let file = aside(move || shown.derivation.write_to_memory(output)).await?;
    let file = file.map_err(|error| (StatusCode::UNPROCESSABLE_ENTITY, error.message().into()))?;
    let warnings: Vec<_> = file.warnings.diagnostics().iter().map(|warning| warning.message.as_str()).collect();
    let warnings = utf8_percent_encode(&tools::cut_short(&warnings.join("; ")), NON_ALPHANUMERIC).to_string();
    Ok(([("psm-warnings", warnings)], file.bytes))
}

/// Keeps long work from holding up other requests.
async fn aside<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Answer<T> {
    tokio::task::spawn_blocking(work).await.map_err(|error| (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()))
}
