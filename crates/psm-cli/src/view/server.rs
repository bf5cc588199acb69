//! Answers the page's requests, and nobody else's.

use std::error::Error;
use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, TcpListener};
use std::sync::Arc;
use std::thread;

use psm_formats::Sink;
use tiny_http::{Header, Method, Request, Response, Server};

use super::stage::{Settings, Shown, Stage};
use super::{page, status};
use crate::output::Target;

const LARGEST_BODY: u64 = 1 << 20;
const BYTES: &str = "application/octet-stream";
const TEXT: &str = "text/plain; charset=utf-8";

pub fn serve(port: u16, settings: Option<Settings>) -> Result<Arc<Stage>, Box<dyn Error + Send + Sync>> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
    // Otherwise the body of a reply waits 40 ms for its header to be acknowledged. Connections inherit this.
    socket2::SockRef::from(&listener).set_tcp_nodelay(true)?;
    let server = Server::from_listener(listener, None)?;
    let stage = Arc::new(Stage::new(server.server_addr().to_ip().map_or(port, |address| address.port()), settings));
    let served = stage.clone();
    thread::spawn(move || {
        for request in server.incoming_requests() {
            let stage = served.clone();
            // A page that has gone away needs no answer.
            let _ = thread::Builder::new().spawn(move || answer(request, &stage));
        }
    });
    Ok(stage)
}

fn answer(mut request: Request, stage: &Stage) -> io::Result<()> {
    if !is_from_page(&request, stage.port) {
        return reply(request, 403, TEXT, b"only the viewer's own page is served");
    }
    let url = request.url().to_owned();
    let (path, number) = url.split_once('?').map_or((&*url, None), |(path, query)| (path, query.parse::<u64>().ok()));
    let shown = stage.shown().filter(|shown| number.is_none_or(|number| number == shown.number));
    match (request.method(), path, shown) {
        (Method::Get, "/", _) => reply(request, 200, "text/html; charset=utf-8", page::empty_page().as_bytes()),
        (Method::Get, "/status", _) => {
            reply(request, 200, "application/json", stage.status_after(number.unwrap_or(0)).to_string().as_bytes())
        }
        (Method::Post, "/settings", _) => match serde_json::from_reader(request.as_reader().take(LARGEST_BODY)) {
            Ok(settings) => {
                stage.set(settings);
                reply(request, 200, TEXT, b"")
            }
            Err(error) => reply(request, 400, TEXT, error.to_string().as_bytes()),
        },
        (Method::Get, "/scene", Some(shown)) => reply(request, 200, BYTES, &shown.scene),
        (Method::Get, "/facts", Some(shown)) => reply(request, 200, BYTES, &status::facts(&shown.derivation)),
        (Method::Get, _, Some(shown)) if let Some(target) = download_target(path) => match download(&shown, &target) {
            Ok(bytes) => reply(request, 200, BYTES, &bytes),
            Err(error) => reply(request, 422, TEXT, error.to_string().as_bytes()),
        },
        _ => reply(request, 404, TEXT, b"there is no such thing, or a newer model has replaced it"),
    }
}

/// Another site's page may send requests here, also under a name of its own that it has pointed at this machine.
fn is_from_page(request: &Request, port: u16) -> bool {
    let header = |name: &'static str| {
        request.headers().iter().find(|header| header.field.equiv(name)).map(|header| header.value.as_str())
    };
    let is_own = |host: &str| {
        let (name, own_port) = host.split_once(':').unwrap_or((host, "80"));
        matches!(name, "127.0.0.1" | "localhost") && own_port.parse() == Ok(port)
    };
    header("Host").is_some_and(is_own)
        && header("Origin").is_none_or(|origin| origin.strip_prefix("http://").is_some_and(is_own))
        && (request.url() == "/" || header("Sec-Fetch-Site").is_none_or(|site| matches!(site, "same-origin" | "none")))
}

fn reply(request: Request, status: u16, content_type: &str, body: &[u8]) -> io::Result<()> {
    let headers = [
        ("Content-Type", content_type),
        ("Cache-Control", "no-store"),
        ("X-Content-Type-Options", "nosniff"),
        ("X-Frame-Options", "DENY"),
        ("Cross-Origin-Resource-Policy", "same-origin"),
    ];
    let headers = headers.into_iter().filter_map(|(name, value)| Header::from_bytes(name, value).ok()).collect();
    let head = Response::new(status.into(), headers, io::empty(), Some(body.len()), None);
    let (version, wants_body) = (request.http_version().clone(), *request.method() != Method::Head);
    let mut out = request.into_writer();
    head.with_chunked_threshold(usize::MAX).raw_print(&mut out, version, &[], true, None)?;
    // In one write: `respond` would send a large model in thousands of small packets.
    out.write_all(if wants_body { body } else { &[] })?;
    out.flush()
}

/// Only formats that are one file.
fn download_target(path: &str) -> Option<Target> {
    let is_one_file =
        |extension: &&str| extension.chars().all(|letter| letter.is_ascii_lowercase()) && *extension != "obj";
    Target::parse(&format!("model.{}", path.strip_prefix("/model.").filter(is_one_file)?)).ok()
}

fn download(shown: &Shown, target: &Target) -> psm_formats::Result<Vec<u8>> {
    struct Memory(Vec<u8>);

    impl Sink for Memory {
        fn create(&mut self, _name: &str) -> io::Result<&mut dyn Write> {
            Ok(&mut self.0)
        }
    }

    let mut memory = Memory(Vec::new());
    psm_eval::on_pool(|| target.write(&shown.derivation, &mut memory))?;
    Ok(memory.0)
}
