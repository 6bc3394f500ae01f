//! Tells generated characters from words and identifiers.
//!
//! Entropy can't: a long identifier has as much as a short key. What differs is how often a
//! character is followed by one that no word would put there.

use crate::rules::PAIRS;
use crate::text::{between_signs, has_digit, has_lowercase, has_uppercase};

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
    let mut runs = between_signs(text);
    (text.len() >= 8 && oddness(text) >= 42)
        || is_uuid(text)
        || runs.any(|run| run.len() >= 12 && (is_hex(run) || oddness(run) >= 45))
}

/// Whether `text` is generated from both cases, as keys are and hashes and most ids are not.
pub fn is_key_like(text: &str) -> bool {
    let enough = if has_digit(text) { 50 } else { 62 };
    has_lowercase(text) && has_uppercase(text) && oddness(text) >= enough
}

/// Whether `text` is drawn throughout, signs and all. Such a text is no word, code or template,
/// whichever of their marks it happens to hold.
pub fn is_scrambled(text: &str) -> bool {
    text.len() >= 8 && evidence(text) >= 8 + text.len() as i32 / 2
}

/// By how many bits a generator is likelier to have written `text` than a person or a program is.
/// Each generated character adds about three, and each of code or prose takes about two away.
pub fn evidence(text: &str) -> i32 {
    let (mut written, mut kinds, mut last) = (0, 0, 0);
    for byte in text.bytes() {
        let index = usize::from(byte.wrapping_sub(b' '));
        let Some(kind) = KINDS.get(index) else { return 0 };
        written += i32::from(BITS[last][index]);
        (kinds, last) = (kinds | kind, index);
    }
    written - DRAWN_QUARTER_BITS[usize::from(kinds)] * text.len() as i32 / 4
}

/// How many bits `second` costs after `first` in real source. The table has ASCII only.
pub fn surprise(first: u8, second: u8) -> u8 {
    let index = |byte: u8| usize::from(byte.wrapping_sub(b' '));
    BITS.get(index(first)).and_then(|row| row.get(index(second))).map_or(8, |bits| *bits)
}

/// For each printable character, how many bits each that follows it costs in real source.
static BITS: [[u8; 95]; 95] = {
    let (mut bits, mut at) = ([[0; 95]; 95], 0);
    while at < 95 * 95 {
        let digit = PAIRS.as_bytes()[at / 95 * (PAIRS.len() / 95) + at % 95];
        bits[at / 95][at % 95] = if digit > b'9' { digit - b'a' + 10 } else { digit - b'0' };
        at += 1;
    }
    bits
};

/// A bit each for small letters, capitals, and the signs that no key has.
static KINDS: [u8; 95] = {
    let (mut kinds, mut at) = ([0; 95], 0);
    while at < 95 {
        kinds[at] = match at as u8 + b' ' {
            b'a'..=b'z' => 1,
            b'A'..=b'Z' => 2,
            b'0'..=b'9' | b'+' | b'/' | b'=' | b'-' | b'_' => 0,
            _ => 4,
        };
        at += 1;
    }
    kinds
};

/// What a character costs when it is drawn from digits and those kinds: alphabets of 40 to 90.
const DRAWN_QUARTER_BITS: [i32; 8] = [21, 21, 21, 24, 23, 23, 23, 26];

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
