//! What a name says about its value.

use crate::rules::*;
use crate::sets::Words;
use crate::text::*;

/// The last word of a name that is a label: `KEY` in `STRIPE_KEY_PROD`.
pub struct Head<'a> {
    word: &'a str,
    /// The word before it, or what is glued to it, as in `PGPASSWORD`.
    pub qualifier: &'a str,
    pub kind: &'static str,
    /// What it has when it stands alone.
    strength: Strength,
    /// Whether a word that matters comes after it.
    is_followed: bool,
}

impl<'a> Head<'a> {
    pub fn of(name: &'a str) -> Option<Head<'a>> {
        let (mut head, mut previous) = (None::<Head>, "");
        for word in words(name) {
            // `api` is a label for want of a better one: not in `TOKEN_API`.
            let next = Head::of_word(word, previous)
                .filter(|next| next.strength != Strength::Service || head.is_none());
            match &mut head {
                _ if next.is_some() => head = next,
                Some(last) if last.is_described_by(word) => head = None,
                Some(last) => last.is_followed |= !is_digits(word) && !NEUTRAL_SUFFIXES.has(word),
                None => {}
            }
            previous = word;
        }
        head
    }

    fn of_word(word: &'a str, previous: &'a str) -> Option<Head<'a>> {
        let head = |word, qualifier| {
            let &(_, kind, strength) = HEADS.iter().find(|(heads, ..)| heads.has(word))?;
            Some(Head { word, qualifier, kind, strength, is_followed: false })
        };
        if let Some(whole) = head(word, previous) {
            return Some(whole);
        }
        let endings = ["password", "passwd", "pwd", "secret", "token", "key", "pass"];
        let ending = endings.into_iter().find(|ending| ends_folded(word, ending))?;
        let (mut glued, word) = word.split_at(word.len() - ending.len());
        if ends_folded(glued, "api") {
            glued = "api";
        }
        // Not `monkey` or `bypass`.
        if ["key", "pass"].contains(&ending)
            && !STRONG_QUALIFIERS.has(glued)
            && !ACCOUNTS.has(glued)
        {
            return None;
        }
        head(word, glued)
    }

    /// `token_url` is about a secret, while `session_id` is one.
    fn is_described_by(&self, word: &str) -> bool {
        let has_secret_id = ["session", "secret"].contains(&self.kind)
            || self.qualifier.eq_ignore_ascii_case("access");
        DESCRIPTIVE_SUFFIXES.has(word) && !(has_secret_id && word.eq_ignore_ascii_case("id"))
    }

    /// `None` if the rest of `name` makes it no label. `before` is the text before the name.
    pub fn strength_in(&self, name: &str, before: &str) -> Option<Strength> {
        use Strength::*;
        let Head { word, qualifier, kind, strength, is_followed } = *self;
        let is_compound = name.len() > word.len();
        static QUALIFIABLE: Words = Words::new("key token pass pw");
        let is_qualifiable = QUALIFIABLE.has(word);
        let is_strong = is_qualifiable && STRONG_QUALIFIERS.has(qualifier);
        let is_of_account = || {
            is_variable(name)
                || is_strong
                || ACCOUNTS.has(qualifier)
                || words(before).any(|word| USERS.has(word))
        };
        Some(match strength {
            Number | Mnemonic | Login | Code | Service if is_followed => return None,
            Password | Secret if is_followed => Token,
            Password if is_compound && SCREEN_QUALIFIERS.has(qualifier) => Token,
            Password => Password,
            _ if HARMLESS_QUALIFIERS.has(qualifier) && kind != "phone" => return None,
            _ if is_followed && is_strong => Token,
            _ if is_followed => Key,
            Token if kind == "password" && is_qualifiable && is_of_account() => Password,
            _ if is_strong => Secret,
            Key if kind == "key" && is_variable(name) => Token,
            Key if kind == "key" && is_qualifiable && is_compound && !qualifier.is_empty() => {
                NamedKey
            }
            _ => strength,
        })
    }
}

/// Whether `name` is written as the environment's are.
pub fn is_variable(name: &str) -> bool {
    name.contains('_') && !has_lowercase(name)
}
