//! Measures a graph's words, has it laid out, and draws it.

use askback_renderer_common::diagram::Refusal;

use super::content::Content;
use super::layout::{self, GROUP_PADDING, Layout, Sizes};
use super::{Graph, MOST_NESTED, Shape};
use crate::canvas::Canvas;
use crate::geometry::{Point, Rect, add, direction};
use crate::heads;
use crate::source::Omitted;
use crate::text::{Font, Text};

impl Graph {
    pub fn draw(&self, canvas: &mut Canvas, omitted: &mut Omitted) -> Result<(), Refusal> {
        let depth = |node: &usize| self.ancestors(*node).count();
        let mut outside_in = Vec::from_iter(0..self.nodes.len());
        outside_in.sort_by_cached_key(depth);
        if outside_in.last().map(depth) > Some(MOST_NESTED) {
            return Err(Refusal::TooLarge);
        }
        // Width is what a window lacks, and a sideways graph adds up the widths of its labels.
        let wrap = if self.direction.is_sideways() { 140.0 } else { 200.0 };
        let contents = Vec::from_iter(self.nodes.iter().map(|node| Content::of(node, wrap)));
        let labels = Vec::from_iter(
            self.edges.iter().map(|it| Text::new(&it.label, Font::Small, 0.8 * wrap)),
        );
        let size = |(number, content): (usize, &Content)| {
            let direction = self.ancestors(number).find_map(|group| self.nodes[group].direction);
            content
                .size(self.nodes[number].shape, direction.unwrap_or(self.direction).is_sideways())
        };
        let padded =
            |label: &Text| add(label.size, if label.is_empty() { [0.0; 2] } else { [10.0, 2.0] });
        let sizes = Sizes {
            nodes: contents.iter().enumerate().map(size).collect(),
            labels: labels.iter().map(padded).collect(),
        };
        let layout = layout::lay_out(self, &sizes)?;

        let (groups, boxes): (Vec<usize>, Vec<usize>) =
            outside_in.iter().partition(|node| self.nodes[**node].shape == Shape::Group);
        for &node in groups.iter().chain(&boxes) {
            let (paint, shape) = (self.paint_of(&self.nodes[node]), self.nodes[node].shape);
            shape.draw(canvas, layout.rects[node], paint);
            if shape != Shape::Group {
                contents[node].draw(canvas, shape, layout.rects[node], paint);
            }
        }
        for ((edge, route), label) in self.edges.iter().zip(&layout.routes).zip(&labels) {
            if !edge.is_invisible {
                heads::draw(canvas, &route.curve, edge.heads, edge.paint);
            }
            if let Some(centre) = route.label {
                canvas.plated(label, centre);
            }
        }
        if !groups.is_empty() {
            let lines =
                Vec::from_iter(layout.routes.iter().flat_map(|route| route.curve.samples()));
            for group in groups {
                draw_title(canvas, &contents[group].name, layout.rects[group], &lines);
            }
        }
        self.draw_loose_labels(canvas, &layout, &labels, &boxes)?;
        self.describe(canvas, omitted);
        Ok(())
    }

    /// Those for which the layout kept no room.
    fn draw_loose_labels(
        &self,
        canvas: &mut Canvas,
        layout: &Layout,
        labels: &[Text],
        boxes: &[usize],
    ) -> Result<(), Refusal> {
        let obstacles = Vec::from_iter(boxes.iter().map(|node| layout.rects[*node]));
        for ((edge, route), label) in self.edges.iter().zip(&layout.routes).zip(labels) {
            let [first, last] = edge.counts.each_ref().map(|it| Text::new(it, Font::Small, 100.0));
            let samples = || route.curve.samples();
            if !first.is_empty() {
                draw_beside(canvas, &first, &samples(), &obstacles)?;
            }
            if !last.is_empty() {
                let mut line = samples();
                line.reverse();
                draw_beside(canvas, &last, &line, &obstacles)?;
            }
            if !label.is_empty() && route.label.is_none() {
                let mut line = samples();
                let half = line.len() / 2;
                line.rotate_left(half);
                draw_beside(canvas, label, &line, &obstacles)?;
            }
        }
        Ok(())
    }

    fn describe(&self, canvas: &mut Canvas, omitted: &mut Omitted) {
        let names = Vec::from_iter(self.nodes.iter().map(|node| match node.shape {
            Shape::Start => "●".to_owned(),
            Shape::End => "◉".to_owned(),
            _ => node.name(),
        }));
        let mut is_linked = vec![false; names.len()];
        for edge in self.edges.iter().filter(|edge| !edge.is_invisible) {
            canvas.describe(&heads::sentence(
                edge.ends.map(|end| &*names[end]),
                edge.heads,
                &edge.label,
            ));
            for end in edge.ends {
                is_linked[end] = true;
            }
        }
        for (number, node) in self.nodes.iter().enumerate() {
            let rows = node.sections.iter().flatten().map(|row| row.join(" "));
            let members = (0..names.len()).filter(|it| self.nodes[*it].parent == Some(number));
            let parts = Vec::from_iter(rows.chain(members.map(|member| names[member].clone())));
            if !parts.is_empty() {
                canvas.describe(&format!("{}: {}", names[number], parts.join(", ")));
            } else if !is_linked[number] && node.parent.is_none() {
                canvas.describe(&names[number]);
            }
            if let Some(label) = &node.label {
                omitted.name(node.line, &node.id, label);
            }
            for class in node.classes.iter().filter(|it| !self.paints.contains_key(*it)) {
                omitted.name(node.line, class, "");
            }
        }
    }
}

/// In the first free place along `line`.
fn draw_beside(
    canvas: &mut Canvas,
    text: &Text,
    line: &[Point],
    obstacles: &[Rect],
) -> Result<(), Refusal> {
    for pair in line.windows(2) {
        let [x, y] = direction(pair[0], pair[1]);
        let distance = (y * text.size[0]).abs() / 2.0 + (x * text.size[1]).abs() / 2.0 + 9.0;
        for away in [distance, -distance] {
            let centre = add(pair[1], [y * away, -x * away]);
            let rect = Rect::around(centre, text.size).grown([3.0, 0.0]);
            if !canvas.has_text_in(rect) && !obstacles.iter().any(|it| it.overlaps(rect)) {
                canvas.plated(text, centre);
                return Ok(());
            }
        }
    }
    Err(Refusal::Tangled)
}

/// As far to the left as it can be without a line through it.
fn draw_title(canvas: &mut Canvas, title: &Text, group: Rect, lines: &[Point]) {
    let first = Rect::at(add(group.min, [GROUP_PADDING - 2.0, 6.0]), title.size);
    let spare = group.size()[0] - title.size[0] - 2.0 * GROUP_PADDING;
    let strip = first.union(first.map(|it| add(it, [spare, 0.0]))).grown([8.0, 2.0]);
    let near = Vec::from_iter(lines.iter().filter(|point| strip.contains(**point)));
    let mut places =
        (0..=40).map(|step| first.map(|it| add(it, [spare * f64::from(step) / 40.0, 0.0])));
    let is_free = |place: &Rect| {
        !canvas.has_text_in(*place)
            && !near.iter().any(|point| place.grown([6.0, 2.0]).contains(**point))
    };
    match places.find(is_free) {
        Some(place) => canvas.text(title, place.centre()),
        None => canvas.plated(title, first.centre()),
    }
}
