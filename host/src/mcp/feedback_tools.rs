//! `interactive_feedback` and `await_feedback`.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use askback_clients::{ASK_TOOL, AWAIT_TOOL};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, JsonObject,
    ProgressNotificationParam, Tool,
};
use serde_json::{Value, json};

use super::caller::Caller;
use super::{Context, Server, form};
use crate::asker::{Asker, Call};
use crate::attachments;
use crate::question::report::{Recipient, Report};
use crate::question::{Ending, Question, Request};
use crate::settings::DialogSettings;

/// Often enough for any client that lets progress extend its timeout.
const PROGRESS_EVERY: Duration = Duration::from_secs(3);

pub fn has(name: &str, caller: &Caller, settings: &DialogSettings) -> bool {
    name == ASK_TOOL || (name == AWAIT_TOOL && caller.call_limit(settings.call_limit).is_some())
}

/// Codex shows only the first 250 characters of this until the model looks the tools up.
pub fn instructions(caller: &Caller) -> String {
    let usual = "Call interactive_feedback when you need the user's decision or review. \
        It returns the user's own words; no reply is no approval.";
    format!("{usual} {}", caller.recipient.habits.instructions).trim_end().to_owned()
}

/// Every word here is paid for in every conversation.
pub fn tools(caller: &Caller, settings: &DialogSettings) -> Vec<Tool> {
    let string = json!({"type": "string"});
    let strings = json!({"type": "array", "items": string});
    let boolean = json!({"type": "boolean"});
    let objects = json!({"type": "array", "items": {"type": "object"}});
    let question = json!({
        "type": "object",
        "properties": {"question": string, "options": strings, "multiSelect": boolean},
        "required": ["question"],
    });
    let ask = json!({
        "message": {"type": "string", "description": "Markdown"},
        "options": {"type": "array", "items": string, "description": "Up to 30 choices; the user may pick one"},
        "questions": {"type": "array", "items": question, "description": "Up to 10 questions at once"},
    });
    let output = json!({
        "type": "object",
        "properties": {
            "submitted": boolean, "response": string, "timedOut": boolean, "error": string,
            "pending": string, "note": string, "responseFile": string,
            "answers": objects, "comments": objects, "attachments": objects,
        },
        "required": ["submitted", "response", "timedOut"],
    });
    let tool = |name: &str, description: &str, properties: Value, required: &str| {
        let tool = json!({
            "name": name,
            "description": description,
            "inputSchema": {"type": "object", "properties": properties, "required": [required]},
            "outputSchema": output,
            "annotations": {"readOnlyHint": true, "openWorldHint": false},
            // Claude Code otherwise hides a tool until the model searches for it.
            "_meta": {"anthropic/alwaysLoad": true},
        });
        serde_json::from_value::<Tool>(tool).expect("the tool is well formed")
    };
    let about_ask = "Show the user a message and wait for their reply. They can always type \
        freely and attach files. A cancel or a timeout is not approval.";
    let about_await = "Keep waiting for a question whose result had `pending`.";
    let mut tools = vec![
        tool(ASK_TOOL, about_ask, ask, "message"),
        tool(AWAIT_TOOL, about_await, json!({"id": string}), "id"),
    ];
    tools.retain(|tool| has(&tool.name, caller, settings));
    tools
}

pub async fn call(
    server: &Server,
    params: CallToolRequestParams,
    caller: &Caller,
    context: &Context,
) -> CallToolResponse {
    let asker = &server.asker;
    let filled_form = form::Filled::in_call(&params);
    let arguments = params.arguments.unwrap_or_default();
    let (question, resumed) = if params.name == AWAIT_TOOL {
        match resume(asker, &arguments) {
            Ok(call) => (call.question(), Some(call)),
            Err(refusal) => return result(refusal).into(),
        }
    } else {
        match question(asker, arguments, caller) {
            Ok(question) => (Arc::new(question), None),
            Err(refusal) => return result(refusal).into(),
        }
    };
    let ended = |ending: &Ending| ended(ending, &question.request, caller.recipient);
    if let Some(filled) = filled_form {
        return ended(&filled.ending(question.clone(), &caller.recipient.habits).await);
    }
    let call = match resumed {
        Some(call) => call,
        None => match asker.ask(question.clone(), form::as_request(caller, context)) {
            Ok(call) => call,
            Err(full) => return result(Report::failed(&full.to_string())).into(),
        },
    };

    let ending = tokio::select! {
        // An answer must not count as delivered to a call that is already cancelled.
        biased;
        () = context.ct.cancelled() => {
            call.withdraw();
            return ended(&Ending::Withdrawn);
        }
        ending = call.ending_within(caller.call_limit(asker.settings.dialog.call_limit)) => ending,
        never = report_progress(&call, context) => match never {},
    };
    let Some(ending) = ending else { return result(Report::pending(call.ticket())).into() };
    server.receipts.on_written(context.id.clone(), || call.delivered());
    match ending {
        Ending::Failed(cause) if form::goes_in_result(context) => {
            form::as_result(&question, cause, caller).await.into()
        }
        ending => ended(&ending),
    }
}

fn question(asker: &Asker, arguments: JsonObject, caller: &Caller) -> Result<Question, Report> {
    let request =
        Request::from_arguments(arguments).map_err(|bad| Report::refused(&bad.to_string()))?;
    Ok(Question {
        takes_pictures: caller.recipient.takes_pictures(),
        ..asker.question(request, &caller.name)
    })
}

fn resume(asker: &Asker, arguments: &JsonObject) -> Result<Call, Report> {
    let id = arguments.get("id").and_then(Value::as_str).unwrap_or_default();
    asker.resume(id.trim()).ok_or_else(|| {
        Report::refused(
            "`id` is unknown: it must be the `pending` value of a recent result from this server.",
        )
    })
}

async fn report_progress(call: &Call, context: &Context) -> Infallible {
    let Some(token) = context.meta.get_progress_token() else {
        return std::future::pending().await;
    };
    let (mut line, mut count) = (String::new(), 0.0);
    loop {
        line = call.progress(&line, PROGRESS_EVERY).await;
        count += 1.0;
        let progress = ProgressNotificationParam::new(token.clone(), count).with_message(&line);
        _ = context.peer.notify_progress(progress).await;
    }
}

fn ended(ending: &Ending, request: &Request, recipient: Recipient) -> CallToolResponse {
    let mut result =
        result(Report::ended(ending, &request.questions, recipient, attachments::save_reply));
    if let Some(answer) = ending.answer()
        && recipient.takes_pictures()
    {
        let blocks =
            answer.pictures.iter().map(|it| ContentBlock::image(&it.base64, &it.mime_type));
        result.content.extend(blocks);
    }
    result.into()
}

fn result(report: Report) -> CallToolResult {
    let texts = report.texts.into_iter().map(ContentBlock::text).collect();
    let mut result = CallToolResult::success(texts);
    result.structured_content = Some(report.object);
    result.is_error = Some(report.is_error);
    result
}
