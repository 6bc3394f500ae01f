//! `interactive_feedback` and `await_feedback`.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, JsonObject,
    ProgressNotificationParam, Tool,
};
use serde_json::{Value, json};

use super::{Context, form};
use crate::desk::{Call, Desk};
use crate::question::report::Report;
use crate::question::{Asker, Ending, Request};
use crate::settings::DialogSettings;

const ASK: &str = "interactive_feedback";
const AWAIT: &str = "await_feedback";

/// Often enough for any client that lets progress extend its timeout.
const PROGRESS_EVERY: Duration = Duration::from_secs(3);

pub fn has(name: &str, settings: &DialogSettings) -> bool {
    name == ASK || (name == AWAIT && settings.call_limit.is_some())
}

/// Every word here is paid for in every conversation.
pub fn tools(settings: &DialogSettings) -> Vec<Tool> {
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
            "pending": string, "answers": objects, "attachments": objects,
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
        });
        serde_json::from_value::<Tool>(tool).expect("the tool is well formed")
    };
    let about_ask = "Show the user a message and wait for their reply. They can always type \
        freely and attach files. A cancel or a timeout is not approval.";
    let about_await = "Keep waiting for a question whose result had `pending`.";
    let mut tools = vec![
        tool(ASK, about_ask, ask, "message"),
        tool(AWAIT, about_await, json!({"id": string}), "id"),
    ];
    tools.retain(|tool| has(&tool.name, settings));
    tools
}

pub async fn call(
    desk: &Arc<Desk>,
    params: CallToolRequestParams,
    context: &Context,
) -> CallToolResponse {
    let arguments = params.arguments.unwrap_or_default();
    let filled_form = params.input_responses.as_ref().and_then(form::filled);
    let call = if params.name == AWAIT {
        resume(desk, &arguments)
    } else {
        match (Request::from_arguments(arguments), &filled_form) {
            (Err(bad), _) => Err(Report::refused(&bad.to_string())),
            (Ok(request), Some(filled)) => {
                return ended(&form::read(filled, &request, desk), &request);
            }
            (Ok(request), None) => ask(desk, request, context),
        }
    };
    let call = match call {
        Ok(call) => call,
        Err(report) => return result(report).into(),
    };
    let request = &call.question.request;
    if let Some(filled) = &filled_form {
        return ended(&form::read(filled, request, desk), request);
    }

    let ending = tokio::select! {
        // An answer must not count as delivered to a call that is already cancelled.
        biased;
        () = context.ct.cancelled() => {
            call.withdraw();
            Some(Ending::Withdrawn)
        }
        ending = call.ending_within(desk.settings.dialog.call_limit) => ending,
        never = report_progress(&call, context) => match never {},
    };
    match ending {
        None => result(Report::pending(&call.question.id)).into(),
        Some(Ending::Failed(_)) if form::goes_in_result(context) => {
            form::as_result(request, desk).await.into()
        }
        Some(ending) => ended(&ending, request),
    }
}

fn ask(desk: &Arc<Desk>, request: Request, context: &Context) -> Result<Call, Report> {
    let client = context.client_info().map(|info| info.title.unwrap_or(info.name));
    let asker = Asker {
        form: form::as_request(desk, context),
        ..Asker::named(&client.unwrap_or_default())
    };
    desk.ask(request, asker).map_err(|full| Report::failed(&full.to_string()))
}

fn resume(desk: &Arc<Desk>, arguments: &JsonObject) -> Result<Call, Report> {
    let id = arguments.get("id").and_then(Value::as_str).unwrap_or_default();
    desk.resume(id.trim()).ok_or_else(|| {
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

fn ended(ending: &Ending, request: &Request) -> CallToolResponse {
    let mut result = result(Report::ended(ending, &request.questions));
    let pictures = ending.answer().into_iter().flat_map(|answer| &answer.pictures);
    result.content.extend(pictures.map(|p| ContentBlock::image(&p.base64, p.mime_type)));
    result.into()
}

fn result(report: Report) -> CallToolResult {
    let texts = report.texts.into_iter().map(ContentBlock::text).collect();
    let mut result = CallToolResult::success(texts);
    result.structured_content = Some(report.object);
    result.is_error = Some(report.is_error);
    result
}
