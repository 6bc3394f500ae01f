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
    for File { header, hunks } in read::files(diff) {
        let (start, mut file) = (line, Element::new("div").with("class", "patch"));
        if !header.is_empty() {
            line += header.lines().count() as u32;
            let (named, id) =
                (Header::read(header), format!("file-{first_line}-{}", entries.len()));
            let link = Element::new("a").with("href", format!("#{id}")).saying(named.title());
            entries.push(Element::new("li").holding(summary(link, &named, &hunks)).into());
            let path = Element::new("b").saying(named.title());
            let mut heading = summary(path, &named, &hunks);
            heading.extend(named.notes.iter().map(|note| span("note").saying(*note).into()));
            let heading = Element::new("div").with("class", "heading").holding(heading);
            file.push(heading.with("data-typed", header.to_owned()).on([start, line - 1]).into());
            file = file.with("id", id).with("data-file", named.path().to_owned());
        }
        let last_number = |hunk: &Hunk| {
            Some(u64::from(*hunk.start?.iter().max()?) + hunk.text.lines().count() as u64)
        };
        if let Some(largest) = hunks.iter().filter_map(last_number).max() {
            file = file.with("data-digits", largest.to_string().len().to_string());
        }
        let language = file.attribute("data-file").map(|path| language_of(path).to_owned());
        for hunk in &hunks {
            for pre in pieces(hunk, &mut line) {
                file.push(
                    language.iter().cloned().fold(pre, |pre, it| pre.with("data-lang", it)).into(),
                );
            }
        }
        files.push(file.on([start, line - 1]).into());
    }
    if entries.len() > 1 {
        let list = Element::new("ul").with("class", "contents").with("data-typed", "");
        files.insert(0, list.holding(entries).into());
    }
    Element::new("div").with("class", "diff").on([first_line, line - 1]).holding(files)
}

/// Takes the line ends of a message that has a diff down to one kind. A carriage return is marked
/// where it would start a line that the diff doesn't have, or is all that a change consists of.
pub fn with_plain_line_ends(message: &str) -> String {
    let ends_plainly = |line: &&str| line.starts_with(['+', '-']) && !line.ends_with('\r');
    let plain: HashSet<&str> = message.split('\n').filter(ends_plainly).collect();
    let line = |typed: &str| {
        let text = typed.trim_end_matches('\r');
        let twin = |from, to: &str| Some([to, text.strip_prefix(from)?].concat());
        let is_change =
            twin('+', "-").or_else(|| twin('-', "+")).is_some_and(|it| plain.contains(&*it));
        if is_change { typed } else { text }.replace('\r', "⟦U+000D⟧")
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

fn span(class: &'static str) -> Element {
    Element::new("span").with("class", class)
}

fn summary(name: Element, header: &Header, hunks: &[Hunk]) -> Vec<Node> {
    let mut nodes = vec![name.into()];
    for &word in &header.states {
        nodes.push(span("state").with("data-word", word).saying(word).into());
    }
    for (class, kind, sign) in [("added", Kind::Added, '+'), ("removed", Kind::Removed, '−')] {
        let kinds =
            hunks.iter().flat_map(|hunk| hunk.text.lines().map(|it| Kind::of(it, hunk.signs())));
        let count = kinds.filter(|it| *it == kind).count();
        if count > 0 {
            nodes.push(span(class).saying(format!("{sign}{count}")).into());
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
        pieces.push(pre.on([*line, last]).saying(piece.concat()));
        *line = last + 1;
        numbers = numbers.map(|start| {
            piece.iter().fold(start, |at, line| Kind::of(line, hunk.signs()).after(at))
        });
    }
    pieces
}
