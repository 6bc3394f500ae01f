//! Starts the page: reads what the host put into it, mounts the controls and connects.

mod actions;
mod app;
mod article;
mod attention;
mod caret;
mod colours;
mod connection;
mod diagrams;
mod dom;
mod effects;
mod files;
mod host;
mod keyboard;
mod marks;
mod passage;
mod pictures;
mod points;
mod released;
mod reply_box;
mod selecting;
mod stage;
mod typed;
mod unseen;
mod view;
mod window;

use askback_frontend::inbox::Event;
use askback_wire::{Boot, WindowState};
use leptos::prelude::*;
use leptos::task::spawn_local;

use self::app::App;

/// The wasm is made ready while the message still arrives, but nobody may answer half a message.
pub fn start() {
    if document().ready_state() == "loading" {
        dom::listen(&document(), "DOMContentLoaded", |_: web_sys::Event| boot());
    } else {
        boot();
    }
}

fn boot() {
    if let Some(json) = dom::select("body").get_attribute("data-boot") {
        return run(host::parse(&json).unwrap_or_default());
    }
    // Trunk serves a bare page.
    wasm_bindgen_futures::spawn_local(async {
        let content = host::get("boot").await.ok().and_then(|json| host::parse(&json));
        let (boot, html): (Boot, String) = content.unwrap_or_default();
        dom::select("article").set_inner_html(&html);
        run(boot);
    });
}

fn run(Boot { preferences, defaults, window: state, sheet }: Boot) {
    let app = App::new(preferences, defaults, effects::perform);
    if let Some(WindowState { resume, .. }) = &state {
        connection::open(app, resume.clone());
    }
    view::mount(app);
    let early = reply_box::take_over(app);
    keyboard::watch(app);
    caret::watch(app);
    article::watch(app);
    selecting::watch(app);
    typed::watch(app);
    unseen::watch(app);
    files::watch(app);
    window::watch(app);

    let is_on_disk = state.as_ref().is_some_and(|state| state.is_on_disk);
    app.change(dom::now(), |inbox, moment| inbox.start(state.map(|it| it.listing), sheet, moment));
    app.dispatch(Event::KeepsOpen(preferences.keep_open == Some(true)));
    reply_box::catch_up(app, early);
    attention::keep_time(app);
    request_animation_frame(move || {
        dom::after(0, move || {
            dom::select("body").set_class_name("ready");
            if is_on_disk {
                spawn_local(released::take_over(app));
            }
        });
    });
}
