//! Turns the points of a layered layout into curves.
//!
//! A line goes straight through a layer and swerves only between two, so it crosses no box or label.

use super::Shape;
use super::layers::Path;
use crate::geometry::{Curve, Point, Rect};
use crate::heads::Head;

const LOOP_WIDTH: f64 = 34.0;

#[derive(Clone, Default)]
pub struct Route {
    pub curve: Curve,
    /// The centre of the room that was kept for its label.
    pub label: Option<Point>,
}

impl Route {
    pub fn change(&mut self, change: impl Fn(Point) -> Point) {
        self.curve.0.iter_mut().chain(&mut self.label).for_each(|point| *point = change(*point));
    }
}

pub struct End {
    pub rect: Rect,
    pub shape: Shape,
}

pub struct Wanted {
    pub ends: [usize; 2],
    pub heads: [Head; 2],
    pub path: Option<Path>,
}

/// Where an edge meets the top or the bottom of a box.
struct Port {
    node: usize,
    is_bottom: bool,
    /// Where the line would like to be, and then where it is.
    x: f64,
    gap: f64,
    edge: usize,
    end: usize,
}

pub struct Router {
    /// The top and the bottom of each layer that has anything in it, in order.
    layers: Vec<Point>,
    is_sideways: bool,
}

/// The room that a node needs with loops that have these labels. It is kept on both sides, so that
/// the node stays in line with its neighbours.
pub fn with_loops(size: Point, labels: &[Point]) -> Point {
    let Some(widest) = labels.iter().map(|label| label[0]).reduce(f64::max) else { return size };
    [size[0] + 2.0 * (LOOP_WIDTH + widest), size[1].max(labels.iter().map(|it| it[1]).sum())]
}

impl Router {
    pub fn new(mut obstacles: Vec<Rect>, is_sideways: bool) -> Router {
        obstacles.sort_by(|a, b| a.min[1].total_cmp(&b.min[1]));
        let mut layers = Vec::<Point>::new();
        for Rect { min, max } in obstacles {
            match layers.last_mut() {
                Some([_, bottom]) if min[1] <= *bottom => *bottom = bottom.max(max[1]),
                _ => layers.push([min[1], max[1]]),
            }
        }
        Router { layers, is_sideways }
    }

    pub fn routes(&self, nodes: &[End], wanted: Vec<Wanted>) -> Vec<Route> {
        let mut ports = Vec::new();
        let courses = Vec::from_iter(wanted.iter().map(|edge| course(nodes, edge)));
        for (edge, (wanted, course)) in wanted.iter().zip(&courses).enumerate() {
            let Some((points, is_down)) = course else { continue };
            for (end, point) in [points[0], points[points.len() - 1]].into_iter().enumerate() {
                let gap = wanted.heads[end].breadth();
                let (node, is_bottom) = (wanted.ends[end], *is_down == (end == 0));
                ports.push(Port { node, is_bottom, x: point[0], gap, edge, end });
            }
        }
        ports.sort_by(|a, b| {
            (a.node, a.is_bottom).cmp(&(b.node, b.is_bottom)).then(a.x.total_cmp(&b.x))
        });
        let mut tips = vec![[[0.0; 2]; 2]; wanted.len()];
        for side in ports.chunk_by_mut(|a, b| (a.node, a.is_bottom) == (b.node, b.is_bottom)) {
            let node = &nodes[side[0].node];
            spread(side, node);
            for port in side {
                let ([x, y], sign) = (node.rect.centre(), if port.is_bottom { 1.0 } else { -1.0 });
                tips[port.edge][port.end] =
                    [port.x, y + sign * self.reach(node, 1, sign, port.x - x)];
            }
        }
        let mut routes = Vec::new();
        for ((edge, course), tips) in wanted.iter().zip(courses).zip(tips) {
            let Some((points, is_down)) = course else {
                let curve = self.across(edge.ends.map(|end| &nodes[end]));
                routes.push(Route { curve, label: None });
                continue;
            };
            let is_on_course =
                |label: &Point| points.iter().any(|it| (it[1] - label[1]).abs() < 1.0);
            let label = edge.path.as_ref().and_then(|path| path.label).filter(is_on_course);
            routes.push(Route { curve: self.curve(edge, tips, &points, is_down), label });
        }
        routes
    }

    fn curve(&self, edge: &Wanted, tips: [Point; 2], points: &[Point], is_down: bool) -> Curve {
        let (near, far, sign) = if is_down { (0, 1, 1.0) } else { (1, 0, -1.0) };
        // Where each end has left its layer, and has room for its head.
        let [start, end] = [(0, far, sign), (1, near, -sign)].map(|(end, side, sign)| {
            let [x, y] = tips[end];
            let layer = self.layer(y - sign).map_or(y, |layer| layer[side]);
            let clear = (sign * (layer - y)).max(edge.heads[end].length()).max(1.0);
            [x, y + sign * clear]
        });
        let mut curve = Curve::line(tips[0], start);
        for point in points {
            let Some(layer) = self.layer(point[1]) else { continue };
            if sign * (layer[near] - curve.end()[1]) > 0.0 && sign * (end[1] - layer[far]) > 0.0 {
                curve.swerve_to([point[0], layer[near]]);
                curve.line_to([point[0], layer[far]]);
            }
        }
        curve.swerve_to(end);
        curve.line_to(tips[1]);
        curve
    }

    /// For ends that are side by side, or of which one is inside the other.
    fn across(&self, ends: [&End; 2]) -> Curve {
        let [from, to] = ends.map(|end| end.rect);
        let smaller = if from.size()[1] < to.size()[1] { from } else { to };
        let towards = if from.centre()[0] < to.centre()[0] { 1.0 } else { -1.0 };
        let nested = if smaller.centre()[0] < from.union(to).centre()[0] { -1.0 } else { 1.0 };
        let signs = if from.overlaps(to) { [nested; 2] } else { [towards, -towards] };
        let [start, end] = [0, 1].map(|end| {
            let ([x, y], half) = (ends[end].rect.centre(), ends[end].rect.size()[1] / 2.0);
            let aside = (smaller.centre()[1] - y).clamp(-0.9 * half, 0.9 * half);
            [x + signs[end] * self.reach(ends[end], 0, signs[end], aside), y + aside]
        });
        Curve::line(start, end)
    }

    /// The loops from `node` to itself, one below the other, each with its label beside it.
    pub fn loops(&self, node: &End, labels: &[Point]) -> Vec<Route> {
        let ([x, y], [width, height]) = (node.rect.centre(), node.rect.size());
        let share = 0.8 * height / labels.len() as f64;
        let mut label_top = y - labels.iter().map(|label| label[1]).sum::<f64>() / 2.0;
        let mut routes = Vec::new();
        for (number, label) in labels.iter().enumerate() {
            let middle = (number as f64 + 0.5) * share - 0.4 * height;
            let half = (0.32 * share).min(13.0);
            let [start, end] = [middle - half, middle + half]
                .map(|aside| [x + self.reach(node, 0, 1.0, aside), y + aside]);
            let (bend, far) = (x + width / 2.0 + 14.0, x + width / 2.0 + LOOP_WIDTH);
            let mut curve = Curve::line(start, [bend, start[1]]);
            curve.0.extend([[far - 2.0, start[1]], [far - 2.0, end[1]], [bend, end[1]]]);
            curve.line_to(end);
            routes.push(Route {
                curve,
                label: Some([far + label[0] / 2.0, label_top + label[1] / 2.0]),
            });
            label_top += label[1];
        }
        routes
    }

    fn layer(&self, y: f64) -> Option<Point> {
        let later = self.layers.partition_point(|[_, bottom]| *bottom < y);
        self.layers.get(later).copied().filter(|[top, _]| *top <= y)
    }

    /// `Shape::reach`, which works on the screen's axes.
    fn reach(&self, node: &End, axis: usize, sign: f64, aside: f64) -> f64 {
        let [width, height] = node.rect.size();
        if self.is_sideways {
            node.shape.reach([height, width], 1 - axis, sign, aside)
        } else {
            node.shape.reach([width, height], axis, sign, aside)
        }
    }
}

/// The points of an edge that lie between its ends, and whether it runs down. `None` if neither end
/// is above the other.
fn course(nodes: &[End], edge: &Wanted) -> Option<(Vec<Point>, bool)> {
    let [from, to] = edge.ends.map(|end| nodes[end].rect);
    let is_down = from.max[1] < to.min[1];
    let (top, bottom) = if is_down { (from.max[1], to.min[1]) } else { (to.max[1], from.min[1]) };
    let between = edge.path.as_ref()?.points.iter().filter(|[_, y]| top < *y && *y < bottom);
    let mut points = Vec::from_iter(between.copied());
    if points.is_empty() {
        points.push([(from.centre()[0] + to.centre()[0]) / 2.0, (top + bottom) / 2.0]);
    }
    (top < bottom).then_some((points, is_down))
}

/// Moves the ports of one side, which are in order, onto it and apart.
fn spread(ports: &mut [Port], node: &End) {
    let (centre, width) = (node.rect.centre()[0], node.rect.size()[0]);
    let widest = ports.iter().map(|port| port.gap).fold(0.0, f64::max);
    let wanted = widest * (ports.len() - 1) as f64;
    let half = match node.shape {
        _ if ports.len() == 1 && (node.shape.is_pointed() || width < 60.0) => 0.0,
        Shape::Group => width / 2.0 - 16.0,
        _ if ports.len() == 1 && (ports[0].x - centre).abs() > 0.3 * width => 0.0,
        _ => (wanted / 2.0).clamp(0.25 * width, 0.4 * width),
    };
    let gap = widest.min(2.0 * half / (ports.len() - 1).max(1) as f64);
    let mut least = centre - half;
    for port in ports.iter_mut() {
        port.x = port.x.max(least);
        least = port.x + gap;
    }
    let mut most = centre + half;
    for port in ports.iter_mut().rev() {
        port.x = port.x.min(most);
        most = port.x - gap;
    }
}
