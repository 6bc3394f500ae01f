//! Compares a message with an earlier one. It compares their sources, so that a changed link or
//! emphasis counts as much as a changed word.

use std::collections::HashSet;
use std::ops::Range;

use askback_renderer_common::revision::Change;
use askback_renderer_common::verbatim;
use similar::{Algorithm, DiffTag};

use crate::fence::Fences;
use crate::words;

/// A message with fewer lines and fewer bytes is a remark or a question, and those are often alike.
const FEWEST_LINES: usize = 3;
const FEWEST_BYTES: usize = 300;
/// Comparing words takes time by the square of this. Longer runs are shown whole.
const LONGEST_COMPARED: usize = 12_000;

/// `None` if `new` is no revision of `old`.
pub fn changes(old: &str, new: &str) -> Option<Vec<Change>> {
    if !are_related(old, new) {
        return None;
    }
    let headings = headings(new);
    let [old, new] = [old, new].map(|message| Vec::from_iter(message.lines()));
    // Blank lines are all alike, and would pair passages that have nothing else in common.
    let ((old_positions, old_inked), (new_positions, new_inked)) = (inked(&old), inked(&new));
    let mut changes = Vec::new();
    for (in_old, in_new) in changed_runs(&old_inked, &new_inked) {
        let (in_old, in_new) = (spanned(&old_positions, in_old), spanned(&new_positions, in_new));
        let above = &headings[..headings.partition_point(|(line, _)| *line < in_new.start)];
        let heading = above.last().map_or("", |(_, heading)| heading);
        let html = merged(&old[in_old.clone()].join("\n"), &new[in_new.clone()].join("\n"));
        let lines = |range: Range<usize>| [range.start as u32 + 1, range.end as u32];
        changes.push(Change {
            old: lines(in_old),
            new: lines(in_new),
            heading: heading.to_owned(),
            html,
        });
    }
    Some(changes)
}

/// Each run of old lines that changed, and the new ones in its place.
fn changed_runs(old: &[&str], new: &[&str]) -> Vec<(Range<usize>, Range<usize>)> {
    let mut runs = Vec::<(Range<usize>, Range<usize>)>::new();
    let (mut old_at, mut new_at) = (0, 0);
    for step in similar::capture_diff_slices(Algorithm::Patience, old, new) {
        let (tag, in_old, in_new) = step.as_tag_tuple();
        let (in_old, in_new) = (old_at..old_at + in_old.len(), new_at..new_at + in_new.len());
        (old_at, new_at) = (in_old.end, in_new.end);
        match runs.last_mut() {
            _ if tag == DiffTag::Equal => {}
            Some((last_old, last_new)) if last_old.end == in_old.start => {
                (last_old.end, last_new.end) = (in_old.end, in_new.end);
            }
            _ => runs.push((in_old, in_new)),
        }
    }
    runs
}

/// By the pairs of neighbouring words that they share: a third of all, or most of the shorter one's.
/// Two plans with the same headings share about a tenth. Diffs must also share a file.
fn are_related(old: &str, new: &str) -> bool {
    let is_remark = |text: &str| {
        text.len() < FEWEST_BYTES
            && text.lines().filter(|it| !it.trim().is_empty()).count() < FEWEST_LINES
    };
    let [old_files, new_files] = [old, new]
        .map(|text| HashSet::<_>::from_iter(text.lines().filter(|it| it.starts_with("+++ "))));
    let are_other_diffs =
        !old_files.is_empty() && !new_files.is_empty() && old_files.is_disjoint(&new_files);
    if is_remark(old) || is_remark(new) || are_other_diffs {
        return false;
    }
    let (old, new) = (pairs(old), pairs(new));
    let (shared, fewer) = (old.intersection(&new).count(), old.len().min(new.len()));
    shared > 0 && (6 * shared >= old.len() + new.len() || 5 * shared >= 3 * fewer)
}

fn pairs(text: &str) -> HashSet<(&str, &str)> {
    let (mut words, _) = words::split(text);
    words.retain(|word| word.starts_with(char::is_alphanumeric));
    words.windows(2).map(|pair| (pair[0], pair[1])).collect()
}

/// The positions of the lines that aren't blank, and those lines.
fn inked<'a>(lines: &[&'a str]) -> (Vec<usize>, Vec<&'a str>) {
    lines.iter().copied().enumerate().filter(|(_, line)| !line.trim().is_empty()).unzip()
}

/// The lines that a range of `positions` reaches over. An empty one lies right after the line before.
fn spanned(positions: &[usize], range: Range<usize>) -> Range<usize> {
    let end = positions[..range.end].last().map_or(0, |last| last + 1);
    if range.is_empty() { end..end } else { positions[range.start]..end }
}

/// Each heading and the position of its line. A comment in code is none.
fn headings(message: &str) -> Vec<(usize, &str)> {
    let (fences, mut headings) = (Fences::of(message), Vec::new());
    let (mut start, mut code_end) = (0, 0);
    for (position, line) in message.split_inclusive('\n').enumerate() {
        if start >= code_end {
            code_end = fences.at(start).map_or(0, |fence| fence.end);
            let text =
                line.strip_prefix('#').and_then(|it| it.trim_start_matches('#').strip_prefix(' '));
            headings.extend(text.map(|text| (position, text.trim())));
        }
        start += line.len();
    }
    headings
}

fn merged(old: &str, new: &str) -> String {
    let mut html = String::new();
    let Some(edit) = revised_words(old, new) else {
        write("del", old, &mut html);
        if !old.is_empty() && !new.is_empty() {
            html.push('\n');
        }
        write("ins", new, &mut html);
        return html;
    };
    let mut written = 0;
    for (in_old, in_new) in edit.changes {
        verbatim::code(&new[written..in_new.start], &mut html);
        written = in_new.end;
        write("del", &old[in_old], &mut html);
        write("ins", &new[in_new], &mut html);
    }
    verbatim::code(&new[written..], &mut html);
    html
}

/// `None` if the two are better shown whole.
fn revised_words(old: &str, new: &str) -> Option<words::Edit> {
    if old.len().max(new.len()) > LONGEST_COMPARED {
        return None;
    }
    Some(words::compare(old, new)).filter(words::Edit::is_revision)
}

fn write(tag: &str, text: &str, html: &mut String) {
    if !text.is_empty() {
        html.extend(["<", tag, ">"]);
        verbatim::code(text, html);
        html.extend(["</", tag, ">"]);
    }
}
