//! The words in `\text` and its kin. They go round math-core, so `batch_size` and `95%` survive.

use super::{Insert, Rewritten, insert, maths};
use crate::tex::{self, Node};

#[rustfmt::skip]
const SYMBOLS: &[(&str, &str)] = &[
    (" ", " "), ("!", ""), (",", "\u{2009}"), (":", " "), (";", " "), ("quad", "\u{2003}"),
    ("#", "#"), ("$", "$"), ("%", "%"), ("&", "&"), ("_", "_"), ("{", "{"), ("}", "}"),
    ("AA", "Å"), ("Delta", "Δ"), ("Omega", "Ω"), ("S", "§"), ("checkmark", "✓"), ("dots", "…"),
    ("euro", "€"), ("ldots", "…"), ("mu", "µ"), ("o", "ø"), ("pounds", "£"), ("ss", "ß"),
    ("textasciicircum", "^"), ("textasciitilde", "~"), ("textbackslash", "\\"), ("textbar", "|"),
    ("textdegree", "°"), ("textdollar", "$"), ("textgreater", ">"), ("textless", "<"),
    ("textmu", "µ"), ("textunderscore", "_"), ("times", "×"),
];

#[rustfmt::skip]
const ACCENTS: &[(&str, char)] = &[
    ("`", '\u{300}'), ("'", '\u{301}'), ("^", '\u{302}'), ("~", '\u{303}'), ("\"", '\u{308}'),
    ("H", '\u{30B}'), ("v", '\u{30C}'), ("c", '\u{327}'),
];

/// How a command sets its text, or `None` if its argument is not text.
pub fn classes(command: &str) -> Option<&'static [&'static str]> {
    match command {
        "text" | "textrm" | "textnormal" | "textup" | "mbox" | "hbox" => Some(&[]),
        "textbf" => Some(&["bold"]),
        "textit" | "emph" => Some(&["italic"]),
        "textsc" => Some(&["small-caps"]),
        "textsf" => Some(&["sans"]),
        "texttt" => Some(&["mono"]),
        _ => None,
    }
}

pub fn text(nodes: &[Node], styles: &[&'static str], out: &mut Rewritten) -> Option<()> {
    out.tex.push('{');
    let mut words = String::new();
    let mut rest = nodes;
    while let Some(node) = rest.split_off_first() {
        match node {
            Node::Character('$') => match formula_length(rest) {
                Some(length) => {
                    flush(&mut words, styles, out)?;
                    maths(&rest[..length], out)?;
                    rest = &rest[length + 1..];
                }
                None => words.push('$'),
            },
            Node::Character('~') if !is_tilde(&words, rest) => words.push(' '),
            Node::Character(' ') if words.ends_with(' ') => {}
            Node::Character(character) => words.push(*character),
            Node::Group(nodes) => {
                flush(&mut words, styles, out)?;
                text(nodes, styles, out)?;
            }
            Node::Command(name) => match classes(name) {
                Some(more) => {
                    flush(&mut words, styles, out)?;
                    text(tex::argument(&mut rest)?, &[styles, more].concat(), out)?;
                }
                None => symbol(name, &mut rest, &mut words)?,
            },
            Node::Environment(..) => return None,
        }
    }
    flush(&mut words, styles, out)?;
    out.tex.push('}');
    Some(())
}

/// How far off the closing `$` is. One that a digit follows is the start of a second price.
fn formula_length(rest: &[Node]) -> Option<usize> {
    let length = rest.iter().position(|node| *node == Node::Character('$'))?;
    let is_price = matches!(rest.get(length + 1), Some(Node::Character('0'..='9')));
    if is_price || length == 0 { None } else { Some(length) }
}

/// To TeX `~` is a space, but in `~5 ms` and `~/src` that would change the meaning.
fn is_tilde(before: &str, rest: &[Node]) -> bool {
    !before.ends_with(|c| c != ' ' && c != '(')
        && matches!(rest.first(), Some(Node::Character('0'..='9' | '/')))
}

fn symbol(name: &str, rest: &mut &[Node], words: &mut String) -> Option<()> {
    if let Some((_, symbol)) = SYMBOLS.iter().find(|(known, _)| *known == name) {
        words.push_str(symbol);
        return Some(());
    }
    let (_, accent) = ACCENTS.iter().find(|(known, _)| *known == name)?;
    match tex::argument(rest)? {
        [Node::Character(letter)] if letter.is_alphabetic() => words.extend([letter, accent]),
        [] if name == "^" || name == "~" => words.push_str(name),
        _ => return None,
    }
    Some(())
}

fn flush(words: &mut String, styles: &[&'static str], out: &mut Rewritten) -> Option<()> {
    if words.is_empty() {
        return Some(());
    }
    // MathML trims ordinary spaces from the ends of a text.
    let text = std::mem::take(words).replace(' ', "\u{A0}");
    insert(Insert::Text { text, classes: styles.to_vec() }, out)
}
