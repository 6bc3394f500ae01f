//! Makes visible the characters that hide text or change its order.

use std::fmt::Write;

use unicode_normalization::char::is_combining_mark;

use crate::scan;

/// A mark starts with this, and ends at the next `MARK_END`.
pub const MARK_START: &str = "⟦U+";
pub const MARK_END: char = '⟧';

/// The only emoji that are spelled with tag characters: the flags of England, Scotland and Wales.
const FLAG_TAGS: [&str; 3] = ["gbeng", "gbsct", "gbwls"];

/// A taller pile of marks on one letter would climb over the lines around it. Of living scripts only
/// Burmese has more in a row, and those stand side by side.
const MOST_STACKED: usize = 4;
const MOST_IN_BURMESE: usize = 6;

/// Replaces each hidden character with its code point, as in `⟦U+202E⟧`. A run of one character is
/// counted, and a run of tag characters is spelled out. A pile of combining marks is counted too.
pub fn mark(text: &str) -> String {
    let is_suspect = |character| is_invisible(character) || stacks(character);
    if find(text, is_suspect).is_none() {
        return text.to_owned();
    }
    mark_piles(&mark_hidden(text))
}

/// It passes over newlines and the Latin, Greek, Russian and Chinese letters, which need no mark.
fn find(text: &str, is_wanted: impl Fn(char) -> bool) -> Option<(usize, char)> {
    let starts =
        [0..=8, 0x0B..=0x1F, 0x7F..=0x7F, 0xC2..=0xC2, 0xCC..=0xCD, 0xD2..=0xE3, 0xEA..=0xFF];
    scan::find_char_where(text, starts, is_wanted)
}

fn stacks(character: char) -> bool {
    // The ranges spare Latin and Chinese text the look-up.
    !matches!(character, '\0'..'\u{300}' | '\u{3100}'..'\u{A000}')
        && (is_combining_mark(character) || matches!(character, '\u{200C}' | '\u{200D}'))
}

fn mark_piles(mut text: &str) -> String {
    let mut marked = String::with_capacity(text.len());
    while let Some((start, first)) = find(text, stacks) {
        let (before, rest) = text.split_at(start);
        marked.push_str(before);
        let pile;
        (pile, text) = rest.split_at(rest.find(|c| !stacks(c)).unwrap_or(rest.len()));
        let is_burmese = pile.chars().all(|c| ('\u{1000}'..'\u{10A0}').contains(&c));
        let limit = if is_burmese { MOST_IN_BURMESE } else { MOST_STACKED };
        if pile.chars().count() > limit {
            describe(first, pile, &mut marked);
        } else {
            marked.push_str(pile);
        }
    }
    marked + text
}

fn mark_hidden(text: &str) -> String {
    let mut marked = String::with_capacity(text.len());
    let mut rest = text;
    let mut from = 0;
    while let Some((offset, character)) = find(&rest[from..], is_invisible) {
        let (before, run) = rest.split_at(from + offset);
        if let Some(length) = harmless_length(before, character, run) {
            from = before.len() + length;
            continue;
        }
        marked.push_str(before);
        rest = run.trim_start_matches(|c| c == character || is_tag(character) && is_tag(c));
        from = 0;
        describe(character, &run[..run.len() - rest.len()], &mut marked);
    }
    marked + rest
}

/// Controls, noncharacters, and Unicode's default-ignorable code points, which fonts draw as nothing.
pub fn is_invisible(character: char) -> bool {
    match character {
        ' '..='~' | '\t' | '\n' | '\r' => false,
        '\0'..='\u{9F}' | '\u{AD}' | '\u{34F}' | '\u{61C}' | '\u{115F}' | '\u{1160}' => true,
        '\u{17B4}' | '\u{17B5}' | '\u{180B}'..='\u{180F}' | '\u{200B}'..='\u{200F}' => true,
        '\u{2028}'..='\u{202E}'
        | '\u{2060}'..='\u{206F}'
        | '\u{3164}'
        | '\u{FDD0}'..='\u{FDEF}' => true,
        '\u{FE00}'..='\u{FE0F}' | '\u{FEFF}' | '\u{FFA0}' | '\u{FFF0}'..='\u{FFFC}' => true,
        '\u{1BCA0}'..='\u{1BCA3}' | '\u{1D173}'..='\u{1D17A}' | '\u{E0000}'..='\u{E0FFF}' => true,
        _ => false,
    }
}

/// How many bytes at the start of `run` are ordinary spelling in an emoji or a script.
fn harmless_length(before: &str, character: char, run: &str) -> Option<usize> {
    let mut earlier = before.chars().rev();
    let previous = earlier.next();
    let next = run.chars().nth(1);
    let is_script = |c: char| !c.is_ascii() && !is_invisible(c);
    let harmless = match character {
        // Joiners, in emoji sequences and in Arabic and Indic scripts.
        '\u{200C}' | '\u{200D}' => previous.is_some_and(|c| is_script(c) || c == '\u{FE0F}'),
        // One variation selector picks a glyph. More of them carry data.
        '\u{180B}'..='\u{180F}' | '\u{FE00}'..='\u{FE0F}' | '\u{E0100}'..='\u{E01EF}' => {
            previous.is_some_and(|c| is_script(c) || c.is_ascii() && next == Some('\u{20E3}'))
        }
        // Direction marks, near right-to-left letters. Elsewhere they can reorder numbers.
        '\u{61C}' | '\u{200E}' | '\u{200F}' => {
            let mut near = before.chars().rev().take(24).chain(run.chars().take(24));
            !previous.is_some_and(is_invisible) && near.any(is_right_to_left)
        }
        // Thai, Lao, Myanmar and Khmer separate their words with it.
        '\u{200B}' => matches!(
            previous,
            Some('\u{E00}'..='\u{109F}' | '\u{1780}'..='\u{17B3}' | '\u{17B6}'..='\u{17FF}')
        ),
        _ if previous == Some('🏴') => return flag_length(run),
        _ => false,
    };
    harmless.then_some(character.len_utf8())
}

fn flag_length(run: &str) -> Option<usize> {
    let spelled: String = run.chars().take(6).map_while(untag).collect();
    FLAG_TAGS.contains(&spelled.strip_suffix('\x7F')?).then_some(6 * '\u{E007F}'.len_utf8())
}

fn describe(first: char, run: &str, marked: &mut String) {
    let _ = write!(marked, "{MARK_START}{:04X}", u32::from(first));
    let count = run.chars().count();
    if is_tag(first) {
        marked.push(' ');
        marked.extend(run.chars().filter_map(untag).map(|c| if c.is_control() { '·' } else { c }));
    } else if count > 1 {
        let _ = write!(marked, " ×{count}");
    }
    marked.push(MARK_END);
}

/// Where the first right-to-left letter is.
pub fn find_right_to_left(text: &str) -> Option<usize> {
    let (at, _) = scan::find_char_where(text, [0xD6..=0xE0, 0xEF..=0xEF], is_right_to_left)?;
    Some(at)
}

pub fn is_right_to_left(character: char) -> bool {
    is_of_right_to_left_script(character) && character.is_alphabetic()
}

/// Its digits, punctuation and joiners too.
pub fn is_of_right_to_left_script(character: char) -> bool {
    matches!(character, '\u{590}'..='\u{8FF}' | '\u{200C}' | '\u{200D}' | '\u{FB1D}'..='\u{FDCF}')
        || matches!(character, '\u{FDF0}'..='\u{FDFF}' | '\u{FE70}'..='\u{FEFC}')
}

fn is_tag(character: char) -> bool {
    untag(character).is_some()
}

/// The ASCII character that a tag character stands for.
fn untag(character: char) -> Option<char> {
    char::from_u32(u32::from(character).checked_sub(0xE0000)?).filter(char::is_ascii)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tags(text: &str) -> String {
        text.chars().filter_map(|c| char::from_u32(0xE0000 + u32::from(c))).collect()
    }

    #[test]
    fn marks_what_hides_or_reorders() {
        assert_eq!(mark("a\u{202E}gpj.exe"), "a⟦U+202E⟧gpj.exe");
        assert_eq!(mark("\u{2067}x\u{2069}"), "⟦U+2067⟧x⟦U+2069⟧");
        assert_eq!(mark("rm\u{200B}\u{200B} \x1B[2J\0"), "rm⟦U+200B ×2⟧ ⟦U+001B⟧[2J⟦U+0000⟧");
        assert_eq!(mark("ad\u{200D}min 1\u{200F} 2"), "ad⟦U+200D⟧min 1⟦U+200F⟧ 2");
        assert_eq!(mark(&format!("ok{}", tags("wipe it"))), "ok⟦U+E0077 wipe it⟧");
    }

    #[test]
    fn the_searches_pass_over_nothing_that_they_are_for() {
        for character in '\0'..=char::MAX {
            let text = character.to_string();
            assert_eq!(find(&text, is_invisible).is_some(), is_invisible(character));
            assert_eq!(find(&text, stacks).is_some(), stacks(character));
            assert_eq!(find_right_to_left(&text).is_some(), is_right_to_left(character));
        }
    }

    #[test]
    fn counts_a_pile_of_marks() {
        assert_eq!(mark(&format!("Z{}a", "\u{316}\u{300}".repeat(200))), "Z⟦U+0316 ×400⟧a");
        assert_eq!(mark(&format!("ก{}", "\u{E47}\u{200D}".repeat(9))), "ก⟦U+0E47 ×18⟧");
    }

    #[test]
    fn an_emoji_is_no_cover() {
        assert_eq!(mark(&format!("🏴{}", tags("rmall\x7F"))), "🏴⟦U+E0072 rmall·⟧");
        assert_eq!(mark("😀\u{FE0F}\u{FE01}\u{E0142}"), "😀\u{FE0F}⟦U+FE01⟧⟦U+E0142⟧");
    }

    #[test]
    fn leaves_emoji_and_scripts_alone() {
        let scotland = format!("🏴{}", tags("gbsct\x7F"));
        for text in [
            "👩\u{200D}👩\u{200D}👧 ❤\u{FE0F}\u{200D}🔥 1\u{FE0F}\u{20E3} 🏳\u{FE0F}\u{200D}🌈",
            "می\u{200C}خواهم שלום\u{200F} (C++)\u{200E} क्\u{200D}ष 葛\u{E0100} ไป\u{200B}มา\ttab\r\n",
            "Vie\u{323}\u{302}t שָּׁ֑ ကြောင့် မြှော် བསྒྲུབས",
            &scotland,
        ] {
            assert_eq!(mark(text), text);
        }
    }
}
