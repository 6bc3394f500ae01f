//! Text as HTML, exactly as it is, and the sizes at which a message is cut into chunks.
//!
//! The browser skips the layout of a chunk that is off screen. A weight estimates that work:
//! one for a byte, and `LINE_WEIGHT` for a line or an element.

use std::fmt::Write;

use crate::blank::{self, Fold};
use crate::{invisible, scan};

/// Nothing lighter than this is cut.
pub const HUGE_WEIGHT: usize = 120_000;
pub const CHUNK_WEIGHT: usize = 6_000;
pub const LINE_WEIGHT: usize = 40;
/// Code that is cut gets no colours, so a block of up to this many characters never is.
const ALWAYS_WHOLE: usize = 50_000;

/// A whole message as escaped text, for when it could not be rendered.
pub fn source(message: &str) -> String {
    let mut html = String::from("<pre class=\"source\" data-lines=\"1\">");
    elements(&invisible::mark(message), &mut html);
    html + "</pre>"
}

pub fn is_huge(text: &str) -> bool {
    text.len() > ALWAYS_WHOLE && weight(text) > HUGE_WEIGHT && text.chars().count() > ALWAYS_WHOLE
}

/// Appends one `code` element, or a row of them if the text is huge.
pub fn elements(text: &str, html: &mut String) {
    let mut element = |open, text| {
        html.push_str(open);
        code(text, html);
        html.push_str("</code>");
    };
    if is_huge(text) {
        pieces(text).for_each(|piece| element("<code class=\"chunk\">", piece));
    } else {
        element("<code>", text);
    }
}

/// Appends all of `text`. Long blank runs are there to be copied, but only their mark is drawn.
pub fn code(text: &str, html: &mut String) {
    let mut written = 0;
    for Fold { range, size } in blank::folds(text) {
        in_order(&text[written..range.start], html);
        let ((name, count), blank) = (size.attribute(), &text[range.clone()]);
        _ = write!(html, "<span {name}=\"{count}\"><span hidden>{blank}</span></span>");
        written = range.end;
    }
    in_order(&text[written..], html);
}

/// Isolates each right-to-left phrase. Two of them would otherwise swap places, along with the
/// quotes, commas and operators between them.
pub fn in_order(mut text: &str, html: &mut String) {
    let mut is_command = false;
    while let Some(start) = invisible::find_right_to_left(text) {
        let (before, rest) = text.split_at(start);
        // After a bare program's name each word is an argument, where a comment or a string is one phrase.
        let line = before.rsplit('\n').next().unwrap_or_default();
        let is_bare =
            line.bytes().all(|byte| byte.is_ascii_lowercase() || b" -./$".contains(&byte))
                && !line.contains("//")
                && !line.contains("-- ");
        let goes_on = is_command && line.len() == before.len();
        is_command = is_bare
            && (goes_on
                || line.trim_start().starts_with(|c: char| c.is_ascii_lowercase() || c == '$'));
        let is_in_phrase =
            |c: char| c == ' ' && !is_command || invisible::is_of_right_to_left_script(c);
        let phrase = rest[..rest.find(|c| !is_in_phrase(c)).unwrap_or(rest.len())].trim_end();
        escape(before, html);
        html.extend(["<bdi>", phrase, "</bdi>"]);
        text = &rest[phrase.len()..];
    }
    escape(text, html);
}

/// Appends text for use between tags. It is not fit for an attribute.
pub fn escape(text: &str, html: &mut String) {
    let mut written = 0;
    for index in memchr::memchr3_iter(b'&', b'<', b'>', text.as_bytes()) {
        let entity = match text.as_bytes()[index] {
            b'&' => "&amp;",
            b'<' => "&lt;",
            _ => "&gt;",
        };
        html.push_str(&text[written..index]);
        html.push_str(entity);
        written = index + 1;
    }
    html.push_str(&text[written..]);
}

pub fn weight(text: &str) -> usize {
    text.len() + LINE_WEIGHT * scan::count_newlines(text)
}

/// Cuts text into pieces of at most `CHUNK_WEIGHT`: after a line if it can, else after a sentence
/// or a word. A blank run weighs nothing once it is folded, and is never cut.
pub fn pieces(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let piece;
        (piece, text) = text.split_at(piece_length(text));
        (!piece.is_empty()).then_some(piece)
    })
}

fn piece_length(text: &str) -> usize {
    let mut total = 0;
    let overflow = text.bytes().position(|byte| {
        total += if byte == b'\n' { LINE_WEIGHT } else { 1 };
        total > CHUNK_WEIGHT
    });
    let Some(overflow) = overflow else { return text.len() };
    let head = &text[..text.floor_char_boundary(overflow)];
    let after = |stop: &str| head.rfind(stop).map(|at| at + stop.len());
    let end = ["\n", ". ", "。", " "].into_iter().find_map(after).unwrap_or(head.len());
    let blank_end = text.len() - text[end..].trim_start_matches(blank::is_blank).len();
    // Indentation stays with its line.
    let indent = text[end..blank_end].rsplit('\n').next().map_or(0, str::len);
    if indent > blank::MOST_WIDTH { blank_end } else { blank_end - indent }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn source_is_escaped_and_marked() {
        let html =
            "<pre class=\"source\" data-lines=\"1\"><code>&lt;b&gt;&amp;⟦U+202E⟧</code></pre>";
        assert_eq!(source("<b>&\u{202E}"), html);
    }

    #[test]
    fn a_huge_blank_run_is_one_fold() {
        for blank in ["\n", "\u{A0}", " \n"] {
            let html = source(&format!("a{}b", blank.repeat(200_000)));
            assert_eq!(html.matches("<span hidden>").count(), 1);
        }
    }

    #[test]
    fn pieces_are_light_and_add_up_to_the_text() {
        for unit in ["a", "字", "two words. ", "a line\n"] {
            let text = unit.repeat(50_000);
            assert_eq!(pieces(&text).collect::<String>(), text);
            assert!(
                pieces(&text)
                    .all(|piece| piece.ends_with(unit) && weight(piece) < 2 * CHUNK_WEIGHT)
            );
        }
    }
}
