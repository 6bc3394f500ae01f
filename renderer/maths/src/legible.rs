//! Checks that a formula has kept its letters, and has no blank in which to lose the reader.

use askback_renderer_common::invisible::is_invisible;

use crate::mathml::{Element, ems};
use crate::tex::{MAX_MARKS, is_mark};

/// Roughly in ems, between one painted character and the next.
const MAX_BLANK: f32 = 20.0;
/// Stacked on one another, by rows, fractions and limits.
const MAX_LINES: usize = 48;
/// Of those, with no letter or digit. A column of dots is as good as a blank.
const MAX_FAINT_LINES: usize = 8;

/// Whether each of these ASCII letters and digits is there, in any alphabet.
pub fn has_letters(math: &Element, letters: &[char]) -> bool {
    let mut counts = [0; 128];
    count_letters(math, &mut counts);
    for &letter in letters {
        counts[letter as usize] -= 1;
    }
    counts.iter().all(|&count| count >= 0)
}

fn count_letters(element: &Element, counts: &mut [i32; 128]) {
    for letter in element.text.chars().filter_map(to_ascii) {
        counts[usize::from(letter)] += 1;
    }
    for child in &element.children {
        count_letters(child, counts);
    }
}

fn to_ascii(character: char) -> Option<u8> {
    const ALPHABET: &[u8; 52] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
    // Unicode had these before it had the maths alphabets, which have holes in their places.
    const EARLY: (&str, &[u8]) = ("ℎℬℰℱℋℐℒℳℛℯℊℴℭℌℑℜℨℂℍℕℙℚℝℤ", b"hBEFHILMRegoCHIRZCHNPQRZ");
    match character as usize {
        code @ ..0x80 => Some(code as u8),
        code @ 0x1D400..=0x1D6A3 => Some(ALPHABET[(code - 0x1D400) % 52]),
        code @ 0x1D7CE..=0x1D7FF => Some(b'0' + ((code - 0x1D7CE) % 10) as u8),
        _ => EARLY.0.chars().position(|early| early == character).map(|index| EARLY.1[index]),
    }
}

pub fn is_painted(element: &Element) -> bool {
    element.text.contains(has_ink) || element.children.iter().any(is_painted)
}

fn has_ink(character: char) -> bool {
    !character.is_whitespace() && !is_invisible(character)
}

/// Whether it shows something, with no wide or tall blank and no pile of marks.
pub fn is_compact(math: &Element) -> bool {
    let height = height(math);
    is_painted(math)
        && height.lines <= MAX_LINES
        && height.faint_lines <= MAX_FAINT_LINES
        && fits(math, &mut 0.0)
}

struct Height {
    lines: usize,
    faint_lines: usize,
}

fn height(element: &Element) -> Height {
    let is_stack = matches!(&*element.name, "mfrac" | "mtable" | "mover" | "munder" | "munderover");
    let parts: Vec<_> = element.children.iter().map(height).collect();
    let combine = |count: fn(&Height) -> usize| {
        let counts = parts.iter().map(count);
        if is_stack { counts.sum() } else { counts.max().unwrap_or(1) }
    };
    let lines = combine(|part| part.lines);
    let has_letter = element.text.contains(char::is_alphanumeric)
        || parts.iter().any(|part| part.faint_lines < part.lines);
    let faint_lines =
        if has_letter { combine(|part| part.faint_lines).min(lines - 1) } else { lines };
    Height { lines, faint_lines }
}

/// `blank` is the width since the last painted character. Empty elements count, as they have
/// padding and spacing of their own.
fn fits(element: &Element, blank: &mut f32) -> bool {
    *blank += match element.name.as_str() {
        "mspace" => element.attribute("width").and_then(ems).unwrap_or(0.0),
        "mtd" => 1.0,
        "mo" => 0.5,
        _ => 0.2,
    };
    let mut marks = 0;
    for character in element.text.chars() {
        marks = if is_mark(character) { marks + 1 } else { 0 };
        if *blank > MAX_BLANK || marks > MAX_MARKS {
            return false;
        }
        match character {
            _ if has_ink(character) => *blank = 0.0,
            '\u{2003}' => *blank += 1.0,
            _ => *blank += 0.3,
        }
    }
    *blank <= MAX_BLANK
        && !is_hollow(element)
        && element.children.iter().all(|child| fits(child, blank))
}

/// A stack is as tall with empty parts as with full ones. An axiom's bare rule is the exception.
fn is_hollow(element: &Element) -> bool {
    match element.name.as_str() {
        "mfrac" if element.attribute("linethickness").is_some() => {
            !element.children.iter().all(is_painted)
        }
        "mfrac" | "mtable" | "msub" | "msup" | "msubsup" | "mmultiscripts" => !is_painted(element),
        _ => false,
    }
}
