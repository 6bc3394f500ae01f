//! Reads a mind map, which is drawn as a tree that grows to the right.

use askback_renderer_common::diagram::Refusal;

use crate::graph::{Direction, Edge, Graph, Node, Shape};
use crate::label;
use crate::paint::Paint;
use crate::source::{Line, Omitted};

const BRACKETS: [(&str, &str, Shape); 6] = [
    ("((", "))", Shape::Stadium),
    ("))", "((", Shape::Stadium),
    ("{{", "}}", Shape::Hexagon),
    ("[", "]", Shape::Box),
    ("(", ")", Shape::Rounded),
    (")", "(", Shape::Stadium),
];

pub fn mindmap(lines: &[Line], omitted: &mut Omitted) -> Result<Graph, Refusal> {
    let mut graph = Graph::default();
    graph.direction = Direction::Right;
    // The indentation and the node of each level above the next line.
    let (mut path, mut branches) = (Vec::<(usize, usize)>::new(), 0);
    for line in lines {
        if line.text.starts_with("::") {
            omitted.line(line);
            continue;
        }
        path.truncate(path.partition_point(|(indent, _)| *indent < line.indent));
        let paint = match path[..] {
            [] => Paint { is_thick: true, ..Paint::default() },
            [_] => {
                branches += 1;
                Paint::numbered(branches)
            }
            [.., (_, parent)] => graph.nodes[parent].paint,
        };
        let (id, typed, shape) = topic(line.text).unwrap_or(("", line.text, Shape::Rounded));
        let (id, label) = (id.to_owned(), Some(label::read(typed)));
        let node =
            graph.add(Node { line: line.number, id, label, shape, paint, ..Node::default() })?;
        if let Some(&(_, parent)) = path.last() {
            let paint = Paint { stroke: paint.fill, ..Paint::default() };
            graph.link(Edge { ends: [parent, node], paint, ..Edge::default() })?;
        }
        path.push((line.indent, node));
    }
    Ok(graph)
}

/// An id, a label and a shape. `parse(input)` is a call, and `Cache (Redis)` a remark: both stay whole.
fn topic(text: &str) -> Option<(&str, &str, Shape)> {
    let (id, rest) = text.split_at(text.find(['(', ')', '[', '{'])?);
    BRACKETS.iter().find_map(|(open, close, shape)| {
        let typed = rest.strip_prefix(open)?.strip_suffix(close)?;
        let is_id =
            id.is_ascii() && !id.contains(' ') && (*open != "(" || id.len() <= 3 || id == "root");
        (is_id && !typed.is_empty()).then_some((id, typed, *shape))
    })
}
