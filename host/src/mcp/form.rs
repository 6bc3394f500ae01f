//! Asking through the client's own form (elicitation), in both protocol eras.
//!
//! Up to 2025-11-25 the server sends the form as a request. From 2026-07-28 it returns the form
//! as the call's result, and the client repeats the call with the form filled in.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use askback_clients::Habits;
use askback_wire::{Choice, ChoiceQuestion, SecretPolicy};
use rmcp::model::{
    CallToolRequestParams, CancelledNotificationParam, ClientResult, ElicitRequest, ElicitResult,
    ElicitationAction, InputRequest, InputRequiredResult, ProtocolVersion, RequestId,
    ServerRequest,
};
use rmcp::service::PeerRequestOptions;
use rmcp::{Peer, RoleServer};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::caller::Caller;
use super::{Context, form_limits};
use crate::asker::Form;
use crate::question::{Ending, Question};
use crate::reply::{self, Reply};
use crate::words::Vocabulary;
use crate::{preferences, sandbox};

const FORM: &str = "feedback";
const REPLY: &str = "reply";
const MASK: &str = "mask_secrets";

/// Nobody reads a form and dismisses it sooner. A client with no person at it does so at once.
const QUICKEST_PERSON: Duration = Duration::from_secs(1);

/// Why a form was sent, and when. Under 2026-07-28 the client hands this back with the form.
#[derive(Serialize, Deserialize)]
struct Sending {
    /// Why no window opened.
    cause: String,
    at: SystemTime,
}

pub struct Filled {
    result: ElicitResult,
    sending: Option<Sending>,
}

impl Filled {
    pub fn in_call(call: &CallToolRequestParams) -> Option<Filled> {
        let result = serde_json::from_value(call.input_responses.as_ref()?.get(FORM)?.clone());
        let sending = call.request_state.as_ref().and_then(|json| serde_json::from_str(json).ok());
        Some(Filled { result: result.ok()?, sending })
    }

    pub async fn ending(&self, question: Arc<Question>, habits: &Habits) -> Ending {
        let could_be_automatic = match self.result.action {
            ElicitationAction::Accept => self.result.content == Some(json!({})),
            ElicitationAction::Decline => habits.declines_forms,
            _ => true,
        };
        if let Some(sending) = &self.sending
            && could_be_automatic
            && sending.at.elapsed().is_ok_and(|elapsed| elapsed < QUICKEST_PERSON)
        {
            return not_shown(&sending.cause);
        }
        match self.result.action {
            ElicitationAction::Accept => read(&self.result, question).await,
            _ => Ending::Cancelled,
        }
    }
}

fn not_shown(cause: &str) -> Ending {
    let cause = cause.trim_end_matches('.');
    Ending::Failed(format!(
        "{cause}. The client did not show its own form either, as when it runs with nobody at it or \
         with approvals off, so the user has not seen the question."
    ))
}

fn is_supported(context: &Context) -> bool {
    let capability = context.client_capabilities().and_then(|client| client.elicitation);
    capability.is_some_and(|elicitation| elicitation.supports_form())
}

fn is_since(context: &Context, version: ProtocolVersion) -> bool {
    context.protocol_version().is_some_and(|used| used.as_str() >= version.as_str())
}

pub fn goes_in_result(context: &Context) -> bool {
    is_supported(context) && is_since(context, ProtocolVersion::V_2026_07_28)
}

pub async fn as_result(question: &Question, cause: String, caller: &Caller) -> InputRequiredResult {
    let form = build(question, &caller.recipient.habits, true).await;
    let requests = [(FORM.to_owned(), InputRequest::Elicitation(form))];
    let mut result = InputRequiredResult::from_input_requests(requests.into());
    result.request_state = serde_json::to_string(&Sending { cause, at: SystemTime::now() }).ok();
    result
}

pub fn as_request(caller: &Caller, context: &Context) -> Option<Form> {
    if !is_supported(context) || goes_in_result(context) {
        return None;
    }
    let (peer, habits) = (context.peer.clone(), caller.recipient.habits);
    let has_lists = is_since(context, ProtocolVersion::V_2025_11_25);
    Some(Box::new(move |question, cause| {
        Box::pin(async move {
            let form = build(&question, &habits, has_lists).await;
            let sending = Sending { cause, at: SystemTime::now() };
            match exchange(peer, form).await {
                Some(result) => {
                    Filled { result, sending: Some(sending) }.ending(question, &habits).await
                }
                None => not_shown(&sending.cause),
            }
        })
    }))
}

async fn exchange(peer: Peer<RoleServer>, form: ElicitRequest) -> Option<ElicitResult> {
    let (request, options) = (ServerRequest::ElicitRequest(form), PeerRequestOptions::no_options());
    let handle = peer.send_cancellable_request(request, options).await.ok()?;
    let mut shown = ShownForm { peer, id: Some(handle.id.clone()) };
    let response = handle.await_response().await;
    shown.id = None;
    match response {
        Ok(ClientResult::ElicitResult(filled)) => Some(filled),
        _ => None,
    }
}

/// Tells the client to take its form away if the question ends first.
struct ShownForm {
    peer: Peer<RoleServer>,
    id: Option<RequestId>,
}

impl Drop for ShownForm {
    fn drop(&mut self) {
        if let Some(id) = self.id.take() {
            let cancelled = CancelledNotificationParam::new(Some(id), None);
            let peer = self.peer.clone();
            tokio::spawn(async move { peer.notify_cancelled(cancelled).await });
        }
    }
}

fn field(question: usize) -> String {
    format!("choice_{}", question + 1)
}

fn note_field(question: usize) -> String {
    format!("text_{}", question + 1)
}

fn box_field(question: usize, option: usize) -> String {
    format!("choice_{}_{}", question + 1, option + 1)
}

async fn build(question: &Question, habits: &Habits, has_lists: bool) -> ElicitRequest {
    let request = &question.request;
    let words = Vocabulary::of(preferences::language(question.defaults));
    let text = sandbox::plain(request.message.clone()).await;
    let mut message = text.trim_end().to_owned();
    let questions = request.visible_questions();
    let mut fields = Map::new();
    fields.insert(REPLY.to_owned(), json!({"type": "string", "title": words.your_reply}));
    for (index, question) in questions.iter().enumerate() {
        let title =
            if question.question.is_empty() { words.your_choice } else { &question.question };
        if question.options.is_empty() {
            // A client may clip a field's title.
            message = format!("{}\n\n{title}", message.trim_end());
            fields.insert(note_field(index), json!({"type": "string", "title": title}));
            continue;
        }
        fields.extend(choice_fields(index, question, title, has_lists));
        if question.takes_note() {
            let schema =
                json!({"type": "string", "title": words.other_field, "description": title});
            fields.insert(note_field(index), schema);
        }
    }
    if let Some(view) = habits.form
        && form_limits::cut_off(&view, &message, &questions)
    {
        message = form_limits::warning(&view, &text, &questions, words) + &message;
    }
    fields.insert(
        MASK.to_owned(),
        json!({"type": "boolean", "title": words.mask_field, "default": true}),
    );
    let schema = json!({"type": "object", "properties": fields});
    let params = json!({"mode": "form", "message": message, "requestedSchema": schema});
    ElicitRequest::new(serde_json::from_value(params).expect("the form is well formed"))
}

/// Before 2025-11-25 a form has no lists, so a multiple choice becomes a box for each option.
fn choice_fields(
    index: usize,
    question: &ChoiceQuestion,
    title: &str,
    has_lists: bool,
) -> Vec<(String, Value)> {
    if question.multiple && !has_lists {
        let tick = |(position, Choice { label, description }): (usize, &Choice)| {
            let title = format!("{title} {label}");
            let schema = json!({"type": "boolean", "title": title, "description": description});
            (box_field(index, position), schema)
        };
        return question.options.iter().enumerate().map(tick).collect();
    }
    let labels = Vec::from_iter(question.options.iter().map(|option| &option.label));
    let mut schema = json!({"type": "string", "enum": labels});
    if question.multiple {
        schema = json!({"type": "array", "items": schema});
    }
    schema["title"] = title.into();
    let described = question.options.iter().filter(|option| !option.description.is_empty());
    let lines = Vec::from_iter(described.map(|it| format!("{}: {}", it.label, it.description)));
    if !lines.is_empty() {
        schema["description"] = lines.join("\n").into();
    }
    vec![(field(index), schema)]
}

async fn read(filled: &ElicitResult, question: Arc<Question>) -> Ending {
    // Some clients accept a form by themselves, with no person and no content.
    let Some(content) = filled.content.as_ref().filter(|content| content.is_object()) else {
        return Ending::Failed("the client returned its form without any content.".to_owned());
    };
    let mut text = content[REPLY].as_str().unwrap_or_default().to_owned();
    let questions = question.request.visible_questions();
    let mut notes = vec![String::new(); questions.len()];
    for (index, question) in questions.iter().enumerate() {
        let words = if question.takes_note() { &mut notes[index] } else { &mut text };
        words.push_str(content[note_field(index)].as_str().unwrap_or_default());
        // A client that lets the person write any value in a choice must not have it dropped.
        let is_offered =
            |value: &&str| question.options.iter().any(|option| option.label == *value);
        let mut parts = Vec::from_iter(given(content, index).filter(|value| !is_offered(value)));
        parts.push(words.as_str());
        parts.retain(|part| !part.is_empty());
        *words = parts.join("\n\n");
    }
    let secrets = if content[MASK] == false { SecretPolicy::Keep } else { SecretPolicy::Mask };
    let picks = |(index, question)| picks(content, index, question);
    let selected = questions.iter().enumerate().map(picks).collect();
    let reply = Reply { text, selected, notes, secrets, ..Reply::default() };
    match reply::finish(question, reply).await {
        Ok(answer) => Ending::Answered(answer.into()),
        Err(error) => Ending::Failed(format!("{error}.")),
    }
}

fn given(content: &Value, index: usize) -> impl Iterator<Item = &str> {
    let given = &content[field(index)];
    given
        .as_array()
        .map_or(std::slice::from_ref(given), Vec::as_slice)
        .iter()
        .filter_map(Value::as_str)
}

fn picks(content: &Value, index: usize, question: &ChoiceQuestion) -> Vec<usize> {
    let is_picked = |&position: &usize| {
        given(content, index).any(|label| label == question.options[position].label)
            || content[box_field(index, position)] == true
    };
    (0..question.options.len()).filter(is_picked).collect()
}
