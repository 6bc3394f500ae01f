//! What the person's buttons do: send, cancel, copy and remember.

use askback_frontend::dialog::{Dialog, Phase};
use askback_frontend::words;
use askback_wire::limits::REPLY_CHARS;
use askback_wire::{FileLabel, Preferences, SecretPolicy, Submission, Verdict};
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::JsFuture;
use web_sys::FormData;

use super::app::{Overlay, Shared};
use super::host::{self, Failure};
use super::{attention, dom, draft, files, keeping, pictures, question};

/// How long a send may take for each byte of it: a slow tunnel manages 100 kB a second.
const MS_PER_BYTE: f64 = 0.01;

pub fn send(app: Shared, secrets: SecretPolicy) {
    let draft = draft::current(app);
    if draft.text.chars().count() > REPLY_CHARS {
        return app.complaint.set(Some(app.say(words::TOO_LONG).to_owned()));
    }
    let id = dom::random_name();
    if app.change(|dialog| dialog.begin_send(id.clone())) != Some(true) {
        return;
    }
    app.complaint.set(None);
    keeping::save_soon(app);
    super::window::remember_geometry();
    attention::prepare(app);
    spawn_local(async move {
        files::finish_reading().await;
        let files = app.files.get();
        let labels = files.iter().map(|f| FileLabel { name: f.name(), mime_type: f.type_() });
        let bytes = draft.text.len() as f64 + files.iter().map(|file| file.size()).sum::<f64>();
        let sender = question::sender(app);
        let submission = Submission { id, sender, draft, files: labels.collect(), secrets };

        let body = FormData::new().expect("an empty form can be made");
        _ = body.append_with_str(
            "submission",
            &host::stringify(&submission).as_string().unwrap_or_default(),
        );
        for file in &files {
            _ = body.append_with_blob_and_filename("file", file, "file");
        }
        for picture in pictures::scaled(&files).await {
            _ = body.append_with_blob("picture", &picture);
        }
        let patience = host::within(host::PATIENCE_MS + (bytes * MS_PER_BYTE) as u32);
        conclude(app, "reply", &body, &patience).await;
    });
}

pub fn ask_to_cancel(app: Shared) {
    match app.has_draft() {
        true if app.can_act() => app.overlay.set(Some(Overlay::ConfirmCancel)),
        _ => cancel(app),
    }
}

pub fn cancel(app: Shared) {
    if app.change(Dialog::begin_cancel) == Some(true) {
        super::window::remember_geometry();
        spawn_local(async move {
            let body = host::json(&question::sender(app));
            conclude(app, "cancel", &body, &host::within(host::PATIENCE_MS)).await;
        });
    }
}

/// Makes a request that would end the question, once. Whatever comes of it, it is never repeated.
async fn conclude(app: Shared, path: &str, body: &JsValue, patience: &web_sys::AbortSignal) {
    let token = host::token();
    let response = host::post_until(path, body, patience).await;
    if token != host::token() {
        // The event stream was quicker, and the window has moved on.
        return;
    }
    match response.and_then(|json| host::parse(&json).ok_or(Failure::Silence)) {
        Ok(Verdict::Ended(status)) => question::hear(app, status),
        Ok(Verdict::Secrets { found, total }) => {
            app.change(Dialog::refused);
            if app.can_act() {
                app.overlay.set(Some(Overlay::Secrets { found, total }));
            }
        }
        Err(Failure::Refused(reason)) => {
            app.change(Dialog::refused);
            app.complaint.set(Some(app.say_with(words::REFUSED, &reason)));
        }
        Err(Failure::Unknown) => {
            app.change(Dialog::refused);
            app.change(Dialog::gone);
        }
        Err(Failure::Silence) => {
            if app.phase() == Some(Phase::Cancelling) {
                app.flash(words::UNREACHABLE);
            }
            app.change(Dialog::unanswered);
            question::listen(app);
        }
    }
}

pub fn add_time(app: Shared) {
    spawn_local(async move {
        if host::post("more-time", &JsValue::NULL).await.is_err() {
            app.flash(words::UNREACHABLE);
        }
    });
}

pub fn copy(app: Shared, text: &str) {
    let written = JsFuture::from(window().navigator().clipboard().write_text(text));
    spawn_local(async move {
        app.flash(if written.await.is_ok() { words::COPIED } else { words::NOT_COPIED });
    });
}

/// Copies one of the host's forms of the message.
pub fn copy_message(app: Shared, form: &'static str) {
    app.dismiss();
    spawn_local(async move {
        match host::get(form).await {
            Ok(text) => copy(app, &text),
            Err(_) => app.flash(words::NOT_COPIED),
        }
    });
}

pub fn toggle_source(app: Shared) {
    if app.source.write().take().is_none() {
        spawn_local(async move {
            let token = host::token();
            match host::get("source").await {
                Ok(html) => app.source.set(Some(html).filter(|_| token == host::token())),
                Err(_) => app.flash(words::UNREACHABLE),
            }
        });
    }
}

pub fn prefer(app: Shared, change: Preferences) {
    app.preferences.set(change.or(app.preferences.get()));
    spawn_local(async move {
        if host::post("preferences", &host::json(&change)).await.is_err() {
            app.flash(words::NOT_REMEMBERED);
        }
        if change.keep_open.is_some() {
            question::park(app).await;
        }
    });
}
