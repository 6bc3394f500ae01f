//! Puts in the diagrams that came after their message, and shows or hides a diagram's source.

use askback_frontend::words;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};

use super::app::Shared;
use super::{article, dom, host, unseen};

const WAITING: &str = "article .diagram:empty";

pub async fn fetch(app: Shared, id: String) {
    if dom::find(WAITING).is_none() {
        return;
    }
    let json = host::get(&host::of_question(&id, "diagrams")).await.ok();
    let patches: Vec<(usize, String)> =
        json.and_then(|json| host::parse(&json)).unwrap_or_default();
    if app.current_id() != Some(id) {
        return;
    }
    let bottom = dom::select("main").get_bounding_client_rect().bottom();
    for (diagram, (_, html)) in dom::all(&dom::select("article"), ".diagram").zip(&patches) {
        let Some(block) = diagram.parent_element().filter(|_| dom::is(&diagram, WAITING)) else {
            continue;
        };
        // The style sheet fits the picture into this height, so that what is being read stays still.
        let place = dom::is_laid_out(&block).then(|| block.get_bounding_client_rect());
        if let Some(place) = place.filter(|place| place.top() < bottom) {
            let height = format!("{}px", place.height().round() as i32);
            _ = HtmlElement::style(block.unchecked_ref()).set_property("--held", &height);
        }
        if dom::selected_range().is_some_and(|range| range.intersects_node(&block) == Ok(true)) {
            _ = diagram.set_attribute("data-open", "");
        }
        diagram.set_inner_html(html);
    }
    article::decorate(app);
    unseen::measure_soon(app);
}

pub fn label(app: Shared, button: &Element) {
    let is_open = dom::is(button, "[data-open] *");
    button.set_text_content(Some(app.say(if is_open {
        words::HIDE_SOURCE
    } else {
        words::SHOW_SOURCE
    })));
}

pub fn toggle(app: Shared, button: &Element) -> Option<()> {
    let diagram = button.closest(".diagram").ok()??;
    if diagram.toggle_attribute("data-open").ok()? {
        dom::reveal(&diagram.next_element_sibling()?);
    }
    label(app, button);
    Some(())
}
