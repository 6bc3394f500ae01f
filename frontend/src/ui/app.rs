//! The page's state, which the views draw and the actions change.

use std::sync::Arc;

use askback_frontend::dialog::{Dialog, Outcome, Phase};
use askback_frontend::words::Words;
use askback_wire::{Language, Preferences, Secret, Sheet};
use leptos::prelude::*;
use web_sys::File;

use super::{dom, keeping};

/// There is one `App`, and it lives as long as the page.
pub type Shared = &'static App;

pub struct App {
    /// Names this page load to the host.
    pub window: String,
    pub preferences: RwSignal<Preferences>,
    pub sheet: RwSignal<Option<Arc<Sheet>>>,
    /// Absent until the question's draft has been restored.
    pub dialog: RwSignal<Option<Dialog>>,
    pub seconds_left: RwSignal<u32>,
    pub has_text: RwSignal<bool>,
    pub selected: RwSignal<Vec<Vec<usize>>>,
    pub files: RwSignal<Vec<File>, LocalStorage>,
    pub offer: RwSignal<Option<keeping::Offer>>,
    pub overlay: RwSignal<Option<Overlay>>,
    /// The message's source as HTML, while it is shown.
    pub source: RwSignal<Option<String>>,
    /// Where the quote button stands, while a passage is selected.
    pub quote_at: RwSignal<Option<(i32, i32)>>,
    /// A problem with the last action. It stays until the next one.
    pub complaint: RwSignal<Option<String>>,
    /// A passing confirmation.
    pub toast: RwSignal<Option<String>>,
    /// Replies that the host still holds, from questions that this window has moved on from.
    pub held_replies: RwSignal<Vec<String>>,
    /// The person has edited this question's draft.
    pub is_touched: RwSignal<bool>,
    /// Until this time, on the clock of input events, a key may be meant for something else.
    pub deaf_until: RwSignal<f64>,
    /// The question has just replaced another one under the pointer.
    pub just_replaced: RwSignal<bool>,
}

/// What stands above the page. There is at most one.
#[derive(Clone, PartialEq)]
pub enum Overlay {
    CopyMenu,
    SettingsMenu,
    ConfirmCancel,
    Secrets { found: Vec<Secret>, total: usize },
    Tidy,
    History,
}

impl App {
    pub fn new(preferences: Preferences) -> Shared {
        Box::leak(Box::new(App {
            window: dom::random_name(),
            preferences: RwSignal::new(preferences),
            sheet: RwSignal::default(),
            dialog: RwSignal::default(),
            seconds_left: RwSignal::default(),
            has_text: RwSignal::default(),
            selected: RwSignal::default(),
            files: RwSignal::new_local(Vec::new()),
            offer: RwSignal::default(),
            overlay: RwSignal::default(),
            source: RwSignal::default(),
            quote_at: RwSignal::default(),
            complaint: RwSignal::default(),
            toast: RwSignal::default(),
            held_replies: RwSignal::default(),
            is_touched: RwSignal::default(),
            deaf_until: RwSignal::default(),
            just_replaced: RwSignal::default(),
        }))
    }

    pub fn language(&self) -> Language {
        let of_browser =
            || Language::of_locale(&window().navigator().language().unwrap_or_default());
        self.preferences.get().language.unwrap_or_else(of_browser)
    }

    pub fn say(&self, words: Words) -> &'static str {
        words.of(self.language())
    }

    pub fn say_with(&self, words: Words, value: &str) -> String {
        let (before, after) = self.say(words).split_once("{}").unwrap_or_default();
        [before, value, after].concat()
    }

    pub fn phase(&self) -> Option<Phase> {
        self.dialog.read().as_ref().map(Dialog::phase)
    }

    pub fn outcome(&self) -> Option<Outcome> {
        match self.phase() {
            Some(Phase::Ended(outcome)) => Some(outcome),
            _ => None,
        }
    }

    pub fn can_act(&self) -> bool {
        self.dialog.read().as_ref().is_some_and(Dialog::can_act)
    }

    /// A draft stays editable after an ending, so that no word is dropped in mid-sentence.
    pub fn can_edit(&self) -> bool {
        match self.phase() {
            None | Some(Phase::Sending | Phase::Cancelling) => false,
            Some(Phase::Ended(outcome)) => !outcome.is_chosen() && outcome != Outcome::Held,
            Some(_) => true,
        }
    }

    pub fn has_draft(&self) -> bool {
        self.has_text.get()
            || self.selected.read().iter().any(|picks| !picks.is_empty())
            || !self.files.read().is_empty()
    }

    /// The page holds a draft that the host doesn't.
    pub fn has_unsent(&self) -> bool {
        self.has_draft() && self.outcome() != Some(Outcome::Held)
    }

    pub fn keeps_open(&self) -> bool {
        self.preferences.get().keep_open == Some(true)
    }

    /// Gives `None` while there is no dialog yet.
    pub fn change<T>(&self, change: impl FnOnce(&mut Dialog) -> T) -> Option<T> {
        self.dialog.write().as_mut().map(change)
    }

    /// For `ms` from now, or until the person edits the draft, no key sends or cancels.
    pub fn ignore_keys(&self, ms: f64) {
        let now = window().performance().map_or(0.0, |clock| clock.now());
        self.deaf_until.set(self.deaf_until.get().max(now + ms));
    }

    pub fn is_modal(&self) -> bool {
        !matches!(*self.overlay.read(), None | Some(Overlay::CopyMenu | Overlay::SettingsMenu))
    }

    /// Closes the overlay, and returns the focus to where it came from.
    pub fn dismiss(&self) {
        if let Some(opener) = dom::find("[aria-expanded=true]") {
            _ = opener.focus();
        }
        dom::modal().close();
        self.overlay.set(None);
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
