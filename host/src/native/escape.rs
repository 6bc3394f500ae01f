//! zenity prints its text only for the accepting button, so Esc would lose a reply. In GTK 3 a
//! style sheet can bind that key. This one has it name a signal that doesn't exist, which GTK reports
//! on stderr, and then press the button: the text is printed, and the report says that it was no send.

use std::path::{Path, PathBuf};
use std::{fs, io};

use tempfile::TempDir;

pub const SIGNAL: &str = "askback-escape";

const GTK: &str = "gtk-3.0";
const STYLE: &str = "gtk.css";

/// A folder for `XDG_CONFIG_HOME`, with links to all of the person's own configuration.
pub fn configuration() -> io::Result<TempDir> {
    let named =
        std::env::var_os("XDG_CONFIG_HOME").map(PathBuf::from).filter(|it| it.is_absolute());
    let own = named.or_else(|| Some(std::env::home_dir()?.join(".config"))).unwrap_or_default();
    let folder = tempfile::Builder::new().prefix("askback-").tempdir()?;
    let gtk = folder.path().join(GTK);
    fs::create_dir(&gtk)?;
    link_all(&own, folder.path());
    link_all(&own.join(GTK), &gtk);

    let mut style = String::new();
    if fs::rename(gtk.join(STYLE), gtk.join("askback-own.css")).is_ok() {
        style.push_str("@import url(\"askback-own.css\");\n");
    }
    style.push_str(&format!(
        "@binding-set askback {{ bind \"Escape\" {{ \"{SIGNAL}\" () \"activate-default\" () }}; }}\n\
         dialog {{ -gtk-key-bindings: askback; }}\n"
    ));
    // Never through a link, which would lead to the person's own file.
    io::Write::write_all(&mut fs::File::create_new(gtk.join(STYLE))?, style.as_bytes())?;
    Ok(folder)
}

/// What is there already stays.
fn link_all(from: &Path, to: &Path) {
    for entry in fs::read_dir(from).into_iter().flatten().flatten() {
        #[cfg(unix)]
        let link = std::os::unix::fs::symlink;
        #[cfg(windows)]
        let link = std::os::windows::fs::symlink_file;
        _ = link(entry.path(), to.join(entry.file_name()));
    }
}
