//! The elements of those blocks that have more to them than a name.

use pulldown_cmark::{Alignment, BlockQuoteKind};

use crate::tree::{Element, Node};

pub fn alert(kind: BlockQuoteKind) -> Element {
    let (class, title) = match kind {
        BlockQuoteKind::Note => ("alert", "Note"),
        BlockQuoteKind::Tip => ("alert tip", "Tip"),
        BlockQuoteKind::Important => ("alert important", "Important"),
        BlockQuoteKind::Warning => ("alert warning", "Warning"),
        BlockQuoteKind::Caution => ("alert caution", "Caution"),
    };
    let title = Element::new("p").with("class", "title").with("data-word", title).with_text(title);
    Element::new("blockquote").with("class", class).with_children(vec![title.into()])
}

pub fn cell(alignment: Option<&Alignment>) -> Element {
    let cell = Element::new("td");
    match alignment {
        Some(Alignment::Left) => cell.with("align", "left"),
        Some(Alignment::Center) => cell.with("align", "center"),
        Some(Alignment::Right) => cell.with("align", "right"),
        _ => cell,
    }
}

/// Items keep the numbers that they were given, since a reply may refer to them. Only a list
/// that repeats one number is counted up.
pub fn number_items(list: &mut Element) {
    let typed = |item: &Node| item.element()?.attribute("value")?.parse::<usize>().ok();
    let first = list.children.first().and_then(typed);
    if list.children.iter().all(|item| typed(item) == first) {
        for (item, number) in list.children.iter_mut().zip(first.unwrap_or(1)..) {
            if let Node::Element(item) = item {
                item.attributes = vec![("value", number.to_string().into())];
            }
        }
    }
}
