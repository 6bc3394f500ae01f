//! A unified diff as files and hunks. `read` finds them, `header` names a file, and `lines` draws a hunk.

mod header;
pub mod lines;
mod read;

use std::collections::HashSet;

use self::header::Header;
use self::lines::{Kind, Signs};
pub use self::read::length;
use self::read::{File, Hunk};
use crate::tree::{Element, Node};

/// A longer hunk is cut, so that the browser can skip what is off screen.
const MOST_LINES: usize = 120;

/// `first_line` is the message's line that `diff` starts on.
pub fn element(diff: &str, first_line: u32) -> Element {
    let mut line = first_line;
    let (mut entries, mut files) = (Vec::new(), Vec::<Node>::new());
    for File { header: typed, hunks } in read::files(diff) {
        let start = line;
        let mut file = Element::new("div").with("class", "patch");
        let mut language = None;
        if !typed.is_empty() {
            line += typed.lines().count() as u32;
            let header = Header::read(typed);
            let id = format!("file-{first_line}-{}", entries.len());
            let link = Element::new("a").with("href", format!("#{id}")).with_text(header.title());
            entries.push(Element::new("li").with_children(summary(link, &header, &hunks)).into());
            let heading = heading(&header, &hunks).with("data-typed", typed.to_owned());
            file.push(heading.with_lines([start, line - 1]).into());
            file.set("id", id);
            file.set("data-file", header.path().to_owned());
            language = Some(language_of(header.path()).to_owned());
        }
        if let Some(largest) = hunks.iter().filter_map(last_number).max() {
            file.set("data-digits", largest.to_string().len().to_string());
        }
        for hunk in &hunks {
            for mut pre in pieces(hunk, &mut line) {
                if let Some(language) = &language {
                    pre.set("data-lang", language.clone());
                }
                file.push(pre.into());
            }
        }
        files.push(file.with_lines([start, line - 1]).into());
    }
    if entries.len() > 1 {
        let list = Element::new("ul").with("class", "contents").with("data-typed", "");
        files.insert(0, list.with_children(entries).into());
    }
    Element::new("div")
        .with("class", "diff")
        .with_lines([first_line, line - 1])
        .with_children(files)
}

/// Takes the line ends of a message that has a diff down to one kind. A carriage return is marked
/// where it would start a line that the diff doesn't have, or is all that a change consists of.
pub fn with_plain_line_ends(message: &str) -> String {
    let ends_plainly = |line: &&str| line.starts_with(['+', '-']) && !line.ends_with('\r');
    let plain: HashSet<&str> = message.split('\n').filter(ends_plainly).collect();
    let line = |typed: &str| {
        let text = typed.trim_end_matches('\r');
        let twin = match text.split_at_checked(1) {
            Some(("+", rest)) => ["-", rest].concat(),
            Some(("-", rest)) => ["+", rest].concat(),
            _ => String::new(),
        };
        let shown = if plain.contains(twin.as_str()) { typed } else { text };
        shown.replace('\r', "⟦U+000D⟧")
    };
    Vec::from_iter(message.split('\n').map(line)).join("\n")
}

/// A file's extension, or its name if that says more, as `Makefile` does.
pub fn language_of(path: &str) -> &str {
    let name = path.rsplit(['/', '\\']).next().unwrap_or_default();
    let known =
        ["Dockerfile", "Makefile", ".env"].into_iter().find(|start| name.starts_with(start));
    known.unwrap_or(name).rsplit('.').next().unwrap_or_default()
}

/// No line of the hunk has a higher one.
fn last_number(hunk: &Hunk) -> Option<u64> {
    let [old, new] = hunk.start?;
    Some(u64::from(old.max(new)) + hunk.text.lines().count() as u64)
}

fn heading(header: &Header, hunks: &[Hunk]) -> Element {
    let mut parts = summary(Element::new("b").with_text(header.title()), header, hunks);
    for &note in &header.notes {
        parts.push(Element::span("note").with_text(note).into());
    }
    Element::new("div").with("class", "heading").with_children(parts)
}

fn summary(name: Element, header: &Header, hunks: &[Hunk]) -> Vec<Node> {
    let mut nodes = vec![name.into()];
    for &word in &header.states {
        nodes.push(Element::span("state").with("data-word", word).with_text(word).into());
    }
    for (class, kind, sign) in [("added", Kind::Added, '+'), ("removed", Kind::Removed, '−')] {
        let kinds =
            hunks.iter().flat_map(|hunk| hunk.text.lines().map(|it| Kind::of(it, hunk.signs())));
        let count = kinds.filter(|it| *it == kind).count();
        if count > 0 {
            nodes.push(Element::span(class).with_text(format!("{sign}{count}")).into());
        }
    }
    nodes
}

/// Each `pre` has the numbers that its first line has in the old and the new file.
fn pieces(hunk: &Hunk, line: &mut u32) -> Vec<Element> {
    let mut lines = hunk.text.split_inclusive('\n').peekable();
    let (mut pieces, mut numbers) = (Vec::new(), hunk.start);
    while lines.peek().is_some() {
        let mut piece: Vec<&str> = lines.by_ref().take(MOST_LINES).collect();
        // A blank run is folded as a whole.
        piece.extend(std::iter::from_fn(|| lines.next_if(|line| line.trim().is_empty())));
        let mut pre = Element::new("pre").with("class", "hunk");
        if let Some([old, new]) = numbers {
            pre = pre.with("data-old", old.to_string()).with("data-new", new.to_string());
        }
        if hunk.signs() == Signs::Two {
            pre = pre.with("data-conflict", "");
        }
        let last = *line + piece.len() as u32 - 1;
        pieces.push(pre.with_lines([*line, last]).with_text(piece.concat()));
        *line = last + 1;
        if let Some(numbers) = &mut numbers {
            for line in piece {
                *numbers = Kind::of(line, hunk.signs()).after(*numbers);
            }
        }
    }
    pieces
}
