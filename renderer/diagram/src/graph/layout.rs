//! Gives each node its place and each edge its route.
//!
//! A group that no edge enters or leaves is *closed*. It is laid out alone, in its own direction, and is
//! then one box among its siblings. The other groups share the layers of what surrounds them.
//! A sideways layout is worked out from top to bottom as well, and turned at the end.

use askback_renderer_common::diagram::Refusal;

use super::layers::{self, Item, Layers, Link, Path};
use super::route::{self, End, Route, Router};
use super::{Direction, Graph, Shape};
use crate::geometry::{Point, Rect, add};

pub const GROUP_PADDING: f64 = 14.0;

/// On the screen's axes. A group's size is that of its title.
pub struct Sizes {
    pub nodes: Vec<Point>,
    pub labels: Vec<Point>,
}

pub struct Layout {
    pub rects: Vec<Rect>,
    pub routes: Vec<Route>,
}

pub fn lay_out(graph: &Graph, sizes: &Sizes) -> Result<Layout, Refusal> {
    let mut is_open = vec![false; graph.nodes.len()];
    for edge in &graph.edges {
        for [inner, outer] in [edge.ends, [edge.ends[1], edge.ends[0]]] {
            for group in graph.ancestors(inner).filter(|it| !graph.is_inside(outer, *it)) {
                is_open[group] = true;
            }
        }
    }
    let home = |node| graph.ancestors(node).find(|group| !is_open[*group]);
    let homes = Vec::from_iter((0..graph.nodes.len()).map(home));
    let mut layout = Layout {
        rects: vec![Rect::default(); graph.nodes.len()],
        routes: vec![Route::default(); graph.edges.len()],
    };
    Plan { graph, sizes, is_open, homes }.place(None, graph.direction, &mut layout)?;
    Ok(layout)
}

pub struct Plan<'a> {
    pub graph: &'a Graph,
    pub sizes: &'a Sizes,
    pub is_open: Vec<bool>,
    /// The nearest closed group around each node.
    homes: Vec<Option<usize>>,
}

/// What is laid out together: the content of a closed group, or the top level.
pub struct Level {
    pub nodes: Vec<usize>,
    /// Without those from a node to itself.
    edges: Vec<usize>,
    pub is_sideways: bool,
}

impl Level {
    pub fn turn(&self, [x, y]: Point) -> Point {
        if self.is_sideways { [y, x] } else { [x, y] }
    }

    fn item(&self, node: usize) -> Option<usize> {
        self.nodes.binary_search(&node).ok()
    }
}

impl Plan<'_> {
    /// Lays out what is in `home`, and returns its bounds.
    fn place(
        &self,
        home: Option<usize>,
        direction: Direction,
        layout: &mut Layout,
    ) -> Result<Rect, Refusal> {
        let Graph { nodes, edges, .. } = self.graph;
        let (loops, others): (Vec<usize>, _) = (0..edges.len())
            .filter(|edge| self.homes[edges[*edge].ends[0]] == home)
            .partition(|edge| edges[*edge].ends[0] == edges[*edge].ends[1]);
        let level = Level {
            nodes: (0..nodes.len()).filter(|node| self.homes[*node] == home).collect(),
            edges: others,
            is_sideways: direction.is_sideways(),
        };
        if level.nodes.is_empty() {
            return Ok(Rect::default());
        }
        let (mut items, mut own_sizes, mut contents) = (Vec::new(), Vec::new(), Vec::new());
        let loops_of = |node| loops.iter().copied().filter(move |it| edges[*it].ends[0] == node);
        let labels_of =
            |node| Vec::from_iter(loops_of(node).map(|it| level.turn(self.sizes.labels[it])));
        for &node in &level.nodes {
            let mut size = self.sizes.nodes[node];
            if nodes[node].shape == Shape::Group && !self.is_open[node] {
                let content =
                    self.place(Some(node), nodes[node].direction.unwrap_or(direction), layout)?;
                let [width, height] = content.grown([GROUP_PADDING; 2]).size();
                size = [width.max(size[0] + 2.0 * GROUP_PADDING), height + size[1]];
                contents.push((node, content));
            }
            let parent = nodes[node].parent.and_then(|parent| level.item(parent));
            let size = self.with_ports(node, level.turn(size));
            own_sizes.push(size);
            items.push(Item { size: route::with_loops(size, &labels_of(node)), parent });
        }

        let (mut layers, paths) = self.arrange(&level, &items, direction)?;
        let router = Router::new(self.obstacles(&level, &layers, &paths), level.is_sideways);
        let mut bounds = layers.rects.iter().copied().reduce(Rect::union).unwrap_or_default();
        for (item, &node) in level.nodes.iter().enumerate() {
            if !self.is_open[node] {
                layers.rects[item] = Rect::around(layers.rects[item].centre(), own_sizes[item]);
            }
        }
        let ends = Vec::from_iter(
            level
                .nodes
                .iter()
                .zip(&layers.rects)
                .map(|(node, rect)| End { rect: *rect, shape: nodes[*node].shape }),
        );
        let wanted = level.edges.iter().zip(paths).map(|(edge, path)| route::Wanted {
            ends: edges[*edge].ends.map(|node| level.item(node).expect("both ends have one home")),
            heads: edges[*edge].heads,
            path,
        });
        let mut routes =
            Vec::from_iter(level.edges.iter().copied().zip(router.routes(&ends, wanted.collect())));
        for (&node, end) in level.nodes.iter().zip(&ends) {
            routes.extend(loops_of(node).zip(router.loops(end, &labels_of(node))));
            layout.rects[node] = end.rect.map(|point| level.turn(point));
        }
        for (edge, mut route) in routes {
            let label = route.label.map(|at| Rect::around(at, level.turn(self.sizes.labels[edge])));
            let points = route.curve.0.iter().map(|point| Rect::around(*point, [0.0; 2]));
            bounds = points.chain(label).fold(bounds, Rect::union);
            route.change(|point| level.turn(point));
            layout.routes[edge] = route;
        }
        for (group, content) in contents {
            self.move_content(group, content, layout);
        }
        Ok(bounds.map(|point| level.turn(point)))
    }

    /// The layers, with room for titles, and the path of each of the level's edges that has one.
    fn arrange(
        &self,
        level: &Level,
        items: &[Item],
        direction: Direction,
    ) -> Result<(Layers, Vec<Option<Path>>), Refusal> {
        let (mut links, mut own_links, mut head) = (Vec::new(), Vec::new(), 0.0_f64);
        for &number in &level.edges {
            let edge = &self.graph.edges[number];
            let [from, to] = edge.ends;
            head = edge.heads.iter().fold(head, |most, it| most.max(it.length()));
            if edge.counts.iter().any(|count| !count.is_empty()) {
                head = head.max(20.0);
            }
            if self.graph.is_inside(from, to) || self.graph.is_inside(to, from) {
                own_links.push(None);
                continue;
            }
            own_links.push(Some(links.len()));
            let (starts, ends) = (self.stand_ins(level, from, 0), self.stand_ins(level, to, 1));
            let (start, end) = (starts[starts.len() / 2], ends[ends.len() / 2]);
            let label = level.turn(self.sizes.labels[number]);
            links.push(Link { ends: [start, end], label, length: 1 + edge.extra_length });
            // These keep the whole of one group before the whole of the other.
            let others =
                starts.iter().map(|it| [*it, end]).chain(ends.iter().map(|it| [start, *it]));
            let others = others.filter(|ends| *ends != [start, end]);
            links.extend(others.map(|ends| Link { ends, label: [0.0; 2], length: 1 }));
        }
        // A label between two layers halves the room in which a line can swerve.
        let has_labels = links.iter().any(|link| link.label[0] > 0.0);
        let between = 20.0 + 2.6 * head.max(9.0);
        let gaps = match (level.is_sideways, has_labels) {
            (true, _) => [20.0, between],
            (false, true) => [28.0, between + 8.0],
            (false, false) => [28.0, between],
        };
        let mut layers = layers::arrange(items, &links, gaps)?;
        if matches!(direction, Direction::Up | Direction::Left) {
            layers.flip();
        }
        self.make_room_for_own_edges(level, &mut layers);
        self.make_room_for_titles(level, &mut layers);
        let mut paths = Vec::from_iter(layers.paths.drain(..).map(Some));
        Ok((layers, own_links.iter().map(|link| paths[(*link)?].take()).collect()))
    }

    /// The items that take the place of `node` at `end` of an edge. For an open group they are those
    /// at which its own edges stop, or start.
    fn stand_ins(&self, level: &Level, node: usize, end: usize) -> Vec<usize> {
        if !self.is_open[node] {
            return Vec::from_iter(level.item(node));
        }
        let is_inside = |it: usize| self.graph.is_inside(it, node);
        let inner = level.edges.iter().map(|edge| self.graph.edges[*edge].ends);
        let passed = Vec::from_iter(
            inner.filter(|ends| ends.iter().all(|it| is_inside(*it))).map(|ends| ends[end]),
        );
        let all = Vec::from_iter(
            level.nodes.iter().copied().filter(|it| !self.is_open[*it] && is_inside(*it)),
        );
        let mut outer = Vec::from_iter(all.iter().copied().filter(|it| !passed.contains(it)));
        if outer.is_empty() {
            outer.extend(if end == 0 { all.last() } else { all.first() });
        }
        outer.into_iter().filter_map(|node| level.item(node)).collect()
    }

    /// What a line must not swerve through.
    fn obstacles(&self, level: &Level, layers: &Layers, paths: &[Option<Path>]) -> Vec<Rect> {
        let boxes = level.nodes.iter().zip(&layers.rects).filter(|(node, _)| !self.is_open[**node]);
        let labels = level.edges.iter().zip(paths).filter_map(|(edge, path)| {
            Some(Rect::around(path.as_ref()?.label?, level.turn(self.sizes.labels[*edge])))
        });
        boxes.map(|(_, rect)| *rect).chain(labels).collect()
    }

    /// Moves what is in a closed group from `content`, where it was laid out, to the group's place.
    fn move_content(&self, group: usize, content: Rect, layout: &mut Layout) {
        let rect = layout.rects[group];
        let offset =
            [rect.centre()[0] - content.centre()[0], rect.max[1] - GROUP_PADDING - content.max[1]];
        for (node, rect) in layout.rects.iter_mut().enumerate() {
            if self.graph.is_inside(node, group) {
                *rect = rect.map(|point| add(point, offset));
            }
        }
        for (edge, route) in self.graph.edges.iter().zip(&mut layout.routes) {
            if self.graph.is_inside(edge.ends[0], group) {
                route.change(|point| add(point, offset));
            }
        }
    }
}
