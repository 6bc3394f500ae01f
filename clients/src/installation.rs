//! askback in one client: its entry, its permission, and the record of what was added for them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::config::Addition;
use crate::hooks::{HOOK_COMMAND, HOOKS_FILE, Hook};
use crate::permission::{ASK_TOOL, AWAIT_TOOL};
use crate::places::Root;
use crate::{Client, Config, ConfigError, ConfigFile, Entry, Places, Setup};

pub struct Installation<'a> {
    pub client: &'static Client,
    /// The config that lists the servers.
    pub path: &'a Path,
    pub places: &'a Places,
}

/// A file that was, or would be, edited.
pub struct FileEdit {
    pub path: PathBuf,
    pub config: Config,
}

#[derive(Debug, thiserror::Error)]
#[error("{} was left as it is: {cause}", path.display())]
pub struct FileError {
    pub path: PathBuf,
    pub cause: ConfigError,
}

/// For each config that lists askback, what was added to which file, oldest first.
type Record = BTreeMap<PathBuf, Vec<(PathBuf, Addition)>>;

fn at<T>(path: &Path, result: Result<T, impl Into<ConfigError>>) -> Result<T, FileError> {
    result.map_err(|cause| FileError { path: path.to_owned(), cause: cause.into() })
}

/// The config at `path`, which joins `files` unless it is among them.
fn opened<'a>(
    files: &'a mut Vec<(PathBuf, ConfigFile)>,
    path: &Path,
    open: impl Fn(&Path) -> Result<ConfigFile, ConfigError>,
) -> Result<&'a mut Config, FileError> {
    let position = match files.iter().position(|(known, _)| known == path) {
        Some(position) => position,
        None => {
            files.push((path.to_owned(), at(path, open(path))?));
            files.len() - 1
        }
    };
    Ok(&mut files[position].1.config)
}

impl Installation<'_> {
    /// Nothing is written unless every file can be read and edited.
    pub fn install(&self, setup: &Setup<'_>) -> Result<Vec<FileEdit>, FileError> {
        let files = self.edited(setup, |path| ConfigFile::open(self.client, path))?;
        let (mut record, mut edits) = (self.record(), Vec::new());
        for (path, file) in files {
            if at(&path, file.save())? {
                let created = file.is_new().then_some(Addition::File);
                let additions = created.into_iter().chain(file.config.additions.iter().cloned());
                let noted = record.entry(self.path.to_owned()).or_default();
                noted.extend(additions.map(|addition| (path.clone(), addition)));
                self.keep(&record)?;
                edits.push(FileEdit { path, config: file.config });
            }
        }
        Ok(edits)
    }

    /// What `install` would put into empty files.
    pub fn snippets(&self, setup: &Setup<'_>) -> Result<Vec<FileEdit>, FileError> {
        let files = self.edited(setup, |path| ConfigFile::empty(self.client, path))?;
        Ok(files.into_iter().map(|(path, file)| FileEdit { path, config: file.config }).collect())
    }

    pub fn uninstall(&self) -> Result<Vec<FileEdit>, FileError> {
        let mut record = self.record();
        let additions = record.remove(self.path).unwrap_or_default();
        let hooks_file = self.hooks_file();
        let mut paths = vec![self.path];
        // One that can't be read holds no hook that runs, and need not stand in the way.
        if self.hooks().is_ok_and(|hooks| !hooks.is_empty()) {
            paths.extend(hooks_file.as_deref().filter(|file| *file != self.path));
        }
        for (path, _) in &additions {
            if !paths.contains(&path.as_path()) {
                paths.push(path);
            }
        }
        let mut edits = Vec::new();
        for path in paths {
            let mut file = at(path, ConfigFile::open(self.client, path))?;
            if path == self.path {
                at(path, file.config.uninstall())?;
            }
            if Some(path) == hooks_file.as_deref() && file.config.hooks().is_ok() {
                at(path, file.config.uninstall_hooks())?;
            }
            let added = || additions.iter().filter(|(to, _)| to == path).map(|(_, added)| added);
            for addition in added().rev() {
                at(path, file.config.take_back(addition))?;
            }
            if at(path, file.save())? {
                if added().any(|addition| *addition == Addition::File) {
                    at(path, file.remove_if_empty())?;
                }
                edits.push(FileEdit { path: path.to_owned(), config: file.config });
            }
        }
        if !additions.is_empty() {
            self.keep(&record)?;
        }
        Ok(edits)
    }

    /// Whether the client runs this entry's asking tools without approval.
    pub fn is_allowed(&self, entry: &Entry) -> bool {
        let Some(permission) = &self.client.permission else { return true };
        let configs = self.permission_configs();
        let is_allowed = |tool| configs.iter().any(|it| it.allows(permission, &entry.name, tool));
        !entry.asks || [ASK_TOOL, AWAIT_TOOL].into_iter().all(is_allowed)
    }

    /// Where this config's hooks are, for a client that has any.
    pub fn hooks_file(&self) -> Option<PathBuf> {
        if self.client.hooks.as_ref()?.has_own_file {
            return Some(self.path.with_file_name(HOOKS_FILE));
        }
        self.permission_files().into_iter().next()
    }

    /// The hooks that run askback.
    pub fn hooks(&self) -> Result<Vec<Hook>, ConfigError> {
        let Some(path) = self.hooks_file() else { return Ok(Vec::new()) };
        ConfigFile::open(self.client, &path)?.config.hooks()
    }

    /// The setting that keeps the client from running any hook, if it is set.
    pub fn hooks_off_switch(&self) -> Option<String> {
        let hooks = self.client.hooks.as_ref()?;
        self.permission_configs().iter().find_map(|config| config.hooks_off_switch(hooks))
    }

    /// When the client moves a call to the background, by its own settings and this environment.
    pub fn backgrounds_after(&self) -> Option<u64> {
        self.client.habits.backgrounds_after(|name| {
            let configs = self.permission_configs();
            let set = configs.iter().find_map(|config| config.tree.get(&["env", name]).ok()?);
            let set = set.map(|value| value.to_string().trim_matches('"').to_owned());
            set.or_else(|| (self.places.variable)(name)?.into_string().ok())
        })
    }

    fn edited(
        &self,
        setup: &Setup<'_>,
        open: impl Fn(&Path) -> Result<ConfigFile, ConfigError>,
    ) -> Result<Vec<(PathBuf, ConfigFile)>, FileError> {
        let mut file = at(self.path, open(self.path))?;
        at(self.path, file.config.install(setup, self.backgrounds_after()))?;
        let entries = at(self.path, file.config.entries(setup.dialog_seconds))?;
        let mut files = vec![(self.path.to_owned(), file)];

        if let (Some(permission), Some(path)) =
            (&self.client.permission, self.permission_files().first())
        {
            let config = opened(&mut files, path, &open)?;
            for entry in entries.iter().filter(|entry| entry.asks) {
                for tool in [ASK_TOOL, AWAIT_TOOL] {
                    if !config.allows(permission, &entry.name, tool) {
                        at(path, config.allow(&permission.rule, &entry.name, tool))?;
                    }
                }
            }
        }

        if let (Some(hooks), Some(path)) = (&self.client.hooks, self.hooks_file()) {
            let present = self.hooks().unwrap_or_default();
            // A hook gets the same settings file as the server that asks.
            let server = entries.iter().find(|entry| entry.asks).unwrap_or(&entries[0]);
            let mut words =
                [setup.program, HOOK_COMMAND, self.client.id].map(String::from).to_vec();
            words.extend_from_slice(&server.words[1..]);
            for event in hooks.events {
                if setup.hooks || present.iter().any(|hook| hook.event == event.name) {
                    let config = opened(&mut files, &path, &open)?;
                    at(&path, config.install_hook(hooks, event, &words, self.places.os))?;
                }
            }
        }
        Ok(files)
    }

    /// Where the client looks for this config's permissions. The first is the one to edit.
    fn permission_files(&self) -> Vec<PathBuf> {
        let own_files = self.client.files(self.places);
        let Some(files) = self.client.permission.as_ref().and_then(|it| it.files.as_ref()) else {
            return [vec![self.path.to_owned()], own_files].concat();
        };
        let user = self.places.files(files.user);
        if own_files.iter().any(|file| file == self.path) {
            return user;
        }
        files.project.iter().map(|file| self.path.with_file_name(file)).chain(user).collect()
    }

    fn permission_configs(&self) -> Vec<Config> {
        let open = |path: &PathBuf| Some(ConfigFile::open(self.client, path).ok()?.config);
        self.permission_files().iter().filter_map(open).collect()
    }

    fn record_path(&self) -> Option<PathBuf> {
        Some(self.places.folder(Root::Home)?.join(".local/state/askback/installed.json"))
    }

    /// Without one, `uninstall` removes the entry alone.
    fn record(&self) -> Record {
        let read = || serde_json::from_slice(&fs::read(self.record_path()?).ok()?).ok();
        read().unwrap_or_default()
    }

    fn keep(&self, record: &Record) -> Result<(), FileError> {
        let Some(path) = self.record_path() else { return Ok(()) };
        let write = || -> io::Result<()> {
            if record.is_empty() {
                return fs::remove_file(&path);
            }
            fs::create_dir_all(path.with_file_name(""))?;
            fs::write(&path, serde_json::to_vec_pretty(record)?)
        };
        at(&path, write())
    }
}
