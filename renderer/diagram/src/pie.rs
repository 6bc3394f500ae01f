//! Pie charts. The legend has every value, so a slice too thin to see loses nothing.

use std::f64::consts::TAU;

use askback_renderer_common::diagram::Refusal;

use crate::canvas::{Canvas, Class, Px, Style, steps};
use crate::geometry::Rect;
use crate::label;
use crate::paint::Paint;
use crate::source::{Line, Omitted, after};
use crate::text::{Font, Text};

const RADIUS: f64 = 96.0;

pub fn draw(lines: &[Line], omitted: &mut Omitted, canvas: &mut Canvas) -> Result<(), Refusal> {
    let mut slices = Vec::new();
    for line in lines {
        let line = Line { text: after(line.text, "showData").unwrap_or(line.text), ..*line };
        if line.text.is_empty() || omitted.takes(&line) {
            continue;
        }
        let (name, typed) = line.text.rsplit_once(':').ok_or(line.unreadable())?;
        let value = typed.trim().trim_end_matches('%').parse::<f64>().ok();
        let value = value.filter(|value| (0.0..1e18).contains(value)).ok_or(line.unreadable())?;
        slices.push((label::read(name), typed.trim(), value));
    }
    let total: f64 = slices.iter().map(|(_, _, value)| value).sum();
    if total <= 0.0 {
        return Err(Refusal::Empty);
    }
    let entries = Vec::from_iter(slices.iter().map(|(name, typed, value)| {
        Text::new(&format!("{name}: {typed} ({}%)", Px(100.0 * value / total)), Font::Body, 340.0)
    }));
    let mut y = -entries.iter().map(|entry| entry.size[1] + 8.0).sum::<f64>() / 2.0;
    let rim = |share: f64| [RADIUS * (share * TAU).sin(), -RADIUS * (share * TAU).cos()];
    let mut start = 0.0;
    for (number, ((_, _, value), entry)) in slices.iter().zip(&entries).enumerate() {
        let (style, share) = (Style(Class::Swatch, Paint::numbered(number)), value / total);
        let mut data = steps('M', &[[0.0, 0.0], rim(start)]);
        // In two halves, since an arc that ends where it starts is not drawn.
        for [x, y] in [rim(start + share / 2.0), rim(start + share)] {
            data += &format!("A{0},{0} 0 0 1 {1},{2} ", Px(RADIUS), Px(x), Px(y));
        }
        canvas.path(&(data + "Z"), Rect::around([0.0, 0.0], [2.0 * RADIUS; 2]), style);
        canvas.rect(Rect::at([RADIUS + 30.0, y + 7.0], [12.0, 12.0]), 2.0, style);
        canvas.text_from(entry, [RADIUS + 50.0, y + 4.0]);
        canvas.describe(&entry.words());
        y += entry.size[1] + 8.0;
        start += share;
    }
    Ok(())
}
