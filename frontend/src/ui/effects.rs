//! Carries out what the page's state asks for.

use askback_frontend::dialog::Dialog;
use askback_frontend::inbox::{Effect, Event, Failure};
use askback_wire::{QuestionId, Submission};
use leptos::prelude::{ReadValue, SetValue};
use leptos::task::{spawn_local, tick};
use web_sys::{AbortController, FormData};

use super::app::Shared;
use super::{attention, connection, dom, files, host, pictures, reply_box, stage};

pub fn perform(app: Shared, effect: Effect) {
    match effect {
        Effect::Tell(message) => connection::tell(&message),
        Effect::Reconnect => connection::reconnect(app),
        Effect::Fetch(id) => spawn_local(stage::fetch(app, id)),
        Effect::Draw(id) => {
            stage::draw(app, id);
            files::forget_unused(app);
            reply_box::fill(app);
            perform(app, Effect::FocusReply);
        }
        Effect::Fill => reply_box::fill(app),
        Effect::FocusReply => spawn_local(async {
            // The box is enabled, and any dialog above it closed, by Leptos's own effects.
            tick().await;
            _ = dom::reply_box().focus();
        }),
        Effect::Upload(file) => spawn_local(files::upload(app, file)),
        Effect::Post { question, submission, unstored } => {
            spawn_local(post(app, question, submission, unstored))
        }
        Effect::Tidy { question, text } => tidy(app, &question, &text),
        Effect::StopTidying => {
            if let Some(request) = &*app.tidying.read_value() {
                request.abort();
            }
        }
        Effect::Call(id) => attention::call(app, id),
        Effect::Flash(words) => app.flash(words),
        Effect::Close => {
            connection::hang_up(app);
            // A browser may refuse, and then the page says that it can be closed.
            _ = leptos::prelude::window().close();
        }
    }
}

fn tidy(app: Shared, question: &str, text: &str) {
    let request = AbortController::new().expect("every browser has it");
    let (path, body, abort) = (host::of_question(question, "tidy"), text.into(), request.signal());
    app.tidying.set_value(Some(request));
    spawn_local(async move {
        let response = host::send_until("POST", &path, &body, &abort).await;
        if !abort.aborted() {
            let tidied = response.and_then(|json| host::parse(&json).ok_or(Failure::Silence));
            app.dispatch(Event::Tidied(tidied));
        }
    });
}

async fn post(app: Shared, question: QuestionId, submission: Submission, unstored: Vec<String>) {
    let body = FormData::new().expect("an empty form can be made");
    _ = body.append_with_str("submission", &host::stringify(&submission));
    let takes_pictures = app.inbox().dialog(&question).is_some_and(Dialog::takes_pictures);
    let mut bytes: usize = submission.draft.texts().map(str::len).sum();
    let mut originals = Vec::new();
    for file in &submission.draft.files {
        bytes += file.bytes;
        let is_unstored = unstored.contains(&file.id);
        let is_for_model = takes_pictures && pictures::is_picture(file);
        if !is_unstored && !is_for_model {
            continue;
        }
        let Some(blob) = files::blob(file).await else { continue };
        if is_unstored {
            _ = body.append_with_blob(&file.id, &blob);
        }
        if is_for_model {
            originals.push(blob);
        }
    }
    for picture in pictures::for_model(&originals).await {
        _ = body.append_with_blob("picture", &picture);
    }
    let response = host::send("POST", &host::of_question(&question, "reply"), &body, bytes).await;
    let verdict = response.and_then(|json| host::parse(&json).ok_or(Failure::Silence));
    app.dispatch(Event::Posted(question, verdict));
}
