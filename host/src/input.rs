//! Turns a file, standard input or an attachment into text.

use std::borrow::Cow;
use std::io::{Read, stdin};
use std::path::Path;

use anyhow::Context;

/// The text of `file`, or of standard input when there is none or it is `-`.
pub fn read(file: Option<&Path>) -> anyhow::Result<String> {
    Input::read(file)?.text().map(Cow::into_owned)
}

/// A file or standard input as it was saved.
pub struct Input {
    name: String,
    pub bytes: Vec<u8>,
}

impl Input {
    pub fn read(file: Option<&Path>) -> anyhow::Result<Input> {
        let (name, bytes) = match file.filter(|path| *path != Path::new("-")) {
            Some(path) => (path.display().to_string(), std::fs::read(path)),
            None => {
                let mut bytes = Vec::new();
                ("standard input".to_owned(), stdin().read_to_end(&mut bytes).map(|_| bytes))
            }
        };
        Ok(Input { bytes: bytes.with_context(|| format!("cannot read {name}"))?, name })
    }

    pub fn text(&self) -> anyhow::Result<Cow<'_, str>> {
        let name = &self.name;
        decode(&self.bytes).with_context(|| {
            format!("{name} is neither UTF-8 nor UTF-16 with a byte order mark; save it as UTF-8")
        })
    }
}

/// The text in `bytes`, without its byte order mark, if they are UTF-8 or marked UTF-16.
pub fn decode(bytes: &[u8]) -> Option<Cow<'_, str>> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    (!malformed).then_some(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marked_encodings_give_the_same_text() {
        let units = || "\u{feff}密码\r\n".encode_utf16();
        for bytes in [
            "密码\r\n".into(),
            "\u{feff}密码\r\n".into(),
            units().flat_map(u16::to_le_bytes).collect::<Vec<u8>>(),
            units().flat_map(u16::to_be_bytes).collect(),
        ] {
            assert_eq!(decode(&bytes).as_deref(), Some("密码\r\n"));
        }
    }

    #[test]
    fn other_encodings_are_refused() {
        assert_eq!(decode(b"caf\xe9"), None);
    }
}
