//! askback's hooks among a client's own: writing them, finding them, and taking them out.

use serde_json::{Value, json};

use crate::client::{Client, HookEvent, Hooks};
use crate::config::Config;
use crate::places::Os;
use crate::tree::{ConfigError, describe};
use crate::waits::LONGEST_WAIT;

/// The subcommand that a hook runs.
pub const HOOK_COMMAND: &str = "hook";

const KEY: &str = "hooks";

/// A file of hooks alone. It is JSON, whatever the client's config is.
pub(crate) const HOOKS_FILE: &str = "hooks.json";

/// A hook in a config that runs askback.
pub struct Hook {
    pub event: String,
    /// The command and its arguments.
    pub words: Vec<String>,
    /// Its group's place in the event's list.
    position: usize,
    group: Value,
    handler: Value,
}

impl Config {
    pub(crate) fn hooks(&self) -> Result<Vec<Hook>, ConfigError> {
        let events = match self.tree.get(&[KEY])? {
            None => return Ok(Vec::new()),
            Some(Value::Object(events)) => events,
            Some(_) => return Err(ConfigError::NotAMap(describe(&[KEY]))),
        };
        let mut found = Vec::new();
        for (event, groups) in &events {
            for (position, group) in groups.as_array().into_iter().flatten().enumerate() {
                for handler in group[KEY].as_array().into_iter().flatten() {
                    let words = words(handler);
                    if is_hook(&words, self.client) {
                        let (event, group, handler) =
                            (event.clone(), group.clone(), handler.clone());
                        found.push(Hook { event, words, position, group, handler });
                    }
                }
            }
        }
        Ok(found)
    }

    /// Has the event run `words`. A hook that does so already keeps its other settings.
    pub(crate) fn install_hook(
        &mut self,
        hooks: &Hooks,
        event: &HookEvent,
        words: &[String],
        os: Os,
    ) -> Result<(), ConfigError> {
        let command = match hooks.takes_arguments {
            true => vec![("command", json!(words[0])), ("args", json!(words[1..]))],
            false => vec![("command", json!(shell_line(words, os)))],
        };
        let present = Vec::from_iter(self.hooks()?.into_iter().filter(|it| it.event == event.name));
        for hook in &present {
            let group = hook.position.to_string();
            let place = hook.group[KEY].as_array().into_iter().flatten();
            let place = place.take_while(|it| **it != hook.handler).count().to_string();
            for (key, value) in &command {
                self.put(&[KEY, event.name, &group, KEY, &place], key, value.clone())?;
            }
        }
        if !present.is_empty() {
            return Ok(());
        }

        let mut handler = Value::from_iter([("type", json!("command"))].into_iter().chain(command));
        if event.waits {
            handler["timeout"] = json!(LONGEST_WAIT.as_secs() * hooks.timeout_units_per_second);
        }
        let matcher = event.matcher.map(|matcher| ("matcher", json!(matcher)));
        let group = Value::from_iter(matcher.into_iter().chain([(KEY, json!([handler]))]));
        self.note_containers(&[KEY.to_owned(), event.name.to_owned()])?;
        self.include(&[KEY, event.name], &group)?;
        self.changes.push(format!("{KEY}.{} now runs askback", event.name));
        Ok(())
    }

    /// Another hook in the same group stays.
    pub(crate) fn uninstall_hooks(&mut self) -> Result<(), ConfigError> {
        // From the last, so that the positions of the others hold.
        for Hook { event, position, group, handler, .. } in self.hooks()?.into_iter().rev() {
            if group[KEY] == json!([handler]) {
                self.tree.pull(&[KEY, &event], &group)?;
            } else {
                self.tree.pull(&[KEY, &event, &position.to_string(), KEY], &handler)?;
            }
            self.changes.push(format!("{KEY}.{event} no longer runs askback"));
        }
        Ok(())
    }

    /// The setting that switches hooks off, if this config has it.
    pub(crate) fn hooks_off_switch(&self, hooks: &Hooks) -> Option<String> {
        let (keys, off) = hooks.off_switch;
        match self.tree.get(keys) {
            Ok(Some(value)) if value == off => Some(describe(keys)),
            _ => None,
        }
    }
}

fn words(handler: &Value) -> Vec<String> {
    let command = handler["command"].as_str().unwrap_or_default();
    match handler["args"].as_array() {
        Some(arguments) => {
            let arguments = arguments.iter().filter_map(Value::as_str);
            [command].into_iter().chain(arguments).map(String::from).collect()
        }
        None => shlex::split(command.trim_start_matches("& ")).unwrap_or_default(),
    }
}

/// A line of the user's own that does more than run askback is theirs to keep.
fn is_hook(words: &[String], client: &Client) -> bool {
    let words = Vec::from_iter(words.iter().map(String::as_str));
    let [program, HOOK_COMMAND, name, options @ ..] = &words[..] else { return false };
    let file = program.rsplit(['/', '\\']).next().unwrap_or_default();
    let only_names_a_file = match options {
        [] | ["--env-file", _] => true,
        [option] => option.starts_with("--env-file="),
        _ => false,
    };
    file.to_lowercase().starts_with("askback")
        && Client::named(name).is_some_and(|named| named.id == client.id)
        && only_names_a_file
}

fn shell_line(words: &[String], os: Os) -> String {
    let quoted = |word: &String| {
        let word = if os == Os::Windows { word.replace('\\', "/") } else { word.clone() };
        if word.chars().all(|c| c.is_alphanumeric() || "/._-:=".contains(c)) {
            return word;
        }
        format!("'{}'", word.replace('\'', if os == Os::Windows { "''" } else { r"'\''" }))
    };
    let line = Vec::from_iter(words.iter().map(quoted)).join(" ");
    // PowerShell takes a quoted program for a string.
    if os == Os::Windows && line.starts_with('\'') { format!("& {line}") } else { line }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_of_shell_gives_its_words_back() {
        let check = |program: &str, os, expected: &str| {
            let line = shell_line(&[program, "hook", "codex"].map(String::from), os);
            assert_eq!(line, format!("{expected} hook codex"));
            let read = words(&json!({"command": line}));
            assert_eq!(read[0], program.replace('\\', "/"));
            assert!(is_hook(&read, Client::named("codex").unwrap()));
        };
        check("/usr/bin/askback", Os::Linux, "/usr/bin/askback");
        check("/Ann's $(x)/askback", Os::MacOs, r"'/Ann'\''s $(x)/askback'");
        check(r"C:\bin\askback.exe", Os::Windows, "C:/bin/askback.exe");
        check(r"C:\My Tools\askback.exe", Os::Windows, "& 'C:/My Tools/askback.exe'");
    }
}
