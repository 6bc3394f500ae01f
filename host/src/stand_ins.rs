//! Hides values from a model that tidies a draft.

use askback_redact::Finding;

use crate::fingerprints::Fingerprints;

/// Secrets and personal data that were swapped for numbered placeholders, so that a model can
/// tidy a draft without seeing them and the person gets them back.
pub struct StandIns(Vec<String>);

impl StandIns {
    const OPEN: &str = "{{private_";
    const CLOSE: &str = "}}";

    pub fn put_into(text: &str, known: &Fingerprints) -> (String, StandIns) {
        let (mut hidden, mut values, mut done) = (String::new(), Vec::new(), 0);
        for Finding { range, .. } in askback_redact::find_with(text, &known.found_in(text)) {
            let number = values.len().to_string();
            hidden.extend([&text[done..range.start], Self::OPEN, &number, Self::CLOSE]);
            done = range.end;
            values.push(text[range].to_owned());
        }
        (hidden + &text[done..], StandIns(values))
    }

    pub fn take_out_of(&self, text: &str) -> String {
        let mut pieces = text.split(Self::OPEN);
        let mut restored = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let known = piece.split_once(Self::CLOSE).and_then(|(number, rest)| {
                Some([self.0.get(number.parse::<usize>().ok()?)?.as_str(), rest])
            });
            restored.extend(known.unwrap_or([Self::OPEN, piece]));
        }
        restored
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const KEY: &str = "configured-key-0123";

    #[test]
    fn stand_ins_return_to_wherever_the_model_moved_them() {
        let (hidden, stand_ins) =
            StandIns::put_into(&format!("ann@corp.io has {KEY}"), &Fingerprints::of(&[KEY]));
        assert_eq!(hidden, "{{private_0}} has {{private_1}}");
        let tidied = stand_ins.take_out_of("{{private_1}}: {{private_0}} {{private_2}} {{private_");
        assert_eq!(tidied, format!("{KEY}: ann@corp.io {}", "{{private_2}} {{private_"));
    }
}
