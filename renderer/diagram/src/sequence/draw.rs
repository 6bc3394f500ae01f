//! Draws a sequence diagram. Each step has a row of its own, so no two labels can meet.

use super::columns::{LOOP_WIDTH, NOTE_PADDING, TEAM_PADDING, columns};
use super::{Place, Sequence, Step};
use crate::canvas::{Canvas, Class, Style};
use crate::geometry::{Curve, Rect, add};
use crate::heads::{self, Head};
use crate::paint::Paint;
use crate::text::{Font, Text};

/// Half the width of an activation's bar.
const BAR: f64 = 4.0;
/// Past this height, the names are repeated at the bottom.
const TALL: f64 = 320.0;

pub fn draw(sequence: &Sequence, canvas: &mut Canvas) {
    let names = Vec::from_iter(
        sequence.participants.iter().map(|it| Text::new(&it.name, Font::Body, 130.0)),
    );
    let icon = |at: usize| if sequence.participants[at].is_person { 18.0 } else { 0.0 };
    let widths =
        Vec::from_iter((0..names.len()).map(|at| (names[at].size[0] + icon(at) + 24.0).max(64.0)));
    let height = names.iter().map(|name| name.size[1]).fold(18.0, f64::max) + 18.0;
    let xs = columns(sequence, &widths);
    let mut rows = Rows { xs: &xs, y: 8.0, active: vec![Vec::new(); xs.len()], ..Rows::default() };
    // What lies behind the steps depends on their height, so they are gone through twice.
    let mut measured = rows.clone();
    for step in &sequence.steps {
        measured.step(step, sequence, &mut Canvas::default());
    }
    let bottom = measured.y + 14.0;
    let tops = if bottom > TALL { &[-height, bottom][..] } else { &[-height] };

    for team in &sequence.teams {
        let sides = team.members.clone().map(|at| Rect::around([xs[at], 0.0], [widths[at], 0.0]));
        let Some(span) = sides.reduce(Rect::union) else {
            canvas.text(&team.title, [xs[0], -height - 60.0]);
            continue;
        };
        let ([x, _], top) = (span.centre(), -height - team.title.size[1] - 14.0);
        let half = span.size()[0].max(team.title.size[0]) / 2.0 + TEAM_PADDING;
        let low = bottom + if bottom > TALL { height + TEAM_PADDING } else { 4.0 };
        canvas.rect(
            Rect { min: [x - half, top], max: [x + half, low] },
            8.0,
            Style(Class::Group, team.paint),
        );
        canvas.text(&team.title, [x, top + 7.0 + team.title.size[1] / 2.0]);
    }
    for (rect, paint) in measured.frames.iter().rev() {
        let class = if paint.fill.is_some() { Class::Group } else { Class::Rule };
        canvas.rect(*rect, 6.0, Style(class, *paint));
    }
    for (at, (&x, name)) in xs.iter().zip(&names).enumerate() {
        let end = measured.ended.iter().find(|(ended, _)| *ended == at).map(|(_, y)| *y);
        canvas.line(&[[x, 0.0], [x, end.unwrap_or(bottom)]], Class::Rule);
        for top in &tops[..if end.is_some() { 1 } else { tops.len() }] {
            let rect = Rect::around([x, top + height / 2.0], [widths[at], height]);
            canvas.rect(rect, 6.0, Class::Node);
            canvas.text(name, add(rect.centre(), [icon(at) / 2.0, 0.0]));
            if icon(at) > 0.0 {
                draw_person(canvas, [x - name.size[0] / 2.0 - 3.0, rect.centre()[1]]);
            }
        }
    }
    for at in 0..xs.len() {
        while measured.deactivate(at) {}
    }
    for bar in measured.bars.iter().rev() {
        canvas.rect(*bar, 1.5, Class::Node);
    }
    let everyone = Vec::from_iter(sequence.participants.iter().map(|it| it.name.as_str()));
    canvas.describe(&everyone.join(", "));
    for step in &sequence.steps {
        rows.step(step, sequence, canvas);
    }
}

fn draw_person(canvas: &mut Canvas, [x, y]: [f64; 2]) {
    canvas.rect(Rect::around([x, y - 4.0], [6.0, 6.0]), 3.0, Class::Line);
    let shoulders = [[-5.5, 7.0], [-5.5, -0.5], [5.5, -0.5], [5.5, 7.0]];
    canvas.curve(&Curve(shoulders.map(|it| add([x, y], it)).into()), Class::Line);
}

#[derive(Clone, Default)]
struct Rows<'a> {
    xs: &'a [f64],
    /// The bottom of the last step.
    y: f64,
    /// For each participant, where its open activations began.
    active: Vec<Vec<f64>>,
    bars: Vec<Rect>,
    ended: Vec<(usize, f64)>,
    open: Vec<Frame<'a>>,
    /// Those that are closed, from the inside out.
    frames: Vec<(Rect, Paint)>,
}

#[derive(Clone)]
struct Frame<'a> {
    top: f64,
    /// The bounds of what is in it.
    content: Option<Rect>,
    keyword: &'a Text,
    /// The top and the condition of each part.
    parts: Vec<(f64, &'a Text)>,
    paint: Paint,
}

impl<'a> Rows<'a> {
    fn step(&mut self, step: &'a Step, sequence: &Sequence, canvas: &mut Canvas) {
        match step {
            Step::Message { ends, heads, is_dashed, text } => {
                let curve = self.message(*ends, text, canvas);
                heads::draw(
                    canvas,
                    &curve,
                    *heads,
                    Paint { is_dashed: *is_dashed, ..Paint::default() },
                );
                let names = ends.map(|end| sequence.participants[end].name.as_str());
                let heads = [heads[0], if heads[1] == Head::None { Head::Arrow } else { heads[1] }];
                canvas.describe(&heads::sentence(names, heads, &text.words()));
            }
            Step::Note { place, text } => self.note(*place, text, canvas),
            Step::Activate(at) => self.active[*at].push(self.y),
            Step::Deactivate(at) => _ = self.deactivate(*at),
            Step::Destroy(at) => {
                let [x, y] = [self.xs[*at], self.y + 12.0];
                canvas.line(&[[x - 6.0, y - 6.0], [x + 6.0, y + 6.0]], Class::Line);
                canvas.line(&[[x - 6.0, y + 6.0], [x + 6.0, y - 6.0]], Class::Line);
                self.ended.push((*at, y));
                self.y = y + 6.0;
            }
            Step::Open { keyword, condition, paint } => {
                let top = self.y + 14.0;
                self.open.push(Frame {
                    top,
                    content: None,
                    keyword,
                    parts: vec![(top, condition)],
                    paint: *paint,
                });
                self.y = top + keyword.size[1].max(condition.size[1]) + 2.0;
                canvas.describe(&format!("{} {} [", keyword.words(), condition.words()));
            }
            Step::Divide(condition) => {
                let top = self.y + 14.0;
                if let Some(frame) = self.open.last_mut() {
                    frame.parts.push((top, condition));
                }
                self.y = top + condition.size[1] + 2.0;
                canvas.describe(&condition.words());
            }
            Step::Close => {
                self.close(canvas);
                canvas.describe("]");
            }
        }
    }

    fn message(&mut self, [from, to]: [usize; 2], text: &Text, canvas: &mut Canvas) -> Curve {
        let sign = if to < from { -1.0 } else { 1.0 };
        // Bars are stacked to the right.
        let side = |at: usize, sign: f64| match self.active[at].len() {
            0 => self.xs[at] + sign,
            depth => self.xs[at] + (depth - 1) as f64 * BAR + sign * BAR,
        };
        let (start, top) = (side(from, sign), self.y + 11.0);
        if from == to {
            let height = text.size[1].max(22.0);
            let (upper, lower, far) =
                (top + height / 2.0 - 9.0, top + height / 2.0 + 9.0, start + LOOP_WIDTH - 6.0);
            let mut curve = Curve::line([start, upper], [far - 14.0, upper]);
            curve.0.extend([[far, upper], [far, lower], [far - 14.0, lower]]);
            curve.line_to([start, lower]);
            canvas.plated(text, [far + 6.0 + text.size[0] / 2.0, top + height / 2.0]);
            self.fill(Rect::at([start, top], [LOOP_WIDTH + text.size[0], height]));
            return curve;
        }
        let clearance = if self.active[to].is_empty() { BAR - 1.0 } else { 0.0 };
        let end = side(to, -sign) - sign * clearance;
        let y = top + text.size[1] + 4.0;
        canvas.plated(text, [(start + end) / 2.0, top + text.size[1] / 2.0]);
        let label = Rect::around([(start + end) / 2.0, top], [text.size[0], 0.0]);
        self.fill(label.union(Rect { min: [start.min(end), top], max: [start.max(end), y] }));
        Curve::line([start, y], [end, y])
    }

    fn note(&mut self, place: Place, text: &Text, canvas: &mut Canvas) {
        let [width, height] = add(text.size, [2.0 * NOTE_PADDING, 12.0]);
        let (x, width) = match place {
            Place::Left(at) => (self.xs[at] - 12.0 - width / 2.0, width),
            Place::Right(at) => (self.xs[at] + 12.0 + width / 2.0, width),
            Place::Over(first, last) => {
                let [left, right] = [self.xs[first], self.xs[last]];
                ((left + right) / 2.0, width.max(right - left + 40.0))
            }
        };
        let rect = Rect::around([x, self.y + 14.0 + height / 2.0], [width, height]);
        canvas.rect(rect, 3.0, Class::Note);
        canvas.text(text, rect.centre());
        canvas.describe(&text.words());
        self.fill(rect);
    }

    /// False if it has no activation, which models get wrong in the branches of an `alt`.
    fn deactivate(&mut self, at: usize) -> bool {
        let Some(top) = self.active[at].pop() else { return false };
        let left = self.xs[at] + (self.active[at].len() as f64 - 1.0) * BAR;
        self.bars.push(Rect::at([left, top], [2.0 * BAR, (self.y - top).max(10.0)]));
        true
    }

    fn close(&mut self, canvas: &mut Canvas) {
        let Some(Frame { top, content, keyword, parts, paint }) = self.open.pop() else { return };
        let content = content.unwrap_or(Rect::around([self.xs[0], top], [0.0; 2]));
        let indent = |part: usize| {
            if part == 0 && !keyword.is_empty() { keyword.size[0] + 18.0 } else { 9.0 }
        };
        let needed =
            parts.iter().enumerate().map(|(part, (_, text))| indent(part) + text.size[0] + 9.0);
        let left = content.min[0] - 18.0;
        let right = (content.max[0] + 18.0).max(left + needed.fold(0.0, f64::max));
        canvas.plated(
            keyword,
            [left + 9.0 + keyword.size[0] / 2.0, top + 4.0 + keyword.size[1] / 2.0],
        );
        for (part, (y, text)) in parts.into_iter().enumerate() {
            if part > 0 {
                let dashed = Paint { is_dashed: true, ..Paint::default() };
                canvas.line(&[[left, y], [right, y]], Style(Class::Rule, dashed));
            }
            canvas.plated(text, Rect::at([left + indent(part), y + 4.0], text.size).centre());
        }
        let rect = Rect { min: [left, top], max: [right, self.y + 14.0] };
        self.frames.push((rect, paint));
        self.fill(rect.grown([-9.0, 0.0]));
    }

    /// Ends a row, which has `rect` in it.
    fn fill(&mut self, rect: Rect) {
        self.y = rect.max[1];
        if let Some(frame) = self.open.last_mut() {
            frame.content = Some(frame.content.map_or(rect, |content| content.union(rect)));
        }
    }
}
