//! The page's first response, the link that leads to it, and its two assets.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use askback_wire::{Boot, Language, Message, Preferences, Sheet};
use axum::Json;
use axum::body::Body;
use axum::extract::{Path, State};
use axum::http::{HeaderMap, Method, StatusCode, header};
use axum::response::{Html, IntoResponse, Redirect, Response};
use futures_util::{StreamExt, stream};
use tokio::time::{Instant, timeout};

use super::rejection::Rejection;
use super::security::{Holder, page_policy};
use crate::desk::Desk;
use crate::preferences;
use crate::queue::Life;
use crate::token::Token;

const LOADER: &str = include_str!(concat!(env!("OUT_DIR"), "/page/loader.js"));
const WASM: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/page/page_bg.wasm"));
/// Changes with the assets, which browsers may therefore keep for good.
const BUILD: &str = env!("ASKBACK_PAGE_BUILD");

/// About how long a browser takes from a page's head to being able to use its body.
const BROWSER_SET_UP: Duration = Duration::from_millis(15);

const STYLE: &str = concat!(
    include_str!("../../../frontend/style/theme.css"),
    include_str!("../../../frontend/style/layout.css"),
    include_str!("../../../frontend/style/controls.css"),
    include_str!("../../../frontend/style/reply.css"),
    include_str!("../../../frontend/style/message.css"),
);

/// Trades a launch link, once, for the address that holds the question's token.
pub async fn open(
    State(desk): State<Arc<Desk>>,
    Path(link): Path<String>,
    method: Method,
    headers: HeaderMap,
) -> Response {
    let Some(question) = desk.read(|queue| queue.by_link(&link)) else {
        return document(StatusCode::GONE, None, &headers);
    };
    if method == Method::HEAD {
        return Html("").into_response();
    }
    // A browser may fetch an address while it is still being typed.
    if headers.contains_key("sec-purpose") {
        return Rejection::Speculative.into_response();
    }
    desk.change_life(&question, |life| life.use_link(&link));
    Redirect::to(&format!("/q/{}", question.token)).into_response()
}

/// An unknown token still gets the controls, which can show a draft that the browser kept.
pub async fn page(holder: Result<Holder, Rejection>, headers: HeaderMap) -> Response {
    let is_window = headers.get("sec-fetch-dest").is_some_and(|dest| dest == "document");
    if let (Ok(Holder { desk, question }), true) = (&holder, is_window) {
        desk.change_life(question, |life| life.page_loading(Instant::now()));
    }
    let status = if holder.is_ok() { StatusCode::OK } else { StatusCode::NOT_FOUND };
    document(status, holder.ok(), &headers)
}

/// The same content for a window that is already open.
pub async fn message(holder: Holder) -> Result<Json<Message>, Rejection> {
    let preferences = preferences::effective(&holder.desk.settings.dialog);
    compose(holder, preferences, Duration::ZERO).await.map(Json)
}

/// Colours that aren't ready `head_start` from now are left for the page to fetch.
async fn compose(
    Holder { desk, question }: Holder,
    preferences: Preferences,
    head_start: Duration,
) -> Result<Message, Rejection> {
    desk.change_life(&question, Life::content_requested);
    let rendering = desk.renderings.of(&question);
    if !head_start.is_zero() {
        _ = timeout(head_start, rendering.colours()).await;
    }
    let text = rendering.text().await;
    let colours = rendering.colours_if_ready();
    let status = desk.read(|queue| queue.status(&question, "", Instant::now()));
    let sheet = Sheet {
        digest: format!("{:016x}", question.digest),
        client: question.client(),
        project: question.project(),
        questions: question.request.visible_questions(),
        fallback: text.fallback,
        colours_follow: colours.is_none(),
        unsent: desk.read(|queue| queue.unsent(&question)),
        takes_pictures: question.asker.takes_pictures,
        can_tidy: desk.settings.model.is_configured(),
        status: status.ok_or(Rejection::Unknown)?,
    };
    let html = colours.map_or_else(|| text.html.clone(), |colours| colours.apply(&text.html));
    Ok(Message { boot: Boot { preferences, sheet: Some(sheet) }, html })
}

/// The head goes out at once, so the browser sets the page up and fetches the wasm while the message
/// is rendered. The message follows in the same response, so reading never waits for the wasm.
fn document(status: StatusCode, holder: Option<Holder>, request: &HeaderMap) -> Response {
    let preferences = holder.as_ref().map(|h| preferences::effective(&h.desk.settings.dialog));
    let preferences = preferences.unwrap_or_default();
    let Preferences { language, theme, .. } = preferences;
    let accepted = request.get(header::ACCEPT_LANGUAGE).and_then(|value| value.to_str().ok());
    let language = language.unwrap_or(Language::of_locale(accepted.unwrap_or_default())).tag();
    let (theme, nonce) = (theme.unwrap_or_default().name(), Token::random());
    let head = format!(
        r#"<!doctype html><html lang="{language}" data-theme="{theme}"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width,initial-scale=1"><title>askback</title>
<link rel="preload" href="/assets/{BUILD}/page_bg.wasm" as="fetch" crossorigin>
<script type="module" async src="/assets/{BUILD}/loader.js"></script><link rel="icon" href="{ICON}">
<style nonce="{nonce}">{STYLE}</style></head>"#
    );
    let body = async move {
        let message = async { compose(holder?, preferences, BROWSER_SET_UP).await.ok() };
        let Message { boot, html } = message.await.unwrap_or_default();
        let boot = serde_json::to_string(&boot).expect("the boot data is plain");
        let boot = boot.replace('&', "&amp;").replace('\'', "&#39;").replace('<', "&lt;");
        format!(
            r#"<body data-boot='{boot}'><div id="top"></div>
<main tabindex="0"><article>{html}</article></main><div id="bottom"></div></body></html>"#
        )
    };
    let parts = stream::iter([head]).chain(stream::once(body)).map(Ok::<_, Infallible>);
    let policy = [(header::CONTENT_SECURITY_POLICY, page_policy(&nonce))];
    (status, policy, Html(Body::from_stream(parts))).into_response()
}

const ICON: &str = "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16'%3E\
    %3Cpath fill='%231f6b4c' d='M4 1h8a3 3 0 0 1 3 3v5a3 3 0 0 1-3 3H7l-4 3v-3.2A3 3 0 0 1 1 9V4a3 3 0 0 1 3-3'/%3E%3C/svg%3E";

pub async fn asset(Path((build, name)): Path<(String, String)>) -> Result<Response, Rejection> {
    let (content_type, bytes) = match (build.as_str(), name.as_str()) {
        (BUILD, "loader.js") => ("text/javascript", LOADER.as_bytes()),
        (BUILD, "page_bg.wasm") => ("application/wasm", WASM),
        _ => return Err(Rejection::Unknown),
    };
    let forever = "max-age=31536000, immutable";
    Ok(([(header::CONTENT_TYPE, content_type), (header::CACHE_CONTROL, forever)], bytes)
        .into_response())
}
