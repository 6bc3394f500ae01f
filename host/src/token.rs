//! Unguessable names: for questions, launch links and folders.

use std::fmt;

/// 128 random bits in hexadecimal. It has no `Debug`, so that it can't slip into a log.
#[derive(Clone)]
pub struct Token(String);

impl Token {
    pub fn random() -> Token {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).expect("the system has a source of randomness");
        Token(format!("{:032x}", u128::from_le_bytes(bytes)))
    }

    /// Takes the same time wherever the guess goes wrong.
    pub fn is(&self, guess: &str) -> bool {
        let difference = self.0.bytes().zip(guess.bytes()).fold(0, |sum, (a, b)| sum | (a ^ b));
        self.0.len() == guess.len() && difference == 0
    }
}

impl fmt::Display for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
