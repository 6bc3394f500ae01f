//! A client's config as a tree of keys, edited in place so that all else stays as it was typed.

use std::fmt;

use serde_json::Value;

use crate::additions::Addition;
use crate::client::{Client, Dialect};
use crate::json::Json;
use crate::toml::Toml;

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

pub struct Config {
    pub(crate) client: &'static Client,
    pub(crate) tree: Box<dyn Tree>,
    /// Each edit so far, in words.
    pub changes: Vec<String>,
    pub(crate) additions: Vec<Addition>,
    bom: &'static str,
}

impl Config {
    pub fn parse(client: &'static Client, text: &str) -> Result<Self, ConfigError> {
        Self::parse_as(client, client.dialect, text)
    }

    pub(crate) fn parse_as(
        client: &'static Client,
        dialect: Dialect,
        text: &str,
    ) -> Result<Self, ConfigError> {
        const BOM: &str = "\u{feff}";
        let (bom, text) = text.strip_prefix(BOM).map_or(("", text), |rest| (BOM, rest));
        let tree: Box<dyn Tree> = match dialect {
            Dialect::Toml => Box::new(Toml::parse(text)?),
            _ => Box::new(Json::parse(text)?),
        };
        Ok(Self { client, tree, changes: Vec::new(), additions: Vec::new(), bom })
    }
}

impl fmt::Display for Config {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.bom, self.tree)
    }
}
