//! The lines of a hunk as HTML: each with its numbers, and with the words that changed in it.

use std::fmt::Write;
use std::ops::Range;

use askback_renderer_common::verbatim;

use crate::words;

/// How many added lines are tried as the new form of a removed one.
const REACH: usize = 4;
const LONGEST_COMPARED: usize = 1000;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Same,
    Added,
    Removed,
    /// The `@@` line, or `\ No newline at end of file`.
    Remark,
}

/// How many signs start a line. In a conflict there is one for each parent.
#[derive(Clone, Copy, PartialEq)]
pub enum Signs {
    One,
    Two,
}

impl Kind {
    pub fn of(line: &str, signs: Signs) -> Kind {
        let mut signed = line.as_bytes();
        if signs == Signs::Two && matches!(signed, [b' ', b'+' | b'-', ..]) {
            signed = &signed[1..];
        }
        match signed {
            [b'+', ..] => Kind::Added,
            [b'-', ..] => Kind::Removed,
            [b'@', b'@', ..] | [b'\\', ..] => Kind::Remark,
            _ => Kind::Same,
        }
    }

    /// The old and the new number of the next line.
    pub fn after(self, [old, new]: [u32; 2]) -> [u32; 2] {
        let (is_old, is_new) = (self.is_on(Kind::Removed), self.is_on(Kind::Added));
        [old.saturating_add(is_old.into()), new.saturating_add(is_new.into())]
    }

    fn is_on(self, side: Kind) -> bool {
        self == side || self == Kind::Same
    }
}

/// `numbers` are those of the first line.
pub fn html(hunk: &str, signs: Signs, mut numbers: Option<[u32; 2]>) -> String {
    let lines: Vec<&str> = hunk.split_inclusive('\n').collect();
    let changed = changed_words(&lines);
    let mut html = String::with_capacity(2 * hunk.len());
    let mut index = 0;
    while let Some(&line) = lines.get(index) {
        let kind = Kind::of(line, signs);
        let (class, tag) = match kind {
            Kind::Same => ("line", ""),
            Kind::Added => ("line add", "ins"),
            Kind::Removed => ("line del", "del"),
            Kind::Remark => ("line remark", ""),
        };
        _ = write!(html, "<span class=\"{class}\"");
        if let Some([old, new]) = numbers {
            if kind.is_on(Kind::Removed) && signs == Signs::One {
                _ = write!(html, " data-old=\"{old}\"");
            }
            if kind.is_on(Kind::Added) {
                _ = write!(html, " data-new=\"{new}\"");
            }
        }
        html.push('>');
        // Lines that show nothing, not even a number, go together, so that a long run is folded.
        let is_blank = |line: &&&str| numbers.is_none() && line.trim().is_empty();
        let blank = lines[index..].iter().take_while(is_blank).count();
        if blank > 1 {
            verbatim::code(&lines[index..index + blank].concat(), &mut html);
        } else {
            write_marked(line, &changed[index], tag, &mut html);
        }
        html.push_str("</span>");
        numbers = numbers.map(|numbers| kind.after(numbers));
        index += blank.max(1);
    }
    html
}

/// The hunk as the colour guest should see it: just as long, with blanks for all that isn't code.
pub fn code(hunk: &str) -> String {
    let mut code = String::with_capacity(hunk.len());
    for line in hunk.split_inclusive('\n') {
        let blanked = match Kind::of(line, Signs::One) {
            Kind::Same => 0,
            Kind::Added | Kind::Removed => 1,
            Kind::Remark => line.trim_end_matches('\n').len(),
        };
        code.extend(std::iter::repeat_n(' ', blanked));
        code.push_str(&line[blanked..]);
    }
    code
}

fn write_marked(line: &str, changed: &[Range<usize>], tag: &str, html: &mut String) {
    let mut written = usize::from(line.starts_with([' ', '+', '-']));
    if written > 0 {
        html.extend(["<i>", &line[..written], "</i>"]);
    }
    for range in changed {
        verbatim::code(&line[written..range.start + 1], html);
        _ = write!(html, "<{tag}>");
        written = range.end + 1;
        verbatim::code(&line[range.start + 1..written], html);
        _ = write!(html, "</{tag}>");
    }
    verbatim::code(&line[written..], html);
}

/// For each line, what differs from its other form, counted from after its sign.
fn changed_words(lines: &[&str]) -> Vec<Vec<Range<usize>>> {
    let mut changed = vec![Vec::new(); lines.len()];
    let run_end = |start: usize, kind| {
        start + lines[start..].iter().take_while(|line| Kind::of(line, Signs::One) == kind).count()
    };
    let body = |index: usize| lines[index][1..].trim_end_matches('\n');
    let mut start = 0;
    while start < lines.len() {
        let removed = start..run_end(start, Kind::Removed);
        let first_added = run_end(removed.end, Kind::Remark);
        let mut added = first_added..run_end(first_added, Kind::Added);
        start = added.end.max(start + 1);
        for old in removed.filter(|&old| lines[old].len() <= LONGEST_COMPARED) {
            let candidates =
                added.clone().take(REACH).filter(|&new| lines[new].len() <= LONGEST_COMPARED);
            let mut edits = candidates.map(|new| (new, words::compare(body(old), body(new))));
            if let Some((new, edit)) = edits.find(|(_, edit)| edit.is_revision()) {
                (changed[old], changed[new]) = edit.changes.into_iter().unzip();
                added.start = new + 1;
            }
        }
    }
    for ranges in &mut changed {
        ranges.retain(|range| !range.is_empty());
    }
    changed
}
