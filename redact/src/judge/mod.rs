//! Decides whether a value that stands where a secret would is one.

mod forms;
mod lookalikes;

pub use self::forms::*;
pub use self::lookalikes::*;
use crate::MASK;
use crate::randomness::{is_key_like, is_scrambled, is_uuid, oddness};
use crate::rules::Strength;
use crate::text::is_digits;

/// How surely the syntax makes the value a literal that belongs to the label.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tie {
    /// Somewhere later in the sentence.
    Near,
    /// The next word or argument: `password hunter2`.
    Beside,
    /// Assigned, but it could be an expression: `password = hunter2`.
    Loose,
    /// A string, or a place where there are no expressions: `PASSWORD=hunter`.
    Literal,
    /// A literal where there are no captions either: a variable in capitals, or an export's cell.
    Setting,
}

/// The stronger the label and the tie, the less the value has to look like a secret by itself.
pub fn is_secret(value: &str, strength: Strength, tie: Tie) -> bool {
    if value.len() < 3 || value.starts_with(MASK) {
        return false;
    }
    if !fits(value, strength, tie) || is_plainly_no_secret(value) {
        return false;
    }
    if is_scrambled(value) {
        return true;
    }
    let is_code = if tie >= Tie::Literal { is_lookup(value) } else { is_expression(value) };
    !is_code && !holds_template(value) && !is_named_placeholder(value)
}

fn fits(value: &str, strength: Strength, tie: Tie) -> bool {
    match (strength, tie) {
        (Strength::Password | Strength::Secret, Tie::Setting) if is_any_words(value) => true,
        (_, Tie::Setting) => fits(value, strength, Tie::Literal),
        (Strength::Code, _) => {
            tie > Tie::Near && is_digits(value) && (3..=8).contains(&value.len())
        }
        (Strength::Login | Strength::Mnemonic | Strength::Number, _) => false,
        (Strength::Password, Tie::Near) if is_strong(value) && !value.contains(',') => true,
        (_, Tie::Near) => value.len() >= 20 && is_token(value) && is_key_like(value),
        (Strength::Password | Strength::Secret, Tie::Loose | Tie::Literal)
            if is_scrambled(value) && !is_technical(value) =>
        {
            true
        }
        (_, Tie::Literal) if value.len() >= 20 && is_password_like(value) => true,
        (Strength::Password | Strength::Secret, _) if is_boast(value) => true,
        (Strength::Password, Tie::Literal) => is_chosen(value),
        (Strength::Password, Tie::Loose) => {
            is_mixed(value)
                || (value.len() >= 8 && oddness(value) >= 35 && !is_technical(value))
                || is_number(value, 4)
        }
        (Strength::Password, Tie::Beside) => {
            is_invented(value)
                || is_generated(value, 12)
                || (value.len() >= 8 && is_key_like(value))
                || is_number(value, 6)
        }
        (Strength::Secret, Tie::Literal) => value.len() >= 6 && is_chosen(value),
        (Strength::Service, _) => value.len() >= 20 && is_long_key(value),
        (Strength::NamedKey, Tie::Loose | Tie::Literal) => is_long_key(value),
        (Strength::Secret | Strength::Token, Tie::Beside) => {
            is_generated(value, 16) || is_strong(value)
        }
        (Strength::Secret, _) => {
            is_invented(value) || is_generated(value, 12) || is_number(value, 8)
        }
        (Strength::Token, Tie::Literal) if value.len() >= 12 && is_key_like(value) => true,
        (Strength::Token, _) => {
            is_short_token(value)
                || (is_token(value) && is_generated(value, 16))
                || is_long_key(value)
        }
        (Strength::NamedKey | Strength::Key, _) => {
            is_token(value) && is_generated(value, 16) && !is_uuid(value) && has_long_run(value)
        }
    }
}
