//! Puts colours into code that is already on screen, without disturbing a selection.

use leptos::prelude::{document, window};
use wasm_bindgen::JsCast;
use web_sys::{Element, Node, Text};

use super::app::Shared;
use super::{dom, host};

const SHOW_TEXT: u32 = 4;

pub async fn fetch(app: Shared, id: String) {
    let colours = host::get(&host::of_question(&id, "colours"))
        .await
        .ok()
        .and_then(|json| host::parse(&json));
    let colours: Vec<(usize, String)> = colours.unwrap_or_default();
    if app.current_id() != Some(id) {
        return;
    }
    let blocks: Vec<Element> = dom::all(&dom::select("article"), "[data-block]").collect();
    let selection = window().get_selection().ok().flatten();
    let ends = selection.as_ref().and_then(|selection| {
        let anchor = Point::new(selection.anchor_node()?, selection.anchor_offset())?;
        let focus = Point::new(selection.focus_node()?, selection.focus_offset())?;
        (anchor.in_code || focus.in_code).then_some((anchor, focus))
    });
    for block in blocks {
        let position = block.get_attribute("data-block").and_then(|it| it.parse().ok());
        if let Ok(found) = colours.binary_search_by_key(&position, |(at, _)| Some(*at)) {
            block.set_inner_html(&colours[found].1);
        }
        _ = block.remove_attribute("data-block");
    }
    if let Some((selection, (anchor, focus))) = selection.zip(ends) {
        let ((anchor, from), (focus, to)) = (anchor.resolve(), focus.resolve());
        _ = selection.set_base_and_extent(&anchor, from, &focus, to);
    }
}

/// One end of a selection. Inside code it counts text from the block's start, which colours keep.
struct Point {
    node: Node,
    offset: u32,
    in_code: bool,
}

impl Point {
    fn new(node: Node, offset: u32) -> Option<Point> {
        let element = dom::element_of(&node)?;
        let Some(code) = element.closest("pre > code").ok()? else {
            return Some(Point { node, offset, in_code: false });
        };
        let before = document().create_range().ok()?;
        before.set_start(&code, 0).and_then(|()| before.set_end(&node, offset)).ok()?;
        Some(Point { node: code.into(), offset: before.to_string().length(), in_code: true })
    }

    fn resolve(self) -> (Node, u32) {
        let Point { node, mut offset, in_code } = self;
        let walker = document().create_tree_walker_with_what_to_show(&node, SHOW_TEXT);
        while let (true, Ok(walker)) = (in_code, &walker)
            && let Ok(Some(text)) = walker.next_node()
        {
            match offset.checked_sub(text.unchecked_ref::<Text>().length()) {
                Some(rest @ 1..) => offset = rest,
                _ => return (text, offset),
            }
        }
        (node, offset)
    }
}
