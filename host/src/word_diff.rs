//! What "Tidy" changed in a reply, word by word, as HTML.

use std::ops::Range;
use std::time::{Duration, Instant};

use askback_renderer_common::invisible;
use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

use crate::cleaner::is_unspaced;

/// After this the comparison gets coarser, and stays true.
const PATIENCE: Duration = Duration::from_millis(500);
/// How much unchanged text is shown on each side of a change, in words and spaces.
const CONTEXT: usize = 40;

pub struct WordDiff {
    /// Escaped text with `<del>` and `<ins>`. A `<span>` holds each long stretch with no change.
    pub html: String,
    pub count: usize,
}

/// It can take as long as `PATIENCE`, so it is not for the runtime's thread.
pub fn between(old: &str, new: &str) -> WordDiff {
    let (old, new) = (words(old), words(new));
    let changes = changed_ranges(&old, &new);
    let (mut html, mut done) = (String::new(), 0);
    for (removed, added) in &changes {
        push_unchanged(&mut html, &old[done..removed.start]);
        push_element(&mut html, "del", &old[removed.clone()]);
        push_element(&mut html, "ins", &new[added.clone()]);
        done = removed.end;
    }
    push_unchanged(&mut html, &old[done..]);
    WordDiff { html, count: changes.len() }
}

/// Changes with only a space between them are one, which reads as a phrase.
fn changed_ranges(old: &[&str], new: &[&str]) -> Vec<(Range<usize>, Range<usize>)> {
    let deadline = Some(Instant::now() + PATIENCE);
    let mut changes: Vec<(Range<usize>, Range<usize>)> = Vec::new();
    let (mut old_at, mut new_at) = (0, 0);
    for operation in capture_diff_slices_deadline(Algorithm::Myers, old, new, deadline) {
        let removed = old_at..old_at + operation.old_range().len();
        let added = new_at..new_at + operation.new_range().len();
        (old_at, new_at) = (removed.end, added.end);
        match changes.last_mut() {
            _ if operation.tag() == DiffTag::Equal => {}
            Some(last) if matches!(old[last.0.end..removed.start], [] | [" "]) => {
                (last.0.end, last.1.end) = (removed.end, added.end);
            }
            _ => changes.push((removed, added)),
        }
    }
    changes
}

/// Each word, and each other character by itself.
fn words(text: &str) -> Vec<&str> {
    let is_letter = |c: char| (c.is_alphanumeric() && !is_unspaced(c)) || "_'’".contains(c);
    let (mut words, mut rest) = (Vec::new(), text);
    while let Some(first) = rest.chars().next() {
        let letters = rest.len() - rest.trim_start_matches(is_letter).len();
        let (word, after) = rest.split_at(letters.max(first.len_utf8()));
        words.push(word);
        rest = after;
    }
    words
}

fn push_unchanged(html: &mut String, words: &[&str]) {
    if words.len() < 4 * CONTEXT {
        return push_text(html, words);
    }
    let tail = words.len() - CONTEXT;
    push_text(html, &words[..CONTEXT]);
    push_element(html, "span", &words[CONTEXT..tail]);
    push_text(html, &words[tail..]);
}

fn push_element(html: &mut String, tag: &str, words: &[&str]) {
    if words.is_empty() {
        return;
    }
    // A line break by itself would have nothing to colour.
    let is_break = words.contains(&"\n") && words.iter().all(|word| word.trim().is_empty());
    html.extend(["<", tag, if is_break { " class=\"break\">" } else { ">" }]);
    push_text(html, words);
    html.extend(["</", tag, ">"]);
}

fn push_text(html: &mut String, words: &[&str]) {
    html.push_str(&invisible::mark(&words.concat()).replace('&', "&amp;").replace('<', "&lt;"));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn whole_words_are_marked_and_nothing_is_markup() {
        for (old, new, html) in [
            ("do not ship", "do ship", "do <del>not </del>ship"),
            ("teh bgu is", "the bug is", "<del>teh bgu</del><ins>the bug</ins> is"),
            ("请不要部署", "请部署", "请<del>不要</del>部署"),
            ("a", "a<b>&", "a<ins>&lt;b>&amp;</ins>"),
            ("a.", "a.\u{202e}", "a.<ins>⟦U+202E⟧</ins>"),
        ] {
            assert_eq!(between(old, new).html, html);
        }
    }

    #[test]
    fn both_texts_can_be_read_out_of_the_changes() {
        let without = |html: &str, tag: &str| {
            let parts = html.split('<').map(|part| part.split_once('>').unwrap_or(("", part)));
            String::from_iter(parts.filter(|(it, _)| !it.starts_with(tag)).map(|(_, text)| text))
        };
        let pieces = ["a", "bc", " ", " ", "\n", "中", ".", &"long ".repeat(100)];
        let mut random = fastrand::Rng::with_seed(6);
        let mut text = || String::from_iter((0..9).map(|_| pieces[random.usize(..pieces.len())]));
        for _ in 0..300 {
            let (old, new) = (text(), text());
            let WordDiff { html, count } = between(&old, &new);
            assert_eq!(count == 0, old == new);
            assert_eq!((without(&html, "ins"), without(&html, "del")), (old, new));
        }
    }
}
