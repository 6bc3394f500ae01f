//! Swaps parts of a text for numbered placeholders, which a model can move but not read or damage.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

/// What a placeholder for a secret or for personal data is called.
pub const PRIVATE: &str = "private_";
/// What one for a long code block or log is called.
pub const BLOCK: &str = "block_";

/// Has no `Debug`, because it holds secrets.
pub struct StandIns {
    /// Each placeholder and its value, in the order of the text.
    pub(super) pairs: Vec<(String, String)>,
}

impl StandIns {
    /// Hides the secrets and personal data in `text`, and the `known` values.
    pub fn for_private(text: &str, known: &[&str]) -> (String, StandIns) {
        let findings = askback_redact::find_with(text, known);
        StandIns::put_into(text, PRIVATE, findings.into_iter().map(|finding| finding.range))
    }

    /// `ranges` are sorted and disjoint. A number that `text` already uses with `name` is skipped,
    /// so that nothing which the author wrote is taken for a placeholder later.
    pub(super) fn put_into(
        text: &str,
        name: &str,
        ranges: impl IntoIterator<Item = Range<usize>>,
    ) -> (String, StandIns) {
        let taken: HashSet<&str> = mentions(text, name).collect();
        let free = (0u64..).map(|n| format!("{name}{n}")).filter(|it| !taken.contains(&**it));
        let (mut hidden, mut pairs, mut done) = (String::new(), Vec::new(), 0);
        for (range, word) in ranges.into_iter().zip(free) {
            let placeholder = ["{{", &word, "}}"].concat();
            hidden.extend([&text[done..range.start], &placeholder]);
            done = range.end;
            pairs.push((placeholder, text[range].to_owned()));
        }
        (hidden + &text[done..], StandIns { pairs })
    }

    /// `text` with the values back, or `None` unless it has each placeholder exactly once.
    pub fn take_out_of(&self, text: &str) -> Option<String> {
        let (mut restored, mut done) = (String::new(), 0);
        for (range, value) in self.places_in(text)? {
            restored.extend([&text[done..range.start], value]);
            done = range.end;
        }
        Some(restored + &text[done..])
    }

    /// Where each value belongs in `text`, in order, or `None` unless each has exactly one place.
    pub(super) fn places_in(&self, text: &str) -> Option<Vec<(Range<usize>, &str)>> {
        let values: HashMap<&str, &str> =
            self.pairs.iter().map(|(placeholder, value)| (&**placeholder, &**value)).collect();
        let (mut places, mut seen) = (Vec::new(), HashSet::new());
        for start in memchr::memchr_iter(b'{', text.as_bytes()) {
            let Some(inside) = text[start..].strip_prefix("{{") else { continue };
            let word = inside.bytes().take_while(|b| b.is_ascii_alphanumeric() || *b == b'_');
            let range = start..start + word.count() + "{{}}".len();
            let Some(placeholder) = text.get(range.clone()) else { continue };
            let Some(value) = values.get(placeholder) else { continue };
            if !seen.insert(placeholder) {
                return None;
            }
            places.push((range, *value));
        }
        (places.len() == values.len()).then_some(places)
    }
}

/// Each `name` with its number in `text`, whether or not it has its braces.
pub(super) fn mentions<'a>(text: &'a str, name: &str) -> impl Iterator<Item = &'a str> {
    text.match_indices(name).filter_map(move |(start, name)| {
        let digits = text[start + name.len()..].bytes().take_while(u8::is_ascii_digit).count();
        (digits > 0).then(|| &text[start..start + name.len() + digits])
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const KEY: &str = "configured-key-0123";

    #[test]
    fn values_return_to_wherever_the_model_moved_them_or_not_at_all() {
        let (hidden, stand_ins) = StandIns::for_private(&format!("ann@corp.io has {KEY}"), &[KEY]);
        assert_eq!(hidden, "{{private_0}} has {{private_1}}");
        let moved = stand_ins.take_out_of("{{private_1}}: {{private_0}} {{private_");
        assert_eq!(moved.unwrap(), format!("{KEY}: ann@corp.io {}", "{{private_"));
        for damaged in ["{{private_1}}", "{private_0} {{private_1}}", &hidden.repeat(2)] {
            assert_eq!(stand_ins.take_out_of(damaged), None, "{damaged}");
        }
    }

    #[test]
    fn any_text_comes_back_whatever_placeholders_it_holds_itself() {
        let pieces = [KEY, "{{private_0}}", "{{private_", "1", "}}", "{", " ", "private_2", "中"];
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..2000 {
            let text: String = (0..8).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let (hidden, stand_ins) = StandIns::for_private(&text, &[KEY]);
            assert!(!hidden.contains(KEY));
            assert_eq!(stand_ins.take_out_of(&hidden), Some(text));
        }
    }
}
