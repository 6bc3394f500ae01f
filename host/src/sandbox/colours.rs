//! Colours the code blocks of a rendered fragment.
//!
//! The guest says only where the tokens are. The text and the tags around them are written here,
//! so colouring can neither change code nor add markup.

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::ops::Range;
use std::time::{Duration, Instant};

use askback_renderer_common::token::{CLASSES, RUN_BYTES};
use askback_renderer_common::verbatim;

use super::Fallback;
use super::guest::{self, Guest, Instance, LIMITS, Limits};

pub(super) static COLOUR: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/askback-colour.cwasm"));

/// The characters and the blocks that a page has coloured. More would make the browser stall when they arrive.
const PAGE_LIMIT: usize = 200_000;
const BLOCK_LIMIT: usize = 5_000;

/// Past this many bytes on a page, stock grammars would finish after the page has been sent, and
/// colours that follow it show three times later. So compact ones are used where there are any.
const MUCH_CODE: usize = 3_000;

/// What a block may use: enough to compile the largest grammar, and then so much for each byte.
const GRAMMAR_FUEL: u64 = 1_000_000_000;
const BYTE_FUEL: u64 = 100_000;

/// The new inner HTML of each block that was coloured, by its index among the fragment's
/// `pre[data-lang] > code` elements.
#[derive(Debug, Default)]
pub struct Colours(pub Vec<(usize, String)>);

/// The colours for `html`, which came from [`super::html`]. A block that fails is left out.
pub async fn colours(html: &str) -> Colours {
    colours_within(html, LIMITS).await
}

impl Colours {
    /// `html` with these colours in place.
    pub fn apply(&self, html: &str) -> String {
        let blocks: Vec<_> = code_elements(html).collect();
        let mut coloured = String::with_capacity(html.len());
        let mut written = 0;
        for (index, inner_html) in &self.0 {
            let Some(element) = blocks.get(*index) else { continue };
            coloured.extend([&html[written..element.content.start], inner_html]);
            written = element.content.end;
        }
        coloured + &html[written..]
    }
}

pub(super) async fn colours_within(html: &str, limits: Limits) -> Colours {
    let blocks = blocks(html);
    if blocks.is_empty() {
        return Colours::default();
    }
    let mut coloured =
        guest::run(COLOUR, limits, |guest| Ok(colour_all(guest, blocks))).await.unwrap_or_default();
    coloured.sort_by_key(|(index, _)| *index);
    Colours(coloured)
}

struct Block {
    index: usize,
    language: String,
    code: String,
}

/// Slow blocks must not use up the time of the others. So the language that has had the least time
/// goes next, and within it the block with the shortest lines, since backtracking grows with them.
fn colour_all(guest: &Guest, mut blocks: Vec<Block>) -> Vec<(usize, String)> {
    blocks.sort_by_cached_key(|block| block.code.lines().map(str::len).max());
    let bytes: usize = blocks.iter().map(|block| block.code.len()).sum();
    let export = if bytes > MUCH_CODE { "colour_much" } else { "colour" };
    let mut by_language = HashMap::<&str, VecDeque<usize>>::new();
    for (rank, block) in blocks.iter().enumerate() {
        by_language.entry(&block.language).or_default().push_back(rank);
    }
    let mut turns: BTreeSet<_> =
        by_language.into_values().map(|ranks| (Duration::ZERO, ranks)).collect();
    let mut instance = None;
    let mut coloured = Vec::new();
    while let Some((spent, mut ranks)) = turns.pop_first() {
        let Some(block) = ranks.pop_front().map(|rank| &blocks[rank]) else { continue };
        let started = Instant::now();
        match tokens(guest, &mut instance, export, block) {
            Ok(runs) => coloured.extend(paint(&block.code, &runs).map(|html| (block.index, html))),
            Err(_) if guest.is_stopped() => break,
            Err(cause) => {
                tracing::debug!(%cause, block = block.index, "a code block stays uncoloured")
            }
        }
        turns.insert((spent + started.elapsed(), ranks));
    }
    coloured
}

/// Blocks share an instance, and so its compiled grammars, until one of them exhausts it.
fn tokens(
    guest: &Guest,
    shared: &mut Option<Instance>,
    export: &str,
    block: &Block,
) -> Result<Vec<u8>, Fallback> {
    let is_fresh = shared.is_none();
    let mut instance = shared.take().map_or_else(|| guest.instantiate(), Ok)?;
    let fuel = guest.limits.fuel.min(GRAMMAR_FUEL + BYTE_FUEL * block.code.len() as u64);
    let runs = instance.call(export, &format!("{}\n{}", block.language, block.code), fuel);
    *shared = runs.is_ok().then_some(instance);
    match runs {
        // It may be the grammars of earlier blocks that filled the memory.
        Err(Fallback::Memory) if !is_fresh => tokens(guest, shared, export, block),
        runs => runs,
    }
}

/// `None` if the runs colour nothing, or don't add up to the code.
fn paint(mut code: &str, runs: &[u8]) -> Option<String> {
    let mut html = String::new();
    let mut has_colour = false;
    for &[token, ref length @ ..] in runs.as_chunks::<RUN_BYTES>().0 {
        let text;
        (text, code) = code.split_at_checked(u32::from_le_bytes(*length) as usize)?;
        let Some(class) = usize::from(token).checked_sub(1) else {
            verbatim::escape(text, &mut html);
            continue;
        };
        html.extend(["<span class=\"", CLASSES.get(class)?, "\">"]);
        verbatim::escape(text, &mut html);
        html.push_str("</span>");
        has_colour = true;
    }
    (has_colour && code.is_empty()).then_some(html)
}

/// The blocks that fit in the page's limit.
fn blocks(html: &str) -> Vec<Block> {
    let mut room = PAGE_LIMIT;
    let whole = code_elements(html).enumerate().filter(|(_, element)| !element.is_chunk);
    let fitting = whole.filter_map(|(index, element)| {
        let code = unescape(&html[element.content]);
        room = room.checked_sub(code.chars().count())?;
        Some(Block { index, language: element.language.to_ascii_lowercase(), code })
    });
    fitting.take(BLOCK_LIMIT).collect()
}

struct CodeElement<'a> {
    language: &'a str,
    content: Range<usize>,
    is_chunk: bool,
}

/// The `pre[data-lang] > code` elements. ammonia spells a tag one way, and escapes every other `<`.
fn code_elements(html: &str) -> impl Iterator<Item = CodeElement<'_>> {
    html.match_indices("<pre data-lang=\"").flat_map(move |(start, opening)| {
        let (language, mut rest) =
            html[start + opening.len()..].split_once("\">").unwrap_or_default();
        std::iter::from_fn(move || {
            let (attributes, content) = rest.strip_prefix("<code")?.split_once('>')?;
            let start = html.len() - content.len();
            let code;
            (code, rest) = content.split_once("</code>")?;
            Some(CodeElement {
                language,
                content: start..start + code.len(),
                is_chunk: !attributes.is_empty(),
            })
        })
    })
}

/// Undoes the four entities that HTML's serialiser writes in text.
fn unescape(html: &str) -> String {
    html.replace("&lt;", "<").replace("&gt;", ">").replace("&nbsp;", "\u{A0}").replace("&amp;", "&")
}
