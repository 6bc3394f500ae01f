//! Reads the `NAME=value` lines of an env file.
//!
//! Nothing is expanded. The usual libraries substitute `${NAME}` from the real environment, which
//! would let a repository's `.env` have any of the user's keys sent to its own endpoint.

#[derive(Debug, Default)]
pub struct EnvFile {
    /// In file order, with their names in capitals.
    pub entries: Vec<(String, String)>,
    /// Each entry's name as it was written.
    pub written_names: Vec<String>,
    /// The numbers of the lines that are neither an entry, a comment nor blank.
    pub bad_lines: Vec<usize>,
}

impl EnvFile {
    pub fn parse(text: &str) -> EnvFile {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        let mut file = EnvFile::default();
        let (mut rest, mut number) = (text.as_str(), 1);
        while !rest.is_empty() {
            let line = rest.split_inclusive('\n').next().unwrap_or(rest);
            let mut length = line.len();
            if let Some((name, start)) = assignment(line) {
                let (value, used) = value(&rest[start..]);
                file.entries.push((name.to_ascii_uppercase(), value.to_owned()));
                file.written_names.push(name.to_owned());
                length = start + used;
            } else if !line.trim().is_empty() && !line.trim_start().starts_with('#') {
                file.bad_lines.push(number);
            }
            number += rest[..length].matches('\n').count();
            rest = &rest[length..];
        }
        file
    }

    /// The last value given to `name`.
    pub fn get(&self, name: &str) -> Option<&str> {
        self.entries.iter().rev().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }
}

/// The name that `line` sets, and the offset of its value.
fn assignment(line: &str) -> Option<(&str, usize)> {
    let (head, tail) = line.split_once(['=', ':'])?;
    let name = match head.split_whitespace().collect::<Vec<_>>()[..] {
        [name] | ["export", name] => name,
        _ => return None,
    };
    let value = tail.trim_start_matches(|c: char| c != '\n' && c.is_whitespace());
    let is_name = name.chars().all(|c| c.is_ascii_alphanumeric() || "_.-".contains(c));
    if is_name { Some((name, line.len() - value.len())) } else { None }
}

/// The value that opens `text`, and the length up to the next line. Quotes may span lines.
fn value(text: &str) -> (&str, usize) {
    let line_at = |from: usize| text[from..].split_inclusive('\n').next().unwrap_or("");
    if let Some(quote) = text.chars().next().filter(|c| "\"'`".contains(*c))
        && let Some((close, _)) =
            text.match_indices(quote).skip(1).find(|(at, _)| !text[..*at].ends_with('\\'))
    {
        let tail = line_at(close + 1);
        if tail.trim().is_empty() || tail.trim_start().starts_with('#') {
            return (&text[1..close], close + 1 + tail.len());
        }
    }
    let line = line_at(0);
    let comment = line
        .match_indices('#')
        .map(|(at, _)| at)
        .find(|&at| at == 0 || line[..at].ends_with(char::is_whitespace));
    (line[..comment.unwrap_or(line.len())].trim(), line.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_read_as_people_write_them() {
        for (text, expected) in [
            ("A=b", "b"),
            ("  export a = b c  # note\r\n", "b c"),
            ("A: b\rB=c", "b"),
            ("A=\"b # c\" # note", "b # c"),
            ("A='b\r\nc'\r\n", "b\nc"),
            ("A=b#c", "b#c"),
            ("A= # note", ""),
            ("A=${HOME}$PATH", "${HOME}$PATH"),
            ("A=C:\\new\\dir", "C:\\new\\dir"),
            ("A=first\nA=last", "last"),
            ("B=it's\nA=b\nC='d'", "b"),
            ("B=\"open\nA=b\nC=\"d\"", "b"),
            ("A=b\nB=\"one\nA=inside\n\"", "b"),
        ] {
            assert_eq!(EnvFile::parse(text).get("A"), Some(expected), "{text:?}");
        }
    }

    #[test]
    fn a_bad_line_costs_only_itself() {
        let file = EnvFile::parse("B='x\ny'\nnot an entry\n# note\n\nA=b\n");
        assert_eq!((file.get("A"), &file.bad_lines[..]), (Some("b"), &[3][..]));
    }
}
