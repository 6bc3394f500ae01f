//! The page's first response, and its assets.

use std::convert::Infallible;
use std::time::Duration;

use askback_wire::{Boot, Kept, Language, Message, Preferences, Sheet, WindowState};
use axum::Json;
use axum::body::Body;
use axum::extract::Path;
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use futures_util::{StreamExt, stream};
use tokio::time::Instant;

use super::question::compose;
use super::rejection::Rejection;
use super::security::{Admitted, page_policy};
use crate::inbox::Event;
use crate::preferences;
use crate::store::Subject;
use crate::token::Token;

const EARLY: &str = include_str!("../../../frontend/early.js");
const LOADER: &str = include_str!(concat!(env!("OUT_DIR"), "/page/loader.js"));
const WASM: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/page/page_bg.wasm"));
/// Changes with the assets, which browsers may therefore keep for good.
pub const BUILD: &str = env!("ASKBACK_PAGE_BUILD");

/// About how long a browser takes from a page's head to being able to use its body.
const BROWSER_SET_UP: Duration = Duration::from_millis(15);

const STYLE: &str = concat!(
    include_str!("../../../frontend/style/theme.css"),
    include_str!("../../../frontend/style/layout.css"),
    include_str!("../../../frontend/style/controls.css"),
    include_str!("../../../frontend/style/reply.css"),
    include_str!("../../../frontend/style/inbox.css"),
    include_str!("../../../frontend/style/message.css"),
    include_str!("../../../frontend/style/code.css"),
    include_str!("../../../frontend/style/maths.css"),
    include_str!("../../../frontend/style/diagram.css"),
    include_str!("../../../frontend/style/review.css"),
    include_str!("../../../frontend/style/small.css"),
);

/// An unknown token still gets the controls, which say what has happened.
pub async fn page(admitted: Result<Admitted, Rejection>, headers: HeaderMap) -> Response {
    let Ok(admitted) = admitted else { return document(StatusCode::NOT_FOUND, None, &headers) };
    let (token, is_window) = (admitted.part("token"), is_for_window(&headers));
    admitted.desk.apply(Event::PageRequested { token, is_window });
    document(StatusCode::OK, Some(admitted), &headers)
}

pub fn address(token: &str) -> String {
    format!("/w/{token}")
}

pub fn is_for_window(request: &HeaderMap) -> bool {
    request.get("sec-fetch-dest").is_some_and(|destination| destination == "document")
}

/// The same for a page that was served by Trunk.
pub async fn boot(admitted: Admitted) -> Json<(Boot, String)> {
    admitted.desk.apply(Event::PageRequested { token: admitted.part("token"), is_window: true });
    Json(content(&admitted, preferences::load()).await)
}

pub async fn remember(_: Admitted, Json(mut change): Json<Preferences>) -> Result<(), Rejection> {
    change.window = change.window.filter(|window| window.is_usable());
    Ok(preferences::remember(change)?)
}

fn first_question(admitted: &Admitted) -> Option<Subject> {
    let id =
        admitted.desk.read(|inbox| inbox.windows.get(&admitted.part("token"))?.showing.clone());
    admitted.desk.subject(&id?)
}

fn defaults(admitted: &Admitted) -> Preferences {
    let of_inbox = || admitted.desk.read(|inbox| inbox.defaults);
    first_question(admitted).map_or_else(of_inbox, |subject| subject.question.defaults)
}

async fn content(admitted: &Admitted, preferences: Preferences) -> (Boot, String) {
    let desk = &admitted.desk;
    let (sheet, html) = match first_question(admitted) {
        Some(subject) => {
            let Message { sheet, html } = compose(desk, subject, BROWSER_SET_UP).await;
            (Some(sheet), html)
        }
        None => (None, String::new()),
    };
    let window = desk.read(|inbox| {
        let resume = inbox.windows.get(&admitted.part("token"))?.resume.to_string();
        let (listing, is_on_disk) = (inbox.listing(Instant::now()), desk.store.is_on_disk());
        Some(WindowState { listing, resume, is_on_disk })
    });
    (Boot { preferences, defaults: defaults(admitted), window, sheet }, html)
}

/// The head goes out at once, so the browser sets the page up and fetches the wasm while the message
/// is rendered. The message follows in the same response, so reading never waits for the wasm.
pub fn document(status: StatusCode, admitted: Option<Admitted>, request: &HeaderMap) -> Response {
    let preferences = admitted.as_ref().map(|_| preferences::load()).unwrap_or_default();
    let Preferences { language, theme, .. } =
        preferences.or(admitted.as_ref().map(defaults).unwrap_or_default());
    let accepted = request.get(header::ACCEPT_LANGUAGE).and_then(|value| value.to_str().ok());
    let language = language.unwrap_or(Language::of_locale(accepted.unwrap_or_default())).tag();
    let (theme, nonce) = (theme.unwrap_or_default().name(), Token::random());
    let head = format!(
        r#"<!doctype html><html lang="{language}" data-theme="{theme}"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width,initial-scale=1"><title>askback</title>
<link rel="preload" href="/assets/{BUILD}/early.js" as="script">
<link rel="preload" href="/assets/{BUILD}/page_bg.wasm" as="fetch" crossorigin>
<script type="module" async src="/assets/{BUILD}/loader.js"></script><link rel="icon" href="{ICON}">
<style nonce="{nonce}">{STYLE}</style></head>"#
    );
    let address = admitted.as_ref().map(|it| address(&it.part("token"))).unwrap_or_default();
    let body = async move {
        let (boot, html) = match admitted {
            Some(admitted) => content(&admitted, preferences).await,
            None => Default::default(),
        };
        let hidden = if is_just_a_message(&boot) { "" } else { "hidden" };
        let boot = serde_json::to_string(&boot).expect("the boot data is plain");
        let boot = boot.replace('&', "&amp;").replace('\'', "&#39;").replace('<', "&lt;");
        let before = format!(
            r#"<body data-address="{address}" data-boot='{boot}'><div id="top"></div><div id="side"></div>
<main tabindex="0"><article>"#
        );
        let after = format!(
            r#"</article></main><div id="over"></div><div id="bottom">
<footer class="early"><div class="compose"><div class="box"><textarea name="reply" rows="3" dir="auto" autocomplete="off"
spellcheck="false" {hidden}></textarea><div class="bar"></div></div></div></footer></div>
<script src="/assets/{BUILD}/early.js"></script></body></html>"#
        );
        stream::iter([before, html, after])
    };
    let parts = stream::iter([head]).chain(stream::once(body).flatten()).map(Ok::<_, Infallible>);
    let policy = [(header::CONTENT_SECURITY_POLICY, page_policy(&nonce))];
    (status, policy, Html(Body::from_stream(parts))).into_response()
}

/// Whether a reply may be typed before the controls have started. They then take over the box and
/// its keys. Anything more than a message, such as choices or a draft, has to be seen first.
fn is_just_a_message(Boot { sheet, window, .. }: &Boot) -> bool {
    let rows = window.iter().flat_map(|window| &window.listing.rows);
    let is_alone = rows.filter(|row| row.ending.is_none()).count() == 1;
    let is_plain =
        |it: &Sheet| it.questions.is_empty() && it.fallback.is_none() && it.kept == Kept::default();
    is_alone && sheet.as_ref().is_some_and(is_plain)
}

const ICON: &str = "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16'%3E\
    %3Cpath fill='%231f6b4c' d='M4 1h8a3 3 0 0 1 3 3v5a3 3 0 0 1-3 3H7l-4 3v-3.2A3 3 0 0 1 1 9V4a3 3 0 0 1 3-3'/%3E%3C/svg%3E";

pub async fn asset(Path((build, name)): Path<(String, String)>) -> Result<Response, Rejection> {
    let (content_type, bytes) = match (build.as_str(), name.as_str()) {
        (BUILD, "early.js") => ("text/javascript", EARLY.as_bytes()),
        (BUILD, "loader.js") => ("text/javascript", LOADER.as_bytes()),
        (BUILD, "page_bg.wasm") => ("application/wasm", WASM),
        _ => return Err(Rejection::Unknown),
    };
    Ok(lasting(content_type, bytes))
}

/// A browser asks for it only when a message has a formula.
pub async fn font() -> Response {
    lasting("font/woff2", include_bytes!("../../../frontend/fonts/maths-1.woff2"))
}

fn lasting(content_type: &'static str, bytes: &'static [u8]) -> Response {
    let forever = "max-age=31536000, immutable";
    ([(header::CONTENT_TYPE, content_type), (header::CACHE_CONTROL, forever)], bytes)
        .into_response()
}
