//! How long a client, a call and a question may each wait.

use std::time::Duration;

/// The least that a question's timeout or a call's limit can be.
pub const SHORTEST_WAIT: Duration = Duration::from_secs(5);

/// The most that a question's clock can show.
pub const LONGEST_WAIT: Duration = Duration::from_secs(86_400);

/// How long each party waits, in seconds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Waits {
    pub client: u64,
    pub dialog: u64,
    pub call_limit: Option<u64>,
}

impl Waits {
    /// Whether the client can give up while a lone question is still open.
    pub fn can_lose_a_reply(self) -> bool {
        self.client <= self.dialog && self.call_limit.is_none_or(|limit| limit >= self.client)
    }
}

/// The longest call that still returns safely before `deadline`. Both are in seconds.
pub fn just_before(deadline: u64) -> u64 {
    deadline.saturating_sub((deadline / 12).clamp(5, 30)).max(SHORTEST_WAIT.as_secs())
}
