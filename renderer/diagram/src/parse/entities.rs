//! Reads an entity-relationship diagram.

use askback_renderer_common::diagram::Refusal;

use super::classes::generics;
use super::{split_alias, split_class, split_label, starts_with_keyword};
use crate::graph::{Edge, Graph, Shape};
use crate::heads::Head;
use crate::label;
use crate::source::{Line, Omitted, first_word, split_unquoted, unquoted};

/// The ways to write a count, and whether it may be none and may be many.
const COUNTS: [(&[&str], bool, bool); 4] = [
    (&["|o", "o|", "zero or one", "one or zero"], true, false),
    (&["}|", "|{", "one or more", "one or many", "many(1)", "1+"], false, true),
    (&["}o", "o{", "zero or more", "zero or many", "many(0)", "0+", "many"], true, true),
    (&["||", "only one", "one", "1"], false, false),
];
/// With whether it is dashed.
const LINES: [(&str, bool); 6] = [
    ("--", false),
    ("..", true),
    (".-", true),
    ("-.", true),
    (" optionally to ", true),
    (" to ", false),
];

pub fn entities(lines: &[Line], omitted: &mut Omitted) -> Result<Graph, Refusal> {
    let (mut graph, mut open, mut styles) = (Graph::default(), None, Vec::new());
    for line in lines {
        let (head, typed) = split_label(line.text);
        if let Some(entity) = open {
            open = body(&mut graph, entity, line.text);
        } else if starts_with_keyword(line.text, &["classDef", "class", "style"]) {
            styles.push(line);
        } else if let Some((names, mut edge)) = relationship(head) {
            edge.ends = [
                entity(&mut graph, names[0], line, omitted)?,
                entity(&mut graph, names[1], line, omitted)?,
            ];
            graph.link(Edge { label: label::read(typed), ..edge })?;
        } else if let Some((name, rest)) = split_unquoted(line.text, "{") {
            let entity = entity(&mut graph, name, line, omitted)?;
            open = body(&mut graph, entity, rest);
        } else if !graph.takes_direction(line.text, None) && !omitted.takes(line) {
            entity(&mut graph, line.text, line, omitted)?;
        }
    }
    for line in styles {
        graph.restyle(line, omitted);
    }
    Ok(graph)
}

fn relationship(text: &str) -> Option<([&str; 2], Edge)> {
    let ((left, right), is_dashed) = LINES
        .iter()
        .find_map(|(line, is_dashed)| Some((split_unquoted(text, line)?, *is_dashed)))?;
    let counted = |side, strip: for<'a> fn(&'a str, &str) -> Option<&'a str>| {
        COUNTS.iter().find_map(|&(marks, may_be_none, may_be_many)| {
            Some((
                marks.iter().find_map(|mark| strip(side, mark))?,
                Head::Count { may_be_none, may_be_many },
            ))
        })
    };
    let (from, start) = counted(left, |side, mark| side.strip_suffix(mark))?;
    let (to, end) = counted(right, |side, mark| side.strip_prefix(mark))?;
    let mut edge = Edge { heads: [start, end], ..Edge::default() };
    edge.paint.is_dashed = is_dashed;
    Some(([from, to], edge))
}

fn entity(
    graph: &mut Graph,
    name: &str,
    line: &Line,
    omitted: &mut Omitted,
) -> Result<usize, Refusal> {
    let (name, class) = split_class(name);
    let (id, alias) = split_alias(name);
    let is_plain =
        !id.contains(['|', '{', '}', ':', '>']) && !id.contains("--") && !id.contains("..");
    if id.is_empty() || !is_plain && unquoted(id) == id {
        return Err(line.unreadable());
    }
    let entity = graph.node(unquoted(id), Shape::Table, line)?;
    if let Some(alias) = alias {
        graph.set_label(entity, label::read(alias), line, omitted);
    }
    graph.nodes[entity].classes.extend(class);
    Ok(entity)
}

/// Reads a line of attributes. Returns the entity if more may follow.
fn body(graph: &mut Graph, entity: usize, text: &str) -> Option<usize> {
    let last = text.strip_suffix('}');
    let text = last.unwrap_or(text).trim();
    let (text, comment) = text.split_at(text.find('"').unwrap_or(text.len()));
    // A type may have a space in it, as `decimal(10, 2)` and `double precision` do.
    let (word, rest) = first_word(text.trim_end());
    let end = match first_word(rest).0.to_ascii_lowercase().as_str() {
        _ if word.contains('(') => text.find(')').map_or(0, |at| at + 1),
        "precision" | "unsigned" | "varying" if rest.contains(' ') => {
            text.trim_end().len() - first_word(rest).1.len()
        }
        _ => 0,
    };
    let (kind, rest) = text.split_at(end.max(word.len()));
    let (name, keys) = first_word(rest.trim());
    let row = [&generics(kind), name, keys, comment].map(label::read);
    if row.iter().any(|cell| !cell.is_empty()) {
        graph.nodes[entity].sections[0].push(row.into());
    }
    last.is_none().then_some(entity)
}
