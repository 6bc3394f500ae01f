//! Reads the events of one source into the tree.

use std::ops::Range;

use askback_renderer_common::invisible;
use pulldown_cmark::{Alignment, CodeBlockKind, Event, LinkType, Tag, TagEnd};

use super::{MessageReader, Part, blocks, code};
use crate::link::Target;
use crate::shield::{self, GAP};
use crate::tag;
use crate::tree::{self, Element, Lines, Node};

/// A wider table's short rows are not padded: 3,000 columns by 3,000 rows take 18 KB to write.
const MAX_PADDED_COLUMNS: usize = 32;

pub(super) struct EventReader<'a> {
    pub message: &'a mut MessageReader,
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

impl<'a> EventReader<'a> {
    pub fn new(
        message: &'a mut MessageReader,
        source: &'a str,
        first_line: u32,
        part: Part,
    ) -> Self {
        let line_ends = memchr::memchr_iter(b'\n', source.as_bytes()).collect();
        let (columns, cells_end, html, fence) = Default::default();
        EventReader {
            message,
            source,
            first_line,
            line_ends,
            part,
            columns,
            cells_end,
            html,
            fence,
        }
    }

    pub fn lines(&self, range: &Range<usize>) -> Lines {
        let last = range.start + self.source[range.clone()].trim_end().len().saturating_sub(1);
        let line = |at| self.first_line + self.line_ends.partition_point(|&end| end < at) as u32;
        [line(range.start), line(last)]
    }

    pub fn definitions(&mut self, unused: Option<(Range<usize>, String)>) {
        if let Some((range, text)) = unused {
            let lines = self.lines(&range);
            self.message.builder.add(Element::new("p").with_lines(lines).with_text(text));
        }
    }

    /// `handlers[i](event)` is code, not a link to a file named `event`.
    pub fn is_index_and_call(&self, event: &Event, range: &Range<usize>) -> bool {
        let Event::Start(Tag::Link { link_type: LinkType::Inline, dest_url, .. }) = event else {
            return false;
        };
        self.source[..range.start].ends_with(|c: char| c.is_ascii_alphanumeric() || c == ']')
            && !Target::new(dest_url, "").can_be_opened()
    }

    pub fn event(&mut self, event: Event, range: Range<usize>) {
        let typed = &self.source[range.clone()];
        let continues = self.part == Part::Continuation && range.start == 0;
        if has_own_lines(&event) {
            self.message.builder.lines = self.lines(&range);
        }
        let builder = &mut self.message.builder;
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
            Event::Code(code) => builder.add(Element::new("code").with_text(code)),
            Event::Html(line) => self.html.push_str(&line),
            Event::InlineHtml(html) => match tag::read(&html) {
                Some((tag, length)) if length == html.len() => builder.tag(&tag, &html),
                _ => builder.text(&html),
            },
            Event::SoftBreak | Event::HardBreak => builder.text("\n"),
            Event::Rule => builder.add(Element::new("hr").with_lines(builder.lines)),
            Event::TaskListMarker(done) => {
                let checkbox = Element::new("input");
                builder.add(if done { checkbox.with("checked", "") } else { checkbox });
            }
            Event::FootnoteReference(label) => {
                let href = format!("#{}", self.message.footnote_id(&label));
                let link = Element::new("a").with("href", href).with_text(format!("[{label}]"));
                self.message.builder.add(
                    Element::new("sup").with("class", "reference").with_children(vec![link.into()]),
                );
            }
        }
    }

    fn start(&mut self, tag: Tag, range: Range<usize>) {
        let typed = &self.source[range];
        let builder = &mut self.message.builder;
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
                let id = self.message.footnote_id(&label);
                let label = Element::span("label").with_text(format!("[{label}] "));
                Element::new("div")
                    .with("class", "footnote")
                    .with("id", id)
                    .with_children(vec![label.into()])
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
                let target = Target::new(&[scheme, &dest_url].concat(), &title);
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
        self.message.builder.open(element, None);
    }

    fn end(&mut self, tag: TagEnd, range: Range<usize>) {
        let builder = &mut self.message.builder;
        match tag {
            TagEnd::HtmlBlock => {
                let block = std::mem::take(&mut self.html);
                let line = builder.lines[0];
                return match self.part {
                    Part::Message => self.message.html_block(&block, line),
                    _ => builder.text(&block),
                };
            }
            TagEnd::Link if keeps_brackets(&self.source[range.clone()]) => {
                builder.close();
                return builder.text(">");
            }
            TagEnd::CodeBlock => {
                let nodes = code::block(builder.take(), self.fence.take().as_deref());
                return builder.add_all(nodes);
            }
            TagEnd::Paragraph if builder.depth() == 1 && builder.current().name == "p" => {
                let start = self.source[..range.start].trim_end_matches(' ').len();
                let typed = &self.source[start..range.end];
                // A link's definition is shown only at the link.
                let is_link = |element: &Element| element.name == "a" || element.is_picture();
                if code::is_drawn_in_prose(typed)
                    && !tree::any(&builder.current().children, is_link)
                {
                    let pre = Element::new("pre").with_lines(builder.take().lines).with_text(typed);
                    return builder.add_all(code::block(pre, None));
                }
            }
            TagEnd::Table => self.columns.clear(),
            TagEnd::List(true) => blocks::number_items(builder.current()),
            TagEnd::TableCell => self.cells_end = range.end,
            TagEnd::TableRow => self.end_row(range),
            TagEnd::TableHead => {
                for cell in builder.current().children.iter_mut().filter_map(Node::element_mut) {
                    cell.name = if cell.children.is_empty() { "td" } else { "th" };
                }
                builder.close();
            }
            _ => {}
        }
        self.message.builder.close();
    }

    /// Adds the cells that the row has beyond the header's.
    fn end_row(&mut self, row: Range<usize>) {
        if self.columns.len() > MAX_PADDED_COLUMNS {
            let cells = &mut self.message.builder.current().children;
            let is_empty = |cell: &Node| cell.element().is_some_and(|it| it.children.is_empty());
            while cells.last().is_some_and(is_empty) {
                cells.pop();
            }
            cells.shrink_to_fit();
        }
        let excess = self.source.get(self.cells_end..row.end).unwrap_or_default();
        let mut previous = ' ';
        let ends_cell = |character| {
            let is_escaped = previous == '\\';
            previous = character;
            character == '|' && !is_escaped
        };
        for text in excess.split(ends_cell).filter(|text| !text.trim().is_empty()) {
            self.message.builder.open(Element::new("td"), None);
            self.message.continue_with(&shield::in_cell(text));
            self.message.builder.close();
        }
    }
}

/// Whether `event` may start something that the page gives line numbers.
fn has_own_lines(event: &Event) -> bool {
    match event {
        Event::Start(Tag::Emphasis | Tag::Strong | Tag::Link { .. } | Tag::TableCell) => false,
        Event::Start(_) | Event::InlineHtml(_) | Event::Rule => true,
        _ => false,
    }
}

/// In `<std::vector>`, `<host:port>` and `Ann <ann@example.com>` the brackets are part of the text.
fn keeps_brackets(link: &str) -> bool {
    link.starts_with('<')
        && !["<http://", "<https://", "<mailto:"].iter().any(|web| link.starts_with(web))
}
