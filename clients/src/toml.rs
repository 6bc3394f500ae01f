//! TOML, which is Codex's format.

use std::fmt;

use serde_json::Value;
use toml_edit::{DocumentMut, Item, Table, TableLike};

use crate::tree::{ConfigError, Keys, Tree, describe};

pub(crate) struct Toml {
    document: DocumentMut,
    /// toml_edit ends every line with `\n` alone.
    crlf: bool,
}

impl Toml {
    pub fn parse(text: &str) -> Result<Self, ConfigError> {
        let document = text.parse().map_err(|error: toml_edit::TomlError| {
            let before = text.get(..error.span().map_or(0, |span| span.start)).unwrap_or_default();
            let line = before.matches('\n').count() + 1;
            let cause = format!("{} on line {line}", error.message().trim());
            ConfigError::Syntax { format: "TOML", cause }
        })?;
        Ok(Self {
            document,
            crlf: text.lines().next().is_some_and(|it| text[it.len()..].starts_with('\r')),
        })
    }

    /// The table at `keys`, created where it is missing.
    fn table(&mut self, keys: &Keys<'_>) -> Result<&mut dyn TableLike, ConfigError> {
        let mut item = self.document.as_item_mut();
        for depth in 0..=keys.len() {
            // What is written on one line, or with dotted keys, can have no [header] beneath it.
            let headed = item.as_table().is_some_and(|table| !table.is_dotted());
            let not_a_map = || ConfigError::NotAMap(describe(&keys[..depth]));
            let table = item.as_table_like_mut().ok_or_else(not_a_map)?;
            let Some(key) = keys.get(depth) else { return Ok(table) };
            item = table.entry(key).or_insert_with(|| {
                let mut child = Table::new();
                child.set_implicit(true);
                if headed { Item::Table(child) } else { child.into_inline_table().into() }
            });
        }
        unreachable!("the last round returns")
    }

    /// toml_edit gives a header all the comments above it, though they often close the section
    /// before. So they are handed to whatever follows `position`.
    fn keep_comments(&mut self, comments: &str, position: Option<isize>) {
        let mut next = None;
        each_header(self.document.as_table_mut(), &mut |table| {
            if table.position() > position && next.is_none_or(|next| table.position() < next) {
                next = Some(table.position());
            }
        });
        let Some(next) = next else {
            let trailing = self.document.trailing().as_str().unwrap_or_default();
            self.document.set_trailing(format!("{comments}{trailing}"));
            return;
        };
        each_header(self.document.as_table_mut(), &mut |table| {
            if table.position() == next {
                let above = format!("{comments}{}", above(table));
                table.decor_mut().set_prefix(above);
            }
        });
    }
}

impl Tree for Toml {
    fn get(&self, keys: &Keys<'_>) -> Result<Option<Value>, ConfigError> {
        let mut item = self.document.as_item();
        for (depth, key) in keys.iter().enumerate() {
            let not_a_map = || ConfigError::NotAMap(describe(&keys[..depth]));
            match item.as_table_like().ok_or_else(not_a_map)?.get(key) {
                Some(child) => item = child,
                None => return Ok(None),
            }
        }
        Ok(item.clone().into_value().ok().as_ref().map(to_json))
    }

    fn set(&mut self, parents: &Keys<'_>, key: &str, value: &Value) -> Result<(), ConfigError> {
        let mut value = from_json(value);
        let table = self.table(parents)?;
        match table.get_mut(key).and_then(Item::as_value_mut) {
            Some(old) => {
                *value.decor_mut() = old.decor().clone();
                *old = value;
            }
            None => {
                table.insert(key, value.into());
            }
        }
        Ok(())
    }

    fn push(&mut self, keys: &Keys<'_>, item: &Value) -> Result<(), ConfigError> {
        if let Some((key, parents)) = keys.split_last()
            && let Some(list) = self.table(parents)?.get_mut(key).and_then(Item::as_array_mut)
            && let Some(item) = item.as_str()
        {
            list.push(item);
        }
        Ok(())
    }

    fn pull(&mut self, keys: &Keys<'_>, item: &Value) -> Result<bool, ConfigError> {
        let Some((key, parents)) = keys.split_last() else { return Ok(false) };
        let list = self.table(parents)?.get_mut(key).and_then(Item::as_array_mut);
        let Some(list) = list else { return Ok(false) };
        let before = list.len();
        list.retain(|element| element.as_str().is_none_or(|element| item != element));
        Ok(list.len() < before)
    }

    fn remove(&mut self, parents: &Keys<'_>, key: &str) -> Result<(), ConfigError> {
        if let Some(Item::Table(table)) = self.table(parents)?.remove(key)
            && above(&table).contains('#')
        {
            self.keep_comments(&format!("{}\n", above(&table).trim_end()), table.position());
        }
        Ok(())
    }
}

impl fmt::Display for Toml {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = self.document.to_string();
        if self.crlf {
            return f.write_str(&text.replace("\r\n", "\n").replace('\n', "\r\n"));
        }
        f.write_str(&text)
    }
}

fn above(table: &Table) -> &str {
    table.decor().prefix().and_then(|prefix| prefix.as_str()).unwrap_or_default()
}

fn each_header(parent: &mut Table, visit: &mut dyn FnMut(&mut Table)) {
    for (_, item) in parent.iter_mut() {
        let tables = match item {
            Item::Table(table) => vec![table],
            Item::ArrayOfTables(tables) => tables.iter_mut().collect(),
            _ => continue,
        };
        for table in tables {
            visit(table);
            each_header(table, visit);
        }
    }
}

fn to_json(value: &toml_edit::Value) -> Value {
    use toml_edit::Value::*;
    match value {
        String(text) => text.value().as_str().into(),
        Integer(number) => (*number.value()).into(),
        Float(number) => (*number.value()).into(),
        Boolean(flag) => (*flag.value()).into(),
        Datetime(time) => time.value().to_string().into(),
        Array(items) => items.iter().map(to_json).collect(),
        InlineTable(table) => table.iter().map(|(key, value)| (key, to_json(value))).collect(),
    }
}

fn from_json(value: &Value) -> toml_edit::Value {
    match value {
        Value::String(text) => text.into(),
        Value::Array(items) => items.iter().map(from_json).collect(),
        other => other.as_i64().unwrap_or_default().into(),
    }
}
