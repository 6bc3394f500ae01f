//! Secrets that a sentence gives, in English or Chinese.

use super::label::Label;
use crate::judge::{Tie, is_plain_password, is_secret};
use crate::randomness::{is_hex, is_uuid};
use crate::rules::{CONTINUATIONS, FILLERS, LINKS, SENTENCE_WORDS, Strength};
use crate::text::*;
use crate::value::{self, Value};
use crate::{Finding, MASK};

/// How many words after a label are looked at.
const WORDS: usize = 9;
const CHINESE_LINKS: [&str; 9] = ["是", "为", "為", "成", "：", "了", "用", "は", "＝"];

/// `the password for staging is …`, `密码改成…`, or a key a few words on.
pub fn after(label: &Label) -> Option<Finding> {
    let text = label.text;
    let mut rest = label.after().trim_start_matches(['*', '`', '"', '\'', ')']);
    if rest.len() + 1 == label.after().len() && rest.starts_with("s ") {
        rest = label.after();
    }
    let is_query = label.name().ends_with('=');
    if !is_query
        && !rest.starts_with(|c: char| c.is_whitespace() || is_wide(c) || ":,'".contains(c))
        && label.name().is_ascii()
    {
        return None;
    }
    // Whether the sentence is still about the label's value, and how the next word is tied to it.
    let (mut is_about, mut tie) = (true, Tie::Beside);
    for index in 0..WORDS {
        rest = skip_blanks(rest);
        let wide = &rest
            [..rest.len() - rest.trim_start_matches(|c| is_wide(c) && !"“‘「【".contains(c)).len()];
        let (word, length) = match rest.chars().next()? {
            _ if !wide.is_empty() => (wide, wide.len()),
            ':' | ',' | '=' | '|' | '(' | ')' => (&rest[..1], 1),
            _ if rest.starts_with("'s ") => (&rest[..2], 2),
            _ if rest.starts_with(MASK) => return None,
            _ => {
                let start = offset(text, rest.strip_prefix("**").unwrap_or(rest));
                let mut value = value::read(text, start)?;
                if rest.starts_with("**") {
                    value.text = value.text.trim_end_matches('*');
                }
                if let Some(finding) = candidate(label, value, tie) {
                    return Some(finding);
                }
                let end =
                    span(text, value.text).end + usize::from(value.is_quoted && rest.is_ascii());
                (value.text, end - offset(text, rest))
            }
        };
        rest = rest.get(length..)?.trim_start_matches(['”', '’', '」', '】']);
        if rest.starts_with(['.', ';']) || word.contains(['。', '；']) {
            return None;
        }
        let is_link = LINKS.has(word)
            || [":", "=", "->", "→"].contains(&word)
            || CHINESE_LINKS.iter().any(|link| word.ends_with(link));
        is_about &= if wide.is_empty() {
            index > 0 || is_link || word == "(" || CONTINUATIONS.has(word)
        } else {
            wide.chars().count() <= 6 && !wide.contains(['，', '、'])
        } && word != ",";
        tie = match tie {
            // What follows a link and is no secret ends the matter: `the password is stored as …`.
            Tie::Loose if FILLERS.has(word) || is_link => Tie::Loose,
            Tie::Loose => {
                is_about = false;
                Tie::Near
            }
            _ if is_about && is_link && (word != "to" || index > 0 || is_changed(label)) => {
                Tie::Loose
            }
            _ if index == 0 && word == "|" => Tie::Beside,
            _ => Tie::Near,
        };
    }
    None
}

/// `change the password to …`, and not `send the password to …`.
fn is_changed(label: &Label) -> bool {
    let verbs = ["set", "chang", "reset", "updat", "rotat", "switch"];
    words(label.before()).any(|word| verbs.iter().any(|verb| strip_folded(word, verb).is_some()))
}

fn candidate(label: &Label, value: Value, tie: Tie) -> Option<Finding> {
    let is_said = tie == Tie::Loose && label.strength == Strength::Password;
    let word = value.text;
    let after = value.after(label.text);
    if !is_said && word.len() < 20 && word.bytes().all(|byte| byte.is_ascii_alphabetic()) {
        return None;
    }
    let is_far = offset(label.text, word) > label.range.end + 12;
    let is_id =
        is_uuid(word) || (is_hex(word) && [7, 8, 40, 64].contains(&word.len()) && !is_digits(word));
    let is_weak = matches!(label.strength, Strength::Key | Strength::Token);
    let is_field = !value.is_quoted && word.trim_end_matches('=').contains('=') && tie < Tie::Loose;
    let is_mail =
        word.split_once('@').is_some_and(|(_, host)| host.contains('.') && !has_uppercase(host));
    if (is_id && is_weak && is_far)
        || is_field
        || is_mail
        || word.starts_with('#') && is_digits(&word[1..])
    {
        return None;
    }
    let ends_clause =
        after.is_empty() || after.starts_with(['.', ',', '，', '。']) || after.starts_with(" and ");
    let is_code =
        label.text[..offset(label.text, word)].ends_with('`') && word.contains(['_', '.']);
    let is_literal = is_said
        && if value.is_quoted {
            !is_code
        } else {
            ends_clause
                && word.len() >= 6
                && !word.contains('-')
                && is_plain_password(word)
                && !is_far
                && !label.after().starts_with(':')
        };
    // A sentence has words with digits in it that an assignment has not.
    let tie = if is_literal {
        Tie::Literal
    } else if is_said && is_digits(word) && ends_clause {
        tie
    } else if is_said {
        Tie::Beside
    } else {
        tie
    };
    label.judge(value, tie)
}

/// `use … as the password`, or `… is my API key`.
pub fn before(label: &Label) -> Option<Finding> {
    let before = label.before();
    let (head, between) =
        [" as ", " is ", "作为", "是"].iter().find_map(|link| before.rsplit_once(link))?;
    let is_determined =
        ["the ", "my ", "our ", "your "].iter().any(|word| between.starts_with(word));
    let is_close = between.len() <= 20
        && (is_determined || !between.starts_with(char::is_alphabetic) || !between.is_ascii());
    let word = trailing(
        line_behind(label.text, span(label.text, head.trim_end()).end, value::SAMPLE),
        |byte| byte.is_ascii_graphic(),
    );
    let value = Value { text: word.trim_matches(['"', '\'', '`']), is_quoted: true };
    let ends_clause = !label.after().starts_with(' ')
        || CONTINUATIONS.has(leading(&label.after()[1..], is_alphanumeric))
        || label.after().starts_with(" and ");
    (is_close && ends_clause && !is_hex(value.text)).then(|| label.judge(value, Tie::Beside))?
}

/// The password in `login: admin / …` or `账号 admin/…`.
pub fn login(label: &Label) -> Option<Finding> {
    let line = line_ahead(label.text, label.range.end, 80);
    let (head, tail) = line.split_once('/')?;
    let user = trailing(head.trim_end(), |byte| is_name(byte) || b"@.".contains(&byte));
    let lead = &head[..offset(head, user)];
    let is_introduced = !lead.is_empty()
        && lead.len() <= 24
        && lead.split([' ', ':', '：', '是', '为', '*']).all(|word| {
            word.is_empty()
                || LINKS.has(word)
                || ["with", "using", "details", "info", "密码"].contains(&word)
        });
    let value = value::read(label.text, offset(label.text, skip_blanks(tail)))?;
    let is_password =
        !value.text.contains('/') && is_secret(value.sample(), Strength::Password, Tie::Beside);
    (is_introduced && !user.is_empty() && is_password)
        .then(|| Finding::credential("password", value.range(label.text)))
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
    let count = digits.bytes().filter(u8::is_ascii_digit).count();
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
    let rest = label.after();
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
