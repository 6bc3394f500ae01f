//! Secrets that a sentence gives.

use super::label::Label;
use super::sentence::{self, Place, WORDS};
use crate::Finding;
use crate::judge::{Tie, is_identifier, is_mixed, is_password_like, is_plain_password};
use crate::randomness::{is_hex, is_uuid, oddness};
use crate::rules::{CONTINUATIONS, Strength};
use crate::sets::Marks;
use crate::text::*;
use crate::value::{self, Value};

/// `the password for staging is …`, `密码改成…`, or a key a few words on.
pub fn after(label: &Label, found: &mut Vec<Finding>) {
    sentence::walk(label, |word, place| {
        if matches!(place, Place::Topic | Place::Later) && !word.stands_out {
            return;
        }
        let value = word.value(label.text);
        if value.text.len() < 3 || !value.sample().is_ascii() {
            return;
        }
        let between = &label.text[label.range.end..offset(label.text, value.text)];
        let finding = match tie(label, value, place, between) {
            Tie::Near if !word.stands_out => None,
            Tie::Near if label.strength == Strength::Password => label.finding(value),
            tie => label.judge(value, tie),
        };
        found.extend(finding.filter(|_| !is_something_else(label, value, place, between)));
    });
}

/// A word of the sentence, an id, another field, an address, a type or an issue's number.
fn is_something_else(label: &Label, value: Value, place: Place, between: &str) -> bool {
    let word = value.sample();
    if word.bytes().all(|byte| byte.is_ascii_alphabetic()) && oddness(word) < 35 {
        return label.strength != Strength::Password || (place != Place::Given && !value.is_quoted);
    }
    let is_id = is_uuid(word) || (is_hex(word) && [7, 8, 40, 64].contains(&word.len()));
    let is_field = !value.is_quoted && word.trim_end_matches('=').contains('=');
    let is_mail =
        cut(word, b'@').is_some_and(|(_, host)| host.contains('.') && !has_uppercase(host));
    (is_id && label.is_weak() && (between.len() > 12 || label.name() == "auth"))
        || (is_field && place != Place::Given)
        || (is_mail && !is_password_like(word))
        || value.tail(label.text).starts_with(" = ")
        || word.strip_prefix('#').is_some_and(is_digits)
}

fn tie(label: &Label, value: Value, place: Place, between: &str) -> Tie {
    let (word, is_password) = (value.sample(), label.strength == Strength::Password);
    let is_quotation = || {
        value.is_quoted
            && matches!(between, " '" | " \"" | " “" | "“" | "「")
            && !label.name().contains(' ')
            && (label.before.ends_with(' ') || !label.name().is_ascii())
    };
    let is_invented = || has_uppercase(word) && has_digit(word) && !is_identifier(word);
    match place {
        Place::Given if is_password => given_password(label, value, between),
        Place::Given => Tie::Loose,
        Place::Next if is_password && is_quotation() => Tie::Literal,
        // In small letters it is a verb.
        Place::Next if matches!(label.name(), "pin" | "Pin") => Tie::Near,
        Place::Next => Tie::Beside,
        Place::Linked if is_password && is_invented() => Tie::Beside,
        Place::Linked if !label.is_weak() && word.len() == 32 && is_hex(word) => Tie::Beside,
        Place::Topic | Place::Linked | Place::Later => Tie::Near,
    }
}

/// After `the password is`, a plain word is the password only if it is quoted or ends the clause.
fn given_password(label: &Label, value: Value, between: &str) -> Tie {
    let (word, after) = (value.sample(), value.after(label.text));
    let ends_clause =
        after.is_empty() || after.starts_with(['.', ',', '，', '。']) || after.starts_with(" and ");
    let is_code = between.ends_with('`') && word.contains(['_', '.']) && !has_digit(word);
    static STATING: Marks = Marks::new(&[" is ", " is: ", " was ", " to ", "是", "为", "成"]);
    let is_plain = ends_clause
        && word.len() >= 6
        && STATING.close(between)
        && count(word, b'-') != 1
        && is_plain_password(word);
    if (value.is_quoted && !is_code) || is_plain {
        Tie::Literal
    } else if ends_clause && (is_digits(word) || is_mixed(word) || oddness(word) >= 35) {
        Tie::Loose
    } else {
        Tie::Beside
    }
}

/// `use … as the password`, or `… is my API key`.
pub fn before(label: &Label) -> Option<Finding> {
    static LINKS: Marks = Marks::new(&[" as ", " is ", "作为", "是"]);
    static DETERMINERS: Marks = Marks::new(&["the ", "my ", "our ", "your "]);
    let (head, between) = LINKS.cut_last(behind(label.before, label.before.len(), 24))?;
    let is_close = DETERMINERS.open(between)
        || !between.starts_with(char::is_alphabetic)
        || !between.is_ascii();
    let ends_clause = !label.after.starts_with(' ')
        || CONTINUATIONS.has(leading(&label.after[1..], is_alphanumeric))
        || label.after.starts_with(" and ");
    if !is_close || !ends_clause {
        return None;
    }
    let lead = line_behind(label.text, span(label.text, head).end, value::SAMPLE);
    let word =
        trailing(lead.trim_end(), |byte| byte.is_ascii_graphic()).trim_matches(['"', '\'', '`']);
    if is_hex(word) {
        return None;
    }
    label.judge(Value { text: word, is_quoted: true }, Tie::Beside)
}

/// A key a few words before its label: `… is not a valid access token`.
pub fn earlier(label: &Label) -> Option<Finding> {
    if label.strength != Strength::Secret || !label.before.ends_with(' ') {
        return None;
    }
    let before = line_behind(label.text, label.range.start, value::SAMPLE);
    for word in before.rsplit([' ']).take(WORDS) {
        if word.ends_with(['.', ';']) {
            break;
        }
        let word = word.trim_matches(['"', '\'', '`', ',']);
        if word.len() >= 20
            && !word.contains('=')
            && starts_word(label.text, offset(label.text, word))
        {
            return label.judge(Value { text: word, is_quoted: true }, Tie::Near);
        }
    }
    None
}
