//! Unguessable names, and names that follow from what they stand for.

use std::fmt;

use ring::digest::{Context, SHA256};
use subtle::ConstantTimeEq;

/// 128 random bits in hexadecimal. It has no `Debug`, so that it can't slip into a log.
#[derive(Clone)]
pub struct Token(String);

impl Token {
    pub fn random() -> Token {
        let mut bytes = [0; 16];
        getrandom::fill(&mut bytes).expect("the system has a source of randomness");
        Token(hexadecimal(bytes))
    }

    /// A token that was written down.
    pub fn parse(text: &str) -> Option<Token> {
        let is_whole = text.len() == 32 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
        is_whole.then(|| Token(text.to_owned()))
    }

    /// Takes the same time wherever the guess goes wrong.
    pub fn is(&self, guess: &str) -> bool {
        self.0.as_bytes().ct_eq(guess.as_bytes()).into()
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

/// 128 bits of SHA-256 in hexadecimal. It is stored, so it must never change.
pub fn digest(parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    let mut context = Context::new(&SHA256);
    for part in parts {
        context.update(&(part.as_ref().len() as u64).to_le_bytes());
        context.update(part.as_ref());
    }
    hexadecimal(*context.finish().as_ref().first_chunk().expect("SHA-256 has 32 bytes"))
}

fn hexadecimal(bytes: [u8; 16]) -> String {
    format!("{:032x}", u128::from_be_bytes(bytes))
}
