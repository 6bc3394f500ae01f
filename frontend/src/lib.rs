//! The dialog's logic, as plain Rust that is tested natively. The `page` binary draws it.

pub mod dialog;
pub mod keys;
pub mod text;
pub mod words;
