//! Finds the code and the logs in a prompt, with fences or without.

use std::ops::Range;

#[derive(Debug)]
pub struct Block {
    /// With its fences, and without the last line break.
    pub range: Range<usize>,
    /// What is between the fences, if it has any.
    pub fenced: Option<Range<usize>>,
}

/// How much a line looks as if a program wrote it, or is meant to read it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Look {
    Blank,
    Prose,
    /// It carries a block on, but starts none.
    Indented,
    Likely,
    Certain,
}

/// Sorted and disjoint. A fence that is never closed runs to the end, as in Markdown.
pub fn find(text: &str) -> Vec<Block> {
    let (mut blocks, mut done) = (Vec::new(), 0);
    for block in fenced(text) {
        // The words before a fence on its own line lead up to it.
        let line = text[done..block.range.start].rfind('\n').map_or(done, |at| done + at);
        blocks.extend(unfenced(text, done..line));
        done = block.range.end;
        blocks.push(block);
    }
    blocks.extend(unfenced(text, done..text.len()));
    blocks
}

pub fn fenced(text: &str) -> Vec<Block> {
    let mut blocks = Vec::new();
    let mut lines = lines(text, 0..text.len()).peekable();
    while let Some((at, line)) = lines.next() {
        let Some(opening) = opening_fence(line) else { continue };
        let fence = &line[opening.clone()];
        let body = lines.peek().map_or(text.len(), |(at, _)| *at);
        let closing = lines.find_map(|(at, line)| {
            let line = line.trim_end();
            let code = line.trim_end_matches(&fence[..1]);
            let closes =
                line.ends_with(fence) && (fence.starts_with('`') || code.trim().is_empty());
            closes.then(|| at + code.len()..at + line.len())
        });
        let closing = closing.unwrap_or(text.len()..text.len());
        blocks.push(Block {
            range: at + opening.start..closing.end,
            fenced: Some(body..closing.start),
        });
    }
    blocks
}

/// People who type fast open a fence at the end of a sentence, too.
fn opening_fence(line: &str) -> Option<Range<usize>> {
    let indent = line.len() - line.trim_start().len();
    let start = if line[indent..].starts_with("~~~") { indent } else { line.find("```")? };
    let info = line[start..].trim_start_matches(&line[start..=start]);
    let is_fence = !info.contains('`') && (start == indent || !info.trim_end().contains(' '));
    is_fence.then(|| start..line.len() - info.len())
}

/// Runs of lines that are not prose. One line of prose with no blank beside it is part of a run,
/// since logs hold sentences.
fn unfenced(text: &str, within: Range<usize>) -> Vec<Block> {
    let mut blocks: Vec<Block> = Vec::new();
    // What has been passed since the last line of a block.
    let (mut blanks, mut sentences) = (0, 0);
    for (at, line) in lines(text, within) {
        let goes_on = sentences == 0 || (sentences == 1 && blanks == 0);
        match (look(line), blocks.last_mut()) {
            (Look::Blank, _) => blanks += 1,
            (Look::Indented | Look::Likely | Look::Certain, Some(block)) if goes_on => {
                block.range.end = at + line.len();
                (blanks, sentences) = (0, 0);
            }
            (Look::Likely | Look::Certain, _) => {
                blocks.push(Block { range: at..at + line.len(), fenced: None });
                (blanks, sentences) = (0, 0);
            }
            (Look::Prose | Look::Indented, _) => sentences += 1,
        }
    }
    blocks
}

pub fn look(line: &str) -> Look {
    let text = line.trim();
    let words = Vec::from_iter(text.split_whitespace().take(4));
    let Some(first) = words.first() else { return Look::Blank };
    let is_item = ["-", "*", "•"].contains(first)
        || first.strip_suffix(['.', ')']).is_some_and(|number| number.parse::<u8>().is_ok());
    if is_statement(text, &words) || is_stack_frame(text) || starts_with_date_and_time(text) {
        Look::Certain
    } else if is_item {
        Look::Prose
    } else if is_log_line(text, &words) || text.contains(" = ") || is_mostly_symbols(text) {
        Look::Likely
    } else if line.starts_with("  ") || line.starts_with('\t') {
        Look::Indented
    } else {
        Look::Prose
    }
}

fn is_statement(text: &str, words: &[&str]) -> bool {
    let declares = match words {
        ["import" | "package", _] | ["from", _, "import", ..] | ["#include", ..] => true,
        ["def", ..] | ["class", _] => text.ends_with(':'),
        _ => false,
    };
    declares
        || text.ends_with('{')
        || text.chars().all(|c| "}]);,".contains(c))
        || (text.ends_with(';') && (text.contains(['(', '=', ':']) || words.len() < 4))
}

fn is_stack_frame(text: &str) -> bool {
    let has_place = text.contains(':') && text.ends_with(|c: char| c == ')' || c.is_ascii_digit());
    (text.starts_with("at ") && has_place && text.contains(['.', '/']))
        || text.starts_with("File \"")
        || text.starts_with("Traceback (")
}

fn starts_with_date_and_time(text: &str) -> bool {
    let bytes = text.trim_start_matches('[').as_bytes();
    has_shape(bytes, b"0000?00?00?00:00:00")
}

fn is_log_line(text: &str, words: &[&str]) -> bool {
    const LEVELS: [&str; 11] = [
        "TRACE", "DEBUG", "INFO", "WARN", "WARNING", "ERR", "ERROR", "FATAL", "PASS", "FAIL",
        "FAILED",
    ];
    const OPENINGS: [&str; 12] = [
        "$ ",
        "//",
        "/*",
        "@@ ",
        "--> ",
        "npm warn",
        "npm error",
        "error:",
        "error[",
        "warning:",
        "Caused by:",
        "Compiling ",
    ];
    let is_level = |word: &&str| LEVELS.contains(&word.trim_matches(|c: char| !c.is_alphabetic()));
    words.iter().any(is_level)
        || OPENINGS.iter().any(|opening| text.starts_with(opening))
        || text.ends_with("... ok")
        || text.as_bytes().windows(8).take(40).any(|bytes| has_shape(bytes, b"00:00:00"))
}

/// In `shape`, `0` is any digit and `?` any byte.
fn has_shape(bytes: &[u8], shape: &[u8]) -> bool {
    bytes.len() >= shape.len()
        && bytes.iter().zip(shape).all(|(byte, wanted)| match wanted {
            b'0' => byte.is_ascii_digit(),
            b'?' => true,
            _ => byte == wanted,
        })
}

/// A quarter or more. Sentences hold links and placeholders, so those don't count.
fn is_mostly_symbols(text: &str) -> bool {
    let words = text.split_whitespace().filter(|it| !it.starts_with("http") && !it.contains("{{"));
    let is_symbol = |b: &u8| b.is_ascii() && !b.is_ascii_alphabetic() && !b",.'`!?".contains(b);
    let symbols = words.flat_map(str::bytes).filter(is_symbol).count();
    symbols * 4 >= text.bytes().filter(|byte| *byte != b' ').count()
}

/// Each line without its line break, and where it starts.
fn lines(text: &str, within: Range<usize>) -> impl Iterator<Item = (usize, &str)> {
    let mut next = within.start;
    text[within].split_inclusive('\n').map(move |line| {
        let at = next;
        next += line.len();
        (at, line.trim_end_matches(['\n', '\r']))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `«` and `»` mark the blocks.
    fn check(marked: &str) {
        let text = marked.replace(['«', '»'], "");
        let mut found = text.clone();
        for Block { range, .. } in find(&text).iter().rev() {
            found.insert(range.end, '»');
            found.insert(range.start, '«');
        }
        assert_eq!(found, marked);
    }

    #[test]
    fn fences_are_found_as_people_type_them() {
        check("a\n«```py\nb\n```»\nc");
        check("a\r\n«~~~\r\n```\r\n~~~»\r\nc");
        check("«````md\n```sh\nb\n```\n````»\nc");
        check("see this «```js\nb```»\nc");
        check("a\n«```\nnever closed»");
        check("run ```make all``` and then stop");
    }

    #[test]
    fn code_and_logs_need_no_fence() {
        check("why\n«import os\n\ndef f(a):\n    return a»\n\nthanks a lot");
        check("看看\n«2024-05-01 10:00:00 up\nit is not well\n[ERROR] down»\n为什么");
        check("«    at run (a.js:1:2)»\n\nand later on\n«INFO started»");
    }

    #[test]
    fn prose_is_no_block() {
        check(
            "use the new api (v2), let me know\n- fix src/a.rs\n  - and b = 3\n1. see http://a.b/1",
        );
        check("    an indented paragraph\n    that goes on\nLine 12: the quick brown fox jumps");
    }
}
