//! What a file's header says: its names, and what happened to it.

use askback_renderer_common::invisible;

const NO_FILE: &str = "/dev/null";

pub struct Header<'a> {
    old: Option<String>,
    new: Option<String>,
    /// In English. The page translates them.
    pub states: Vec<&'static str>,
    /// Each line that says more than the names do, as typed.
    pub notes: Vec<&'a str>,
}

impl<'a> Header<'a> {
    pub fn read(header: &'a str) -> Header<'a> {
        let has = |start| after(header, start).is_some();
        let [old, new] = paths(header);
        let old = if has("new file mode ") { None } else { old };
        let new = if has("deleted file mode ") { None } else { new };
        let states = [
            (old.is_none() && new.is_some(), "New"),
            (old.is_some() && new.is_none(), "Deleted"),
            (has("rename from "), "Renamed"),
            (has("copy from "), "Copied"),
            (has("Binary files ") || has("GIT binary patch"), "Binary"),
        ];
        let states = states.into_iter().filter_map(|(holds, word)| holds.then_some(word)).collect();
        let mut read = Header { old, new, states, notes: Vec::new() };
        read.notes = header.lines().filter(|line| !read.only_names(line)).collect();
        read
    }

    /// The name that a comment gives.
    pub fn path(&self) -> &str {
        self.new.as_deref().or(self.old.as_deref()).unwrap_or_default()
    }

    pub fn title(&self) -> String {
        match (&self.old, &self.new) {
            (Some(old), Some(new)) if old != new => format!("{old} → {new}"),
            _ => self.path().to_owned(),
        }
    }

    fn only_names(&self, line: &str) -> bool {
        let is_known = |typed: &str| {
            let (path, known) = (name(typed), [&self.old, &self.new]);
            let is_ours = |it: &String| *it == path || unprefixed(&path) == Some(it);
            !typed.trim_end().contains('\t')
                && (path == NO_FILE || known.into_iter().flatten().any(is_ours))
        };
        if let Some((old, new)) = line.strip_prefix("diff --git ").and_then(split_paths) {
            return is_known(old) && is_known(new);
        }
        let starts = ["--- ", "+++ ", "rename from ", "rename to ", "copy from ", "copy to "];
        starts.iter().find_map(|start| line.strip_prefix(start)).is_some_and(is_known)
    }
}

/// The rest of the first line that has this start.
fn after<'a>(header: &'a str, start: &str) -> Option<&'a str> {
    header.lines().find_map(|line| line.strip_prefix(start))
}

/// The old and the new one, from the lines that say them most plainly.
fn paths(header: &str) -> [Option<String>; 2] {
    let after = |start| after(header, start);
    if let Some(old) = after("rename from ").or(after("copy from "))
        && let Some(new) = after("rename to ").or(after("copy to "))
    {
        [Some(name(old)), Some(name(new))]
    } else if let Some(new) = after("+++ ") {
        without_prefixes([name(after("--- ").unwrap_or(NO_FILE)), name(new)])
    } else if let Some((old, new)) = after("diff --git ").and_then(split_paths) {
        without_prefixes([name(old), name(new)])
    } else {
        [None, None]
    }
}

/// `a/x y b/x y`. Names may hold spaces, and are usually the same.
fn split_paths(both: &str) -> Option<(&str, &str)> {
    let middle = both.len() / 2;
    let is_halved = both.as_bytes().get(middle) == Some(&b' ');
    let at = if is_halved {
        middle
    } else {
        both.rfind(" \"b/").or(both.rfind(" b/")).or(both.find(' '))?
    };
    Some((&both[..at], &both[at + 1..]))
}

/// Git puts `a/` and `b/`, or other letters, before the two names.
fn without_prefixes([old, new]: [String; 2]) -> [Option<String>; 2] {
    let is_prefixed = |path: &str| path == NO_FILE || unprefixed(path).is_some();
    let strips = is_prefixed(&old) && is_prefixed(&new) && old.get(..2) != new.get(..2);
    [old, new].map(|path| match unprefixed(&path) {
        _ if path == NO_FILE => None,
        Some(bare) if strips => Some(bare.to_owned()),
        _ => Some(path),
    })
}

fn unprefixed(path: &str) -> Option<&str> {
    path.strip_prefix(['a', 'b', 'c', 'i', 'o', 'w'])?.strip_prefix('/')
}

/// A path without the date after it, and without git's quoting of what isn't ASCII.
fn name(typed: &str) -> String {
    let typed = typed.split('\t').next().unwrap_or_default().trim_end();
    let Some(mut rest) = typed.strip_prefix('"').and_then(|it| it.strip_suffix('"')) else {
        return typed.to_owned();
    };
    let mut bytes = Vec::new();
    while let Some((before, escaped)) = rest.split_once('\\') {
        bytes.extend(before.bytes());
        let octal = escaped.get(..3).and_then(|digits| u8::from_str_radix(digits, 8).ok());
        let (byte, length) = match octal.filter(|byte| !byte.is_ascii()) {
            Some(byte) => (byte, 3),
            None if escaped.starts_with(['"', '\\']) => (escaped.as_bytes()[0], 1),
            None => (b'\\', 0),
        };
        bytes.push(byte);
        rest = &escaped[length..];
    }
    bytes.extend(rest.bytes());
    String::from_utf8(bytes).map_or_else(|_| typed.to_owned(), |path| invisible::mark(&path))
}
