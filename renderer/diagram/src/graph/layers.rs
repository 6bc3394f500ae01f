//! Puts boxes in layers from top to bottom. No other module knows dugong.

use askback_renderer_common::diagram::Refusal;
use dugong::graphlib::{Graph, GraphOptions};
use dugong::{EdgeLabel, GraphLabel, NodeLabel};

use crate::geometry::{Point, Rect};

pub struct Item {
    /// That of a parent is ignored: it becomes as large as its children need.
    pub size: Point,
    pub parent: Option<usize>,
}

/// Between two different items, neither of which is a parent.
pub struct Link {
    pub ends: [usize; 2],
    pub label: Point,
    pub length: usize,
}

pub struct Layers {
    pub rects: Vec<Rect>,
    pub paths: Vec<Path>,
}

pub struct Path {
    /// Where it crosses the layers between its ends.
    pub points: Vec<Point>,
    pub label: Option<Point>,
}

/// `gaps` are those within a layer, and between two.
pub fn arrange(items: &[Item], links: &[Link], gaps: Point) -> Result<Layers, Refusal> {
    let options = GraphOptions { multigraph: true, compound: true, directed: true };
    let mut graph = Graph::<NodeLabel, EdgeLabel, GraphLabel>::new(options);
    let [nodesep, ranksep] = gaps;
    graph.set_graph(GraphLabel { nodesep, ranksep, edgesep: 18.0, ..GraphLabel::default() });
    // As in JavaScript, keys that are numbers would be visited in an order of their own.
    let key = |number: usize| format!("n{number}");
    for (number, Item { size: [width, height], .. }) in items.iter().enumerate() {
        let label = NodeLabel { width: *width, height: *height, ..NodeLabel::default() };
        graph.set_node(key(number), label);
    }
    for (number, item) in items.iter().enumerate() {
        if let Some(parent) = item.parent {
            graph.set_parent(key(number), key(parent));
        }
    }
    for (number, &Link { ends, label: [width, height], length }) in links.iter().enumerate() {
        let label =
            EdgeLabel { width, height, minlen: length, weight: 1.0, ..EdgeLabel::default() };
        graph.set_edge_named(key(ends[0]), key(ends[1]), Some(key(number)), Some(label));
    }
    dugong::layout(&mut graph).map_err(|_| Refusal::Tangled)?;

    let rect = |number| {
        let node = graph.node(&key(number))?;
        Some(Rect::around([node.x?, node.y?], [node.width, node.height]))
    };
    let path = |(number, link): (usize, &Link)| {
        let edge = graph.edge(&key(link.ends[0]), &key(link.ends[1]), Some(&key(number)))?;
        let inner = edge.points.get(1..edge.points.len().checked_sub(1)?)?;
        let label = edge.x.zip(edge.y).map(Point::from).filter(|_| link.label[0] > 0.0);
        Some(Path { points: inner.iter().map(|point| [point.x, point.y]).collect(), label })
    };
    let rects = (0..items.len()).map(rect).collect::<Option<_>>().ok_or(Refusal::Tangled)?;
    let paths =
        links.iter().enumerate().map(path).collect::<Option<_>>().ok_or(Refusal::Tangled)?;
    Ok(Layers { rects, paths })
}

impl Layers {
    /// Moves all that lies beyond `at` on `axis` further on. No distance shrinks, so nothing comes to
    /// overlap. The items that `stretch` grow if the cut goes through them.
    pub fn open_gap(&mut self, axis: usize, at: f64, width: f64, stretch: &[bool]) {
        let shift = |value: f64| if value > at { width } else { 0.0 };
        for (rect, stretches) in self.rects.iter_mut().zip(stretch) {
            let centre = rect.centre()[axis];
            for side in [&mut rect.min[axis], &mut rect.max[axis]] {
                *side += shift(if *stretches { *side } else { centre });
            }
        }
        self.points().for_each(|point| point[axis] += shift(point[axis]));
    }

    /// Makes it run from bottom to top.
    pub fn flip(&mut self) {
        for rect in &mut self.rects {
            (rect.min[1], rect.max[1]) = (-rect.max[1], -rect.min[1]);
        }
        self.points().for_each(|point| point[1] = -point[1]);
    }

    fn points(&mut self) -> impl Iterator<Item = &mut Point> {
        self.paths.iter_mut().flat_map(|path| path.points.iter_mut().chain(&mut path.label))
    }
}
