//! Measures and wraps labels, without a font.
//!
//! The widths are Helvetica's, which Arial and its free twins share. The SVG tells the browser how
//! long each line must be, so a line fits its box in any other font too.

use unicode_width::UnicodeWidthChar;

use crate::geometry::Point;

/// Thousandths of an em, from the space to the tilde.
const ASCII_WIDTHS: [u16; 95] = [
    278, 278, 355, 556, 556, 889, 667, 191, 333, 333, 389, 584, 278, 333, 278, 278, 556, 556, 556,
    556, 556, 556, 556, 556, 556, 556, 278, 278, 584, 584, 584, 556, 1015, 667, 667, 722, 722, 667,
    611, 778, 722, 278, 500, 667, 556, 833, 722, 778, 667, 778, 722, 667, 611, 722, 667, 944, 667,
    667, 611, 278, 278, 278, 469, 556, 333, 556, 556, 500, 556, 556, 278, 556, 556, 222, 222, 500,
    222, 833, 556, 556, 556, 556, 333, 500, 278, 556, 500, 722, 500, 500, 500, 334, 260, 334, 584,
];
pub const LINE_HEIGHT: f64 = 18.0;
/// A word may be this much longer than a line before it is cut, since names and paths read badly cut.
const LONG_WORD: f64 = 1.8;

#[derive(Clone, Copy, PartialEq)]
pub enum Font {
    Body,
    Bold,
    Small,
}

#[derive(Clone)]
pub struct Text {
    /// Each with its width.
    pub lines: Vec<(String, f64)>,
    pub size: Point,
    pub font: Font,
}

impl Text {
    pub fn new(label: &str, font: Font, most_width: f64) -> Text {
        let mut lines = Vec::new();
        for paragraph in label.lines() {
            let paragraph = Vec::from_iter(paragraph.split_whitespace()).join(" ");
            if !paragraph.is_empty() {
                lines.extend(balanced(&paragraph, font, most_width));
            }
        }
        let widest = lines.iter().map(|(_, width)| *width).fold(0.0, f64::max);
        Text { size: [widest, lines.len() as f64 * LINE_HEIGHT], lines, font }
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    pub fn words(&self) -> String {
        Vec::from_iter(self.lines.iter().map(|(line, _)| line.as_str())).join(" ")
    }
}

/// As few lines as fit, and of even length, so that the last is not one word.
fn balanced(paragraph: &str, font: Font, most_width: f64) -> Vec<(String, f64)> {
    // A line that is only a little too long reads better whole.
    let most_width =
        most_width * if width(paragraph, font) < 1.25 * most_width { 1.25 } else { 1.0 };
    let pieces = pieces(paragraph, font, most_width * LONG_WORD);
    let mut best = fill(&pieces, font, most_width);
    if best.len() == 1 {
        return best;
    }
    for step in 1..6 {
        let narrower = fill(&pieces, font, most_width * (1.0 - 0.08 * f64::from(step)));
        if narrower.len() > best.len() {
            break;
        }
        best = narrower;
    }
    best
}

fn fill(pieces: &[&str], font: Font, most_width: f64) -> Vec<(String, f64)> {
    let (mut lines, mut used) = (vec![String::new()], 0.0);
    for piece in pieces {
        if used > 0.0 && used + width(piece.trim_end(), font) > most_width {
            lines.push(String::new());
            used = 0.0;
        }
        lines.last_mut().expect("it starts with one").push_str(piece);
        used += width(piece, font);
    }
    lines.iter().map(|line| (line.trim().to_owned(), width(line.trim(), font))).collect()
}

/// Cuts the text wherever a line may end.
fn pieces(text: &str, font: Font, longest: f64) -> Vec<&str> {
    let is_wide = |character: char| character.width() == Some(2);
    let (mut pieces, mut start, mut used, mut previous) = (Vec::new(), 0, 0.0, '\0');
    for (at, character) in text.char_indices() {
        let clings =
            character.width() == Some(0) || " ，。、；：！？）》」』,.:;)".contains(character);
        let is_free = (is_wide(previous) || is_wide(character))
            && !clings
            && !"（《「『(\u{200D}".contains(previous);
        let is_joint = used > 0.7 * longest && "/._-,(=&".contains(previous);
        if at > start && (previous == ' ' || is_free || is_joint || used > longest) {
            pieces.push(&text[start..at]);
            (start, used) = (at, 0.0);
        }
        used += advance(character, font);
        previous = character;
    }
    pieces.push(&text[start..]);
    pieces
}

fn width(text: &str, font: Font) -> f64 {
    text.chars().map(|character| advance(character, font)).sum()
}

fn advance(character: char, font: Font) -> f64 {
    let ems = match character {
        ' '..='~' => f64::from(ASCII_WIDTHS[character as usize - 32]) / 1000.0,
        '·' | '‘' | '’' | '“' | '”' | '•' => 0.32,
        '—' | '…' | '←'..='⇿' => 1.0,
        '\u{590}'..='\u{6FF}' if character.is_alphabetic() => 0.52,
        '⌀'..='⏿' | '☀'..='➿' | '⬀'..='⯿' | '\u{1F000}'..='\u{1FAFF}' => 1.2,
        _ => match character.width() {
            Some(0) => 0.0,
            Some(2) => 1.0,
            _ if character.is_uppercase() => 0.72,
            _ => 0.58,
        },
    };
    match font {
        Font::Bold if character.is_ascii() => ems * 14.0 * 1.07,
        Font::Body | Font::Bold => ems * 14.0,
        Font::Small => ems * 13.0,
    }
}
