//! The allow-list. All that leaves the guest is written here, and anything unlisted refuses it all.

use crate::mathml::{Element, ems};

/// In ems: the most for a space, beside an operator, and for a bracket of fixed size.
const MAX_WIDTH: f32 = 8.0;
const MAX_SPACING: f32 = 0.5;
const BRACKET_SIZES: std::ops::RangeInclusive<f32> = 1.0..=3.0;

pub fn write(math: &Element) -> Option<String> {
    let mut out = String::new();
    element(math, "", &mut out)?;
    Some(out)
}

fn element(this: &Element, parent: &str, out: &mut String) -> Option<()> {
    if !is_in_place(&this.name, parent) || !is_well_formed(this) {
        return None;
    }
    out.extend(["<", &this.name]);
    for (key, value) in &this.attributes {
        if !is_allowed(&this.name, key, value) {
            return None;
        }
        out.extend([" ", key, "=\"", value, "\""]);
    }
    if !this.classes.is_empty() {
        out.extend([" class=\"", &this.classes.join(" "), "\""]);
    }
    out.push('>');
    for character in this.text.chars() {
        match character {
            '&' => out.push_str("&amp;"),
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            // The stand-in of an insert that was not put back.
            '\u{E000}'..='\u{F8FF}' => return None,
            _ => out.push(character),
        }
    }
    for child in &this.children {
        element(child, &this.name, out)?;
    }
    out.extend(["</", &this.name, ">"]);
    Some(())
}

fn is_in_place(name: &str, parent: &str) -> bool {
    match parent {
        "" => name == "math",
        "mtable" => name == "mtr",
        "mtr" => name == "mtd",
        _ if name == "mprescripts" => parent == "mmultiscripts",
        _ => !matches!(name, "math" | "mtr" | "mtd"),
    }
}

/// A browser paints no text outside a token, and may paint nothing for a wrong number of children.
fn is_well_formed(element: &Element) -> bool {
    let children = element.children.len();
    match element.name.as_str() {
        "mi" | "mn" | "mo" | "mtext" => children == 0,
        _ if !element.text.is_empty() => false,
        "mspace" | "mprescripts" => children == 0,
        "mfrac" | "mroot" | "msub" | "msup" | "munder" | "mover" => children == 2,
        "msubsup" | "munderover" => children == 3,
        "math" | "mrow" | "mpadded" | "msqrt" | "mmultiscripts" | "mtable" | "mtr" | "mtd" => true,
        _ => false,
    }
}

fn is_allowed(name: &str, key: &str, value: &str) -> bool {
    match (name, key) {
        ("math", "display") => value == "block",
        ("mi", "mathvariant") => value == "normal",
        ("mfrac", "linethickness") => value == "0",
        ("mo", "form") => matches!(value, "prefix" | "infix" | "postfix"),
        ("mo", "lspace" | "rspace") => ems(value).is_some_and(|ems| ems <= MAX_SPACING),
        ("mo", "minsize" | "maxsize") => ems(value).is_some_and(|ems| BRACKET_SIZES.contains(&ems)),
        ("mspace", "width") => ems(value).is_some_and(|ems| ems <= MAX_WIDTH),
        ("mo", "largeop" | "movablelimits" | "stretchy" | "symmetric")
        | ("mover", "accent")
        | ("munder", "accentunder")
        | ("mrow" | "mfrac" | "mtable", "displaystyle") => matches!(value, "true" | "false"),
        _ => false,
    }
}
