//! Turns a call's arguments into a `Request`, or into a sentence on what is wrong with them.

use askback_wire::limits::MESSAGE_CHARS;
use askback_wire::{Choice, ChoiceQuestion};
use serde_json::{Map, Value};

use super::Request;

const QUESTIONS: usize = 10;
const OPTIONS: usize = 30;
const LABEL_CHARS: usize = 10_000;

type Object = Map<String, Value>;

/// Names the field and the limit, and never repeats the value.
#[derive(Debug, PartialEq, thiserror::Error)]
#[error("`{field}` {problem}.")]
pub struct BadArgument {
    field: String,
    problem: String,
}

fn bad<T>(field: &str, problem: impl Into<String>) -> Result<T, BadArgument> {
    Err(BadArgument { field: field.to_owned(), problem: problem.into() })
}

impl Request {
    /// For a request that another process says it has checked.
    pub fn is_within_limits(&self) -> bool {
        let is_short = |text: &String| text.chars().count() <= LABEL_CHARS;
        let is_fit = |question: &ChoiceQuestion| {
            let mut options = question.options.iter();
            is_short(&question.question)
                && options.len() <= OPTIONS
                && options.all(|option| is_short(&option.label) && is_short(&option.description))
        };
        // Plain options count as one more question.
        self.message.chars().count() <= MESSAGE_CHARS
            && self.questions.len() <= QUESTIONS + 1
            && self.questions.iter().all(is_fit)
    }

    /// Also takes the spellings that rules written for other feedback servers use.
    pub fn from_arguments(mut arguments: Object) -> Result<Request, BadArgument> {
        let message = take(&mut arguments, "message").or_else(|| take(&mut arguments, "summary"));
        let message = text("message", message, MESSAGE_CHARS)?;

        let options = take_options(&mut arguments, "")?;
        let mut questions = Vec::new();
        if !options.is_empty() {
            questions.push(ChoiceQuestion { question: String::new(), options, multiple: false });
        }
        let listed = list("questions", take(&mut arguments, "questions"), QUESTIONS)?;
        for (index, value) in listed.into_iter().enumerate() {
            questions.push(question(&format!("questions[{index}]"), value)?);
        }

        let project = take(&mut arguments, "project_directory");
        let project = project.and_then(|path| path.as_str().map(str::to_owned));
        let project = project.filter(|path| path != ".");
        Ok(Request { message: message.into(), questions, project })
    }
}

/// Models fill a field that they don't need with null or an empty string.
fn take(object: &mut Object, key: &str) -> Option<Value> {
    object.remove(key).filter(|value| !value.is_null() && *value != "")
}

fn text(field: &str, value: Option<Value>, limit: usize) -> Result<String, BadArgument> {
    match value {
        Some(Value::String(text)) if text.chars().count() > limit => {
            bad(field, format!("is longer than the limit of {} characters", grouped(limit)))
        }
        Some(Value::String(text)) if !text.trim().is_empty() => Ok(text),
        _ => {
            bad(field, format!("must be a string of 1 to {} characters, not blank", grouped(limit)))
        }
    }
}

fn grouped(number: usize) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

fn list(field: &str, value: Option<Value>, limit: usize) -> Result<Vec<Value>, BadArgument> {
    let value = match value {
        None => return Ok(Vec::new()),
        Some(Value::String(json)) => serde_json::from_str(&json).unwrap_or_default(),
        Some(value) => value,
    };
    match value {
        Value::Array(items) if items.len() <= limit => Ok(items),
        _ => bad(field, format!("must be an array of at most {limit} items")),
    }
}

fn question(field: &str, value: Value) -> Result<ChoiceQuestion, BadArgument> {
    let Value::Object(mut object) = value else {
        return bad(field, "must be an object with a `question`");
    };
    let question = text(&format!("{field}.question"), take(&mut object, "question"), LABEL_CHARS)?;
    let options = take_options(&mut object, &format!("{field}."))?;
    let multiple = match take(&mut object, "multiSelect") {
        None => false,
        Some(Value::Bool(multiple)) => multiple,
        Some(_) => return bad(&format!("{field}.multiSelect"), "must be true or false"),
    };
    Ok(ChoiceQuestion { question, options, multiple })
}

fn take_options(object: &mut Object, parent: &str) -> Result<Vec<Choice>, BadArgument> {
    let mut read = |key| options(&format!("{parent}{key}"), take(object, key));
    match (read("options")?, read("predefined_options")?) {
        (options, alias) if alias.is_empty() || alias == options => Ok(options),
        (options, alias) if options.is_empty() => Ok(alias),
        _ => bad(&format!("{parent}options"), "differs from `predefined_options`; send one list"),
    }
}

fn options(field: &str, value: Option<Value>) -> Result<Vec<Choice>, BadArgument> {
    let mut options: Vec<Choice> = Vec::new();
    for (index, value) in list(field, value, OPTIONS)?.into_iter().enumerate() {
        let field = format!("{field}[{index}]");
        let option = choice(&field, value)?;
        // The answer names a choice by its label.
        if options.iter().any(|earlier| earlier.label == option.label) {
            return bad(&field, "repeats an earlier option; each needs its own label");
        }
        options.push(option);
    }
    Ok(options)
}

fn choice(field: &str, value: Value) -> Result<Choice, BadArgument> {
    let Value::Object(mut object) = value else {
        return Ok(Choice {
            label: text(field, Some(value), LABEL_CHARS)?,
            description: "".into(),
        });
    };
    let label = text(&format!("{field}.label"), take(&mut object, "label"), LABEL_CHARS)?;
    let description = take(&mut object, "description")
        .map(|value| text(&format!("{field}.description"), Some(value), LABEL_CHARS));
    Ok(Choice { label, description: description.transpose()?.unwrap_or_default() })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn parse(arguments: Value) -> Result<Request, BadArgument> {
        Request::from_arguments(serde_json::from_value(arguments).unwrap())
    }

    #[track_caller]
    fn check_refused(arguments: Value, start: &str) {
        let sentence = parse(arguments).unwrap_err().to_string();
        assert!(sentence.starts_with(start), "{sentence}");
    }

    #[test]
    fn other_servers_spellings_give_the_same_request() {
        let expected = parse(json!({"message": "Go?", "options": ["a", "b"]}));
        for arguments in [
            json!({"summary": "Go?", "predefined_options": ["a", "b"], "timeout": 1}),
            json!({"message": "Go?", "options": "[\"a\", \"b\"]", "questions": null}),
            json!({"message": "Go?", "options": [{"label": "a"}, "b"], "predefined_options": []}),
        ] {
            assert_eq!(parse(arguments), expected);
        }
    }

    #[test]
    fn the_message_limit_counts_characters() {
        assert!(parse(json!({"message": "😀".repeat(MESSAGE_CHARS)})).is_ok());
        check_refused(
            json!({"message": "a".repeat(MESSAGE_CHARS + 1)}),
            "`message` is longer than the limit of 1,000,000 characters.",
        );
        for message in [json!(null), json!(" \n"), json!(7), json!(["a"])] {
            check_refused(json!({"message": message}), "`message` must be a string");
        }
    }

    #[test]
    fn options_that_cannot_be_understood_are_refused() {
        let with = |key: &str, value: Value| json!({"message": "Go?", key: value});
        let many: Vec<_> = (0..31).map(|n| n.to_string()).collect();
        check_refused(with("options", json!("a, b")), "`options` must be an array");
        check_refused(with("options", json!(many)), "`options` must be an array of at most 30");
        check_refused(with("options", json!(["a", 2])), "`options[1]` must be a string");
        check_refused(with("options", json!(["a", "a"])), "`options[1]` repeats");
        check_refused(with("options", json!([{"text": "a"}])), "`options[0].label` must");
        check_refused(with("questions", json!(["a"])), "`questions[0]` must be an object");
        check_refused(
            with("questions", json!([{"question": "a", "multiSelect": "yes"}])),
            "`questions[0].multiSelect` must",
        );
        check_refused(
            with("questions", json!(vec![json!({"question": "a"}); 11])),
            "`questions` must be an array of at most 10",
        );
    }
}
