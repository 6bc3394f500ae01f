//! Sets askback up in MCP clients, and finds the set-ups that would cut a question short.
//!
//! [`CLIENTS`] holds all that differs between clients. An [`Entry`] is askback's part of a
//! [`Config`], which edits JSON and TOML in place, and [`ConfigFile`] gets it safely to disk.

mod config;
mod entry;
mod file;
mod json;
mod places;
mod table;
#[cfg(test)]
mod tests;
mod toml;

pub use config::{Config, ConfigError};
pub use entry::{Entry, Setup, Waits};
pub use file::ConfigFile;
pub use places::{Os, Places};
pub use table::{CLIENTS, Client};
