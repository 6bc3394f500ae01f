//! Requests to the host, for the window that the page's address names.

use askback_frontend::inbox::Failure;
use js_sys::{Array, JSON};
use leptos::prelude::window;
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{AbortSignal, Blob, BlobPropertyBag, RequestInit, Response};

/// Long enough for the host to render the worst message.
const PATIENCE_MS: u32 = 10_000;

/// A slow tunnel manages 100 kB a second.
const BYTES_PER_MS: usize = 100;

pub fn token() -> String {
    let path = window().location().pathname().unwrap_or_default();
    path.strip_prefix("/w/").unwrap_or_default().to_owned()
}

fn address(path: &str) -> String {
    ["/api/", &token(), "/", path].concat()
}

pub fn of_question(id: &str, path: &str) -> String {
    ["questions/", id, "/", path].concat()
}

pub fn parse<T: DeserializeOwned>(json: &str) -> Option<T> {
    serde_wasm_bindgen::from_value(JSON::parse(json).ok()?).ok()
}

pub fn stringify(value: &impl Serialize) -> String {
    let value = value.serialize(&serde_wasm_bindgen::Serializer::json_compatible());
    JSON::stringify(&value.expect("wire types are plain")).expect("and have no cycles").into()
}

/// A request body that carries its own content type.
pub fn json(value: &impl Serialize) -> Blob {
    let options = BlobPropertyBag::new();
    options.set_type("application/json");
    Blob::new_with_str_sequence_and_options(&Array::of1(&stringify(value).into()), &options)
        .expect("a string makes a blob")
}

pub async fn get(path: &str) -> Result<String, Failure> {
    send("GET", path, &JsValue::NULL, 0).await
}

/// `bytes` is about how much has to travel, either way.
pub async fn send(
    method: &str,
    path: &str,
    body: &JsValue,
    bytes: usize,
) -> Result<String, Failure> {
    send_until(method, path, body, &patience(bytes)).await
}

pub async fn send_until(
    method: &str,
    path: &str,
    body: &JsValue,
    abort: &AbortSignal,
) -> Result<String, Failure> {
    text(request(method, &address(path), body, abort).await?).await
}

/// For an address that needs no token.
pub async fn post_outside(address: &str) -> Result<String, Failure> {
    text(request("POST", address, &JsValue::NULL, &patience(0)).await?).await
}

pub async fn get_blob(path: &str, bytes: usize) -> Option<Blob> {
    let response = request("GET", &address(path), &JsValue::NULL, &patience(bytes)).await.ok()?;
    let blob = response.blob().ok().filter(|_| response.ok())?;
    Some(JsFuture::from(blob).await.ok()?.unchecked_into())
}

/// A request that outlives the page.
pub fn beacon(path: &str, body: &Blob) {
    _ = window().navigator().send_beacon_with_opt_blob(&address(path), Some(body));
}

fn patience(bytes: usize) -> AbortSignal {
    AbortSignal::timeout_with_u32(PATIENCE_MS + (bytes / BYTES_PER_MS) as u32)
}

async fn request(
    method: &str,
    address: &str,
    body: &JsValue,
    abort: &AbortSignal,
) -> Result<Response, Failure> {
    let init = RequestInit::new();
    init.set_method(method);
    init.set_body(body);
    init.set_signal(Some(abort));
    let response = JsFuture::from(window().fetch_with_str_and_init(address, &init)).await;
    response.map(JsCast::unchecked_into).map_err(|_| Failure::Silence)
}

async fn text(response: Response) -> Result<String, Failure> {
    let read = async { JsFuture::from(response.text().ok()?).await.ok()?.as_string() };
    match (response.status(), read.await) {
        (200, Some(text)) => Ok(text),
        (404, _) => Err(Failure::Unknown),
        // These come from a proxy, which can't know what the host did.
        (500..=504, _) | (_, None) => Err(Failure::Silence),
        (_, Some(text)) => Err(Failure::Refused(text)),
    }
}
