//! Secrets that a sentence gives, in English or Chinese.

use super::label::Label;
use crate::Finding;
use crate::judge::{Tie, is_identifier, is_plain_password, is_secret};
use crate::randomness::{is_hex, is_uuid, oddness};
use crate::rules::{CHINESE_TOPICS, CONTINUATIONS, FILLERS, LINKS, SENTENCE_WORDS, Strength};
use crate::text::*;
use crate::value::{self, Value, past_fence};

/// How many words after a label are looked at.
const WORDS: usize = 12;
const CHINESE_LINKS: [&str; 10] = ["】", "是", "为", "為", "成", "：", "了", "用", "は", "＝"];

/// Where a word stands in the sentence that a label opened.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    /// `password ▮`
    Next,
    /// `the password for staging is ▮`
    Given,
    /// `the password expired, and the new one is ▮`
    Linked,
    Later,
}

/// `the password for staging is …`, `密码改成…`, or a key a few words on.
pub fn after(label: &Label, found: &mut Vec<Finding>) {
    let mut rest = label.after();
    if !rest.starts_with("'s ") {
        rest = rest.trim_start_matches(['*', '`', '"', '\'']);
    }
    let is_apart = rest.starts_with(|c: char| c.is_whitespace() || is_wide(c) || ":,'".contains(c));
    if !is_apart && label.name().is_ascii() && !label.name().ends_with('=') {
        return;
    }
    // Whether the sentence is still on its way to the label's value.
    let (mut is_about, mut place) = (true, Place::Next);
    for index in 0..WORDS {
        let is_heading = index == 0
            && label.before().trim_matches(['#', '*', ' ']).is_empty()
            && label.strength == Strength::Password;
        rest = skip_blanks(rest);
        if (place != Place::Next || is_heading)
            && rest.starts_with(['\r', '\n', '`'])
            && is_alone_below(rest)
        {
            rest = past_fence(rest);
        }
        let Some((word, tail)) = next_word(label.text, rest) else { return };
        found.extend(word.text.is_ascii().then(|| candidate(label, word, place)).flatten());
        let word = word.text;
        rest = tail;
        if rest.starts_with(".\n") || rest.starts_with(".\r") {
            (rest, is_about, place) = (&rest[1..], false, Place::Later);
            continue;
        }
        if rest.starts_with(['.', ';']) || word.trim_end_matches('。').contains(['。', '；']) {
            return;
        }
        let is_link = LINKS.has(word)
            || [":", "=", "->", "→"].contains(&word)
            || (index == 0 && ["-", "–", "—"].contains(&word))
            || CHINESE_LINKS.iter().any(|link| word.ends_with(link));
        let is_filler = is_link || FILLERS.has(word);
        is_about &= match word.is_ascii() {
            // What follows a link ends the matter: `the password is stored as …`.
            _ if place == Place::Given => is_filler,
            true => word != "," && (index > 0 || is_link || word == "(" || CONTINUATIONS.has(word)),
            false => {
                word.chars().count() <= 8
                    && !CHINESE_TOPICS.split('|').any(|topic| word.contains(topic))
                    && !word.contains(['，', '、', '。'])
            }
        };
        let is_sent = word == "to" && index == 0 && !is_changed(label);
        place = match place {
            Place::Given if is_about => Place::Given,
            _ if is_link && !is_sent => {
                if is_about {
                    Place::Given
                } else {
                    Place::Linked
                }
            }
            Place::Next
                if index == 0
                    && (word == "|" || (word == "," && label.strength == Strength::Secret)) =>
            {
                Place::Next
            }
            _ => Place::Later,
        };
    }
}

/// Whether the next line that is not blank holds one word, and not a field or a sentence.
fn is_alone_below(rest: &str) -> bool {
    let line = line_ahead(past_fence(rest), 0, value::SAMPLE).trim_end();
    !line.contains(' ') && !line.ends_with(':')
}

/// The word, sign, quotation or run of Chinese that opens `rest`, and what follows it.
fn next_word<'a>(text: &'a str, rest: &'a str) -> Option<(Value<'a>, &'a str)> {
    let wide = rest.len() - rest.trim_start_matches(|c| is_wide(c) && !"“‘「【".contains(c)).len();
    let length = match rest.chars().next()? {
        _ if wide > 0 => wide,
        ':' | ',' | '=' | '|' | '(' | ')' => 1,
        _ if rest.starts_with("'s ") => 2,
        _ => {
            let emphasised = rest.strip_prefix("**");
            let mut word = value::read(text, offset(text, emphasised.unwrap_or(rest)))?;
            if !word.is_quoted {
                let marks: &[char] = if emphasised.is_some() { &['*', ':'] } else { &[':'] };
                word.text = word.text.trim_end_matches(marks);
            }
            let tail = rest.get(span(text, word.text).end - offset(text, rest)..).unwrap_or("");
            return Some((
                word,
                tail.trim_start_matches(['"', '\'', '`', '*', '”', '’', '」', '】']),
            ));
        }
    };
    let (word, tail) = rest.split_at(length);
    Some((Value { text: word, is_quoted: false }, tail))
}

/// `change the password to …`, and not `send the password to …`.
fn is_changed(label: &Label) -> bool {
    let verbs = ["set", "chang", "reset", "updat", "rotat", "switch"];
    words(label.before()).any(|word| verbs.iter().any(|verb| strip_folded(word, verb).is_some()))
}

fn candidate(label: &Label, value: Value, place: Place) -> Option<Finding> {
    let word = value.sample();
    let is_password = label.strength == Strength::Password;
    let is_worded = word.bytes().all(|byte| byte.is_ascii_alphabetic()) && oddness(word) < 35;
    if word.len() < 3 || (is_worded && !(is_password && (place == Place::Given || value.is_quoted)))
    {
        return None;
    }
    let between = &label.text[label.range.end..offset(label.text, word)];
    let is_id = is_uuid(word) || (is_hex(word) && [7, 8, 40, 64].contains(&word.len()));
    let is_weak = matches!(label.strength, Strength::Key | Strength::Token);
    let is_field = !value.is_quoted && word.trim_end_matches('=').contains('=');
    let is_mail =
        word.split_once('@').is_some_and(|(_, host)| host.contains('.') && !has_uppercase(host));
    let is_type = value.after(label.text).starts_with(" = ");
    let is_issue = word.strip_prefix('#').is_some_and(is_digits);
    if (is_id && is_weak && (between.len() > 12 || label.name() == "auth"))
        || (is_field && place != Place::Given)
        || is_mail
        || is_issue
        || is_type
    {
        return None;
    }
    let is_quotation = value.is_quoted
        && !label.name().contains(' ')
        && [" '", " \"", " “", "“", "「"].contains(&between)
        && (label.before().ends_with(' ') || !label.name().is_ascii());
    let tie = match place {
        Place::Given if is_password => given_password(label, value, between),
        Place::Given => Tie::Loose,
        Place::Next if is_password && is_quotation => Tie::Literal,
        Place::Next if label.name().eq_ignore_ascii_case("pin") && has_lowercase(label.name()) => {
            Tie::Near
        }
        Place::Next => Tie::Beside,
        Place::Linked
            if is_password && has_uppercase(word) && has_digit(word) && !is_identifier(word) =>
        {
            Tie::Beside
        }
        Place::Linked if !is_weak && is_hex(word) && word.len() == 32 => Tie::Beside,
        Place::Linked | Place::Later => Tie::Near,
    };
    label.judge(value, tie)
}

/// After `the password is`, a plain word is the password only if it is quoted or ends the clause.
fn given_password(label: &Label, value: Value, between: &str) -> Tie {
    let (word, after) = (value.sample(), value.after(label.text));
    let ends_clause =
        after.is_empty() || after.starts_with(['.', ',', '，', '。']) || after.starts_with(" and ");
    let is_code = between.ends_with('`') && word.contains(['_', '.']) && !has_digit(word);
    let is_stated = [" is ", " is: ", " was ", " to ", "是", "为", "成"]
        .iter()
        .any(|link| between.ends_with(link));
    let is_plain = ends_clause
        && is_stated
        && word.len() >= 6
        && word.matches('-').count() != 1
        && is_plain_password(word);
    match (value.is_quoted && !is_code) || is_plain {
        true => Tie::Literal,
        false if ends_clause && (is_digits(word) || oddness(word) >= 35) => Tie::Loose,
        false => Tie::Beside,
    }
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

/// A key a few words before its label: `… is not a valid access token`.
pub fn earlier(label: &Label) -> Option<Finding> {
    let is_named = label.strength == Strength::Secret && label.before().ends_with(' ');
    let before = is_named.then(|| line_behind(label.text, label.range.start, value::SAMPLE))?;
    let clause = before.split(' ').rev().take(WORDS).take_while(|word| !word.ends_with(['.', ';']));
    let mut words = clause
        .map(|word| word.trim_matches(['"', '\'', '`', ',']))
        .filter(|word| !word.contains('='));
    let whole =
        words.find(|word| word.len() >= 20 && starts_word(label.text, offset(label.text, word)))?;
    label.judge(Value { text: whole, is_quoted: true }, Tie::Near)
}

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
    let value = value::read(label.text, offset(label.text, password))?;
    let is_address = value.text.contains(['/', '=']) || user.contains('.') && !user.contains('@');
    let is_password = !is_address
        && !is_identifier(value.sample())
        && is_secret(value.sample(), Strength::Password, Tie::Beside);
    (!user.is_empty() && is_password)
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
