//! The guest that typesets maths. It imports nothing, and keeps nothing between calls.

use askback_renderer_common::exchange;

/// Takes TeX without its delimiters. Returns a `<math>` element, or nothing to show it as typed.
#[unsafe(no_mangle)]
extern "C" fn inline() -> u64 {
    answer(false)
}

/// The same, for a formula on a line of its own.
#[unsafe(no_mangle)]
extern "C" fn display() -> u64 {
    answer(true)
}

fn answer(is_display: bool) -> u64 {
    exchange::answer(|tex| askback_maths::typeset(tex, is_display).unwrap_or_default().into_bytes())
}

fn main() {}
