//! The loopback server behind the page. The only module that knows axum.

mod admission;
mod connection;
mod drafts;
mod history;
mod page;
mod question;
mod rejection;
mod reply;
mod security;

use std::sync::Arc;
use std::time::Duration;

use askback_wire::limits::{FILE_BYTES, JSON_BYTES};
use axum::Router;
use axum::extract::{DefaultBodyLimit, Request};
use axum::routing::{get, post};
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};

use self::admission::Ports;
pub use self::page::BUILD;
use self::security::SILENCE_LIMIT;
use crate::desk::Desk;

/// Serves for the life of the process, so that late windows find the port.
pub fn serve(listener: TcpListener, desk: Arc<Desk>) {
    let routes = routes(desk);
    tokio::spawn(async move {
        loop {
            match listener.accept().await {
                Ok((stream, _)) => _ = tokio::spawn(serve_connection(stream, routes.clone())),
                // Out of descriptors: the silence limit will free some.
                Err(_) => tokio::time::sleep(Duration::from_millis(100)).await,
            }
        }
    });
}

fn routes(desk: Arc<Desk>) -> Router {
    let question = Router::new()
        .route("/message", get(question::message))
        .route("/colours", get(question::colours))
        .route("/diagrams", get(question::diagrams))
        .route("/revision", get(question::revision))
        .route("/markdown", get(question::markdown))
        .route("/plain", get(question::plain))
        .route("/source", get(question::source))
        .route("/tidy", post(question::tidy))
        .route("/reuse/{from}", get(history::reuse))
        .route("/reply", post(reply::send).layer(DefaultBodyLimit::max(reply::BODY_BYTES)));
    let file = get(drafts::file).put(drafts::put_file).layer(DefaultBodyLimit::max(FILE_BYTES));
    let api = Router::new()
        .route("/boot", get(page::boot))
        .route("/alive", get(async |_: security::Admitted| ()))
        .route("/preferences", post(page::remember))
        .route("/files/{file}", file)
        .route("/released-draft", post(drafts::take_over))
        .route("/history", get(history::list).delete(history::clear))
        .route("/history/{from}/message", get(history::message))
        .route("/history/{from}/reply", get(history::reply))
        .nest("/questions/{question}", question);
    Router::new()
        .route("/open/{link}", get(admission::open).post(admission::resume))
        .route("/connection/{token}/{page}", get(connection::connect))
        .route("/w/{token}", get(page::page))
        .route("/assets/maths-1.woff2", get(page::font))
        .route("/assets/{build}/{name}", get(page::asset))
        .nest("/api/{token}", api)
        .layer(DefaultBodyLimit::max(JSON_BYTES))
        .layer(axum::middleware::from_fn(security::enforce))
        .with_state(desk)
}

async fn serve_connection(stream: TcpStream, routes: Router) {
    let (Ok(from), Ok(to)) = (stream.peer_addr(), stream.local_addr()) else { return };
    let routes = TowerToHyperService::new(routes);
    let service = service_fn(move |mut request: Request<Incoming>| {
        request.extensions_mut().insert(Ports { from: from.port(), to: to.port() });
        routes.call(request)
    });
    _ = stream.set_nodelay(true);
    _ = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(SILENCE_LIMIT)
        .max_buf_size(256 << 10)
        .serve_connection(TokioIo::new(stream), service)
        .with_upgrades()
        .await;
}
