//! Passwords in URLs and connection strings, webhook addresses and e-mail addresses.

use std::borrow::Cow;
use std::ops::Range;

use crate::Finding;
use crate::judge::{is_boast, is_mixed, is_placeholder, is_reference};
use crate::randomness::is_random;
use crate::rules::{FILE_ENDINGS, FILE_TYPES, LONG_DOMAINS, REMOTE_SHELLS, SECRET_NOUNS, WEBHOOKS};
use crate::sets::{Alphabet, Marks};
use crate::text::*;

const LONGEST_AUTHORITY: usize = 320;

/// Reads the URL whose `://` is at `mark`, and gives the part that names an account, with its `@`.
pub fn url(text: &str, mark: Range<usize>, found: &mut Vec<Finding>) -> Option<Range<usize>> {
    let window = ahead(text, mark.end, LONGEST_AUTHORITY);
    // Another URL inside this one is read in its own turn.
    let mut colons = memchr::memchr_iter(b':', window.as_bytes());
    let inner = colons.find(|at| window[*at..].starts_with("://"));
    let rest = long_leading(&window[..inner.unwrap_or(window.len())], is_unquoted);
    let Some(account) = account(rest) else {
        found.extend(webhook(text, mark, rest));
        return None;
    };
    let (user, password) = cut(account, b':').unwrap_or((account, ""));
    if !text[..mark.start].ends_with("ssh")
        && user.len() >= 20
        && is_random(user)
        && !is_placeholder(user)
        && !is_reference(user)
    {
        found.push(Finding::credential("token", span(text, user)));
    }
    if is_password(password) && password != "x-oauth-basic" {
        found.push(Finding::credential("url-password", span(text, password)));
    }
    Some(mark.end..mark.end + account.len() + 1)
}

/// What stands before the host's `@`. People leave `@`, `/` and `#` in passwords unescaped.
fn account(rest: &str) -> Option<&str> {
    let first = memchr::memchr(b'@', rest.as_bytes())?;
    let (user, password) = cut(&rest[..first], b':').unwrap_or((&rest[..first], ""));
    let port = leading(password, |byte| byte.is_ascii_digit());
    let is_port = password[port.len()..].starts_with(['/', '?', ',', ')', '>']) && !port.is_empty();
    let is_variable_port = password.starts_with(['$', '{']) && password.contains('/');
    // Only LDAP has commas in a user's name, as in `cn=admin,dc=shop`.
    let is_list = user.contains(',') && !user.contains(",dc=");
    if user.contains(['/', '?', '#', '[']) || is_list || is_port || is_variable_port {
        return None;
    }
    // The host ends at the first slash after a name that could be one.
    let mut end = first;
    for part in rest[first + 1..].split_inclusive(['@']) {
        let host = leading(part, |byte| is_name(byte) || b".:".contains(&byte));
        let is_host = host.len() > 1 && part[host.len()..].starts_with(['/', ',', '?']);
        if !part.ends_with('@') || (is_host && (host.contains(['.', ':']) || host == "localhost")) {
            break;
        }
        end += part.len();
    }
    Some(&rest[..end])
}

fn is_password(value: &str) -> bool {
    let names_one = !has_digit(value)
        && !is_mixed(value)
        && SECRET_NOUNS.has(last_word(value))
        && !ends_folded(value, "secret")
        && !is_boast(value);
    value.len() >= 2 && !names_one && !is_placeholder(value) && !is_reference(value)
}

fn webhook(text: &str, mark: Range<usize>, rest: &str) -> Option<Finding> {
    let (host, path) = rest.split_at(memchr::memchr2(b'/', b'\\', rest.as_bytes())?);
    let path =
        if path.starts_with('/') { Cow::from(path) } else { path.replace("\\/", "/").into() };
    let (end, secret) = WEBHOOKS.iter().find_map(|(end, lead)| {
        if !ends_folded(host, end) || !path.contains(lead) {
            return None;
        }
        Some((*end, path.split_once(lead)?.1))
    })?;
    let is_key = |part: &str| {
        let is_generated = match end {
            "" => part.len() >= 20 && is_random(part),
            _ => part.len() >= 6 && (is_random(part) || is_mixed(part)),
        };
        is_generated && !is_placeholder(part) && !part.ends_with("0000")
    };
    if !secret.split(['/', '?', '&', '=', '@']).any(|part| is_key(leading(part, is_name))) {
        return None;
    }
    let scheme = trailing(behind(text, mark.start, 5), |byte| b"htps".contains(&byte));
    let address =
        leading(&text[mark.end..], |byte| is_unquoted(byte) && !b"<>()[]{},;|".contains(&byte));
    let end = mark.end + address.trim_end_matches(['.', '\\', '!', '?', ':']).len();
    Some(Finding::credential("webhook", mark.start - scheme.len()..end))
}

/// An `@` outside a URL: a connection string without a scheme, an e-mail address, or neither.
pub fn at_sign(text: &str, Range { start: at, end }: Range<usize>) -> Option<Finding> {
    let host = leading(ahead(text, end, 128), is_dotted_name);
    if host.is_empty() {
        return None;
    }
    let host = host.trim_end_matches(['.', '-', '_']);
    let after = &text[end + host.len()..];
    connection(text, at, host, after).or_else(|| email(text, at, host, after))
}

/// `user:password@tcp(host)`, `user:password@host:5432` or Oracle's `user/password@host`.
fn connection(text: &str, at: usize, host: &str, after: &str) -> Option<Finding> {
    let has_port = after.strip_prefix(':').is_some_and(|port| port.starts_with(char::is_numeric));
    let is_socket = matches!(host, "tcp" | "unix") && after.starts_with('(');
    let is_address = parts(host, b'.').all(is_digits) && count(host, b'.') == 3;
    let before = behind(text, at, 96);
    // Only Oracle's form, with its slash, needs no more than a name for a host.
    if !(has_port || is_socket || is_address || memchr::memchr(b'/', before.as_bytes()).is_some()) {
        return None;
    }
    let word = long_trailing(before, is_unquoted);
    if word.contains("://") {
        return None;
    }
    let oracle = oracle_account(text, word);
    let (user, password) = match oracle {
        Some(account) => cut(account, b'/')?,
        None => cut(word, b':')?,
    };
    // `image:tag@sha256:…` has the same form.
    let is_server = (has_port || is_address)
        && !host.starts_with("sha")
        && !password.contains(['/', ',', '(', '[']);
    let is_account = user.ends_with(|c: char| c.is_ascii_alphanumeric())
        && !password.starts_with(':')
        && !matches!(word_before(user), "sip" | "sips" | "mailto");
    ((oracle.is_some() || is_socket || is_server) && is_account && is_password(password))
        .then(|| Finding::credential("url-password", span(text, password)))
}

/// The `user/password` in `word`, if its driver or the program before it is Oracle's.
fn oracle_account<'a>(text: &str, word: &'a str) -> Option<&'a str> {
    static PROGRAMS: Marks = Marks::new(&["sqlplus", "expdp", "impdp"]);
    const DRIVER: &str = "oracle:thin:";
    if word.contains(DRIVER) {
        return Some(word.split_once(DRIVER)?.1);
    }
    PROGRAMS.are_in(line_behind(text, offset(text, word), 24)).then_some(word)
}

fn email(text: &str, at: usize, host: &str, after: &str) -> Option<Finding> {
    if after.starts_with('(') || is_remote_path(after) || !is_mail_host(text, at, host) {
        return None;
    }
    let local = local_part(text, at);
    let start = at - local.len();
    // OpenSSH names its extensions like addresses.
    let is_name_only =
        matches!(local, "git" | "hg" | "%s") || matches!(host, "openssh.com" | "libssh.org");
    let is_code = local.is_empty() || local.ends_with(['.', '\'']);
    if is_name_only || is_code || is_remote_login(line_behind(text, start, 80)) {
        return None;
    }
    Some(Finding::personal("email", start..span(text, host).end))
}

/// Whether `host`, after the `@` at `at`, is a domain and no file or version.
fn is_mail_host(text: &str, at: usize, host: &str) -> bool {
    let ending = trailing(host, is_name);
    let Some(name) = host[..host.len() - ending.len()].strip_suffix('.') else { return false };
    let first_label = leading(name, is_name);
    let is_version = first_label.len() < 3 && is_digits(first_label.trim_matches(['v', 'x']));
    if name.is_empty() || is_version {
        return false;
    }
    if ending.len() == 2 && !FILE_ENDINGS.has(ending) && !has_digit(ending) {
        return true;
    }
    let is_announced = || {
        let before = line_behind(text, at, 48);
        ending.bytes().all(|byte| byte.is_ascii_lowercase())
            && (before.contains("mail") || before.contains("邮箱"))
    };
    !FILE_TYPES.has(ending) && (LONG_DOMAINS.has(ending) || is_announced())
}

/// The name before the `@` at `at`, without the escape or the quote that it may follow.
fn local_part(text: &str, at: usize) -> &str {
    static ASCII: Alphabet = Alphabet::alphanumeric("._%+-'");
    let is_local = |c: char| {
        if c.is_ascii() { ASCII.has(c as u8) } else { !is_wide(c) && c.is_alphanumeric() }
    };
    let window = behind(text, at, 64);
    let mut local = &window[window.trim_end_matches(is_local).len()..];
    if text[..at - local.len()].ends_with('\\') {
        local = local.strip_prefix(['n', 'r', 't']).unwrap_or(local);
    }
    // Only names such as O'Brien have an apostrophe.
    if let Some((head, name)) = cut(local, b'\'')
        && !head.ends_with(['o', 'O', 'd'])
    {
        local = name;
    }
    local.trim_start_matches(['.', '-', '+', '\'', '_'])
}

/// Whether a path follows the host, as in `scp`'s `user@host:dir/file`.
fn is_remote_path(after: &str) -> bool {
    let Some(path) = after.strip_prefix(':') else { return false };
    path.starts_with('~') || path[leading(ahead(path, 0, 63), is_name).len()..].starts_with('/')
}

/// Whether the `command` so far makes `user@host` an account on a machine.
fn is_remote_login(command: &str) -> bool {
    for word in command.rsplit([' ', '`', '"', '\'', '$']).filter(|word| !word.is_empty()) {
        if REMOTE_SHELLS.has(word) {
            return true;
        }
        let is_argument = word.is_ascii() && !word.bytes().all(|byte| byte.is_ascii_alphabetic());
        // After `-C` comes a key's comment, which is usually its owner's address.
        if word == "-C" || !is_argument {
            return word == "to" && command.contains("ssh to");
        }
    }
    false
}
