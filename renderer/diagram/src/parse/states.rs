//! Reads a state diagram.

use askback_renderer_common::diagram::Refusal;

use super::{split_class, split_label, starts_with_keyword};
use crate::graph::{Edge, Graph, Node, Shape};
use crate::heads::Head;
use crate::label;
use crate::paint::Paint;
use crate::source::{Line, Omitted, after, split_unquoted, unquoted};

pub fn states(lines: &[Line], omitted: &mut Omitted) -> Result<Graph, Refusal> {
    let mut reader = Reader { graph: Graph::default(), open: Vec::new() };
    let (mut lines, mut styles) = (lines.iter(), Vec::new());
    while let Some(line) = lines.next() {
        let line = &Line { text: line.text.trim_end_matches(';'), ..*line };
        let (head, typed) = split_label(line.text);
        if line.text == "}" {
            reader.open.pop();
        } else if line.text == "--" {
            reader.next_region(line)?;
        } else if starts_with_keyword(line.text, &["classDef", "class", "style"]) {
            styles.push(*line);
        } else if starts_with_keyword(line.text, &["click", "hide", "scale"]) {
            omitted.line(line);
        } else if let Some(declaration) = after(line.text, "state")
            && split_unquoted(head, "->").is_none()
        {
            reader.declare(declaration, line, omitted)?;
        } else if let Some(place) = after(head, "note")
            && !head.contains("->")
        {
            let sides = ["left of", "right of", "over"].iter().find_map(|side| after(place, side));
            let about = reader.state(sides.ok_or(line.unreadable())?, line)?;
            let mut text = typed.to_owned();
            if typed.is_empty() {
                let body =
                    lines.by_ref().take_while(|it| !it.text.eq_ignore_ascii_case("end note"));
                text = Vec::from_iter(body.map(|line| line.text)).join("\n");
            }
            reader.graph.note(&text, Some(about))?;
        } else if head.contains("->") {
            reader.transitions(head, typed, line)?;
        } else if !reader.graph.takes_direction(line.text, reader.scope()) && !omitted.takes(line) {
            let state = reader.state(head, line)?;
            reader.describe(state, typed);
        }
    }
    for line in &styles {
        reader.graph.restyle(line, omitted);
    }
    for node in &mut reader.graph.nodes {
        // Only a plain state has room for words besides its name.
        if node.shape != Shape::Rounded {
            for row in node.sections[0].drain(..).flatten() {
                omitted.add(node.line, &row);
            }
        }
    }
    Ok(reader.graph)
}

struct Reader {
    graph: Graph,
    /// Each composite state that is open, with itself or its latest region.
    open: Vec<(usize, usize)>,
}

impl Reader {
    fn scope(&self) -> Option<usize> {
        self.open.last().map(|(_, region)| *region)
    }

    fn state(&mut self, name: &str, line: &Line) -> Result<usize, Refusal> {
        let (id, class) = split_class(name);
        if id.is_empty()
            || !id.starts_with('"') && (id.contains(['{', '}', '<', '|']) || id.contains("--"))
        {
            return Err(line.unreadable());
        }
        let known = self.graph.nodes.len();
        let state = self.graph.node(unquoted(id), Shape::Rounded, line)?;
        // As in Mermaid, a state that the top level only names may still turn up inside another.
        let node = &self.graph.nodes[state];
        if state == known
            || node.parent.is_none() && node.shape != Shape::Group && !self.has_left(state)
        {
            self.graph.put_in(state, self.scope());
        }
        self.graph.nodes[state].classes.extend(class);
        Ok(state)
    }

    /// Whether a transition starts at `state`, which settles where it is.
    fn has_left(&self, state: usize) -> bool {
        self.graph.edges.iter().any(|edge| edge.ends[0] == state)
    }

    /// Each scope has one start and one end.
    fn terminal(&mut self, shape: Shape) -> Result<usize, Refusal> {
        let parent = self.scope();
        let known = self.graph.nodes.iter().position(|it| it.shape == shape && it.parent == parent);
        match known {
            Some(known) => Ok(known),
            None => self.graph.add(Node { shape, parent, ..Node::default() }),
        }
    }

    fn transitions(&mut self, path: &str, typed: &str, line: &Line) -> Result<(), Refusal> {
        let mut from = None;
        let mut names = path.split("->").map(|name| name.trim_end_matches('-').trim()).peekable();
        while let Some(name) = names.next() {
            // A flowchart's way to write a label.
            let piped = name.strip_prefix('|').and_then(|it| it.split_once('|'));
            let (typed, name) = match piped {
                Some(piped) if typed.is_empty() && from.is_some() => piped,
                _ if names.peek().is_none() => (typed, name),
                _ => ("", name),
            };
            let to = match name.trim() {
                "[*]" => self.terminal(if from.is_none() { Shape::Start } else { Shape::End })?,
                name => self.state(name, line)?,
            };
            if let Some(from) = from.replace(to) {
                let (heads, label) = ([Head::None, Head::Arrow], label::read(typed));
                self.graph.link(Edge { ends: [from, to], heads, label, ..Edge::default() })?;
            }
        }
        Ok(())
    }

    fn declare(&mut self, text: &str, line: &Line, omitted: &mut Omitted) -> Result<(), Refusal> {
        let opens = text.ends_with('{');
        let (text, typed) = split_label(text.trim_end_matches('{').trim());
        let (text, kind) = split_unquoted(text, "<<").unwrap_or((text, ""));
        let (label, id) = match split_unquoted(text, " as ") {
            Some((id, label)) if label.starts_with('"') => (Some(label), id),
            Some((label, id)) => (Some(label), id),
            None => (None, text),
        };
        let state = self.state(id, line)?;
        self.graph.put_in(state, self.scope().or(self.graph.nodes[state].parent));
        let shape = match kind {
            "" if opens => Some(Shape::Group),
            "" => None,
            _ if opens || self.graph.nodes[state].shape == Shape::Group => {
                return Err(line.unreadable());
            }
            "choice>>" => Some(Shape::Diamond),
            "fork>>" | "join>>" => Some(Shape::Bar),
            _ => return Err(line.unreadable()),
        };
        if let Some(label) = label {
            self.graph.set_label(state, label::read(label), line, omitted);
        }
        if let Some(shape) = shape {
            self.graph.nodes[state].shape = shape;
        }
        if !kind.is_empty() {
            self.graph.set_label(state, String::new(), line, omitted);
        }
        self.describe(state, typed);
        if opens {
            self.open.push((state, state));
        }
        Ok(())
    }

    fn describe(&mut self, state: usize, typed: &str) {
        if !typed.is_empty() {
            self.graph.nodes[state].sections[0].push(vec![label::read(typed)]);
        }
    }

    fn next_region(&mut self, line: &Line) -> Result<(), Refusal> {
        let (state, current) = self.open.pop().ok_or(line.unreadable())?;
        let paint = Paint { is_dashed: true, ..Paint::default() };
        let region = || Node { shape: Shape::Group, parent: Some(state), paint, ..Node::default() };
        if current == state {
            let first = self.graph.add(region())?;
            for member in &mut self.graph.nodes[..first] {
                if member.parent == Some(state) {
                    member.parent = Some(first);
                }
            }
        }
        self.open.push((state, self.graph.add(region())?));
        Ok(())
    }
}
