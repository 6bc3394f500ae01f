//! Turns pulldown-cmark's events into a tree. Whatever the parser would drop is taken from the source.

mod blocks;
mod builder;
mod code;
mod definitions;

use std::collections::HashMap;
use std::ops::Range;

use askback_renderer_common::invisible;
use pulldown_cmark::{Alignment, CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};

use self::builder::Builder;
use self::definitions::Definitions;
use crate::link::Target;
use crate::sections::Section;
use crate::shield::{self, GAP};
use crate::tree::{self, Element, Lines, Node};
use crate::{diff, tag};

const OPTIONS: Options = Options::ENABLE_TABLES
    .union(Options::ENABLE_FOOTNOTES)
    .union(Options::ENABLE_STRIKETHROUGH)
    .union(Options::ENABLE_TASKLISTS)
    .union(Options::ENABLE_GFM);

/// A block that nests deeper than this is shown as typed. A list takes two levels.
const MAX_DEPTH: usize = 64;
/// A wider table's short rows are not padded: 3,000 columns by 3,000 rows take 18 KB to write.
const MAX_PADDED_COLUMNS: usize = 32;

pub fn tree(sections: Vec<(u32, Section)>) -> Vec<Node> {
    let mut document = Document { builder: Builder::new(), footnotes: HashMap::new() };
    for (first_line, section) in sections {
        match section {
            Section::Markdown(text) => {
                document.read(&shield::apply(text), first_line, Part::Message)
            }
            Section::Diff(text) => document.builder.add(diff::element(text, first_line)),
        }
    }
    document.builder.finish()
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Message,
    /// Lines between two HTML tags.
    Blocks,
    /// Text that goes on in the current element, so its first paragraph is no paragraph.
    Continuation,
}

struct Document {
    builder: Builder,
    /// Each label's number, so that a message never chooses an id.
    footnotes: HashMap<String, usize>,
}

impl Document {
    fn read(&mut self, source: &str, first_line: u32, part: Part) {
        let parser = Parser::new_ext(source, OPTIONS);
        let mut definitions = Definitions::new(source, &parser);
        let mut events = parser.into_offset_iter();
        let mut reader = Reader {
            document: self,
            source,
            first_line,
            line_ends: memchr::memchr_iter(b'\n', source.as_bytes()).collect(),
            part,
            columns: Vec::new(),
            cells_end: 0,
            html: String::new(),
            fence: None,
        };
        let (mut depth, mut block, mut depth_at_block) = (0, 0..0, 0);
        while let Some((event, range)) = events.next() {
            reader.definitions(definitions.before(&event, &range));
            if depth == 0 {
                (block, depth_at_block) = (range.clone(), reader.document.builder.depth());
            }
            depth += nesting(&event);
            let is_too_deep =
                matches!(event, Event::Start(_)) && reader.document.builder.depth() >= MAX_DEPTH;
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
            let builder = &mut reader.document.builder;
            if is_too_deep {
                builder.rewind(depth_at_block);
                builder.add(
                    Element::new("pre")
                        .on(lines)
                        .saying(shield::restore_code(&source[block.clone()])),
                );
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

/// Reads the events of one source into the document.
struct Reader<'a> {
    document: &'a mut Document,
    source: &'a str,
    /// The message's line that the source starts on, and where each of its own lines ends.
    first_line: u32,
    line_ends: Vec<usize>,
    part: Part,
    /// Empty outside a table.
    columns: Vec<Alignment>,
    /// Where the last cell that the parser kept ends.
    cells_end: usize,
    html: String,
    /// The first line of the open code block, if it is a fence.
    fence: Option<String>,
}

impl Reader<'_> {
    fn lines(&self, range: &Range<usize>) -> Lines {
        let last = range.start + self.source[range.clone()].trim_end().len().saturating_sub(1);
        let line = |at| self.first_line + self.line_ends.partition_point(|&end| end < at) as u32;
        [line(range.start), line(last)]
    }

    fn definitions(&mut self, unused: Option<(Range<usize>, String)>) {
        if let Some((range, text)) = unused {
            let lines = self.lines(&range);
            self.document.builder.add(Element::new("p").on(lines).saying(text));
        }
    }

    /// `handlers[i](event)` is code, not a link to a file named `event`.
    fn is_index_and_call(&self, event: &Event, range: &Range<usize>) -> bool {
        let Event::Start(Tag::Link { link_type: LinkType::Inline, dest_url, .. }) = event else {
            return false;
        };
        self.source[..range.start].ends_with(|c: char| c.is_ascii_alphanumeric() || c == ']')
            && Target::new(dest_url, "").url().is_none()
    }

    fn event(&mut self, event: Event, range: Range<usize>) {
        let typed = &self.source[range.clone()];
        let continues = self.part == Part::Continuation && range.start == 0;
        if matches!(event, Event::Start(_) | Event::InlineHtml(_) | Event::Rule) {
            self.document.builder.lines = self.lines(&range);
        }
        let builder = &mut self.document.builder;
        match event {
            Event::Start(Tag::Paragraph) | Event::End(TagEnd::Paragraph) if continues => {}
            Event::Start(tag) => self.start(tag, range),
            Event::End(tag) => self.end(tag, range),
            Event::Text(text) if continues => {
                builder.text(text.trim_start_matches(GAP).trim_start())
            }
            Event::Text(text)
                if typed.starts_with('&')
                    && typed != &*text
                    && text.contains(invisible::is_invisible) =>
            {
                builder.text(typed);
            }
            Event::Text(text) if !self.columns.is_empty() => builder.text(&shield::in_cell(&text)),
            Event::Text(text) | Event::InlineMath(text) | Event::DisplayMath(text) => {
                builder.text(&text)
            }
            Event::Code(code) => builder.add(Element::new("code").saying(code)),
            Event::Html(line) => self.html.push_str(&line),
            Event::InlineHtml(html) => match tag::read(&html) {
                Some((tag, length)) if length == html.len() => builder.tag(&tag, &html),
                _ => builder.text(&html),
            },
            Event::SoftBreak | Event::HardBreak => builder.text("\n"),
            Event::Rule => builder.add(Element::new("hr").on(builder.lines)),
            Event::TaskListMarker(done) => {
                let checkbox = Element::new("input");
                builder.add(if done { checkbox.with("checked", "") } else { checkbox });
            }
            Event::FootnoteReference(label) => {
                let href = format!("#{}", self.document.footnote_id(&label));
                let link = Element::new("a").with("href", href).saying(format!("[{label}]"));
                self.document
                    .builder
                    .add(Element::new("sup").with("class", "reference").holding(vec![link.into()]));
            }
        }
    }

    fn start(&mut self, tag: Tag, range: Range<usize>) {
        let typed = &self.source[range];
        let builder = &mut self.document.builder;
        let parent = builder.current();
        // After 262,144 missing cells the parser gives up on a table without ending it. It reads
        // the last row again, with the rest of the message, as if they were inside the table.
        if parent.name == "table"
            && parent.typed.is_none()
            && !matches!(tag, Tag::TableHead | Tag::TableRow)
        {
            self.columns.clear();
            parent.children.pop();
            builder.close();
            builder.open(Element::new("div"), None);
        }
        let element = match tag {
            Tag::Heading { level, .. } => {
                Element::new(["h1", "h2", "h3", "h4", "h5", "h6"][level as usize - 1])
            }
            Tag::BlockQuote(None) => Element::new("blockquote"),
            Tag::BlockQuote(Some(kind)) => blocks::alert(kind),
            Tag::CodeBlock(CodeBlockKind::Indented) => Element::new("pre"),
            Tag::CodeBlock(CodeBlockKind::Fenced(info)) => {
                self.fence = Some(info.into_string());
                Element::new("pre")
            }
            Tag::HtmlBlock => return,
            Tag::List(Some(_)) => Element::new("ol"),
            // `+ added` above `- removed` must not become two equal bullets.
            Tag::List(None) if typed.trim_start().starts_with('+') => {
                Element::new("ul").with("class", "plus")
            }
            Tag::List(None) => Element::new("ul"),
            Tag::Item if builder.current().name == "ol" => {
                let number =
                    typed.split(|c: char| !c.is_ascii_digit()).find(|digits| !digits.is_empty());
                Element::new("li").with("value", number.unwrap_or("1").to_owned())
            }
            Tag::Item => Element::new("li"),
            Tag::FootnoteDefinition(label) => {
                let id = self.document.footnote_id(&label);
                let label =
                    Element::new("span").with("class", "label").saying(format!("[{label}] "));
                Element::new("div")
                    .with("class", "footnote")
                    .with("id", id)
                    .holding(vec![label.into()])
            }
            Tag::Table(columns) => {
                self.columns = columns;
                Element::new("table")
            }
            Tag::TableHead => {
                builder.open(Element::new("thead"), None);
                Element::new("tr")
            }
            Tag::TableRow => Element::new("tr"),
            Tag::TableCell => blocks::cell(self.columns.get(builder.current().children.len())),
            Tag::Emphasis => Element::new("em"),
            Tag::Strong => Element::new("strong"),
            Tag::Strikethrough => Element::new("del"),
            Tag::Link { link_type, dest_url, title, .. } => {
                let scheme = if link_type == LinkType::Email { "mailto:" } else { "" };
                let target = Target::new(&format!("{scheme}{dest_url}"), &title);
                if keeps_brackets(typed) {
                    builder.text("<");
                }
                return builder.open(Element::new("a"), Some(target));
            }
            Tag::Image { dest_url, title, .. } => {
                return builder.open(Element::new("img"), Some(Target::new(&dest_url, &title)));
            }
            _ => Element::new("p"),
        };
        self.document.builder.open(element, None);
    }

    fn end(&mut self, tag: TagEnd, range: Range<usize>) {
        let builder = &mut self.document.builder;
        match tag {
            TagEnd::HtmlBlock => {
                let block = std::mem::take(&mut self.html);
                let line = builder.lines[0];
                return match self.part {
                    Part::Message => self.document.html_block(&block, line),
                    _ => builder.text(&block),
                };
            }
            TagEnd::Link if keeps_brackets(&self.source[range.clone()]) => {
                builder.close();
                return builder.text(">");
            }
            TagEnd::CodeBlock => {
                let nodes = code::block(builder.take(), self.fence.take().as_deref());
                return nodes.into_iter().for_each(|node| builder.add(node));
            }
            TagEnd::Paragraph if builder.depth() == 1 && builder.current().name == "p" => {
                let start = self.source[..range.start].trim_end_matches(' ').len();
                let typed = &self.source[start..range.end];
                // A link's definition is shown only at the link.
                let is_link = |element: &Element| element.name == "a" || element.is_picture();
                if code::is_drawn_in_prose(typed)
                    && !tree::any(&builder.current().children, is_link)
                {
                    let pre = Element::new("pre").on(builder.take().lines).saying(typed);
                    return code::block(pre, None).into_iter().for_each(|node| builder.add(node));
                }
            }
            TagEnd::Table => self.columns.clear(),
            TagEnd::List(true) => blocks::number_items(builder.current()),
            TagEnd::TableCell => self.cells_end = range.end,
            TagEnd::TableRow => self.end_row(range),
            TagEnd::TableHead => {
                for cell in &mut builder.current().children {
                    if let Node::Element(cell) = cell {
                        cell.name = if cell.children.is_empty() { "td" } else { "th" };
                    }
                }
                builder.close();
            }
            _ => {}
        }
        self.document.builder.close();
    }

    /// Adds the cells that the row has beyond the header's.
    fn end_row(&mut self, row: Range<usize>) {
        if self.columns.len() > MAX_PADDED_COLUMNS {
            let cells = &mut self.document.builder.current().children;
            while cells
                .pop_if(|cell| cell.element().is_some_and(|cell| cell.children.is_empty()))
                .is_some()
            {}
            cells.shrink_to_fit();
        }
        let excess = self.source.get(self.cells_end..row.end).unwrap_or_default();
        let mut previous = ' ';
        let ends_cell =
            |character| std::mem::replace(&mut previous, character) != '\\' && character == '|';
        for text in excess.split(ends_cell).filter(|text| !text.trim().is_empty()) {
            self.document.builder.open(Element::new("td"), None);
            self.document.continue_with(&shield::in_cell(text));
            self.document.builder.close();
        }
    }
}

fn breaks(text: &str) -> u32 {
    memchr::memchr_iter(b'\n', text.as_bytes()).count() as u32
}

fn nesting(event: &Event) -> i32 {
    i32::from(matches!(event, Event::Start(_))) - i32::from(matches!(event, Event::End(_)))
}

/// In `<std::vector>`, `<host:port>` and `Ann <ann@example.com>` the brackets are part of the text.
fn keeps_brackets(link: &str) -> bool {
    link.starts_with('<')
        && !["<http://", "<https://", "<mailto:"].iter().any(|web| link.starts_with(web))
}
