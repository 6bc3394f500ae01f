//! Lets the inbox recognise an asker's keys in a reply without being given them.

use serde::{Deserialize, Serialize};

use crate::token::{Token, digest};

/// More spellings than this, or longer ones, are not an asker's real keys.
const MOST: usize = 16;
const LONGEST: usize = 1 << 16;

const MULTIPLIER: u32 = 0x0100_0193;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Fingerprints {
    salt: String,
    prints: Vec<Fingerprint>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Fingerprint {
    length: usize,
    /// A few bits of a rolling hash, which spare all but one place in 4,096 the digest.
    sieve: u32,
    digest: String,
}

impl Fingerprints {
    pub fn of(keys: &[&str]) -> Fingerprints {
        let salt = Token::random().to_string();
        let print = |spelling: String| Fingerprint {
            length: spelling.len(),
            sieve: sieve(spelling.bytes().fold(0, roll)),
            digest: digest([&salt, &spelling]),
        };
        let prints =
            keys.iter().flat_map(|key| askback_redact::spellings(key)).map(print).collect();
        Fingerprints { salt, prints }
    }

    /// The keys that `text` holds, as it spells them.
    pub fn found_in<'a>(&self, text: &'a str) -> Vec<&'a str> {
        self.prints.iter().filter_map(|print| print.find(text, &self.salt)).collect()
    }

    pub fn is_within_limits(&self) -> bool {
        let is_fit =
            |print: &Fingerprint| (1..=LONGEST).contains(&print.length) && print.digest.len() == 32;
        self.salt.len() <= 32 && self.prints.len() <= MOST && self.prints.iter().all(is_fit)
    }
}

impl Fingerprint {
    fn find<'a>(&self, text: &'a str, salt: &str) -> Option<&'a str> {
        let bytes = text.as_bytes();
        let weight = MULTIPLIER.wrapping_pow(self.length as u32);
        let mut hash = 0;
        for (at, &byte) in bytes.iter().enumerate() {
            hash = roll(hash, byte);
            let Some(start) = (at + 1).checked_sub(self.length) else { continue };
            if sieve(hash) == self.sieve
                && let Some(candidate) = text.get(start..=at)
                && digest([salt, candidate]) == self.digest
            {
                return Some(candidate);
            }
            hash = hash.wrapping_sub(u32::from(bytes[start]).wrapping_mul(weight));
        }
        None
    }
}

fn roll(hash: u32, byte: u8) -> u32 {
    hash.wrapping_add(byte.into()).wrapping_mul(MULTIPLIER)
}

fn sieve(hash: u32) -> u32 {
    hash >> 20
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_is_found_wherever_it_stands_and_is_not_in_its_fingerprint() {
        let mut random = fastrand::Rng::with_seed(5);
        let alphabet = Vec::from_iter("abc-/\"字".chars());
        let mut text =
            |length| String::from_iter((0..length).map(|_| random.choice(&alphabet).unwrap()));
        for round in 0..300 {
            let (key, before, after) =
                (format!("K7{}", text(12)), text(round % 50), text(round % 7));
            let prints = Fingerprints::of(&[&key]);
            assert_eq!(prints.found_in(&format!("{before}{key}{after}")), [&key]);
            assert_eq!(prints.found_in(&format!("{before}{}{after}", &key[1..])), [""; 0]);
            assert!(!format!("{prints:?}").contains(&key));
        }
    }
}
