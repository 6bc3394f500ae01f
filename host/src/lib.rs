//! askback's host. `docs/architecture.md` has the map and the invariants.

mod attachments;
mod browser;
mod cleaner;
pub mod cli;
mod desk;
mod guard;
mod input;
mod log;
mod mcp;
mod native;
mod preferences;
mod question;
mod queue;
mod sandbox;
mod settings;
mod system;
mod token;
mod web;
