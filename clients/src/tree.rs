//! What JSON and TOML have in common: a tree of keys, and the ways in which editing one fails.

use std::fmt;

use serde_json::Value;

/// None of these quotes the file, which may hold keys.
#[derive(Debug, thiserror::Error)]
pub enum ConfigError {
    #[error("it is not valid {format}: {cause}")]
    Syntax { format: &'static str, cause: String },
    #[error("it is not UTF-8, which is all that the client reads")]
    Encoding,
    #[error("{0} should be a map of names to values")]
    NotAMap(String),
    #[error("{0} should be a list")]
    NotAList(String),
    #[error("{0} is given twice")]
    Duplicate(String),
    #[error("it is read-only")]
    ReadOnly,
    #[error("another program changed it meanwhile")]
    Changed,
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

/// The keys that lead to a value, outermost first. In JSON, a number is a place in a list.
pub(crate) type Keys<'a> = [&'a str];

pub(crate) fn describe(keys: &Keys<'_>) -> String {
    if keys.is_empty() { "its top level".into() } else { format!("`{}`", keys.join(".")) }
}

/// A file format.
pub(crate) trait Tree: fmt::Display {
    fn get(&self, keys: &Keys<'_>) -> Result<Option<Value>, ConfigError>;
    /// Creates the maps in `parents` that are missing.
    fn set(&mut self, parents: &Keys<'_>, key: &str, value: &Value) -> Result<(), ConfigError>;
    /// Adds to a list, and keeps the comments inside it.
    fn push(&mut self, keys: &Keys<'_>, item: &Value) -> Result<(), ConfigError>;
    /// Takes an item out of a list. Says whether it was there.
    fn pull(&mut self, keys: &Keys<'_>, item: &Value) -> Result<bool, ConfigError>;
    fn remove(&mut self, parents: &Keys<'_>, key: &str) -> Result<(), ConfigError>;
}
