//! Colours the code blocks of a document.
//!
//! The guest says only where the tokens are. The host puts the tags around them,
//! so colouring can neither change code nor add markup.

use std::collections::{BTreeSet, HashMap, VecDeque};
use std::time::{Duration, Instant};

use askback_renderer_common::document::{Document, Kind, Patch};
use askback_renderer_common::token;

use super::Fallback;
use super::guest::{self, Guest, Instance, LIMITS, Lane, Limits};
use super::images::COLOUR;

/// The characters and the blocks that a page has coloured. More would make the browser stall when they arrive.
const PAGE_LIMIT: usize = 600_000;
const BLOCK_LIMIT: usize = 5_000;

/// Past this many bytes on a page, stock grammars would finish after the page has been sent, and
/// colours that follow it show three times later. So compact ones are used where there are any.
const MUCH_CODE: usize = 3_000;

/// What a block may use: enough to compile the largest grammar, and then so much for each byte.
const GRAMMAR_FUEL: u64 = 1_000_000_000;
const BYTE_FUEL: u64 = 100_000;

/// A patch for each block of code that could be coloured.
pub async fn colours(document: &Document) -> Vec<Patch> {
    colours_within(document, LIMITS).await
}

pub(super) async fn colours_within(document: &Document, limits: Limits) -> Vec<Patch> {
    let blocks = blocks(document);
    if blocks.is_empty() {
        return Vec::new();
    }
    let job = |guest: &Guest| Ok(colour_all(guest, blocks));
    let mut patches = guest::run(&COLOUR, Lane::Later, limits, job).await.unwrap_or_default();
    patches.sort_by_key(|(index, _)| *index);
    patches
}

struct Block {
    index: usize,
    language: String,
    code: String,
    html: String,
}

/// Slow blocks must not use up the time of the others. So the language that has had the least time
/// goes next, and within it the block with the shortest lines, since backtracking grows with them.
fn colour_all(guest: &Guest, mut blocks: Vec<Block>) -> Vec<Patch> {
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
            Ok(runs) => {
                coloured.extend(token::paint(&block.html, &runs).map(|html| (block.index, html)))
            }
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

/// The blocks that fit in the page's limit.
fn blocks(document: &Document) -> Vec<Block> {
    let mut room = PAGE_LIMIT;
    let fitting = document.blocks.iter().enumerate().filter_map(|(index, block)| {
        let Kind::Code { language } = &block.kind else { return None };
        room = room.checked_sub(block.source.chars().count())?;
        let html = document.html[block.content.clone()].to_owned();
        Some(Block { index, language: language.clone(), code: block.source.clone(), html })
    });
    fitting.take(BLOCK_LIMIT).collect()
}
