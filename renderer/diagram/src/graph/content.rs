//! The words in a node: its name, and the rows of a class, an entity or a state.

use super::{Node, Shape};
use crate::canvas::{Canvas, Class, Style};
use crate::geometry::{Point, Rect, add};
use crate::paint::Paint;
use crate::text::{Font, Text};

const CELL_GAP: f64 = 12.0;
const SECTION_PADDING: f64 = 6.0;

pub struct Content {
    stereotype: Text,
    pub name: Text,
    sections: Vec<Section>,
}

struct Section {
    rows: Vec<Vec<Text>>,
    columns: Vec<f64>,
}

impl Content {
    pub fn of(node: &Node, wrap: f64) -> Content {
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

    pub fn size(&self, shape: Shape, is_sideways: bool) -> Point {
        if shape == Shape::Group {
            return add(self.name.size, [0.0, if self.name.is_empty() { 0.0 } else { 4.0 }]);
        }
        let stacked = |[width, height]: Point, section: &Section| {
            [width.max(section.size()[0]), height + section.size()[1]]
        };
        shape.size(self.sections.iter().fold(self.heading(), stacked), is_sideways)
    }

    pub fn draw(&self, canvas: &mut Canvas, shape: Shape, rect: Rect, paint: Paint) {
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
