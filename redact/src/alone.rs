//! A generated string with no label, which is how people answer "what is the token?".

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::Finding;
use crate::judge::is_plainly_no_secret;
use crate::randomness::{evidence, is_hex, is_uuid, oddness};
use crate::rules::{ID_NOUNS, ID_PREFIXES};
use crate::runs;
use crate::sets::Marks;
use crate::text::*;

const SHORTEST: usize = 12;
/// A longer run is encoded data.
const LONGEST: usize = 132;

/// The evidence that a word needs on a line of its own, after a colon or as code, and elsewhere.
const SET_APART_BITS: i32 = 20;
const IN_SENTENCE_BITS: i32 = 40;

/// Those that none of `others`, which are sorted and disjoint, covers.
pub fn find(text: &str, others: &[Finding]) -> Vec<Finding> {
    let mut found: Vec<Finding> = Vec::new();
    for run in runs::find(text.as_bytes(), SHORTEST, &[b'!'..=b'~']) {
        let word = undressed(&text[run]);
        if !(SHORTEST..=LONGEST).contains(&word.len())
            || (evidence(word) < SET_APART_BITS && !is_syllables(word))
        {
            continue;
        }
        let range = span(text, word);
        let (earlier, later) =
            others.split_at(others.partition_point(|other| other.range.end <= range.start));
        if later.first().is_some_and(|next| next.range.start < range.end)
            || !is_generated(text, word)
        {
            continue;
        }
        // A secret is not the name of the next one.
        let end = |findings: &[Finding]| findings.last().map_or(0, |last| last.range.end);
        let reach = (range.start - end(earlier).max(end(&found))).min(48);
        if !is_named(line_behind(text, range.start, reach)) {
            found.push(Finding::credential("possible-secret", range));
        }
    }
    found
}

/// Without the marks that a sentence puts around a word.
fn undressed(run: &str) -> &str {
    let word = run.trim_end_matches(['.', ',', ';']);
    if !word.starts_with(['`', '*', '"', '\'', '(']) {
        return word;
    }
    let inside = |(open, close)| word.strip_prefix(open)?.strip_suffix(close);
    let marks = [("``", "``"), ("`", "`"), ("**", "**"), ("\"", "\""), ("'", "'")];
    let is_key = |word: &&str| word.bytes().all(is_key_byte);
    (marks.into_iter().find_map(inside))
        .or_else(|| inside(("(", ")")).filter(is_key))
        .unwrap_or(word)
}

fn is_key_byte(byte: u8) -> bool {
    is_base64(byte) || is_name(byte)
}

fn is_generated(text: &str, word: &str) -> bool {
    let range = span(text, word);
    let (before, after) = (line_behind(text, range.start, 64), line_ahead(text, range.end, 16));
    let is_bare = |side: &str| side.trim_matches([' ', '\t', '`', '*', '"', '\'', '.']).is_empty();
    let is_announced = before.trim_end_matches([' ', '`']).ends_with([':', '：']);
    let is_set_apart =
        before.ends_with('`') || (is_bare(after) && (is_bare(before) || is_announced));
    let least = if is_set_apart { SET_APART_BITS } else { IN_SENTENCE_BITS };
    let is_evident = evidence(word) >= least.max(word.len() as i32)
        && is_spelled_as_secret(text, word, is_set_apart)
        && is_varied(word);
    (is_evident || is_syllables(word))
        && !is_literal(before, after)
        && !has_hex(word)
        && !is_plainly_no_secret(word)
}

fn is_spelled_as_secret(text: &str, word: &str, is_set_apart: bool) -> bool {
    let is_key_spelled =
        word.trim_end_matches('=').bytes().all(|byte| is_key_byte(byte) && byte != b'=');
    if is_key_spelled {
        is_key(word) && !is_encoded(text, word)
    } else {
        is_password(word) && (is_set_apart || has_both_cases(word) || !word.contains([',', ';']))
    }
}

/// Whether it is a string of some program, and not a quotation in a sentence.
fn is_literal(before: &str, after: &str) -> bool {
    let Some(lead) = before.strip_suffix(['"', '\'']) else { return false };
    lead.starts_with([' ', '\t'])
        || lead.contains(['=', '(', '[', '{', '"'])
        || (lead.is_empty() && after.len() > 1)
}

fn is_key(word: &str) -> bool {
    // `cus_…`, `sha512-…` or `index-…` says what it is.
    let prefix = word.split_once(['_', '-', '/']).map(|(prefix, _)| prefix);
    let is_prefixed = prefix
        .is_some_and(|it| ID_PREFIXES.has(it) || (!has_uppercase(it) && is_name_of_something(it)));
    let least = if has_both_cases(word) {
        14
    } else if prefix.is_none() {
        24
    } else {
        LONGEST
    };
    word.len() >= least && !is_prefixed && !is_uuid(word) && !is_known_id(word)
}

fn is_password(word: &str) -> bool {
    // A generator spreads its signs, so a long stretch without one is a digest or an id.
    let is_sign = |c: char| c == '=' || !is_key_byte(c as u8);
    let name = leading(word, is_name);
    let is_field = word[name.len()..].starts_with(['=', ':']) && is_name_of_something(name);
    word.len() >= if has_both_cases(word) { SHORTEST } else { 32 }
        && word.split(is_sign).all(|run| run.len() < 36)
        && !is_field
        && word.bytes().filter(u8::is_ascii_alphanumeric).count() * 2 >= word.len()
        && !word.contains(['"', '\'', '`', '\\'])
        && !word.contains("://")
        && !word.contains("0x")
}

/// Code, lists and alphabets repeat their characters, or count through them, more than chance does.
fn is_varied(word: &str) -> bool {
    let (mut seen, mut twins) = ([0; 256], 0);
    for byte in word.bytes() {
        twins += seen[usize::from(byte)];
        seen[usize::from(byte)] += 1;
    }
    let steps = word.as_bytes().windows(2).filter(|pair| pair[0] + 1 == pair[1]).count();
    twins <= word.len() * word.len() / 50 + 4 && steps * 3 < word.len()
}

fn has_both_cases(word: &str) -> bool {
    let count = |is: fn(&u8) -> bool| word.bytes().filter(is).count();
    let (small, capital) = (count(u8::is_ascii_lowercase), count(u8::is_ascii_uppercase));
    small.min(capital) * 10 >= small + capital && small > 0
}

fn has_hex(word: &str) -> bool {
    between_signs(word).any(|run| run.len() >= 12 && is_hex(run))
}

fn is_name_of_something(name: &str) -> bool {
    let is_plain =
        (3..12).contains(&name.len()) && !has_uppercase(&name[1..]) && oddness(name) < 20;
    is_plain
        || name == "h1"
        || words(name).next().is_some_and(|word| ID_PREFIXES.has(word) || ID_NOUNS.has(word))
}

/// A ULID, or the address of some content in IPFS.
fn is_known_id(word: &str) -> bool {
    match word.len() {
        26 => word.starts_with("01") && !has_lowercase(word),
        46 => word.starts_with("Qm"),
        59 => word.starts_with("baf"),
        _ => false,
    }
}

/// What Apple's password manager makes: three groups of six, with one digit and one capital.
fn is_syllables(word: &str) -> bool {
    let count = |is: fn(&u8) -> bool| word.bytes().filter(is).count();
    word.len() == 20
        && word.split('-').map(str::len).eq([6; 3])
        && (count(u8::is_ascii_digit), count(u8::is_ascii_uppercase)) == (1, 1)
        && count(u8::is_ascii_lowercase) == 16
        && count(|byte| b"aeiouyAEIOUY".contains(byte)) <= 6
}

/// A line of wrapped base64, a file's first bytes, or the base64 of a text.
fn is_encoded(text: &str, word: &str) -> bool {
    static FILES: Marks = Marks::new(&["iVBOR", "R0lGOD", "H4sI", "UEsDB", "AGFzbQ", "MII"]);
    is_wrapped(text, word) || FILES.open(word) || spells_text(word)
}

fn is_wrapped(text: &str, word: &str) -> bool {
    /// Encoders break their lines at 60, 64 or 76 characters.
    const LINE: usize = 60;
    let is_full = |line: &str| line.len() >= LINE && !line.ends_with('=');
    let signs = |byte: u8| byte.is_ascii_whitespace() || b"\"'\\,#*>".contains(&byte);
    let range = span(text, word);
    let gap_above = trailing(behind(text, range.start, 40), signs);
    let above = trailing(behind(text, range.start - gap_above.len(), 80), is_base64);
    let gap_below = leading(ahead(text, range.end, 40), signs);
    let rest = ahead(text, range.end + gap_below.len(), 80);
    let below = leading(rest, is_base64);
    let is_last = below.ends_with('=') || rest[below.len()..].trim_start().starts_with("--");
    (gap_above.contains('\n') && is_full(above))
        || (gap_below.contains('\n') && is_full(word) && (below.len() >= LINE || is_last))
}

fn spells_text(word: &str) -> bool {
    let Ok(bytes) = STANDARD.decode(&word[..word.len() / 4 * 4]) else { return false };
    let is_readable = |text: &str| text.chars().all(|c| !c.is_control() || c.is_whitespace());
    std::str::from_utf8(&bytes).is_ok_and(is_readable)
}

/// Whether the words `before` a string say that it is an id or a digest, or some field's value.
fn is_named(before: &str) -> bool {
    let before = before.trim_end_matches([' ', '\t', '`', '*', '"', '\'']);
    static CHINESE_ID_NOUNS: Marks = Marks::new(&["编号", "哈希", "摘要", "公钥", "签名"]);
    let last_words = Vec::from_iter(words(before));
    let is_id = last_words.iter().rev().take(3).any(|word| ID_NOUNS.has(word))
        || CHINESE_ID_NOUNS.are_in(before);
    let name = before.strip_suffix(':').map(|name| trailing(name, |byte| byte.is_ascii_graphic()));
    let is_field = name.is_some_and(|name| {
        name.ends_with('"') || (words(name).count() > 1 && !name.contains('\''))
    });
    is_id || is_field || before.ends_with('=')
}
