//! Finds where each code fence was meant to end. Agents put fences inside fences without making the
//! outer one longer, and CommonMark would end it at the first inner one.

use crate::shield::without_markers;

/// How many fence lines are read in search of the one that balances.
const REACH: usize = 200;

/// Every line of a message that could open or close a fence.
pub struct Fences<'a> {
    lines: Vec<Line<'a>>,
    message_end: usize,
}

pub struct Fence<'a> {
    /// What stands before its opening marks.
    pub indent: &'a str,
    /// Where each fence line inside it starts.
    pub inner: Vec<usize>,
    /// Where its last line ends.
    pub end: usize,
}

struct Line<'a> {
    start: usize,
    end: usize,
    indent: &'a str,
    marks: &'a str,
    info: &'a str,
}

impl<'a> Fences<'a> {
    pub fn of(message: &'a str) -> Fences<'a> {
        let (mut lines, mut start) = (Vec::new(), 0);
        for text in message.split_inclusive('\n') {
            lines.extend(Line::read(text, start));
            start += text.len();
        }
        Fences { lines, message_end: message.len() }
    }

    /// The fence that opens on the line at `start`, given that none is open there.
    pub fn at(&self, start: usize) -> Option<Fence<'a>> {
        let position = self.lines.binary_search_by_key(&start, |line| line.start).ok()?;
        let (opening, later) = (&self.lines[position], &self.lines[position + 1..]);
        let (inner, end) = balanced(opening, later).unwrap_or_else(|| {
            let closing = later.iter().find(|line| line.info.is_empty() && line.matches(opening));
            (Vec::new(), closing.map_or(self.message_end, |line| line.end))
        });
        Some(Fence { indent: opening.indent, inner, end })
    }
}

/// The inner lines and the end, if each inner fence is closed and no fence is left open after it.
fn balanced(opening: &Line, later: &[Line]) -> Option<(Vec<usize>, usize)> {
    let (mut inner, mut depth) = (Vec::new(), 0);
    let is_diff = matches!(opening.info, "diff" | "patch");
    let candidates = later.iter().enumerate().take(REACH).filter(|(_, it)| it.matches(opening));
    for (position, line) in candidates {
        if is_diff && line.indent.len() > opening.indent.len() {
            // A line of context.
        } else if !line.info.is_empty() {
            depth += 1;
        } else if depth > 0 {
            depth -= 1;
        } else {
            let rest_is_paired = (later.len() - position - 1).is_multiple_of(2);
            return (is_diff || rest_is_paired).then_some((inner, line.end));
        }
        inner.push(line.start);
    }
    None
}

impl<'a> Line<'a> {
    fn read(text: &'a str, start: usize) -> Option<Line<'a>> {
        let content = without_markers(text);
        let mark = content.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
        let (marks, info) =
            content.split_at(content.len() - content.trim_start_matches(mark).len());
        let indent = &text[..text.len() - content.len()];
        let follows_marker = indent.is_empty() || indent.ends_with([' ', '\t', '>']);
        let is_fence = marks.len() >= 3 && follows_marker && !(mark == '`' && info.contains('`'));
        is_fence.then(|| Line { start, end: start + text.len(), indent, marks, info: info.trim() })
    }

    /// Whether it would close `opening`, if it had no words after its marks.
    fn matches(&self, opening: &Line) -> bool {
        let quotes = |line: &Line| line.indent.matches('>').count();
        self.marks.starts_with(opening.marks)
            && self.indent.len() < opening.indent.len() + 4
            && self.indent.bytes().all(|byte| b" \t>".contains(&byte))
            && quotes(self) == quotes(opening)
    }
}
