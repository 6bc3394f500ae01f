//! The secret guard: finds credentials in a reply and its files before they go to the agent.

use std::borrow::Cow;

use askback_redact::{Class, Finding};
use askback_wire::Secret;

use crate::attachments::Upload;
use crate::fingerprints::Fingerprints;

/// How many findings are described to the person. The rest are counted.
const LISTED: usize = 20;

/// Personal data is left out: people mean to send the addresses and numbers that they type.
fn credentials(text: &str, known: &Fingerprints) -> Vec<Finding> {
    let mut findings = askback_redact::find_with(text, &known.found_in(text));
    findings.retain(|finding| finding.class == Class::Credential);
    findings
}

pub fn masked(text: &str, known: &Fingerprints) -> String {
    askback_redact::mask(text, &credentials(text, known))
}

/// The first few credentials in a reply and its files, and how many there are in all.
pub fn inspect(text: &str, files: &[Upload], known: &Fingerprints) -> (Vec<Secret>, usize) {
    let in_files =
        files.iter().filter_map(|file| Some((Some(&file.name), FileText::of(&file.bytes)?.text)));
    let (mut listed, mut total) = (Vec::new(), 0);
    for (file, text) in std::iter::once((None, Cow::from(text))).chain(in_files) {
        let findings = credentials(&text, known);
        total += findings.len();
        let room = LISTED - listed.len();
        listed.extend(findings.into_iter().take(room).map(|finding| Secret {
            kind: finding.kind.to_owned(),
            line: memchr::memchr_iter(b'\n', &text.as_bytes()[..finding.range.start]).count() + 1,
            hint: hint(&text[finding.range]),
            file: file.cloned(),
        }));
    }
    (listed, total)
}

/// A quarter of the value at most, since the warning may be on a shared screen.
fn hint(value: &str) -> String {
    let shown = (value.chars().count() / 4).min(8);
    value.chars().take(shown).chain("••••".chars()).collect()
}

/// Leaves a file without credentials as it is, byte for byte.
pub fn mask_file(file: &mut Upload, known: &Fingerprints) {
    let Some(FileText { text, bytewise }) = FileText::of(&file.bytes) else { return };
    let findings = credentials(&text, known);
    if !findings.is_empty() {
        let masked = askback_redact::mask(&text, &findings);
        file.bytes = match bytewise {
            true => encoding_rs::mem::encode_latin1_lossy(&masked).into_owned(),
            false => masked.into_bytes(),
        };
    }
}

struct FileText<'a> {
    text: Cow<'a, str>,
    /// Each byte was read as one character. Credentials are ASCII in every legacy encoding.
    bytewise: bool,
}

impl FileText<'_> {
    fn of(bytes: &[u8]) -> Option<FileText<'_>> {
        match crate::input::decode(bytes) {
            Some(text) => Some(FileText { text, bytewise: false }),
            None if bytes.contains(&0) => None,
            None => Some(FileText { text: encoding_rs::mem::decode_latin1(bytes), bytewise: true }),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const KEY: &str = "configured-key-0123";

    fn upload(bytes: Vec<u8>) -> Upload {
        Upload { name: "a.txt".into(), mime_type: String::new(), bytes }
    }

    #[test]
    fn a_key_is_found_in_any_text_encoding() {
        let text = format!("\u{feff}one\r\nuse {KEY}\r\n");
        let utf16 = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let legacy = [b"caf\xe9\nuse ", KEY.as_bytes()].concat();
        for bytes in [text.into_bytes(), utf16, legacy] {
            let (found, total) = inspect("", &[upload(bytes)], &Fingerprints::of(&[KEY]));
            assert_eq!((total, found[0].line, found[0].file.as_deref()), (1, 2, Some("a.txt")));
            assert_eq!(found[0].hint, "conf••••");
        }
    }

    #[test]
    fn masking_keeps_the_other_bytes() {
        let mut file = upload([b"caf\xe9 a@example.org ", KEY.as_bytes()].concat());
        mask_file(&mut file, &Fingerprints::of(&[KEY]));
        assert_eq!(file.bytes, b"caf\xe9 a@example.org [REDACTED]");
    }
}
