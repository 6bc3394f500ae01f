//! What a code block turns out to be: code in some language, a diff, a formula or a drawing.

use askback_renderer_common::{invisible, scan, verbatim};

use crate::tree::{self, Element, Node};
use crate::{diff, formula, shield};

/// `pre` is as the parser gave it, and `info` is what follows the marks of its fence.
pub fn block(pre: Element, info: Option<&str>) -> Vec<Node> {
    let typed = tree::text(&pre.children);
    let code = shield::restore_code(&typed).into_owned();
    let first_line = pre.lines[0] + u32::from(info.is_some());
    let lines = [first_line, first_line + (scan::lines(&code).count() as u32).saturating_sub(1)];
    let info = invisible::mark(&shield::restore(info.unwrap_or_default()));
    let language = language(&info);

    let mut nodes = Vec::new();
    if language.unwrap_or_default() != info {
        nodes.push(Element::span("info").with_text(info.clone()).into());
    }
    let is_diff = match language.map(str::to_ascii_lowercase).as_deref() {
        Some("diff" | "patch" | "udiff") => true,
        Some("math") if !code.trim().is_empty() => {
            let formula = formula::element(shield::restore(&code).trim_end().to_owned(), true);
            nodes.push(
                Element::new("p").with_lines(lines).with_children(vec![formula.into()]).into(),
            );
            return nodes;
        }
        Some(_) => false,
        None => diff::length(&code).is_some(),
    };
    if is_diff && !code.trim().is_empty() {
        nodes.push(diff::element(&shield::restore(&code), first_line).into());
        return nodes;
    }
    let mut pre = Element::new("pre").with_lines(lines);
    if let Some(language) = language {
        pre = pre.with("data-lang", language.to_owned());
    }
    let is_output =
        language.is_none_or(|it| ["text", "txt", "plain", "console", "output"].contains(&it));
    if !is_output && let Some(guess) = language_of_last_word(&info) {
        pre.set("data-guess", guess.to_owned());
    }
    let keeps_shape = |line: &&str| is_drawn(line) || is_output && has_columns(line);
    let may_keep_shape = (is_output || has_strokes(&code)) && !verbatim::is_huge(&code);
    if may_keep_shape && scan::lines(&code).filter(keeps_shape).nth(1).is_some() {
        pre = pre.with("class", "drawing").with("tabindex", "0");
    }
    nodes.push(pre.with_text(code).into());
    nodes
}

/// A drawing that its author forgot to fence.
pub fn is_drawn_in_prose(paragraph: &str) -> bool {
    let lines = scan::lines(paragraph).count();
    if lines < 2 {
        return false;
    }
    let drawn = scan::lines(&shield::restore(paragraph)).filter(|line| is_drawn(line)).count();
    drawn >= 2 && 2 * drawn >= lines
}

/// Whether `text` has a pipe, two dashes or a piece of a box, as every drawn line does.
fn has_strokes(text: &str) -> bool {
    let is_stroke = |at: usize| {
        matches!(text.as_bytes()[at..], [b'|', ..] | [b'-', b'-', ..] | [0xE2, 0x94 | 0x95, ..])
    };
    scan::find_where(text, scan::each(b"|-\xE2"), is_stroke).is_some()
}

/// Whether `line` is part of a box, a tree or a ruled table, which wrapping would jumble.
fn is_drawn(line: &str) -> bool {
    if !has_strokes(line) {
        return false;
    }
    let line = line.trim();
    // A rule alone, as in a comment, stays a rule when it wraps.
    let joins_lines = |c| matches!(c, '\u{2502}'..='\u{257F}') && c != '═';
    !line.is_ascii() && line.contains(joins_lines)
        || line.len() > 1 && line.starts_with('|') && line.ends_with('|')
        || line.contains("+--")
        || line.contains("--+")
        || line.contains("--->")
        || line.contains('|') && line.bytes().all(|byte| b"|v^/\\ ".contains(&byte))
}

fn has_columns(line: &str) -> bool {
    let text = line.trim();
    let ends_gap = |at: usize| text[..at].ends_with("  ") && !text[at + 1..].starts_with(' ');
    // Most lines have no gap, and splitting is slow to start.
    scan::find_where(text, scan::each(b" "), ends_gap).is_some()
        && text.split("   ").filter(|column| !column.trim().is_empty()).nth(2).is_some()
}

/// The language that `info` names: `rust`, `{.py}`, `ts title="a"`, `c:src/a.c`, or by way of a
/// file's name, as in `src/main.rs` and `12:15:app/a.tsx`.
fn language(info: &str) -> Option<&str> {
    let is_name = |c: char| c.is_ascii_alphanumeric() || "+#_-".contains(c);
    let word = info.trim_start_matches(['{', '.']).split([' ', ',', '}']).next()?;
    let (head, tail) = word.split_at(word.find(|c| !is_name(c)).unwrap_or(word.len()));
    let is_path = tail.starts_with(['/', '\\', '.'])
        || tail.starts_with(':')
            && (head.len() == 1 && tail.starts_with(":\\") || head.parse::<u32>().is_ok());
    let is_place = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-');
    let path = word.rsplit(':').find(|part| !is_place(part))?;
    let name = if is_path { diff::language_of(path) } else { head };
    Some(name).filter(|name| (1..=24).contains(&name.len()) && name.chars().all(is_name))
}

/// In `my file.py` the first word is no language, which only the colour guest can tell.
fn language_of_last_word(info: &str) -> Option<&str> {
    let (_, last) = info.rsplit_once(' ')?;
    if last.contains('.') && !info.contains('=') { language(last) } else { None }
}
