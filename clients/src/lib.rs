//! Sets askback up in MCP clients, and finds the set-ups that would cut a question short.
//!
//! [`CLIENTS`] holds all that differs between clients. An [`Entry`] is askback's part of a
//! [`Config`], which edits JSON and TOML in place, and [`ConfigFile`] gets it safely to disk. An
//! [`Installation`] is the entry together with its permission and hooks, which may be in other files.

mod additions;
mod client;
mod config;
mod desktop;
mod entry;
mod file;
mod habits;
mod hooks;
mod installation;
mod json;
mod permission;
mod places;
mod table;
#[cfg(test)]
mod tests;
mod toml;
mod tree;
mod waits;

pub use client::{Client, Hooks, Protocol};
pub use config::Config;
pub use desktop::{DESKTOP_VARIABLES, Scope};
pub use entry::{Entry, Setup};
pub use file::ConfigFile;
pub use habits::{FormView, Habits};
pub use hooks::{HOOK_COMMAND, Hook};
pub use installation::{FileEdit, Installation};
pub use permission::{ASK_TOOL, AWAIT_TOOL};
pub use places::{Os, Places};
pub use table::CLIENTS;
pub use tree::ConfigError;
pub use waits::{LONGEST_WAIT, SHORTEST_WAIT, Waits, just_before};
