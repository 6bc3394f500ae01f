//! Turns pulldown-cmark's events into a tree. Whatever the parser would drop is taken from the source.

mod blocks;
mod builder;
mod code;
mod definitions;
mod reader;

use std::collections::HashMap;

use askback_renderer_common::scan;
use pulldown_cmark::{Event, Options};

use self::builder::Builder;
use self::definitions::Definitions;
use self::reader::EventReader;
use crate::sections::Section;
use crate::shield::{self, GAP};
use crate::tree::{Element, Node};
use crate::{diff, tag};

const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_GFM);

/// A block that nests deeper than this is shown as typed. A list takes two levels.
const MAX_DEPTH: usize = 64;

pub fn tree(sections: Vec<(u32, Section)>) -> Vec<Node> {
    let mut message = MessageReader { builder: Builder::new(), footnotes: HashMap::new() };
    for (first_line, section) in sections {
        match section {
            Section::Markdown(text) => {
                message.read(&shield::apply(text), first_line, Part::Message)
            }
            Section::Diff(text) => message.builder.add(diff::element(text, first_line)),
        }
    }
    message.builder.finish()
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Message,
    /// Lines between two HTML tags.
    Blocks,
    /// Text that goes on in the current element, so its first paragraph is no paragraph.
    Continuation,
}

struct MessageReader {
    builder: Builder,
    /// Each label's number, so that a message never chooses an id.
    footnotes: HashMap<String, usize>,
}

impl MessageReader {
    fn read(&mut self, source: &str, first_line: u32, part: Part) {
        let (mut definitions, parser) = Definitions::with_parser(source);
        let mut events = parser.into_offset_iter();
        let mut reader = EventReader::new(self, source, first_line, part);
        let (mut depth, mut block, mut depth_at_block) = (0, 0..0, 0);
        while let Some((event, range)) = events.next() {
            reader.definitions(definitions.before(&event, &range));
            if depth == 0 {
                (block, depth_at_block) = (range.clone(), reader.message.builder.depth());
            }
            depth += nesting(&event);
            let is_too_deep =
                matches!(event, Event::Start(_)) && reader.message.builder.depth() >= MAX_DEPTH;
            let as_typed = is_too_deep || reader.is_index_and_call(&event, &range);
            if !as_typed {
                reader.event(event, range);
                continue;
            }
            let outer_depth = if is_too_deep { 0 } else { depth - 1 };
            while depth > outer_depth
                && let Some((event, range)) = events.next()
            {
                depth += nesting(&event);
                definitions.before(&event, &range);
            }
            let lines = reader.lines(&block);
            let builder = &mut reader.message.builder;
            if is_too_deep {
                builder.rewind(depth_at_block);
                let typed = shield::restore_code(&source[block.clone()]);
                builder.add(Element::new("pre").with_lines(lines).with_text(typed));
            } else {
                builder.text(&source[range]);
            }
        }
        reader.definitions(definitions.up_to(source.len()));
    }

    fn continue_with(&mut self, text: &str) {
        self.read(&format!("{GAP} {}", text.trim()), self.builder.lines[0], Part::Continuation);
    }

    /// Agents write Markdown between `<details>` and `</details>` without the blank lines that
    /// CommonMark asks for, so what lies between block tags is parsed in its turn.
    fn html_block(&mut self, mut block: &str, mut line: u32) {
        while let Some((start, tag, length)) = tag::next_block(block) {
            self.between_tags(&block[..start], line);
            let tag_line = line + breaks(&block[..start]);
            line += breaks(&block[..start + length]);
            self.builder.lines = [tag_line, line];
            self.builder.tag(&tag, &block[start..start + length]);
            block = &block[start + length..];
        }
        self.between_tags(block, line);
    }

    fn between_tags(&mut self, text: &str, line: u32) {
        let content = text.trim();
        let space_before = &text[..text.len() - text.trim_start().len()];
        self.builder.text(space_before);
        if content.is_empty() {
            return;
        }
        let line = line + breaks(space_before);
        self.builder.lines = [line, line];
        match space_before.rsplit_once('\n') {
            Some((_, indent)) => {
                let lines = content.lines().map(|line| line.strip_prefix(indent).unwrap_or(line));
                self.read(&lines.collect::<Vec<_>>().join("\n"), line, Part::Blocks);
            }
            None if content.starts_with("```") && content.contains('\n') => {
                self.read(content, line, Part::Blocks)
            }
            None => self.continue_with(content),
        }
        self.builder.text(&text[text.trim_end().len()..]);
    }

    fn footnote_id(&mut self, label: &str) -> String {
        let next = self.footnotes.len() + 1;
        format!("fn-{}", self.footnotes.entry(label.to_lowercase()).or_insert(next))
    }
}

fn breaks(text: &str) -> u32 {
    scan::count_newlines(text) as u32
}

fn nesting(event: &Event) -> i32 {
    match event {
        Event::Start(_) => 1,
        Event::End(_) => -1,
        _ => 0,
    }
}
