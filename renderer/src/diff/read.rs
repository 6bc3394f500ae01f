//! Cuts a diff into files and hunks. Models often get a hunk's line counts wrong, so those only
//! settle what the lines themselves leave open.

use askback_renderer_common::scan::first_line;

use super::lines::{Kind, Signs};

/// What git writes between `diff --git` and the first hunk.
const HEADER_LINES: [&str; 14] = [
    "index ",
    "old mode ",
    "new mode ",
    "new file mode ",
    "deleted file mode ",
    "similarity index ",
    "dissimilarity index ",
    "rename from ",
    "rename to ",
    "copy from ",
    "copy to ",
    "Binary files ",
    "GIT binary patch",
    "====",
];

#[derive(Default)]
pub struct File<'a> {
    /// Empty if the diff starts with no header.
    pub header: &'a str,
    pub hunks: Vec<Hunk<'a>>,
}

pub struct Hunk<'a> {
    /// With its `@@` line, if it has one.
    pub text: &'a str,
    /// The numbers of its first line in the old and the new file.
    pub start: Option<[u32; 2]>,
}

impl Hunk<'_> {
    pub fn signs(&self) -> Signs {
        if self.text.starts_with("@@@") { Signs::Two } else { Signs::One }
    }
}

/// All of `diff` is in some header or hunk, in order.
pub fn files(mut diff: &str) -> Vec<File<'_>> {
    let mut files = Vec::<File>::new();
    while !diff.is_empty() {
        let header = header_length(diff);
        if header > 0 || files.is_empty() {
            files.push(File { header: &diff[..header], hunks: Vec::new() });
            diff = &diff[header..];
        }
        if header == 0
            && let Some(file) = files.last_mut()
        {
            let text;
            let start = ranges(diff).map(|[old, new]| [old.0, new.0]);
            (text, diff) = diff.split_at(hunk_length(diff, true));
            file.hunks.push(Hunk { text, start });
        }
    }
    files
}

/// The length of the diff that `text` starts with, if it starts with a file's header.
pub fn length(text: &str) -> Option<usize> {
    let mut rest = text;
    loop {
        let header = header_length(rest);
        let is_whole = rest[header..].starts_with("@@")
            || rest.starts_with("diff --git ") && rest[..header].lines().nth(1).is_some();
        if header == 0 || !is_whole {
            let length = text.len() - rest.len();
            return if length > 0 { Some(length) } else { None };
        }
        let is_binary = rest[..header].ends_with("GIT binary patch\n");
        rest = &rest[header..];
        while rest.starts_with("@@") {
            rest = &rest[hunk_length(rest, false)..];
        }
        while is_binary && (rest.starts_with("literal ") || rest.starts_with("delta ")) {
            rest = rest.split_once("\n\n").map_or("", |(_, after)| after);
        }
    }
}

/// Zero if `text` starts with no header.
fn header_length(text: &str) -> usize {
    let mut rest = text;
    let is_command = text.starts_with("diff -") || text.starts_with("Index: ");
    if is_command {
        rest = &rest[first_line(rest).len()..];
        while HEADER_LINES.iter().any(|start| rest.starts_with(start)) {
            rest = &rest[first_line(rest).len()..];
        }
    }
    if rest.starts_with("--- ") {
        let new = &rest[first_line(rest).len()..];
        if new.starts_with("+++ ") {
            rest = &new[first_line(new).len()..];
        }
    }
    let is_only_new =
        text.starts_with("+++ b/") && text[first_line(text).len()..].starts_with("@@");
    if is_only_new { first_line(text).len() } else { text.len() - rest.len() }
}

/// The first line and the number of lines on each side, from `@@ -1,2 +3 @@`.
fn ranges(text: &str) -> Option<[(u32, u32); 2]> {
    let line = first_line(text);
    // A conflict has several old files, whose lines get no numbers.
    let (old, rest) = match line.strip_prefix("@@@ -") {
        Some(rest) => ("0,0", rest.split_once(" +")?.1),
        None => line.strip_prefix("@@ -")?.split_once(" +")?,
    };
    let (new, _) = rest.split_once(" @@")?;
    let range = |range: &str| {
        let (first, count) = range.split_once(',').unwrap_or((range, "1"));
        // The page has room for numbers of six digits.
        Some((first.parse().ok().filter(|first| *first < 900_000)?, count.parse().ok()?))
    };
    Some([range(old)?, range(new)?])
}

fn is_bullet(line: &str) -> bool {
    line.strip_prefix("- ").is_some_and(|text| text.starts_with(|c: char| !c.is_whitespace()))
}

/// A hunk has at least its first line. Where all is known to be a diff it `takes_any` line up to the next.
fn hunk_length(text: &str, takes_any: bool) -> usize {
    let [mut old_left, mut new_left] = ranges(text).map_or([0, 0], |ranges| ranges.map(|it| it.1));
    let mut rest = &text[first_line(text).len()..];
    while !rest.is_empty() && !rest.starts_with("@@") {
        let line = first_line(rest);
        let is_counted = old_left > 0 || new_left > 0;
        let header = header_length(rest);
        // `--- a` and `+++ b` may be a removed and an added line. Then no hunk follows, unless they end this one.
        let is_change = line.starts_with('-')
            && old_left > 0
            && new_left > 0
            && (!rest[header..].starts_with("@@") || [old_left, new_left] == [1, 1]);
        let belongs = match line {
            _ if header > 0 && !is_change => false,
            _ if takes_any => true,
            // Editors take the space off a blank line of context.
            "\n" => is_counted || rest[1..].starts_with("@@"),
            // It ends a mail.
            "-- \n" => is_counted,
            // A bullet after the hunk's last line is the message again.
            _ if !is_counted && is_bullet(line) => false,
            _ => line.starts_with([' ', '+', '-', '\\']),
        };
        if !belongs {
            break;
        }
        let [old, new] = Kind::of(line, Signs::One).after([0, 0]);
        (old_left, new_left) = (old_left.saturating_sub(old), new_left.saturating_sub(new));
        rest = &rest[line.len()..];
    }
    text.len() - rest.len()
}
