//! Code and formulas. Their text is only escaped, so it goes into the HTML after ammonia has checked
//! the rest, and that is where the blocks that later guests patch get their places.

use askback_renderer_common::document::{Block, Document, Kind};
use askback_renderer_common::{token, verbatim};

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
    pub fn code(&mut self, pre: &Element, numbers_blocks: bool, unchecked: &mut String) {
        let typed = tree::text(&pre.children);
        let (text, colours) = terminal::split(&typed).unwrap_or((typed, Vec::new()));
        let language = pre.attribute("data-lang").map(str::to_ascii_lowercase);
        let is_diagram = language.as_deref() == Some("mermaid") && !pre.is("hunk");
        if is_diagram {
            *unchecked += "<span class=\"diagram\">";
            let block = Some((Kind::Diagram, text.clone()));
            self.add(Slot { html: String::new(), block }, unchecked);
            *unchecked += "</span>";
        }
        let mut html = String::new();
        let source = if verbatim::is_huge(&text) && !pre.is("hunk") {
            verbatim::elements(&text, &mut html);
            return self.add(Slot { html, block: None }, unchecked);
        } else if pre.is("hunk") {
            let number = |name| pre.attribute(name)?.parse().ok();
            let signs =
                if pre.attribute("data-conflict").is_some() { Signs::Two } else { Signs::One };
            let numbers = number("data-old").zip(number("data-new")).map(Into::into);
            html = diff::lines::html(&text, signs, numbers);
            diff::lines::code(&text)
        } else {
            verbatim::code(&text, &mut html);
            if pre.is("drawing") {
                html = with_wide_cells(&html);
            }
            text
        };
        let slot = match (token::paint(&html, &colours), language) {
            (None, Some(language)) if !is_diagram => {
                Slot { html, block: Some((Kind::Code { language }, source)) }
            }
            (painted, _) => Slot { html: painted.unwrap_or(html), block: None },
        };
        match slot.block {
            Some(_) if numbers_blocks => {
                *unchecked += &format!("<code data-block=\"{}\">", self.blocks)
            }
            _ => *unchecked += "<code>",
        }
        self.add(slot, unchecked);
        *unchecked += "</code>";
    }

    pub fn formula(&mut self, element: &Element, unchecked: &mut String) {
        let typed = element.attribute("data-typed").unwrap_or_default();
        let mut html = String::new();
        verbatim::code(typed, &mut html);
        let kind = Kind::Formula { is_display: !element.is("maths") };
        self.add(Slot { html, block: Some((kind, formula::tex(typed).to_owned())) }, unchecked);
    }

    fn add(&mut self, slot: Slot, unchecked: &mut String) {
        self.blocks += usize::from(slot.block.is_some());
        self.waiting.push(slot);
        unchecked.push(PLACEHOLDER);
    }

    /// Appends `clean` to the document, with each waiting slot in its place.
    pub fn fill(&mut self, clean: &str, document: &mut Document) {
        let mut slots = self.waiting.drain(..);
        for between in clean.split(PLACEHOLDER) {
            document.html += between;
            let Some(Slot { html, block }) = slots.next() else { continue };
            let content = document.html.len()..document.html.len() + html.len();
            document.blocks.extend(block.map(|(kind, source)| Block { kind, source, content }));
            document.html += &html;
        }
    }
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
