//! Points and rectangles. They are arrays so that code can be written once for both axes.

pub type Point = [f64; 2];

#[derive(Clone, Copy, Default)]
pub struct Rect {
    pub min: Point,
    pub max: Point,
}

impl Rect {
    pub fn at([x, y]: Point, [width, height]: Point) -> Rect {
        Rect { min: [x, y], max: [x + width, y + height] }
    }

    pub fn around([x, y]: Point, [width, height]: Point) -> Rect {
        Rect::at([x - width / 2.0, y - height / 2.0], [width, height])
    }

    pub fn size(self) -> Point {
        [0, 1].map(|axis| self.max[axis] - self.min[axis])
    }

    pub fn centre(self) -> Point {
        between(self.min, self.max, 0.5)
    }

    pub fn grown(self, [x, y]: Point) -> Rect {
        Rect { min: add(self.min, [-x, -y]), max: add(self.max, [x, y]) }
    }

    pub fn map(self, change: impl Fn(Point) -> Point) -> Rect {
        Rect { min: change(self.min), max: change(self.max) }
    }

    pub fn union(self, other: Rect) -> Rect {
        Rect {
            min: [0, 1].map(|axis| self.min[axis].min(other.min[axis])),
            max: [0, 1].map(|axis| self.max[axis].max(other.max[axis])),
        }
    }

    pub fn overlaps(self, other: Rect) -> bool {
        (0..2).all(|axis| self.min[axis] < other.max[axis] && other.min[axis] < self.max[axis])
    }

    pub fn contains(self, point: Point) -> bool {
        self.overlaps(Rect { min: point, max: point })
    }
}

pub fn add(a: Point, b: Point) -> Point {
    [a[0] + b[0], a[1] + b[1]]
}

pub fn between(a: Point, b: Point, share: f64) -> Point {
    [0, 1].map(|axis| a[axis] + (b[axis] - a[axis]) * share)
}

pub fn distance(a: Point, b: Point) -> f64 {
    ((a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2)).sqrt()
}

/// The vector of length one that points from `a` to `b`.
pub fn direction(a: Point, b: Point) -> Point {
    let length = distance(a, b);
    if length > 0.0 { [0, 1].map(|axis| (b[axis] - a[axis]) / length) } else { [0.0, 1.0] }
}

/// A start, and then two control points and an end for each cubic curve.
#[derive(Clone, Default)]
pub struct Curve(pub Vec<Point>);

impl Curve {
    pub fn line(from: Point, to: Point) -> Curve {
        let mut curve = Curve(vec![from]);
        curve.line_to(to);
        curve
    }

    pub fn end(&self) -> Point {
        self.0[self.0.len() - 1]
    }

    pub fn line_to(&mut self, to: Point) {
        let from = self.end();
        if distance(from, to) > 0.01 {
            self.0.extend([between(from, to, 0.3), between(from, to, 0.7), to]);
        }
    }

    /// An S that leaves and arrives along the second axis.
    pub fn swerve_to(&mut self, to: Point) {
        let from = self.end();
        let middle = (from[1] + to[1]) / 2.0;
        self.0.extend([[from[0], middle], [to[0], middle], to]);
    }

    /// Points along it, a few pixels apart.
    pub fn samples(&self) -> Vec<Point> {
        let mut samples = Vec::from_iter(self.0.first().copied());
        for part in self.0.windows(4).step_by(3) {
            let steps = (distance(part[0], part[3]) / 6.0).clamp(2.0, 200.0) as u32;
            samples.extend((1..=steps).map(|step| {
                let share = f64::from(step) / f64::from(steps);
                let [a, b, c] = [0, 1, 2].map(|at| between(part[at], part[at + 1], share));
                between(between(a, b, share), between(b, c, share), share)
            }));
        }
        samples
    }
}
