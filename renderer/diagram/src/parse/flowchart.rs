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
        while let Some(more) = lines.get(next + taken)
            && taken < LONGEST_STATEMENT
            && more.text.starts_with(['-', '='])
            && chain::starts_link(more.text)
        {
            text = [&text, more.text].join(" ");
            taken += 1;
        }
        while let Some(unread) = reader.statements(Line { text: &text, ..*line })? {
            let Some(more) = lines.get(next + taken) else { return Err(line.unreadable()) };
            if taken == LONGEST_STATEMENT || !is_unfinished(&unread) {
                return Err(line.unreadable());
            }
            text = [&unread, more.text].join("\n");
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
            match self.statement(&line)? {
                Some(rest) => line.text = rest,
                None => return Ok(Some(line.text.to_owned())),
            }
        }
    }

    /// Reads the first statement of `line`. Returns what follows it, or `None` if it makes no sense.
    fn statement<'a>(&mut self, line: &Line<'a>) -> Result<Option<&'a str>, Refusal> {
        let (mut first, mut rest) = split_unquoted(line.text, ";").unwrap_or((line.text, ""));
        if self.is_end(first) {
            self.open.pop();
        } else if let Some(mut heading) = after(first, "subgraph") {
            // The semicolon may be that of an entity in the title.
            if is_unfinished(heading) {
                (heading, rest) = (first_word(line.text).1, "");
            }
            self.subgraph(heading, line)?;
        } else if starts_with_keyword(first, &["classDef", "class", "style", "linkStyle"]) {
            let (_, is_more_style) = Paint::read(rest);
            if !rest.is_empty() && is_more_style {
                (first, rest) = (line.text, "");
            }
            self.styles.push((line.number, first.to_owned()));
        } else if self.graph.takes_direction(first, self.open.last().copied()) {
            return Ok(Some(rest));
        } else if self.is_never_drawn(first) {
            self.omitted.add(line.number, first);
        } else if !first.contains(['[', '(', '{', '>']) && self.omitted.takes(line) {
            rest = "";
        } else {
            let Some(chain) = chain::read(line.text) else { return Ok(None) };
            rest = chain.rest;
            self.chain(chain, line)?;
        }
        Ok(Some(rest))
    }

    /// `End` may also be a node.
    fn is_end(&self, statement: &str) -> bool {
        let may_be_end = !self.open.is_empty() && !self.graph.ids.contains_key(statement);
        statement == "end" || may_be_end && statement.eq_ignore_ascii_case("end")
    }

    /// A click, a note, a link's properties, or another language's comment.
    fn is_never_drawn(&self, statement: &str) -> bool {
        let is_link = |id: &str| self.link_ids.iter().any(|known| known == id);
        starts_with_keyword(statement, &["click", "note", "Note"]) && !statement.contains("-->")
            || statement.split_once("@{").is_some_and(|(id, _)| is_link(id))
            || statement.starts_with("//")
            || statement.starts_with("# ")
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
        for property in properties {
            self.omitted.add(line.number, property);
        }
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
            Err(_) if number == "default" => Some(&mut *edges),
            Err(_) => None,
        };
        is_plain &= chosen.is_some();
        for edge in chosen.unwrap_or_default() {
            edge.paint = paint.over(edge.paint);
        }
    }
    is_plain
}
