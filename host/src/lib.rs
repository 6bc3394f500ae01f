//! askback's host. `docs/architecture.md` has the map and the invariants.

mod attachments;
pub mod browser;
pub mod cleaner;
pub mod cli;
mod desk;
mod guard;
pub mod input;
pub mod log;
mod mcp;
pub mod native;
mod preferences;
mod question;
mod queue;
pub mod sandbox;
pub mod settings;
pub mod system;
mod token;
mod web;
