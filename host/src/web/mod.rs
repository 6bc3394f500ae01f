//! The loopback server behind the page. The only module that knows axum.

mod api;
mod events;
mod page;
mod rejection;
mod reply;
mod security;

use std::io;
use std::net::Ipv4Addr;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::extract::DefaultBodyLimit;
use axum::routing::{get, post};
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::desk::Desk;
use crate::token::Token;

/// How long a client may stay silent in a request, or between two of them.
const SILENCE_LIMIT: Duration = Duration::from_secs(10);

/// The longest reply, written as JSON with every character escaped.
const JSON_BYTES: usize = 8 << 20;

pub struct Server {
    port: u16,
    stopping: CancellationToken,
    connections: TaskTracker,
}

impl Server {
    /// The port then stays open for the life of the process, so that late windows find it.
    pub async fn start(desk: Arc<Desk>) -> io::Result<Server> {
        let listener =
            match TcpListener::bind((Ipv4Addr::LOCALHOST, desk.settings.dialog.port)).await {
                Ok(listener) => listener,
                Err(_) => {
                    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
                    let port = listener.local_addr()?.port();
                    tracing::warn!(port, "FEEDBACK_PORT is in use, so a free port was taken");
                    listener
                }
            };
        let server = Server {
            port: listener.local_addr()?.port(),
            stopping: CancellationToken::new(),
            connections: TaskTracker::new(),
        };
        let (stopping, connections) = (server.stopping.clone(), server.connections.clone());
        let routes = routes(desk);
        tokio::spawn(async move {
            loop {
                match listener.accept().await {
                    Ok((stream, _)) => {
                        connections.spawn(serve(stream, routes.clone(), stopping.clone()));
                    }
                    // Out of descriptors: the silence limit will free some.
                    Err(_) => tokio::time::sleep(Duration::from_millis(100)).await,
                }
            }
        });
        Ok(server)
    }

    pub fn link(&self, link: &Token) -> String {
        format!("http://127.0.0.1:{}/open/{link}", self.port)
    }

    /// Resolves when the responses under way have been written.
    pub async fn stop(&self) {
        self.stopping.cancel();
        self.connections.close();
        self.connections.wait().await;
    }
}

fn routes(desk: Arc<Desk>) -> Router {
    let api = Router::new()
        .route("/message", get(page::message))
        .route("/events/{window}", get(events::stream))
        .route("/colours", get(api::colours))
        .route("/markdown", get(api::markdown))
        .route("/plain", get(api::plain))
        .route("/source", get(api::source))
        .route("/history", get(api::history))
        .route("/history/{number}", get(api::earlier_message))
        .route("/reply", post(reply::send).layer(DefaultBodyLimit::max(reply::BODY_BYTES)))
        .route("/cancel", post(reply::cancel))
        .route("/more-time", post(api::add_time))
        .route("/leave/{window}", post(events::leave).get(events::await_goodbye))
        .route("/park", post(api::park))
        .route("/unsent", post(api::keep_unsent))
        .route("/preferences", post(api::remember))
        .route("/tidy", post(api::tidy));
    Router::new()
        .route("/open/{link}", get(page::open))
        .route("/q/{token}", get(page::page))
        .route("/assets/{build}/{name}", get(page::asset))
        .nest("/api/{token}", api)
        .layer(DefaultBodyLimit::max(JSON_BYTES))
        .layer(axum::middleware::from_fn(security::enforce))
        .with_state(desk)
}

async fn serve(stream: TcpStream, routes: Router, stopping: CancellationToken) {
    _ = stream.set_nodelay(true);
    let connection = http1::Builder::new()
        .timer(TokioTimer::new())
        .header_read_timeout(SILENCE_LIMIT)
        .max_buf_size(256 << 10)
        .serve_connection(TokioIo::new(stream), TowerToHyperService::new(routes))
        .with_upgrades();
    let mut connection = std::pin::pin!(connection);
    if stopping.run_until_cancelled(connection.as_mut()).await.is_none() {
        connection.as_mut().graceful_shutdown();
        _ = connection.await;
    }
}
