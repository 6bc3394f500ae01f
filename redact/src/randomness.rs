//! Tells generated characters from words and identifiers.
//!
//! Entropy can't: a long identifier has as much as a short key. What differs is how often a
//! character is followed by one that no word would put there.

use crate::text::{has_digit, has_lowercase, has_uppercase, is_digits};

/// For each letter, those that commonly follow it in English words and in identifiers.
const FOLLOWERS: [&str; 26] = [
    "bcdfgiklmnprstuvwxy", // a
    "aeiloruy",            // b
    "acehiklortu",         // c
    "abdeiorsu",           // d
    "acdeflmnpqrstvwxy",   // e
    "aefilortu",           // f
    "aehilnorsu",          // g
    "aeiotu",              // h
    "abcdefglmnoprstvxz",  // i
    "eos",                 // j
    "eis",                 // k
    "adeilostuy",          // l
    "abeimopsu",           // m
    "acdefgiknostuvy",     // n
    "abcdfgiklmnoprstuvw", // o
    "aehiloprstu",         // p
    "u",                   // q
    "acdegikmnorstuvy",    // r
    "acehikopstuwy",       // s
    "acehiloprstuy",       // t
    "abcdefilmnprst",      // u
    "aeio",                // v
    "aehinor",             // w
    "ept",                 // x
    "nopst",               // y
    "e",                   // z
];

const FOLLOWS: [u32; 26] = {
    let mut masks = [0; 26];
    let mut letter = 0;
    while letter < 26 {
        let mut rest = FOLLOWERS[letter].as_bytes();
        while let [next, tail @ ..] = rest {
            masks[letter] |= 1 << (*next - b'a');
            rest = tail;
        }
        letter += 1;
    }
    masks
};

/// Whether `text` is generated, or has a long generated part.
pub fn is_random(text: &str) -> bool {
    let mut runs = text.split(|c: char| !c.is_ascii_alphanumeric());
    (text.len() >= 8 && oddness(text) >= 42)
        || is_uuid(text)
        || runs.any(|run| run.len() >= 12 && (is_hex(run) || oddness(run) >= 45))
}

/// Whether `text` is generated from both cases, as keys are and hashes and most ids are not.
pub fn is_key_like(text: &str) -> bool {
    let enough = if has_digit(text) { 50 } else { 62 };
    has_lowercase(text) && has_uppercase(text) && oddness(text) >= enough
}

pub fn is_hex(text: &str) -> bool {
    let digits = text.strip_prefix("0x").unwrap_or(text);
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_hexdigit())
}

pub fn is_uuid(text: &str) -> bool {
    text.len() == 36
        && text
            .split('-')
            .map(|part| is_hex(part).then_some(part.len()))
            .eq([8, 4, 4, 4, 12].map(Some))
}

/// The percentage of neighbouring characters that words don't have: about 80 for generated text,
/// and under 25 for identifiers.
pub fn oddness(text: &str) -> usize {
    if is_digits(text) {
        return 0;
    }
    let bytes = text.as_bytes();
    let (mut odd, mut pairs) = (0, 0);
    for (at, pair) in bytes.windows(2).enumerate() {
        let (first, second) = (pair[0], pair[1]);
        let is_odd = match (first, second) {
            (b'0'..=b'9', b'0'..=b'9') => continue,
            // The turn of camelCase is natural if a word follows it.
            (b'a'..=b'z', b'A'..=b'Z') => !bytes
                .get(at + 2)
                .is_some_and(|third| third.is_ascii_lowercase() && follows(second, *third)),
            (b'A'..=b'Z', b'a'..=b'z') if at > 0 && bytes[at - 1].is_ascii_uppercase() => true,
            _ if first.is_ascii_alphabetic() && second.is_ascii_alphabetic() => {
                !follows(first, second)
            }
            _ if first.is_ascii_alphanumeric() && second.is_ascii_alphanumeric() => true,
            _ => continue,
        };
        odd += usize::from(is_odd);
        pairs += 1;
    }
    100 * odd / pairs.max(4)
}

fn follows(first: u8, second: u8) -> bool {
    let index = |letter: u8| letter.to_ascii_lowercase() - b'a';
    FOLLOWS[usize::from(index(first))] >> index(second) & 1 == 1
}
