//! Decides whether a model's text is an edit of the draft, with nothing lost.
//!
//! It sees no meaning: an edit that drops a "not", or swaps two numbers, passes.

mod literals;
mod numbers;
#[cfg(test)]
mod tests;
mod wording;

use std::fmt;

use self::literals::Kind;

/// One thing that is wrong with an edit. Its texts are the draft's or the model's, so they go to
/// no log.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Damage {
    Lost(Kind, String),
    Added(Kind, String),
    /// A sentence of which next to nothing is left.
    LostPassage(String),
    TooShort,
    TooLong,
    /// An answer, a refusal or a translation.
    NotAnEdit,
    /// A long block has no single place to return to.
    MisplacedBlock,
}

/// All that is wrong with `edit`, the gravest first.
pub fn damage(draft: &str, edit: &str) -> Vec<Damage> {
    if draft == edit {
        return Vec::new();
    }
    let mut found = Vec::from_iter(wording::damage(draft, edit));
    found.extend(literals::damage(draft, edit));
    found.extend(numbers::damage(draft, edit));
    found
}

/// The first few of `damage`, on one line, as what the edit did.
pub fn describe(damage: &[Damage]) -> String {
    const MOST: usize = 6;
    let mut clauses: Vec<String> = Vec::new();
    for clause in damage.iter().map(Damage::to_string) {
        if clauses.len() == MOST {
            clauses.push("and more".to_owned());
            break;
        }
        if !clauses.contains(&clause) {
            clauses.push(clause);
        }
    }
    clauses.join("; ")
}

impl fmt::Display for Damage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Damage::Lost(kind, text) => write!(f, "lost or changed {}", name(*kind, text)),
            Damage::Added(kind, text) => write!(f, "added {}", name(*kind, text)),
            Damage::LostPassage(text) => write!(f, "lost the passage {}", quote(text)),
            Damage::TooShort => f.write_str("was too short, with much of the text lost"),
            Damage::TooLong => f.write_str("was far too long"),
            Damage::NotAnEdit => f.write_str("answered or replaced the text, and lost its wording"),
            Damage::MisplacedBlock => f.write_str("misplaced a long code block or log"),
        }
    }
}

fn name(kind: Kind, text: &str) -> String {
    let noun = match kind {
        // The author has never seen these placeholders.
        Kind::Folded => return "a long code block or log".to_owned(),
        Kind::Private => return "the placeholder of a private value".to_owned(),
        Kind::Block => "code block",
        Kind::Code => "code",
        Kind::Url => "URL",
        Kind::Path => "path",
        Kind::Name => "name",
        Kind::Number => "number",
        Kind::Mask | Kind::Placeholder => "placeholder",
    };
    format!("the {noun} {}", quote(text))
}

/// Masking comes first, since a cut could split a secret that the model wrote.
fn quote(text: &str) -> String {
    const MOST_CHARS: usize = 80;
    let line = Vec::from_iter(text.split_whitespace().take(MOST_CHARS)).join(" ");
    let line = askback_redact::redact(&line, &[]);
    match line.char_indices().nth(MOST_CHARS) {
        Some((end, _)) => format!("\"{}…\"", &line[..end]),
        None => format!("\"{line}\""),
    }
}

/// Whether `c` is of a script that puts no spaces between its words.
pub fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{eff}' | '\u{3040}'..='\u{9fff}' | '\u{20000}'..='\u{3ffff}')
}
