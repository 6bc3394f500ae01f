//! All that can differ between clients, and where on this machine one keeps its config.

use std::path::{Path, PathBuf};

use crate::habits::Habits;
use crate::places::{Places, Root};

#[derive(Debug)]
pub struct Client {
    /// As typed on the command line.
    pub id: &'static str,
    pub name: &'static str,
    /// The names that it gives in a handshake. Editions add to them, as in "… - Insiders".
    pub(crate) handshakes: &'static [&'static str],
    /// Where the user's own config may be. The first that exists is edited.
    pub(crate) files: &'static [(Root, &'static str)],
    /// Where a project's config is, from the project's folder.
    pub project_file: Option<&'static str>,
    /// The keys that lead to the map of servers.
    pub(crate) servers: &'static [&'static str],
    pub(crate) dialect: Dialect,
    /// How long it waits unless told otherwise. Where reports differ, this is the shortest.
    pub default_seconds: u64,
    pub(crate) timeout: Option<Timeout>,
    pub(crate) desktop: Desktop,
    /// `None` where the asking tools need none, or no file can safely give it.
    pub(crate) permission: Option<Permission>,
    pub hooks: Option<Hooks>,
    pub habits: Habits,
}

/// How a server's command is written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Dialect {
    /// `command`, `args` and `env`, in JSON.
    Plain,
    /// The same with `"type": "stdio"`.
    Typed,
    /// `"type": "local"`, `command` as an array, and `environment`.
    Local,
    /// As `Plain`, in TOML.
    Toml,
}

/// A server's setting for how long its tools may take.
#[derive(Debug)]
pub(crate) struct Timeout {
    pub key: &'static str,
    pub units_per_second: u64,
    pub most_seconds: u64,
    /// The setting for all servers, in the same unit, which a server's own overrides.
    pub shared: Option<&'static [&'static str]>,
}

/// How the variables of the desktop session get to a server.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Desktop {
    /// The server gets the client's whole environment.
    Inherited,
    /// They are named in a list under this key.
    Listed(&'static str),
    /// The client expands a value made of this prefix, a name and `}`.
    Expanded(&'static str),
    /// There is no sure way, so their present values are written down.
    Copied,
}

#[derive(Debug)]
pub(crate) struct Permission {
    /// Where the rules are, if not in the config that lists the servers.
    pub files: Option<PermissionFiles>,
    pub rule: Rule,
    /// Rules of the user's own that allow as much or more.
    pub wider: &'static [Rule],
}

#[derive(Debug)]
pub(crate) struct PermissionFiles {
    pub user: &'static [(Root, &'static str)],
    /// From a project's folder. The first is the one that is edited.
    pub project: &'static [&'static str],
}

/// `{server}` and `{tool}` stand for those names, and `{plain}` for the server's name with `_` in
/// place of what a model's API would refuse.
#[derive(Debug)]
pub(crate) enum Rule {
    /// The list at these keys has this item.
    Item(&'static [&'static str], &'static str),
    /// The value at these keys reads like this.
    Value(&'static [&'static str], &'static str),
}

#[derive(Debug)]
pub struct Hooks {
    pub protocol: Protocol,
    /// They are in `HOOKS_FILE` beside the config, and not with the permissions.
    pub(crate) has_own_file: bool,
    pub(crate) events: &'static [HookEvent],
    /// It takes a program and its arguments, and not only a line of shell.
    pub(crate) takes_arguments: bool,
    pub(crate) timeout_units_per_second: u64,
    /// The setting and the value that switch all hooks off.
    pub(crate) off_switch: (&'static [&'static str], bool),
    /// What is left for the user to do after `install`.
    pub advice: Option<&'static str>,
    /// How much feedback it passes on whole, as JSON.
    pub feedback_bytes: usize,
}

/// Whose input a hook reads, and whose decisions it writes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Protocol {
    ClaudeCode,
    Codex,
    GeminiCli,
}

#[derive(Debug)]
pub(crate) struct HookEvent {
    pub name: &'static str,
    /// The tools that it is for.
    pub matcher: Option<&'static str>,
    /// It waits for the person.
    pub waits: bool,
}

impl Client {
    /// Every place where the user's config may be.
    pub fn files(&self, places: &Places) -> Vec<PathBuf> {
        places.files(self.files)
    }

    /// Whether the client has left a config, or a folder of its own, on this machine.
    pub fn is_present(&self, places: &Places) -> bool {
        let is_own_folder =
            |folder: &Path| folder.is_dir() && Some(folder) != places.home.as_deref();
        self.files(places)
            .iter()
            .any(|file| file.exists() || file.parent().is_some_and(is_own_folder))
    }

    /// The config to edit: one that exists, else one whose folder does, else the last.
    pub fn file(&self, places: &Places) -> Option<PathBuf> {
        let files = self.files(places);
        let existing = files.iter().find(|file| file.symlink_metadata().is_ok());
        let housed = || files.iter().rfind(|file| file.parent().is_some_and(|it| it.is_dir()));
        existing.or_else(housed).or(files.last()).cloned()
    }
}
