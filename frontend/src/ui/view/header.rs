//! The top bar: who asks, the countdown, and the menus.

use askback_frontend::dialog::Connection;
use askback_frontend::inbox::{Event, History, Overlay};
use askback_frontend::text::clock;
use askback_frontend::words::{self, Words};
use askback_wire::limits::EXTRA_MINUTES;
use askback_wire::{Language, Preferences, Theme};
use leptos::prelude::*;

use super::icons::Icon;
use super::parts::{Button, button, div, keyed, say, span, text, when};
use crate::ui::app::{OtherView, Shared};
use crate::ui::attention::{SHORT_SECONDS, seconds_left};
use crate::ui::{actions, attention, dom, host};

pub fn header(app: Shared) -> AnyView {
    for name in ["pointerdown", "focusin"] {
        dom::listen(&document(), name, move |event| {
            let is_menu = app.inbox().overlay.is_some() && !app.is_modal();
            if is_menu && dom::closest(&event, ".anchor").is_none() {
                app.dispatch(Event::Overlay(None));
            }
        });
    }
    let is_open = move || shows_message(app) && app.inbox().outcome().is_none();
    let fallback = move || {
        let cause = app.current(|dialog| dialog.sheet.as_ref()?.fallback).flatten();
        cause.filter(|_| shows_message(app)).map(|cause| app.say(words::fallback(cause)).to_owned())
    };
    let detail = move || {
        app.current(|it| it.row.detail.clone()).filter(|it| shows_message(app) && !it.is_empty())
    };
    let changes = move || {
        let toggle = move || actions::toggle(app, OtherView::Changes);
        let button = Button::new(app, "show-changes", words::SHOW_REVISION, toggle);
        button.state("aria-pressed", move || app.shows(OtherView::Changes)).view()
    };
    view! {
        <header>
            <h1>{text(move || heading(app))} {keyed(detail, |it| Some(span("detail", it.into_any())))}</h1>
            {when(move || shows_message(app) && app.changes().is_some(), changes)}
            {when(is_open, move || countdown(app))}
            {when(move || app.inbox().connection != Connection::Gone || shows_message(app), move || tools(app))}
            {keyed(fallback, |words| Some(span("fallback", words.into_any())))}
        </header>
    }
    .into_any()
}

fn shows_message(app: Shared) -> bool {
    app.inbox().current().is_some() && app.inbox().history == History::Hidden
}

fn heading(app: Shared) -> String {
    let inbox = app.inbox();
    match (inbox.current(), inbox.history) {
        (Some(dialog), History::Hidden) => app.asker(&dialog.row.client, &dialog.row.project),
        (None, History::Hidden) => "askback".to_owned(),
        _ if inbox.waiting().next().is_none() => app.say(words::NOTHING_WAITS).to_owned(),
        _ => app.say(words::HISTORY).to_owned(),
    }
}

fn countdown(app: Shared) -> AnyView {
    let add = move || app.say_with(words::ADD_TIME, &EXTRA_MINUTES.to_string());
    let seconds = move || app.current(|dialog| seconds_left(app, dialog)).unwrap_or_default();
    let timer = view! {
        <span
            role="timer"
            title=move || app.say(words::TIME_LEFT)
            class=move || if seconds() <= SHORT_SECONDS { "short" } else { "" }
        >
            {text(move || clock(seconds()))}
        </span>
    };
    let add = Button::labelled("quiet", add, move || app.dispatch(Event::AddTime));
    div("countdown", vec![timer.into_any(), add.view()])
}

fn tools(app: Shared) -> AnyView {
    let source = move || {
        let button =
            Button::new(app, "", words::SOURCE, move || actions::toggle(app, OtherView::Source));
        button.icon(Icon::Code).state("aria-pressed", move || app.shows(OtherView::Source)).view()
    };
    let history = Button::new(app, "", words::HISTORY, move || app.dispatch(Event::ToggleHistory));
    let tools = vec![
        when(
            move || shows_message(app),
            move || menu(app, Icon::Copy, words::COPY, Overlay::CopyMenu, copy_menu),
        ),
        when(move || shows_message(app), source),
        history
            .icon(Icon::History)
            .state("aria-pressed", move || app.inbox().history != History::Hidden)
            .view(),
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
    let is_open = move || app.inbox().overlay.as_ref() == Some(&own);
    let was_open = is_open.clone();
    let toggle = move || app.dispatch(Event::Overlay((!was_open()).then(|| overlay.clone())));
    let opener =
        Button::new(app, "", words, toggle).icon(icon).state("aria-expanded", is_open.clone());
    div("anchor", vec![opener.view(), when(is_open, move || div("menu", items(app)))])
}

fn copy_menu(app: Shared) -> Vec<AnyView> {
    let item = |words, form| {
        button(app, "item", words, move || {
            app.dismiss();
            actions::copy_from(app, host::of_question(&app.current_id().unwrap_or_default(), form));
        })
    };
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
        let is_chosen = move || app.preferences().theme.unwrap_or_default() == theme;
        Button::new(app, "", words, choose).state("aria-pressed", is_chosen).view()
    };
    let switch = |words,
                  field: fn(&mut Preferences) -> &mut Option<bool>,
                  is_usual: bool,
                  on_enabling: fn()| {
        let is_on = move || field(&mut app.preferences()).unwrap_or(is_usual);
        let flip = move || {
            let mut change = none;
            *field(&mut change) = Some(!is_on());
            if !is_on() {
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
        switch(words::KEEP_OPEN, |p| &mut p.keep_open, false, || ()),
        switch(words::NOTIFY, |p| &mut p.notify, true, attention::ask_permission),
        switch(words::SOUND, |p| &mut p.sound, false, || _ = attention::chime()),
    ]
}
