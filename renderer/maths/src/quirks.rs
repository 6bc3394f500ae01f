//! Changes to correct MathML that Chromium or Firefox would draw badly.

use crate::legible::is_painted;
use crate::mathml::Element;

/// Expects that the element's children have had their turn.
pub fn work_around(element: &mut Element) {
    match element.name.as_str() {
        "math" => {
            // Firefox breaks the line between these children, even when the formula fits.
            let mut row = Element::new("mrow", std::mem::take(&mut element.children));
            space_lone_operator(&mut row);
            element.children.push(row);
        }
        "mrow" | "mtd" | "msqrt" => space_lone_operator(element),
        "mo" => mend_operator(element),
        "msub" | "msup" | "msubsup" => element.children.iter_mut().for_each(size_bracket),
        "mover" | "munder" | "munderover" => {
            mend_labelled_arrow(element);
            move_spacing_out(element);
        }
        _ => {}
    }
}

/// To MathML, words are only space. So it takes all of `\text{a} + \text{b}` for one operator, and
/// puts the spacing of the `+` around it, unless the row holds something else as well.
fn space_lone_operator(row: &mut Element) {
    let (spaces, others): (Vec<_>, Vec<_>) = row.children.iter().partition(|c| is_space_like(c));
    if others.len() == 1 && is_operator(others[0]) && spaces.into_iter().any(is_painted) {
        row.children.push(Element::new("mi", Vec::new()));
    }
}

fn is_operator(element: &Element) -> bool {
    match (element.name.as_str(), &element.children[..]) {
        ("mrow", children) => {
            children.iter().filter(|child| !is_space_like(child)).all(is_operator)
        }
        (_, [base, ..]) => is_operator(base),
        (name, []) => name == "mo",
    }
}

fn is_space_like(element: &Element) -> bool {
    match element.name.as_str() {
        "mtext" | "mspace" => true,
        "mrow" | "mpadded" => element.children.iter().all(is_space_like),
        _ => false,
    }
}

/// Chromium leaves the bar of `\Big|_0^1` at its plain size, unless it is in a row with something.
fn size_bracket(base: &mut Element) {
    if base.attribute("minsize").is_some() {
        *base = Element::new("mrow", vec![std::mem::take(base), Element::new("mi", Vec::new())]);
    }
}

fn mend_operator(operator: &mut Element) {
    match operator.text.as_str() {
        // Firefox enlarges these in a display, as if they were `\bigoplus` and its kin.
        "⊕" | "⊗" | "⊙" | "⊎" | "⊓" | "⊔" => operator.set_attribute("largeop", "false"),
        // Chromium draws the combining arrow of `\vec` to the left of its letter.
        "\u{20D7}" => {
            operator.text = "→".to_owned();
            operator.classes.push("smaller");
        }
        _ => {}
    }
}

/// math-core puts a strut over an arrow's label to lengthen the arrow, which also lifts the label.
/// It has already put spaces around the arrow.
fn mend_labelled_arrow(stack: &mut Element) {
    let [arrow, labels @ ..] = &mut stack.children[..] else { return };
    for label in labels.iter_mut().filter(|label| matches!(&*label.name, "mover" | "munder")) {
        if label.children.pop_if(|strut| strut.attribute("width") == Some("3.5em")).is_some() {
            label.name = "mrow".to_owned();
            arrow.set_attribute("lspace", "0");
            arrow.set_attribute("rspace", "0");
        }
    }
}

/// Firefox leaves no room for an operator's spacing under a wider label, so the formula would scroll.
fn move_spacing_out(stack: &mut Element) {
    let Some(operator) = stack.children.first_mut().filter(|base| base.name == "mo") else {
        return;
    };
    let is_large =
        operator.text.starts_with(|c| matches!(c, '∏'..='∑' | '∫'..='∳' | '⋀'..='⋃' | '⨀'..='⨜'));
    let usual = if is_large { "0.1667em" } else { "0.2778em" };
    let [before, after] = ["lspace", "rspace"].map(|side| {
        let mut space = Element::new("mspace", Vec::new());
        space.set_attribute("width", operator.attribute(side).unwrap_or(usual));
        operator.set_attribute(side, "0");
        space
    });
    *stack = Element::new("mrow", vec![before, std::mem::take(stack), after]);
}
