//! Which key presses mean something, and which are accidents.

#[derive(Clone, Copy, Debug, Default)]
pub struct Press<'a> {
    pub key: &'a str,
    /// The physical key, since a modifier changes what the digit row types.
    pub code: &'a str,
    pub control: bool,
    pub meta: bool,
    pub alt: bool,
    pub shift: bool,
    pub held: bool,
    pub composing: bool,
    pub in_text_box: bool,
    /// Option and a digit types a character on a Mac, so Control picks there.
    pub on_mac: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    Send,
    Escape,
    /// The option at this place, counted across all questions.
    Pick(usize),
    /// On the selection or, if there is none, on a line that the arrow keys then choose.
    Comment,
    /// These three apply only to a selection in the message.
    CommentOnSelection,
    RemoveSelection,
    Walk {
        forwards: bool,
        extends: bool,
    },
    /// These two are the browser's, unless a tidy is next in line.
    Undo,
    Redo,
    /// To the next question in the list, or the one before.
    Step {
        forwards: bool,
    },
    /// Scrolls the message by a screen, unless the keyboard is in something else that scrolls.
    Page {
        forwards: bool,
    },
    /// Not even the browser should act on it.
    Swallow,
}

impl Press<'_> {
    /// Whether it writes or deletes. AltGr, which is Control with Alt, writes too.
    pub fn is_typing(&self) -> bool {
        let is_shortcut = self.meta || self.control != self.alt;
        let writes =
            self.key.chars().count() == 1 || ["Enter", "Backspace", "Dead"].contains(&self.key);
        self.composing || (writes && !is_shortcut)
    }

    /// Whether it writes or pastes, and means nothing outside a text box. A space and Enter press a
    /// control or scroll.
    pub fn needs_text_box(&self) -> bool {
        let pastes = (self.control || self.meta) && self.key.eq_ignore_ascii_case("v");
        let is_option_key = self.on_mac && self.alt && self.key.chars().count() == 1;
        let writes = self.is_typing() || is_option_key;
        !self.in_text_box
            && (pastes || (writes && ![" ", "Enter", "Backspace"].contains(&self.key)))
    }
}

pub fn command(press: Press<'_>) -> Option<Command> {
    if press.composing {
        return None;
    }
    let picks =
        if press.on_mac { press.control && !press.alt } else { press.alt && !press.control };
    let digit = press.code.strip_prefix("Digit").and_then(|digit| digit.parse::<usize>().ok());
    let is_letter = |letter: &str, code: &str| {
        press.key.eq_ignore_ascii_case(letter) || (!press.key.is_ascii() && press.code == code)
    };
    if (press.control || press.meta) && !press.alt {
        if is_letter("z", "KeyZ") {
            return Some(if press.shift { Command::Redo } else { Command::Undo });
        }
        if is_letter("y", "KeyY") && !press.on_mac {
            return Some(Command::Redo);
        }
    }
    let command = match (press.key, digit) {
        ("Enter", _) if press.control || press.meta => Command::Send,
        // A held Enter would press whichever button the focus has just moved to.
        ("Enter", _) if press.held && !press.in_text_box => Command::Swallow,
        ("ArrowDown" | "ArrowUp", _) if press.alt && !press.control => {
            return Some(Command::Step { forwards: press.key == "ArrowDown" });
        }
        ("PageDown" | "PageUp", _) if !(press.control || press.shift) => {
            return Some(Command::Page { forwards: press.key == "PageDown" });
        }
        ("Escape", _) => Command::Escape,
        (_, Some(digit @ 1..)) if picks => Command::Pick(digit - 1),
        _ if picks && press.code == "KeyC" && !press.shift => Command::Comment,
        ("Enter", _) if !press.in_text_box => Command::CommentOnSelection,
        ("Delete", _) if !press.in_text_box => Command::RemoveSelection,
        ("ArrowDown" | "ArrowUp", _) if !press.in_text_box => {
            return Some(Command::Walk {
                forwards: press.key == "ArrowDown",
                extends: press.shift,
            });
        }
        _ => return None,
    };
    Some(if press.held { Command::Swallow } else { command })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn composing_and_held_keys_do_nothing() {
        let send = Press { key: "Enter", control: true, in_text_box: true, ..Press::default() };
        let escape = Press { key: "Escape", ..Press::default() };
        for (press, meaning) in [(send, Command::Send), (escape, Command::Escape)] {
            assert_eq!(command(press), Some(meaning));
            assert_eq!(command(Press { composing: true, ..press }), None);
            assert_eq!(command(Press { held: true, ..press }), Some(Command::Swallow));
        }
    }

    #[test]
    fn keys_that_type_a_character_are_left_to_the_reply_box() {
        let three = Press { key: "#", code: "Digit3", in_text_box: true, ..Press::default() };
        assert_eq!(command(Press { alt: true, ..three }), Some(Command::Pick(2)));
        assert_eq!(command(Press { control: true, on_mac: true, ..three }), Some(Command::Pick(2)));
        assert_eq!(command(Press { alt: true, on_mac: true, ..three }), None);
        assert_eq!(command(Press { alt: true, control: true, ..three }), None);
        assert_eq!(command(Press { key: "c", code: "KeyC", ..three }), None);
    }
}
