//! A client's config as a tree of keys, edited in place so that all else stays as it was typed.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::client::{Client, Dialect};
use crate::json::Json;
use crate::toml::Toml;
use crate::tree::{ConfigError, Tree};

pub struct Config {
    pub(crate) client: &'static Client,
    pub(crate) tree: Box<dyn Tree>,
    /// Each edit so far, in words.
    pub changes: Vec<String>,
    pub(crate) additions: Vec<Addition>,
    bom: &'static str,
}

/// Something that `install` added outside askback's own entry.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Addition {
    /// The config itself.
    File,
    /// A map or a list.
    Container {
        keys: Vec<String>,
    },
    Item {
        keys: Vec<String>,
        item: String,
    },
    Value {
        keys: Vec<String>,
        value: String,
    },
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
        let (bom, text) = match text.strip_prefix(BOM) {
            Some(rest) => (BOM, rest),
            None => ("", text),
        };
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
