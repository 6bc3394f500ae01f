//! Reads a flowchart: its subgraphs, its styles, and a `chain` for each other statement.

use askback_renderer_common::diagram::Refusal;

use super::chain::{self, Chain, Mention};
use super::starts_with_keyword;
use crate::graph::{Direction, Edge, Graph, Node, Shape};
use crate::paint::Paint;
use crate::source::{Line, Omitted, after, first_word, split_unquoted, unquoted};

/// How many lines a label may run over.
const LONGEST_STATEMENT: usize = 16;

pub fn flowchart(lines: &[Line], omitted: &mut Omitted) -> Result<Graph, Refusal> {
    let mut reader = Reader {
        graph: Graph::default(),
        omitted,
        open: Vec::new(),
        claims: Vec::new(),
        styles: Vec::new(),
        link_ids: Vec::new(),
    };
    let mut next = 0;
    while let Some(line) = lines.get(next) {
        let (mut text, mut taken) = (line.text.to_owned(), 1);
        if next == 0 {
            let (word, rest) = line.text.split_once([' ', ';']).unwrap_or((line.text, ""));
            if let Some(direction) = Direction::read(word) {
                (reader.graph.direction, text) = (direction, rest.to_owned());
            }
        }
        while let Some(more) = lines.get(next + taken).filter(|it| {
            taken < LONGEST_STATEMENT
                && it.text.starts_with(['-', '='])
                && chain::starts_link(it.text)
        }) {
            text = [&text, more.text].join(" ");
            taken += 1;
        }
        while let Some(unread) = reader.statements(Line { text: &text, ..*line })? {
            let more = lines
                .get(next + taken)
                .filter(|_| taken < LONGEST_STATEMENT && is_unfinished(&unread));
            text = [&unread, more.ok_or(line.unreadable())?.text].join("\n");
            taken += 1;
        }
        next += taken;
    }
    Ok(reader.finish())
}

fn is_unfinished(text: &str) -> bool {
    text.matches('"').count() % 2 == 1
        || text.matches(['[', '(', '{']).count() > text.matches([']', ')', '}']).count()
        || text.ends_with(['>', '&'])
}

struct Reader<'a> {
    graph: Graph,
    omitted: &'a mut Omitted,
    open: Vec<usize>,
    /// A node, a subgraph that names it, and whether it is given its label there.
    claims: Vec<(usize, usize, bool)>,
    /// They may name what comes after them.
    styles: Vec<(usize, String)>,
    link_ids: Vec<String>,
}

impl Reader<'_> {
    /// Returns the end of the line, from the first statement that it could not read.
    fn statements(&mut self, mut line: Line) -> Result<Option<String>, Refusal> {
        loop {
            line.text = line.text.trim_start_matches([';', ' ', '\t']).trim_end();
            if line.text.is_empty() {
                return Ok(None);
            }
            let (first, rest) = split_unquoted(line.text, ";").unwrap_or((line.text, ""));
            let has_keyword = |keywords: &[&str]| starts_with_keyword(first, keywords);
            line.text = if first == "end"
                || first.eq_ignore_ascii_case("end")
                    && !self.open.is_empty()
                    && !self.graph.ids.contains_key(first)
            {
                self.open.pop();
                rest
            } else if let Some(heading) = after(first, "subgraph") {
                // The semicolon may be that of an entity in the title.
                let is_whole = is_unfinished(heading);
                self.subgraph(if is_whole { line.text[8..].trim() } else { heading }, &line)?;
                if is_whole { "" } else { rest }
            } else if self.graph.takes_direction(first, self.open.last().copied()) {
                rest
            } else if has_keyword(&["classDef", "class", "style", "linkStyle"]) {
                let is_more_style = !rest.is_empty() && Paint::read(rest).1;
                self.styles
                    .push((line.number, if is_more_style { line.text } else { first }.to_owned()));
                if is_more_style { "" } else { rest }
            } else if has_keyword(&["click", "note", "Note"]) && !first.contains("-->")
                || first
                    .split_once("@{")
                    .is_some_and(|(id, _)| self.link_ids.iter().any(|it| it == id))
                || first.starts_with("//")
                || first.starts_with("# ")
            {
                self.omitted.add(line.number, first);
                rest
            } else if !first.contains(['[', '(', '{', '>']) && self.omitted.takes(&line) {
                ""
            } else {
                let Some(chain) = chain::read(line.text) else {
                    return Ok(Some(line.text.to_owned()));
                };
                let rest = chain.rest;
                self.chain(chain, &line)?;
                rest
            };
        }
    }

    fn subgraph(&mut self, heading: &str, line: &Line) -> Result<(), Refusal> {
        let named = chain::mention(heading).filter(|(it, rest)| {
            rest.trim().is_empty()
                && matches!(it.shape, None | Some(Shape::Box))
                && it.properties.is_empty()
        });
        let (id, label, class) = match named {
            Some((Mention { id, label, class, .. }, _)) => (id, label, class),
            None => (heading, None, None),
        };
        // Models often give a subgraph the name of a node, which Mermaid can't draw.
        let is_taken =
            |node: &usize| self.graph.nodes[*node].label.is_some() || self.open.contains(node);
        let group = if id.is_empty() || self.graph.ids.get(unquoted(id)).is_some_and(is_taken) {
            self.graph.add(Node { id: id.to_owned(), line: line.number, ..Node::default() })?
        } else {
            self.graph.node(unquoted(id), Shape::Group, line)?
        };
        let node = &mut self.graph.nodes[group];
        (node.shape, node.label) = (Shape::Group, label);
        node.classes.extend(class.map(str::to_owned));
        self.graph.put_in(group, self.open.last().copied());
        self.open.push(group);
        Ok(())
    }

    fn chain(&mut self, chain: Chain, line: &Line) -> Result<(), Refusal> {
        for id in chain.link_ids {
            self.omitted.name(line.number, id, "");
            self.link_ids.push(id.to_owned());
        }
        let mut steps = Vec::new();
        for step in chain.steps {
            steps.push(
                step.into_iter().map(|it| self.mention(it, line)).collect::<Result<Vec<_>, _>>()?,
            );
        }
        for (edge, pair) in chain.links.iter().zip(steps.windows(2)) {
            for &from in &pair[0] {
                for &to in &pair[1] {
                    self.graph.link(Edge { ends: [from, to], ..edge.clone() })?;
                }
            }
        }
        Ok(())
    }

    fn mention(&mut self, mention: Mention, line: &Line) -> Result<usize, Refusal> {
        let Mention { id, shape, label, class, properties } = mention;
        let (id, graph) = (unquoted(id), &mut self.graph);
        if (shape.is_some() || label.is_some())
            && graph.ids.get(id).is_some_and(|it| graph.nodes[*it].shape == Shape::Group)
        {
            graph.ids.remove(id);
        }
        let node = graph.node(id, Shape::Box, line)?;
        self.claims.extend(self.open.last().map(|group| (node, *group, label.is_some())));
        if let Some(label) = label {
            graph.set_label(node, label, line, self.omitted);
        }
        graph.nodes[node].shape = shape.unwrap_or(graph.nodes[node].shape);
        graph.nodes[node].classes.extend(class.map(str::to_owned));
        properties.into_iter().for_each(|property| self.omitted.add(line.number, property));
        Ok(node)
    }

    fn finish(self) -> Graph {
        let Reader { mut graph, omitted, mut claims, styles, .. } = self;
        // A node is where it gets its label, or else in the first subgraph to name it, at its innermost.
        claims.sort_by_key(|(_, _, is_labelled)| !is_labelled);
        for (node, group, _) in claims {
            let is_free = graph.nodes[node]
                .parent
                .is_none_or(|outer| graph.ancestors(group).any(|it| it == outer));
            if is_free && graph.nodes[node].shape != Shape::Group {
                graph.put_in(node, Some(group));
            }
        }
        for (number, text) in &styles {
            let line = Line { number: *number, indent: 0, text };
            match after(text, "linkStyle") {
                Some(rest) if restyle_links(&mut graph.edges, rest) => {}
                Some(_) => omitted.line(&line),
                None => graph.restyle(&line, omitted),
            }
        }
        graph
    }
}

/// False if the statement has more than plain styles for links that exist.
fn restyle_links(edges: &mut [Edge], text: &str) -> bool {
    let (numbers, declarations) = first_word(text);
    let (paint, mut is_plain) = Paint::read(declarations);
    for number in numbers.split(',') {
        let chosen = match number.parse::<usize>() {
            Ok(number) => edges.get_mut(number..=number),
            Err(_) => Some(&mut *edges).filter(|_| number == "default"),
        };
        is_plain &= chosen.is_some();
        chosen.into_iter().flatten().for_each(|edge| edge.paint = paint.over(edge.paint));
    }
    is_plain
}
