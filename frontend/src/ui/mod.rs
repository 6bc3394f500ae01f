//! Starts the page: reads what the host put into it, mounts the controls and listens for keys.

mod actions;
mod app;
mod article;
mod attention;
mod colours;
mod dom;
mod draft;
mod files;
mod host;
mod keeping;
mod pictures;
mod question;
mod shelf;
mod view;
mod window;

use askback_frontend::keys::{self, Command, Press};
use askback_wire::{Boot, Message};
use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::KeyboardEvent;

use self::app::Shared;

/// The wasm is made ready while the message still arrives, but nobody may answer half a message.
pub fn start() {
    if document().ready_state() == "loading" {
        dom::listen(&document(), "DOMContentLoaded", |_: web_sys::Event| run());
    } else {
        run();
    }
}

fn run() {
    let boot = dom::select("body").get_attribute("data-boot");
    let boot = boot.and_then(|json| host::parse::<Boot>(&json));
    let app = view::mount(boot.as_ref().map(|boot| boot.preferences).unwrap_or_default());
    dom::listen(&document(), "keydown", move |event| on_key(app, &event));
    article::watch(app);
    files::watch(app);
    window::watch(app);
    spawn_local(async move {
        let boot = match boot {
            Some(boot) => boot,
            // Trunk serves a bare page.
            None => match host::get("message").await.ok().and_then(|json| host::parse(&json)) {
                Some(Message { boot, html }) => {
                    article::replace(&html);
                    boot
                }
                None => Boot::default(),
            },
        };
        question::open(app, boot).await;
        request_animation_frame(|| {
            _ = dom::after(0, || dom::select("body").set_class_name("ready"))
        });
    });
}

fn on_key(app: Shared, event: &KeyboardEvent) {
    // Browsers send a bare event for an autofill.
    let Some(key) = js_sys::Reflect::get(event, &"key".into()).ok().and_then(|k| k.as_string())
    else {
        return;
    };
    let press = Press {
        key: &key,
        code: &event.code(),
        control: event.ctrl_key(),
        meta: event.meta_key(),
        alt: event.alt_key(),
        held: event.repeat(),
        // Safari ends a composition before the key that ends it, and marks that key with 229.
        composing: event.is_composing() || event.key_code() == 229,
        in_reply_box: dom::closest(event, "textarea").is_some(),
        on_mac: dom::on_mac(),
    };
    let Some(command) = keys::command(press) else { return };
    event.prevent_default();
    if app.overlay.with_untracked(Option::is_some) {
        match command {
            Command::Escape => return app.dismiss(),
            _ if app.is_modal() => return,
            _ => app.dismiss(),
        }
    }
    let shows_source = app.source.read().is_some();
    let is_settled = event.time_stamp() >= app.deaf_until.get();
    match command {
        Command::Send if is_settled => actions::send(app, Default::default()),
        Command::Escape if shows_source => actions::toggle_source(app),
        Command::Escape if is_settled => actions::ask_to_cancel(app),
        Command::Pick(place) => draft::pick_by_place(app, place),
        Command::Quote => article::quote(app),
        Command::Send | Command::Escape | Command::Swallow => {}
    }
}
