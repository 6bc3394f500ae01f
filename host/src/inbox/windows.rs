//! Which windows there are, whether each is still there, and the links that admit a new one.

use std::time::Duration;

use askback_wire::QuestionId;
use tokio::time::Instant;

use super::event::ConnectionId;
use crate::token::Token;

/// How long a launched browser may take to follow its link.
pub const LAUNCH_LIMIT: Duration = Duration::from_secs(30);

/// How long a page that has been asked for may take to load. A large one in a tunnel needs it.
pub const LOAD_LIMIT: Duration = Duration::from_secs(60);

/// How long a window that has lost its connection gets to come back before another is opened.
pub const RETURN_LIMIT: Duration = Duration::from_millis(1500);

#[derive(Default)]
pub struct Windows {
    pub(super) all: Vec<Window>,
    links: Vec<Link>,
    /// Set when a question first finds that a window is lost.
    returns_by: Option<Instant>,
}

/// A browser's window through all its reloads. A copy of its tab is a second page in it.
pub struct Window {
    pub(super) token: Token,
    pub resume: Token,
    /// The link that made it, if others could have seen that link.
    exposed_link: Option<Token>,
    pub(super) pages: Vec<Page>,
    pub showing: Option<QuestionId>,
    /// When that came up by itself, in the place of one that had ended.
    pub(super) replaced_at: Option<Instant>,
    pub(super) was_ready: bool,
    pub(super) loads_by: Option<Instant>,
    /// Its last page said goodbye, and no reload has followed.
    pub(super) closes_at: Option<Instant>,
}

pub(super) struct Page {
    pub connection: ConnectionId,
    pub name: String,
    pub stays: bool,
}

struct Link {
    token: Token,
    kind: LinkKind,
}

enum LinkKind {
    /// On a browser's command line, where every local user can read it.
    Launched { at: Instant, is_awaited: bool },
    /// Given to one asker: for a question, or for a visit.
    Printed(Option<QuestionId>),
    /// The secret of an earlier inbox's window.
    Resume,
}

impl Window {
    pub(super) fn shows_any(&self, questions: &[QuestionId]) -> bool {
        self.showing.as_ref().is_some_and(|id| questions.contains(id))
    }

    /// It has lost its connection, and has not said why.
    fn is_lost(&self) -> bool {
        self.pages.is_empty() && self.loads_by.is_none() && self.closes_at.is_none()
    }
}

impl Windows {
    pub(super) fn new(resume: Option<Token>) -> Windows {
        let links = Vec::from_iter(resume.map(|token| Link { token, kind: LinkKind::Resume }));
        Windows { links, ..Windows::default() }
    }

    pub fn get(&self, token: &str) -> Option<&Window> {
        self.all.iter().find(|window| window.token.is(token))
    }

    pub(super) fn get_mut(&mut self, token: &str) -> Option<&mut Window> {
        self.all.iter_mut().find(|window| window.token.is(token))
    }

    pub(super) fn of_page(&mut self, connection: ConnectionId) -> Option<&mut Window> {
        self.all.iter_mut().find(|window| window.pages.iter().any(|it| it.connection == connection))
    }

    pub(super) fn page(&mut self, connection: ConnectionId) -> Option<&mut Page> {
        self.of_page(connection)?.pages.iter_mut().find(|page| page.connection == connection)
    }

    pub(super) fn pages(&self) -> impl Iterator<Item = &Page> {
        self.all.iter().flat_map(|window| &window.pages)
    }

    pub(super) fn is_showing(&self, id: &QuestionId) -> bool {
        self.all.iter().any(|window| window.showing.as_ref() == Some(id))
    }

    /// The secret with which a window could come back to the next inbox.
    pub fn resume_secret(&self) -> Option<&Token> {
        let window = self.all.iter().rfind(|window| window.was_ready && window.closes_at.is_none());
        let unused = || self.links.iter().find(|link| matches!(link.kind, LinkKind::Resume));
        window.map(|window| &window.resume).or_else(|| Some(&unused()?.token))
    }

    /// Whether only this person's own browser has any business with this link.
    pub fn is_for_own_browser(&self, link: &str) -> bool {
        let is_unprinted =
            |it: &Link| it.token.is(link) && !matches!(it.kind, LinkKind::Printed(_));
        self.links.iter().any(is_unprinted) || self.opened_by(link).is_some()
    }

    fn opened_by(&self, link: &str) -> Option<usize> {
        self.all
            .iter()
            .position(|window| window.exposed_link.as_ref().is_some_and(|it| it.is(link)))
    }

    /// A link works once. If an exposed one comes again, either follower may be a thief, so the
    /// first loses its window too. That window is returned.
    pub(super) fn follow(&mut self, link: &str, token: Token, now: Instant) -> Option<Window> {
        let Some(position) = self.links.iter().position(|it| it.token.is(link)) else {
            let first_follower = self.opened_by(link)?;
            return Some(self.all.remove(first_follower));
        };
        let link = self.links.remove(position);
        let (exposed_link, showing) = match link.kind {
            LinkKind::Printed(question) => (None, question),
            LinkKind::Launched { .. } | LinkKind::Resume => (Some(link.token), None),
        };
        self.all.push(Window {
            token,
            resume: Token::random(),
            exposed_link,
            pages: Vec::new(),
            showing,
            replaced_at: None,
            was_ready: false,
            loads_by: Some(now + LOAD_LIMIT),
            closes_at: None,
        });
        None
    }

    /// Says whether the token is good.
    pub(super) fn connect(&mut self, token: &str, page: Page) -> bool {
        let Some(window) = self.get_mut(token) else { return false };
        window.pages.push(page);
        window.was_ready = true;
        window.loads_by = None;
        window.closes_at = None;
        // The person is here now, so the tokens of lost windows should be worth nothing.
        self.all.retain(|window| !(window.was_ready && window.is_lost()));
        self.links.retain(|link| !matches!(link.kind, LinkKind::Resume));
        self.returns_by = None;
        true
    }

    /// Whether a window is there or about to be. The first call starts the wait for a lost one.
    pub(super) fn is_expected(&mut self, now: Instant) -> bool {
        if self.all.iter().any(|window| !window.is_lost()) {
            return true;
        }
        if self.resume_secret().is_none() {
            return false;
        }
        let returns_by = *self.returns_by.get_or_insert(now + RETURN_LIMIT);
        now < returns_by
    }

    pub(super) fn print_link(&mut self, question: Option<QuestionId>) -> Token {
        let token = Token::random();
        self.links.push(Link { token: token.clone(), kind: LinkKind::Printed(question) });
        token
    }

    /// A printed link ends with its question or visit, and so does a window that never connected.
    pub(super) fn expire(&mut self, open: &[QuestionId], is_visited: bool) {
        self.links.retain(|link| match &link.kind {
            LinkKind::Printed(Some(question)) => open.contains(question),
            LinkKind::Printed(None) => is_visited,
            LinkKind::Launched { .. } | LinkKind::Resume => true,
        });
        self.all.retain(|window| {
            window.was_ready
                || !window.is_lost()
                || window.showing.is_none()
                || window.shows_any(open)
        });
    }

    /// The new window takes the place of a lost one, unless a reply may be half written there.
    pub(super) fn launch(&mut self, open: &[QuestionId], now: Instant) -> Token {
        let token = Token::random();
        self.all.retain(|window| !window.is_lost() || window.shows_any(open));
        self.links.retain(|link| !matches!(link.kind, LinkKind::Resume));
        let kind = LinkKind::Launched { at: now, is_awaited: true };
        self.links.push(Link { token: token.clone(), kind });
        token
    }

    /// When the browser that is being waited for was launched.
    pub(super) fn launched_at(&self) -> Option<Instant> {
        self.links.iter().find_map(|link| match link.kind {
            LinkKind::Launched { at, is_awaited: true } => Some(at),
            _ => None,
        })
    }

    /// A browser that is still starting keeps its link, but the next question won't wait for it.
    pub(super) fn stop_awaiting_launch(&mut self) {
        for link in &mut self.links {
            if let LinkKind::Launched { is_awaited, .. } = &mut link.kind {
                *is_awaited = false;
            }
        }
    }

    /// Voids the launched links that pass `test`. Says whether the awaited one was among them.
    pub(super) fn void_launches(&mut self, test: impl Fn(&Token, Instant) -> bool) -> bool {
        let was_awaiting = self.launched_at().is_some();
        self.links.retain(
            |link| !matches!(link.kind, LinkKind::Launched { at, .. } if test(&link.token, at)),
        );
        was_awaiting && self.launched_at().is_none()
    }

    pub(super) fn alarms(&self, now: Instant) -> impl Iterator<Item = Instant> {
        let launches = self.links.iter().filter_map(|link| match link.kind {
            LinkKind::Launched { at, .. } => Some(at + LAUNCH_LIMIT),
            _ => None,
        });
        let windows = self.all.iter().flat_map(|window| [window.loads_by, window.closes_at]);
        windows.chain([self.returns_by.filter(|at| *at > now)]).flatten().chain(launches)
    }
}
