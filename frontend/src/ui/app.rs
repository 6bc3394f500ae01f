//! The page's state, which the views draw and events change.

use askback_frontend::cue::Unseen;
use askback_frontend::dialog::Dialog;
use askback_frontend::inbox::{Effect, Event, Inbox, Moment, Overlay};
use askback_frontend::words::{self, Words};
use askback_wire::{Language, Preferences, QuestionId};
use leptos::prelude::*;
use web_sys::{AbortController, HtmlElement};

use super::dom::{self, Timer};

/// There is one `App`, and it lives as long as the page.
pub type Shared = &'static App;

pub struct App {
    inbox: RwSignal<Inbox>,
    /// What the person chose, and the asker's settings for where they chose nothing.
    pub chosen: RwSignal<Preferences>,
    pub defaults: RwSignal<Preferences>,
    /// The clock that countdowns are drawn by.
    pub now: RwSignal<f64>,
    /// What is shown in the message's place, and its HTML.
    pub other_view: RwSignal<Option<(OtherView, String)>>,
    /// For each question that has been on screen, the HTML of its changes if it is a revision.
    pub revisions: RwSignal<Vec<(QuestionId, Option<String>)>>,
    /// The message's nodes have been replaced.
    pub redrawn: Trigger,
    pub unseen: RwSignal<Unseen>,
    /// The window has no room for choices beside the reply box.
    pub is_small: RwSignal<bool>,
    /// Where its buttons stand, while a passage is selected.
    pub tools_at: RwSignal<Option<(i32, i32)>>,
    /// A passing confirmation.
    pub toast: RwSignal<Option<String>>,
    /// Stops the latest request to tidy.
    pub tidying: StoredValue<Option<AbortController>, LocalStorage>,
    /// The text box that last had the keyboard.
    pub last_box: StoredValue<Option<HtmlElement>, LocalStorage>,
    pub timers: Timers,
    /// It knows every other module, which is why it is handed in.
    perform: fn(Shared, Effect),
}

#[derive(Default)]
pub struct Timers {
    /// When the inbox next wants to be told the time.
    alarm: Timer,
    /// The next try at connecting, or the end of the wait for a heartbeat.
    pub connection: Timer,
    /// Measuring what is out of sight.
    pub unseen: Timer,
    /// Remembering the window's size.
    pub resize: Timer,
}

#[derive(Clone, Copy, PartialEq)]
pub enum OtherView {
    Source,
    Changes,
}

impl App {
    pub fn new(chosen: Preferences, defaults: Preferences, perform: fn(Shared, Effect)) -> Shared {
        Box::leak(Box::new(App {
            inbox: RwSignal::new(Inbox::new(dom::random_name())),
            chosen: RwSignal::new(chosen),
            defaults: RwSignal::new(defaults),
            now: RwSignal::new(dom::now()),
            other_view: RwSignal::default(),
            revisions: RwSignal::default(),
            redrawn: Trigger::new(),
            unseen: RwSignal::default(),
            is_small: RwSignal::new(dom::is_small_window()),
            tools_at: RwSignal::default(),
            toast: RwSignal::default(),
            tidying: StoredValue::new_local(None),
            last_box: StoredValue::new_local(None),
            timers: Timers::default(),
            perform,
        }))
    }

    pub fn inbox(&self) -> impl std::ops::Deref<Target = Inbox> + use<> {
        self.inbox.read()
    }

    /// Something of the question on screen.
    pub fn current<T>(&self, read: impl FnOnce(&Dialog) -> T) -> Option<T> {
        self.inbox().current().map(read)
    }

    /// Whether there is a question on screen, and it passes `test`.
    pub fn current_is(&self, test: impl FnOnce(&Dialog) -> bool) -> bool {
        self.inbox().current().is_some_and(test)
    }

    pub fn current_id(&self) -> Option<QuestionId> {
        self.current(|dialog| dialog.row.id.clone())
    }

    pub fn changes(&self) -> Option<String> {
        let id = self.current_id()?;
        self.revisions.read().iter().find(|(of, _)| *of == id)?.1.clone()
    }

    pub fn shows(&self, view: OtherView) -> bool {
        self.other_view.read().as_ref().is_some_and(|(shown, _)| *shown == view)
    }

    pub fn dispatch(&'static self, event: Event) {
        self.dispatch_at(dom::now(), event);
    }

    /// For input, which may have waited while the page was busy.
    pub fn dispatch_at(&'static self, now: f64, event: Event) {
        self.change(now, |inbox, moment| inbox.apply(event, moment));
    }

    pub fn change(&'static self, now: f64, change: impl FnOnce(&mut Inbox, Moment) -> Vec<Effect>) {
        let moment = Moment { now, has_focus: document().has_focus() == Ok(true) };
        let effects = change(&mut self.inbox.write(), moment);
        match self.inbox().alarm() {
            Some(at) => self
                .timers
                .alarm
                .set((at - dom::now()) as u32 + 1, move || self.dispatch(Event::Alarm)),
            None => self.timers.alarm.clear(),
        }
        for effect in effects {
            (self.perform)(self, effect);
        }
    }

    pub fn preferences(&self) -> Preferences {
        self.chosen.get().or(self.defaults.get())
    }

    pub fn language(&self) -> Language {
        let of_browser =
            || Language::of_locale(&window().navigator().language().unwrap_or_default());
        self.preferences().language.unwrap_or_else(of_browser)
    }

    pub fn say(&self, words: Words) -> &'static str {
        words.of(self.language())
    }

    pub fn say_with(&self, words: Words, value: &str) -> String {
        match self.say(words).split_once("{}") {
            Some((before, after)) => [before, value, after].concat(),
            None => self.say(words).to_owned(),
        }
    }

    /// Who asks, as in "Codex · shop".
    pub fn asker(&self, client: &str, project: &str) -> String {
        let client = if client.is_empty() { self.say(words::AN_AGENT) } else { client };
        if project.is_empty() { client.to_owned() } else { [client, " · ", project].concat() }
    }

    pub fn is_modal(&self) -> bool {
        !matches!(self.inbox().overlay, None | Some(Overlay::CopyMenu | Overlay::SettingsMenu))
    }

    /// Closes the overlay. A menu gives the keyboard back to its button, and a dialog to the text.
    pub fn dismiss(&'static self) {
        dom::modal().close();
        if self.is_modal() {
            self.resume_typing();
        } else if let Some(opener) = dom::find("[aria-expanded=true]") {
            _ = opener.focus();
        }
        self.dispatch(Event::Overlay(None));
    }

    /// Gives the keyboard to the box that had it last, and leaves the message where it is.
    pub fn resume_typing(&self) {
        let last = self.last_box.get_value().filter(|last| last.is_connected());
        let main = dom::select("main");
        let scrolled = main.scroll_top();
        _ = last.unwrap_or_else(|| dom::reply_box().into()).focus();
        main.set_scroll_top(scrolled);
    }

    pub fn flash(&'static self, words: Words) {
        let text = self.say(words).to_owned();
        self.toast.set(Some(text.clone()));
        dom::after(2500, move || {
            if self.toast.get() == Some(text) {
                self.toast.set(None);
            }
        });
    }
}
