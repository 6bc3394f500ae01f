//! The few pieces that every component is made of.
//!
//! They take boxed closures and give `AnyView`, since each new view type costs kilobytes of wasm.

use std::sync::Arc;

use askback_frontend::words::Words;
use leptos::prelude::*;

use super::icons::Icon;
use crate::ui::app::Shared;

type Getter<T> = Arc<dyn Fn() -> T + Send + Sync>;

/// A part that is drawn again when what it reads changes.
pub fn live(draw: impl Fn() -> Option<AnyView> + Send + Sync + 'static) -> AnyView {
    fn erased(draw: Getter<Option<AnyView>>) -> AnyView {
        (move || draw()).into_any()
    }
    erased(Arc::new(draw))
}

/// A part that is drawn again only when `shown` flips, so that it keeps the focus in between.
pub fn when(
    shown: impl Fn() -> bool + Send + Sync + 'static,
    draw: impl Fn() -> AnyView + Send + Sync + 'static,
) -> AnyView {
    fn erased(shown: Getter<bool>, draw: Getter<AnyView>) -> AnyView {
        keyed(move || shown().then(String::new), move |_| Some(draw()))
    }
    erased(Arc::new(shown), Arc::new(draw))
}

/// A part that is drawn again only when `key` changes, and not at all while that is `None`.
pub fn keyed(
    key: impl Fn() -> Option<String> + Send + Sync + 'static,
    draw: impl Fn(String) -> Option<AnyView> + Send + Sync + 'static,
) -> AnyView {
    fn erased(
        key: Getter<Option<String>>,
        draw: Arc<dyn Fn(String) -> Option<AnyView> + Send + Sync>,
    ) -> AnyView {
        let key = Memo::new(move |_| key());
        live(move || key.get().and_then(|key| untrack(|| draw(key))))
    }
    erased(Arc::new(key), Arc::new(draw))
}

pub fn text(read: impl Fn() -> String + Send + Sync + 'static) -> AnyView {
    fn erased(read: Getter<String>) -> AnyView {
        (move || read()).into_any()
    }
    erased(Arc::new(read))
}

pub fn say(app: Shared, words: Words) -> AnyView {
    text(move || app.say(words).to_owned())
}

pub fn effect(run: impl Fn() + 'static) {
    fn erased(run: Box<dyn Fn()>) {
        Effect::new(run);
    }
    erased(Box::new(run));
}

pub fn div(class: &'static str, children: Vec<AnyView>) -> AnyView {
    view! { <div class=class>{children}</div> }.into_any()
}

pub fn span(class: &'static str, child: AnyView) -> AnyView {
    view! { <span class=class>{child}</span> }.into_any()
}

pub fn plain(text: impl Into<String>) -> AnyView {
    text.into().into_any()
}

/// A button, with an optional ARIA state such as `aria-pressed`.
pub struct Button {
    class: &'static str,
    label: Getter<String>,
    icon: Option<Icon>,
    state: Option<(&'static str, Getter<bool>)>,
    ignores_second_click: bool,
    press: Box<dyn Fn()>,
}

impl Button {
    pub fn new(
        app: Shared,
        class: &'static str,
        words: Words,
        press: impl Fn() + 'static,
    ) -> Button {
        Button::labelled(class, move || app.say(words).to_owned(), press)
    }

    pub fn labelled(
        class: &'static str,
        label: impl Fn() -> String + Send + Sync + 'static,
        press: impl Fn() + 'static,
    ) -> Button {
        Button {
            class,
            label: Arc::new(label),
            icon: None,
            state: None,
            ignores_second_click: false,
            press: Box::new(press),
        }
    }

    /// The label is then only spoken, and shown on hover.
    pub fn icon(self, icon: Icon) -> Button {
        Button { class: icon.class(), icon: Some(icon), ..self }
    }

    pub fn state(
        self,
        name: &'static str,
        is: impl Fn() -> bool + Send + Sync + 'static,
    ) -> Button {
        Button { state: Some((name, Arc::new(is))), ..self }
    }

    /// For a button that removes its row, so that the next row's slides under a double click.
    pub fn single_click(self) -> Button {
        Button { ignores_second_click: true, ..self }
    }

    pub fn view(self) -> AnyView {
        let Button { class, label, icon, state, ignores_second_click, press } = self;
        let node = NodeRef::<leptos::html::Button>::new();
        let name = label.clone();
        let state = state.map(|(name, is)| (name, Memo::new(move |_| is())));
        effect(move || {
            let Some(button) = node.get() else { return };
            if let Some(icon) = icon {
                if button.child_element_count() == 0 {
                    _ = button.insert_adjacent_html("beforeend", &icon.svg());
                }
                button.set_title(&name());
                _ = button.set_attribute("aria-label", &name());
            }
            if let Some((name, is)) = &state {
                _ = button.set_attribute(name, if is.get() { "true" } else { "false" });
            }
        });
        let on_click = move |event: web_sys::MouseEvent| {
            if ignores_second_click && event.detail() > 1 {
                return;
            }
            let disabled = node.get_untracked().and_then(|b| b.get_attribute("aria-disabled"));
            if disabled.as_deref() != Some("true") {
                press();
            }
        };
        let role = (class == "switch").then_some("switch");
        view! {
            <button type="button" class=class role=role node_ref=node on:click=on_click>
                {icon.is_none().then(|| text(move || label()))}
            </button>
        }
        .into_any()
    }
}

pub fn button(
    app: Shared,
    class: &'static str,
    words: Words,
    press: impl Fn() + 'static,
) -> AnyView {
    Button::new(app, class, words, press).view()
}

/// Text that a person wrote, in a box that the keyboard can scroll.
pub fn written(text: String) -> AnyView {
    view! { <div class="written" dir="auto" tabindex="0">{text}</div> }.into_any()
}
