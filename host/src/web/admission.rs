//! Trades a link, once, for a window's token.

use std::sync::Arc;

use askback_wire::Resumed;
use axum::extract::{Path, State};
use axum::http::{HeaderMap, Method, StatusCode};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::{Extension, Json};

use super::page;
use super::rejection::Rejection;
use super::security::Admitted;
use crate::desk::Desk;
use crate::inbox::Event;
use crate::system::peer;
use crate::token::Token;

/// The two ends of a request's connection.
#[derive(Clone, Copy)]
pub struct Ports {
    pub from: u16,
    pub to: u16,
}

pub async fn open(
    State(desk): State<Arc<Desk>>,
    Path(link): Path<String>,
    Extension(ports): Extension<Ports>,
    method: Method,
    headers: HeaderMap,
) -> Response {
    if method == Method::HEAD {
        return Html("").into_response();
    }
    // A browser may fetch an address while it is still being typed.
    if headers.contains_key("sec-purpose") {
        return Rejection::Speculative.into_response();
    }
    let Some(Resumed { token, .. }) = follow(&desk, link, ports).await else {
        return page::document(StatusCode::GONE, None, &headers);
    };
    if !page::is_for_window(&headers) {
        return Redirect::to(&page::address(&token)).into_response();
    }
    // A window is spared the round trip, and changes its address itself.
    let admitted = Admitted { desk, path: [("token".to_owned(), token)].into() };
    page::page(Ok(admitted), headers).await
}

/// For a page whose inbox has been started again.
pub async fn resume(
    State(desk): State<Arc<Desk>>,
    Path(secret): Path<String>,
    Extension(ports): Extension<Ports>,
) -> Result<Json<Resumed>, Rejection> {
    follow(&desk, secret, ports).await.map(Json).ok_or(Rejection::Unknown)
}

async fn follow(desk: &Arc<Desk>, link: String, Ports { from, to }: Ports) -> Option<Resumed> {
    if desk.has_own_browser && desk.read(|inbox| inbox.windows.is_for_own_browser(&link)) {
        let is_stranger = tokio::task::spawn_blocking(move || peer::is_another_user(from, to));
        if is_stranger.await.ok()? {
            return None;
        }
    }
    let token = Token::random();
    desk.apply(Event::LinkFollowed { link, token: token.clone() });
    let resume = desk.read(|inbox| Some(inbox.windows.get(token.as_str())?.resume.to_string()))?;
    Some(Resumed { token: token.to_string(), resume })
}
