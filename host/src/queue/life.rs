//! One question's life: its clock, its windows, its callers and its single ending.

use std::time::Duration;

use askback_wire::Draft;
use askback_wire::limits::EXTRA_MINUTES;
use tokio::time::Instant;

use crate::question::Ending;
use crate::token::Token;

/// How long a window may be gone before it counts as closed and not as reloading.
pub const RELOAD_GRACE: Duration = Duration::from_secs(3);

/// How long a page that has been asked for may take to load. A large one in a tunnel needs it.
pub const LOAD_LIMIT: Duration = Duration::from_secs(60);

const LONGEST_WAIT: Duration = Duration::from_secs(86_400);

const NEVER_READY: &str = "the page was opened but never became ready: its window was closed at \
    once, or the browser blocks JavaScript or WebAssembly.";

#[derive(Default)]
pub struct Life {
    /// Set when the question leaves the queue.
    deadline: Option<Instant>,
    ending: Option<Ending>,
    /// Launch links that have not been used.
    links: Vec<Token>,
    /// A browser has asked for the page.
    seen: bool,
    /// One name for each live event stream.
    windows: Vec<String>,
    last_connected: Option<String>,
    /// The window that left last. Its stream may still be on its way here.
    left: Option<String>,
    closes_at: Option<Instant>,
    /// When a page that is loading must have connected.
    loads_by: Option<Instant>,
    callers: usize,
    collected: bool,
    /// The address to pass on to the person, when no window is opened for them.
    pub address: Option<String>,
    /// What a window still held when the question ended without it.
    pub unsent: Option<Draft>,
}

impl Life {
    pub(super) fn start(&mut self, deadline: Instant) {
        self.deadline.get_or_insert(deadline);
    }

    pub fn deadline(&self) -> Option<Instant> {
        self.deadline
    }

    pub fn add_time(&mut self, now: Instant) {
        if let Some(deadline) = &mut self.deadline {
            let extra = Duration::from_secs(EXTRA_MINUTES * 60);
            *deadline = (*deadline + extra).min(now + LONGEST_WAIT);
        }
    }

    /// The first ending stands. Says whether this one was it.
    pub fn end(&mut self, ending: Ending) -> bool {
        let first = self.ending.is_none();
        self.ending.get_or_insert(ending);
        first
    }

    pub fn ending(&self) -> Option<&Ending> {
        self.ending.as_ref()
    }

    pub fn is_open(&self) -> bool {
        self.ending.is_none()
    }

    /// When and how the question ends if nothing else happens.
    pub fn alarm(&self) -> Option<(Instant, Ending)> {
        let deadline = self.deadline.filter(|_| self.is_open())?;
        let early = match (self.closes_at, self.loads_by) {
            (Some(closes_at), loads_by) => {
                Some((loads_by.unwrap_or(closes_at), Ending::WindowClosed))
            }
            (None, Some(at)) if self.windows.is_empty() => {
                Some((at, Ending::Failed(NEVER_READY.into())))
            }
            (None, _) => None,
        };
        Some(early.filter(|(at, _)| *at < deadline).unwrap_or((deadline, Ending::TimedOut)))
    }

    pub fn issue_link(&mut self) -> Token {
        let link = Token::random();
        self.links.push(link.clone());
        link
    }

    pub(super) fn has_link(&self, link: &str) -> bool {
        self.links.iter().any(|issued| issued.is(link))
    }

    pub fn use_link(&mut self, link: &str) {
        self.links.retain(|issued| !issued.is(link));
        self.address = None;
    }

    pub fn content_requested(&mut self) {
        self.seen = true;
    }

    /// A window is loading the page. In a reload this comes before the old page says that it leaves.
    pub fn page_loading(&mut self, now: Instant) {
        self.loads_by = Some(now + LOAD_LIMIT);
    }

    pub fn is_seen(&self) -> bool {
        self.seen
    }

    pub fn connect(&mut self, window: &str) {
        if self.left.as_deref() != Some(window) {
            self.windows.push(window.to_owned());
            self.last_connected = Some(window.to_owned());
            (self.closes_at, self.loads_by) = (None, None);
        }
    }

    /// The stream broke, which says nothing of the window: the machine may be asleep.
    pub fn disconnect(&mut self, window: &str) {
        if let Some(index) = self.windows.iter().position(|name| name == window) {
            self.windows.swap_remove(index);
        }
    }

    /// The page said that it is closing or reloading.
    pub fn leave(&mut self, window: &str, now: Instant) {
        self.go_away(window, now);
        self.left = Some(window.to_owned());
    }

    /// The browser said so. It may be wrong, and then the page connects again.
    pub fn go_away(&mut self, window: &str, now: Instant) {
        // A page that leaves before its stream has arrived is the one that was loading.
        self.loads_by = self
            .loads_by
            .filter(|_| self.last_connected.as_deref() == Some(window) || self.has_window(window));
        self.windows.retain(|name| name != window);
        if self.windows.is_empty() {
            self.closes_at = Some(now + RELOAD_GRACE);
        }
    }

    pub(super) fn has_window(&self, window: &str) -> bool {
        self.windows.iter().any(|name| name == window)
    }

    pub fn attach_caller(&mut self) {
        self.callers += 1;
    }

    pub fn detach_caller(&mut self) {
        self.callers -= 1;
    }

    pub(super) fn has_caller(&self) -> bool {
        self.callers > 0
    }

    /// Hands the ending to a caller, who will report it.
    pub fn collect(&mut self) -> Option<Ending> {
        self.collected = self.ending.is_some();
        self.ending.clone()
    }

    pub(super) fn is_collected(&self) -> bool {
        self.collected
    }

    /// The ending, once it is known whether a caller took it. Only this may be told to a page.
    pub fn settled_ending(&self) -> Option<&Ending> {
        self.ending().filter(|_| self.collected || !self.has_caller())
    }

    /// Answered, with no call there to take the answer.
    pub fn is_held(&self) -> bool {
        !self.collected && matches!(self.settled_ending(), Some(Ending::Answered(_)))
    }
}
