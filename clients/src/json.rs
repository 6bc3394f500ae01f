//! JSON with comments and trailing commas, as editors' settings are.

use std::fmt;

use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstInputValue, CstNode, CstObject, CstObjectProp, CstRootNode};
use serde_json::Value;

use crate::tree::{ConfigError, Keys, Tree, describe};

/// JavaScript writes half an emoji as a lone `\ud83d`, as in Claude Code's saved history, and the
/// parser refuses that. Such a file is parsed with these swaps, which printing undoes.
const SURROGATE_SWAPS: [(&str, &str); 2] = [(r"\ud", "\\/\u{fdd0}"), (r"\uD", "\\/\u{fdd1}")];

pub(crate) struct Json(CstRootNode);

impl Json {
    pub fn parse(text: &str) -> Result<Self, ConfigError> {
        // What no client reads must not look as if it had been set up.
        let options = ParseOptions {
            allow_comments: true,
            allow_trailing_commas: true,
            allow_loose_object_property_names: false,
            allow_missing_commas: false,
            allow_single_quoted_strings: false,
            allow_hexadecimal_numbers: false,
            allow_unary_plus_numbers: false,
            allow_bare_decimal_point_numbers: false,
            allow_non_finite_numbers: false,
            allow_extended_string_escapes: false,
        };
        let root = CstRootNode::parse(text, &options).or_else(|error| {
            let swapped =
                SURROGATE_SWAPS.iter().fold(text.to_owned(), |text, (a, b)| text.replace(a, b));
            CstRootNode::parse(&swapped, &options).map_err(|_| error)
        });
        root.map(Self)
            .map_err(|error| ConfigError::Syntax { format: "JSON", cause: error.to_string() })
    }

    /// The value at `keys`, where `null` counts as none.
    fn node(&self, keys: &Keys<'_>) -> Result<Option<CstNode>, ConfigError> {
        let mut node = self.0.value();
        for (depth, key) in keys.iter().enumerate() {
            let Some(parent) = node else { break };
            if let (Some(list), Ok(place)) = (parent.as_array(), key.parse::<usize>()) {
                node = list.elements().into_iter().nth(place);
                continue;
            }
            let map =
                parent.as_object().ok_or_else(|| ConfigError::NotAMap(describe(&keys[..depth])))?;
            let value = property(&map, key)?.and_then(|property| property.value());
            node = value.filter(|value| value.as_null_keyword().is_none());
        }
        Ok(node)
    }
}

/// Clients take the last of two equal keys and this parser the first, so neither is edited.
fn property(map: &CstObject, key: &str) -> Result<Option<CstObjectProp>, ConfigError> {
    let properties = map.properties().into_iter();
    let mut named = properties.filter(|it| it.decoded_name().is_some_and(|name| name == key));
    match (named.next(), named.next()) {
        (first, None) => Ok(first),
        _ => Err(ConfigError::Duplicate(describe(&[key]))),
    }
}

impl Tree for Json {
    fn get(&self, keys: &Keys<'_>) -> Result<Option<Value>, ConfigError> {
        Ok(self.node(keys)?.and_then(|node| node.to_serde_value()))
    }

    fn set(&mut self, parents: &Keys<'_>, key: &str, value: &Value) -> Result<(), ConfigError> {
        // After this, all that can stand where a map belongs is `null`.
        self.node(&[parents, &[key]].concat())?;
        let map = self.node(parents)?.and_then(|node| node.as_object()).unwrap_or_else(|| {
            let root = self.0.object_value_or_set();
            parents.iter().fold(root, |map, key| map.object_value_or_set(key))
        });
        if let Some(property) = map.get(key) {
            property.set_value(input(value));
        } else {
            map.append(key, input(value));
        }
        Ok(())
    }

    fn push(&mut self, keys: &Keys<'_>, item: &Value) -> Result<(), ConfigError> {
        let Some(list) = self.node(keys)?.and_then(|node| node.as_array()) else { return Ok(()) };
        if item.is_object() && !list.to_string().contains('\n') {
            // The parser would spread the list over lines for good. It writes a number as it is given.
            list.append(CstInputValue::Number(item.to_string()));
            *self = Json::parse(&self.to_string())?;
        } else {
            list.append(input(item));
        }
        Ok(())
    }

    fn pull(&mut self, keys: &Keys<'_>, item: &Value) -> Result<bool, ConfigError> {
        let Some(list) = self.node(keys)?.and_then(|node| node.as_array()) else {
            return Ok(false);
        };
        let is_item = |element: &CstNode| element.to_serde_value().is_some_and(|it| it == *item);
        let Some(element) = list.elements().into_iter().find(is_item) else { return Ok(false) };
        element.remove();
        Ok(true)
    }

    fn remove(&mut self, parents: &Keys<'_>, key: &str) -> Result<(), ConfigError> {
        if let Some(map) = self.node(parents)?.and_then(|node| node.as_object())
            && let Some(property) = property(&map, key)?
        {
            property.remove();
        }
        Ok(())
    }
}

impl fmt::Display for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(
            &SURROGATE_SWAPS.iter().fold(self.0.to_string(), |text, (a, b)| text.replace(b, a)),
        )
    }
}

fn input(value: &Value) -> CstInputValue {
    match value {
        Value::String(text) => text.as_str().into(),
        Value::Array(items) => CstInputValue::Array(items.iter().map(input).collect()),
        Value::Object(map) => CstInputValue::Object(
            map.iter().map(|(key, value)| (key.clone(), input(value))).collect(),
        ),
        other => CstInputValue::Number(other.to_string()),
    }
}
