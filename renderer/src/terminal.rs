//! Terminal output. Its colours are kept as stand-ins, its codes for styles and the cursor are taken
//! out, and any other is left to be marked. None of them can hide or overwrite anything.

use askback_renderer_common::token::{self, Token};
use askback_renderer_common::{invisible, scan};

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

/// What a code leaves in the text.
enum Effect<'a> {
    None,
    Colour(u32),
    /// The cursor moves to the right.
    Gap,
    /// A link's address, or a window's title.
    Words(&'a str),
}

pub fn is_colour(character: char) -> bool {
    colour_of(character).is_some()
}

fn colour_of(character: char) -> Option<Token> {
    COLOURS.get(u32::from(character).checked_sub(FIRST_STAND_IN)? as usize).copied()
}

/// Marks what is invisible in `message`, apart from the codes that it knows.
pub fn mark(message: &str) -> String {
    let (mut marked, mut written) = (String::new(), 0);
    for start in memchr::memchr_iter(ESCAPE as u8, message.as_bytes()) {
        if start < written {
            continue;
        }
        let Some((length, effect)) = code(&message[start + 1..]) else { continue };
        marked += &invisible::mark(&message[written..start]);
        match effect {
            Effect::None | Effect::Words("") => {}
            Effect::Colour(colour) => marked.extend(char::from_u32(FIRST_STAND_IN + colour)),
            Effect::Gap => marked.push(' '),
            Effect::Words(words) => marked.extend(["(", &invisible::mark(words), ") "]),
        }
        written = start + 1 + length;
    }
    if written == 0 {
        invisible::mark(message)
    } else {
        marked + &invisible::mark(&message[written..])
    }
}

/// `code` without its colours, and those as runs.
pub fn take_colours(code: String) -> (String, Vec<u8>) {
    if scan::find_char_where(&code, scan::each(&[0xEF]), is_colour).is_none() {
        return (code, Vec::new());
    }
    let tokens = [Token::Plain].into_iter().chain(code.chars().filter_map(colour_of));
    let runs = tokens.zip(code.split(is_colour).map(str::len));
    (code.replace(is_colour, ""), token::encode(runs))
}

/// The length of the code that follows an escape character, and its effect.
fn code(text: &str) -> Option<(usize, Effect<'_>)> {
    if let Some(known) = ["(B", "7", "8", "=", ">"].iter().find(|known| text.starts_with(**known)) {
        return Some((known.len(), Effect::None));
    }
    if let Some(start) = ["]8;;", "]0;", "]2;"].iter().find(|start| text.starts_with(**start)) {
        let rest = &text[start.len()..];
        let (words, end) = rest.split_at(rest.find(['\x07', ESCAPE, '\n'])?);
        let ending = ["\x07", "\x1B\\"].iter().find(|ending| end.starts_with(**ending))?;
        return Some((start.len() + words.len() + ending.len(), Effect::Words(words)));
    }
    let rest = text.strip_prefix('[')?;
    let is_parameter = |byte: &u8| byte.is_ascii_digit() || b";:?".contains(byte);
    let parameters = &rest[..rest.bytes().take(48).take_while(is_parameter).count()];
    let effect = match rest.as_bytes().get(parameters.len())? {
        b'm' => {
            let number = |typed: &str| if typed.is_empty() { Some(0) } else { typed.parse().ok() };
            let numbers: Vec<u8> =
                parameters.split([';', ':']).map(number).collect::<Option<_>>()?;
            colour(&numbers).map_or(Effect::None, Effect::Colour)
        }
        _ if parameters.len() > 7 => return None,
        b'C' => Effect::Gap,
        b'A'..=b'H' | b'J' | b'K' | b's' | b'u' => Effect::None,
        b'h' | b'l' if parameters.starts_with('?') => Effect::None,
        _ => return None,
    };
    Some((parameters.len() + 2, effect))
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
