//! Tells a formula from a price, a shell variable, a pattern or an escaped bracket.

use crate::tree::Element;

/// How far the closing delimiter is looked for.
const REACH: usize = 8192;

const DELIMITERS: [(&str, &str); 4] = [("$$", "$$"), ("$", "$"), ("\\(", "\\)"), ("\\[", "\\]")];
const BEGIN: &str = "\\begin{";

/// Short words that formulas have without a backslash.
const NOTATION: [&str; 11] =
    ["log", "ln", "sin", "cos", "tan", "exp", "max", "min", "dx", "dy", "dt"];

/// The length of the formula that `text` starts with, delimiters included. `before` is the line up
/// to it, which starts with `markers`.
pub fn length(before: &str, markers: &str, text: &str) -> Option<usize> {
    if !text.starts_with(['$', '\\']) || before.ends_with(['\\', '$']) {
        return None;
    }
    let text = &text[..text.floor_char_boundary(REACH)];
    let starts_line = before.len() == markers.len();
    if text.starts_with(BEGIN) {
        return environment_length(text).filter(|_| starts_line);
    }
    let &(opening, closing) = DELIMITERS.iter().find(|(opening, _)| text.starts_with(opening))?;
    let (tex, after) = split_at_closing(&text[opening.len()..], opening, closing)?;
    let is_display = matches!(opening, "$$" | "\\[");
    let is_set_apart = starts_line || tex.trim_start_matches(' ').starts_with(['\n', '\\']);
    if tex.trim().is_empty() || tex.contains('\n') && !(is_display && is_set_apart) {
        return None;
    }
    let fits = match opening {
        "$" => fits_dollars(before, tex, after),
        "$$" => {
            !before.ends_with(|c: char| c.is_ascii_alphanumeric())
                && !tex.starts_with('$')
                && !after.starts_with(|c: char| c.is_ascii_digit() || c == '$')
                && (has_commands(tex) || tex.contains('=') && !tex.contains(';') || !is_prose(tex))
        }
        "\\(" => !is_pattern(before, tex, after) && (has_commands(tex) || !is_prose(tex)),
        _ => {
            let calculates = tex.contains(['=', '+', '<', '>', '(', '\n']);
            !is_pattern(before, tex, after)
                && !after.starts_with('(')
                && (has_commands(tex) || tex.contains('=') || calculates && !is_prose(tex))
        }
    };
    fits.then_some(text.len() - after.len())
}

/// `typed` is shown until a guest has typeset it, and is what copying gives.
pub fn element(typed: String, is_fence: bool) -> Element {
    let is_display = is_fence || ["$$", "\\[", BEGIN].iter().any(|start| typed.starts_with(start));
    let class = if is_display { "maths display" } else { "maths" };
    Element::new("span").with("class", class).with("data-typed", typed.clone()).saying(typed)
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
/// reach into code, another paragraph or an HTML element.
fn split_at_closing<'a>(text: &'a str, opening: &str, closing: &str) -> Option<(&'a str, &'a str)> {
    let mut at = 0;
    loop {
        at += text[at..].find(['\\', '$', '`', '\n', '<'])?;
        let rest = &text[at..];
        if let Some(after) = rest.strip_prefix(closing) {
            return Some((&text[..at], after));
        }
        let ends_paragraph = rest.strip_prefix('\n').is_some_and(|next| {
            let next = next.trim_start_matches([' ', '\t', '>']);
            next.starts_with('\n') || next.starts_with("~~~")
        });
        if ends_paragraph || [opening, "`", "</", "<br>"].iter().any(|end| rest.starts_with(end)) {
            return None;
        }
        at += if rest.starts_with("\\\\") || rest.starts_with("\\$") { 2 } else { 1 };
    }
}

/// Dollars hug their formula, unless it is plainly one, and stand clear of the words around it.
fn fits_dollars(before: &str, tex: &str, after: &str) -> bool {
    let is_name = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let after = after.strip_prefix("th").unwrap_or(after);
    let starts_variable =
        after.starts_with(|c: char| c.is_ascii_alphanumeric() || "{($".contains(c));
    if before.ends_with(|c: char| c.is_ascii_alphanumeric()) || starts_variable || has_phrase(tex) {
        return false;
    }
    let inside = tex.trim();
    let is_plain_formula = has_commands(tex)
        || inside.contains('=') && !inside.contains("==")
        || inside.len() == 1 && inside.starts_with(char::is_alphabetic)
        || inside.starts_with("O(");
    let hugs = match (tex.starts_with(' '), tex.ends_with(' ')) {
        (false, false) => true,
        (true, true) => is_plain_formula,
        _ => false,
    };
    let stops_short =
        inside.len() > 1 && inside.ends_with(['/', ':', '(', '"', '=', ',', ';', '.']);
    let is_macro = inside.chars().all(is_name)
        && inside.split('_').any(|part| part.len() > 3 && part.starts_with(char::is_alphabetic));
    hugs && !is_macro && (has_commands(tex) || !stops_short && !is_prose(tex))
}

/// `sed 's/\(a\)/b/'`, `\(\d+\)` and `find . \( -name a \)`.
fn is_pattern(before: &str, tex: &str, after: &str) -> bool {
    let is_class = |(at, _)| {
        let name = tex[at + 1..].split(|c: char| !c.is_ascii_alphabetic()).next();
        matches!(name, Some("d" | "w" | "s" | "e"))
    };
    let is_option =
        tex.starts_with(" -") && tex[2..].bytes().take(4).all(|b| b.is_ascii_lowercase());
    before.ends_with(['\'', '^', '/', ']', '|']) && !before.ends_with("\\)/") && !has_commands(tex)
        || after.starts_with(['?', '+', '*']) && !after.starts_with("**") && tex.contains("\\|")
        || after.starts_with("\\1")
        || is_option
        || tex.starts_with(" ! -")
        || [".*", ".+", "[^", "a-z", "A-Z", "0-9]"].iter().any(|part| tex.contains(part))
        || tex.match_indices('\\').any(|found| is_class(found) && !tex[..found.0].ends_with('\\'))
}

fn has_commands(tex: &str) -> bool {
    let is_command = |name: &str| name.starts_with(|c: char| c.is_ascii_alphabetic());
    tex.contains('^') || tex.contains("_{") || tex.split('\\').skip(1).any(is_command)
}

/// Words, a sum of money and a word, or another script's text.
fn is_prose(tex: &str) -> bool {
    let starts_with_number = tex.starts_with(|c: char| c.is_ascii_digit());
    let is_padded_word = tex.starts_with(' ') && tex.trim().len() > 2 && is_word(tex.trim());
    has_phrase(tex)
        || is_padded_word
        || starts_with_number && tex.split_whitespace().any(is_word)
        || tex.contains(|c: char| c >= '\u{3000}' && c < '\u{1D400}')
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
