//! Reads a class diagram.

use askback_renderer_common::diagram::Refusal;

use super::{split_alias, split_class, split_label, starts_with_keyword};
use crate::graph::{Edge, Graph, Node, Shape};
use crate::heads::Head;
use crate::label;
use crate::source::{Line, Omitted, after, first_word, split_unquoted};

/// The marks at the start of a relation, and those at its end.
const HEADS: [([&str; 2], Head); 5] = [
    (["<|", "|>"], Head::Triangle),
    (["<", ">"], Head::OpenArrow),
    (["*", "*"], Head::Diamond),
    ([" o", "o "], Head::HollowDiamond),
    (["()", "()"], Head::Circle),
];

pub fn classes(lines: &[Line], omitted: &mut Omitted) -> Result<Graph, Refusal> {
    let mut reader = Reader { graph: Graph::default(), omitted, namespaces: Vec::new() };
    let (mut open, mut styles) = (None, Vec::new());
    for line in lines {
        let (head, typed) = split_label(line.text.trim_end_matches(';'));
        let namespace = reader.namespaces.last().copied();
        if let Some(class) = open {
            open = reader.body(class, line.text);
        } else if line.text == "}" {
            reader.namespaces.pop();
        } else if starts_with_keyword(line.text, &["classDef", "cssClass", "style"]) {
            styles.push(line);
        } else if starts_with_keyword(line.text, &["click", "link", "callback"]) {
            reader.omitted.line(line);
        } else if let Some(name) = after(line.text, "namespace").and_then(|it| it.strip_suffix('{'))
        {
            let group = Node {
                id: name.trim().to_owned(),
                shape: Shape::Group,
                parent: namespace,
                ..Node::default()
            };
            reader.namespaces.push(reader.graph.add(group)?);
        } else if let Some(note) = after(line.text, "note") {
            let about = after(note, "for").map(first_word);
            let class = about.map(|(name, _)| reader.class(name, line)).transpose()?;
            reader.graph.note(about.map_or(note, |(_, text)| text), class)?;
        } else if let Some((keyword, declaration)) =
            ["class", "interface", "enum"].iter().find_map(|it| Some((*it, after(line.text, it)?)))
        {
            open = reader.declare(keyword, declaration, line)?;
        } else if let Some((stereotype, name)) =
            line.text.strip_prefix("<<").and_then(|it| it.split_once(">>"))
        {
            let class = reader.class(name, line)?;
            reader.graph.nodes[class].stereotypes.push(label::read(stereotype));
        } else if reader.graph.takes_direction(line.text, namespace) || reader.omitted.takes(line) {
            continue;
        } else if !reader.relation(head, typed, line)? {
            let class = reader.class(head, line)?;
            reader.member(class, typed);
        }
    }
    for line in styles {
        reader.graph.restyle(line, reader.omitted);
    }
    Ok(reader.graph)
}

struct Reader<'a> {
    graph: Graph,
    omitted: &'a mut Omitted,
    namespaces: Vec<usize>,
}

impl Reader<'_> {
    fn class(&mut self, name: &str, line: &Line) -> Result<usize, Refusal> {
        let (name, style) = split_class(name);
        let (name, shown) = split_alias(name);
        let id = name.split(['~', '<']).next().unwrap_or(name);
        let is_plain = !id.contains([' ', '{', '}', '>', '|', '"']) && !name.contains("--");
        if id.is_empty() || !is_plain && !id.starts_with('`') {
            return Err(line.unreadable());
        }
        let class = self.graph.node(id.trim_matches('`'), Shape::Table, line)?;
        if shown.is_some() || id != name {
            let label = label::read(&generics(shown.unwrap_or(name)));
            self.graph.set_label(class, label, line, self.omitted);
        }
        self.graph.nodes[class].classes.extend(style);
        Ok(class)
    }

    /// Returns the class if its body is still open.
    fn declare(
        &mut self,
        keyword: &str,
        text: &str,
        line: &Line,
    ) -> Result<Option<usize>, Refusal> {
        let (name, body) =
            split_unquoted(text, "{").map_or((text, None), |(name, body)| (name, Some(body)));
        let (name, stereotype) = split_unquoted(name, "<<").unwrap_or((name, ""));
        let class = self.class(name.trim_end_matches(';'), line)?;
        let own = [if keyword == "class" { "" } else { keyword }, stereotype.trim_end_matches('>')];
        self.graph.nodes[class]
            .stereotypes
            .extend(own.into_iter().filter(|it| !it.is_empty()).map(label::read));
        if let Some(namespace) = self.namespaces.last() {
            self.graph.put_in(class, Some(*namespace));
        }
        Ok(body.and_then(|body| self.body(class, body)))
    }

    /// Reads a line of members. Returns the class if more may follow.
    fn body(&mut self, class: usize, text: &str) -> Option<usize> {
        if let Some(last) = text.strip_suffix('}')
            && text.matches('}').count() > text.matches('{').count()
        {
            self.member(class, last.trim());
            return None;
        }
        self.member(class, text.trim());
        Some(class)
    }

    fn member(&mut self, class: usize, text: &str) {
        let node = &mut self.graph.nodes[class];
        if let Some(stereotype) = text.strip_prefix("<<").and_then(|it| it.strip_suffix(">>")) {
            node.stereotypes.push(label::read(stereotype));
        } else if !text.is_empty() {
            node.sections[usize::from(text.contains('('))].push(vec![label::read(&generics(text))]);
        }
    }

    /// False if `text` is no relation.
    fn relation(&mut self, text: &str, typed: &str, line: &Line) -> Result<bool, Refusal> {
        let solid = split_unquoted(text, "--");
        let Some((left, right)) = solid.or(split_unquoted(text, "..")) else { return Ok(false) };
        let mut edge = Edge { label: label::read(typed), ..Edge::default() };
        edge.paint.is_dashed = solid.is_none();
        let ends = [relation_start(left), relation_end(right)];
        for (end, (name, count, head)) in ends.into_iter().enumerate() {
            edge.ends[end] = self.class(name, line)?;
            edge.counts[end] = label::read(count);
            edge.heads[end] = head;
        }
        self.graph.link(edge)?;
        Ok(true)
    }
}

/// The name, the count and the head in `Order "1" *`.
fn relation_start(text: &str) -> (&str, &str, Head) {
    let marked = HEADS.iter().find_map(|([mark, _], head)| Some((text.strip_suffix(mark)?, *head)));
    let (text, head) = marked.unwrap_or((text, Head::None));
    let counted = text.trim().strip_suffix('"').and_then(|it| it.rsplit_once('"'));
    let (name, count) = counted.unwrap_or((text, ""));
    (name, count, head)
}

/// The same in `> "many" Item`.
fn relation_end(text: &str) -> (&str, &str, Head) {
    let marked = HEADS.iter().find_map(|([_, mark], head)| Some((text.strip_prefix(mark)?, *head)));
    let (text, head) = marked.unwrap_or((text, Head::None));
    let counted = text.trim().strip_prefix('"').and_then(|it| it.split_once('"'));
    let (count, name) = counted.unwrap_or(("", text));
    (name, count, head)
}

/// `List~int~` is Mermaid for `List<int>`. A tilde at the start is a visibility.
pub fn generics(text: &str) -> String {
    let (mut written, mut depth) = (String::new(), 0);
    for (at, character) in text.char_indices() {
        let is_word = |it: char| it.is_alphanumeric() || "_([&*?".contains(it);
        let opens = at > 0
            && text[at..]
                .strip_prefix('~')
                .is_some_and(|it| it.starts_with(is_word) && it.matches('~').count() > depth);
        written.push(match character {
            '~' if opens => {
                depth += 1;
                '<'
            }
            '~' if depth > 0 => {
                depth -= 1;
                '>'
            }
            _ => character,
        });
    }
    written
}
