//! The guest that renders text. It imports nothing.

use askback_renderer_common::exchange;

#[unsafe(no_mangle)]
extern "C" fn html() -> u64 {
    exchange::answer(|message| askback_renderer::html(message).into_bytes())
}

#[unsafe(no_mangle)]
extern "C" fn plain() -> u64 {
    exchange::answer(|message| askback_renderer::plain(message).into_bytes())
}

fn main() {}
