//! Code and formulas. Their text is only escaped, so it goes into the HTML after ammonia has checked
//! the rest, and that is where the blocks that later guests patch get their places.

use askback_renderer_common::document::{Block, Document, Kind};
use askback_renderer_common::{scan, token, verbatim};

use crate::diff::lines::Signs;
use crate::tree::{self, Element};
use crate::{diff, formula, terminal};

/// A noncharacter, which no message can hold.
const PLACEHOLDER: char = '\u{FDEF}';

#[derive(Default)]
pub struct Slots {
    waiting: Vec<Slot>,
    blocks: usize,
}

struct Slot {
    html: String,
    block: Option<(Kind, String)>,
}

impl Slots {
    /// The `code` elements of a `pre`.
    pub fn code(&mut self, pre: &Element, numbers_blocks: bool, outer: &mut String) {
        let (text, colours) = terminal::take_colours(tree::text(&pre.children).into_owned());
        let language = pre.attribute("data-lang").map(str::to_ascii_lowercase);
        let is_diagram = language.as_deref() == Some("mermaid") && !pre.has_class("hunk");
        if is_diagram {
            *outer += "<span class=\"diagram\">";
            let block = Some((Kind::Diagram, text.clone()));
            self.add(Slot { html: String::new(), block }, outer);
            *outer += "</span>";
        }
        if verbatim::is_huge(&text) && !pre.has_class("hunk") {
            let mut html = String::new();
            verbatim::elements(&text, &mut html);
            return self.add(Slot { html, block: None }, outer);
        }
        let (html, source) = if pre.has_class("hunk") {
            (hunk(pre, &text), diff::lines::code(&text))
        } else {
            let mut html = String::with_capacity(text.len());
            verbatim::code(&text, &mut html);
            (if pre.has_class("drawing") { with_wide_cells(&html) } else { html }, text)
        };
        let painted = if colours.is_empty() { None } else { token::paint(&html, &colours) };
        let slot = match (painted, language) {
            (None, Some(mut language)) if !is_diagram => {
                if let Some(guess) = pre.attribute("data-guess") {
                    language.extend([" ", &guess.to_ascii_lowercase()]);
                }
                Slot { html, block: Some((Kind::Code { language }, source)) }
            }
            (painted, _) => Slot { html: painted.unwrap_or(html), block: None },
        };
        match slot.block {
            Some(_) if numbers_blocks => {
                *outer += &format!("<code data-block=\"{}\">", self.blocks)
            }
            _ => *outer += "<code>",
        }
        self.add(slot, outer);
        *outer += "</code>";
    }

    pub fn formula(&mut self, element: &Element, outer: &mut String) {
        let typed = element.attribute("data-typed").unwrap_or_default();
        let mut html = String::new();
        verbatim::code(typed, &mut html);
        let kind = Kind::Formula { is_display: !element.has_class("maths") };
        self.add(Slot { html, block: Some((kind, formula::tex(typed).to_owned())) }, outer);
    }

    fn add(&mut self, slot: Slot, outer: &mut String) {
        self.blocks += usize::from(slot.block.is_some());
        self.waiting.push(slot);
        outer.push(PLACEHOLDER);
    }

    /// Appends `outer` to the document, with each waiting slot in its place.
    pub fn fill(&mut self, mut outer: &str, document: &mut Document) {
        for Slot { html, block } in self.waiting.drain(..) {
            let Some((at, _)) = scan::find_char(outer, [PLACEHOLDER]) else { break };
            document.html += &outer[..at];
            outer = &outer[at + PLACEHOLDER.len_utf8()..];
            let content = document.html.len()..document.html.len() + html.len();
            if let Some((kind, source)) = block {
                document.blocks.push(Block { kind, source, content });
            }
            document.html += &html;
        }
        document.html += outer;
    }
}

fn hunk(pre: &Element, text: &str) -> String {
    let number = |name| pre.attribute(name)?.parse().ok();
    let signs = if pre.attribute("data-conflict").is_some() { Signs::Two } else { Signs::One };
    diff::lines::html(text, signs, number("data-old").zip(number("data-new")).map(Into::into))
}

/// In a terminal a Chinese character takes two cells exactly, and in a browser it has to be spaced to.
fn with_wide_cells(mut html: &str) -> String {
    let is_wide = |c| matches!(c, '\u{2E80}'..='\u{D7A3}' | '\u{FF01}'..='\u{FF60}');
    let mut spaced = String::with_capacity(html.len());
    while let Some(start) = html.find(is_wide) {
        let (before, rest) = html.split_at(start);
        let wide;
        (wide, html) = rest.split_at(rest.find(|c| !is_wide(c)).unwrap_or(rest.len()));
        spaced.extend([before, "<span class=\"wide\">", wide, "</span>"]);
    }
    spaced + html
}
