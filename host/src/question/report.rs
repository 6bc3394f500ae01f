//! What the asker is told: one object and the same in words, since clients pass on only one of them.

use std::fmt::Write;

use askback_clients::{AWAIT_TOOL, Habits};
use askback_wire::ChoiceQuestion;
use serde_json::{Value, json};

use super::response::response;
use super::{Answer, Ending, comments};

/// A longer reply is saved too, since even an unknown client may cut it.
const LONG_REPLY_BYTES: usize = 8_000;

const NO_APPROVAL: &str = "This is no answer and no approval";

pub struct Report {
    pub object: Value,
    pub texts: Vec<String>,
    pub is_error: bool,
}

/// What a report has to suit.
#[derive(Clone, Copy)]
pub struct Recipient {
    pub habits: Habits,
    /// The model reads the result through a script of its own.
    pub is_script: bool,
}

impl Recipient {
    pub const USUAL: Recipient = Recipient { habits: Habits::USUAL, is_script: false };

    pub fn takes_pictures(&self) -> bool {
        self.habits.takes_pictures && !self.is_script
    }
}

impl Report {
    /// `save` writes a long reply to a file, and gives its path.
    pub fn ended(
        ending: &Ending,
        questions: &[ChoiceQuestion],
        recipient: Recipient,
        save: impl FnOnce(&str) -> Option<String>,
    ) -> Report {
        match ending {
            Ending::Answered(answer) => Answered::new(answer, questions, recipient).report(save),
            Ending::Cancelled => Report::unanswered("User cancelled"),
            Ending::TimedOut => {
                Report::unanswered("User did not respond (timeout)").with("timedOut", true)
            }
            Ending::Withdrawn => Report::failed("the call that asked this question was cancelled."),
            Ending::Failed(cause) => Report::failed(cause),
            Ending::Stopped => Report::failed("askback was stopped before the user answered."),
        }
    }

    pub fn pending(id: &str) -> Report {
        let note = format!(
            "{NO_APPROVAL}: the question is still open. \
             Call {AWAIT_TOOL} with id \"{id}\" to get the user's reply."
        );
        Report::noted(vec![note.clone()], &note).with("pending", id)
    }

    pub fn failed(cause: &str) -> Report {
        Report::error(&format!("Dialog error: {cause}"), cause)
    }

    /// For a call that was wrong in itself.
    pub fn refused(reason: &str) -> Report {
        Report::error(&format!("Invalid arguments: {reason}"), reason)
    }

    fn error(text: &str, cause: &str) -> Report {
        let report = Report::unanswered(text).with("note", format!("{NO_APPROVAL}."));
        Report { is_error: true, ..report.with("error", cause) }
    }

    fn unanswered(opening: &str) -> Report {
        Report::noted(
            vec![opening.to_owned(), format!("{BLOCK_GAP}{NO_APPROVAL}.")],
            &format!("{opening}. {NO_APPROVAL}."),
        )
    }

    fn noted(texts: Vec<String>, note: &str) -> Report {
        let object = json!({"submitted": false, "response": "", "timedOut": false, "note": note});
        Report { object, texts, is_error: false }
    }

    fn with(mut self, key: &str, value: impl Into<Value>) -> Report {
        self.object[key] = value.into();
        self
    }

    fn fits(&self, habits: &Habits) -> bool {
        let is_small = |json: &Value| json.to_string().len() <= habits.result_bytes;
        let lines: usize = self.texts.iter().map(|text| text.lines().count()).sum();
        lines <= habits.result_lines
            && is_small(&json!(self.texts))
            && (!habits.takes_object || is_small(&self.object))
    }
}

/// Some clients join text blocks with nothing between them.
const BLOCK_GAP: &str = "\n";

/// An answer on its way to becoming a report.
struct Answered<'a> {
    answer: &'a Answer,
    questions: &'a [ChoiceQuestion],
    recipient: Recipient,
    response: String,
}

impl<'a> Answered<'a> {
    fn new(
        answer: &'a Answer,
        questions: &'a [ChoiceQuestion],
        recipient: Recipient,
    ) -> Answered<'a> {
        Answered { answer, questions, recipient, response: response(answer, questions) }
    }

    fn report(&self, save: impl FnOnce(&str) -> Option<String>) -> Report {
        let habits = &self.recipient.habits;
        let whole = |file| self.showing(&self.response, file);
        if self.response.len() <= LONG_REPLY_BYTES && whole(None).fits(habits) {
            return whole(None);
        }
        // With no file to point to, a cut would lose words for certain, and the client only may.
        let Some(file) = save(&self.response) else { return whole(None) };
        let report = whole(Some(&file));
        if report.fits(habits) {
            return report;
        }
        let mut kept = habits.result_bytes.min(self.response.len());
        loop {
            let report = self.cut(kept, &file);
            if kept == 0 || report.fits(habits) {
                return report;
            }
            kept = kept * 15 / 16;
        }
    }

    /// Keeps the end too, where people put the instruction that follows a pasted log.
    fn cut(&self, kept: usize, file: &str) -> Report {
        let whole = &self.response;
        let start = &whole[..whole.floor_char_boundary(kept - kept / 4)];
        let end = &whole[whole.ceil_char_boundary(whole.len() - kept / 4)..];
        let missing = whole.len() - start.len() - end.len();
        let gap =
            format!("[{missing} bytes are left out here. Read them in {file} before you act.]");
        self.showing(&format!("{start}\n\n{gap}\n\n{end}"), Some(file))
    }

    fn showing(&self, response: &str, file: Option<&str>) -> Report {
        let Answered { answer, questions, recipient, .. } = self;
        let mut report =
            Report { object: json!({"submitted": true}), texts: Vec::new(), is_error: false };
        let mut opening = String::new();
        if let Some(file) = file {
            opening = format!("The whole reply is saved in {file}\n\n");
            report = report.with("responseFile", file);
        }
        report.texts.push(format!("{opening}User response: {response}"));
        report = report.with("response", response).with("timedOut", false);

        if !questions.is_empty() {
            let answers = answers(answer, questions);
            // The answers open the response, so very long ones need not take its room twice.
            if answers.to_string().len() <= recipient.habits.result_bytes / 2 {
                report = report.with("answers", answers);
            }
        }
        if !answer.comments.is_empty() {
            let comments = comments::object(&answer.comments);
            if comments.to_string().len() <= recipient.habits.result_bytes / 3 {
                report = report.with("comments", comments);
            }
        }
        if !answer.attachments.is_empty() {
            let mut listing = "Attached files:".to_owned();
            for file in &answer.attachments {
                _ = write!(listing, "\n- {}", file.path);
            }
            let pictures =
                answer.attachments.iter().filter(|it| it.mime_type.starts_with("image/")).count();
            if pictures > 0 && !recipient.takes_pictures() {
                let scripted = recipient.habits.scripting.map(|scripting| scripting.viewing);
                listing = format!("{BLOCK_GAP}{listing}\n{}", scripted.unwrap_or(OPEN_PICTURES));
            }
            if recipient.takes_pictures() && answer.pictures.len() > pictures {
                listing = format!("{listing}\n{SLICED}");
            }
            report.texts.push(listing);
            report = report.with("attachments", json!(answer.attachments));
        }
        report
    }
}

const OPEN_PICTURES: &str =
    "Open the pictures among them with your own tools, or say that you can't.";

const SLICED: &str = "A tall picture follows as slices that overlap, from the top down.";

fn answers(answer: &Answer, questions: &[ChoiceQuestion]) -> Value {
    let mut answers = Vec::new();
    for (index, (question, selected)) in questions.iter().zip(&answer.selected).enumerate() {
        let mut entry = json!({"question": question.question, "selected": selected});
        if !answer.note(index).is_empty() {
            entry["text"] = answer.note(index).into();
        }
        answers.push(entry);
    }
    answers.into()
}

#[cfg(test)]
mod tests {
    use askback_clients::CLIENTS;
    use askback_wire::Choice;

    use super::*;

    #[test]
    fn a_reply_fits_its_client_and_is_whole_inline_or_in_its_file() {
        let mut random = fastrand::Rng::with_seed(3);
        for round in 0..400 {
            let habits = random.choice(CLIENTS).unwrap().habits;
            let unit = *random.choice(&["a", "字", "\n", "\"\u{1}", "😀 ", "line\n"]).unwrap();
            let length = 1 << random.usize(..16);
            let text = format!("first {}last", unit.repeat(random.usize(..length)));
            let label = "x".repeat(*random.choice(&[1, 9_000]).unwrap());
            let options = vec![Choice { label: label.clone(), description: String::new() }];
            let questions = [ChoiceQuestion { question: label.clone(), options, multiple: false }];
            let picks = if random.bool() { vec![label] } else { vec![] };
            let answer = Answer { text, selected: vec![picks], ..Answer::default() };
            let whole = response(&answer, &questions);

            let mut saved = None;
            let recipient = Recipient { habits, is_script: false };
            let report = Answered::new(&answer, &questions, recipient).report(|text| {
                saved = Some(text.to_owned());
                Some("/saved".to_owned())
            });
            let inline = report.object["response"].as_str().unwrap();
            assert!(report.fits(&habits), "round {round}");
            assert!(inline.ends_with("last") && report.texts[0].ends_with(inline), "round {round}");
            match saved {
                Some(saved) => {
                    assert!(saved == whole && (inline == whole || inline.contains("left out")));
                    assert!(report.object.to_string()[..50].contains("/saved"));
                    assert!(report.texts[0][..50].contains("/saved"));
                }
                None => assert!(inline == whole && whole.len() <= LONG_REPLY_BYTES),
            }
        }
    }

    #[test]
    fn a_reply_that_cannot_be_saved_is_not_cut() {
        let answer = Answer { text: "a".repeat(50_000), ..Answer::default() };
        let habits = Habits { result_bytes: 1_000, ..Habits::USUAL };
        let report =
            Answered::new(&answer, &[], Recipient { habits, is_script: false }).report(|_| None);
        assert_eq!(report.object["response"], answer.text);
    }
}
