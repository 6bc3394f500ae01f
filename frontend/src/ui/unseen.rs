//! Measures what of the message and its questions is out of sight, and scrolls to it.

use askback_frontend::cue::Unseen;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{Element, ResizeObserver};

use super::app::Shared;
use super::dom;

/// All that scrolls sideways, until it has been scrolled to its end.
const WIDE: &str =
    "main :is(table, .drawing, .maths, .image, .chunk:has(> .even)):not([data-seen])";
/// Less than this is padding or rounding.
const SLACK: i32 = 4;
const BOTTOM_PADDING: i32 = 22;

pub fn watch(app: Shared) {
    let on_resize = Closure::<dyn Fn()>::new(move || measure(app)).into_js_value();
    if let Ok(observer) = ResizeObserver::new(on_resize.unchecked_ref()) {
        for part in ["main", "article", "#bottom footer"] {
            observer.observe(&dom::select(part));
        }
    }
    // These don't bubble, and a picture or a font that arrives can widen a table.
    for name in ["scroll", "load"] {
        dom::capture(&document(), name, move || measure_soon(app));
    }
    dom::listen(&document(), "input", move |_: JsValue| measure_soon(app));
}

pub fn measure_soon(app: Shared) {
    app.timers.unseen.set(60, move || measure(app));
}

fn measure(app: Shared) {
    let below = scrollers().any(|scroller| hidden_below(&scroller) > 0);
    let mut questions = 0;
    for scroller in scrollers() {
        let bottom = scroller.get_bounding_client_rect().bottom() + f64::from(SLACK);
        let is_below = |it: &Element| it.get_bounding_client_rect().bottom() > bottom;
        questions += dom::all(&scroller, "fieldset").filter(is_below).count();
    }
    let unseen = Unseen { below, questions, aside: first_wide().is_some() };
    if app.unseen.get() != unseen {
        app.unseen.set(unseen);
    }
}

/// Goes one screen down or, at the end, to what is hidden at the side.
pub fn reveal(app: Shared) {
    let Unseen { below, questions, .. } = app.unseen.get();
    if let Some(scroller) = scrollers().find(|it| below && hidden_below(it) > 0) {
        let bottom = scroller.get_bounding_client_rect().bottom();
        let is_below = |it: &Element| it.get_bounding_client_rect().bottom() > bottom;
        match dom::all(&scroller, "fieldset").find(is_below).filter(|_| questions > 0) {
            Some(question) => question.scroll_into_view(),
            None => {
                dom::reveal(&scroller);
                turn_page(&scroller, true);
            }
        }
    } else if let Some(wide) = first_wide() {
        dom::reveal(&wide);
        let step = f64::from(wide.client_width()) * 0.8;
        let sign = if dom::is(&wide, ":dir(rtl):is(table, .chunk)") { -1.0 } else { 1.0 };
        wide.scroll_by_with_x_and_y(sign * step, 0.0);
    }
}

pub fn turn_page(scroller: &Element, forwards: bool) {
    let step = f64::from(scroller.client_height()) * 0.85;
    scroller.scroll_by_with_x_and_y(0.0, if forwards { step } else { -step });
}

fn scrollers() -> impl Iterator<Item = Element> {
    dom::all(&dom::select("body"), "main, footer .choices, article pre[style] .image")
}

fn hidden_below(scroller: &Element) -> i32 {
    let padding = if scroller.tag_name() == "MAIN" { BOTTOM_PADDING } else { SLACK };
    scroller.scroll_height() - scroller.client_height() - scroller.scroll_top() - padding
}

fn first_wide() -> Option<Element> {
    let mut first = None;
    for element in dom::all(&dom::select("main"), WIDE).filter(dom::is_laid_out) {
        let hidden = element.scroll_width() - element.client_width();
        if hidden <= SLACK {
            continue;
        }
        if hidden - element.scroll_left().abs() <= SLACK {
            _ = element.set_attribute("data-seen", "");
        } else {
            first.get_or_insert(element);
        }
    }
    first
}
