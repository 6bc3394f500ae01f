//! The top bar: who asks, the countdown, and the menus.

use askback_frontend::text::clock;
use askback_frontend::words::{self, Words};
use askback_wire::limits::EXTRA_MINUTES;
use askback_wire::{Language, Preferences, Theme};
use leptos::prelude::*;

use super::icons::Icon;
use super::parts::{Button, button, div, live, plain, say, span, text, when};
use crate::ui::app::{Overlay, Shared};
use crate::ui::question::SHORT_SECONDS;
use crate::ui::{actions, attention, dom};

pub fn header(app: Shared) -> AnyView {
    for name in ["pointerdown", "focusin"] {
        dom::listen(&document(), name, move |event| {
            let is_menu = app.overlay.read().is_some() && !app.is_modal();
            if is_menu && dom::closest(&event, ".anchor").is_none() {
                app.overlay.set(None);
            }
        });
    }
    let has_message = move || app.sheet.read().is_some();
    let is_open = move || app.phase().is_some() && app.outcome().is_none();
    view! {
        <header>
            <h1>{text(move || attention::asker(app))}</h1>
            {waiting(app)}
            {when(is_open, move || countdown(app))}
            {when(has_message, move || tools(app))}
            {live(move || Some(span("fallback", say(app, words::fallback(app.sheet.get()?.fallback?)))))}
        </header>
    }
    .into_any()
}

fn waiting(app: Shared) -> AnyView {
    live(move || {
        let count = app.dialog.read().as_ref().filter(|d| d.listens())?.status().waiting;
        (count > 0).then(|| span("chip", plain(app.say_with(words::WAITING, &count.to_string()))))
    })
}

fn countdown(app: Shared) -> AnyView {
    let add = move || app.say_with(words::ADD_TIME, &EXTRA_MINUTES.to_string());
    let timer = view! {
        <span
            role="timer"
            title=move || app.say(words::TIME_LEFT)
            class=move || if app.seconds_left.get() <= SHORT_SECONDS { "short" } else { "" }
        >
            {text(move || clock(app.seconds_left.get()))}
        </span>
    };
    let add = Button::labelled("quiet", add, move || actions::add_time(app));
    div("countdown", vec![timer.into_any(), add.view()])
}

fn tools(app: Shared) -> AnyView {
    let source = Button::new(app, "", words::SOURCE, move || actions::toggle_source(app));
    let history =
        Button::new(app, "", words::HISTORY, move || app.overlay.set(Some(Overlay::History)));
    let tools = vec![
        menu(app, Icon::Copy, words::COPY, Overlay::CopyMenu, copy_menu),
        source.icon(Icon::Code).state("aria-pressed", move || app.source.read().is_some()).view(),
        history.icon(Icon::History).view(),
        menu(app, Icon::Settings, words::SETTINGS, Overlay::SettingsMenu, settings_menu),
    ];
    div("tools", tools)
}

fn menu(
    app: Shared,
    icon: Icon,
    words: Words,
    overlay: Overlay,
    items: fn(Shared) -> Vec<AnyView>,
) -> AnyView {
    let own = overlay.clone();
    let is_open = move || app.overlay.read().as_ref() == Some(&own);
    let was_open = is_open.clone();
    let toggle = move || app.overlay.set((!was_open()).then(|| overlay.clone()));
    let opener =
        Button::new(app, "", words, toggle).icon(icon).state("aria-expanded", is_open.clone());
    div("anchor", vec![opener.view(), when(is_open, move || div("menu", items(app)))])
}

fn copy_menu(app: Shared) -> Vec<AnyView> {
    let item = |words, form| button(app, "item", words, move || actions::copy_message(app, form));
    vec![item(words::COPY_MARKDOWN, "markdown"), item(words::COPY_PLAIN, "plain")]
}

fn settings_menu(app: Shared) -> Vec<AnyView> {
    let none = Preferences::default();
    let language = |words, language: Language| {
        let choose = move || actions::prefer(app, Preferences { language: Some(language), ..none });
        Button::new(app, "", words, choose)
            .state("aria-pressed", move || app.language() == language)
            .view()
    };
    let theme = |words, theme: Theme| {
        let choose = move || actions::prefer(app, Preferences { theme: Some(theme), ..none });
        let is_chosen = move || app.preferences.get().theme.unwrap_or_default() == theme;
        Button::new(app, "", words, choose).state("aria-pressed", is_chosen).view()
    };
    let switch = |words, field: fn(&mut Preferences) -> &mut Option<bool>, on_enabling: fn()| {
        let is_on = move || *field(&mut app.preferences.get()) == Some(true);
        let flip = move || {
            let mut change = none;
            if *field(&mut change).insert(!is_on()) {
                on_enabling();
            }
            actions::prefer(app, change);
        };
        Button::new(app, "switch", words, flip).state("aria-checked", is_on).view()
    };
    let row =
        |words, options| div("row", vec![span("", say(app, words)), div("segments", options)]);
    vec![
        row(
            words::LANGUAGE,
            vec![language(words::ENGLISH, Language::En), language(words::CHINESE, Language::Zh)],
        ),
        row(
            words::THEME,
            vec![
                theme(words::SYSTEM, Theme::System),
                theme(words::LIGHT, Theme::Light),
                theme(words::DARK, Theme::Dark),
            ],
        ),
        switch(words::KEEP_OPEN, |p| &mut p.keep_open, || ()),
        switch(words::NOTIFY, |p| &mut p.notify, attention::ask_permission),
        switch(words::SOUND, |p| &mut p.sound, || _ = attention::chime()),
    ]
}
