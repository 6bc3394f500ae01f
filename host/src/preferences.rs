//! The one small file that remembers what the person chose in the page.

use std::io::{self, Write};
use std::path::PathBuf;

use askback_wire::{Language, Preferences};
use etcetera::BaseStrategy;

fn path() -> io::Result<PathBuf> {
    let base = etcetera::choose_base_strategy().map_err(io::Error::other)?;
    Ok(base.config_dir().join("askback").join("preferences.json"))
}

/// A missing or damaged file gives the defaults.
pub fn load() -> Preferences {
    let read = || -> Option<Preferences> {
        let text = crate::input::read(Some(&path().ok()?)).ok()?;
        serde_json::from_str(&text).ok()
    };
    let mut stored = read().unwrap_or_default();
    stored.window = stored.window.filter(|window| window.is_usable());
    stored
}

/// The language for a dialog that has no browser to ask. What the person chose in a page wins.
pub fn language(defaults: Preferences) -> Language {
    let of_system = || Language::of_locale(&sys_locale::get_locale().unwrap_or_default());
    load().or(defaults).language.unwrap_or_else(of_system)
}

/// Reads the file again first, since other askback processes write it too.
pub fn remember(change: Preferences) -> io::Result<()> {
    let path = path()?;
    let path = path.canonicalize().unwrap_or(path);
    let folder = path.parent().ok_or(io::ErrorKind::NotFound)?;
    std::fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(&serde_json::to_vec_pretty(&change.or(load()))?)?;
    file.persist(path)?;
    Ok(())
}
