//! Writes an element's attributes: its own, and those that only HTML has a use for.

use std::fmt::Write;

use askback_renderer_common::scan;

use super::sanitize;
use crate::tree::{Element, Lines, Node};

/// They tell `slots` how to draw code, and mean nothing to the page.
const PRIVATE: [&str; 3] = ["data-conflict", "data-guess", "data-new"];

pub fn write(element: &mut Element, html: &mut String) {
    if element.name == "ol" {
        number_list(element);
    }
    for (name, value) in &element.attributes {
        if !PRIVATE.contains(name) && sanitize::is_allowed(name, value) {
            write_one(name, value, html);
        }
    }
    match element.name {
        "a" => {
            if let Some(href) = element.attribute("href").filter(|href| !href.starts_with('#')) {
                write_one("title", href, html);
                html.push_str(r#" target="_blank" rel="noopener noreferrer""#);
            }
        }
        // Folded text could be approved unread.
        "details" => html.push_str(r#" open="""#),
        "input" => html.push_str(r#" disabled="" type="checkbox" aria-label="Task""#),
        // A wide table scrolls, and the keyboard must be able to do that.
        "table" if !element.has_class("even") => html.push_str(r#" tabindex="0""#),
        _ => {}
    }
}

pub fn write_lines([first, last]: Lines, html: &mut String) {
    if first == 0 {
        return;
    }
    _ = write!(html, " data-lines=\"{first}");
    if last > first {
        _ = write!(html, "-{last}");
    }
    html.push('"');
}

fn write_one(name: &str, mut value: &str, html: &mut String) {
    html.push(' ');
    html.push_str(name);
    html.push_str("=\"");
    while let Some(at) = scan::find(value, b"&<>\"") {
        html.push_str(&value[..at]);
        html.push_str(match value.as_bytes()[at] {
            b'&' => "&amp;",
            b'<' => "&lt;",
            b'>' => "&gt;",
            _ => "&quot;",
        });
        value = &value[at + 1..];
    }
    html.push_str(value);
    html.push('"');
}

/// Takes the number off each item that follows on from the last, since the browser counts those.
fn number_list(list: &mut Element) {
    let is_wide = |item: &Element| item.attribute("value").is_some_and(|value| value.len() > 2);
    if list.children.iter().filter_map(Node::element).any(is_wide) {
        list.set("class", "wide");
    }
    let number = |item: &Element| item.attribute("value")?.parse::<u64>().ok();
    let start = list.children.first().and_then(Node::element).and_then(number).unwrap_or(1);
    let mut expected = start;
    for item in list.children.iter_mut().filter_map(Node::element_mut) {
        let typed = number(item).unwrap_or(expected);
        if typed == expected {
            item.attributes.clear();
        }
        expected = typed + 1;
    }
    if start != 1 {
        list.set("start", start.to_string());
    }
}
