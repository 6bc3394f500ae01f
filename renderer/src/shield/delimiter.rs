//! Decides whether a run of `*`, `_` or `~` is emphasis, or part of a name, a sum or a path.

use super::{LineSoFar, Place, command, run_length};

pub(super) enum Reading {
    Literal,
    /// Left to CommonMark.
    Markup,
    /// Emphasis that CommonMark would miss, because it expects a space beside punctuation and
    /// Chinese, Japanese and Korean put none there.
    MustOpen,
    MustClose,
}

/// What stands between two names, as in `_id to id_`.
const CONNECTORS: [&str; 8] = ["to", "into", "and", "or", "as", "vs", "with", "for"];
/// What stands before a pointer's asterisk.
const TYPES: [&str; 8] = ["void", "char", "int", "long", "float", "double", "unsigned", "size_t"];

/// The emphasis that is open in this paragraph, for each mark: bit 0 single, bit 1 double.
#[derive(Default)]
pub(super) struct Emphasis([u8; 3]);

impl Emphasis {
    pub(super) fn is_open(&self, mark: char) -> bool {
        "*_~".find(mark).is_some_and(|index| self.0[index] != 0)
    }

    /// The length and the meaning of the run that `place` is at.
    pub(super) fn read(&mut self, place: &Place, seen: &mut LineSoFar) -> (usize, Reading) {
        if let Some(length) = dunder_length(place) {
            return (length, Reading::Literal);
        }
        let run = Run::at(place);
        if run.starts_schedule() || run.starts_name() {
            return (run.length, Reading::Literal);
        }
        let open = &mut self.0["*_~".find(run.mark).unwrap_or_default()];
        let bits = run.length.min(3) as u8;
        let closes = *open & bits != 0 && !run.previous.is_whitespace();

        let reading = if run.is_never_emphasis()
            || !closes && (run.cannot_open(seen) || run.is_in_code())
        {
            seen.pattern_end = place.word.end;
            Reading::Literal
        } else if run.mark == '_' && run.previous.is_alphanumeric() && run.next.is_alphanumeric() {
            Reading::Markup
        } else if closes {
            *open &= !bits;
            seen.emphasis_end = Some(place.before.len() + run.length);
            if run.lacks_space(run.previous, run.next) {
                Reading::MustClose
            } else {
                Reading::Markup
            }
        } else {
            *open |= if run.surely_opens() { bits } else { 0 };
            if run.lacks_space(run.next, run.previous) {
                Reading::MustOpen
            } else {
                Reading::Markup
            }
        };
        (run.length, reading)
    }
}

/// One identifier between double underscores, such as `__init__`. `__Warning__` is a word.
fn dunder_length(Place { before, rest, .. }: &Place) -> Option<usize> {
    let is_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
    if !rest.starts_with("__") || before.ends_with(is_name) {
        return None;
    }
    let length = rest.find(|c| !is_name(c)).unwrap_or(rest.len());
    let name = rest[2..length].strip_suffix("__")?;
    let is_one_name =
        name.starts_with(char::is_alphabetic) && !name.ends_with('_') && !name.contains("__");
    let is_capitalised =
        name.starts_with(char::is_uppercase) && name.chars().skip(1).all(char::is_lowercase);
    (is_one_name && !is_capitalised).then_some(length)
}

/// Whether every asterisk in `word` stands between operands, as in `rows*cols` or `w*h*d`. A pair
/// of them after a mere prefix, as in `un*believ*able`, is emphasis.
pub(super) fn is_product(word: &str) -> bool {
    let operands: Vec<_> = word.split("**").flat_map(|part| part.split('*')).collect();
    let is_short = |operand: &&str| {
        let name = operand.trim_matches(|c: char| !c.is_ascii_alphanumeric());
        name.len() == 1 || name.contains(|c: char| !c.is_ascii_alphabetic())
    };
    operands
        .windows(2)
        .all(|pair| pair[0].ends_with(ends_operand) && pair[1].starts_with(starts_operand))
        && (operands.len() != 3 || operands[0].len() > 3 || operands.iter().any(is_short))
}

struct Run<'a> {
    mark: char,
    length: usize,
    /// The characters beside it. The ends of the line count as spaces.
    previous: char,
    next: char,
    after: &'a str,
    place: &'a Place<'a>,
}

impl<'a> Run<'a> {
    fn at(place: &'a Place<'a>) -> Self {
        let mark = char::from(place.rest.as_bytes()[0]);
        let length = run_length(place.rest, mark);
        let after = &place.rest[length..];
        let previous = place.before.chars().next_back().unwrap_or(' ');
        Run { mark, length, previous, next: after.chars().next().unwrap_or(' '), after, place }
    }

    /// `* * * * * job` is a line of a crontab, not five bullets.
    fn starts_schedule(&self) -> bool {
        let is_field = |(position, field): &(usize, &str)| {
            let names_days = |byte: u8| *position >= 2 && byte.is_ascii_uppercase();
            !field.contains("**")
                && field
                    .bytes()
                    .all(|b| b.is_ascii_digit() || b"*/,-?".contains(&b) || names_days(b))
        };
        self.mark == '*'
            && self.length == 1
            && self.next == ' '
            && self.place.before.bytes().rev().all(|byte| b" \t>-".contains(&byte))
            && self.after.split_whitespace().take(4).enumerate().filter(is_field).count() == 4
    }

    /// In `Rename _id to id_` each underscore is part of a name. They are taken for that in a short
    /// phrase that joins its last word on, or where another name has an underscore too.
    fn starts_name(&self) -> bool {
        let is_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
        if self.mark != '_'
            || self.length != 1
            || is_name(self.previous)
            || !self.next.is_ascii_lowercase()
        {
            return false;
        }
        let near = &self.after[..self.after.floor_char_boundary(200)];
        let words = Vec::from_iter(near.split(|c| !is_name(c)).filter(|word| !word.is_empty()));
        let Some(end) = words.iter().position(|word| word.ends_with('_')) else { return false };
        let [first, ref between @ .., last] = words[..=end] else { return false };
        let last = last.trim_matches('_');
        let is_joined = between.last().is_some_and(|word| CONNECTORS.contains(word));
        is_joined && (between.len() <= 2 || first == last)
            || first.contains('_')
            || last.contains('_')
    }

    /// A shell's pattern or variable, or a pointer's type.
    fn is_in_code(&self) -> bool {
        let &Run { mark, length, previous, next, after, place } = self;
        let near = &after[..after.floor_char_boundary(200)];
        let before =
            &place.before[place.before.ceil_char_boundary(place.before.len().saturating_sub(12))..];
        let follows_type =
            before.trim_end().rsplit([' ', '(']).next().is_some_and(|it| TYPES.contains(&it));
        match mark {
            '*' if length == 1 => {
                command::ends(place.before)
                    || ["const ", "mut "].iter().any(|word| after.starts_with(word))
                    || next == '_' && !near.contains("_*")
                    || follows_type && previous != ' '
            }
            '*' => follows_type && !near.contains(&"*".repeat(length)),
            _ => false,
        }
    }

    fn is_never_emphasis(&self) -> bool {
        let &Run { mark, length, previous, next, .. } = self;
        let between_digits = previous.is_ascii_digit() && next.is_ascii_digit();
        match mark {
            '~' => length == 1 || between_digits,
            // `$_` and `${a}_${b}`.
            '_' => previous == '$' || "})".contains(previous) && next == '$',
            '*' => {
                let is_quoted =
                    [('(', ')'), ('[', ']'), ('"', '"'), ('\'', '\'')].contains(&(previous, next));
                between_digits
                    || length == 1 && is_quoted
                    || is_slash(previous) && (is_slash(next) || self.precedes_extension())
                    || length == 1 && self.place.word.is_product && self.is_between_operands()
            }
            _ => false,
        }
    }

    /// True of a run in a sum or a path, unless it closes emphasis as in `**src/**`.
    fn cannot_open(&self, seen: &LineSoFar) -> bool {
        let &Run { mark, length, previous, next, place, .. } = self;
        // `*yes*/*no*` is two words.
        let follows_slash = (previous == '/' || previous == '\\' && place.word.is_path)
            && seen.emphasis_end != Some(place.before.len() - 1);
        let continues_pattern =
            seen.pattern_end == place.word.end && previous.is_ascii_alphanumeric();
        let by_digit = previous.is_ascii_digit() || next.is_ascii_digit();
        match (mark, length) {
            ('~', _) => false,
            ('_', _) => {
                follows_slash || continues_pattern || previous == '.' && next.is_alphanumeric()
            }
            ('*', 1) => {
                let ends_prefix =
                    matches!(previous, '.' | '_') || previous == '-' && !next.is_alphabetic();
                follows_slash
                    || continues_pattern
                    || self.precedes_extension()
                    || ends_prefix
                        && !["*_", "_*"].iter().any(|start| place.word.text.starts_with(start))
                    || previous.is_ascii_alphanumeric() && "/_-".contains(next)
                    || by_digit && self.is_between_operands()
            }
            _ => follows_slash && !next.is_alphanumeric() || place.word.is_product,
        }
    }

    /// `**/build` and `*_test.go` can open emphasis, but are more likely patterns.
    fn surely_opens(&self) -> bool {
        let starts_pattern = self.next == '/' || self.length == 1 && self.next == '_';
        let ends_name = self.mark == '_' && self.previous.is_alphanumeric();
        !self.next.is_whitespace() && !ends_name && (!starts_pattern || self.mark != '*')
    }

    fn precedes_extension(&self) -> bool {
        let starts_extension = |c: char| c.is_ascii_alphanumeric() || c == '*' || c == '{';
        self.after.strip_prefix('.').is_some_and(|rest| rest.starts_with(starts_extension))
    }

    fn is_between_operands(&self) -> bool {
        ends_operand(self.previous) && starts_operand(self.next)
    }

    /// Whether the run has punctuation on its inner side and a letter on the other, in CJK text.
    fn lacks_space(&self, inner: char, outer: char) -> bool {
        let is_punctuation = !inner.is_alphanumeric() && !inner.is_whitespace();
        self.mark != '_'
            && is_punctuation
            && outer.is_alphanumeric()
            && (is_cjk(inner) || is_cjk(outer))
    }
}

fn is_slash(character: char) -> bool {
    matches!(character, '/' | '\\')
}

fn starts_operand(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '('
}

fn ends_operand(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, ')' | ']')
}

fn is_cjk(character: char) -> bool {
    matches!(character, '“' | '”' | '…' | '\u{2E80}'..='\u{D7FF}' | '\u{F900}'..='\u{FAFF}')
        || matches!(character, '\u{FE30}'..='\u{FE6F}' | '\u{FF00}'..='\u{FFEF}' | '\u{20000}'..='\u{3FFFF}')
}
