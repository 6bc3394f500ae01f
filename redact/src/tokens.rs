//! Tokens that are known by their shape alone.

use std::ops::RangeInclusive;
use std::sync::LazyLock;

use crate::Finding;
use crate::judge::is_placeholder;
use crate::randomness::{is_hex, is_key_like, is_random, oddness};
use crate::rules::{HARMLESS_QUALIFIERS, ID_PREFIXES, PAIRED_SUFFIXES, TOKEN_PREFIXES, TOKENS};
use crate::runs;
use crate::sets::{Alphabet, Marks};
use crate::text::*;

/// Every token has this many of the [`CORE_BYTES`] in a row, which little else has.
const CORE: usize = 16;
const CORE_BYTES: [RangeInclusive<u8>; 7] =
    [b'a'..=b'z', b'A'..=b'Z', b'/'..=b'9', b'_'..=b'_', b'-'..=b'-', b'+'..=b'+', b'~'..=b'~'];
/// How far before that run a token can start.
const LEAD: usize = 48;
/// How much of an open-ended token is read before it is accepted.
const SAMPLE: usize = 128;

static FIRST_BYTES: Alphabet = Alphabet::alphanumeric("_-$~.");

struct Shape {
    kind: &'static str,
    prefix: &'static str,
    pieces: Vec<Piece>,
}

#[derive(Clone, Copy)]
enum Piece {
    Literal(&'static str),
    Run { alphabet: &'static Alphabet, least: usize, most: Option<usize> },
}

/// A byte that every token of a shape has at one offset, which rules most words out at once.
#[derive(Clone, Copy)]
struct Landmark {
    offset: u8,
    byte: u8,
    /// An index into the shapes.
    shape: u16,
}

struct Shapes {
    all: Vec<Shape>,
    /// By the first byte of a token. The shapes with a prefix come first.
    landmarks: [Vec<Landmark>; 128],
}

static SHAPES: LazyLock<Shapes> = LazyLock::new(|| {
    let mut all = Vec::new();
    for row in TOKENS.lines().filter(|line| !line.starts_with('#')) {
        let mut columns = row.split_ascii_whitespace();
        let (Some(kind), Some(prefixes)) = (columns.next(), columns.next()) else { continue };
        let pieces = Vec::from_iter(columns.map(Piece::parse));
        for prefix in prefixes.split('|').map(|prefix| if prefix == "-" { "" } else { prefix }) {
            all.push(Shape { kind, prefix, pieces: pieces.clone() });
        }
    }
    all.sort_by_key(|shape| shape.prefix.is_empty());
    let mut landmarks = [const { Vec::new() }; _];
    for (index, shape) in all.iter().enumerate() {
        for first in shape.first_bytes() {
            let (offset, byte) = shape.landmark().unwrap_or((0, first));
            let landmark = Landmark { offset: offset as u8, byte, shape: index as u16 };
            landmarks[usize::from(first)].push(landmark);
        }
    }
    Shapes { all, landmarks }
});

pub fn find(text: &str, found: &mut Vec<Finding>) {
    let bytes = text.as_bytes();
    let mut tried = 0;
    for core in runs::find(bytes, CORE, &CORE_BYTES) {
        if core.end <= tried || is_worded(&text[core.clone()]) {
            continue;
        }
        let lead = trailing(behind(text, core.start, LEAD), |byte| byte.is_ascii_graphic());
        let mut at = (core.start - lead.len()).max(tried);
        while at + CORE / 2 < core.end {
            if FIRST_BYTES.has(bytes[at])
                && starts_word(text, at)
                && let Some(token) = token_at(text, at)
            {
                at = token.range.end;
                let partner = partner(text, &token);
                found.push(token);
                found.extend(partner);
            } else {
                at += 1;
            }
        }
        tried = at;
    }
}

/// Whether the run is a name or a path, as most long ones are.
fn is_worded(run: &str) -> bool {
    let digits = count_digits(run);
    if digits >= 4 || (digits > 0 && has_uppercase(run) && oddness(run) >= 33) {
        return false;
    }
    between_signs(run).all(|part| part.len() < 8 || oddness(part) < 33)
}

fn token_at(text: &str, at: usize) -> Option<Finding> {
    let (rest, shapes) = (&text.as_bytes()[at..], &*SHAPES);
    for landmark in &shapes.landmarks[usize::from(rest[0])] {
        if rest.get(usize::from(landmark.offset)) != Some(&landmark.byte) {
            continue;
        }
        let shape = &shapes.all[usize::from(landmark.shape)];
        if opens(&text[at..], shape.prefix)
            && let Some(length) = shape.length(text, at)
        {
            return Some(Finding::credential(shape.kind, at..at + length));
        }
    }
    if let Some(length) = jwt(text, at) {
        return Some(Finding::credential("jwt", at..at + length));
    }
    Some(Finding::credential("token", at..at + unlisted(text, at)?))
}

impl Shape {
    fn first_bytes(&self) -> Vec<u8> {
        match (self.prefix.as_bytes(), self.pieces[0]) {
            ([first, ..], _) => vec![*first],
            ([], Piece::Literal(literal)) => vec![literal.as_bytes()[0]],
            ([], Piece::Run { alphabet, .. }) => {
                (0..128).filter(|byte| alphabet.has(*byte)).collect()
            }
        }
    }

    fn landmark(&self) -> Option<(usize, u8)> {
        match (self.prefix.as_bytes(), &self.pieces[..]) {
            ([_, .., last], _) => Some((self.prefix.len() - 1, *last)),
            (_, [Piece::Run { least, most, .. }, Piece::Literal(literal), ..])
                if *most == Some(*least) =>
            {
                Some((self.prefix.len() + least, literal.as_bytes()[0]))
            }
            _ => None,
        }
    }

    fn length(&self, text: &str, at: usize) -> Option<usize> {
        let body = at + self.prefix.len();
        let (mut end, mut open) = (body, None);
        for piece in &self.pieces {
            end += match *piece {
                Piece::Literal(literal) => {
                    text[end..].starts_with(literal).then_some(literal.len())
                }
                Piece::Run { alphabet, least, most } => {
                    open = most.is_none().then_some(alphabet);
                    let run = alphabet.leading(ahead(text, end, most.unwrap_or(SAMPLE)));
                    (run.len() >= least).then_some(run.len())
                }
            }?;
        }
        let sample = text[body..end].trim_end_matches('.');
        // Words and encoded data start with two letters often enough, but not with `ghp_`.
        let is_faint = self.prefix.len() < 3 || self.prefix.bytes().all(is_alphanumeric);
        // A digest can start with any hex digits.
        let is_digest = is_hex(self.prefix) && !has_uppercase(self.prefix) && is_hex(sample);
        let is_generated = is_random(sample) || (self.prefix.len() > 3 && is_unbroken(sample));
        if !is_generated
            || is_digest
            || is_placeholder(sample)
            || (is_faint && is_inside_data(text, at))
        {
            return None;
        }
        if let Some(alphabet) = open {
            end += alphabet.leading(&text[end..]).len();
            end = at + text[at..end].trim_end_matches('.').len();
        }
        let goes_on =
            |byte: &u8| byte.is_ascii_alphanumeric() || (is_faint && b"+_".contains(byte));
        (open.is_some() || !text.as_bytes().get(end).is_some_and(goes_on)).then_some(end - at)
    }
}

/// With an issuer's prefix before it, this is a key even if it happens to be pronounceable.
fn is_unbroken(body: &str) -> bool {
    body.bytes().all(is_alphanumeric) && (has_digit(body) || !has_lowercase(body))
}

impl Piece {
    fn parse(piece: &'static str) -> Piece {
        let Some((name, lengths)) = piece.trim_end_matches('}').split_once('{') else {
            return Piece::Literal(piece);
        };
        let alphabet = match name {
            "digit" => const { &Alphabet::of("0123456789") },
            "hex" => const { &Alphabet::of("0123456789abcdefABCDEF") },
            "upper" => const { &Alphabet::of("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ") },
            "lower" => const { &Alphabet::of("0123456789abcdefghijklmnopqrstuvwxyz") },
            "alnum" => const { &Alphabet::alphanumeric("") },
            "word" => const { &Alphabet::alphanumeric("_-") },
            "base64" => const { &Alphabet::alphanumeric("+/=") },
            "any" => const { &Alphabet::alphanumeric("_-+/=.~") },
            _ => panic!("tokens.txt names an unknown alphabet: {name}"),
        };
        let (least, most) = lengths.split_once(',').unwrap_or((lengths, lengths));
        let least = least.parse().expect("tokens.txt gives each alphabet a length");
        Piece::Run { alphabet, least, most: most.parse().ok() }
    }
}

/// Whether `at` is in the middle of encoded data, or starts one of its lines.
fn is_inside_data(text: &str, at: usize) -> bool {
    let before = behind(text, at, 48);
    let line_above = before.trim_end_matches(['\r', '\n']);
    let run = trailing(line_above, |byte| CORE_BYTES.iter().any(|range| range.contains(&byte)));
    let is_wrapped = line_above.len() < before.len();
    let is_data = if is_wrapped {
        run.len() == line_above.len() && leading(ahead(text, at, 60), is_base64).len() == 60
    } else {
        run.len() >= 8
    };
    (is_data && is_key_like(run)) || before.ends_with("base64,")
}

/// Three to five parts, the first of them a JSON object.
fn jwt(text: &str, at: usize) -> Option<usize> {
    let rest = &text[at..];
    static OBJECTS: Marks = Marks::new(&["eyJ", "eyA", "ewo"]);
    // A token that was turned down is not read again from each of its dashes and dots.
    if !OBJECTS.open(rest) || trailing(behind(text, at, 24), is_dotted_name).contains("eyJ") {
        return None;
    }
    let header = leading(ahead(rest, 0, 1024), is_name);
    let payload = rest[header.len()..].trim_start_matches('=').strip_prefix('.')?;
    let payload = leading(ahead(payload, 0, CORE), is_dotted_name);
    (header.len() >= 10 && payload.len() >= 8 && !payload.starts_with("..")).then(|| {
        leading(rest, |byte| is_name(byte) || b".=".contains(&byte)).trim_end_matches('.').len()
    })
}

/// A short prefix and a long generated body: the form that nearly every issuer has adopted.
fn unlisted(text: &str, at: usize) -> Option<usize> {
    if text[..at].ends_with(['/', '\\', '.', '_', '-', '+', '#']) || text[..at].ends_with("sha256=")
    {
        return None;
    }
    let name = leading(ahead(text, at, SAMPLE), is_name);
    if name.len() <= 24 {
        return None;
    }
    let (mut body, mut is_marked) = (name, false);
    for _ in 0..3 {
        let Some((part, tail)) = body.split_once(['_', '-']) else { break };
        if part.len() > 12 || (has_uppercase(part) && has_lowercase(part)) || part.len() < 2 {
            break;
        }
        let word = words(part).next()?;
        if (body.len() == name.len() && (is_digits(word) || ID_PREFIXES.has(word)))
            || HARMLESS_QUALIFIERS.has(word)
        {
            return None;
        }
        is_marked |= TOKEN_PREFIXES.has(part) || ends_folded(part, "key");
        body = tail;
    }
    if body.len() == name.len() {
        return None;
    }
    let run = leading(body, is_alphanumeric);
    let fits = if is_marked {
        (body.len() >= 20 && is_key_like(body)) || (run.len() >= 32 && is_hex(run))
    } else {
        is_key_like(body) && (run.len() >= 32 || (body.len() >= 40 && name.len() - body.len() > 3))
    };
    let after = &text[at + name.len()..];
    let is_file = after.strip_prefix('.').is_some_and(|end| end.starts_with(char::is_alphabetic));
    let is_token = fits && !is_file && !after.starts_with(['/', '+']);
    (is_token && !is_placeholder(body)).then(|| leading(&text[at..], is_name).len())
}

/// The secret half of a pair, which consoles and CSV exports put right after the id.
fn partner(text: &str, id: &Finding) -> Option<Finding> {
    if !PAIRED_SUFFIXES.iter().any(|suffix| id.kind.ends_with(suffix)) {
        return None;
    }
    let near = ahead(text, id.range.end, 160);
    let mut runs = near.split(|c: char| !c.is_ascii_alphanumeric() && c != '+' && c != '/');
    let is_secret = |run: &str| is_key_like(run) || (id.kind == "twilio-key" && is_hex(run));
    let run = runs.find(|run| run.len() >= 28).filter(|run| run.len() <= 64 && is_secret(run))?;
    let start = offset(text, run);
    let whole = leading(ahead(text, start, SAMPLE), is_base64);
    Some(Finding::credential("secret-key", start..start + whole.len()))
}
