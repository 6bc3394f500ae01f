//! Puts colours into code that is already on screen, without disturbing a selection.

use leptos::prelude::*;

use super::app::Shared;
use super::points::Point;
use super::{dom, host};

pub async fn fetch(app: Shared, id: String) {
    let json = host::get(&host::of_question(&id, "colours")).await.ok();
    let colours: Vec<(usize, String)> =
        json.and_then(|json| host::parse(&json)).unwrap_or_default();
    if app.current_id() != Some(id) {
        return;
    }
    let selection = window().get_selection().ok().flatten().filter(|it| !it.is_collapsed());
    let ends = selection.as_ref().and_then(|selection| {
        let anchor = Point::at(&selection.anchor_node()?, selection.anchor_offset())?;
        Some((anchor, Point::at(&selection.focus_node()?, selection.focus_offset())?))
    });
    for block in dom::all(&dom::select("article"), "[data-block]") {
        let position = block.get_attribute("data-block").and_then(|it| it.parse().ok());
        if let Ok(found) = colours.binary_search_by_key(&position, |(at, _)| Some(*at)) {
            block.set_inner_html(&colours[found].1);
        }
        _ = block.remove_attribute("data-block");
    }
    if let Some((selection, (anchor, focus))) = selection.zip(ends) {
        let ((anchor, from), (focus, to)) = (anchor.node(false), focus.node(false));
        _ = selection.set_base_and_extent(&anchor, from, &focus, to);
    }
    app.redrawn.notify();
}
