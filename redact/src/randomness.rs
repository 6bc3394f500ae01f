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

/// What two neighbouring characters add to [`oddness`].
#[derive(Clone, Copy)]
struct Pair {
    /// Both are letters, or one is and the other is a digit.
    is_counted: bool,
    is_odd: bool,
    /// A capital, and a small letter that commonly follows it.
    opens_word: bool,
    /// What such an opening adds if it comes next. It makes a turn of camelCase natural, and is
    /// odd itself after another capital.
    before_word: i8,
}

/// By the [`index`] of each.
static NEIGHBOURS: [[Pair; 96]; 96] = {
    let (mut pairs, mut at) = ([[Pair::of(b' ', b' '); 96]; 96], 0);
    while at < 95 * 95 {
        pairs[at / 95][at % 95] = Pair::of(b' ' + (at / 95) as u8, b' ' + (at % 95) as u8);
        at += 1;
    }
    pairs
};

impl Pair {
    const fn of(first: u8, second: u8) -> Pair {
        let is_counted = first.is_ascii_alphanumeric()
            && second.is_ascii_alphanumeric()
            && !(first.is_ascii_digit() && second.is_ascii_digit());
        let is_turn = first.is_ascii_lowercase() && second.is_ascii_uppercase();
        let is_usual = first.is_ascii_alphabetic() && follows(first, second) && !is_turn;
        Pair {
            is_counted,
            is_odd: is_counted && !is_usual,
            opens_word: is_usual && first.is_ascii_uppercase() && second.is_ascii_lowercase(),
            before_word: if is_turn { -1 } else { first.is_ascii_uppercase() as i8 },
        }
    }
}

const fn follows(letter: u8, next: u8) -> bool {
    let mut followers = FOLLOWERS[(letter.to_ascii_lowercase() - b'a') as usize].as_bytes();
    while let [follower, rest @ ..] = followers {
        if *follower == next.to_ascii_lowercase() {
            return true;
        }
        followers = rest;
    }
    false
}

/// The place of a printable character in the tables. All other bytes share the last.
fn index(byte: u8) -> usize {
    usize::from(byte.wrapping_sub(b' ')).min(95)
}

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
        let place = usize::from(byte.wrapping_sub(b' '));
        let Some(kind) = KINDS.get(place) else { return 0 };
        written += i32::from(BITS[last][place]);
        (kinds, last) = (kinds | kind, place);
    }
    written - DRAWN_QUARTER_BITS[usize::from(kinds)] * text.len() as i32 / 4
}

/// How many bits `second` costs after `first` in real source. The table has ASCII only.
pub fn surprise(first: u8, second: u8) -> u8 {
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
        && text.split('-').map(str::len).eq([8, 4, 4, 4, 12])
        && text.split('-').all(is_hex)
}

/// The percentage of neighbouring characters that words don't have: about 80 for generated text,
/// and under 25 for identifiers.
pub fn oddness(text: &str) -> usize {
    let (mut odd, mut counted, mut last, mut before_word) = (0, 0, 0, 0);
    for byte in text.bytes() {
        let pair = NEIGHBOURS[last][index(byte)];
        odd += i32::from(pair.is_odd) + i32::from(pair.opens_word) * before_word;
        counted += usize::from(pair.is_counted);
        (last, before_word) = (index(byte), i32::from(pair.before_word));
    }
    100 * odd as usize / counted.max(4)
}
