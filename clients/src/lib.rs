//! Sets askback up in MCP clients, and finds the set-ups that would cut a question short.
//!
//! [`CLIENTS`] holds all that differs between clients. An [`Entry`] is askback's part of a
//! [`Config`], which edits JSON and TOML in place, and [`ConfigFile`] gets it safely to disk. An
//! [`Installation`] is the entry together with its permission and hooks, which may be in other files.

mod additions;
mod client;
mod config;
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

pub use client::Client;
pub use config::{Config, ConfigError};
pub use entry::{Entry, Setup, Waits};
pub use file::ConfigFile;
pub use habits::{FormView, Habits, just_before};
pub use hooks::{HOOK_COMMAND, Hook, Hooks, Protocol};
pub use installation::{Edit, Installation};
pub use permission::{ASK_TOOL, AWAIT_TOOL};
pub use places::{Os, Places};
pub use table::CLIENTS;
