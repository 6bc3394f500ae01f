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
const SENDS: &str = "askback-sends";
const FILES: &str = "files";

#[derive(Default, Serialize, Deserialize)]
pub struct Saved {
    pub draft: Draft,
    pub file_names: Vec<String>,
}

/// A draft's key holds all that is needed to find or expire it without reading it.
struct Label {
    key: String,
    slot: String,
    digest: String,
    minute: u32,
    has_files: bool,
}

fn storage() -> Option<Storage> {
    window().local_storage().ok()?
}

/// Where this window's draft for this question goes. Two windows never share one, and a reload keeps it.
pub fn own_slot() -> String {
    let tab = window().session_storage().ok().flatten().and_then(|session| {
        let tab = session.get_item(PREFIX).ok()?.unwrap_or_else(dom::random_name);
        session.set_item(PREFIX, &tab).ok().map(|()| tab)
    });
    host::token() + "/" + &tab.unwrap_or_default()
}

/// The sends that this window's draft went through, so that a reloaded page knows its own answer.
pub fn sends() -> Vec<String> {
    let stored = window().session_storage().ok().flatten().and_then(|s| s.get_item(SENDS).ok()?);
    let stored = stored.unwrap_or_default();
    let mut names = stored.split(' ').map(str::to_owned);
    if names.next() == Some(host::token()) { names.collect() } else { Vec::new() }
}

pub fn put_sends(sends: &[String]) {
    if let Ok(Some(session)) = window().session_storage() {
        _ = session.set_item(SENDS, &[&[host::token()], sends].concat().join(" "));
    }
}

fn question_of(slot: &str) -> &str {
    slot.split('/').next().unwrap_or_default()
}

fn minute() -> u32 {
    (dom::now() / 60_000.0) as u32
}

fn labels() -> Vec<Label> {
    let Some(storage) = storage() else { return Vec::new() };
    let label = |index| {
        let key = storage.key(index).ok()??;
        let [PREFIX, slot, digest, minute, files] = key.split(':').collect::<Vec<_>>()[..] else {
            return None;
        };
        let (slot, digest, has_files) = (slot.to_owned(), digest.to_owned(), files == FILES);
        Some(Label { slot, digest, has_files, minute: minute.parse().ok()?, key })
    };
    (0..storage.length().unwrap_or(0)).filter_map(label).collect()
}

fn read(label: &Label) -> Option<Saved> {
    host::parse(&storage()?.get_item(&label.key).ok()??)
}

/// This window's draft or, for a window opened anew, another one's on the same question.
pub fn get(own_slot: &str) -> Option<(String, Saved)> {
    let same = labels().into_iter().filter(|l| question_of(&l.slot) == question_of(own_slot));
    let label = same.max_by_key(|label| label.slot == own_slot)?;
    Some((label.slot.clone(), read(&label)?))
}

/// The newest draft on another question with this digest. Clears expired drafts on the way.
pub fn latest(digest: &str, own_slot: &str) -> Option<(String, Saved)> {
    let mut newest: Option<Label> = None;
    for label in
        labels().into_iter().filter(|label| question_of(&label.slot) != question_of(own_slot))
    {
        if label.minute + KEPT_MINUTES < minute() {
            remove(&label.slot);
        } else if label.digest == digest && newest.as_ref().is_none_or(|n| n.minute <= label.minute)
        {
            newest = Some(label);
        }
    }
    newest.and_then(|label| Some((label.slot.clone(), read(&label)?)))
}

pub fn put(slot: &str, digest: &str, saved: &Saved) -> Option<()> {
    let storage = storage()?;
    let files = if saved.file_names.is_empty() { "" } else { FILES };
    let key = [PREFIX, slot, digest, &minute().to_string(), files].join(":");
    storage.set_item(&key, &host::stringify(saved).as_string()?).ok()?;
    for older in labels().iter().filter(|label| label.slot == slot && label.key != key) {
        _ = storage.remove_item(&older.key);
    }
    Some(())
}

pub fn remove(slot: &str) {
    for label in labels().into_iter().filter(|label| label.slot == slot) {
        _ = storage().map(|storage| storage.remove_item(&label.key));
        if label.has_files {
            REMOVING.set(REMOVING.get() + 1);
            spawn_local(async move {
                _ = put_files(&label.slot, &[]).await;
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

pub async fn files(slot: &str) -> Vec<File> {
    let read = async { result_of(&file_store().await?.get(&slot.into())?).await };
    let stored = read.await.ok().and_then(|stored| stored.dyn_into::<Array>().ok());
    stored.iter().flat_map(Array::iter).map(JsCast::unchecked_into).collect()
}

pub async fn put_files(slot: &str, files: &[File]) -> Result<(), JsValue> {
    let store = file_store().await?;
    match files {
        [] => store.delete(&slot.into())?,
        _ => store.put_with_key(&Array::from_iter(files), &slot.into())?,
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
