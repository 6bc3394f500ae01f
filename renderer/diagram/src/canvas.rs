//! Writes the SVG. It has `rect`, `path` and `text` elements and one fixed style sheet, and the only
//! strings in it that come from a diagram are escaped labels.
//!
//! Text is painted last, so that nothing covers it, and a picture with two labels in one place is refused.

use std::fmt::{self, Display, Write};

use askback_renderer_common::diagram::{Outcome, Picture, Refusal};
use askback_renderer_common::verbatim;

use crate::geometry::{Curve, Point, Rect};
use crate::paint::Paint;
use crate::text::{Font, LINE_HEIGHT, Text};

const MARGIN: f64 = 14.0;
const LONGEST_SIDE: f64 = 16_000.0;
/// The SVG's own size is this share of the picture's, and the page shrinks it no further.
const SMALLEST_SCALE: f64 = 0.72;
/// A window shows so little of a picture larger than this that it could look empty. So that one may
/// shrink to an overview, and is read enlarged.
const HUGE: Point = [2_000.0, 700.0];
const OVERVIEW_WIDTH: f64 = 400.0;
const DESCRIPTION_CHARS: usize = 4_000;

/// The classes of `canvas.css`.
#[derive(Clone, Copy, PartialEq)]
pub enum Class {
    Node,
    /// A node that holds no text, and so can have a stronger colour.
    Swatch,
    Note,
    Group,
    Line,
    Rule,
    Solid,
    Hollow,
    Plate,
}

#[derive(Clone, Copy)]
pub struct Style(pub Class, pub Paint);

impl From<Class> for Style {
    fn from(class: Class) -> Style {
        Style(class, Paint::default())
    }
}

impl Display for Style {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (class, lightness) = match self.0 {
            Class::Node => ("node", [88, 22]),
            Class::Swatch => ("node", [68, 42]),
            Class::Note => ("note", [88, 22]),
            Class::Group => ("group", [96, 15]),
            Class::Line => ("line", [0, 0]),
            Class::Rule => ("rule", [0, 0]),
            Class::Solid => ("solid", [42, 58]),
            Class::Hollow => ("hollow", [96, 15]),
            Class::Plate => ("plate", [96, 15]),
        };
        write!(out, "class=\"{class}\"")?;
        let css = self.1.css(lightness);
        if css.is_empty() { Ok(()) } else { write!(out, " style=\"{css}\"") }
    }
}

/// A length, to a tenth of a pixel.
pub struct Px(pub f64);

impl Display for Px {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let tenths = (self.0 * 10.0).round() as i64;
        let sign = if tenths < 0 { "-" } else { "" };
        match (tenths.unsigned_abs() / 10, tenths.unsigned_abs() % 10) {
            (whole, 0) => write!(out, "{sign}{whole}"),
            (whole, tenth) => write!(out, "{sign}{whole}.{tenth}"),
        }
    }
}

/// Path data: `command`, and its points.
pub fn steps(command: char, points: &[Point]) -> String {
    let mut data = String::from(command);
    for [x, y] in points {
        _ = write!(data, "{},{} ", Px(*x), Px(*y));
    }
    data
}

#[derive(Default)]
pub struct Canvas {
    shapes: String,
    plates: String,
    texts: String,
    bounds: Option<Rect>,
    labels: Vec<Rect>,
    description: Vec<String>,
}

impl Canvas {
    pub fn rect(&mut self, rect: Rect, radius: f64, style: impl Into<Style>) {
        self.include(rect);
        write_rect(&mut self.shapes, rect, radius, style.into());
    }

    /// `data` must lie within `bounds`.
    pub fn path(&mut self, data: &str, bounds: Rect, style: impl Into<Style>) {
        self.include(bounds);
        _ = write!(self.shapes, "<path {} d=\"{data}\"/>", style.into());
    }

    pub fn polygon(&mut self, points: &[Point], style: impl Into<Style>) {
        self.path(&(steps('M', points) + "Z"), hull(points), style);
    }

    pub fn line(&mut self, points: &[Point], style: impl Into<Style>) {
        self.path(&steps('M', points), hull(points), style);
    }

    pub fn curve(&mut self, Curve(points): &Curve, style: impl Into<Style>) {
        self.path(&(steps('M', &points[..1]) + &steps('C', &points[1..])), hull(points), style);
    }

    pub fn text(&mut self, text: &Text, centre: Point) {
        self.write_text(text, Rect::around(centre, text.size), 0.5);
    }

    pub fn text_from(&mut self, text: &Text, top_left: Point) {
        self.write_text(text, Rect::at(top_left, text.size), 0.0);
    }

    /// Text that lines may pass behind.
    pub fn plated(&mut self, text: &Text, centre: Point) {
        if !text.is_empty() {
            let plate = Rect::around(centre, text.size).grown([3.0, 0.0]);
            write_rect(&mut self.plates, plate, 4.0, Class::Plate.into());
            self.text(text, centre);
        }
    }

    pub fn has_text_in(&self, rect: Rect) -> bool {
        self.labels.iter().any(|label| label.overlaps(rect))
    }

    /// Adds a sentence to the text alternative.
    pub fn describe(&mut self, sentence: &str) {
        self.description.push(Vec::from_iter(sentence.split_whitespace()).join(" "));
    }

    /// `alignment` is the share of a line's spare room that goes before it.
    fn write_text(&mut self, text: &Text, rect: Rect, alignment: f64) {
        if text.is_empty() {
            return;
        }
        self.include(rect);
        self.labels.push(rect.grown([-0.5, -0.5]));
        let class = match text.font {
            Font::Body => "",
            Font::Bold => " class=\"bold\"",
            Font::Small => " class=\"small\"",
        };
        for (row, (line, width)) in text.lines.iter().enumerate() {
            let x = Px(rect.min[0] + (text.size[0] - width) * alignment);
            let y = Px(rect.min[1] + row as f64 * LINE_HEIGHT + 13.8);
            let length = Px(width.max(4.0));
            _ = write!(
                self.texts,
                r#"<text{class} x="{x}" y="{y}" textLength="{length}" lengthAdjust="spacingAndGlyphs">"#
            );
            verbatim::escape(line, &mut self.texts);
            self.texts += "</text>";
        }
    }

    fn include(&mut self, rect: Rect) {
        self.bounds = Some(self.bounds.map_or(rect, |bounds| bounds.union(rect)));
    }

    pub fn finish(mut self, title: Option<String>, left_out: Vec<String>) -> Outcome {
        let drawn = self.bounds.ok_or(Refusal::Empty)?;
        if let Some(title) = title {
            let text = Text::new(&title, Font::Bold, drawn.size()[0].clamp(300.0, 700.0));
            self.text(&text, [drawn.centre()[0], drawn.min[1] - 14.0 - text.size[1] / 2.0]);
            self.describe(&title);
            self.description.rotate_right(1);
        }
        let bounds = self.bounds.unwrap_or(drawn).grown([MARGIN, MARGIN]);
        let size = bounds.size().map(f64::ceil);
        if !size.iter().all(|side| *side <= LONGEST_SIDE) {
            return Err(Refusal::TooLarge);
        }
        if self.labels_collide() {
            return Err(Refusal::Tangled);
        }
        let is_huge = size[0] > HUGE[0] && size[1] > HUGE[1];
        let scale = if is_huge { OVERVIEW_WIDTH / size[0] } else { SMALLEST_SCALE };
        let [x, y] = bounds.min.map(Px);
        let ([width, height], [least_width, least_height]) =
            (size.map(Px), size.map(|side| Px(side * scale)));
        let sheet = Vec::from_iter(include_str!("canvas.css").split_whitespace()).join(" ");
        let Canvas { shapes, plates, texts, description, .. } = self;
        let svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{least_width}\" height=\"{least_height}\" \
             viewBox=\"{x} {y} {width} {height}\"><style>{sheet}</style>{shapes}{plates}{texts}</svg>"
        );
        let mut description = description.join("; ");
        if let Some((end, _)) = description.char_indices().nth(DESCRIPTION_CHARS) {
            description.replace_range(end.., "…");
        }
        Ok(Picture { svg, size: size.map(|side| side as u32), description, left_out })
    }

    fn labels_collide(&mut self) -> bool {
        self.labels.sort_by(|a, b| a.min[1].total_cmp(&b.min[1]));
        self.labels.iter().enumerate().any(|(at, label)| {
            let mut level = self.labels[at + 1..].iter().take_while(|it| it.min[1] < label.max[1]);
            level.any(|other| other.overlaps(*label))
        })
    }
}

fn write_rect(svg: &mut String, rect: Rect, radius: f64, style: Style) {
    let ([x, y], [width, height], radius) = (rect.min.map(Px), rect.size().map(Px), Px(radius));
    _ = write!(
        svg,
        r#"<rect {style} x="{x}" y="{y}" width="{width}" height="{height}" rx="{radius}"/>"#
    );
}

fn hull(points: &[Point]) -> Rect {
    points.iter().map(|&it| Rect { min: it, max: it }).reduce(Rect::union).unwrap_or_default()
}
