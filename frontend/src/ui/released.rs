//! Takes over the drafts that version 0.1.0 kept in the browser: text in `localStorage`, under
//! `askback-draft:SLOT:DIGEST:MINUTE:files`, and files in IndexedDB, under the slot.

use askback_wire::limits::KEPT_FOR;
use askback_wire::{Draft, DraftFile, FromPage, ReleasedDraft};
use js_sys::{Array, Promise};
use leptos::prelude::window;
use serde::Deserialize;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{File, IdbDatabase, IdbRequest, Storage};

use super::app::Shared;
use super::{connection, dom, host};

const PREFIX: &str = "askback-draft:";
const DATABASE: &str = "askback";
const FILES: &str = "files";

#[derive(Deserialize)]
struct Saved {
    draft: SavedDraft,
}

#[derive(Deserialize)]
struct SavedDraft {
    text: String,
    selected: Vec<Vec<usize>>,
}

/// Each is deleted only once the host has all of it.
pub async fn take_over(app: Shared) {
    let Ok(Some(storage)) = window().local_storage() else { return };
    let keys = (0..storage.length().unwrap_or(0)).filter_map(|index| storage.key(index).ok()?);
    let keys = Vec::from_iter(keys.filter(|key| key.starts_with(PREFIX)));
    if keys.is_empty() {
        return;
    }
    let mut is_empty = true;
    for key in keys {
        match hand_over(&storage, &key).await {
            Some(()) => _ = storage.remove_item(&key),
            None => is_empty = false,
        }
    }
    if is_empty && let Ok(Some(databases)) = window().indexed_db() {
        _ = databases.delete_database(DATABASE);
    }
    // One of them may be on the question that is showing.
    connection::tell(&FromPage::Showing(app.current_id()));
}

async fn hand_over(storage: &Storage, key: &str) -> Option<()> {
    let [_, slot, digest, minute, has_files] = key.split(':').collect::<Vec<_>>()[..] else {
        return None;
    };
    let age_in_minutes = dom::now() / 60_000.0 - f64::from(minute.parse::<u32>().ok()?);
    if age_in_minutes * 60.0 > KEPT_FOR.as_secs_f64() {
        return Some(());
    }
    let Saved { draft: SavedDraft { text, selected } } =
        host::parse(&storage.get_item(key).ok()??)?;
    let files = if has_files == FILES { stored_files(slot).await.ok()? } else { Vec::new() };
    let label = |file: &File| DraftFile {
        id: dom::random_name(),
        name: file.name(),
        mime_type: file.type_(),
        bytes: file.size() as usize,
    };
    let draft =
        Draft { text, selected, files: files.iter().map(label).collect(), ..Draft::default() };
    // The same draft gets the same name, should a first try be cut short.
    let id = slot.chars().filter(char::is_ascii_alphanumeric).take(64).collect();
    let released = ReleasedDraft { id, digest: digest.to_owned(), draft };
    host::send("POST", "released-draft", &host::json(&released), released.draft.text.len())
        .await
        .ok()?;
    for (label, file) in released.draft.files.iter().zip(&files) {
        host::send("PUT", &["files/", &label.id].concat(), file, label.bytes).await.ok()?;
    }
    Some(())
}

async fn stored_files(slot: &str) -> Result<Vec<File>, JsValue> {
    let opening = window().indexed_db()?.ok_or(JsValue::NULL)?.open(DATABASE)?;
    let database: IdbDatabase = result_of(&opening).await?.unchecked_into();
    let transaction = database.transaction_with_str(FILES);
    // The connection closes when its transaction has finished.
    database.close();
    // The browser may have evicted the files and left the text.
    let Ok(transaction) = transaction else { return Ok(Vec::new()) };
    let stored = result_of(&transaction.object_store(FILES)?.get(&slot.into())?).await?;
    Ok(stored
        .dyn_ref::<Array>()
        .into_iter()
        .flat_map(Array::iter)
        .map(JsCast::unchecked_into)
        .collect())
}

async fn result_of(request: &IdbRequest) -> Result<JsValue, JsValue> {
    let done = Promise::new(&mut |resolve, reject| {
        request.set_onsuccess(Some(&resolve));
        request.set_onerror(Some(&reject));
    });
    JsFuture::from(done).await?;
    request.result()
}
