//! Requests to the host, for the question that the page's address names.

use std::cell::RefCell;

use js_sys::{Array, JSON};
use leptos::prelude::window;
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    AbortSignal, Blob, BlobPropertyBag, EventSource, MessageEvent, RequestInit, Response, WebSocket,
};

use super::dom;

/// Long enough for the host to render the worst message.
pub const PATIENCE_MS: u32 = 10_000;

pub enum Failure {
    /// No response came, so the request may or may not have been carried out.
    Silence,
    /// The host doesn't know the question.
    Unknown,
    Refused(String),
}

pub fn token() -> String {
    let path = window().location().pathname().unwrap_or_default();
    path.strip_prefix("/q/").unwrap_or_default().to_owned()
}

fn address(path: &str) -> String {
    ["/api/", &token(), "/", path].concat()
}

pub fn parse<T: DeserializeOwned>(json: &str) -> Option<T> {
    serde_wasm_bindgen::from_value(JSON::parse(json).ok()?).ok()
}

pub fn stringify(value: &impl Serialize) -> JsValue {
    let value = value.serialize(&serde_wasm_bindgen::Serializer::json_compatible());
    JSON::stringify(&value.expect("wire types are plain")).expect("and have no cycles").into()
}

/// A request body that carries its own content type.
pub fn json(value: &impl Serialize) -> Blob {
    let options = BlobPropertyBag::new();
    options.set_type("application/json");
    Blob::new_with_str_sequence_and_options(&Array::of1(&stringify(value)), &options)
        .expect("a string makes a blob")
}

pub async fn get(path: &str) -> Result<String, Failure> {
    request("GET", &address(path), &JsValue::NULL, &within(PATIENCE_MS)).await
}

/// The content of the question that is to follow this one.
pub async fn get_next(token: &str) -> Result<String, Failure> {
    let address = ["/api/", token, "/message"].concat();
    request("GET", &address, &JsValue::NULL, &within(PATIENCE_MS)).await
}

pub async fn post(path: &str, body: &JsValue) -> Result<String, Failure> {
    post_until(path, body, &within(PATIENCE_MS)).await
}

pub async fn post_until(
    path: &str,
    body: &JsValue,
    abort: &AbortSignal,
) -> Result<String, Failure> {
    request("POST", &address(path), body, abort).await
}

pub fn within(ms: u32) -> AbortSignal {
    AbortSignal::timeout_with_u32(ms)
}

/// A request that outlives the page.
pub fn beacon(path: &str, body: Option<&Blob>) {
    _ = window().navigator().send_beacon_with_opt_blob(&address(path), body);
}

async fn request(
    method: &str,
    address: &str,
    body: &JsValue,
    abort: &AbortSignal,
) -> Result<String, Failure> {
    let init = RequestInit::new();
    init.set_method(method);
    init.set_body(body);
    init.set_signal(Some(abort));
    let exchange = async {
        let response = JsFuture::from(window().fetch_with_str_and_init(address, &init)).await?;
        let response: Response = response.unchecked_into();
        let text = JsFuture::from(response.text()?).await?;
        Ok::<_, JsValue>((response.status(), text.as_string().unwrap_or_default()))
    };
    match exchange.await {
        Ok((200, text)) => Ok(text),
        Ok((404, _)) => Err(Failure::Unknown),
        // These come from a proxy, which can't know what the host did.
        Ok((500..=504, _)) | Err(_) => Err(Failure::Silence),
        Ok((_, text)) => Err(Failure::Refused(text)),
    }
}

thread_local! {
    static EVENTS: RefCell<Option<EventSource>> = const { RefCell::new(None) };
    static GOODBYE: RefCell<Option<WebSocket>> = const { RefCell::new(None) };
}

/// Replaces the event stream. `on_event` gets `None` once, when the stream breaks.
pub fn listen(window: &str, on_event: impl Fn(Option<String>) + Copy + 'static) {
    hang_up();
    let Ok(events) = EventSource::new(&address(&["events/", window].concat())) else { return };
    dom::listen(&events, "message", move |event: MessageEvent| on_event(event.data().as_string()));
    dom::listen(&events, "error", move |_: JsValue| {
        hang_up();
        on_event(None);
    });
    EVENTS.set(Some(events));
}

/// Opens a socket only so that the browser will close it with the window. If the page outlives
/// that, `on_close` must tell the host so.
pub fn arrange_goodbye(name: &str, on_close: impl Fn() + Copy + 'static) {
    let host = window().location().host().unwrap_or_default();
    let address = ["ws://", &host, &address("leave/"), name].concat();
    let Ok(socket) = WebSocket::new(&address) else { return };
    let opened = socket.clone();
    dom::listen(&socket, "open", move |_: JsValue| {
        let closed = opened.clone();
        dom::listen(&opened, "close", move |_: JsValue| {
            if GOODBYE.with_borrow(|current| current.as_ref() == Some(&closed)) {
                on_close();
            }
        });
    });
    GOODBYE.set(Some(socket));
}

pub fn hang_up() {
    if let Some(socket) = GOODBYE.take() {
        _ = socket.close();
    }
    if let Some(events) = EVENTS.take() {
        events.close();
    }
}

/// An event stream doesn't say why it broke. This does.
pub async fn is_forgotten() -> bool {
    let probe = request("HEAD", &address("events/probe"), &JsValue::NULL, &within(3000)).await;
    matches!(probe, Err(Failure::Unknown))
}
