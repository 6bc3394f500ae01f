//! Measures a graph's words, has it laid out, and draws it.

use askback_renderer_common::diagram::Refusal;

use super::layout::{self, GROUP_PADDING, Layout, Sizes};
use super::{Graph, MOST_NESTED, Node, Shape};
use crate::canvas::{Canvas, Class, Style};
use crate::geometry::{Point, Rect, add, direction};
use crate::heads;
use crate::paint::Paint;
use crate::source::Omitted;
use crate::text::{Font, Text};

const CELL_GAP: f64 = 12.0;
const SECTION_PADDING: f64 = 6.0;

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
            route.label.inspect(|centre| canvas.plated(label, *centre));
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

    /// Those for which the layout kept no room. Each takes the first free place beside its line.
    fn draw_loose_labels(
        &self,
        canvas: &mut Canvas,
        layout: &Layout,
        labels: &[Text],
        boxes: &[usize],
    ) -> Result<(), Refusal> {
        for ((edge, route), label) in self.edges.iter().zip(&layout.routes).zip(labels) {
            let [first, last] = edge.counts.each_ref().map(|it| Text::new(it, Font::Small, 100.0));
            let middle = Some(label).filter(|_| route.label.is_none());
            for (text, end) in [(Some(&first), 0), (Some(&last), 1), (middle, 2)] {
                let Some(text) = text.filter(|text| !text.is_empty()) else { continue };
                let mut line = route.curve.samples();
                match end {
                    0 => {}
                    1 => line.reverse(),
                    _ => {
                        let half = line.len() / 2;
                        line.rotate_left(half);
                    }
                }
                let is_free = |centre: &Point| {
                    let rect = Rect::around(*centre, text.size).grown([3.0, 0.0]);
                    !canvas.has_text_in(rect)
                        && !boxes.iter().any(|it| layout.rects[*it].overlaps(rect))
                };
                let beside = |pair: &[Point]| {
                    let [x, y] = direction(pair[0], pair[1]);
                    let away =
                        (y * text.size[0]).abs() / 2.0 + (x * text.size[1]).abs() / 2.0 + 9.0;
                    [away, -away].map(|away| add(pair[1], [y * away, -x * away]))
                };
                let place = line.windows(2).flat_map(beside).find(is_free);
                canvas.plated(text, place.ok_or(Refusal::Tangled)?);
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
            edge.ends.iter().for_each(|end| is_linked[*end] = true);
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
            node.classes
                .iter()
                .filter(|it| !self.paints.contains_key(*it))
                .for_each(|class| omitted.name(node.line, class, ""));
        }
    }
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

/// The words of a node.
struct Content {
    stereotype: Text,
    name: Text,
    sections: Vec<Section>,
}

struct Section {
    rows: Vec<Vec<Text>>,
    columns: Vec<f64>,
}

impl Content {
    fn of(node: &Node, wrap: f64) -> Content {
        let (font, wrap) = match node.shape {
            Shape::Group => (Font::Bold, 360.0),
            Shape::Table => (Font::Bold, 260.0),
            Shape::Note => (Font::Small, 200.0),
            Shape::Diamond => (Font::Body, 0.7 * wrap),
            Shape::Circle | Shape::DoubleCircle => (Font::Body, 100.0),
            _ => (Font::Body, wrap),
        };
        let stereotypes = String::from_iter(node.stereotypes.iter().map(|it| format!("«{it}» ")));
        Content {
            stereotype: Text::new(&stereotypes, Font::Small, wrap),
            name: Text::new(&node.name(), font, wrap),
            sections: node
                .sections
                .iter()
                .filter(|it| !it.is_empty())
                .map(|it| Section::of(it))
                .collect(),
        }
    }

    fn heading(&self) -> Point {
        [
            self.name.size[0].max(self.stereotype.size[0]),
            self.name.size[1] + self.stereotype.size[1],
        ]
    }

    fn size(&self, shape: Shape, is_sideways: bool) -> Point {
        if shape == Shape::Group {
            return add(self.name.size, [0.0, if self.name.is_empty() { 0.0 } else { 4.0 }]);
        }
        let stacked = |[width, height]: Point, section: &Section| {
            [width.max(section.size()[0]), height + section.size()[1]]
        };
        shape.size(self.sections.iter().fold(self.heading(), stacked), is_sideways)
    }

    fn draw(&self, canvas: &mut Canvas, shape: Shape, rect: Rect, paint: Paint) {
        let below: f64 = self.sections.iter().map(|section| section.size()[1]).sum();
        let [x, y] = add(shape.text_centre(rect), [0.0, -below / 2.0]);
        canvas.text(&self.stereotype, [x, y - self.name.size[1] / 2.0]);
        canvas.text(&self.name, [x, y + self.stereotype.size[1] / 2.0]);
        let mut top = rect.max[1] - below;
        if below > 0.0 && shape == Shape::Table {
            let body = Rect { min: [rect.min[0], top], ..rect };
            canvas.rect(body.grown([-0.6, -0.6]), 2.0, Class::Plate);
        }
        for section in &self.sections {
            canvas.line(&[[rect.min[0], top], [rect.max[0], top]], Style(Class::Node, paint));
            let mut y = top + SECTION_PADDING;
            for row in &section.rows {
                let mut x = rect.min[0] + 13.0;
                for (cell, width) in row.iter().zip(&section.columns) {
                    canvas.text_from(cell, [x, y]);
                    x += width;
                }
                y += row_height(row);
            }
            top += section.size()[1];
        }
    }
}

impl Section {
    fn of(rows: &[Vec<String>]) -> Section {
        let cells = |row: &Vec<String>| {
            let wrap = if row.len() == 1 { 380.0 } else { 220.0 };
            Vec::from_iter(row.iter().map(|cell| Text::new(cell, Font::Small, wrap)))
        };
        let rows = Vec::from_iter(rows.iter().map(cells));
        let column = |at: usize| {
            let cells = rows.iter().filter_map(|row| row.get(at)).filter(|cell| !cell.is_empty());
            cells.map(|cell| cell.size[0] + CELL_GAP).fold(0.0, f64::max)
        };
        let columns = (0..rows.iter().map(Vec::len).max().unwrap_or(0)).map(column).collect();
        Section { rows, columns }
    }

    fn size(&self) -> Point {
        let height: f64 = self.rows.iter().map(|row| row_height(row)).sum();
        [self.columns.iter().sum::<f64>() - CELL_GAP, height + 2.0 * SECTION_PADDING]
    }
}

fn row_height(row: &[Text]) -> f64 {
    row.iter().map(|cell| cell.size[1] + 1.0).fold(0.0, f64::max)
}
