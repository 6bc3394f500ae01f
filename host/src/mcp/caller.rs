//! The client behind a request, known by the name in its handshake.

use std::time::Duration;

use askback_clients::{Client, Habits, just_before};
use rmcp::model::Implementation;

use super::Context;
use crate::question::report::Recipient;
use crate::settings::CallLimit;

pub struct Caller {
    /// As the person knows it.
    pub name: String,
    client: Option<&'static Client>,
    pub recipient: Recipient,
}

impl Caller {
    pub fn of(context: &Context) -> Caller {
        let mut caller = Caller::introduced_as(context.client_info());
        if let Some(scripting) = caller.recipient.habits.scripting {
            let (key, start) = scripting.mark;
            let mark = context.meta.get(key).and_then(|value| value.as_str());
            caller.recipient.is_script = mark.is_some_and(|mark| mark.starts_with(start));
        }
        caller
    }

    pub fn introduced_as(info: Option<Implementation>) -> Caller {
        let client = info.as_ref().and_then(|info| Client::introduced_as(&info.name));
        let name = match (client, info) {
            (Some(client), _) => client.name.to_owned(),
            (None, Some(info)) => info.title.unwrap_or(info.name),
            (None, None) => String::new(),
        };
        let habits = client.map_or(Habits::USUAL, |client| client.habits);
        Caller { name, client, recipient: Recipient { habits, is_script: false } }
    }

    /// How long a call may wait before it returns `pending`.
    pub fn call_limit(&self, setting: CallLimit) -> Option<Duration> {
        let before = |seconds| Duration::from_secs(just_before(seconds));
        let wanted = match setting {
            CallLimit::Auto => self.client.map(|client| before(client.default_seconds)),
            CallLimit::Off => None,
            CallLimit::After(limit) => Some(limit),
        };
        let backgrounding =
            self.recipient.habits.backgrounds_after(|name| std::env::var(name).ok());
        wanted.into_iter().chain(backgrounding.map(before)).min()
    }
}
