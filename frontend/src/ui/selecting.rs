//! Choosing a passage to comment on: by dragging, by clicking a line of code, or by keys.

use std::sync::atomic::{AtomicBool, AtomicI32, Ordering::Relaxed};

use askback_frontend::inbox::Event;
use askback_frontend::text;
use askback_wire::{Comment, CommentKind};
use leptos::prelude::*;
use wasm_bindgen::JsValue;
use web_sys::{Range, Selection};

use super::app::Shared;
use super::points::{self, Point};
use super::{dom, passage};

/// The room that the buttons need.
const TOOLS: (f64, f64) = (270.0, 40.0);

/// The arrow keys move the selection, rather than scroll.
static IS_WALKING: AtomicBool = AtomicBool::new(false);
/// How far down the window the last passage was. The keys take up from there.
static LAST_HEIGHT: AtomicI32 = AtomicI32::new(0);

pub fn watch(app: Shared) {
    dom::listen(&document(), "selectionchange", move |_: JsValue| place_tools(app));
    dom::capture(&document(), "scroll", move || place_tools(app));
    dom::listen(&document(), "pointerdown", |_: JsValue| IS_WALKING.store(false, Relaxed));
    dom::listen(&document(), "click", move |event: web_sys::Event| {
        let is_on_code = dom::closest(&event, "article pre > code").is_some();
        if is_on_code && dom::closest(&event, points::ADDED).is_none() && app.inbox().can_edit() {
            select_clicked_line();
        }
    });
}

fn selection() -> Option<Selection> {
    window().get_selection().ok()?
}

/// The selection, if it reaches into the message.
fn selected() -> Option<Range> {
    let range = dom::selected_range()?;
    let around = dom::element_of(&range.common_ancestor_container().ok()?)?;
    let is_in_message = range.intersects_node(&dom::select("article")) == Ok(true);
    // Its text is read only where that is quick.
    let is_blank =
        !dom::is(&around, "body, main, article") && range.to_string().trim().length() == 0;
    (is_in_message && !is_blank && around.closest(".comment") == Ok(None)).then_some(range)
}

pub fn has_passage() -> bool {
    selected().is_some()
}

pub fn is_walking() -> bool {
    IS_WALKING.load(Relaxed) && has_passage()
}

pub fn clear() {
    IS_WALKING.store(false, Relaxed);
    if let Some(selection) = selection() {
        _ = selection.remove_all_ranges();
    }
}

fn place_tools(app: Shared) {
    let can_comment = app.inbox().can_edit() && app.other_view.read().is_none();
    let place = selected().filter(|_| can_comment).map(|range| {
        let (passage, view) =
            (range.get_bounding_client_rect(), dom::select("main").get_bounding_client_rect());
        let x = (passage.right() - TOOLS.0 / 2.0)
            .min(view.right() - TOOLS.0 - 16.0)
            .max(view.left() + 8.0);
        let below = passage.bottom() + 6.0;
        let y = if below + TOOLS.1 < view.bottom() { below } else { passage.top() - TOOLS.1 };
        (x as i32, y.min(view.bottom() - TOOLS.1).max(view.top() + 4.0) as i32)
    });
    if app.tools_at.get() != place {
        app.tools_at.set(place);
    }
}

fn select_clicked_line() -> Option<()> {
    let selection = selection().filter(Selection::is_collapsed)?;
    let line = Point::at(&selection.anchor_node()?, selection.anchor_offset())?.line();
    selection.remove_all_ranges().ok()?;
    selection.add_range(&points::range(&line)?).ok()
}

pub fn comment(app: Shared, kind: CommentKind) {
    let Some(range) = selected().filter(|_| app.tools_at.get().is_some()) else { return };
    let Some((passage, starts_line)) = passage::of(&range) else { return };
    LAST_HEIGHT.store(range.get_bounding_client_rect().bottom() as i32 - 8, Relaxed);
    clear();
    let text = if kind == CommentKind::Replace {
        text::replacement(&passage, starts_line)
    } else {
        String::new()
    };
    app.dispatch(Event::Comment(Comment { passage, kind, text }));
}

/// Selects a line near the top of the view, or where the last comment was made.
pub fn start_walking() -> Option<()> {
    let (main, selection) = (dom::select("main"), selection()?);
    let (view, article) =
        (main.get_bounding_client_rect(), dom::select("article").get_bounding_client_rect());
    let top = view.top().max(article.top()) + 14.0;
    let last = f64::from(LAST_HEIGHT.load(Relaxed));
    let y = if (top..view.bottom().min(article.bottom())).contains(&last) { last } else { top };
    main.focus().ok()?;
    let caret = document()
        .caret_position_from_point((article.left() + article.width() / 2.0) as f32, y as f32)?;
    selection.collapse_with_offset(caret.offset_node().as_ref(), caret.offset()).ok()?;
    IS_WALKING.store(true, Relaxed);
    select_line(&selection);
    if selection.is_collapsed() { walk(true) } else { Some(()) }
}

/// Selects the next line that has any text, or the one before.
pub fn walk(forwards: bool) -> Option<()> {
    let (selection, from) = (selection()?, selection()?.get_range_at(0).ok()?.clone_range());
    selection.collapse_to_start().ok()?;
    for _ in 0..8 {
        selection.modify("move", if forwards { "forward" } else { "backward" }, "line").ok()?;
        select_line(&selection);
        if let Some(range) = selected().filter(|it| !String::from(it.to_string()).trim().is_empty())
        {
            dom::scroll_to(&range);
            return Some(());
        }
        selection.collapse_to_start().ok()?;
    }
    selection.remove_all_ranges().and_then(|()| selection.add_range(&from)).ok()
}

/// Takes in the next line, or gives up the last.
pub fn extend(forwards: bool) -> Option<()> {
    let selection = selection()?;
    selection.modify("extend", if forwards { "forward" } else { "backward" }, "line").ok()?;
    selection.modify("extend", "forward", "lineboundary").ok()?;
    let end = document().create_range().ok()?;
    end.set_start(&selection.focus_node()?, selection.focus_offset().saturating_sub(1)).ok()?;
    end.set_end(&selection.focus_node()?, selection.focus_offset()).ok()?;
    dom::scroll_to(&end);
    Some(())
}

fn select_line(selection: &Selection) {
    _ = selection.modify("move", "backward", "lineboundary");
    _ = selection.modify("extend", "forward", "lineboundary");
}
