//! Comments as the agent gets them: in the result's object, and in words.

use askback_wire::{Comment, InDiff, Passage};
use serde_json::{Value, json};

pub fn object(comments: &[Comment]) -> Value {
    let entry = |comment: &Comment| {
        let Passage { lines, quote, in_diff, .. } = &comment.passage;
        let mut entry = json!({"lines": lines, "quote": quote, "comment": comment.request()});
        if let Some(in_diff) = in_diff {
            entry["file"] = in_diff.file.as_str().into();
            entry["side"] = side(in_diff).into();
            if let Some(lines) = in_diff.lines {
                entry["fileLines"] = json!(lines);
            }
        }
        entry
    };
    comments.iter().map(entry).collect()
}

pub fn words(comment: &Comment) -> String {
    let Passage { lines, heading, occurrence, in_diff, .. } = &comment.passage;
    let mut place = match in_diff {
        Some(it) => {
            let in_file = it.lines.map(|lines| format!(", {} {}", side(it), range(lines)));
            format!("{}{} (message {})", it.file, in_file.unwrap_or_default(), range(*lines))
        }
        None if heading.is_empty() => range(*lines),
        None => format!("{}, under \"{heading}\"", range(*lines)),
    };
    if let Some(number) = occurrence {
        place += &format!(", occurrence {number} on that line");
    }
    format!("Comment on {place}:\n{}", comment.quoted())
}

fn side(in_diff: &InDiff) -> &'static str {
    if in_diff.is_old { "old" } else { "new" }
}

fn range([first, last]: [u32; 2]) -> String {
    if first == last { format!("line {first}") } else { format!("lines {first}-{last}") }
}
