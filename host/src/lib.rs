//! askback's host. `docs/architecture.md` has the map and the invariants.

mod asker;
mod attachments;
mod browser;
mod changes;
mod cleaner;
pub mod cli;
mod daemon;
mod desk;
mod fingerprints;
mod guard;
mod hook;
mod inbox;
mod input;
mod link;
mod log;
mod mcp;
mod native;
mod preferences;
mod question;
mod reply;
mod revision;
mod sandbox;
mod settings;
mod store;
mod system;
mod token;
mod web;
