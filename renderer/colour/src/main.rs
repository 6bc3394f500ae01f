//! The guest that colours code. It imports nothing, and is loaded only for a message that has some.

mod grammar;
mod tokens;

use askback_renderer_common::{exchange, token};

/// Takes a language, a newline and the code. Returns its runs, or nothing for an unknown language.
/// Of several languages with spaces between them, the first known one counts.
#[unsafe(no_mangle)]
extern "C" fn colour() -> u64 {
    answer(false)
}

/// The same, for a message with much code.
#[unsafe(no_mangle)]
extern "C" fn colour_much() -> u64 {
    answer(true)
}

fn answer(is_much: bool) -> u64 {
    exchange::answer(|input| {
        let (languages, code) = input.split_once('\n').unwrap_or_default();
        let grammar =
            languages.split(' ').find_map(|language| grammar::find(language, code, is_much));
        let Some(grammar) = grammar else { return Vec::new() };
        token::encode(tokens::runs(&grammar, code).unwrap_or_default())
    })
}

/// Run natively, this prints the grammars' licences for a release's notices.
#[expect(clippy::print_stdout, reason = "printing is its job")]
fn main() {
    if cfg!(not(target_arch = "wasm32")) {
        println!("{}", two_face::acknowledgement::listing().to_md());
    }
}
