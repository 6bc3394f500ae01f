//! The outlines of nodes: how large each must be for its words, where a line meets it, and its drawing.

use crate::canvas::{Canvas, Class, Px, Style, steps};
use crate::geometry::{Point, Rect, add};
use crate::paint::Paint;

const SLANT: f64 = 12.0;
/// Half the height of a cylinder's lid.
const LID: f64 = 6.0;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Shape {
    #[default]
    Box,
    Rounded,
    Stadium,
    Subroutine,
    Cylinder,
    Circle,
    DoubleCircle,
    Diamond,
    Hexagon,
    Flag,
    /// Whether the left side leans to the right, and whether the right side does.
    Slanted(bool, bool),
    /// A class or an entity.
    Table,
    Note,
    Start,
    End,
    /// Where a state forks or joins.
    Bar,
    Group,
}

impl Shape {
    /// The size that holds `content`.
    pub fn size(self, content: Point, is_sideways: bool) -> Point {
        let [width, height] = [(content[0] + 26.0).max(44.0), content[1].max(18.0) + 18.0];
        match self {
            Shape::Start => [16.0, 16.0],
            Shape::End => [20.0, 20.0],
            Shape::Bar if is_sideways => [7.0, 72.0],
            Shape::Bar => [72.0, 7.0],
            Shape::Diamond if content[1] == 0.0 => [28.0, 28.0],
            Shape::Diamond => {
                // The corners of the words touch its sides when the two shares add up to one.
                let tall = content[1] + 26.0 + content[0] * 0.2;
                [(content[0] + 12.0) / (1.0 - content[1] / tall), tall]
            }
            Shape::Circle | Shape::DoubleCircle => {
                [(content[0].powi(2) + content[1].powi(2)).sqrt() + 22.0; 2]
            }
            Shape::Stadium => [width + height * 0.3, height],
            Shape::Cylinder => [width, height + 3.0 * LID],
            Shape::Subroutine | Shape::Hexagon | Shape::Flag | Shape::Slanted(..) => {
                [width + 1.5 * SLANT, height]
            }
            Shape::Box | Shape::Rounded | Shape::Table | Shape::Note | Shape::Group => {
                [width, height]
            }
        }
    }

    pub fn text_centre(self, rect: Rect) -> Point {
        add(rect.centre(), [0.0, if self == Shape::Cylinder { 0.7 * LID } else { 0.0 }])
    }

    /// Whether a lone line looks wrong anywhere but in the middle of a side.
    pub fn is_pointed(self) -> bool {
        matches!(
            self,
            Shape::Diamond | Shape::Circle | Shape::DoubleCircle | Shape::Start | Shape::End
        )
    }

    /// From the centre.
    fn corners(self, size: Point) -> Option<Vec<Point>> {
        let [x, y] = size.map(|side| side / 2.0);
        Some(match self {
            Shape::Diamond => vec![[0.0, -y], [x, 0.0], [0.0, y], [-x, 0.0]],
            Shape::Hexagon => {
                let flat = x - SLANT;
                vec![[-flat, -y], [flat, -y], [x, 0.0], [flat, y], [-flat, y], [-x, 0.0]]
            }
            Shape::Flag => vec![[-x, -y], [x, -y], [x, y], [-x, y], [SLANT - x, 0.0]],
            Shape::Slanted(left, right) => {
                let inner = |is_inset: bool| if is_inset { x - SLANT } else { x };
                vec![[-inner(left), -y], [inner(!right), -y], [inner(right), y], [-inner(!left), y]]
            }
            _ => return None,
        })
    }

    fn radii(self, [width, height]: Point) -> Point {
        match self {
            Shape::Cylinder => [width / 2.0, LID],
            Shape::Stadium | Shape::Circle | Shape::DoubleCircle | Shape::Start | Shape::End => {
                [width.min(height) / 2.0; 2]
            }
            Shape::Rounded => [11.0; 2],
            Shape::Group => [8.0; 2],
            _ => [3.0; 2],
        }
    }

    /// How far the outline is from the centre along `axis`, in the direction of `sign`, for a line
    /// that passes the centre at the distance `aside`.
    pub fn reach(self, size: Point, axis: usize, sign: f64, aside: f64) -> f64 {
        let across = 1 - axis;
        let Some(corners) = self.corners(size) else {
            let radii = self.radii(size);
            let into_corner = (aside.abs() - size[across] / 2.0 + radii[across]) / radii[across];
            let drop = 1.0 - (1.0 - into_corner.clamp(0.0, 1.0).powi(2)).sqrt();
            return size[axis] / 2.0 - radii[axis] * drop;
        };
        let sides = corners.iter().zip(corners.iter().cycle().skip(1));
        let crossings = sides.filter_map(|(a, b)| {
            let share = (aside - a[across]) / (b[across] - a[across]);
            (0.0..=1.0).contains(&share).then(|| sign * (a[axis] + share * (b[axis] - a[axis])))
        });
        crossings.fold(0.0, f64::max)
    }

    pub fn draw(self, canvas: &mut Canvas, rect: Rect, paint: Paint) {
        let class = match self {
            Shape::Note => Class::Note,
            Shape::Group => Class::Group,
            Shape::Start | Shape::Bar => Class::Solid,
            Shape::End => Class::Hollow,
            _ => Class::Node,
        };
        let (style, radius) = (Style(class, paint), self.radii(rect.size())[0]);
        let Rect { min: [left, top], max: [right, bottom] } = rect;
        if let Some(corners) = self.corners(rect.size()) {
            let corners = Vec::from_iter(corners.into_iter().map(|it| add(it, rect.centre())));
            return canvas.polygon(&corners, style);
        }
        if self == Shape::Cylinder {
            let side = [[left, top + LID], [left, bottom - LID]];
            let arc = |x, y| format!("A{},{LID} 0 0 0 {},{} ", Px(radius), Px(x), Px(y));
            let body =
                steps('M', &side) + &arc(right, bottom - LID) + &steps('L', &[[right, top + LID]]);
            return canvas.path(
                &(body + &arc(left, top + LID) + &arc(right, top + LID)),
                rect,
                style,
            );
        }
        canvas.rect(rect, radius, style);
        let inner = rect.grown([-4.0, -4.0]);
        match self {
            Shape::DoubleCircle => canvas.rect(inner, radius, style),
            Shape::End => canvas.rect(inner, radius, Class::Solid),
            Shape::Subroutine => canvas.rect(rect.grown([-7.0, 0.0]), 0.0, style),
            _ => {}
        }
    }
}
