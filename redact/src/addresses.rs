//! Passwords in URLs and connection strings, webhook addresses and e-mail addresses.

use std::borrow::Cow;
use std::ops::Range;

use crate::Finding;
use crate::judge::{is_boast, is_mixed, is_placeholder, is_reference};
use crate::randomness::is_random;
use crate::rules::{FILE_ENDINGS, FILE_TYPES, LONG_DOMAINS, REMOTE_SHELLS, SECRET_NOUNS, WEBHOOKS};
use crate::text::*;

const LONGEST_AUTHORITY: usize = 320;

/// Reads the URL whose `://` is at `mark`, and gives the part that names an account, with its `@`.
pub fn url(text: &str, mark: Range<usize>, found: &mut Vec<Finding>) -> Option<Range<usize>> {
    let window = ahead(text, mark.end, LONGEST_AUTHORITY);
    // Another URL inside this one is read in its own turn.
    let mut colons = memchr::memchr_iter(b':', window.as_bytes());
    let inner = colons.find(|at| window[*at..].starts_with("://"));
    let rest = long_leading(&window[..inner.unwrap_or(window.len())], is_url);
    let Some(account) = account(rest) else {
        found.extend(webhook(text, mark, rest));
        return None;
    };
    let (user, password) = account.split_once(':').unwrap_or((account, ""));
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

fn is_url(byte: u8) -> bool {
    byte.is_ascii_graphic() & (byte != b'"') & (byte != b'\'') & (byte != b'`')
}

/// What stands before the host's `@`. People leave `@`, `/` and `#` in passwords unescaped.
fn account(rest: &str) -> Option<&str> {
    let first = rest.find('@')?;
    let (user, password) = rest[..first].split_once(':').unwrap_or((&rest[..first], ""));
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
    for part in rest[first + 1..].split_inclusive('@') {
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
        && words(value).last().is_some_and(|word| SECRET_NOUNS.has(word))
        && !ends_folded(value, "secret")
        && !is_boast(value);
    value.len() >= 2 && !names_one && !is_placeholder(value) && !is_reference(value)
}

fn webhook(text: &str, mark: Range<usize>, rest: &str) -> Option<Finding> {
    let (host, path) = rest.split_at(memchr::memchr2(b'/', b'\\', rest.as_bytes())?);
    let path =
        if path.starts_with('/') { Cow::from(path) } else { path.replace("\\/", "/").into() };
    let mut rows =
        WEBHOOKS.iter().filter(|(end, lead)| ends_folded(host, end) && path.contains(lead));
    let (end, (_, secret)) = rows.find_map(|(end, lead)| Some((end, path.split_once(lead)?)))?;
    let mut parts = secret.split(['/', '?', '&', '=', '@']).map(|part| leading(part, is_name));
    parts.find(|part| {
        let is_generated = match *end {
            "" => part.len() >= 20 && is_random(part),
            _ => part.len() >= 6 && (is_random(part) || is_mixed(part)),
        };
        is_generated && !is_placeholder(part) && !part.ends_with("0000")
    })?;
    let scheme = trailing(behind(text, mark.start, 5), |byte| b"htps".contains(&byte));
    let address =
        leading(&text[mark.end..], |byte| is_url(byte) && !b"<>()[]{},;|".contains(&byte));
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
    let word = trailing(behind(text, at, 96), is_url);
    if !word.contains([':', '/']) || word.contains("://") {
        return None;
    }
    let program = line_behind(text, at - word.len(), 24);
    let oracle = word.split_once("oracle:thin:").map(|(_, account)| account).or_else(|| {
        ["sqlplus", "expdp", "impdp"].iter().any(|name| program.contains(name)).then_some(word)
    });
    let has_port = after.strip_prefix(':').is_some_and(|port| port.starts_with(char::is_numeric));
    let is_socket = ["tcp", "unix"].contains(&host) && after.starts_with('(');
    let (user, password) = match oracle {
        Some(account) => account.split_once('/')?,
        None => word.split_once(':')?,
    };
    let is_address = host.split('.').count() == 4 && host.split('.').all(is_digits);
    // `image:tag@sha256:…` has the same form.
    let is_server = (has_port || is_address)
        && !host.starts_with("sha")
        && !password.contains(['/', ',', '(', '[']);
    let is_account = user.ends_with(|c: char| c.is_ascii_alphanumeric())
        && !password.starts_with(':')
        && !["sip", "sips", "mailto"].contains(&last_word(user));
    ((oracle.is_some() || is_socket || is_server) && is_account && is_password(password))
        .then(|| Finding::credential("url-password", span(text, password)))
}

fn email(text: &str, at: usize, host: &str, after: &str) -> Option<Finding> {
    let (name, ending) = host.rsplit_once('.')?;
    let is_country = ending.len() == 2 && !FILE_ENDINGS.has(ending) && !has_digit(ending);
    let is_announced = || {
        let before = line_behind(text, at, 48);
        ending.bytes().all(|byte| byte.is_ascii_lowercase())
            && ["mail", "邮箱"].iter().any(|word| before.contains(word))
    };
    let first_label = name.split('.').next()?;
    let is_version = |label: &str| is_digits(label.trim_matches(['v', 'x'])) && label.len() < 3;
    if !(is_country || LONG_DOMAINS.has(ending) || is_announced())
        || name.is_empty()
        || FILE_TYPES.has(ending) && !is_country
        || is_version(first_label)
    {
        return None;
    }
    let window = behind(text, at, 64);
    let is_local = |c: char| (c.is_alphanumeric() && !is_wide(c)) || "._%+-'".contains(c);
    let mut local = &window[window.trim_end_matches(is_local).len()..];
    if text[..at - local.len()].ends_with('\\') {
        local = local.strip_prefix(['n', 'r', 't']).unwrap_or(local);
    }
    if let Some((_, name)) = local
        .split_once('\'')
        .filter(|(head, _)| !["o", "O", "d"].iter().any(|end| head.ends_with(end)))
    {
        local = name;
    }
    let local = local.trim_start_matches(['.', '-', '+', '\'', '_']);
    let start = at - local.len();
    let is_remote_path = after.strip_prefix(':').is_some_and(|path| {
        path.starts_with(['/', '~'])
            || leading(ahead(path, 0, 64), |byte| is_name(byte) || byte == b'/').contains('/')
    });
    let command = line_behind(text, start, 80);
    let mut before =
        command.split([' ', '`', '"', '\'', '$']).rev().filter(|word| !word.is_empty());
    let is_argument =
        |word: &&str| !word.bytes().all(|byte| byte.is_ascii_alphabetic()) && word.is_ascii();
    let program =
        before.find(|word| REMOTE_SHELLS.has(word) || *word == "-C" || !is_argument(word));
    let is_login = program
        .is_some_and(|word| REMOTE_SHELLS.has(word) || word == "to" && command.contains("ssh to"));
    // OpenSSH names its extensions like addresses.
    let is_name_only =
        ["git", "hg", "%s"].contains(&local) || ["openssh.com", "libssh.org"].contains(&host);
    let is_code = after.starts_with('(') || local.is_empty() || local.ends_with(['.', '\'']);
    (!is_remote_path && !is_login && !is_name_only && !is_code)
        .then(|| Finding::personal("email", start..span(text, host).end))
}
