//! Turns keys, and the start of a click, into events.

use askback_frontend::inbox::{Event, History};
use askback_frontend::keys::{self, Command, Press};
use askback_frontend::words;
use askback_wire::CommentKind;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, KeyboardEvent};

use super::app::Shared;
use super::{actions, caret, dom, selecting, unseen};

pub fn watch(app: Shared) {
    dom::listen(&document(), "keydown", move |event| on_key(app, &event));
    dom::listen(&document(), "pointerdown", move |event: web_sys::Event| {
        app.dispatch_at(dom::time_of(&event), Event::PointerDown);
    });
}

pub fn on_key(app: Shared, event: &KeyboardEvent) {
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
        shift: event.shift_key(),
        held: event.repeat(),
        // Safari ends a composition before the key that ends it, and marks that key with 229.
        composing: event.is_composing() || event.key_code() == 229,
        in_text_box: dom::closest(event, "textarea, [type=search]").is_some(),
        on_mac: dom::on_mac(),
    };
    app.dispatch_at(dom::time_of(event), Event::Key { is_typing: press.is_typing() });
    let Some(command) = keys::command(press) else {
        if press.needs_text_box() {
            caret::catch(app);
        }
        return;
    };
    if !is_ours(app, command, event) {
        return;
    }
    event.prevent_default();
    if app.inbox().overlay.is_some() {
        match command {
            Command::Escape => return app.dismiss(),
            _ if app.is_modal() => return,
            _ => app.dismiss(),
        }
    }
    obey(app, command, event, press.in_text_box);
}

/// Otherwise the key is left to the browser.
fn is_ours(app: Shared, command: Command, event: &KeyboardEvent) -> bool {
    let is_in_reply = !app.is_modal()
        && app.inbox().history == History::Hidden
        && dom::closest(event, "textarea:not([name=reply])").is_none();
    match command {
        Command::Undo => is_in_reply && app.inbox().can_undo_tidy(),
        Command::Redo => is_in_reply && app.inbox().can_redo_tidy(),
        Command::Page { .. } => {
            let scrolls = |it: web_sys::Element| it.scroll_height() > it.client_height() + 4;
            let is_taken = dom::closest(event, "textarea, .rows").is_some_and(scrolls);
            !is_taken && !app.is_modal() && app.inbox().history == History::Hidden
        }
        Command::CommentOnSelection | Command::RemoveSelection => {
            selecting::has_passage() && dom::closest(event, "button, a, input, summary").is_none()
        }
        Command::Walk { .. } => selecting::is_walking(),
        _ => true,
    }
}

fn obey(app: Shared, command: Command, event: &KeyboardEvent, in_text_box: bool) {
    let dispatch = |happened| app.dispatch_at(dom::time_of(event), happened);
    let shows_history = app.inbox().history != History::Hidden;
    let has_open_comment = app.current_is(|dialog| dialog.open_comment.is_some());
    let is_in_comment = dom::closest(event, ".comment textarea").is_some();
    let close_comment = || {
        dispatch(Event::CloseComment);
        dispatch(Event::BackedOut);
    };
    match command {
        Command::Step { forwards } => dispatch(Event::Step { forwards }),
        Command::Escape if shows_history => dispatch(Event::ToggleHistory),
        _ if shows_history => {}
        Command::Page { forwards } => unseen::turn_page(&dom::select("main"), forwards),
        Command::Send | Command::Escape if is_in_comment => close_comment(),
        Command::Send => dispatch(Event::Send(Default::default())),
        Command::Escape
            if selecting::has_passage() || dom::selected_range().is_some() && !in_text_box =>
        {
            selecting::clear();
            app.resume_typing();
            dispatch(Event::BackedOut);
        }
        Command::Escape if app.other_view.read().is_some() => actions::show_message(app),
        Command::Escape if has_open_comment => close_comment(),
        Command::Escape => dispatch(Event::Cancel),
        Command::Pick(place) => pick_by_place(app, place),
        Command::Comment if !selecting::has_passage() => {
            if selecting::start_walking().is_some() {
                app.flash(words::WALK_KEYS);
            }
        }
        Command::Comment | Command::CommentOnSelection => {
            selecting::comment(app, CommentKind::Remark)
        }
        Command::RemoveSelection => selecting::comment(app, CommentKind::Remove),
        Command::Walk { forwards, extends: false } => _ = selecting::walk(forwards),
        Command::Walk { forwards, extends: true } => _ = selecting::extend(forwards),
        Command::Undo => dispatch(Event::UndoTidy),
        Command::Redo => dispatch(Event::RedoTidy),
        Command::Swallow => {}
    }
}

fn pick_by_place(app: Shared, place: usize) {
    let found = app.current(|dialog| {
        let questions = dialog.questions().iter().enumerate();
        questions
            .flat_map(|(at, it)| (0..it.options.len()).map(move |option| (at, option)))
            .nth(place)
    });
    let Some((question, option)) = found.flatten() else { return };
    app.dispatch(Event::Pick { question, option: Some(option) });
    // Focusing the option scrolls it into view. Then the focus goes back.
    let was_focused = document().active_element();
    let option = dom::all(&dom::select(".choices"), "input").nth(place);
    for target in option.into_iter().chain(was_focused) {
        _ = target.unchecked_into::<HtmlElement>().focus();
    }
}
