//! Draws a line with the marks at its ends: arrows, UML's diamonds and crow's feet.

use crate::canvas::{Canvas, Class, Style};
use crate::geometry::{Curve, Point, Rect, direction};
use crate::paint::Paint;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Head {
    #[default]
    None,
    Arrow,
    OpenArrow,
    Cross,
    Circle,
    Triangle,
    Diamond,
    HollowDiamond,
    /// How many of an entity there may be.
    Count {
        may_be_none: bool,
        may_be_many: bool,
    },
}

impl Head {
    /// How much straight line it needs.
    pub fn length(self) -> f64 {
        match self {
            Head::None => 0.0,
            Head::Arrow | Head::OpenArrow | Head::Circle => 9.0,
            Head::Cross | Head::Triangle => 13.0,
            Head::Diamond | Head::HollowDiamond => 16.0,
            Head::Count { .. } => 21.0,
        }
    }

    /// How far it should be from the next line that meets the same side.
    pub fn breadth(self) -> f64 {
        if self.length() > 10.0 { 26.0 } else { 14.0 }
    }

    /// For the text alternative. `end` is 0 where the line starts.
    fn symbol(self, end: usize) -> &'static str {
        match self {
            Head::None => "",
            Head::Arrow | Head::OpenArrow => ["←", "→"][end],
            Head::Triangle => ["◁", "▷"][end],
            Head::Cross => "×",
            Head::Circle => "○",
            Head::Diamond => "◆",
            Head::HollowDiamond => "◇",
            Head::Count { may_be_none: false, may_be_many: false } => "(1)",
            Head::Count { may_be_none: false, may_be_many: true } => "(1..n)",
            Head::Count { may_be_none: true, may_be_many: false } => "(0..1)",
            Head::Count { may_be_none: true, may_be_many: true } => "(0..n)",
        }
    }
}

/// The line in words, as in "Client → Server: hello".
pub fn sentence([from, to]: [&str; 2], heads: [Head; 2], label: &str) -> String {
    let is_arrow = heads.iter().any(|head| matches!(head, Head::Arrow | Head::OpenArrow));
    let (start, end) = (heads[0].symbol(0), heads[1].symbol(1));
    let line = if is_arrow { "" } else { "—" };
    let colon = if label.is_empty() { "" } else { ": " };
    format!("{from} {start}{line}{end} {to}{colon}{label}")
}

pub fn draw(canvas: &mut Canvas, curve: &Curve, heads: [Head; 2], paint: Paint) {
    let points = &curve.0;
    let [_, after_start, ..] = points[..] else { return };
    let ends = [(points[0], after_start), (curve.end(), points[points.len() - 2])];
    let mut line = curve.clone();
    for (end, (tip, towards)) in ends.into_iter().enumerate() {
        // A line is wider than the point of an arrow.
        if heads[end] == Head::Arrow {
            let (back, last) = (direction(tip, towards), points.len() - 1);
            for at in [[0, 1], [last, last - 1]][end] {
                line.0[at] = [0, 1].map(|axis| points[at][axis] + 3.0 * back[axis]);
            }
        }
    }
    canvas.curve(&line, Style(Class::Line, Paint { fill: None, ..paint }));
    for (head, (tip, towards)) in heads.into_iter().zip(ends) {
        draw_head(canvas, head, tip, direction(tip, towards), paint);
    }
}

fn draw_head(canvas: &mut Canvas, head: Head, tip: Point, [x, y]: Point, paint: Paint) {
    let at = |back: f64, aside: f64| [tip[0] + x * back - y * aside, tip[1] + y * back + x * aside];
    let outline = Paint { stroke: paint.stroke, ..Paint::default() };
    let (line, hollow) = (Style(Class::Line, outline), Style(Class::Hollow, outline));
    let solid = Style(Class::Solid, Paint::filled(paint.stroke));
    let diamond = [at(0.5, 0.0), at(8.0, 5.0), at(15.5, 0.0), at(8.0, -5.0)];
    match head {
        Head::None => {}
        Head::Arrow => canvas.polygon(&[at(1.0, 0.0), at(8.5, 3.6), at(8.5, -3.6)], solid),
        Head::OpenArrow => canvas.line(&[at(8.5, 4.5), at(0.5, 0.0), at(8.5, -4.5)], line),
        Head::Cross => {
            canvas.line(&[at(3.0, 4.5), at(12.0, -4.5)], line);
            canvas.line(&[at(3.0, -4.5), at(12.0, 4.5)], line);
        }
        Head::Circle => canvas.rect(Rect::around(at(4.5, 0.0), [8.0, 8.0]), 4.0, hollow),
        Head::Triangle => canvas.polygon(&[at(0.5, 0.0), at(12.5, 6.5), at(12.5, -6.5)], hollow),
        Head::Diamond => canvas.polygon(&diamond, solid),
        Head::HollowDiamond => canvas.polygon(&diamond, hollow),
        Head::Count { may_be_none, may_be_many } => {
            if may_be_many {
                canvas.line(&[at(0.0, 6.0), at(11.0, 0.0), at(0.0, -6.0)], line);
            } else {
                canvas.line(&[at(7.0, 5.5), at(7.0, -5.5)], line);
            }
            if may_be_none {
                canvas.rect(Rect::around(at(16.0, 0.0), [8.0, 8.0]), 4.0, hollow);
            } else {
                canvas.line(&[at(12.0, 5.5), at(12.0, -5.5)], line);
            }
        }
    }
}
