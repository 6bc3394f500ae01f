//! Stands in for the `onig` crate, whose C library does not build for wasm32.
//!
//! syntect's other engine, fancy-regex, spends 260 ms and 40 MiB compiling the TypeScript grammar
//! for one line of code. ferroni is Oniguruma ported to Rust, and takes a sixth of both.

use std::ops::Range;

pub use ferroni::prelude::RegexError as Error;

#[derive(Debug)]
pub struct Regex(ferroni::Regex);

/// Where each group matched.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Region(Vec<Option<Range<usize>>>);

// syntect passes one value of each of these.
pub struct RegexOptions;
pub struct SearchOptions;
#[derive(Default)]
pub struct Syntax;
#[derive(Default)]
pub struct MatchParam;

impl RegexOptions {
    pub const REGEX_OPTION_CAPTURE_GROUP: Self = Self;
}

impl SearchOptions {
    pub const SEARCH_OPTION_NONE: Self = Self;
}

impl Region {
    pub fn with_capacity(groups: usize) -> Self {
        Region(Vec::with_capacity(groups))
    }

    pub fn pos(&self, group: usize) -> Option<(usize, usize)> {
        self.0.get(group)?.as_ref().map(|range| (range.start, range.end))
    }
}

impl Regex {
    pub fn with_options(pattern: &str, _: RegexOptions, _: Syntax) -> Result<Self, Error> {
        ferroni::Regex::builder(pattern).capture_group(true).build().map(Regex)
    }

    /// The length of the match that starts at `at`.
    pub fn match_with_options(
        &self,
        text: &str,
        at: usize,
        _: SearchOptions,
        _: Option<&mut Region>,
    ) -> Option<usize> {
        self.0.find_at(text, at).filter(|found| found.start() == at).map(|found| found.len())
    }

    /// Where the first match in `from..to` starts.
    pub fn search_with_param(
        &self,
        text: &str,
        from: usize,
        to: usize,
        _: SearchOptions,
        region: Option<&mut Region>,
        _: MatchParam,
    ) -> Result<Option<usize>, Error> {
        let Some(groups) = self.0.captures_at(&text[..to], from) else { return Ok(None) };
        if let Some(Region(positions)) = region {
            positions.clear();
            positions.extend(groups.iter().map(|group| group.map(|group| group.range())));
        }
        Ok(groups.get(0).map(|whole| whole.start()))
    }
}
