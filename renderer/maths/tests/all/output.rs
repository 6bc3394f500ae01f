//! Reads the output without the crate's help, and holds it to what the page may be given.

use unicode_normalization::UnicodeNormalization;

const STYLE_SHEET: &str = include_str!("../../../../frontend/style/maths.css");
const ELEMENTS: &str = "math mi mn mo mtext mspace mrow mpadded mfrac msqrt mroot msub msup msubsup \
    munder mover munderover mmultiscripts mprescripts mtable mtr mtd";
const ATTRIBUTES: &str = "accent accentunder display displaystyle form largeop linethickness lspace \
    mathvariant maxsize minsize movablelimits rspace stretchy symmetric width";

/// Checks every tag, and gives the text, with maths alphabets and fixed spaces made plain.
pub fn checked_text(mathml: &str) -> String {
    assert!(mathml.starts_with("<math") && mathml.matches("<math").count() == 1, "{mathml}");
    let mut open = Vec::new();
    let mut text = String::new();
    for piece in mathml.split('<').skip(1) {
        let (tag, after) = piece.split_once('>').expect(mathml);
        if let Some(name) = tag.strip_prefix('/') {
            assert!(open.pop() == Some(name) && after.is_empty(), "{mathml}");
            continue;
        }
        let (name, attributes) = tag.split_once(' ').unwrap_or((tag, ""));
        assert!(ELEMENTS.split(' ').any(|known| known == name), "{mathml}");
        assert!(after.is_empty() || ["mi", "mn", "mo", "mtext"].contains(&name), "{mathml}");
        check_attributes(attributes);
        open.push(name);
        text += after;
    }
    assert!(open.is_empty(), "{mathml}");
    let text = text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&");
    text.nfkc().filter(|c| !matches!(c, '\u{FE00}' | '\u{FE01}')).collect()
}

fn check_attributes(attributes: &str) {
    let parts: Vec<_> = attributes.split_terminator('"').collect();
    for pair in parts.chunks(2) {
        let (key, value) = (pair[0].trim().trim_end_matches('='), pair[1]);
        if key == "class" {
            assert!(value.split(' ').all(|c| STYLE_SHEET.contains(&format!(".{c}"))), "{value}");
        } else {
            assert!(ATTRIBUTES.split(' ').any(|known| known == key), "{key}");
            assert!(value.chars().all(|c| c.is_ascii_alphanumeric() || c == '.'), "{value}");
        }
    }
}
