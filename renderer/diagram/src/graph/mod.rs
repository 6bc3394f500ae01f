//! Boxes, groups of boxes and the lines between them: what most kinds of diagram come down to.

mod content;
mod draw;
mod layers;
mod layout;
mod room;
mod route;
mod shape;

use std::collections::BTreeMap;

use askback_renderer_common::diagram::Refusal;

pub use self::shape::Shape;
use crate::heads::Head;
use crate::label;
use crate::paint::Paint;
use crate::source::{Line, Omitted, after, first_word};

const MOST_NODES: usize = 500;
const MOST_EDGES: usize = 1_000;
const MOST_NESTED: usize = 12;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Direction {
    #[default]
    Down,
    Up,
    Right,
    Left,
}

impl Direction {
    pub fn read(text: &str) -> Option<Direction> {
        match text.to_ascii_uppercase().as_str() {
            "TB" | "TD" => Some(Direction::Down),
            "BT" => Some(Direction::Up),
            "LR" => Some(Direction::Right),
            "RL" => Some(Direction::Left),
            _ => None,
        }
    }

    fn is_sideways(self) -> bool {
        matches!(self, Direction::Right | Direction::Left)
    }
}

#[derive(Default)]
pub struct Graph {
    pub direction: Direction,
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge>,
    pub ids: BTreeMap<String, usize>,
    /// From `classDef`.
    paints: BTreeMap<String, Paint>,
}

#[derive(Default)]
pub struct Node {
    /// Where it is first named.
    pub line: usize,
    pub id: String,
    /// Without one, it shows its id.
    pub label: Option<String>,
    pub shape: Shape,
    /// Above the label, as in «interface».
    pub stereotypes: Vec<String>,
    /// Below the label, as rows of cells. A class has its fields and its methods.
    pub sections: [Vec<Vec<String>>; 2],
    /// The group that it is in.
    pub parent: Option<usize>,
    pub direction: Option<Direction>,
    pub classes: Vec<String>,
    pub paint: Paint,
}

#[derive(Clone, Default)]
pub struct Edge {
    pub ends: [usize; 2],
    pub heads: [Head; 2],
    pub label: String,
    /// Beside its ends, as in "1" and "0..*".
    pub counts: [String; 2],
    pub paint: Paint,
    /// It only steers the layout.
    pub is_invisible: bool,
    /// The layers that it is asked to skip.
    pub extra_length: usize,
}

impl Node {
    fn name(&self) -> String {
        self.label.clone().unwrap_or_else(|| label::read(&self.id))
    }
}

impl Graph {
    /// The node with this id, which is made if it is new.
    pub fn node(&mut self, id: &str, shape: Shape, line: &Line) -> Result<usize, Refusal> {
        if let Some(known) = self.ids.get(id) {
            return Ok(*known);
        }
        let node =
            self.add(Node { id: id.to_owned(), line: line.number, shape, ..Node::default() })?;
        self.ids.insert(id.to_owned(), node);
        Ok(node)
    }

    pub fn add(&mut self, node: Node) -> Result<usize, Refusal> {
        if self.nodes.len() == MOST_NODES {
            return Err(Refusal::TooLarge);
        }
        self.nodes.push(node);
        Ok(self.nodes.len() - 1)
    }

    pub fn link(&mut self, edge: Edge) -> Result<(), Refusal> {
        if self.edges.len() == MOST_EDGES {
            return Err(Refusal::TooLarge);
        }
        self.edges.push(edge);
        Ok(())
    }

    /// A note, and a dashed line to what it is about.
    pub fn note(&mut self, text: &str, about: Option<usize>) -> Result<(), Refusal> {
        let (label, parent) = (Some(label::read(text)), about.and_then(|it| self.nodes[it].parent));
        let note = self.add(Node { label, shape: Shape::Note, parent, ..Node::default() })?;
        let Some(about) = about else { return Ok(()) };
        let paint = Paint { is_dashed: true, ..Paint::default() };
        self.link(Edge { ends: [about, note], paint, ..Edge::default() })
    }

    /// The last label wins, as in Mermaid, and one that it replaces is listed.
    pub fn set_label(&mut self, node: usize, label: String, line: &Line, omitted: &mut Omitted) {
        let earlier = self.nodes[node].label.replace(label.clone());
        if let Some(earlier) = earlier.filter(|earlier| *earlier != label && !earlier.is_empty()) {
            omitted.add(line.number, &earlier);
        }
    }

    /// Does nothing if that would put a group inside itself.
    pub fn put_in(&mut self, node: usize, group: Option<usize>) {
        if !group.is_some_and(|group| group == node || self.is_inside(group, node)) {
            self.nodes[node].parent = group;
        }
    }

    pub fn ancestors(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.nodes[node].parent, |group| self.nodes[*group].parent)
    }

    fn is_inside(&self, node: usize, group: usize) -> bool {
        self.ancestors(node).any(|ancestor| ancestor == group)
    }

    /// Takes `text` if it is a `direction`, for `group` or for the whole.
    pub fn takes_direction(&mut self, text: &str, group: Option<usize>) -> bool {
        let Some(direction) = after(text, "direction").and_then(Direction::read) else {
            return false;
        };
        match group {
            Some(group) => self.nodes[group].direction = Some(direction),
            None => self.direction = direction,
        }
        true
    }

    /// Applies a `classDef`, `style` or `class` statement, once all nodes are known.
    pub fn restyle(&mut self, line: &Line, omitted: &mut Omitted) {
        let (keyword, rest) = first_word(line.text);
        let is_assignment = matches!(keyword, "class" | "cssClass");
        let (names, value) = match rest.rsplit_once(' ') {
            Some(parts) if is_assignment => parts,
            _ => first_word(rest),
        };
        let (paint, mut is_plain) =
            if is_assignment { (Paint::default(), true) } else { Paint::read(value) };
        for name in names.split(',').map(|name| name.trim_matches([' ', '"'])) {
            match self.ids.get(name) {
                _ if keyword == "classDef" => {
                    omitted.name(line.number, name, "");
                    self.paints.insert(name.to_owned(), paint);
                }
                Some(&node) if is_assignment => self.nodes[node].classes.push(value.to_owned()),
                Some(&node) => self.nodes[node].paint = paint.over(self.nodes[node].paint),
                None => is_plain = false,
            }
        }
        if !is_plain {
            omitted.line(line);
        }
    }

    fn paint_of(&self, node: &Node) -> Paint {
        let default = (node.shape != Shape::Group).then_some("default");
        let classes = default.into_iter().chain(node.classes.iter().map(String::as_str));
        let paints = classes.filter_map(|class| self.paints.get(class));
        node.paint.over(paints.fold(Paint::default(), |under, paint| paint.over(under)))
    }
}
