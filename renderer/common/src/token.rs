//! The kinds of token that code is coloured by, and the painting of them onto escaped code.

/// The colour guest answers with runs of five bytes: a `Token`, then the run's length in bytes
/// as a little-endian `u32`. It returns no text, so it cannot change any.
const RUN_BYTES: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token {
    Plain,
    Comment,
    String,
    Number,
    Keyword,
    Function,
    Type,
    Property,
    Tag,
    Meta,
}

/// The CSS class of each `Token` after `Plain`, in order.
const CLASSES: [&str; 9] = ["com", "str", "num", "key", "fun", "typ", "pro", "tag", "met"];

pub fn encode(runs: impl IntoIterator<Item = (Token, usize)>) -> Vec<u8> {
    let mut bytes = Vec::new();
    for (token, length) in runs {
        bytes.push(token as u8);
        bytes.extend((length as u32).to_le_bytes());
    }
    bytes
}

/// Wraps the text of `html`, which `verbatim` escaped, in a span for each token. Its tags stay where
/// they are. `None` if the runs colour nothing, or don't add up to the text.
pub fn paint(mut html: &str, runs: &[u8]) -> Option<String> {
    let mut painted = String::with_capacity(2 * html.len());
    let mut has_colour = false;
    for &[token, ref length @ ..] in runs.as_chunks::<RUN_BYTES>().0 {
        let class = match token {
            0 => None,
            _ => Some(*CLASSES.get(usize::from(token) - 1)?),
        };
        has_colour |= class.is_some();
        let mut left = u32::from_le_bytes(*length) as usize;
        while left > 0 {
            painted += take_tags(&mut html)?;
            let text = take_text(&mut html, &mut left)?;
            match class {
                Some(class) => painted.extend(["<span class=\"", class, "\">", text, "</span>"]),
                None => painted += text,
            }
        }
    }
    painted += take_tags(&mut html)?;
    (has_colour && html.is_empty()).then_some(painted)
}

fn take_tags<'a>(html: &mut &'a str) -> Option<&'a str> {
    let whole = *html;
    while html.starts_with('<') {
        *html = html.split_once('>')?.1;
    }
    Some(&whole[..whole.len() - html.len()])
}

/// Takes up to `left` bytes of text, as far as the next tag. An entity stands for one.
fn take_text<'a>(html: &mut &'a str, left: &mut usize) -> Option<&'a str> {
    let mut end = 0;
    while *left > 0 {
        end += match html.as_bytes().get(end)? {
            b'<' => break,
            b'&' => html[end..].find(';')? + 1,
            _ => 1,
        };
        *left -= 1;
    }
    let text;
    (text, *html) = html.split_at_checked(end)?;
    Some(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tokens_go_around_text_and_never_across_a_tag() {
        let runs = encode([(Token::Plain, 1), (Token::String, 3), (Token::Plain, 3)]);
        let painted = "a<span class=\"str\">&lt;</span><ins><span class=\"str\">bc</span>字</ins>";
        assert_eq!(paint("a&lt;<ins>bc字</ins>", &runs).as_deref(), Some(painted));
    }

    #[test]
    fn runs_that_dont_fit_the_text_paint_nothing() {
        for length in [1, 2, 3, 5] {
            assert_eq!(paint("a字", &encode([(Token::String, length)])), None);
        }
        assert_eq!(paint("a", &[99, 1, 0, 0, 0]), None);
    }
}
