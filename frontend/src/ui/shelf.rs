//! Where the browser keeps drafts: text in `localStorage`, and files in IndexedDB.
//!
//! `localStorage` is synchronous, so a page that is going away can still write its last keystroke.

use askback_wire::Draft;
use js_sys::{Array, Promise};
use leptos::prelude::window;
use leptos::task::spawn_local;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{File, IdbDatabase, IdbObjectStore, IdbRequest, IdbTransactionMode, Storage};

use super::{dom, host};

const KEPT_MINUTES: u32 = 24 * 60;
const PREFIX: &str = "askback-draft";
const FILES: &str = "files";

#[derive(Default, Serialize, Deserialize)]
pub struct Saved {
    pub draft: Draft,
    pub file_names: Vec<String>,
    pub sends: Vec<String>,
}

/// A draft's key holds all that is needed to find or expire it without reading it.
struct Label {
    key: String,
    token: String,
    digest: String,
    minute: u32,
    has_files: bool,
}

fn storage() -> Option<Storage> {
    window().local_storage().ok()?
}

fn minute() -> u32 {
    (dom::now() / 60_000.0) as u32
}

fn labels() -> Vec<Label> {
    let Some(storage) = storage() else { return Vec::new() };
    let label = |index| {
        let key = storage.key(index).ok()??;
        let [PREFIX, token, digest, minute, files] = key.split(':').collect::<Vec<_>>()[..] else {
            return None;
        };
        let (token, digest, has_files) = (token.to_owned(), digest.to_owned(), files == FILES);
        Some(Label { token, digest, has_files, minute: minute.parse().ok()?, key })
    };
    (0..storage.length().unwrap_or(0)).filter_map(label).collect()
}

fn read(label: &Label) -> Option<Saved> {
    host::parse(&storage()?.get_item(&label.key).ok()??)
}

pub fn get(token: &str) -> Option<Saved> {
    read(labels().iter().find(|label| label.token == token)?)
}

/// The newest draft on another question with this digest. Clears expired drafts on the way.
pub fn latest(digest: &str, own_token: &str) -> Option<(String, Saved)> {
    let mut newest: Option<Label> = None;
    for label in labels().into_iter().filter(|label| label.token != own_token) {
        if label.minute + KEPT_MINUTES < minute() {
            remove(&label.token);
        } else if label.digest == digest && newest.as_ref().is_none_or(|n| n.minute <= label.minute)
        {
            newest = Some(label);
        }
    }
    newest.and_then(|label| Some((label.token.clone(), read(&label)?)))
}

pub fn put(token: &str, digest: &str, saved: &Saved) -> Option<()> {
    let storage = storage()?;
    let files = if saved.file_names.is_empty() { "" } else { FILES };
    let key = [PREFIX, token, digest, &minute().to_string(), files].join(":");
    storage.set_item(&key, &host::stringify(saved).as_string()?).ok()?;
    for older in labels().iter().filter(|label| label.token == token && label.key != key) {
        _ = storage.remove_item(&older.key);
    }
    Some(())
}

pub fn remove(token: &str) {
    for label in labels().into_iter().filter(|label| label.token == token) {
        _ = storage().map(|storage| storage.remove_item(&label.key));
        if label.has_files {
            REMOVING.set(REMOVING.get() + 1);
            spawn_local(async move {
                _ = put_files(&label.token, &[]).await;
                REMOVING.set(REMOVING.get() - 1);
            });
        }
    }
}

thread_local! {
    static REMOVING: std::cell::Cell<u32> = const { std::cell::Cell::new(0) };
}

/// A window that closed now would leave files behind.
pub fn is_busy() -> bool {
    REMOVING.get() > 0
}

pub async fn files(token: &str) -> Vec<File> {
    let read = async { result_of(&file_store().await?.get(&token.into())?).await };
    let stored = read.await.ok().and_then(|stored| stored.dyn_into::<Array>().ok());
    stored.iter().flat_map(Array::iter).map(JsCast::unchecked_into).collect()
}

pub async fn put_files(token: &str, files: &[File]) -> Result<(), JsValue> {
    let store = file_store().await?;
    match files {
        [] => store.delete(&token.into())?,
        _ => store.put_with_key(&Array::from_iter(files), &token.into())?,
    };
    let transaction = store.transaction();
    let committed = Promise::new(&mut |resolve, reject| {
        transaction.set_oncomplete(Some(&resolve));
        transaction.set_onabort(Some(&reject));
    });
    JsFuture::from(committed).await.map(drop)
}

async fn file_store() -> Result<IdbObjectStore, JsValue> {
    let opening = window().indexed_db()?.ok_or(JsValue::NULL)?.open("askback")?;
    let upgrading = opening.clone();
    dom::listen(&opening, "upgradeneeded", move |_: JsValue| {
        _ = upgrading
            .result()
            .and_then(|db| db.unchecked_into::<IdbDatabase>().create_object_store(FILES));
    });
    let database: IdbDatabase = result_of(&opening).await?.unchecked_into();
    let transaction =
        database.transaction_with_str_and_mode(FILES, IdbTransactionMode::Readwrite)?;
    // The connection closes when its transaction has finished.
    database.close();
    transaction.object_store(FILES)
}

async fn result_of(request: &IdbRequest) -> Result<JsValue, JsValue> {
    let done = Promise::new(&mut |resolve, reject| {
        request.set_onsuccess(Some(&resolve));
        request.set_onerror(Some(&reject));
    });
    JsFuture::from(done).await?;
    request.result()
}
