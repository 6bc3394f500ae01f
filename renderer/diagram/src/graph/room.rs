//! Makes room for what the layers know nothing of: heads, titles, and the edges of open groups.

use super::layers::Layers;
use super::layout::{GROUP_PADDING, Level, Plan};
use super::route;
use crate::geometry::{Point, Rect};

impl Plan<'_> {
    /// Grows a node until the heads of its edges fit side by side.
    pub fn with_ports(&self, node: usize, [width, height]: Point) -> Point {
        if self.graph.nodes[node].shape.is_pointed() {
            return [width, height];
        }
        let (mut sides, mut loops) = ([0.0; 2], 0.0);
        for edge in &self.graph.edges {
            match edge.ends.map(|end| end == node) {
                [true, true] => loops += 2.0 * edge.heads[1].breadth(),
                [true, false] => sides[0] += edge.heads[0].breadth(),
                [false, true] => sides[1] += edge.heads[1].breadth(),
                [false, false] => {}
            }
        }
        [width.max(f64::min(sides[0].max(sides[1]) + 6.0, 160.0)), height.max(loops)]
    }

    /// For an edge from an open group to itself, or to something in it.
    pub fn make_room_for_own_edges(&self, level: &Level, layers: &mut Layers) {
        let is_open = Vec::from_iter(level.nodes.iter().map(|node| self.is_open[*node]));
        for (item, &group) in level.nodes.iter().enumerate().filter(|(item, _)| is_open[*item]) {
            let (mut loops, mut inside) = (Vec::new(), 0.0_f64);
            for (edge, label) in self.graph.edges.iter().zip(&self.sizes.labels) {
                if edge.ends == [group; 2] {
                    loops.push(level.turn(*label));
                } else if edge.ends.contains(&group)
                    && edge.ends.iter().any(|it| self.graph.is_inside(*it, group))
                {
                    inside = inside.max(level.turn(*label)[0] + GROUP_PADDING);
                }
            }
            let Rect { min: [left, _], max: [right, _] } = layers.rects[item];
            let outside = route::with_loops([0.0; 2], &loops)[0] / 2.0;
            for (at, width) in [(right + 1.0, outside), (right - 1.0, inside), (left + 1.0, inside)]
            {
                layers.open_gap(0, at, width, &is_open);
            }
        }
    }

    pub fn make_room_for_titles(&self, level: &Level, layers: &mut Layers) {
        let is_open = Vec::from_iter(level.nodes.iter().map(|node| self.is_open[*node]));
        let (across, down) = if level.is_sideways { (1, 0) } else { (0, 1) };
        // Groups whose tops are level share a gap.
        let mut opened = Vec::<(usize, f64)>::new();
        for (item, &node) in level.nodes.iter().enumerate().filter(|(item, _)| is_open[*item]) {
            let ([width, height], rect) = (self.sizes.nodes[node], layers.rects[item]);
            let lacking = width + 2.0 * GROUP_PADDING - rect.size()[across];
            if lacking > 0.0 {
                layers.open_gap(across, rect.max[across] - 1.0, lacking / 2.0, &is_open);
                layers.open_gap(across, rect.min[across] + 1.0, lacking / 2.0, &is_open);
            }
            let is_level =
                |other: usize| (layers.rects[other].min[down] - rect.min[down]).abs() < 0.5;
            let room: f64 = opened.iter().filter(|it| is_level(it.0)).map(|it| it.1).sum();
            let lacking = height - room - if level.is_sideways { 6.0 } else { 2.0 };
            if lacking > 0.0 {
                layers.open_gap(down, rect.min[down] + 1.0, lacking, &is_open);
                opened.push((item, lacking));
            }
        }
    }
}
