//! Writes the tree as plain text, for dialogs that can't show HTML.

use askback_renderer_common::blank::{self, Size};

use crate::layout::folds;
use crate::terminal;
use crate::tree::{self, Element, Node};

pub fn write(nodes: &[Node]) -> String {
    join(nodes, "\n\n")
}

/// The nodes in order, with `separator` beside each block.
fn join(nodes: &[Node], separator: &str) -> String {
    let mut text = String::new();
    let (mut after_block, mut after_own_line) = (false, false);
    let mut after_label = true;
    for node in nodes {
        let has_own_line = node.element().is_some_and(is_own_line);
        if !after_label && (after_block || node.is_block()) {
            text.push_str(separator);
        } else if !after_label && (after_own_line || has_own_line) {
            text.push('\n');
        }
        after_own_line = has_own_line;
        after_block = node.is_block();
        after_label = node.element().is_some_and(|element| element.has_class("label"));
        match node {
            Node::Text(part) => text.push_str(part),
            Node::Element(element) => text.push_str(&self::element(element)),
        }
    }
    text
}

fn is_own_line(element: &Element) -> bool {
    element.has_class("maths display") || matches!(folds::size(element), Some(Size::Lines(_)))
}

fn element(element: &Element) -> String {
    let children = &element.children;
    if let Some(size) = folds::size(element) {
        return size.mark();
    }
    match element.name {
        "ul" | "ol" => {
            let bullet = if element.has_class("plus") { "+ " } else { "- " };
            let items = children.iter().filter_map(Node::element).map(|item| {
                let marker =
                    item.attribute("value").map_or(bullet.into(), |number| format!("{number}. "));
                indent(&join(&item.children, "\n"), &marker, &" ".repeat(marker.len()))
            });
            items.collect::<Vec<_>>().join("\n")
        }
        "blockquote" => indent(
            &join(children, if element.attributes.is_empty() { "\n\n" } else { "\n" }),
            "> ",
            "> ",
        ),
        "pre" => code(&tree::text(children)),
        "div" if element.has_class("diff") => code(&typed(children)),
        "table" | "thead" | "tbody" | "tfoot" => join(children, "\n"),
        "tr" => join(children, " | "),
        "hr" => "---".into(),
        "input" => if element.attribute("checked").is_some() { "[x] " } else { "[ ] " }.into(),
        // Without their marks these would say something else: 2<sup>10</sup> is not 210.
        "del" | "s" => format!("~~{}~~", write(children)),
        "sup" if !element.has_class("reference") => format!("^{}", write(children)),
        "a" => link(element),
        "span" => match element.attribute("data-src") {
            Some(address) => {
                format!("{} ({address})", write(&children[1..])).trim_start().to_owned()
            }
            None if element.has_class("image") => {
                format!("[{}]", format!("image {}", write(children)).trim_end())
            }
            // The whole address has been given, so only a title is left to say.
            None if element.has_class("target") => write(children)
                .split_once('"')
                .map(|(_, title)| format!(" (\"{title}"))
                .unwrap_or_default(),
            None => write(children),
        },
        _ => write(children),
    }
}

fn code(text: &str) -> String {
    blank::mark(text.replace(terminal::is_colour, "").trim_end_matches('\n'))
}

/// A diff as it was written.
fn typed(nodes: &[Node]) -> String {
    let of = |node: &Node| match node {
        Node::Text(text) => text.clone(),
        Node::Element(part) => {
            part.attribute("data-typed").map_or_else(|| typed(&part.children), str::to_owned)
        }
    };
    nodes.iter().map(of).collect()
}

/// There is nothing to click, so the whole address is given.
fn link(link: &Element) -> String {
    let text = write(&link.children);
    let Some(href) = link.attribute("href").filter(|href| !href.starts_with('#')) else {
        return text;
    };
    let says = |scheme| {
        href.strip_prefix(scheme)
            .is_some_and(|rest| rest.trim_end_matches('/') == text.trim_end_matches('/'))
    };
    if ["", "https://", "mailto:"].into_iter().any(says) {
        text
    } else {
        format!("{text} ({href})")
    }
}

fn indent(text: &str, first: &str, others: &str) -> String {
    format!("{first}{}", text.replace('\n', &format!("\n{others}")))
}
