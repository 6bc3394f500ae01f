//! Who asks, and from where. All of it is as the asker tells it.

use std::fs;
use std::io::Read;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::sandbox::mark_invisible;
use crate::system;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    pub client: String,
    /// The project's folder.
    pub path: String,
    pub branch: String,
    pub machine: String,
}

impl Origin {
    /// `project` is the folder that the request names, if it names one.
    pub fn here(client: &str, project: Option<&str>) -> Origin {
        // Claude Code names the project; most other clients start a server inside it.
        let own = || std::env::var_os("CLAUDE_PROJECT_DIR").map(Into::into);
        let own = own().or_else(|| std::env::current_dir().ok()).unwrap_or_default();
        let path = project.map_or_else(|| own.to_string_lossy().into_owned(), str::to_owned);
        // A folder that a model names could be on a share that hangs, so only our own is read.
        let branch = if Path::new(&path) == own { branch(&own) } else { None };
        Origin {
            client: client.chars().take(200).collect(),
            path: path.chars().take(4096).collect(),
            branch: branch.unwrap_or_default(),
            machine: system::machine_name(),
        }
    }

    /// The parts of the path, last first.
    pub fn folders(&self) -> impl Iterator<Item = &str> {
        self.path.rsplit(['/', '\\']).filter(|part| !part.is_empty())
    }

    /// The client and the project, as far as they are known, fit to be shown.
    pub fn names(&self) -> Vec<String> {
        let mut names = vec![label(&self.client), self.project()];
        names.retain(|name| !name.is_empty());
        names
    }

    /// The last part of the path, fit to be shown.
    pub fn project(&self) -> String {
        label(self.folders().next().unwrap_or(&self.path))
    }
}

/// A name as one short line with nothing hidden.
pub fn label(name: &str) -> String {
    let line: String = name.chars().filter(|c| !c.is_control()).take(80).collect();
    mark_invisible(&line)
}

fn branch(project: &Path) -> Option<String> {
    let git = project.ancestors().map(|folder| folder.join(".git")).find(|git| git.exists())?;
    // In a worktree, `.git` is a file that names the real folder.
    let git = match first_line(&git) {
        Some(line) => git.with_file_name("").join(line.strip_prefix("gitdir: ")?),
        None => git,
    };
    Some(first_line(&git.join("HEAD"))?.strip_prefix("ref: refs/heads/")?.to_owned())
}

fn first_line(path: &Path) -> Option<String> {
    // Opening a named pipe would block.
    if !path.is_file() {
        return None;
    }
    let mut text = String::new();
    fs::File::open(path).ok()?.take(4096).read_to_string(&mut text).ok()?;
    text.lines().next().map(str::to_owned)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_branch_is_read_in_a_repository_and_in_its_worktree() {
        let root = tempfile::tempdir().unwrap();
        let write = |file: &str, text: &str| {
            let path = root.path().join(file);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        };
        write("shop/.git/HEAD", "ref: refs/heads/main\n");
        write("shop/.git/worktrees/two/HEAD", "ref: refs/heads/fix/cart\r\n");
        write("two/.git", "gitdir: ../shop/.git/worktrees/two\n");
        write("detached/.git/HEAD", "0123abcd\n");
        let of = |folder| branch(&root.path().join(folder));
        assert_eq!(of("shop/src/deep").as_deref(), Some("main"));
        assert_eq!(of("two").as_deref(), Some("fix/cart"));
        assert_eq!(of("detached"), None);
    }
}
