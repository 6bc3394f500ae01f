//! Typesets a document's formulas. One that fails, or is past the budget, stays as it was typed.

use askback_renderer_common::document::{Document, Kind, Patch};

use super::guest::{self, Guest, Lane, Limits};
use super::images::MATHS;

/// The bytes of MathML on a page, which is some 5,000 ordinary formulas.
const PAGE_LIMIT: usize = 2 << 20;
/// Many times what the longest formula that the guest accepts needs.
const FORMULA_FUEL: u64 = 300_000_000;

struct Formula {
    block: usize,
    export: &'static str,
    tex: String,
}

pub(super) async fn typeset(document: &Document, limits: Limits) -> Vec<Patch> {
    let mut formulas = Vec::new();
    for (position, block) in document.blocks.iter().enumerate() {
        if let Kind::Formula { is_display } = block.kind {
            let export = if is_display { "display" } else { "inline" };
            formulas.push(Formula { block: position, export, tex: block.source.clone() });
        }
    }
    if formulas.is_empty() {
        return Vec::new();
    }
    // A formula takes about as long as a hundred bytes of Markdown, however short it is.
    let lane = Lane::for_input(formulas.iter().map(|formula| 100 + formula.tex.len()).sum());
    guest::run(&MATHS, lane, limits, |guest| Ok(typeset_all(guest, formulas)))
        .await
        .unwrap_or_default()
}

fn typeset_all(guest: &Guest, formulas: Vec<Formula>) -> Vec<Patch> {
    let (mut patches, mut bytes, mut shared) = (Vec::new(), 0, None);
    for Formula { block, export, tex } in formulas {
        let Ok(mut instance) = shared.take().map_or_else(|| guest.instantiate(), Ok) else { break };
        let Ok(output) = instance.call(export, &tex, FORMULA_FUEL) else { continue };
        shared = Some(instance);
        bytes += output.len();
        if bytes > PAGE_LIMIT {
            break;
        }
        let mathml = String::from_utf8(output).ok().filter(|mathml| !mathml.is_empty());
        patches.extend(mathml.map(|mathml| (block, mathml)));
    }
    patches
}
