//! Files sent with a reply: kept in a private folder, under safe names, for a day.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use askback_wire::limits::KEPT_FOR;
use base64::prelude::{BASE64_STANDARD, Engine};
use etcetera::BaseStrategy;
use serde::{Deserialize, Serialize};

use crate::system;

const NAME_BYTES: usize = 120;

/// A file as the page sent it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Upload {
    pub name: String,
    pub mime_type: String,
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
}

#[derive(Clone, Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Attachment {
    /// What the person calls the file. Only `path` is made safe.
    pub name: String,
    pub mime_type: String,
    pub bytes: usize,
    pub path: String,
}

/// A picture that the page scaled for the model. The host looks at its signature and no further.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Picture {
    pub mime_type: String,
    pub base64: String,
}

impl Picture {
    pub fn new(bytes: &[u8]) -> Option<Picture> {
        let mime_type = match bytes {
            [0x89, b'P', b'N', b'G', ..] => "image/png",
            [0xff, 0xd8, 0xff, ..] => "image/jpeg",
            _ => return None,
        };
        Some(Picture { mime_type: mime_type.to_owned(), base64: BASE64_STANDARD.encode(bytes) })
    }
}

fn root() -> io::Result<PathBuf> {
    let base = etcetera::choose_base_strategy().map_err(io::Error::other)?;
    Ok(base.cache_dir().join("askback").join("attachments"))
}

/// Saves all of the files or none.
pub fn save(files: Vec<Upload>) -> io::Result<Vec<Attachment>> {
    if files.is_empty() {
        return Ok(Vec::new());
    }
    let root = root()?;
    let mut builder = tempfile::Builder::new();
    let mut options = fs::File::options();
    #[cfg(unix)]
    {
        use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};
        builder.permissions(fs::Permissions::from_mode(0o700));
        options.mode(0o600);
    }
    system::make_private(&root)?;
    let folder = builder.prefix("").rand_bytes(12).tempdir_in(root)?;
    options.write(true).create_new(true);

    let mut saved = Vec::new();
    for (index, file) in files.into_iter().enumerate() {
        let mut name = safe_name(&file.name);
        while folder.path().join(&name).exists() {
            name = format!("{}-{name}", index + 1);
        }
        let path = folder.path().join(&name);
        options.open(&path)?.write_all(&file.bytes)?;
        let path = path.to_string_lossy().into_owned();
        let mime_type = safe_mime_type(file.mime_type);
        let name = base_name(&file.name).chars().filter(|c| !c.is_control()).take(255).collect();
        saved.push(Attachment { name, mime_type, bytes: file.bytes.len(), path });
    }
    _ = folder.keep();
    Ok(saved)
}

pub fn save_reply(text: &str) -> Option<String> {
    save_text("reply.txt", text)
}

/// Saves words that are too long for where they are going, and gives the file's path.
pub fn save_text(name: &str, text: &str) -> Option<String> {
    let file = Upload { name: name.to_owned(), mime_type: String::new(), bytes: text.into() };
    match save(vec![file]) {
        Ok(mut saved) => saved.pop().map(|file| file.path),
        Err(error) => {
            tracing::warn!(%error, "a long text could not be saved");
            None
        }
    }
}

fn base_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or_default()
}

/// A name that is one path component on every system, and one plain word to a shell.
fn safe_name(name: &str) -> String {
    let plain = |c: char| if c.is_alphanumeric() || "._-".contains(c) { c } else { '_' };
    let name: String = base_name(name).chars().map(plain).collect();
    // The end of a long name is kept, because the extension is there.
    let name = &name[name.ceil_char_boundary(name.len().saturating_sub(NAME_BYTES))..];
    let name = name.trim_end_matches('.');

    let stem = name.split('.').next().unwrap_or_default().to_ascii_lowercase();
    let device = stem.trim_end_matches(|c: char| c.is_numeric());
    let is_device = ["con", "prn", "aux", "nul", "com", "lpt"].contains(&device);
    if stem.is_empty() || stem.starts_with('-') || is_device {
        format!("file{name}")
    } else {
        name.to_owned()
    }
}

fn safe_mime_type(claimed: String) -> String {
    let plain = claimed.bytes().all(|b| b.is_ascii_alphanumeric() || b"/.+-_".contains(&b));
    let fits = plain && claimed.contains('/') && claimed.len() < 128;
    if fits { claimed } else { "application/octet-stream".to_owned() }
}

/// Clears the old files of every askback process.
pub fn sweep_now() {
    _ = root().and_then(|root| sweep(&root, SystemTime::now()));
}

fn sweep(root: &Path, now: SystemTime) -> io::Result<()> {
    for folder in fs::read_dir(root)?.flatten() {
        let written = folder.metadata().and_then(|metadata| metadata.modified());
        if written.is_ok_and(|written| written + KEPT_FOR < now) {
            _ = fs::remove_dir_all(folder.path());
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_safe_and_still_recognisable() {
        for (given, expected) in [
            ("截图 1.png", "截图_1.png"),
            ("../../etc/passwd", "passwd"),
            ("C:\\a\\b.txt", "b.txt"),
            ("$(rm x);`y`\n.sh", "__rm_x___y__.sh"),
            ("..", "file"),
            (".env", "file.env"),
            ("-rf", "file-rf"),
            ("COM1.txt", "fileCOM1.txt"),
            ("a\u{202e}gnp.exe", "a_gnp.exe"),
        ] {
            assert_eq!(safe_name(given), expected);
        }
        assert_eq!(safe_name(&format!("{}.png", "长".repeat(300))), "长".repeat(38) + ".png");
    }

    #[test]
    fn files_are_cleared_after_a_day_and_not_before() {
        let root = tempfile::tempdir().unwrap();
        let folder = root.path().join("reply");
        fs::create_dir(&folder).unwrap();
        fs::write(folder.join("a.txt"), "a").unwrap();
        let after = |hours: u64| SystemTime::now() + std::time::Duration::from_secs(hours * 3600);
        sweep(root.path(), after(23)).unwrap();
        assert!(folder.exists());
        sweep(root.path(), after(25)).unwrap();
        assert!(!folder.exists());
    }
}
