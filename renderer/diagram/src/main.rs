//! The guest that draws diagrams. It imports nothing, and keeps nothing between calls.

use askback_renderer_common::{diagram, exchange};

/// Takes Mermaid, and returns a `diagram::Outcome`.
#[unsafe(no_mangle)]
extern "C" fn draw() -> u64 {
    exchange::answer(|source| diagram::to_bytes(&askback_diagram::draw(source)))
}

fn main() {}
