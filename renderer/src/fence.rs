//! Finds where each code fence was meant to end. Agents put fences inside fences without making the
//! outer one longer, and CommonMark would end it at the first inner one.

use askback_renderer_common::scan;

use crate::shield::without_markers;

/// How many fence lines are read in search of the one that balances.
const REACH: usize = 200;

/// Every line of a message that could open or close a fence.
pub struct Fences<'a> {
    message: &'a str,
    lines: Vec<Line<'a>>,
}

pub struct Fence<'a> {
    /// What stands before its opening marks.
    pub indent: &'a str,
    /// Where its second line starts, and where its last one ends.
    pub body: usize,
    pub end: usize,
    /// Where each fence line inside it starts.
    pub inner: Vec<usize>,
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
        let (mut lines, mut searched) = (Vec::new(), 0);
        while let Some(offset) = find_marks(&message[searched..]) {
            let before = &message.as_bytes()[..searched + offset];
            let start = memchr::memrchr(b'\n', before).map_or(0, |end| end + 1);
            let text = scan::first_line(&message[start..]);
            lines.extend(Line::read(text, start));
            searched = start + text.len();
        }
        Fences { message, lines }
    }

    /// The fence that opens on the line at `start`, given that none is open there.
    pub fn at(&self, start: usize) -> Option<Fence<'a>> {
        let position = self.lines.binary_search_by_key(&start, |line| line.start).ok()?;
        let (opening, later) = (&self.lines[position], &self.lines[position + 1..]);
        let limit = self.container_end(opening, later);
        let later = &later[..later.partition_point(|line| line.start < limit)];
        let found = match opening.info {
            "markdown" | "md" | "mdx" => balanced(opening, later, |line| self.seems_to_open(line)),
            _ => None,
        };
        let found = found.or_else(|| balanced(opening, later, |_| false));
        let (inner, end) = found.unwrap_or_else(|| {
            let closing = later.iter().find(|line| line.info.is_empty() && line.matches(opening));
            (Vec::new(), closing.map_or(limit, |line| line.end))
        });
        Some(Fence { indent: opening.indent, body: opening.end, end, inner })
    }

    /// Where the quotation or the item that `opening` starts in ends, if that is before the next fence line.
    fn container_end(&self, opening: &Line, later: &[Line]) -> usize {
        let is_inside: fn(&str) -> bool = match opening.indent.trim() {
            "" => return self.message.len(),
            markers if markers.contains('>') => |line| line.trim_start().starts_with('>'),
            _ => |line| line.starts_with([' ', '\t', '\n']),
        };
        let next = later.first().map_or(self.message.len(), |line| line.end);
        let lines = self.message[opening.end..next].split_inclusive('\n');
        let end =
            opening.end + lines.take_while(|line| is_inside(line)).map(str::len).sum::<usize>();
        if end < next { end } else { self.message.len() }
    }

    /// An opening line is set off from the text before it, and its code follows at once.
    fn seems_to_open(&self, line: &Line) -> bool {
        let previous = self.message[..line.start].lines().next_back().unwrap_or_default().trim();
        let next = self.message[line.end..].lines().next().unwrap_or_default();
        let is_set_off =
            previous.is_empty() || previous.ends_with(':') || previous.starts_with('#');
        is_set_off && !next.trim().is_empty()
    }
}

fn find_marks(text: &str) -> Option<usize> {
    let is_run = |at: usize| matches!(text.as_bytes()[at..], [a, b, c, ..] if a == b && b == c);
    scan::find_where(text, scan::each(b"`~"), is_run)
}

/// The inner lines and the end, if each inner fence is closed and no fence is left open after it.
/// `opens` says that of a line with no language.
fn balanced(
    opening: &Line,
    later: &[Line],
    opens: impl Fn(&Line) -> bool,
) -> Option<(Vec<usize>, usize)> {
    let (mut inner, mut depth) = (Vec::new(), 0);
    let is_diff = matches!(opening.info, "diff" | "patch");
    let candidates = later.iter().enumerate().take(REACH).filter(|(_, it)| it.matches(opening));
    for (position, line) in candidates {
        if is_diff && line.indent.len() > opening.indent.len() {
            // A line of context.
        } else if !line.info.is_empty() || depth == 0 && opens(line) {
            depth += 1;
        } else if depth > 0 {
            depth -= 1;
        } else {
            let is_bare = |it: &&Line| it.info.is_empty() && it.marks == opening.marks;
            let following = later[position + 1..].iter().take(REACH).take_while(is_bare).count();
            return (is_diff || following.is_multiple_of(2)).then_some((inner, line.end));
        }
        inner.push(line.start);
    }
    None
}

impl<'a> Line<'a> {
    fn read(text: &'a str, start: usize) -> Option<Line<'a>> {
        let mut line = text;
        if text.starts_with('<')
            && let Some((_, after_tag)) = text.rsplit_once("</summary>")
        {
            line = after_tag;
        }
        let content = without_markers(line);
        let mark = content.chars().next().filter(|mark| matches!(mark, '`' | '~'))?;
        let (marks, info) =
            content.split_at(content.len() - content.trim_start_matches(mark).len());
        let indent = &line[..line.len() - content.len()];
        let follows_marker = indent.is_empty() || indent.ends_with([' ', '\t', '>']);
        let is_fence = marks.len() >= 3 && follows_marker && !(mark == '`' && info.contains('`'));
        is_fence.then(|| Line { start, end: start + text.len(), indent, marks, info: info.trim() })
    }

    /// Whether it would close `opening`, if it had no words after its marks.
    fn matches(&self, opening: &Line) -> bool {
        let quotes = |line: &Line| line.indent.bytes().filter(|&byte| byte == b'>').count();
        self.marks.starts_with(opening.marks)
            && self.indent.len() < opening.indent.len() + 4
            && self.indent.bytes().all(|byte| b" \t>".contains(&byte))
            && quotes(self) == quotes(opening)
    }
}
