//! The guest that renders text. It imports nothing.

use askback_renderer::Reader;
use askback_renderer_common::exchange;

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

fn main() {}
