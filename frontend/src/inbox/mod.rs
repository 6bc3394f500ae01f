//! The page's state: every question that the window knows, and which one is on screen. No I/O: an
//! event and the time go in, and effects come out.

mod commenting;
mod drafting;
mod event;
mod hearing;
mod sending;
mod showing;
#[cfg(test)]
mod tests;
mod tidying;

use askback_wire::{FromPage, Listing, QuestionId, SecretPolicy, Sheet};

pub use self::event::{Complaint, Effect, Event, Failure, Overlay, Tidying};
use self::showing::Wanted;
use crate::dialog::{Connection, Dialog, Outcome, Phase};
use crate::stray::Stray;

/// When an event happened, in milliseconds, and whether the window had the keyboard.
#[derive(Clone, Copy, Debug, Default)]
pub struct Moment {
    pub now: f64,
    pub has_focus: bool,
}

#[derive(Debug, Default)]
pub struct Inbox {
    /// Names this page load to the host.
    name: String,
    pub connection: Connection,
    /// In order of arrival.
    dialogs: Vec<Dialog>,
    current: Option<QuestionId>,
    wanted: Option<Wanted>,
    /// The messages that have been asked for, and whether that failed. The next listing retries those.
    fetching: Vec<(QuestionId, bool)>,
    pub history: History,
    pub overlay: Option<Overlay>,
    pub complaints: Vec<Complaint>,
    /// A request to tidy is on its way.
    is_tidying: bool,
    stray: Stray,
    is_pointing: bool,
    keeps_open: bool,
    told_stays: Option<bool>,
    told_showing: Option<Option<QuestionId>>,
    /// How many edits the host has been told of, and how many sends there have been.
    edits: u32,
    sends: u32,
    edited_at: f64,
    saved_at: f64,
    /// Until then the question on screen keeps its place, as its asker may be on the way back.
    awaited_until: f64,
    reconnects_at: Option<f64>,
    moment: Moment,
    effects: Vec<Effect>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum History {
    #[default]
    Hidden,
    /// It fills a window that has no question, and makes way for one.
    Idle,
    Chosen,
}

impl Inbox {
    pub fn new(name: String) -> Inbox {
        Inbox { name, edited_at: f64::MIN, saved_at: f64::MIN, ..Inbox::default() }
    }

    /// Takes what came with the page. `sheet`'s message is in it already.
    pub fn start(
        &mut self,
        listing: Option<Listing>,
        sheet: Option<Sheet>,
        moment: Moment,
    ) -> Vec<Effect> {
        self.moment = moment;
        match listing {
            Some(listing) => self.listed(listing, sheet.as_ref().map(|sheet| sheet.id.as_str())),
            None => self.connection = Connection::Gone,
        }
        match sheet {
            Some(sheet) => {
                self.wanted = Some(Wanted::First(sheet.id.clone()));
                self.fetched(sheet);
            }
            None if self.connection != Connection::Gone => self.history = History::Idle,
            None => {}
        }
        self.settle()
    }

    pub fn apply(&mut self, event: Event, moment: Moment) -> Vec<Effect> {
        self.moment = moment;
        match event {
            Event::Connected => self.connected(),
            Event::Disconnected => self.disconnected(),
            Event::Refused => self.set_connection(Connection::Gone),
            Event::Heard(message) => self.heard(message),
            Event::Fetched(sheet) => self.fetched(*sheet),
            Event::FetchFailed(id) => self.fetch_failed(&id),
            Event::Uploaded { file, is_stored } => self.uploaded(&file, is_stored),
            Event::Posted(id, response) => self.posted(&id, response),

            Event::Focused => self.stray.focused(moment.now),
            Event::PointerDown => self.pointer_down(),
            Event::Key { is_typing } => self.key(is_typing),
            Event::BackedOut => self.stray.backed_out(moment.now),
            Event::Leaving => self.save(),
            Event::KeepsOpen(keeps_open) => self.keeps_open = keeps_open,

            Event::Choose(id) => self.choose(Some(id)),
            Event::Step { forwards } => self.step(forwards),
            Event::ToggleHistory => self.toggle_history(),
            Event::UsedHistory if self.history == History::Idle => self.history = History::Chosen,
            Event::Overlay(overlay) => self.overlay = overlay,

            Event::Typed(text) => self.typed(text),
            Event::Noted { question, text } => self.edit(|it| *it.draft.note_mut(question) = text),
            Event::Pick { question, option } => self.pick(question, option),
            Event::Comment(comment) => self.comment(comment),
            Event::OpenComment(position) => self.open_comment(position),
            Event::CommentTyped(text) => self.comment_typed(text),
            Event::CloseComment => self.close_comment(),
            Event::DeleteComment(position) => self.delete_comment(position),
            Event::UndoDelete => self.undo_delete(),
            Event::Attaching(count) => self.attaching(count),
            Event::Attached { to, file } => self.attached(&to, file),
            Event::Detach(file) => self.detach(&file),
            Event::Restore => self.restore(),
            Event::Reuse(offer) => self.reuse(offer),
            Event::Discard(id) => self.discard(id),
            Event::Dismiss => self.dismiss(),

            Event::Tidy => self.tidy(),
            Event::Tidied(result) => self.tidied(result),
            Event::AcceptTidy => self.accept_tidy(),
            Event::UndoTidy => self.undo_tidy(),
            Event::RedoTidy => self.redo_tidy(),

            Event::AddTime => self.add_time(),
            Event::Send(secrets) => self.send(secrets),
            Event::SendAnyway => self.send_anyway(SecretPolicy::Check),
            Event::Cancel => self.cancel(),
            Event::CancelAnyway => self.cancel_anyway(),
            Event::UsedHistory | Event::Alarm => {}
        }
        self.settle()
    }

    /// Draws the consequences of the time and of any change.
    fn settle(&mut self) -> Vec<Effect> {
        self.post_what_is_ready();
        self.reconnect_if_still_unsure();
        if self.save_time().is_some_and(|at| at <= self.moment.now) {
            self.save();
        }
        self.show_what_is_due();
        self.stop_unwanted_tidy();
        self.forget();
        let stays = self.keeps_open
            || self.history == History::Chosen
            || self.dialogs.iter().any(|dialog| !dialog.sending.older_sends.is_empty())
            || self.earlier_replies().any(|(_, outcome)| outcome != Outcome::Held);
        if self.connection == Connection::Up && self.told_stays != Some(stays) {
            self.told_stays = Some(stays);
            self.tell(FromPage::Stays(stays));
        }
        let showing = self.current.clone().filter(|_| self.history == History::Hidden);
        if self.connection == Connection::Up && self.told_showing.as_ref() != Some(&showing) {
            self.told_showing = Some(showing.clone());
            self.tell(FromPage::Showing(showing));
        }
        std::mem::take(&mut self.effects)
    }

    /// When `Event::Alarm` is next due.
    pub fn alarm(&self) -> Option<f64> {
        let times = [
            self.save_time(),
            self.reconnects_at,
            Some(self.stray.deaf_until()),
            Some(self.pause_time()),
        ];
        times.into_iter().flatten().filter(|at| *at > self.moment.now).reduce(f64::min)
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn keeps_open(&self) -> bool {
        self.keeps_open
    }

    pub fn dialog(&self, id: &str) -> Option<&Dialog> {
        self.dialogs.iter().find(|dialog| dialog.id() == id)
    }

    pub fn current(&self) -> Option<&Dialog> {
        self.dialog(self.current.as_ref()?)
    }

    pub fn is_current(&self, dialog: &Dialog) -> bool {
        self.current.as_deref() == Some(dialog.id())
    }

    pub fn phase(&self) -> Option<Phase> {
        Some(self.current()?.phase(self.connection))
    }

    pub fn outcome(&self) -> Option<Outcome> {
        self.current()?.outcome(self.connection)
    }

    pub fn can_act(&self) -> bool {
        self.history == History::Hidden
            && self.current().is_some_and(|it| it.can_act(self.connection))
    }

    pub fn can_edit(&self) -> bool {
        self.current().is_some_and(|dialog| dialog.can_edit(self.connection))
    }

    pub fn has_draft(&self) -> bool {
        self.current().is_some_and(Dialog::has_draft)
    }

    pub fn has_file(&self, id: &str) -> bool {
        self.dialogs.iter().flat_map(|dialog| &dialog.draft.files).any(|file| file.id == id)
    }

    /// Closing the window would end a question that is being answered, or lose words.
    pub fn minds_closing(&self) -> bool {
        let is_unsaved = |dialog: &Dialog| dialog.has_draft() && !dialog.saving.is_done();
        (self.has_draft() && self.can_act()) || self.dialogs.iter().any(is_unsaved)
    }

    /// The question has only just appeared, so Send and Cancel ignore the pointer.
    pub fn is_deaf(&self) -> bool {
        // One that is in doubt asks first anyway.
        let is_in_doubt = self.current().is_some_and(|it| it.is_in_doubt && it.has_draft());
        self.stray.is_deaf(self.moment.now, self.has_draft()) && !is_in_doubt
    }

    /// The last input came from the pointer, not from a key.
    pub fn is_pointing(&self) -> bool {
        self.is_pointing
    }

    pub fn waiting(&self) -> impl Iterator<Item = &Dialog> {
        self.dialogs.iter().filter(|dialog| dialog.is_open() && self.connection != Connection::Gone)
    }

    /// What the list holds: the open questions, and the one on screen even if it has ended.
    pub fn listed_dialogs(&self) -> impl Iterator<Item = &Dialog> {
        let is_shown = |dialog| self.history == History::Hidden && self.is_current(dialog);
        self.dialogs
            .iter()
            .filter(move |it| (it.is_open() && self.connection != Connection::Gone) || is_shown(it))
    }

    /// Replies from this page to questions that are off screen, and that no agent has yet.
    pub fn earlier_replies(&self) -> impl Iterator<Item = (&Dialog, Outcome)> {
        let others = self.dialogs.iter().filter(|dialog| !self.is_current(dialog));
        let sent = others.filter(|dialog| !dialog.sending.sends.is_empty());
        sent.filter_map(|dialog| Some((dialog, dialog.outcome(self.connection)?)))
            .filter(|(_, outcome)| !outcome.is_chosen())
    }

    fn dialog_mut(&mut self, id: &str) -> Option<&mut Dialog> {
        self.dialogs.iter_mut().find(|dialog| dialog.id() == id)
    }

    fn current_mut(&mut self) -> Option<&mut Dialog> {
        let id = self.current.clone()?;
        self.dialog_mut(&id)
    }

    fn tell(&mut self, message: FromPage) {
        self.effects.push(Effect::Tell(message));
    }

    /// An ended question goes once it is off screen and the host has all that was written for it.
    fn forget(&mut self) {
        let mut kept =
            Vec::from_iter(self.earlier_replies().map(|(dialog, _)| dialog.row.id.clone()));
        kept.extend(self.current.clone());
        let connection = self.connection;
        self.dialogs.retain(|dialog| {
            dialog.outcome(connection).is_none()
                || !dialog.saving.is_done()
                || kept.contains(&dialog.row.id)
        });
    }
}
