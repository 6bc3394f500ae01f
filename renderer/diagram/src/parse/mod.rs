//! Reads the kinds of diagram that are graphs. They accept more than Mermaid does, where a
//! statement can mean only one thing.

mod chain;
mod classes;
mod entities;
mod flowchart;
mod mindmap;
mod states;

pub use self::classes::classes;
pub use self::entities::entities;
pub use self::flowchart::flowchart;
pub use self::mindmap::mindmap;
pub use self::states::states;
use crate::source::first_word;

/// Whether `text` is a statement with one of these keywords, rather than one about a node of that name.
fn starts_with_keyword(text: &str, keywords: &[&str]) -> bool {
    let (word, rest) = first_word(text);
    keywords.contains(&word)
        && rest.starts_with(|it: char| it.is_alphanumeric() || "_\"`".contains(it))
        && !["--", "..", "==>", "-.-"].iter().any(|link| first_word(rest).0.contains(link))
}

/// Takes a `:::class` off a name.
fn split_class(name: &str) -> (&str, Option<String>) {
    match name.split_once(":::") {
        Some((name, class)) => (name.trim(), Some(class.trim().to_owned())),
        None => (name.trim(), None),
    }
}

/// Takes an `["alias"]` off a name.
fn split_alias(name: &str) -> (&str, Option<&str>) {
    match name.strip_suffix(']').and_then(|it| it.split_once('[')) {
        Some((name, alias)) => (name.trim(), Some(alias)),
        None => (name, None),
    }
}

/// Splits at the colon that starts a label, which is none of those in `:::` or between quotes.
fn split_label(text: &str) -> (&str, &str) {
    let mut is_quoted = false;
    let colon = text.char_indices().find(|&(at, character)| {
        is_quoted ^= character == '"';
        character == ':'
            && !is_quoted
            && !text[..at].ends_with(':')
            && !text[at + 1..].starts_with(':')
    });
    colon.map_or((text, ""), |(at, _)| (text[..at].trim(), text[at + 1..].trim()))
}
