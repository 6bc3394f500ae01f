//! Gantt charts. Each task has its name to the left of its bar, and its dates and tags to the right.

mod calendar;
mod parse;

use askback_renderer_common::diagram::Refusal;

use self::calendar::{day_text, first_of_month, month_of, time_text};
use crate::canvas::{Canvas, Class, Style};
use crate::geometry::{Rect, add};
use crate::paint::{Colour, Paint};
use crate::source::{Line, Omitted};
use crate::text::{Font, Text};

const WIDTH: f64 = 400.0;
const MOST_TICKS: f64 = 6.0;

pub fn draw(lines: &[Line], omitted: &mut Omitted, canvas: &mut Canvas) -> Result<(), Refusal> {
    let tasks = parse::tasks(lines, omitted)?;
    let first = tasks.iter().map(|task| task.span[0]).reduce(f64::min).ok_or(Refusal::Empty)?;
    let last = tasks.iter().map(|task| task.span[1]).fold(first + 1.0 / 1440.0, f64::max);
    let x_of = |date: f64| WIDTH * (date - first) / (last - first);
    let is_hours =
        last - first < 2.0 && tasks.iter().flat_map(|it| it.span).any(|date| date.fract() != 0.0);
    let names = Vec::from_iter(tasks.iter().map(|task| Text::new(&task.name, Font::Body, 200.0)));
    let left = -14.0 - names.iter().map(|name| name.size[0]).fold(0.0, f64::max);

    let (mut y, mut bars) = (0.0, Vec::new());
    for (task, name) in tasks.iter().zip(&names) {
        if let Some(section) = &task.section {
            let title = Text::new(section, Font::Bold, WIDTH);
            canvas.plated(&title, Rect::at([left, y + 10.0], title.size).centre());
            canvas.describe(section);
            y += title.size[1] + 12.0;
        }
        let [start, end] = task.span.map(if is_hours { time_text } else { day_text });
        // The year is given once.
        let end = if is_hours { &end } else { end.strip_prefix(&start[..5]).unwrap_or(&end) };
        let mut facts =
            if task.span[0] == task.span[1] { start.clone() } else { format!("{start} → {end}") };
        facts.extend(
            task.tags.iter().filter(|tag| **tag != "milestone").flat_map(|tag| [" · ", tag]),
        );
        let middle = y + 4.0 + name.size[1].max(18.0) / 2.0;
        canvas.text_from(name, [left, y + 4.0]);
        canvas.text_from(&Text::new(&facts, Font::Small, f64::MAX), [WIDTH + 16.0, middle - 9.0]);
        canvas.describe(&format!("{}: {facts}", task.name));
        bars.push(Rect {
            min: [x_of(task.span[0]), middle - 8.0],
            max: [x_of(task.span[1]), middle + 8.0],
        });
        y = 2.0 * middle - y;
    }
    for (date, label) in ticks(first, last, is_hours) {
        canvas.line(&[[x_of(date), -4.0], [x_of(date), y]], Class::Rule);
        canvas.text(&Text::new(&label, Font::Small, WIDTH), [x_of(date), -16.0]);
    }
    for (task, bar) in tasks.iter().zip(bars) {
        let has = |tag| task.tags.contains(&tag);
        let colours = [("crit", "red"), ("done", "grey"), ("active", "skyblue")];
        let colour =
            colours.iter().find(|(tag, _)| has(tag)).and_then(|(_, name)| Colour::read(name));
        let style = Style(Class::Swatch, Paint::filled(colour).over(Paint::numbered(0)));
        if has("milestone") {
            let corners = [[0.0, -8.0], [8.0, 0.0], [0.0, 8.0], [-8.0, 0.0]];
            canvas.polygon(&corners.map(|corner| add(bar.centre(), corner)), style);
        } else {
            canvas.rect(bar.grown([0.5, 0.0]), 3.0, style);
        }
    }
    Ok(())
}

/// Round dates within the chart, with their labels.
fn ticks(first: f64, last: f64, is_hours: bool) -> Vec<(f64, String)> {
    let least = (last - first) / MOST_TICKS;
    let minutes = [1.0, 5.0, 15.0, 30.0, 60.0, 120.0, 240.0, 480.0].map(|it| it / 1440.0);
    let steps = if is_hours { &minutes[..] } else { &[1.0, 2.0, 7.0, 14.0, 21.0] };
    let mut ticks = Vec::new();
    if let Some(step) = steps.iter().find(|step| **step >= least) {
        let start = if is_hours { (first / step - 1e-6).ceil() * step } else { first.ceil() };
        let label = |date| if is_hours { time_text(date) } else { day_text(date)[5..].to_owned() };
        ticks
            .extend((0..=6).map(|count| start + f64::from(count) * step).map(|it| (it, label(it))));
    } else {
        let (start, step) = (month_of(first.ceil() as i64 - 1) + 1, (least / 30.0).ceil() as i64);
        let dates = (0..=6).map(|count| first_of_month(start + count * step) as f64);
        ticks.extend(dates.map(|date| (date, day_text(date)[..7].to_owned())));
    }
    ticks.retain(|(date, _)| *date <= last + 1e-6);
    ticks
}
