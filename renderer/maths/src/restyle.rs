//! Fits math-core's output to the page: inserts go in, and styles become the classes of maths.css.

use crate::legible::is_painted;
use crate::mathml::Element;
use crate::quirks;
use crate::rewrite::{FIRST_STAND_IN, Insert};

/// What math-core puts above or below for `\overline` and `\underline`.
const LINE: &str = "\u{332}";

pub fn restyle(math: &mut Element, inserts: Vec<Insert>, is_display: bool) -> Option<()> {
    let mut inserts: Vec<_> = inserts.into_iter().map(Some).collect();
    visit(math, &mut inserts, is_display)?;
    // One that is left over stands for words that math-core dropped.
    if inserts.iter().any(Option::is_some) { None } else { Some(()) }
}

fn visit(element: &mut Element, inserts: &mut [Option<Insert>], is_display: bool) -> Option<()> {
    let is_display = match element.attribute("displaystyle") {
        Some(value) => value == "true",
        None => is_display && element.name != "mtable",
    };
    // The style sheet sizes scripts itself, so that it can give them a floor.
    element.remove_attribute("scriptlevel");
    fill(element, inserts)?;
    for declaration in element.remove_attribute("style").unwrap_or_default().split_terminator(';') {
        restate(element, declaration)?;
    }
    match element.name.as_str() {
        "mfrac" if !is_display => element.classes.push("compact"),
        "menclose" => strike(element)?,
        "mover" => draw_line(element, "overline"),
        "munder" => draw_line(element, "underline"),
        _ => {}
    }
    for (index, child) in element.children.iter_mut().enumerate() {
        let keeps_style = match element.name.as_str() {
            "mfrac" => false,
            "math" | "mrow" | "mpadded" | "msqrt" | "mtable" | "mtr" | "mtd" => true,
            _ => index == 0,
        };
        visit(child, inserts, is_display && keeps_style)?;
    }
    if element.name == "mtable" {
        fold_blank_rows(element);
    }
    quirks::work_around(element);
    Some(())
}

fn fill(element: &mut Element, inserts: &mut [Option<Insert>]) -> Option<()> {
    if let Some(index) = element.children.first().and_then(stand_in)
        && let Some(Insert::Class(class)) = *inserts.get(index)?
        && element.name == "mrow"
    {
        inserts[index] = None;
        element.children.remove(0);
        element.classes.push(class);
    }
    if let Some(index) = stand_in(element) {
        let Insert::Text { text, classes } = inserts.get_mut(index)?.take()? else { return None };
        element.text = text;
        element.classes = classes;
    }
    Some(())
}

fn stand_in(element: &Element) -> Option<usize> {
    let character @ '\u{E000}'..='\u{F8FF}' = element.text.parse().ok()? else { return None };
    Some((character as u32 - FIRST_STAND_IN) as usize)
}

/// Says one inline style in a way that the page's policy allows. An unknown one is refused.
fn restate(element: &mut Element, declaration: &str) -> Option<()> {
    let (property, value) = declaration.split_once(':')?;
    let class = match (property, value.trim()) {
        ("text-align", "left") => "left",
        ("text-align", "right") => "right",
        ("padding-left", "0") => "flush-left",
        ("padding-right", "0") => "flush-right",
        ("padding-left", "1em") => "condition",
        ("border-left", _) => "rule-left",
        ("border-right", _) => "rule-right",
        ("border-top", _) => "rule-above",
        // Fine spacing, the negative kind included, which the formula can do without.
        ("padding-left" | "padding-right" | "padding-top" | "padding-bottom", _)
        | ("justify-items" | "margin-left" | "math-shift", _) => return Some(()),
        _ => return None,
    };
    element.classes.push(class);
    Some(())
}

/// MathML Core has no `menclose`.
fn strike(element: &mut Element) -> Option<()> {
    for notation in element.remove_attribute("notation")?.split(' ') {
        element.classes.push(match notation {
            "updiagonalstrike" => "strike-up",
            "downdiagonalstrike" => "strike-down",
            _ => return None,
        });
    }
    element.name = "mrow".to_owned();
    element.children.retain(|child| child.attribute("class").is_none());
    Some(())
}

/// Browsers stretch the character unevenly, while a border is always as wide as its box.
fn draw_line(element: &mut Element, class: &'static str) {
    if element.children.pop_if(|line| line.name == "mo" && line.text == LINE).is_some() {
        element.name = "mrow".to_owned();
        element.attributes.clear();
        element.classes.push(class);
    }
}

/// A closing `\hline` arrives as the top of an empty row, and moves to the row before it.
fn fold_blank_rows(table: &mut Element) {
    let is_ruled = |row: &Element| row.children.iter().any(|c| c.classes.contains(&"rule-above"));
    if table.children.last().is_some_and(|row| !is_painted(row) && is_ruled(row)) {
        table.classes.push("rule-below");
    }
    table.children.retain(is_painted);
}
