//! A config on disk. It is replaced whole or not at all, and stays the same file to its owner.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{fs, str};

use crate::client::Dialect;
use crate::hooks::HOOKS_FILE;
use crate::{Client, Config, ConfigError};

pub struct ConfigFile {
    pub config: Config,
    path: PathBuf,
    /// `None` if there was no file.
    read: Option<Vec<u8>>,
    /// The config as it prints before any edit, which need not be byte for byte what was read.
    unedited: String,
}

impl ConfigFile {
    /// A file that doesn't exist is an empty config.
    pub fn open(client: &'static Client, path: &Path) -> Result<Self, ConfigError> {
        Self::holding(client, path, read(path)?)
    }

    pub(crate) fn empty(client: &'static Client, path: &Path) -> Result<Self, ConfigError> {
        Self::holding(client, path, None)
    }

    fn holding(
        client: &'static Client,
        path: &Path,
        read: Option<Vec<u8>>,
    ) -> Result<Self, ConfigError> {
        let text = str::from_utf8(read.as_deref().unwrap_or_default());
        let dialect = if path.ends_with(HOOKS_FILE) { Dialect::Plain } else { client.dialect };
        let config = Config::parse_as(client, dialect, text.map_err(|_| ConfigError::Encoding)?)?;
        Ok(Self { unedited: config.to_string(), config, path: std::path::absolute(path)?, read })
    }

    pub(crate) fn is_new(&self) -> bool {
        self.read.is_none()
    }

    /// Where any symbolic links lead. Unlike canonicalize, this follows a link to a file that is
    /// yet to be made. Reading has already failed if the links go round in a circle.
    fn target(&self) -> PathBuf {
        let mut target = self.path.clone();
        while let Ok(link) = target.read_link() {
            target.pop();
            target.push(link);
        }
        target
    }

    pub(crate) fn remove_if_empty(&self) -> io::Result<()> {
        if self.config.to_string().chars().all(|c| c.is_whitespace() || "{}".contains(c)) {
            fs::remove_file(self.target())?;
        }
        Ok(())
    }

    /// Returns whether there was anything to write.
    pub fn save(&self) -> Result<bool, ConfigError> {
        let text = self.config.to_string();
        if text == self.unedited {
            return Ok(false);
        }
        let target = self.target();
        let folder = target.parent().unwrap_or(&target);
        fs::create_dir_all(folder)?;
        // This starts out private, which suits a new file that may come to hold keys.
        let mut replacement = tempfile::NamedTempFile::new_in(folder)?;
        if let Ok(original) = target.metadata() {
            if original.permissions().readonly() {
                return Err(ConfigError::ReadOnly);
            }
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                fchown(replacement.as_file(), Some(original.uid()), Some(original.gid()))?;
            }
            replacement.as_file().set_permissions(original.permissions())?;
        }
        replacement.write_all(text.as_bytes())?;
        replacement.as_file().sync_all()?;
        // Running clients rewrite their configs often.
        if read(&target)? != self.read {
            return Err(ConfigError::Changed);
        }
        replacement.persist(&target).map_err(|failure| failure.error)?;
        Ok(true)
    }
}

fn read(path: &Path) -> io::Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        read => read.map(Some),
    }
}
