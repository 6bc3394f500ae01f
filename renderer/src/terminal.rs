//! Terminal output. Its colours are kept as stand-ins, its codes for styles and the cursor are taken
//! out, and any other is left to be marked. None of them can hide or overwrite anything.

use askback_renderer_common::invisible;
use askback_renderer_common::token::{self, Token};

const ESCAPE: char = '\x1B';

/// A terminal's eight colours, as the tokens that look most like them. Each can be read in either
/// theme, which a terminal's own can't. Black and white are the text's colour, and grey comes last.
const COLOURS: [Token; 9] = [
    Token::Plain,
    Token::Tag,
    Token::String,
    Token::Meta,
    Token::Function,
    Token::Keyword,
    Token::Type,
    Token::Plain,
    Token::Comment,
];
const GREY: u32 = 8;

/// The noncharacter for the first colour. The others follow it.
const FIRST_STAND_IN: u32 = 0xFDE0;

pub fn is_colour(character: char) -> bool {
    colour_of(character).is_some()
}

fn colour_of(character: char) -> Option<Token> {
    COLOURS.get(u32::from(character).checked_sub(FIRST_STAND_IN)? as usize).copied()
}

/// Marks what is invisible in `message`, apart from the codes that it knows.
pub fn mark(message: &str) -> String {
    let (mut marked, mut written) = (String::new(), 0);
    for (start, _) in message.match_indices(ESCAPE) {
        let Some((length, colour)) = code(&message[start + 1..]) else { continue };
        marked += &invisible::mark(&message[written..start]);
        marked.extend(colour.and_then(|colour| char::from_u32(FIRST_STAND_IN + colour)));
        written = start + 1 + length;
    }
    if written == 0 {
        invisible::mark(message)
    } else {
        marked + &invisible::mark(&message[written..])
    }
}

/// `code` without its colours, and those as runs. `None` if it has none.
pub fn split(code: &str) -> Option<(String, Vec<u8>)> {
    if code.is_ascii() || !code.contains(is_colour) {
        return None;
    }
    let tokens = [Token::Plain].into_iter().chain(code.chars().filter_map(colour_of));
    let runs = tokens.zip(code.split(is_colour).map(str::len));
    Some((code.replace(is_colour, ""), token::encode(runs)))
}

/// The length of the code that follows an escape character, and the colour that it sets.
fn code(text: &str) -> Option<(usize, Option<u32>)> {
    if let Some(known) = ["(B", "[?25l", "[?25h"].iter().find(|known| text.starts_with(**known)) {
        return Some((known.len(), None));
    }
    let rest = text.strip_prefix('[')?;
    let is_parameter = |byte: &u8| byte.is_ascii_digit() || b";:".contains(byte);
    let length = rest.bytes().take(48).take_while(is_parameter).count();
    let parameters = rest[..length].split([';', ':']).map(|number| match number {
        "" => Some(0),
        number => number.parse::<u8>().ok(),
    });
    let parameters: Vec<u8> = parameters.collect::<Option<_>>()?;
    match rest.as_bytes().get(length)? {
        b'm' => Some((length + 2, colour(&parameters))),
        b'A'..=b'H' | b'J' | b'K' => Some((length + 2, None)),
        _ => None,
    }
}

fn colour(mut parameters: &[u8]) -> Option<u32> {
    let mut colour = None;
    loop {
        let (set, rest) = match *parameters {
            [] => return colour,
            [38, 5, 8, ref rest @ ..] | [90, ref rest @ ..] => (Some(GREY), rest),
            [38, 5, index @ ..16, ref rest @ ..] => (Some(u32::from(index % 8)), rest),
            [38, 5, _, ref rest @ ..] | [38, 2, _, _, _, ref rest @ ..] => (Some(0), rest),
            [48 | 58, 5, _, ref rest @ ..] | [48 | 58, 2, _, _, _, ref rest @ ..] => (None, rest),
            [0 | 39, ref rest @ ..] => (Some(0), rest),
            [number @ (30..=37 | 91..=97), ref rest @ ..] => (Some(u32::from(number % 10)), rest),
            [_, ref rest @ ..] => (None, rest),
        };
        (colour, parameters) = (set.or(colour), rest);
    }
}
