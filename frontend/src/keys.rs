//! Which key presses mean something, and which are accidents.

/// How long after a window comes to the front a key may still be meant for what was there before.
pub const SETTLE_MS: f64 = 400.0;

/// The same when it replaces the question that was just answered, where a double press is likely.
pub const REPLACED_SETTLE_MS: f64 = 750.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct Press<'a> {
    pub key: &'a str,
    /// The physical key, since a modifier changes what the digit row types.
    pub code: &'a str,
    pub control: bool,
    pub meta: bool,
    pub alt: bool,
    pub held: bool,
    pub composing: bool,
    pub in_reply_box: bool,
    /// Option and a digit types a character on a Mac, so Control picks there.
    pub on_mac: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    Send,
    Escape,
    /// The option at this place, counted across all questions.
    Pick(usize),
    Quote,
    /// Not even the browser should act on it.
    Swallow,
}

pub fn command(press: Press<'_>) -> Option<Command> {
    if press.composing {
        return None;
    }
    let picks =
        if press.on_mac { press.control && !press.alt } else { press.alt && !press.control };
    let digit = press.code.strip_prefix("Digit").and_then(|digit| digit.parse::<usize>().ok());
    let command = match (press.key, digit) {
        ("Enter", _) if press.control || press.meta => Command::Send,
        // A held Enter would press whichever button the focus has just moved to.
        ("Enter", _) if press.held && !press.in_reply_box => Command::Swallow,
        ("Escape", _) => Command::Escape,
        (_, Some(digit @ 1..)) if picks => Command::Pick(digit - 1),
        ("q" | "Q", _) if !(press.in_reply_box || press.control || press.meta) => Command::Quote,
        _ => return None,
    };
    Some(if press.held { Command::Swallow } else { command })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn composing_and_held_keys_do_nothing() {
        let send = Press { key: "Enter", control: true, in_reply_box: true, ..Press::default() };
        let escape = Press { key: "Escape", ..Press::default() };
        for (press, meaning) in [(send, Command::Send), (escape, Command::Escape)] {
            assert_eq!(command(press), Some(meaning));
            assert_eq!(command(Press { composing: true, ..press }), None);
            assert_eq!(command(Press { held: true, ..press }), Some(Command::Swallow));
        }
    }

    #[test]
    fn keys_that_type_a_character_are_left_to_the_reply_box() {
        let three = Press { key: "#", code: "Digit3", in_reply_box: true, ..Press::default() };
        assert_eq!(command(Press { alt: true, ..three }), Some(Command::Pick(2)));
        assert_eq!(command(Press { control: true, on_mac: true, ..three }), Some(Command::Pick(2)));
        assert_eq!(command(Press { alt: true, on_mac: true, ..three }), None);
        assert_eq!(command(Press { alt: true, control: true, ..three }), None);
        assert_eq!(command(Press { key: "q", code: "KeyQ", ..three }), None);
    }
}
