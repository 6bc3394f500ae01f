//! Attaching files to the draft, by picker, paste or drop.

use std::cell::Cell;

use askback_frontend::words::{self, Words};
use askback_wire::limits::{FILE_BYTES, FILES};
use js_sys::Array;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen_futures::JsFuture;
use web_sys::{ClipboardEvent, DataTransfer, DragEvent, File, FileList, FilePropertyBag};

use super::app::Shared;
use super::{dom, draft, keeping, shelf};

thread_local! {
    static READING: Cell<u32> = const { Cell::new(0) };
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
    let Some(list) = list.filter(|_| app.can_edit()) else { return };
    let files: Vec<File> = (0..list.length()).filter_map(|index| list.item(index)).collect();
    app.complaint.set(None);
    attach_when_read(app, async move { files });
}

pub fn attach_when_read(app: Shared, files: impl Future<Output = Vec<File>> + 'static) {
    draft::edited(app);
    READING.set(READING.get() + 1);
    spawn_local(async move {
        let mut refusals = Vec::new();
        for file in files.await {
            if let Err(why) = add(app, &file).await {
                refusals.push(app.say_with(why, &file.name()));
            }
        }
        if !refusals.is_empty() {
            refusals.truncate(3);
            app.complaint.set(Some(refusals.join(" ")));
        }
        READING.set(READING.get() - 1);
        store(app).await;
    });
}

/// Takes a copy, so that what is sent is what was attached even if the file changes on disk.
async fn add(app: Shared, file: &File) -> Result<(), Words> {
    let check_room = || (app.files.read().len() < FILES).then_some(()).ok_or(words::TOO_MANY_FILES);
    if file.size() > FILE_BYTES as f64 {
        return Err(words::FILE_TOO_LARGE);
    }
    check_room()?;
    let options = FilePropertyBag::new();
    options.set_type(&file.type_());
    let copy = JsFuture::from(file.array_buffer()).await.and_then(|bytes| {
        File::new_with_buffer_source_sequence_and_options(
            &Array::of1(&bytes),
            &file.name(),
            &options,
        )
    });
    check_room()?;
    app.files.write().push(copy.map_err(|_| words::FILE_UNREADABLE)?);
    Ok(())
}

pub fn remove(app: Shared, file: &File) {
    if app.can_edit() {
        app.files.write().retain(|kept| kept != file);
        draft::edited(app);
        _ = dom::reply_box().focus();
        spawn_local(store(app));
    }
}

async fn store(app: Shared) {
    keeping::save(app);
    if shelf::put_files(&shelf::own_slot(), &app.files.get()).await.is_err() {
        app.complaint.set(Some(app.say(words::NOT_STORED).to_owned()));
    }
}

/// A send straight after a paste must include what was pasted.
pub async fn finish_reading() {
    while READING.get() > 0 {
        dom::sleep(5).await;
    }
}
