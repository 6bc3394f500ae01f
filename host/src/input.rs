//! Turns a file or standard input into text.

use std::borrow::Cow;
use std::io::{Read, stdin};
use std::path::Path;

use anyhow::Context;

/// The text of `file`, or of standard input when there is none or it is `-`.
pub fn read(file: Option<&Path>) -> anyhow::Result<String> {
    let (name, mut input) = open(file)?;
    let mut bytes = Vec::new();
    input.read_to_end(&mut bytes).with_context(|| format!("cannot read {name}"))?;
    decode(&bytes).map(Cow::into_owned).with_context(|| {
        format!("{name} is neither UTF-8 nor UTF-16 with a byte order mark; save it as UTF-8")
    })
}

/// The same as it was saved, after its name.
pub fn open(file: Option<&Path>) -> anyhow::Result<(String, Box<dyn Read + Send>)> {
    let Some(path) = file.filter(|path| *path != Path::new("-")) else {
        return Ok(("standard input".to_owned(), Box::new(stdin())));
    };
    let name = path.display().to_string();
    let file = std::fs::File::open(path).with_context(|| format!("cannot read {name}"))?;
    Ok((name, Box::new(file)))
}

/// The text in `bytes`, without its byte order mark, if they are UTF-8 or marked UTF-16.
pub fn decode(bytes: &[u8]) -> Option<Cow<'_, str>> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    (!malformed).then_some(text)
}

/// JavaScript writes half an emoji as a lone `\ud83d`, which is not Unicode. It becomes U+FFFD.
pub fn mend_surrogates(json: &mut [u8]) {
    let unit = |json: &[u8], at: usize| {
        let digits = json.get(at..at + 6)?.strip_prefix(b"\\u")?;
        u16::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()
    };
    let mut at = 0;
    while let Some(offset) = json.get(at..).and_then(|rest| memchr::memchr(b'\\', rest)) {
        at += offset;
        at += match unit(json, at) {
            Some(0xd800..0xdc00) if matches!(unit(json, at + 6), Some(0xdc00..0xe000)) => 12,
            Some(0xd800..0xe000) => {
                json[at..at + 6].copy_from_slice(b"\\ufffd");
                6
            }
            _ => 2,
        };
    }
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
