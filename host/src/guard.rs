//! The secret guard: finds credentials in a reply and its files before they go to the agent.

use askback_redact::{Class, Patch};
use askback_wire::{Comment, Secret};

use crate::attachments::Upload;
use crate::fingerprints::Fingerprints;

/// How many findings are described to the person. The rest are counted.
const LISTED: usize = 20;

/// Personal data is left out: people mean to send the addresses and numbers that they type.
fn credentials(bytes: &[u8], known: &Fingerprints) -> Vec<Patch> {
    askback_redact::find_in_bytes(bytes, |text| {
        let mut findings = askback_redact::find_with(text, &known.found_in(text));
        findings.retain(|finding| finding.class == Class::Credential);
        findings
    })
}

pub fn masked(text: &str, known: &Fingerprints) -> String {
    let patches = credentials(text.as_bytes(), known);
    String::from_utf8_lossy(&askback_redact::mask_bytes(text.as_bytes(), &patches)).into_owned()
}

fn in_file(file: &Upload, known: &Fingerprints) -> Vec<Patch> {
    if !askback_redact::is_mostly_text(&file.bytes) {
        return Vec::new();
    }
    credentials(&file.bytes, known)
}

/// The first few credentials in a reply and its files, and how many there are in all.
pub fn inspect(text: &str, files: &[Upload], known: &Fingerprints) -> (Vec<Secret>, usize) {
    let in_text = credentials(text.as_bytes(), known);
    let in_files = files.iter().map(|file| (Some(&file.name), in_file(file, known)));
    let (mut listed, mut total) = (Vec::new(), 0);
    for (file, patches) in std::iter::once((None, in_text)).chain(in_files) {
        total += patches.len();
        let room = LISTED - listed.len();
        listed.extend(patches.into_iter().take(room).map(|patch| Secret {
            kind: patch.kind.to_owned(),
            line: patch.line,
            hint: hint(&patch.value),
            file: file.cloned(),
        }));
    }
    (listed, total)
}

/// Each kind once, in alphabetical order.
pub fn kinds(found: &[Secret]) -> Vec<&str> {
    let mut kinds = Vec::from_iter(found.iter().map(|secret| secret.kind.as_str()));
    kinds.sort_unstable();
    kinds.dedup();
    kinds
}

/// A quarter of the value at most, since the warning may be on a shared screen.
fn hint(value: &str) -> String {
    let shown = (value.chars().count() / 4).min(8);
    value.chars().take(shown).chain("••••".chars()).collect()
}

/// Its quote and heading are the agent's words, but a script's diff has not been to any model.
pub fn mask_comment(Comment { passage, text, .. }: &mut Comment, known: &Fingerprints) {
    for text in [text, &mut passage.quote, &mut passage.heading] {
        *text = masked(text, known);
    }
}

/// Changes no other byte.
pub fn mask_file(file: &mut Upload, known: &Fingerprints) {
    let patches = in_file(file, known);
    if !patches.is_empty() {
        file.bytes = askback_redact::mask_bytes(&file.bytes, &patches);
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
