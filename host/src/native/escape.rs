//! zenity prints its text only when it is accepted or times out, so Esc would lose a reply. Each
//! version has its own way around that.
//!
//! In zenity 3, a GTK style sheet binds the key. It names a signal that doesn't exist, which GTK
//! reports on stderr, and then presses the accepting button. In zenity 4, the window's layout is
//! replaced by one in which Esc, Cancel and closing all pass for the timeout.

use std::path::{Path, PathBuf};
use std::{fs, io};

use tempfile::TempDir;

pub const SIGNAL: &str = "askback-escape";

const GTK: &str = "gtk-3.0";
const STYLE: &str = "gtk.css";

/// The versions whose widgets `reply.ui` is known to fit. In any other it could end the dialog.
const WITH_LAYOUT: [&str; 3] = ["4.0.", "4.1.", "4.2."];

/// Files that zenity must find while it runs, and the variable that leads it to them.
pub struct Arrangement {
    pub variable: (&'static str, String),
    _folder: TempDir,
}

/// `cancel` is one of askback's own words, since it goes into the layout as it is.
pub fn arrange(version: &str, cancel: &str) -> io::Result<Arrangement> {
    let folder = tempfile::Builder::new().prefix("askback-").tempdir()?;
    let variable = if WITH_LAYOUT.iter().any(|known| version.starts_with(known)) {
        let layout = folder.path().join("reply.ui");
        fs::write(&layout, include_str!("reply.ui").replace("{cancel}", cancel))?;
        ("G_RESOURCE_OVERLAYS", format!("/org/gnome/Zenity/zenity.ui={}", layout.display()))
    } else {
        configure(folder.path())?;
        ("XDG_CONFIG_HOME", folder.path().display().to_string())
    };
    Ok(Arrangement { variable, _folder: folder })
}

/// Fills `folder` with the style sheet, and with links to all of the person's own configuration.
fn configure(folder: &Path) -> io::Result<()> {
    let named =
        std::env::var_os("XDG_CONFIG_HOME").map(PathBuf::from).filter(|it| it.is_absolute());
    let own = named.or_else(|| Some(std::env::home_dir()?.join(".config"))).unwrap_or_default();
    let gtk = folder.join(GTK);
    fs::create_dir(&gtk)?;
    link_all(&own, folder);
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
    io::Write::write_all(&mut fs::File::create_new(gtk.join(STYLE))?, style.as_bytes())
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
