//! Folders that only the person can look into.

use std::path::{Path, PathBuf};
use std::{fs, io};

/// Where drafts, history and the inbox's sockets are. It follows from the home folder alone: a
/// variable that one client passes on and another strips would split them.
pub fn state_folder() -> Option<PathBuf> {
    let inside = if cfg!(windows) { r"AppData\Local\askback" } else { ".local/state/askback" };
    Some(std::env::home_dir().filter(|home| home.is_dir())?.join(inside))
}

/// Makes the folder if need be. One that belongs to somebody else is an error.
#[cfg(unix)]
pub fn make_private(folder: &Path) -> io::Result<()> {
    use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt};
    fs::DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
    let found = fs::metadata(folder)?;
    // In a folder that all can write to, another user could have put a link there.
    if [&found, &fs::symlink_metadata(folder)?]
        .iter()
        .any(|it| it.uid() != super::process::user_id())
    {
        return Err(io::Error::other(format!("{} belongs to another user", folder.display())));
    }
    if found.mode() & 0o077 != 0 {
        fs::set_permissions(folder, fs::Permissions::from_mode(0o700))?;
    }
    Ok(())
}

/// A profile's folders are private already.
#[cfg(not(unix))]
pub fn make_private(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)
}

/// Opens a file for writing, and makes it if need be.
pub fn private_file() -> fs::OpenOptions {
    let mut options = fs::File::options();
    options.create(true).write(true);
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options
}
