//! Short forms of the browser calls that every other module makes.

use gloo_events::{EventListener, EventListenerOptions};
use gloo_timers::callback::Timeout;
use js_sys::Date;
use leptos::prelude::{LocalStorage, SetValue, StoredValue, document, untrack, window};
use wasm_bindgen::prelude::*;
use web_sys::{
    Element, Event, EventTarget, HtmlDialogElement, HtmlElement, HtmlTextAreaElement, Node, Range,
    ScrollIntoViewOptions, ScrollLogicalPosition,
};

pub fn find(selector: &str) -> Option<HtmlElement> {
    document().query_selector(selector).ok().flatten().map(JsCast::unchecked_into)
}

/// For the elements that are always there.
pub fn select(selector: &str) -> HtmlElement {
    find(selector).expect("the page has its fixed parts")
}

pub fn focus(selector: &str) {
    if let Some(element) = find(selector) {
        _ = element.focus();
    }
}

/// Starting from an id spares the browser a walk through the whole message.
pub fn reply_box() -> HtmlTextAreaElement {
    select("#bottom [name=reply]").unchecked_into()
}

pub fn modal() -> HtmlDialogElement {
    select("#bottom dialog").unchecked_into()
}

pub fn all(root: &Element, selector: &str) -> impl Iterator<Item = Element> + use<> {
    let list = root.query_selector_all(selector).expect("the selector is valid");
    (0..list.length()).filter_map(move |index| list.item(index)).map(JsCast::unchecked_into)
}

/// The event's target or its nearest ancestor that matches.
pub fn closest(event: &Event, selector: &str) -> Option<Element> {
    event.target()?.dyn_into::<Element>().ok()?.closest(selector).ok()?
}

pub fn is(element: &Element, selector: &str) -> bool {
    element.matches(selector) == Ok(true)
}

/// The node itself, or the element that holds its text.
pub fn element_of(node: &Node) -> Option<Element> {
    node.dyn_ref::<Element>().cloned().or_else(|| node.parent_element())
}

/// `None` if nothing is selected.
pub fn selected_range() -> Option<Range> {
    window().get_selection().ok()??.get_range_at(0).ok().filter(|range| !range.collapsed())
}

/// Measuring what is in a skipped chunk would make the browser lay all of that chunk out.
pub fn is_laid_out(element: &Element) -> bool {
    #[wasm_bindgen]
    extern "C" {
        type Visible;
        #[wasm_bindgen(method, js_name = checkVisibility)]
        fn check_visibility(this: &Visible, options: &JsValue) -> bool;
    }
    let options = js_sys::JSON::parse(r#"{"contentVisibilityAuto":true}"#).unwrap_or_default();
    element.unchecked_ref::<Visible>().check_visibility(&options)
}

/// The style sheet has the same bounds.
pub fn is_small_window() -> bool {
    let query = window().match_media("(width < 620px) or (height < 620px)");
    query.ok().flatten().is_some_and(|query| query.matches())
}

pub fn create(tag: &str, class: &str) -> Element {
    let element = document().create_element(tag).expect("the tag is valid");
    element.set_class_name(class);
    element
}

/// Listens for as long as the page lives.
pub fn listen<E: JsCast>(target: &EventTarget, name: &'static str, handler: impl Fn(E) + 'static) {
    // An effect that moves the focus runs this at once, and must not come to depend on what it reads.
    let handler = move |event: &Event| untrack(|| handler(event.clone().unchecked_into()));
    let options = EventListenerOptions::enable_prevent_default();
    EventListener::new_with_options(target, name, options, handler).forget();
}

/// The same for events that don't bubble.
pub fn capture(target: &EventTarget, name: &'static str, handler: impl Fn() + 'static) {
    let options = EventListenerOptions::run_in_capture_phase();
    EventListener::new_with_options(target, name, options, move |_| handler()).forget();
}

pub fn after(ms: u32, action: impl FnOnce() + 'static) {
    Timeout::new(ms, action).forget();
}

/// One pending action. Setting another replaces it.
#[derive(Default)]
pub struct Timer(StoredValue<Option<Timeout>, LocalStorage>);

impl Timer {
    pub fn set(&self, ms: u32, action: impl FnOnce() + 'static) {
        self.0.set_value(Some(Timeout::new(ms, action)));
    }

    pub fn clear(&self) {
        self.0.set_value(None);
    }
}

/// The wall clock in milliseconds, which goes on while a tab is throttled.
pub fn now() -> f64 {
    Date::now()
}

/// When an input event happened, on the same clock.
pub fn time_of(event: &Event) -> f64 {
    now() - window().performance().map_or(0.0, |clock| clock.now() - event.time_stamp()).max(0.0)
}

pub fn random_name() -> String {
    window().crypto().expect("loopback pages are secure contexts").random_uuid()
}

/// Scrolls as little as shows it.
pub fn reveal(element: &Element) {
    let options = ScrollIntoViewOptions::new();
    options.set_block(ScrollLogicalPosition::Nearest);
    element.scroll_into_view_with_scroll_into_view_options(&options);
}

/// Scrolls the message as little as shows `range`, with room around it.
pub fn scroll_to(range: &Range) {
    const ROOM: f64 = 50.0;
    let main = select("main");
    let (place, view) = (range.get_bounding_client_rect(), main.get_bounding_client_rect());
    let (above, below) = (place.top() - ROOM - view.top(), place.bottom() + ROOM - view.bottom());
    main.scroll_by_with_x_and_y(0.0, above.min(0.0) + below.max(0.0));
}

/// As in "Jan 2, 2:05 PM".
pub fn date_and_time(at: f64, locale: &str) -> String {
    let format = js_sys::JSON::parse(
        r#"{"month":"short","day":"numeric","hour":"numeric","minute":"2-digit"}"#,
    );
    Date::new(&at.into()).to_locale_string(locale, &format.unwrap_or_default()).into()
}

pub fn on_mac() -> bool {
    window().navigator().platform().is_ok_and(|platform| platform.starts_with("Mac"))
}
