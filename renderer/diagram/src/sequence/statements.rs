//! Cuts a line of a sequence diagram at its semicolons. Mermaid cuts at each of them, but models also
//! put them in a message's words, so only one that a statement follows counts.

use crate::source::{after, first_word};

pub const FRAMES: [&str; 6] = ["loop", "alt", "opt", "par", "critical", "break"];
pub const DIVIDERS: [&str; 3] = ["else", "and", "option"];
pub const SIDES: [&str; 3] = ["over", "left of", "right of"];

pub fn split(line: &str) -> Vec<&str> {
    let mut statements = Vec::new();
    let (mut end, mut part_end) = (line.len(), line.len());
    let mut quotes_after = 0;
    for (at, _) in line.rmatch_indices(';') {
        let part = line[at + 1..part_end].trim();
        part_end = at;
        quotes_after += part.matches('"').count();
        // `else` and `loop` are also words, unless more of the diagram comes after them.
        let starts_statement = is_statement(part) || !statements.is_empty() && starts_frame(part);
        if starts_statement && quotes_after.is_multiple_of(2) {
            statements.push(without_semicolon(line[at + 1..end].trim()));
            end = at;
        }
    }
    statements.push(line[..end].trim());
    statements.retain(|statement| !statement.is_empty());
    statements.reverse();
    statements
}

/// It stays where it may end an entity.
fn without_semicolon(text: &str) -> &str {
    let last_word = text.rsplit(' ').next().unwrap_or_default();
    if last_word.contains(['#', '&']) { text } else { text.trim_end_matches(';') }
}

/// Whether `text` could hardly be anything else.
fn is_statement(text: &str) -> bool {
    let is_name = |name: &str| !name.trim().is_empty() && !name.trim().contains(' ');
    let (keyword, rest) = first_word(text);
    match keyword.to_ascii_lowercase().as_str() {
        "end" => rest.is_empty(),
        "autonumber" => true,
        "activate" | "deactivate" | "destroy" => is_name(rest),
        "actor" | "participant" => is_name(rest.split(" as ").next().unwrap_or_default()),
        "create" => after(rest, "actor").or(after(rest, "participant")).is_some(),
        "note" => rest.contains(':') && SIDES.iter().any(|side| after(rest, side).is_some()),
        _ => {
            let Some((route, _)) = text.split_once([':', '：']) else { return false };
            let mut ends = ["->>", "->", "-)", "-x"].iter().filter_map(|it| route.split_once(it));
            ends.any(|(from, to)| is_name(from.trim_end_matches(['-', '<'])) && is_name(to))
        }
    }
}

fn starts_frame(text: &str) -> bool {
    let (keyword, _) = first_word(text);
    FRAMES.contains(&keyword) || DIVIDERS.contains(&keyword) || matches!(keyword, "box" | "rect")
}
