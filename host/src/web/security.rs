//! What every request must show, and what every response carries.

use std::collections::HashMap;
use std::sync::Arc;

use axum::body::Body;
use axum::extract::{FromRequestParts, Path, Request};
use axum::http::header::{self, HeaderMap, HeaderValue};
use axum::http::request::Parts;
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use futures_util::{StreamExt, stream};
use tokio::time::{Duration, Instant, timeout_at};

use super::rejection::Rejection;
use crate::desk::Desk;
use crate::store::Subject;
use crate::token::Token;

/// How long a client may stay silent in a request, or between two of them.
pub const SILENCE_LIMIT: Duration = Duration::from_secs(10);

/// Enough for the largest upload through a slow tunnel.
const BODY_TIME: Duration = Duration::from_secs(600);

/// A response keeps its own value for any of these. Only pages and assets have one.
const HEADERS: [(&str, &str); 7] = [
    ("content-security-policy", "default-src 'none'; frame-ancestors 'none'; sandbox"),
    ("cache-control", "no-store"),
    ("x-content-type-options", "nosniff"),
    ("x-frame-options", "DENY"),
    ("referrer-policy", "no-referrer"),
    ("cross-origin-resource-policy", "same-origin"),
    ("x-dns-prefetch-control", "off"),
];

/// The page's policy. Remote images are allowed, but only a click creates one.
pub fn page_policy(style_nonce: &Token) -> String {
    format!(
        "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; style-src 'nonce-{style_nonce}'; \
         img-src data: blob: http: https:; font-src 'self'; connect-src 'self'; base-uri 'none'; \
         form-action 'none'; frame-ancestors 'none'"
    )
}

pub async fn enforce(request: Request, next: Next) -> Response {
    let mut response = if is_own(request.headers(), request.method().is_safe()) {
        next.run(request.map(bounded_in_time)).await
    } else {
        Rejection::Foreign.into_response()
    };
    for (name, value) in HEADERS {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}

/// The Host check stops DNS rebinding, and the Origin check stops other sites' pages.
fn is_own(headers: &HeaderMap, only_reads: bool) -> bool {
    let get = |name: &str| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let Some(host) = get(header::HOST.as_str()) else { return false };
    // A tunnel may give this server any port number at the browser's end.
    let name = host.rsplit_once(':').filter(|(_, port)| port.parse::<u16>().is_ok());
    let is_loopback = matches!(name, Some(("127.0.0.1" | "localhost" | "[::1]", _)));
    is_loopback
        && match get(header::ORIGIN.as_str()) {
            None => only_reads,
            // A beacon from a page that sends no referrer.
            Some("null") => get("sec-fetch-site") == Some("same-origin"),
            Some(origin) => origin.strip_prefix("http://") == Some(host),
        }
}

fn bounded_in_time(body: Body) -> Body {
    let end = Instant::now() + BODY_TIME;
    Body::from_stream(stream::try_unfold(body.into_data_stream(), move |mut chunks| async move {
        match timeout_at(end.min(Instant::now() + SILENCE_LIMIT), chunks.next()).await {
            Ok(Some(Ok(chunk))) => Ok(Some((chunk, chunks))),
            Ok(None) => Ok(None),
            Ok(Some(Err(_))) | Err(_) => Err(Rejection::Stalled),
        }
    }))
}

/// Proof that a request holds a window's token. It is checked before any body is read.
pub struct Admitted {
    pub desk: Arc<Desk>,
    pub path: HashMap<String, String>,
}

impl Admitted {
    /// The part of the path that the route names so.
    pub fn part(&self, name: &str) -> String {
        self.path.get(name).cloned().unwrap_or_default()
    }

    /// The question that the path names.
    pub fn subject(&self) -> Result<Subject, Rejection> {
        self.desk.subject(&self.part("question")).ok_or(Rejection::Forgotten)
    }

    pub fn is_still_admitted(&self) -> bool {
        self.desk.read(|inbox| inbox.windows.get(&self.part("token")).is_some())
    }
}

impl FromRequestParts<Arc<Desk>> for Admitted {
    type Rejection = Rejection;

    async fn from_request_parts(
        parts: &mut Parts,
        desk: &Arc<Desk>,
    ) -> Result<Admitted, Rejection> {
        let Path(path) =
            Path::from_request_parts(parts, desk).await.map_err(|_| Rejection::Unknown)?;
        let admitted = Admitted { desk: desk.clone(), path };
        if admitted.is_still_admitted() { Ok(admitted) } else { Err(Rejection::Unknown) }
    }
}
