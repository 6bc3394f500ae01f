//! Named bytes in a few sections: private files, or memory where nothing may be stored.

use std::collections::HashMap;
use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::SystemTime;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::system;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Section {
    Drafts,
    /// The files of drafts.
    Files,
    History,
    /// The messages of the history, which a listing doesn't have to read.
    Messages,
}

pub enum Shelf {
    Folder(PathBuf),
    #[expect(private_interfaces, reason = "only the store's modules look inside")]
    Memory(HashMap<(Section, String), (Vec<u8>, SystemTime)>),
}

pub(super) struct Item {
    pub name: String,
    pub bytes: u64,
    pub written: SystemTime,
}

impl Section {
    fn folder(self) -> &'static str {
        match self {
            Section::Drafts => "drafts",
            Section::Files => "files",
            Section::History => "history",
            Section::Messages => "messages",
        }
    }
}

/// Names come from pages too, and must stay one part of a path.
fn checked(name: &str) -> io::Result<&str> {
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    if is_plain && (1..=64).contains(&name.len()) {
        Ok(name)
    } else {
        Err(io::ErrorKind::InvalidFilename.into())
    }
}

impl Shelf {
    pub(super) fn new(folder: Option<PathBuf>) -> Shelf {
        folder.map_or_else(|| Shelf::Memory(HashMap::new()), Shelf::Folder)
    }

    pub(super) fn read(&self, section: Section, name: &str) -> Option<Vec<u8>> {
        match self {
            Shelf::Folder(root) => {
                fs::read(root.join(section.folder()).join(checked(name).ok()?)).ok()
            }
            Shelf::Memory(items) => Some(items.get(&(section, name.to_owned()))?.0.clone()),
        }
    }

    pub(super) fn write(&mut self, section: Section, name: &str, bytes: Vec<u8>) -> io::Result<()> {
        let name = checked(name)?;
        match self {
            Shelf::Folder(root) => {
                let folder = root.join(section.folder());
                system::make_private(&folder)?;
                // One that a crash leaves behind has a plain name too, so it expires like the rest.
                let mut file = tempfile::Builder::new().prefix("_").tempfile_in(&folder)?;
                file.write_all(&bytes)?;
                file.persist(folder.join(name))?;
            }
            Shelf::Memory(items) => {
                items.insert((section, name.to_owned()), (bytes, SystemTime::now()));
            }
        }
        Ok(())
    }

    pub(super) fn remove(&mut self, section: Section, name: &str) -> io::Result<()> {
        match self {
            Shelf::Folder(root) => {
                match fs::remove_file(root.join(section.folder()).join(checked(name)?)) {
                    Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
                    result => result,
                }
            }
            Shelf::Memory(items) => {
                items.remove(&(section, name.to_owned()));
                Ok(())
            }
        }
    }

    /// Newest first.
    pub(super) fn list(&self, section: Section) -> Vec<Item> {
        let mut found: Vec<Item> = match self {
            Shelf::Folder(root) => {
                let item = |entry: fs::DirEntry| {
                    let (name, metadata) =
                        (entry.file_name().into_string().ok()?, entry.metadata().ok()?);
                    Some(Item { name, bytes: metadata.len(), written: metadata.modified().ok()? })
                };
                let entries = fs::read_dir(root.join(section.folder())).into_iter().flatten();
                entries.flatten().filter_map(item).collect()
            }
            Shelf::Memory(items) => (items.iter().filter(|((of, _), _)| *of == section))
                .map(|((_, name), (bytes, written))| Item {
                    name: name.clone(),
                    bytes: bytes.len() as u64,
                    written: *written,
                })
                .collect(),
        };
        found.sort_by_key(|item| std::cmp::Reverse(item.written));
        found
    }

    /// A damaged record counts as none, and stays until it expires.
    pub(super) fn record<T: DeserializeOwned>(&self, section: Section, name: &str) -> Option<T> {
        let is_being_written = name.starts_with('_');
        if is_being_written {
            return None;
        }
        serde_json::from_slice(&self.read(section, name)?).ok()
    }

    pub(super) fn put(
        &mut self,
        section: Section,
        name: &str,
        record: &impl Serialize,
    ) -> io::Result<()> {
        self.write(section, name, serde_json::to_vec(record)?)
    }
}
