//! What `install` added outside askback's own entry, noted so that `uninstall` takes back just that.

use serde_json::{Value, json};

use crate::config::{Addition, Config};
use crate::tree::{ConfigError, describe};

fn borrowed(keys: &[String]) -> Vec<&str> {
    keys.iter().map(String::as_str).collect()
}

impl Config {
    pub(crate) fn get(&self, keys: &[String]) -> Result<Option<Value>, ConfigError> {
        self.tree.get(&borrowed(keys))
    }

    /// Notes each container on the way to `keys`, and at them, that is yet to be made.
    pub(crate) fn note_containers(&mut self, keys: &[String]) -> Result<(), ConfigError> {
        for depth in 1..=keys.len() {
            if self.get(&keys[..depth])?.is_none() {
                self.additions.push(Addition::Container { keys: keys[..depth].to_vec() });
            }
        }
        Ok(())
    }

    pub(crate) fn add_item(&mut self, keys: Vec<String>, item: String) -> Result<(), ConfigError> {
        self.note_containers(&keys)?;
        self.include(&borrowed(&keys), &json!(item))?;
        self.changes.push(format!("{} now has \"{item}\"", keys.join(".")));
        self.additions.push(Addition::Item { keys, item });
        Ok(())
    }

    pub(crate) fn add_value(
        &mut self,
        keys: Vec<String>,
        value: String,
    ) -> Result<(), ConfigError> {
        if let (Some((key, parents)), None) = (keys.split_last(), self.get(&keys)?) {
            self.note_containers(parents)?;
            self.put(&borrowed(parents), key, json!(value))?;
            self.additions.push(Addition::Value { keys, value });
        }
        Ok(())
    }

    /// Puts an item into a list, unless it is there. Says whether it was missing.
    pub(crate) fn include(&mut self, keys: &[&str], item: &Value) -> Result<bool, ConfigError> {
        let (key, parents) = keys.split_last().expect("a list has a name");
        match self.tree.get(keys)? {
            Some(Value::Array(items)) if items.contains(item) => return Ok(false),
            Some(Value::Array(_)) => self.tree.push(keys, item)?,
            Some(_) => return Err(ConfigError::NotAList(describe(keys))),
            None => self.tree.set(parents, key, &json!([item]))?,
        }
        Ok(true)
    }

    /// What the user has changed or filled since then stays.
    pub(crate) fn take_back(&mut self, addition: &Addition) -> Result<(), ConfigError> {
        let (keys, added) = match addition {
            Addition::File => return Ok(()),
            Addition::Item { keys, item } => {
                if self.tree.pull(&borrowed(keys), &json!(item))? {
                    self.changes.push(format!("{} no longer has \"{item}\"", keys.join(".")));
                }
                return Ok(());
            }
            Addition::Container { keys } => (keys, vec![json!({}), json!([])]),
            Addition::Value { keys, value } => (keys, vec![json!(value)]),
        };
        if let (Some((key, parents)), Some(value)) = (keys.split_last(), self.get(keys)?)
            && added.contains(&value)
        {
            self.tree.remove(&borrowed(parents), key)?;
            if value.is_string() {
                self.changes.push(format!("{} is gone", keys.join(".")));
            }
        }
        Ok(())
    }
}
