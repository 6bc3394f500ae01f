//! Attaching files to the draft, by picker, paste or drop.

use std::cell::RefCell;
use std::collections::VecDeque;

use askback_frontend::inbox::{Complaint, Event};
use askback_frontend::words;
use askback_wire::limits::FILE_BYTES;
use askback_wire::{DraftFile, QuestionId};
use js_sys::Array;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, BlobPropertyBag, ClipboardEvent, DataTransfer, DragEvent, File, FileList};

use super::app::Shared;
use super::{dom, host};

thread_local! {
    /// The bytes of drafts' files, by their ids.
    static BLOBS: RefCell<Vec<(String, Blob)>> = RefCell::default();
    /// The files that wait to be read, each for its question. The first is being read.
    static UNREAD: RefCell<VecDeque<(QuestionId, File)>> = RefCell::default();
}

pub fn watch(app: Shared) {
    dom::listen(&document(), "paste", move |event: ClipboardEvent| {
        let Some(data) = event.clipboard_data() else { return };
        // Office programs add a picture of the text that was copied.
        if carries(&data, "Files") && !(carries(&data, "text/html") && carries(&data, "text/plain"))
        {
            event.prevent_default();
            attach(app, data.files());
        }
    });
    for name in ["dragover", "drop"] {
        dom::listen(&document(), name, move |event: DragEvent| {
            let files = event.data_transfer().filter(|data| carries(data, "Files"));
            // Left to itself, the browser would go to whatever was dropped.
            if files.is_some() || dom::closest(&event, "textarea").is_none() {
                event.prevent_default();
            }
            if name == "drop" {
                attach(app, files.and_then(|data| data.files()));
            }
        });
    }
}

fn carries(data: &DataTransfer, kind: &str) -> bool {
    data.types().includes(&kind.into(), 0)
}

pub fn attach(app: Shared, list: Option<FileList>) {
    let (Some(list), Some(to)) = (list, app.current_id()) else { return };
    if !app.inbox().can_edit() {
        return;
    }
    let files: Vec<File> = (0..list.length()).filter_map(|index| list.item(index)).collect();
    app.dispatch(Event::Attaching(files.len()));
    let was_reading = UNREAD.with_borrow(|unread| !unread.is_empty());
    UNREAD
        .with_borrow_mut(|unread| unread.extend(files.into_iter().map(|file| (to.clone(), file))));
    if !was_reading {
        spawn_local(read_in_order(app));
    }
}

async fn read_in_order(app: Shared) {
    while let Some((to, file)) = UNREAD.with_borrow(|unread| unread.front().cloned()) {
        let file = copy(&file).await;
        app.dispatch(Event::Attached { to, file });
        forget_unused(app);
        UNREAD.with_borrow_mut(VecDeque::pop_front);
    }
}

/// Takes a copy, so that what is sent is what was attached even if the file changes on disk.
async fn copy(file: &File) -> Result<DraftFile, Complaint> {
    let (name, mime_type, bytes) = (file.name(), file.type_(), file.size() as usize);
    if bytes > FILE_BYTES {
        return Err(Complaint(words::FILE_TOO_LARGE, name));
    }
    let content = JsFuture::from(file.array_buffer()).await.ok();
    let Some(blob) = content.and_then(|content| typed(&content, &mime_type)) else {
        return Err(Complaint(words::FILE_UNREADABLE, name));
    };
    let id = dom::random_name();
    BLOBS.with_borrow_mut(|blobs| blobs.push((id.clone(), blob)));
    Ok(DraftFile { id, name, mime_type, bytes })
}

fn typed(content: &wasm_bindgen::JsValue, mime_type: &str) -> Option<Blob> {
    let options = BlobPropertyBag::new();
    options.set_type(mime_type);
    Blob::new_with_blob_sequence_and_options(&Array::of1(content), &options).ok()
}

fn held(id: &str) -> Option<Blob> {
    BLOBS.with_borrow(|blobs| Some(blobs.iter().find(|(held, _)| held == id)?.1.clone()))
}

/// A restored draft's file comes from the host.
pub async fn blob(file: &DraftFile) -> Option<Blob> {
    if let Some(blob) = held(&file.id) {
        return Some(blob);
    }
    let content = host::get_blob(&["files/", &file.id].concat(), file.bytes).await?;
    typed(&content, &file.mime_type)
}

pub async fn upload(app: Shared, file: String) {
    let is_stored = match held(&file) {
        Some(blob) => host::send("PUT", &["files/", &file].concat(), &blob, blob.size() as usize)
            .await
            .is_ok(),
        // It came from the host in the first place.
        None => true,
    };
    app.dispatch(Event::Uploaded { file, is_stored });
}

pub fn forget_unused(app: Shared) {
    BLOBS.with_borrow_mut(|blobs| blobs.retain(|(id, _)| app.inbox().has_file(id)));
}
