//! Values with a form of their own after their label: logins, numbers and wallets' words.

use super::label::Label;
use crate::Finding;
use crate::judge::{Tie, is_identifier, is_secret};
use crate::rules::{LINKS, SECRET_NOUNS, SENTENCE_WORDS, Strength};
use crate::text::*;
use crate::value;

/// The password in `login: admin / …`, `creds are admin:…` or `log in as admin with …`.
pub fn login(label: &Label) -> Option<Finding> {
    let line = line_ahead(label.text, label.range.end, 80);
    let is_lead =
        |word: &str| LINKS.has(word) || ["with", "using", "details", "info"].contains(&word);
    let mut rest = line.trim_start_matches(|c: char| " :*".contains(c) || "密码是为：".contains(c));
    if rest.len() == line.len() && label.name().is_ascii() {
        return None;
    }
    while let Some((_, tail)) = rest.split_once([' ', ':']).filter(|(word, _)| is_lead(word)) {
        rest = skip_blanks(tail);
    }
    let user = leading(rest, |byte| is_name(byte) || b"@.".contains(&byte));
    let tail = &rest[user.len()..];
    let password = [" / ", "/", ":", " with "].iter().find_map(|link| tail.strip_prefix(link))?;
    let value = value::read(label.text, password)?;
    let is_address = value.text.contains(['/', '='])
        || is_labelled(value.text)
        || user.contains('.') && !user.contains('@');
    let is_password = !is_address
        && !is_identifier(value.sample())
        && is_secret(value.sample(), Strength::Password, Tie::Beside);
    (!user.is_empty() && is_password)
        .then(|| Finding::credential("password", value.range(label.text)))
}

/// `password:…`, which its own label reads.
fn is_labelled(value: &str) -> bool {
    value.split_once(':').is_some_and(|(name, _)| SECRET_NOUNS.has(name))
}

/// A phone or document number after its label.
pub fn number(label: &Label) -> Option<Finding> {
    let line = line_ahead(label.text, label.range.end, 64);
    let lead = &line[..line.find(|c: char| c.is_ascii_digit() || c == '+')?];
    let letters =
        trailing(lead, |byte| byte == b'(' || (byte.is_ascii_uppercase() && label.kind != "phone"));
    let lead = &lead[..lead.len() - letters.len()];
    let is_filler = |word| {
        ["number", "no", "is", "at", "on", "me"]
            .iter()
            .any(|filler: &&str| filler.eq_ignore_ascii_case(word))
    };
    let is_introduced = lead.chars().count() <= 14
        && words(lead).all(is_filler)
        && !lead.contains([',', '，', '。', '/'])
        && letters.len() <= 2;
    let rest = &line[lead.len() + letters.len()..];
    let digits = leading(rest, |byte| byte.is_ascii_digit() || b"+ -().".contains(&byte));
    let digits = digits.trim_end_matches(|c: char| !c.is_ascii_digit());
    let suffix = leading(&rest[digits.len()..], is_alphanumeric);
    let count = count_digits(digits);
    let is_date = digits.split(['-', ' ', '.']).map(str::len).take(3).eq([4, 2, 2]);
    let is_version = digits.contains('.') && digits.split('.').any(|part| part.len() == 1);
    let is_whole = suffix.len() <= usize::from(label.kind != "phone");
    let least = if letters.len() == 2 { 6 } else { 7 };
    let start = offset(label.text, letters);
    (is_introduced
        && (least..=15).contains(&count)
        && !is_date
        && !is_version
        && is_whole
        && digits.contains(|c| ('1'..='9').contains(&c)))
    .then(|| Finding::personal(label.kind, start..span(label.text, suffix).end))
}

/// The twelve to twenty-four short words that restore a wallet.
pub fn mnemonic(label: &Label) -> Option<Finding> {
    let rest = label.after;
    let rest = rest.strip_prefix(" is").unwrap_or(rest);
    let rest = rest.trim_start_matches(|c: char| !c.is_ascii_alphanumeric());
    let start = offset(label.text, rest);
    let run =
        leading(ahead(label.text, start, 240), |byte| byte.is_ascii_lowercase() || byte == b' ');
    let is_listed = |word: &&str| {
        (3..=8).contains(&word.len())
            && (!SENTENCE_WORDS.has(word) || word.len() > 3 || *word == "key")
    };
    let listed: Vec<&str> = run.split(' ').take_while(is_listed).take(24).collect();
    let last = listed.get((listed.len() / 3 * 3).checked_sub(1)?).filter(|_| listed.len() >= 12)?;
    Some(Finding::credential(label.kind, start..span(label.text, last).end))
}
