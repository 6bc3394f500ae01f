//! Gets a window in front of the person when a question has none, and notices when it has gone.

use std::time::Duration;

use askback_wire::RowEnding;

use super::entry::{Entry, Reach};
use super::windows::{LAUNCH_LIMIT, Window};
use super::{Effect, Inbox};
use crate::link::ToAsker;
use crate::token::Token;

const NEVER_READY: &str = "the page was opened but never became ready: its window was closed at \
    once, or the browser blocks JavaScript or WebAssembly.";

const NO_WINDOW_FOR_GUEST: &str = "the inbox that FEEDBACK_INBOX names has no window, and opens no \
    browser. Run `askback inbox` on that machine.";

/// How a window is opened.
pub struct Opener {
    /// The start of every link.
    pub address: String,
    /// The browser's name, or `None` if the person opens links by hand.
    pub browser: Option<String>,
    /// The person named it, so it has to work even where a terminal could show a link.
    pub is_chosen: bool,
}

impl Opener {
    pub fn link(&self, token: &Token) -> String {
        format!("{}/open/{token}", self.address)
    }
}

impl Inbox {
    pub(super) fn seek_window(&mut self) {
        let open = self.ids(Entry::is_open);
        let is_visited = !self.visits.is_empty();
        self.windows.expire(&open, is_visited);
        if open.is_empty() && !is_visited {
            self.windows.stop_awaiting_launch();
        }

        let unsought = self.ids(|entry| entry.reach() == Some(Reach::Unsought));
        let has_new_visit = self.visits.iter().any(|visit| visit.reach == Reach::Unsought);
        if (unsought.is_empty() && !has_new_visit) || self.windows.is_expected(self.now) {
            return;
        }
        for id in unsought {
            self.seek_for(&id);
        }
        for visit in self.visits.iter_mut().filter(|visit| visit.reach == Reach::Unsought) {
            visit.reach = Reach::Sought;
            let link = self.opener.link(&self.windows.print_link(None));
            self.effects
                .push(Effect::Tell(visit.connection, ToAsker::Address { ticket: None, link }));
        }
        if self.opener.browser.is_some() && self.windows.launched_at().is_none() {
            let token = self.windows.launch(&open, self.now);
            self.effects.push(Effect::Launch { link: self.opener.link(&token), token });
        }
    }

    fn seek_for(&mut self, id: &str) {
        let is_by_hand = self.opener.browser.is_none();
        let Some(entry) = self.entry_mut(id) else { return };
        entry.set_reach(Reach::Sought);
        let (connection, ticket) = (entry.asker.connection, Some(entry.ticket.clone()));
        if entry.asker.is_guest {
            if is_by_hand && self.visits.is_empty() && self.windows.resume_secret().is_none() {
                self.end(id, RowEnding::Failed, NO_WINDOW_FOR_GUEST);
                self.start_first_of_each_asker();
                self.tell_clocks();
                self.seek_window();
            }
        } else if is_by_hand || entry.subject.question.has_terminal {
            let link = self.opener.link(&self.windows.print_link(Some(id.to_owned())));
            self.effects.push(Effect::Tell(connection, ToAsker::Address { ticket, link }));
        }
    }

    /// A window has every running question in its list.
    pub(super) fn reached(&mut self) {
        for entry in &mut self.entries {
            if entry.reach().is_some_and(|reach| reach != Reach::Shown) {
                entry.set_reach(Reach::Shown);
                let reached = ToAsker::Reached(Some(entry.ticket.clone()));
                self.effects.push(Effect::Tell(entry.asker.connection, reached));
            }
        }
        for visit in self.visits.iter_mut().filter(|visit| visit.reach != Reach::Shown) {
            visit.reach = Reach::Shown;
            self.effects.push(Effect::Tell(visit.connection, ToAsker::Reached(None)));
        }
    }

    pub(super) fn link_followed(&mut self, link: &str, token: Token) {
        let Some(revoked) = self.windows.follow(link, token, self.now) else { return };
        self.effects.extend(revoked.pages.iter().map(|page| Effect::Drop(page.connection)));
        self.seek_again();
        for visit in &mut self.visits {
            visit.reach = Reach::Unsought;
        }
    }

    fn seek_again(&mut self) {
        for entry in &mut self.entries {
            entry.set_reach(Reach::Unsought);
        }
    }

    pub(super) fn launch_failed(&mut self, link: &Token, cause: &str) {
        if self.windows.void_launches(|token, _| token.is(link.as_str())) {
            let is_chosen = self.opener.is_chosen;
            self.fail(cause, |entry| is_chosen || !entry.has_address());
            let warnings = self
                .visits
                .iter()
                .map(|it| Effect::Tell(it.connection, ToAsker::Warning(cause.to_owned())));
            self.effects.extend(warnings);
        }
    }

    /// Fails the questions that were waiting for a window, and that pass `test`.
    fn fail(&mut self, cause: &str, test: impl Fn(&Entry) -> bool) {
        for id in self.ids(|entry| entry.reach() == Some(Reach::Sought) && test(entry)) {
            self.end(&id, RowEnding::Failed, cause);
        }
    }

    /// Nobody has failed to respond to a question whose window never opened.
    pub(super) fn time_out(&mut self, id: &str) {
        let is_unseen =
            |entry: &Entry| entry.reach() == Some(Reach::Sought) && !entry.has_address();
        if let Some(at) = self.windows.launched_at()
            && self.entry(id).is_some_and(is_unseen)
        {
            self.end(id, RowEnding::Failed, &self.not_opened(self.now - at));
        } else {
            self.end(id, RowEnding::TimedOut, "");
        }
    }

    fn not_opened(&self, waited: Duration) -> String {
        format!(
            "the browser ({}) did not open the page within {:.0} s. Check that it starts and can \
             reach 127.0.0.1, or set FEEDBACK_BROWSER to another command.",
            self.opener.browser.as_deref().unwrap_or_default(),
            waited.as_secs_f32()
        )
    }

    pub(super) fn settle_windows(&mut self) {
        let now = self.now;
        if self.windows.void_launches(|_, at| at + LAUNCH_LIMIT <= now) {
            self.fail(&self.not_opened(LAUNCH_LIMIT), |entry| !entry.has_address());
        }
        let is_due = |at: Option<tokio::time::Instant>| at.is_some_and(|at| at <= now);
        let is_gone =
            |it: &mut Window| is_due(it.closes_at) || (is_due(it.loads_by) && !it.was_ready);
        for window in Vec::from_iter(self.windows.all.extract_if(.., is_gone)) {
            self.window_gone(window);
        }
        // A reload that never connects may be a broken tunnel, so its questions wait.
        for window in self.windows.all.iter_mut().filter(|window| is_due(window.loads_by)) {
            window.loads_by = None;
        }
    }

    /// Only the question on screen ends with its window. The others get a new one.
    fn window_gone(&mut self, window: Window) {
        let is_last = self.windows.pages().next().is_none();
        let shown = window.showing.filter(|id| is_last || !self.windows.is_showing(id));
        if let Some(id) = shown.filter(|id| self.entry(id).is_some_and(|entry| entry.sends == 0)) {
            if window.was_ready {
                self.end(&id, RowEnding::WindowClosed, "");
            } else if is_last {
                self.end(&id, RowEnding::Failed, NEVER_READY);
            }
        }
        if is_last {
            self.seek_again();
            let visits = self.visits.extract_if(.., |visit| visit.reach == Reach::Shown);
            self.effects
                .extend(visits.map(|it| Effect::Tell(it.connection, ToAsker::WindowClosed)));
        }
    }
}

impl Entry {
    /// The person can open it by hand, whatever becomes of the browser.
    fn has_address(&self) -> bool {
        self.subject.question.has_terminal && !self.asker.is_guest
    }
}
