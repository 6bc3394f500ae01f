//! What the host and the sandbox's guests share. Nothing here parses Markdown.

pub mod blank;
pub mod diagram;
pub mod document;
pub mod exchange;
pub mod invisible;
pub mod revision;
pub mod scan;
pub mod token;
pub mod verbatim;
