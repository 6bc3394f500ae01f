//! Tells a formula from a price, a shell variable, a pattern or an escaped bracket.

use crate::tree::Element;

/// How far the closing delimiter is looked for.
const REACH: usize = 8192;

const DELIMITERS: [(&str, &str); 4] = [("$$", "$$"), ("$", "$"), ("\\(", "\\)"), ("\\[", "\\]")];
const BEGIN: &str = "\\begin{";

/// Short words that formulas have without a backslash.
const NOTATION: [&str; 13] =
    ["log", "ln", "sin", "cos", "tan", "exp", "max", "min", "dx", "dy", "dt", "du", "dv"];
/// What follows `$$` where that quotes the body of a database's function.
const SQL: [&str; 7] = ["SELECT", "BEGIN", "DECLARE", "INSERT", "UPDATE", "DELETE", "RETURN"];

/// What may be a formula, and what stands around it.
struct Candidate<'a> {
    /// The line up to its opening delimiter.
    before: &'a str,
    tex: &'a str,
    after: &'a str,
    /// Nothing but the markers of lists and quotations shares its lines.
    is_alone: bool,
}

/// The length of the formula that `text` starts with, delimiters included. `before` is the line up
/// to it, which starts with `markers`.
pub fn length(before: &str, markers: &str, text: &str) -> Option<usize> {
    if !text.starts_with(['$', '\\']) || before.ends_with(['\\', '$']) {
        return None;
    }
    let text = &text[..text.floor_char_boundary(REACH)];
    let starts_line = before.len() == markers.len();
    if text.starts_with(BEGIN) {
        return if starts_line { environment_length(text) } else { None };
    }
    let &(opening, closing) = DELIMITERS.iter().find(|(opening, _)| text.starts_with(opening))?;
    let (tex, after) = split_at_closing(&text[opening.len()..], opening, closing)?;
    let ends_line = after.trim_start_matches(' ').chars().next().is_none_or(|next| next == '\n');
    let candidate = Candidate { before, tex, after, is_alone: starts_line && ends_line };
    let fits = match opening {
        _ if tex.trim().is_empty() || candidate.crosses_cells() => false,
        "$" => !tex.contains('\n') && candidate.fits_dollars(),
        "\\(" => !tex.contains('\n') && candidate.fits_parentheses(),
        "$$" => candidate.fits_its_lines() && candidate.fits_double_dollars(),
        _ => candidate.fits_its_lines() && candidate.fits_brackets(),
    };
    fits.then_some(text.len() - after.len())
}

/// `typed` is shown until a guest has typeset it, and is what copying gives.
pub fn element(typed: String, is_fence: bool) -> Element {
    let is_display = is_fence || ["$$", "\\[", BEGIN].iter().any(|start| typed.starts_with(start));
    let class = if is_display { "maths display" } else { "maths" };
    Element::span(class).with("data-typed", typed.clone()).with_text(typed)
}

/// What stands between the delimiters, if it has any.
pub fn tex(typed: &str) -> &str {
    let inside = |(opening, closing)| typed.trim().strip_prefix(opening)?.strip_suffix(closing);
    DELIMITERS.into_iter().find_map(inside).unwrap_or(typed)
}

fn environment_length(text: &str) -> Option<usize> {
    let (name, _) = text[BEGIN.len()..].split_once('}')?;
    let closing = format!("\\end{{{name}}}");
    let (_, after) = split_at_closing(&text[1..], &text[..BEGIN.len() + name.len() + 1], &closing)?;
    Some(text.len() - after.len())
}

/// The TeX and what follows its closing delimiter. A formula holds no other opening one, and doesn't
/// reach into code or an HTML element.
fn split_at_closing<'a>(text: &'a str, opening: &str, closing: &str) -> Option<(&'a str, &'a str)> {
    let mut at = 0;
    loop {
        at += text[at..].find(['\\', '$', '`', '~', '<'])?;
        let rest = &text[at..];
        if let Some(after) = rest.strip_prefix(closing) {
            return Some((&text[..at], after));
        }
        if [opening, "`", "~~~", "</", "<br>"].iter().any(|end| rest.starts_with(end)) {
            return None;
        }
        at += if rest.starts_with("\\\\") || rest.starts_with("\\$") { 2 } else { 1 };
    }
}

fn is_letter_or_digit(character: char) -> bool {
    character.is_ascii_alphanumeric()
}

impl Candidate<'_> {
    /// `| $ | a | $ |` and `|$5|6$|` are cells, where `| $P(a|b)$ |` is one.
    fn crosses_cells(&self) -> bool {
        let is_in_row = self.before.trim_start().starts_with('|');
        let is_loose = self.tex.trim_start().starts_with('|') && self.tex.starts_with(' ');
        let is_price = self.tex.starts_with(|c: char| c.is_ascii_digit()) && self.tex.contains('|');
        is_in_row && (is_loose || is_price && !has_commands(self.tex))
    }

    /// A delimiter that was left open must not take in the paragraphs after it.
    fn fits_its_lines(&self) -> bool {
        let Candidate { tex, is_alone, .. } = *self;
        if has_blank_line(tex) {
            return is_alone && !has_phrase(tex);
        }
        !tex.contains('\n')
            || is_alone
            || tex.starts_with('\n')
            || has_commands(tex)
            || tex.contains('=')
    }

    /// Dollars hug their formula and stand clear of the words around it, unless it is plainly TeX.
    fn fits_dollars(&self) -> bool {
        let Candidate { before, tex, after, .. } = *self;
        let inside = tex.trim();
        if has_phrase(tex) || has_pattern(tex) || inside.starts_with('/') {
            return false;
        }
        // `5$\times$`, `m$^2$` and `H$_2$O`.
        let script = tex.strip_prefix(['^', '_']).is_some_and(|rest| {
            rest.starts_with(|c: char| c.is_ascii_alphanumeric() || "{\\+-*".contains(c))
        });
        let may_touch =
            (script || tex.starts_with('\\') && has_commands(tex)) && !tex.ends_with(' ');
        let suffixes: &[&str] = if has_commands(tex) { &["th", "s"] } else { &["th"] };
        let after = suffixes.iter().find_map(|it| after.strip_prefix(it)).unwrap_or(after);
        let variable = after.strip_prefix('_').unwrap_or(after);
        let touches = before.ends_with(is_letter_or_digit)
            || variable.starts_with(is_letter_or_digit)
            || after.starts_with(['{', '(', '$', '&']);
        if touches {
            return may_touch;
        }
        let hugs = match (tex.starts_with(' '), tex.ends_with(' ')) {
            (false, false) => true,
            (true, true) => {
                let is_all_symbols =
                    inside.starts_with(char::is_alphabetic) && !inside.split(' ').any(is_word);
                has_commands(tex) || is_all_symbols && !inside.contains("==")
            }
            _ => false,
        };
        hugs && (has_commands(tex) || !stops_short(inside) && !is_macro(inside) && !is_prose(tex))
    }

    /// In a shell `$$` is the process's id.
    fn fits_double_dollars(&self) -> bool {
        let Candidate { before, tex, after, is_alone } = *self;
        let start = tex.strip_prefix('\n').map_or(tex, |line| line.trim_start_matches([' ', '>']));
        let first_word = start.split_whitespace().next().unwrap_or_default();
        let is_other_language = before.ends_with(|c| is_letter_or_digit(c) || "./".contains(c))
            || first_word.starts_with(['$', ';', '>', '&', '/', ')', '"', ','])
            || after.starts_with(|c: char| c.is_ascii_digit() || c == '$')
            || SQL.iter().any(|word| word.eq_ignore_ascii_case(first_word));
        let is_equation =
            tex.contains('=') && !tex.contains(';') && (is_alone || !tex.starts_with(' '));
        !is_other_language && (has_commands(tex) || is_equation || !is_prose(tex))
    }

    /// `sed 's/\(a\)/b/'` and `find . \( -name a \)` are commands.
    fn fits_parentheses(&self) -> bool {
        let Candidate { before, tex, after, .. } = *self;
        let is_in_command = before.ends_with(|c| is_letter_or_digit(c) || "'\"^/]|".contains(c))
            && !before.ends_with("\\)/")
            || tex.matches("\\|").count() == 1
            || after.starts_with("\\1");
        !has_pattern(tex)
            && !self.is_area_code()
            && (has_commands(tex) || !is_in_command && !is_prose(tex))
    }

    /// `\(555\) 010-0199`. Without the digits after it, it is as likely the answer to a sum.
    fn is_area_code(&self) -> bool {
        let number = self.after.strip_prefix([' ', '-', '.']).unwrap_or(self.after);
        let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
        digits(self.tex) == self.tex.len() && digits(number) >= 2
    }

    /// `\[1\]` and `\[WIP\]` are escaped brackets.
    fn fits_brackets(&self) -> bool {
        let Candidate { tex, after, .. } = *self;
        let is_padded = tex.starts_with([' ', '\n']) && tex.ends_with([' ', '\n']);
        let calculates = is_padded || tex.contains(['+', '<', '>', '(']);
        !has_pattern(tex)
            && !after.starts_with('(')
            && (has_commands(tex) || tex.contains('=') || calculates && !is_prose(tex))
    }
}

/// `$a/$` and `$.50-$` end where the next variable or price starts.
fn stops_short(tex: &str) -> bool {
    let is_script = ["^+", "^-", "_+", "_-"].iter().any(|end| tex.ends_with(end));
    let ends_sentence = tex.ends_with(['.', ',']) && tex.contains(" = ");
    let ends_open = tex.ends_with(['/', ':', '(', '"', '=', ',', ';', '.', '+', '-']);
    tex.len() > 1 && ends_open && !is_script && !ends_sentence
}

/// `$MODULE_DIR$`, where `$d_model$` is a letter with an index.
fn is_macro(tex: &str) -> bool {
    let first = tex.split('_').next().unwrap_or_default();
    tex.chars().all(|c| is_letter_or_digit(c) || c == '_')
        && first.len() > 3
        && first.starts_with(char::is_alphabetic)
}

/// A piece of a regular expression, or a command's option.
fn has_pattern(tex: &str) -> bool {
    let is_class = |(at, _): (usize, &str)| {
        let name = tex[at + 1..].split(|c: char| !c.is_ascii_alphabetic()).next();
        matches!(name, Some("d" | "w" | "s" | "e")) && !tex[..at].ends_with('\\')
    };
    let option = tex.strip_prefix(" !").unwrap_or(tex).strip_prefix(" -").unwrap_or_default();
    let is_option = match option.split(' ').collect::<Vec<_>>()[..] {
        [name, operand, ..] => {
            name.bytes().all(|b| b.is_ascii_lowercase())
                && (name.len() > 2
                    || operand.starts_with(|c| is_letter_or_digit(c) || "/\"'.".contains(c)))
        }
        _ => false,
    };
    is_option
        || [".*", ".+", "[^", "a-z", "A-Z", "0-9]"].iter().any(|part| tex.contains(part))
        || tex.match_indices('\\').any(is_class)
}

fn has_blank_line(tex: &str) -> bool {
    let lines = Vec::from_iter(tex.split('\n'));
    let inner = lines.get(1..lines.len() - 1).unwrap_or_default();
    inner.iter().any(|line| line.trim_matches([' ', '\t', '>']).is_empty())
}

fn has_commands(tex: &str) -> bool {
    let is_command = |name: &str| name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '{');
    let is_norm = tex.matches("\\|").count() >= 2;
    tex.contains('^') || tex.contains("_{") || is_norm || tex.split('\\').skip(1).any(is_command)
}

/// Words, a sum of money and a word, or another script's text.
fn is_prose(tex: &str) -> bool {
    let starts_with_number = tex.starts_with(|c: char| c.is_ascii_digit());
    let is_padded_word = tex.starts_with(' ') && tex.trim().len() > 2 && is_word(tex.trim());
    has_phrase(tex)
        || is_padded_word
        || starts_with_number && tex.split_whitespace().any(is_word)
        || tex.contains(|c: char| ('\u{3000}'..'\u{1D400}').contains(&c))
}

/// Whether two words follow each other outside any braces.
fn has_phrase(tex: &str) -> bool {
    let (mut depth, mut follows_word) = (0, false);
    for part in tex.split_whitespace() {
        let is_word = depth <= 0 && is_word(part);
        if is_word && follows_word {
            return true;
        }
        follows_word = is_word;
        depth += part.matches('{').count() as i32 - part.matches('}').count() as i32;
    }
    false
}

fn is_word(part: &str) -> bool {
    let word = part.trim_matches([',', '.', ';', ':', '(', ')', '*']);
    word.chars().nth(1).is_some()
        && word.chars().all(char::is_alphabetic)
        && !NOTATION.contains(&word)
}
