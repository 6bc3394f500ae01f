//! The page's logic, as plain Rust that is tested natively. The `page` binary draws it.

pub mod cue;
pub mod dialog;
pub mod inbox;
pub mod keys;
pub mod slices;
pub mod stray;
pub mod text;
pub mod words;
