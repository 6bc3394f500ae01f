//! What the page adds to the sandbox's HTML: its own words, and buttons for code and pictures.

use askback_frontend::words::{self, Words};
use askback_wire::Language;
use leptos::prelude::*;
use wasm_bindgen::JsValue;
use web_sys::{Element, Event};

use super::app::Shared;
use super::{actions, diagrams, dom, typed};

/// In a message with more than this many, the rest get their buttons when the pointer arrives.
const DECORATED_AT_ONCE: usize = 300;
const DECORATED: &str =
    ":is(article, .message:not(.other-view)) :is(pre:not(.hunk), .diff, .image, .remote-image)";

pub fn watch(app: Shared) {
    dom::listen(&document(), "click", move |event| on_click(app, &event));
    dom::listen(&document(), "pointerover", move |event| {
        if let Some(block) = dom::closest(&event, DECORATED).filter(|b| button_of(b).is_none()) {
            decorate_one(app, &block);
        }
    });
}

/// Adds the buttons, or puts them into the current language.
pub fn decorate(app: Shared) {
    for block in dom::all(&dom::select("body"), DECORATED).take(DECORATED_AT_ONCE) {
        decorate_one(app, &block);
    }
    for element in dom::all(&dom::select("body"), "[data-word]") {
        let english = element.get_attribute("data-word").unwrap_or_default();
        let words = words::IN_MESSAGES.iter().find(|words| words.of(Language::En) == english);
        let said = words.map(|words| app.say(*words));
        if said.is_some() && said != element.text_content().as_deref() {
            element.set_text_content(said);
        }
    }
}

fn button_of(block: &Element) -> Option<Element> {
    block.query_selector(":scope > button").ok()?
}

fn child(block: &Element, tag: &str, class: &str) -> Element {
    block.query_selector(&[":scope > .", class].concat()).ok().flatten().unwrap_or_else(|| {
        let child = dom::create(tag, class);
        _ = block.append_child(&child);
        child
    })
}

fn decorate_one(app: Shared, block: &Element) {
    if block.class_name().starts_with("image") {
        if dom::is(block, ".diagram > *") {
            diagrams::label(app, &child(block, "button", "show-source"));
        }
        let words = if block.has_attribute("data-large") { words::SHRINK } else { words::ENLARGE };
        child(block, "button", "enlarge").set_text_content(Some(app.say(words)));
    } else if block.class_name() != "remote-image" {
        let button = child(block, "button", "copy-code");
        for name in ["aria-label", "title"] {
            _ = button.set_attribute(name, app.say(words::COPY_CODE));
        }
    } else {
        child(block, "button", "load-image").set_text_content(Some(app.say(words::LOAD_IMAGE)));
        child(block, "span", "reveals").set_text_content(Some(app.say(words::IMAGE_REVEALS)));
    }
}

fn on_click(app: Shared, event: &Event) {
    if let Some(block) = dom::closest(event, ".copy-code").and_then(|b| b.parent_element()) {
        event.prevent_default();
        actions::copy(app, &typed::of_block(&block));
    } else if let Some(block) = dom::closest(event, ".enlarge").and_then(|b| b.parent_element()) {
        _ = block.toggle_attribute("data-large");
        decorate_one(app, &block);
    } else if let Some(button) = dom::closest(event, ".show-source") {
        diagrams::toggle(app, &button);
    } else if let Some(button) = dom::closest(event, ".load-image") {
        load_image(app, button);
    } else if let Some(link) = dom::closest(event, "a[href^='#']") {
        // Following it would add to the history, and the window could no longer close itself.
        event.prevent_default();
        let id = link.get_attribute("href").unwrap_or_default();
        if let Some(target) = document().get_element_by_id(&id[1..]) {
            target.scroll_into_view();
        }
    }
}

fn load_image(app: Shared, button: Element) -> Option<()> {
    let block = button.parent_element().filter(|_| !button.has_attribute("aria-disabled"))?;
    let label = move |button: &Element, words: Words| button.set_text_content(Some(app.say(words)));
    label(&button, words::LOADING);
    button.set_attribute("aria-disabled", "true").ok()?;

    let image = dom::create("img", "");
    let alt = block.query_selector(".alt").ok()?.and_then(|alt| alt.text_content());
    image.set_attribute("alt", &alt.unwrap_or_default()).ok()?;
    let (shown, placeholder) = (image.clone(), block.clone());
    dom::listen(&image, "load", move |_: JsValue| {
        let frame = dom::create("span", "image");
        for part in [shown.clone()].into_iter().chain(dom::all(&placeholder, ".alt")) {
            _ = frame.append_child(&part);
        }
        decorate_one(app, &frame);
        _ = placeholder.replace_with_with_node_1(&frame);
    });
    dom::listen(&image, "error", move |_: JsValue| {
        _ = button.remove_attribute("aria-disabled");
        label(&button, words::RETRY_IMAGE);
    });
    image.set_attribute("src", &block.get_attribute("data-src")?).ok()
}
