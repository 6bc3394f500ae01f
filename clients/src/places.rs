//! The folders in which clients keep their configs, on each system.

use std::ffi::OsString;
use std::path::PathBuf;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Os {
    Linux,
    MacOs,
    Windows,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Root {
    Home,
    /// Where Electron apps keep their data.
    AppData,
    /// Windows only.
    LocalAppData,
    /// `~/.config`, even on macOS and Windows.
    XdgConfig,
    Zed,
    Devin,
    /// The folder that this variable names, if it is set.
    Variable(&'static str),
}

pub struct Places {
    pub os: Os,
    pub home: Option<PathBuf>,
    pub variable: fn(&str) -> Option<OsString>,
}

impl Places {
    pub fn current() -> Self {
        let os = match std::env::consts::OS {
            "windows" => Os::Windows,
            "macos" => Os::MacOs,
            _ => Os::Linux,
        };
        Self { os, home: std::env::home_dir(), variable: |name| std::env::var_os(name) }
    }

    /// Every place where a file may be. A folder named by a variable is the only one.
    pub(crate) fn files(&self, candidates: &[(Root, &str)]) -> Vec<PathBuf> {
        let mut files = Vec::new();
        for &(root, path) in candidates {
            if let Some(folder) = self.folder(root) {
                files.push(path.split('/').fold(folder, |folder, part| folder.join(part)));
                if matches!(root, Root::Variable(_)) {
                    break;
                }
            }
        }
        files
    }

    pub(crate) fn folder(&self, root: Root) -> Option<PathBuf> {
        let named = |name| (self.variable)(name).filter(|it| !it.is_empty()).map(PathBuf::from);
        let in_home = |path| Some(self.home.as_ref()?.join(path));
        let inside = |root, name| Some(self.folder(root)?.join(name));
        match (root, self.os) {
            (Root::Home, _) => self.home.clone(),
            (Root::Variable(name), _) => named(name),
            (Root::XdgConfig, _) | (Root::AppData, Os::Linux) => {
                named("XDG_CONFIG_HOME").or_else(|| in_home(".config"))
            }
            (Root::AppData, Os::MacOs) => in_home("Library/Application Support"),
            (Root::AppData, Os::Windows) => named("APPDATA").or_else(|| in_home("AppData/Roaming")),
            (Root::LocalAppData, Os::Windows) => named("LOCALAPPDATA"),
            (Root::LocalAppData, _) => None,
            (Root::Zed, Os::Linux) => inside(Root::XdgConfig, "zed"),
            (Root::Zed, Os::MacOs) => in_home(".config/zed"),
            (Root::Zed, Os::Windows) => inside(Root::AppData, "Zed"),
            (Root::Devin, Os::Windows) => inside(Root::AppData, "devin"),
            (Root::Devin, _) => inside(Root::XdgConfig, "devin"),
        }
    }
}
