//! Finds the edited prompt among whatever else a model wrote.

use serde::Deserialize;
use serde_json::Value;

const THOUGHTS: [(&str, &str); 4] = [
    ("<think>", "</think>"),
    ("<thinking>", "</thinking>"),
    ("<reasoning>", "</reasoning>"),
    ("[THINK]", "[/THINK]"),
];

#[derive(Debug, Default)]
pub struct Edit {
    pub retouched: String,
    pub notes: Option<Vec<String>>,
    pub open_questions: Option<Vec<String>>,
    pub risks: Option<Vec<String>>,
}

impl Edit {
    /// The last object with a `retouched` that is not part of the model's thinking.
    ///
    /// Objects are stepped over whole, so a tag or a brace inside one of their strings is text.
    pub fn find(content: &str) -> Option<Edit> {
        let bytes = content.as_bytes();
        let (mut found, mut thinking, mut at) = (None, false, 0);
        // A broken object may hide a good one, so its bytes are read again, but only this many.
        let mut rereads = 4 * bytes.len();
        while let Some(offset) = memchr::memchr3(b'{', b'<', b'[', &bytes[at..]) {
            let start = at + offset;
            let rest = &content[start..];
            at = start + 1;
            if rest.strip_prefix('{').is_some_and(|inside| inside.trim_start().starts_with('"')) {
                let mut unread = rest.as_bytes();
                let value =
                    Value::deserialize(&mut serde_json::Deserializer::from_reader(&mut unread));
                let length = rest.len() - unread.len();
                match value {
                    Ok(value) => {
                        found = Edit::read(&value).filter(|_| !thinking).or(found);
                        at = start + length;
                    }
                    Err(_) if length <= rereads => rereads -= length,
                    Err(_) => at = start + length,
                }
            } else if THOUGHTS.iter().any(|(open, _)| rest.starts_with(open)) {
                // In the middle of a line, the model is talking about the tag.
                let before = content[..start].trim_end_matches([' ', '\t']);
                thinking |= before.is_empty() || before.ends_with(['\n', '>', '}']);
            } else if THOUGHTS.iter().any(|(_, close)| rest.starts_with(close)) {
                // Some templates write the opening tag themselves, so all before was thought.
                found = found.filter(|_| thinking);
                thinking = false;
            }
        }
        found
    }

    fn read(object: &Value) -> Option<Edit> {
        let Some(retouched) = object.get("retouched") else {
            return object.as_object()?.values().find_map(Edit::read);
        };
        Some(Edit {
            retouched: retouched.as_str().filter(|text| !text.trim().is_empty())?.to_owned(),
            notes: lines(&object["notes"]),
            open_questions: lines(&object["openQuestions"]).or(lines(&object["open_questions"])),
            risks: lines(&object["risks"]),
        })
    }
}

fn lines(value: &Value) -> Option<Vec<String>> {
    let items = match value {
        Value::Array(items) => items,
        Value::String(_) => std::slice::from_ref(value),
        _ => return None,
    };
    let texts = items.iter().filter_map(Value::as_str).filter(|text| !text.trim().is_empty());
    Some(texts.map(str::to_owned).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    const FINAL: &str = r#"{ "retouched": "final" }"#;
    const EARLY: &str = r#"{"retouched":"early"}"#;

    fn check(content: &str) -> Option<String> {
        Edit::find(content).map(|edit| edit.retouched)
    }

    #[test]
    fn the_final_object_is_found() {
        for content in [
            format!("```json\n{FINAL}\n```"),
            format!("Sure {{ here: {FINAL} and {{\"more\": 1}} }}"),
            format!("<think>{EARLY}</think>{FINAL}"),
            format!("<think>a {{ and {{\"retouched\": \"open</think>\n{FINAL}"),
            format!("<think>{{\"a\": </think>{FINAL}"),
            format!("{EARLY}\n</think>\n{FINAL}"),
            format!("{FINAL}\n<think>{EARLY}</think>"),
            format!("I kept the <think> tag: {FINAL}"),
            format!("{{\"result\": {FINAL}}}"),
            format!("[{FINAL}]"),
        ] {
            assert_eq!(check(&content).as_deref(), Some("final"), "{content}");
        }
    }

    #[test]
    fn a_thought_or_a_broken_object_is_no_answer() {
        for content in [
            &format!("<think>{EARLY}"),
            &format!("<think>{EARLY}</think>No."),
            &format!("{EARLY}</think>No."),
            r#"{"retouched": "half"#,
            r#"{"retouched": " "}"#,
            r#"{"retouched": 5}"#,
        ] {
            assert_eq!(check(content), None, "{content}");
        }
    }

    #[test]
    fn any_text_inside_retouched_is_kept_exactly() {
        let pieces = ["```js\n", "<think>", "</think>", "{", "}", "\"", "\\", "@dec", "中", EARLY];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..500 {
            let text: String = (0..8).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let object = serde_json::json!({ "retouched": text });
            assert_eq!(check(&format!("<think>{{</think>Here: {object} Done.")), Some(text));
        }
    }

    #[test]
    fn loose_lists_are_accepted() {
        let content = r#"{"retouched":"a","notes":null,"risks":"b","openQuestions":["c",1],"x":1}"#;
        let edit = Edit::find(content).unwrap();
        assert_eq!(edit.notes, None);
        assert_eq!(edit.risks.unwrap(), ["b"]);
        assert_eq!(edit.open_questions.unwrap(), ["c"]);
    }

    #[test]
    fn floods_before_the_object_are_stepped_over() {
        for flood in ["{", "{\"", "{\"a\":", "{\"a\":[", "a-", "<", "{ "] {
            let content = format!("{}\n!\n{FINAL}", flood.repeat(100_000));
            assert_eq!(check(&content).as_deref(), Some("final"), "{flood}");
        }
    }
}
