//! Formulas from many fields, written by a model in the way that models write them.

use askback_maths::typeset;
use unicode_normalization::UnicodeNormalization;

use crate::output::checked_text;

const CORPUS: &str = include_str!("corpus.txt");
/// These belong to packages that are languages of their own.
const UNSUPPORTED: [&str; 2] = [r"\ce{", r"\SI{"];
/// What follows each of these, up to its closing bracket, is layout and not words.
const LAYOUT: [&str; 6] =
    [r"\begin{array}{", r"\begin{alignat}{", r"\begin{", r"\end{", r"\hspace{", r"\\["];

#[test]
fn formulas_are_typeset_with_all_their_letters() {
    for tex in CORPUS.lines() {
        for is_display in [false, true] {
            let Some(mathml) = typeset(tex, is_display) else {
                assert!(UNSUPPORTED.iter().any(|command| tex.contains(command)), "{tex}");
                continue;
            };
            let mut text = checked_text(&mathml).nfkd().collect::<String>();
            for letter in letters(tex).nfkd() {
                assert!(text.contains(letter), "{tex} lost {letter}");
                text = text.replacen(letter, "", 1);
            }
        }
    }
}

fn letters(mut rest: &str) -> String {
    let mut letters = String::new();
    while let Some(character) = rest.chars().next() {
        if let Some(after) = LAYOUT.iter().find_map(|start| rest.strip_prefix(start)) {
            rest = after.split_once(['}', ']']).unwrap().1;
        } else if let Some(after) = rest.strip_prefix('\\') {
            rest = &after[after.bytes().take_while(u8::is_ascii_alphabetic).count().max(1)..];
        } else {
            letters.extend(Some(character).filter(|c| c.is_alphanumeric()));
            rest = &rest[character.len_utf8()..];
        }
    }
    letters
}
