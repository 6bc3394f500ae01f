//! Reads one statement of a flowchart: nodes, and the links between them.

use crate::graph::{Edge, Shape};
use crate::heads::Head;
use crate::label;
use crate::source::{split_unquoted, unquoted};

/// The longest opener first. When its closer is missing, a shorter one gets its turn.
const BRACKETS: [(&str, &str, Shape); 14] = [
    ("(((", ")))", Shape::DoubleCircle),
    ("((", "))", Shape::Circle),
    ("([", "])", Shape::Stadium),
    ("(", ")", Shape::Rounded),
    ("[[", "]]", Shape::Subroutine),
    ("[(", ")]", Shape::Cylinder),
    ("[/", "/]", Shape::Slanted(true, true)),
    ("[/", "\\]", Shape::Slanted(true, false)),
    ("[\\", "\\]", Shape::Slanted(false, false)),
    ("[\\", "/]", Shape::Slanted(false, true)),
    ("[", "]", Shape::Box),
    ("{{", "}}", Shape::Hexagon),
    ("{", "}", Shape::Diamond),
    (">", "]", Shape::Flag),
];

const SHAPE_NAMES: [(&str, Shape); 13] = [
    ("rect rectangle proc process", Shape::Box),
    ("rounded event", Shape::Rounded),
    ("stadium pill terminal", Shape::Stadium),
    ("subroutine subproc subprocess fr-rect", Shape::Subroutine),
    ("cyl cylinder db database", Shape::Cylinder),
    ("circle circ", Shape::Circle),
    ("dbl-circ double-circle", Shape::DoubleCircle),
    ("diam diamond decision question", Shape::Diamond),
    ("hex hexagon prepare", Shape::Hexagon),
    ("lean-r lean-right in-out", Shape::Slanted(true, true)),
    ("lean-l lean-left out-in", Shape::Slanted(false, false)),
    ("trap-b trapezoid priority", Shape::Slanted(true, false)),
    ("trap-t inv-trapezoid manual", Shape::Slanted(false, true)),
];

#[derive(Default)]
pub struct Mention<'a> {
    pub id: &'a str,
    pub shape: Option<Shape>,
    pub label: Option<String>,
    pub class: Option<&'a str>,
    /// From `@{ }`, and of no use here.
    pub properties: Vec<&'a str>,
}

/// `links[i]` joins each node of `steps[i]` to each of the next step.
pub struct Chain<'a> {
    pub steps: Vec<Vec<Mention<'a>>>,
    pub links: Vec<Edge>,
    /// The names of its links, as in `e1@-->`.
    pub link_ids: Vec<&'a str>,
    /// What follows its semicolon.
    pub rest: &'a str,
}

pub fn read(mut text: &str) -> Option<Chain<'_>> {
    let (mut steps, mut links) = (vec![Vec::new()], Vec::<Edge>::new());
    let mut link_ids = Vec::new();
    loop {
        let (node, rest) = mention(text)?;
        steps.last_mut()?.push(node);
        let rest = rest.trim_start();
        if rest.is_empty() || rest.starts_with(';') {
            return Some(Chain { steps, links, link_ids, rest: rest.trim_start_matches(';') });
        } else if let Some(next) = rest.strip_prefix('&') {
            text = next;
        } else if let Some(typed) = rest.strip_prefix(':') {
            // As in a state diagram.
            let last = links.last_mut()?;
            if !last.label.is_empty() || typed.contains("--") {
                return None;
            }
            last.label = label::read(typed);
            return Some(Chain { steps, links, link_ids, rest: "" });
        } else {
            let (edge, next) = link(rest)?;
            link_ids.extend(rest[..rest.len() - without_link_id(rest).len()].strip_suffix('@'));
            links.push(edge);
            steps.push(Vec::new());
            text = next;
        }
    }
}

pub fn mention(text: &str) -> Option<(Mention<'_>, &str)> {
    let text = text.trim_start();
    let length = match text.strip_prefix('"') {
        Some(quoted) => quoted.find('"')? + 2,
        None => id_length(text),
    };
    let (id, mut rest) = (text[..length].trim_end(), &text[length..]);
    let mut node = Mention { id, ..Mention::default() };
    if let Some(properties) = rest.strip_prefix("@{") {
        let inside;
        (inside, rest) = split_unquoted(properties, "}")?;
        read_properties(inside, &mut node);
    } else if rest.starts_with(['[', '(', '{', '>']) {
        let enclosed = |is_strict| {
            BRACKETS.iter().find_map(|(open, close, shape)| {
                Some((enclosed(rest.strip_prefix(open)?, close, is_strict)?, *shape))
            })
        };
        let ((typed, after), shape) = enclosed(true).or_else(|| enclosed(false))?;
        if typed.is_empty() && shape == Shape::Rounded {
            // A call, as in `main() --> run()`.
            node.id = &text[..length + 2];
        } else {
            (node.label, node.shape) = (Some(label::read(typed)), Some(shape));
        }
        rest = after;
    }
    if let Some(class) = rest.trim_start().strip_prefix(":::") {
        let length = id_length(class).min(class.find(char::is_whitespace).unwrap_or(class.len()));
        (node.class, rest) = (Some(&class[..length]), &class[length..]);
    }
    (!id.is_empty()).then_some((node, rest))
}

fn id_length(text: &str) -> usize {
    let ends_id = |&(at, character): &(usize, char)| match character {
        '[' | ']' | '(' | ')' | '{' | '}' | '<' | '>' | '|' | '&' | ';' | '"' | '\n' | '→' => {
            true
        }
        ':' => text[at..].starts_with(":::") || text[at + 1..].starts_with(' '),
        '@' => text[at + 1..].starts_with('{'),
        '-' | '=' | '~' => starts_link(&text[at..]),
        ' ' | '\t' => starts_link(&text[at + 1..]),
        _ => false,
    };
    text.char_indices().find(ends_id).map_or(text.len(), |(at, _)| at)
}

pub fn starts_link(text: &str) -> bool {
    let text = without_link_id(text);
    let body = text.strip_prefix(['<', 'o', 'x']).unwrap_or(text);
    ["--", "==", "-.", "~~~", "->", "=>", "→"].iter().any(|start| body.starts_with(start))
}

/// As in `e1@-->`.
fn without_link_id(text: &str) -> &str {
    let length = text.bytes().take(6).take_while(u8::is_ascii_alphanumeric).count();
    text[length..].strip_prefix('@').unwrap_or(text)
}

/// The label that `text` starts with, and what follows `close`. Brackets in the label need no quotes.
/// If `is_strict` they must be balanced.
fn enclosed<'a>(text: &'a str, close: &str, is_strict: bool) -> Option<(&'a str, &'a str)> {
    let may_follow = |rest: &str| {
        let rest = rest.trim_start();
        rest.is_empty() || rest.starts_with([';', '&', ':']) || starts_link(rest)
    };
    if let Some(quoted) = text.trim_start().strip_prefix('"') {
        for (at, _) in quoted.match_indices('"') {
            let after = quoted[at + 1..].trim_start();
            if let Some(rest) = after.strip_prefix(close).filter(|rest| may_follow(rest)) {
                // If a label seems to end on the way, this is the end of a later node.
                let inside = &quoted[..at];
                let is_one_label = !inside.contains(&["\"", close, " "].concat());
                if is_one_label {
                    return Some((&text[..text.len() - after.len()], rest));
                }
                break;
            }
        }
    }
    let (opening, closing) = match close.chars().next_back()? {
        ']' => ('[', ']'),
        ')' => ('(', ')'),
        _ => ('{', '}'),
    };
    let mut depth = 0;
    for (at, character) in text.char_indices() {
        if let Some(rest) = text[at..].strip_prefix(close).filter(|rest| may_follow(rest)) {
            let typed = &text[..at];
            let is_safe = !typed.contains('\n')
                && !["--", "==>", "-.-", "->"].iter().any(|it| typed.contains(it));
            if depth == 0 || !is_strict && is_safe {
                return Some((typed, rest));
            }
        }
        depth += i32::from(character == opening) - i32::from(character == closing);
        if depth < 0 && (is_strict || closing != ')') {
            return None;
        }
    }
    None
}

fn read_properties<'a>(mut text: &'a str, node: &mut Mention<'a>) {
    while !text.is_empty() {
        let property;
        (property, text) =
            split_unquoted(text, ",").or(split_unquoted(text, "\n")).unwrap_or((text, ""));
        let (name, value) = split_unquoted(property, ":").unwrap_or((property, ""));
        let is_named =
            |(names, _): &&(&str, Shape)| names.split(' ').any(|it| it == unquoted(value));
        match (name, SHAPE_NAMES.iter().find(is_named)) {
            ("label", _) if node.label.is_none() => node.label = Some(label::read(value)),
            ("shape", Some((_, shape))) => node.shape = Some(*shape),
            _ => node.properties.push(property),
        }
    }
}

fn link(text: &str) -> Option<(Edge, &str)> {
    let text = without_link_id(text);
    if !starts_link(text) {
        return None;
    }
    let mut edge = Edge::default();
    let (start, text) = text.split_at(usize::from(text.starts_with(['<', 'o', 'x'])));
    let (mut line, mut end, mut rest) = stroke(text);
    edge.paint.is_dashed = line.contains('.');
    edge.paint.is_thick = line.starts_with('=');
    edge.is_invisible = line.starts_with('~');
    if end == Head::None
        && matches!(line, "--" | "==" | "-.")
        && !rest.trim_start().starts_with('|')
        && let Some(at) = inner_label_length(line, rest)
    {
        let typed = &rest[..at];
        let typed = if line == "-." { typed.trim_end_matches(['-', '.']) } else { typed };
        edge.label = label::read(typed);
        (line, end, rest) = stroke(&rest[at..]);
    }
    if edge.label.is_empty()
        && let Some(piped) = rest.trim_start().strip_prefix('|')
    {
        let (typed, after) = split_at_pipe(piped)?;
        edge.label = label::read(typed);
        rest = after.strip_prefix('>').unwrap_or(after);
    }
    let shortest = if end == Head::None || edge.paint.is_dashed { 3 } else { 2 };
    edge.extra_length = line.len().saturating_sub(shortest).min(3);
    edge.heads = [head(start.chars().next()), end];
    Some((edge, rest))
}

/// The length of a label that is inside its link, as in `-- yes -->`. `text` follows `opening`.
fn inner_label_length(opening: &str, text: &str) -> Option<usize> {
    let closers: &[&str] = match opening {
        "-." => &[".-", "-->"],
        _ => &["-.->", "-->", "---", "==>", "===", "--x ", "--o "],
    };
    let quoted = text.trim_start().strip_prefix('"').and_then(|it| it.split_once('"'));
    let rest = quoted.map_or(text, |(_, after)| after);
    let at = closers.iter().filter_map(|closer| rest.find(closer)).min()?;
    Some(text.len() - rest.len() + at)
}

/// A label, and what follows the pipe that ends it. A double pipe is an operator in the label.
fn split_at_pipe(text: &str) -> Option<(&str, &str)> {
    let (label, rest) = split_unquoted(text, "|").or(text.split_once('|'))?;
    if rest.starts_with('|') {
        for (at, _) in text.match_indices('|') {
            let (label, rest) = (&text[..at], &text[at + 1..]);
            if !label.ends_with('|') && !rest.starts_with('|') {
                return Some((label, rest));
            }
        }
    }
    Some((label, rest))
}

/// The line of a link, its head, and what follows.
fn stroke(text: &str) -> (&str, Head, &str) {
    let (line, rest) = text.split_at(text.find(|it| !"-=.~".contains(it)).unwrap_or(text.len()));
    let mut after = rest.chars();
    match after.next() {
        Some('>' | '→') => (line, Head::Arrow, after.as_str().trim_start_matches('>')),
        Some(mark @ ('o' | 'x'))
            if !after.as_str().starts_with(|it: char| it.is_lowercase())
                && !after.as_str().is_empty() =>
        {
            (line, head(Some(mark)), after.as_str())
        }
        _ => (line, Head::None, rest),
    }
}

fn head(mark: Option<char>) -> Head {
    match mark {
        Some('<') => Head::Arrow,
        Some('o') => Head::Circle,
        Some('x') => Head::Cross,
        _ => Head::None,
    }
}
