//! Finds the link definitions that nothing uses. The parser gives them no event, so they lie in the
//! gaps between events.

use std::ops::Range;

use askback_renderer_common::scan;
use pulldown_cmark::{Event, Parser, Tag, TagEnd};

pub struct Definitions<'a> {
    source: &'a str,
    /// The definitions that some link uses, in order. They are shown at that link.
    used: Vec<Range<usize>>,
    /// Everything before this has been seen.
    seen: usize,
}

impl<'a> Definitions<'a> {
    /// With them comes a parser for `source`. Finding the used ones takes a parse of its own.
    pub fn with_parser(source: &'a str) -> (Self, Parser<'a>) {
        let mut parser = Parser::new_ext(source, super::OPTIONS);
        let mut used = Vec::new();
        if parser.reference_definitions().iter().next().is_some() {
            used = used_by(parser);
            parser = Parser::new_ext(source, super::OPTIONS);
        }
        (Definitions { source, used, seen: 0 }, parser)
    }

    /// The unused definitions between the last event and this one.
    pub fn before(
        &mut self,
        event: &Event,
        range: &Range<usize>,
    ) -> Option<(Range<usize>, String)> {
        let (gap_end, seen) = match event {
            Event::End(TagEnd::BlockQuote(_) | TagEnd::Item | TagEnd::FootnoteDefinition) => {
                (range.end, range.end)
            }
            // The range of a list can take in a definition that follows it.
            Event::End(TagEnd::List(_)) => (0, 0),
            Event::End(_) => (0, range.end),
            Event::Start(Tag::BlockQuote(_) | Tag::List(_) | Tag::Item) => {
                (range.start, range.start)
            }
            Event::Start(Tag::FootnoteDefinition(_)) => {
                let label = self.source[range.clone()].find("]:").map_or(0, |index| index + 2);
                (range.start, range.start + label)
            }
            _ => (range.start, range.end),
        };
        let unused = self.up_to(gap_end);
        self.seen = self.seen.max(seen);
        unused
    }

    pub fn up_to(&self, end: usize) -> Option<(Range<usize>, String)> {
        let mut start = self.seen + scan::find(self.source.get(self.seen..end)?, b"[")?;
        let gap = start..end;
        let mut text = String::new();
        let first = self.used.partition_point(|span| span.end <= start);
        for span in self.used[first..].iter().take_while(|span| span.start < end) {
            text += self.source.get(start..span.start).unwrap_or_default();
            start = span.end;
        }
        text += self.source.get(start..end).unwrap_or_default();
        let lines = text.lines().map(|line| line.trim_start_matches([' ', '\t', '>']));
        let lines: Vec<_> = lines.filter(|line| !line.is_empty()).collect();
        // The marker of an alert has no event either.
        text.contains("]:").then(|| (gap, lines.join("\n")))
    }
}

fn used_by(mut parser: Parser) -> Vec<Range<usize>> {
    let mut used = Vec::new();
    while let Some(event) = parser.next() {
        if let Event::Start(Tag::Link { id, .. } | Tag::Image { id, .. }) = event
            && let Some(definition) = parser.reference_definitions().get(&id)
        {
            used.push(definition.span.clone());
        }
    }
    used.sort_unstable_by_key(|span| span.start);
    used.dedup();
    used
}
