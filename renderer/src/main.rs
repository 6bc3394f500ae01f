//! The guest that renders text. It imports nothing.

use askback_renderer::Reader;
use askback_renderer_common::{exchange, revision};

#[unsafe(no_mangle)]
extern "C" fn for_page() -> u64 {
    exchange::answer(|message| askback_renderer::document(message, Reader::Page).to_bytes())
}

#[unsafe(no_mangle)]
extern "C" fn for_script() -> u64 {
    exchange::answer(|message| askback_renderer::document(message, Reader::Script).to_bytes())
}

#[unsafe(no_mangle)]
extern "C" fn plain() -> u64 {
    exchange::answer(|message| askback_renderer::plain(message).into_bytes())
}

#[unsafe(no_mangle)]
extern "C" fn plain_to_show() -> u64 {
    exchange::answer(|message| askback_renderer::plain_to_show(message).into_bytes())
}

#[unsafe(no_mangle)]
extern "C" fn changes() -> u64 {
    exchange::answer(|input| {
        let changes =
            revision::split(input).and_then(|(old, new)| askback_renderer::changes(old, new));
        revision::to_bytes(changes)
    })
}

fn main() {}
