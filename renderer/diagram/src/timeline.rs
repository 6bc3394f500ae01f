//! Timelines. They run down the page, where there is room for any number of periods.

use crate::canvas::{Canvas, Class, Style};
use crate::geometry::{Rect, add};
use crate::label;
use crate::paint::Paint;
use crate::source::{Line, Omitted, after};
use crate::text::{Font, Text};

enum Row {
    Section(Text),
    Period(Text),
    Event(Text),
}

pub fn draw(lines: &[Line], omitted: &mut Omitted, canvas: &mut Canvas) {
    let mut rows = Vec::new();
    for line in lines.iter().filter(|line| !omitted.takes(line)) {
        let text = |typed: &str, font, wrap| Text::new(&label::read(typed), font, wrap);
        if let Some(name) = after(line.text, "section") {
            rows.push(Row::Section(text(name, Font::Bold, 400.0)));
            continue;
        }
        // A colon without a space after it is part of a time or an address.
        let mut parts = line.text.split(": ");
        let period = parts.next().map(|it| text(it, Font::Bold, 160.0)).filter(|it| !it.is_empty());
        rows.extend(period.map(Row::Period));
        rows.extend(parts.map(|event| Row::Event(text(event, Font::Body, 420.0))));
    }
    // Events are to the right of the axis and periods to its left, each with a bottom of its own.
    let (mut left, mut right, mut sections, mut dots) = (0.0_f64, 0.0_f64, 0, Vec::new());
    for row in &rows {
        let (Row::Section(text) | Row::Period(text) | Row::Event(text)) = row;
        let (top, paint) = (left.max(right) + 10.0, Paint::numbered(sections));
        canvas.describe(&text.words());
        match row {
            Row::Section(_) => {
                canvas.text_from(text, [18.0, top + 8.0]);
                (right, sections) = (top + text.size[1] + 4.0, sections + 1);
            }
            Row::Period(_) => {
                canvas.text_from(text, [-16.0 - text.size[0], top + 6.0]);
                dots.push((top + 15.0, paint));
                (left, right) = (top + text.size[1] + 12.0, top - 5.0);
            }
            Row::Event(_) => {
                let rect = Rect::at([18.0, right + 5.0], add(text.size, [20.0, 12.0]));
                canvas.rect(rect, 6.0, Style(Class::Node, paint));
                canvas.text_from(text, add(rect.min, [10.0, 6.0]));
                right = rect.max[1];
            }
        }
    }
    if !dots.is_empty() {
        canvas.line(&[[0.0, 10.0], [0.0, left.max(right)]], Class::Rule);
    }
    for (y, paint) in dots {
        canvas.rect(Rect::around([0.0, y], [10.0, 10.0]), 5.0, Style(Class::Swatch, paint));
    }
}
