//! Gives back a part of the message as it was written: a formula as TeX, a diff with its headers,
//! folded blanks in full, and a long line without the breaks that its chunks show.

use askback_frontend::words;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{ClipboardEvent, Element, Node, Range};

use super::app::Shared;
use super::{dom, points};

/// How the renderer starts the mark of a hidden character.
const MARK_START: &str = "⟦U+";
/// What a browser would copy wrongly.
const SPECIAL: &str = ".chunk, .diagram, [data-typed], [hidden]";

pub fn watch(app: Shared) {
    dom::listen(&document(), "copy", move |event: ClipboardEvent| _ = on_copy(app, &event));
}

fn on_copy(app: Shared, event: &ClipboardEvent) -> Option<()> {
    let range = dom::selected_range().filter(|_| dom::closest(event, "textarea").is_none())?;
    let text = of_range(&range)?;
    let around = dom::element_of(&range.common_ancestor_container().ok()?)?;
    let is_special = around.closest(SPECIAL).ok()?.is_some()
        || range.clone_contents().ok()?.query_selector(SPECIAL).ok()?.is_some();
    if is_special {
        event.clipboard_data()?.set_data("text/plain", &text).ok()?;
        event.prevent_default();
    }
    if has_marks(&text) {
        app.flash(words::COPIED_WITH_MARKS);
    }
    Some(())
}

pub fn has_marks(text: &str) -> bool {
    text.contains(MARK_START)
}

pub fn of_range(range: &Range) -> Option<String> {
    let around = dom::element_of(&range.common_ancestor_container().ok()?)?;
    if let Some(formula) = around.closest(".maths").ok()? {
        return formula.get_attribute("data-typed");
    }
    let mut text = String::new();
    append_children(
        range.clone_contents().ok()?.as_ref(),
        around.closest("pre").ok()?.is_some(),
        &mut text,
    );
    Some(text)
}

pub fn of_block(block: &Element) -> String {
    let mut text = String::new();
    append_children(block, block.tag_name() == "PRE", &mut text);
    text
}

fn append_children(parent: &Node, is_code: bool, text: &mut String) {
    let mut next = parent.first_child();
    while let Some(node) = next {
        match node.dyn_ref::<Element>() {
            Some(element) => append(element, is_code, text),
            None if is_code => *text += &node.node_value().unwrap_or_default(),
            // Outside code, a line break that counts is a `br`.
            None => text.extend(node.node_value().unwrap_or_default().split('\n')),
        }
        next = node.next_sibling();
    }
}

fn append(element: &Element, is_code: bool, text: &mut String) {
    let is = |selector| dom::is(element, selector);
    if is(points::ADDED) || is(".target, .choices, .passage-tools") {
        return;
    }
    let is_line = !is_code
        && is(
            "p, li, pre, tr, summary, caption, blockquote, h1, h2, h3, h4, h5, h6, .info, .display, [data-lines]",
        );
    if is_line && is_in_line(text) {
        text.push('\n');
    }
    match element.get_attribute("data-typed") {
        Some(typed) => *text += &typed,
        // In code, a fold holds what it stands for.
        None if is("[data-blank-lines]:empty") => {
            let count = element.get_attribute("data-blank-lines").and_then(|it| it.parse().ok());
            *text += &"\n".repeat(count.unwrap_or(0) + 1);
        }
        None if is("br") => text.push('\n'),
        None => {
            if is(":is(td, th) + *") && is_in_line(text) {
                text.push('\t');
            }
            append_children(element, is_code || is("pre"), text);
        }
    }
    if is_line && element.next_sibling().is_some() && is_in_line(text) {
        text.push('\n');
    }
}

fn is_in_line(text: &str) -> bool {
    !text.is_empty() && !text.ends_with('\n')
}
