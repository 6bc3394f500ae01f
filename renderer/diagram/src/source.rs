//! Splits a diagram into its kind and its statements, and keeps the list of what won't be drawn.

use askback_renderer_common::diagram::Refusal;

use crate::label;

pub struct Source<'a> {
    pub kind: &'a str,
    /// None is blank. What follows the kind on its line is the first.
    pub lines: Vec<Line<'a>>,
    pub omitted: Omitted,
}

#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub number: usize,
    pub indent: usize,
    pub text: &'a str,
}

impl Line<'_> {
    pub fn unreadable(&self) -> Refusal {
        Refusal::Unreadable(self.text.chars().take(60).collect())
    }
}

/// What a kind's own drawing doesn't show.
#[derive(Default)]
pub struct Omitted {
    /// It is drawn above the rest.
    pub title: Option<String>,
    parts: Vec<(usize, String)>,
    /// Short names that aren't shown, and how many words they have in all.
    names: Vec<String>,
    name_words: usize,
}

impl Omitted {
    pub fn add(&mut self, line: usize, text: &str) {
        self.parts.push((line, text.trim().to_owned()));
    }

    pub fn line(&mut self, line: &Line) {
        self.add(line.number, line.text);
    }

    /// A name for which the picture shows `shown`. A short one is only syntax, but a long one could
    /// be a message, and so could many short ones.
    pub fn name(&mut self, line: usize, name: &str, shown: &str) {
        let shown = shown.to_lowercase();
        let unseen = words(name).into_iter().filter(|word| !shown.contains(word));
        let unseen = Vec::from_iter(unseen.filter(|word| word.parse::<u16>().is_err()));
        if unseen.len() >= 3 || unseen.concat().len() > 16 {
            return self.add(line, name);
        }
        // Chinese has a word in every two characters.
        let count = |word: &String| {
            if word.is_ascii() { usize::from(word.len() > 3) } else { word.chars().count() / 2 }
        };
        let count: usize = unseen.iter().map(count).sum();
        if count > 0 && !self.names.iter().any(|known| known == name) {
            self.names.push(name.to_owned());
            self.name_words += if name.is_ascii() && unseen.len() == 1 { count } else { 2 * count };
        }
    }

    /// Takes `line` if it is a title, or one of the statements that no kind draws.
    pub fn takes(&mut self, line: &Line) -> bool {
        let title = after(line.text, "title").or(line.text.strip_prefix("title:"));
        let is_link = |rest: &str| rest.starts_with(['-', '=', '|', '}', '<', '&']);
        match title.filter(|title| !title.is_empty() && !is_link(title)) {
            Some(title) if self.title.is_none() => self.title = Some(label::read(title)),
            Some(_) => self.line(line),
            None if line.text.starts_with("accTitle") => self.line(line),
            None => return false,
        }
        true
    }

    pub fn into_list(mut self) -> Vec<String> {
        if self.name_words >= 4 {
            self.parts.push((usize::MAX, self.names.join(" ")));
        }
        self.parts.sort_by_key(|(line, _)| *line);
        self.parts.dedup();
        self.parts.into_iter().map(|(_, text)| text).collect()
    }
}

/// The words of `snake_case` or `camelCase`, in lower case.
fn words(name: &str) -> Vec<String> {
    let (mut spaced, mut previous) = (String::new(), ' ');
    for character in name.chars() {
        if previous.is_lowercase() && character.is_uppercase() {
            spaced.push(' ');
        }
        spaced.push(if character.is_alphanumeric() { character } else { ' ' });
        previous = character;
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}

pub fn read(mermaid: &str) -> Result<Source<'_>, Refusal> {
    let (mut lines, mut omitted) = (Vec::new(), Omitted::default());
    // What ends the front matter, directive or description that is open.
    let (mut closer, mut top_level) = (None, 0);
    for (number, typed) in mermaid.lines().enumerate() {
        let indent = typed.len() - typed.trim_start().len();
        let line = Line { number, indent, text: typed.trim() };
        match (closer, line.text) {
            (_, "") => {}
            (None, "---") if lines.is_empty() => (closer, top_level) = (Some("---"), indent),
            (Some("---"), "---") => closer = None,
            (Some("---"), _) if indent == top_level && omitted.takes(&line) => {}
            (Some(end), text) => {
                omitted.line(&line);
                if end != "---" && text.contains(end) {
                    closer = None;
                }
            }
            (None, text) if text.starts_with("%%{") || text.starts_with("accDescr") => {
                omitted.line(&line);
                let end = if text.starts_with('%') { "%%" } else { "}" };
                if text.split_once('{').is_some_and(|(_, rest)| !rest.contains(end)) {
                    closer = Some(end);
                }
            }
            (None, text) => {
                let (text, comment) = text.split_at(comment_start(text));
                if !comment.trim_matches(['%', '-', '=', ' ']).is_empty() {
                    omitted.add(number, comment);
                }
                if !text.is_empty() {
                    lines.push(Line { text: text.trim_end(), ..line });
                }
            }
        }
    }
    let first = lines.first_mut().ok_or(Refusal::Empty)?;
    let (kind, rest) = first.text.split_once([' ', '\t', ';', ':']).unwrap_or((first.text, ""));
    first.text = rest.trim();
    lines.retain(|line| !line.text.is_empty());
    Ok(Source { kind, lines, omitted })
}

fn comment_start(text: &str) -> usize {
    let (mut is_quoted, mut depth, mut previous) = (false, 0, ' ');
    for (at, character) in text.char_indices() {
        let is_free = !is_quoted && depth <= 0 && " \t;".contains(previous);
        match character {
            '"' => is_quoted = !is_quoted,
            '[' | '(' if !is_quoted => depth += 1,
            ']' | ')' if !is_quoted => depth -= 1,
            '%' if is_free && text[at..].starts_with("%%") => return at,
            _ => {}
        }
        previous = character;
    }
    text.len()
}

/// What follows `keyword`, if that is the first word of `text` in any case.
pub fn after<'a>(text: &'a str, keyword: &str) -> Option<&'a str> {
    let (word, rest) = text.split_at_checked(keyword.len())?;
    let is_whole = rest.is_empty() || rest.starts_with(char::is_whitespace);
    (is_whole && word.eq_ignore_ascii_case(keyword)).then(|| rest.trim())
}

/// The first word, and the rest.
pub fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim()))
}

/// Splits at the first `separator` that is not between double quotes.
pub fn split_unquoted<'a>(text: &'a str, separator: &str) -> Option<(&'a str, &'a str)> {
    let mut is_quoted = false;
    let (at, _) = text.char_indices().find(|&(at, character)| {
        is_quoted ^= character == '"';
        !is_quoted && text[at..].starts_with(separator)
    })?;
    Some((text[..at].trim(), text[at + separator.len()..].trim()))
}

pub fn unquoted(text: &str) -> &str {
    let text = text.trim();
    text.strip_prefix('"').and_then(|text| text.strip_suffix('"')).unwrap_or(text)
}
