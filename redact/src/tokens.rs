//! Tokens that are known by their shape alone.

use std::sync::LazyLock;

use crate::Finding;
use crate::judge::is_placeholder;
use crate::randomness::{is_hex, is_key_like, is_random, oddness};
use crate::rules::{HARMLESS_QUALIFIERS, ID_PREFIXES, PAIRED_SUFFIXES, TOKEN_PREFIXES, TOKENS};
use crate::runs;
use crate::text::*;

/// Every token has this many characters of [`is_core`] in a row, which little else has.
const CORE: usize = 16;
/// How far before that run a token can start.
const LEAD: usize = 48;
/// How much of an open-ended token is read before it is accepted.
const SAMPLE: usize = 128;

struct Shape {
    kind: &'static str,
    prefix: &'static str,
    pieces: Vec<Piece>,
    /// A byte that every token has at one offset, which rules most words out at once.
    landmark: Option<(usize, u8)>,
}

#[derive(Clone, Copy)]
enum Piece {
    Literal(&'static str),
    /// `alphabet` has a bit for each ASCII character.
    Run {
        alphabet: u128,
        least: usize,
        most: Option<usize>,
    },
}

/// The shapes by their first byte. Those without a prefix are at 0.
static SHAPES: LazyLock<Vec<Vec<Shape>>> = LazyLock::new(|| {
    let mut shapes: Vec<Vec<Shape>> = (0..128).map(|_| Vec::new()).collect();
    for row in TOKENS.lines().filter(|line| !line.starts_with('#')) {
        let mut columns = row.split_whitespace();
        let (Some(kind), Some(prefixes)) = (columns.next(), columns.next()) else { continue };
        let pieces: Vec<Piece> = columns.map(Piece::parse).collect();
        for prefix in prefixes.split('|').map(|prefix| if prefix == "-" { "" } else { prefix }) {
            let first = usize::from(prefix.bytes().next().unwrap_or(0));
            shapes[first].push(Shape::new(kind, prefix, pieces.clone()));
        }
    }
    shapes
});

pub fn find(text: &str, found: &mut Vec<Finding>) {
    let bytes = text.as_bytes();
    let mut tried = 0;
    for core in runs::find(bytes, CORE, is_core) {
        if core.end <= tried || is_worded(&text[core.clone()]) {
            continue;
        }
        let lead = trailing(behind(text, core.start, LEAD), |byte| byte.is_ascii_graphic());
        let mut at = (core.start - lead.len()).max(tried);
        while at + CORE / 2 < core.end {
            let can_start = is_name(bytes[at]) || matches!(bytes[at], b'$' | b'~' | b'.');
            if can_start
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

/// Without branches, so that the compiler tests sixteen bytes at once.
fn is_core(byte: u8) -> bool {
    let is_letter = (byte | 0x20).wrapping_sub(b'a') < 26;
    let is_digit_or_slash = byte.wrapping_sub(b'/') < 11;
    is_letter
        | is_digit_or_slash
        | (byte == b'_')
        | (byte == b'-')
        | (byte == b'+')
        | (byte == b'~')
}

/// Whether the run is a name or a path, as most long ones are.
fn is_worded(run: &str) -> bool {
    let digits = run.bytes().filter(u8::is_ascii_digit).count();
    let is_word = |part: &str| part.len() < 8 || oddness(part) < 33;
    digits < 4
        && between_signs(run).all(is_word)
        && !(digits > 0 && has_uppercase(run) && oddness(run) >= 33)
}

fn token_at(text: &str, at: usize) -> Option<Finding> {
    let rest = &text[at..];
    let shapes = SHAPES[usize::from(rest.as_bytes()[0])].iter().chain(&SHAPES[0]);
    let mut fitting = shapes.filter(|shape| {
        shape.landmark.is_none_or(|(place, byte)| rest.as_bytes().get(place) == Some(&byte))
            && shape.prefix.bytes().eq(rest.bytes().take(shape.prefix.len()))
    });
    let listed = fitting.find_map(|shape| Some((shape.kind, shape.length(text, at)?)));
    let (kind, length) = listed
        .or_else(|| Some(("jwt", jwt(text, at)?)))
        .or_else(|| Some(("token", unlisted(text, at)?)))?;
    Some(Finding::credential(kind, at..at + length))
}

impl Shape {
    fn new(kind: &'static str, prefix: &'static str, pieces: Vec<Piece>) -> Shape {
        let landmark = match (prefix.as_bytes(), &pieces[..]) {
            ([_, .., last], _) => Some((prefix.len() - 1, *last)),
            (_, [Piece::Run { least, most, .. }, Piece::Literal(literal), ..])
                if *most == Some(*least) =>
            {
                Some((prefix.len() + least, literal.as_bytes()[0]))
            }
            _ => None,
        };
        Shape { kind, prefix, pieces, landmark }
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
                    let run = run_of(alphabet, ahead(text, end, most.unwrap_or(SAMPLE)));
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
            end += run_of(alphabet, &text[end..]).len();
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
        let has: fn(u8) -> bool = match name {
            "digit" => |byte| byte.is_ascii_digit(),
            "hex" => |byte| byte.is_ascii_hexdigit(),
            "upper" => |byte| byte.is_ascii_digit() || byte.is_ascii_uppercase(),
            "lower" => |byte| byte.is_ascii_digit() || byte.is_ascii_lowercase(),
            "alnum" => is_alphanumeric,
            "word" => is_name,
            "base64" => is_base64,
            "any" => |byte| is_name(byte) || b"+/=.~".contains(&byte),
            _ => panic!("tokens.txt names an unknown alphabet: {name}"),
        };
        let alphabet = (0..128).filter(|byte| has(*byte)).map(|byte| 1 << byte).sum();
        let (least, most) = lengths.split_once(',').unwrap_or((lengths, lengths));
        let least = least.parse().expect("tokens.txt gives each alphabet a length");
        Piece::Run { alphabet, least, most: most.parse().ok() }
    }
}

fn run_of(alphabet: u128, text: &str) -> &str {
    leading(text, |byte| byte < 128 && alphabet >> byte & 1 == 1)
}

/// Whether `at` is in the middle of encoded data, or starts one of its lines.
fn is_inside_data(text: &str, at: usize) -> bool {
    let before = behind(text, at, 48);
    let line_above = before.trim_end_matches(['\r', '\n']);
    let run = trailing(line_above, is_core);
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
    let opens = ["eyJ", "eyA", "ewo"].iter().any(|start| rest.starts_with(start));
    // A token that was turned down is not read again from each of its dashes and dots.
    if !opens || trailing(behind(text, at, 24), is_dotted_name).contains("eyJ") {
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
    let name = Some(leading(ahead(text, at, SAMPLE), is_name)).filter(|name| name.len() > 24)?;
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
    let run = leading(body, is_alphanumeric);
    let fits = if is_marked {
        (body.len() >= 20 && is_key_like(body)) || (run.len() >= 32 && is_hex(run))
    } else {
        is_key_like(body) && (run.len() >= 32 || (body.len() >= 40 && name.len() - body.len() > 3))
    };
    let after = &text[at + name.len()..];
    let is_file = after.strip_prefix('.').is_some_and(|end| end.starts_with(char::is_alphabetic));
    let is_token = body.len() < name.len() && fits && !is_file && !after.starts_with(['/', '+']);
    (is_token && !is_placeholder(body)).then(|| leading(&text[at..], is_name).len())
}

/// The secret half of a pair, which consoles and CSV exports put right after the id.
fn partner(text: &str, id: &Finding) -> Option<Finding> {
    PAIRED_SUFFIXES.iter().find(|suffix| id.kind.ends_with(*suffix))?;
    let near = ahead(text, id.range.end, 160);
    let mut runs = near.split(|c: char| !c.is_ascii_alphanumeric() && c != '+' && c != '/');
    let is_secret = |run: &str| is_key_like(run) || (id.kind == "twilio-key" && is_hex(run));
    let run = runs.find(|run| run.len() >= 28).filter(|run| run.len() <= 64 && is_secret(run))?;
    let start = offset(text, run);
    let whole = leading(ahead(text, start, SAMPLE), is_base64);
    Some(Finding::credential("secret-key", start..start + whole.len()))
}
