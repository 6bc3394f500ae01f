//! What an edit must copy exactly: code, links, paths, names and placeholders.

use std::collections::{HashMap, HashSet};

use askback_redact::MASK;

use super::{Damage, is_unspaced};
use crate::cleaner::blocks::{self, Look};
use crate::cleaner::stand_ins::{BLOCK, PRIVATE, mentions};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Block,
    Code,
    Url,
    Path,
    /// An identifier or a flag.
    Name,
    Number,
    /// The author's own, such as `${HOME}`.
    Placeholder,
    Mask,
    Private,
    Folded,
}

/// With one slash and no other mark, "src/auth" is a path and "read/write" is not.
const FOLDERS: &str = "api app apps assets bin build cmd components config crates dist doc docs \
    etc examples feature frontend backend internal lib origin packages pages pkg public scripts \
    server src static target test tests tmp tools usr utils var vendor web";
/// Without a list, each missing space after a full stop would make a file name.
const EXTENSIONS: &str = "bat c cc cfg cjs com conf cpp cs css csv dart db dev docx env exe gif go \
    gradle gz h hpp html ini io ipynb java jpeg jpg js json jsonl jsx kt lock log lua md mjs mod net \
    org pdf pem php png pptx proto ps1 py rb rs scss sh sql svelte svg swift tar tf toml ts tsv tsx \
    txt vue wasm xlsx xml yaml yml zip";
/// These look like files, and an edit may give them their capitals.
const PRODUCTS: &str = "node.js next.js nuxt.js vue.js react.js three.js express.js asp.net .net";

pub fn damage(draft: &str, edit: &str) -> Vec<Damage> {
    let mut found = code_damage(draft, edit);
    let (before, after) = (literals(draft), literals(edit));
    let (had, has) = (counts(&before), counts(&after));
    for literal @ &(kind, text) in &before {
        let is_counted =
            matches!(kind, Kind::Placeholder | Kind::Mask | Kind::Private | Kind::Folded);
        // An edit may say once what the draft said twice, but each placeholder is a value.
        let least = if is_counted { had[literal] } else { 1 };
        if has.get(literal).copied().unwrap_or(0) < least {
            found.push(Damage::Lost(kind, text.to_owned()));
        }
    }
    for literal @ &(kind, text) in &after {
        let is_added = match kind {
            Kind::Mask | Kind::Private | Kind::Folded => has.get(literal) > had.get(literal),
            Kind::Url => !had.contains_key(literal),
            _ => false,
        };
        if is_added {
            found.push(Damage::Added(kind, text.to_owned()));
        }
    }
    found
}

fn counts<'a>(literals: &[(Kind, &'a str)]) -> HashMap<(Kind, &'a str), usize> {
    let mut counts = HashMap::new();
    for literal in literals {
        *counts.entry(*literal).or_default() += 1;
    }
    counts
}

/// Code may move between a span and a block, and bare code may gain a fence.
fn code_damage(draft: &str, edit: &str) -> Vec<Damage> {
    let (before, after) = (code(draft), code(edit));
    let kept: HashSet<&str> = after.iter().map(|(_, code)| &**code).collect();
    let lost = before.iter().filter(|(_, code)| !kept.contains(&**code));
    let mut found = Vec::from_iter(lost.map(|(kind, code)| Damage::Lost(*kind, code.clone())));

    let lines: HashSet<&str> = edit.lines().map(|line| line.trim().trim_matches('`')).collect();
    for block in blocks::find(draft).into_iter().filter(|block| block.fenced.is_none()) {
        // The first line may open with the author's words.
        let rest = draft[block.range].lines().skip(1).map(str::trim);
        let mut certain = rest.filter(|line| blocks::look(line) == Look::Certain);
        let lost = certain.find(|line| {
            line.contains(char::is_alphanumeric) && !lines.contains(line.trim_matches('`'))
        });
        found.extend(lost.map(|line| Damage::Lost(Kind::Code, line.to_owned())));
    }

    if found.is_empty() {
        let known: HashSet<&str> = words(draft).collect();
        let is_new = |code: &str| words(code).any(|word| !known.contains(word));
        let added = after.iter().filter(|(kind, code)| *kind == Kind::Block && is_new(code));
        found.extend(added.map(|(kind, code)| Damage::Added(*kind, code.clone())));
    }
    found
}

/// The fenced blocks and the inline code.
fn code(text: &str) -> Vec<(Kind, String)> {
    let (mut found, mut done) = (Vec::new(), 0);
    for block in blocks::fenced(text) {
        found.extend(text[done..block.range.start].lines().flat_map(spans));
        found.extend(block.fenced.map(|body| (Kind::Block, unindented(&text[body]))));
        done = block.range.end;
    }
    found.extend(text[done..].lines().flat_map(spans));
    found.retain(|(_, code)| !code.is_empty());
    found
}

fn spans(line: &str) -> Vec<(Kind, String)> {
    let (mut found, mut opening, mut at) = (Vec::new(), None, 0);
    while let Some(offset) = line[at..].find('`') {
        let start = at + offset;
        at = line.len() - line[start..].trim_start_matches('`').len();
        // Some keyboards make it easier to type don`t than don't.
        let is_apostrophe = line[..start].ends_with(|c: char| c.is_ascii_alphabetic())
            && is_in("s t m d re ve ll", first_word(&line[at..]));
        match opening {
            None if is_apostrophe => {}
            None => opening = Some(start..at),
            Some(ref ticks) if ticks.len() == at - start => {
                found.push((Kind::Code, line[ticks.end..start].trim().to_owned()));
                opening = None;
            }
            Some(_) => {}
        }
    }
    found
}

/// A block that moves into a list is indented as a whole.
fn unindented(code: &str) -> String {
    let lines = Vec::from_iter(code.lines().map(str::trim_end));
    let indents = lines.iter().filter(|line| !line.is_empty());
    let indent = indents.map(|line| line.len() - line.trim_start_matches(' ').len()).min();
    let lines = lines.iter().map(|line| line.get(indent.unwrap_or(0)..).unwrap_or_default());
    Vec::from_iter(lines).join("\n").trim_matches('\n').to_owned()
}

/// All but the code and the numbers. Backticks round any of them change nothing.
fn literals(text: &str) -> Vec<(Kind, &str)> {
    let mut found = Vec::from_iter(text.matches(MASK).map(|mask| (Kind::Mask, mask)));
    found.extend(mentions(text, PRIVATE).map(|it| (Kind::Private, it)));
    found.extend(mentions(text, BLOCK).map(|it| (Kind::Folded, it)));
    found.extend(text.match_indices(['{', '$', '<']).filter_map(|(at, _)| placeholder(text, at)));
    let mut rest = text;
    loop {
        let (before, url, after) = split_at_url(rest);
        found.extend(tokens(before).filter_map(path_or_flag));
        let names = words(before).filter(|word| is_identifier(word) && stand_in(word).is_none());
        found.extend(names.map(|name| (Kind::Name, name)));
        if url.is_empty() {
            return found;
        }
        found.push((Kind::Url, url));
        rest = after;
    }
}

fn stand_in(word: &str) -> Option<Kind> {
    let names = [(PRIVATE, Kind::Private), (BLOCK, Kind::Folded)];
    let is_named = |name| mentions(word, name).next() == Some(word);
    names.into_iter().find(|(name, _)| is_named(name)).map(|(_, kind)| kind)
}

/// `{{name}}`, `${NAME}`, `{name}`, `<name>` or `$NAME`, if one starts `at`.
fn placeholder(text: &str, at: usize) -> Option<(Kind, &str)> {
    let rest = &text[at..];
    let (open, close) = [("{{", "}}"), ("${", "}"), ("{", "}"), ("<", ">"), ("$", "")]
        .into_iter()
        .find(|(open, _)| rest.starts_with(open))?;
    let is_inside = |c: char| match open {
        "$" => c.is_ascii_uppercase() || c == '_',
        "{{" => c.is_alphanumeric() || "_-. ".contains(c),
        _ => c.is_alphanumeric() || "_-.".contains(c),
    };
    let after = rest[open.len()..].trim_start_matches(is_inside);
    let name = &rest[open.len()..rest.len() - after.len()];
    let is_inner = open == "{" && text[..at].ends_with(['{', '$']) && stand_in(name).is_none();
    if name.is_empty() || is_inner || !after.starts_with(close) {
        return None;
    }
    let kind = stand_in(name).unwrap_or(Kind::Placeholder);
    Some((kind, &rest[..open.len() + name.len() + close.len()]))
}

/// What is before the first URL, the URL, and what is after it.
fn split_at_url(text: &str) -> (&str, &str, &str) {
    let Some(mark) = text.find("://") else { return (text, "", "") };
    let start = text[..mark].trim_end_matches(|c: char| c.is_ascii_alphabetic()).len();
    let (mut end, mut depth) = (text.len(), 0);
    for (at, c) in text[mark..].char_indices() {
        match c {
            '(' | '[' => depth += 1,
            ')' | ']' if depth > 0 => depth -= 1,
            _ if c.is_ascii_graphic() && !")]<>\"`".contains(c) => {}
            _ if c.is_alphanumeric() && !is_unspaced(c) => {}
            _ => {
                end = mark + at;
                break;
            }
        }
    }
    let url = text[start..end].trim_end_matches(['.', ',', ';', ':', '!', '?', '\'', '*']);
    (&text[..start], url, &text[end..])
}

/// The runs that could be paths. Chinese touches a path on both sides, so it is part of one only
/// between a slash and another slash or an extension.
fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let is_part = |c: char| (c.is_alphanumeric() && !is_unspaced(c)) || "_-./\\~@".contains(c);
    let mut rest = text;
    let runs = std::iter::from_fn(move || {
        let run = &rest[rest.find(is_part)?..];
        rest = run.trim_start_matches(is_part);
        while run[..run.len() - rest.len()].ends_with(['/', '\\']) {
            let after = rest.trim_start_matches(is_unspaced);
            let extension = after.strip_prefix('.').map(first_word);
            if !after.starts_with(['/', '\\']) && !extension.is_some_and(|it| is_in(EXTENSIONS, it))
            {
                break;
            }
            rest = after.trim_start_matches(is_part);
        }
        Some(&run[..run.len() - rest.len()])
    });
    runs.flat_map(|run| run.split("...")).map(|token| token.trim_end_matches(['.', '-']))
}

fn path_or_flag(token: &str) -> Option<(Kind, &str)> {
    if !token.contains(char::is_alphabetic) || is_in(PRODUCTS, &token.to_ascii_lowercase()) {
        return None;
    }
    if token.starts_with("--") {
        return Some((Kind::Name, token));
    }
    let token = token.trim_start_matches('-');
    let is_file = token.rsplit_once('.').is_some_and(|(stem, extension)| {
        is_in(EXTENSIONS, extension) || (stem.is_empty() && extension.len() > 2)
    });
    let is_path = token.split_once(['/', '\\']).is_some_and(|(first, rest)| {
        first.is_empty()
            || is_in(FOLDERS, first)
            || rest.contains(['/', '\\'])
            || token.contains(['.', '_', '~', '\\'])
            || (rest.is_empty() && first.len() > 1)
    });
    (is_file || is_path).then_some((Kind::Path, token))
}

/// `snake_case` or `camelCase`.
fn is_identifier(word: &str) -> bool {
    let is_hump = |bytes: &[u8]| {
        matches!(bytes, [b'a'..=b'z', b'a'..=b'z', b'A'..=b'Z', b'a'..=b'z' | b'A'..=b'Z'])
    };
    word.trim_matches('_').contains('_') || word.as_bytes().windows(4).any(is_hump)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

fn first_word(text: &str) -> &str {
    &text[..text.bytes().take_while(u8::is_ascii_alphanumeric).count()]
}

fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|item| item == word)
}
