//! The MCP server on stdio. The only module that knows rmcp.

mod caller;
mod cleaner_tools;
mod feedback_tools;
mod form;
mod form_limits;
mod lines;
mod receipts;
mod stdio;

use std::sync::Arc;
use std::time::Duration;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, DiscoverResult, Implementation,
    InitializeRequestParams, InitializeResult, ListToolsResult, PaginatedRequestParams,
    ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};

use self::caller::Caller;
use self::receipts::Receipts;
use crate::asker::Asker;
use crate::settings::Tools;

type Context = RequestContext<RoleServer>;

/// How long calls under way get to write their results once the client has left.
const LAST_WORDS: Duration = Duration::from_millis(400);

/// Serves until stdin closes or `interrupt` resolves.
pub async fn serve(asker: Arc<Asker>, interrupt: impl Future<Output = ()>) {
    let receipts = Receipts::default();
    let (transport, hang_up) = stdio::open(receipts.clone());
    let server = Server { asker: asker.clone(), receipts };
    let mut service = tokio::spawn(async move {
        // Before a first request, the only failure is that the client left.
        if let Ok(running) = server.serve(transport).await {
            _ = running.waiting().await;
        }
    });
    // rmcp would wait five seconds for open calls, and clients kill a server after two.
    tokio::select! {
        () = hang_up.cancelled() => {}
        () = interrupt => hang_up.cancel(),
        _ = &mut service => return asker.close().await,
    }
    asker.stop();
    _ = tokio::time::timeout(LAST_WORDS, service).await;
    asker.close().await;
}

struct Server {
    asker: Arc<Asker>,
    receipts: Receipts,
}

impl Server {
    fn has_feedback(&self) -> bool {
        self.asker.settings.tools != Tools::Cleaner
    }

    fn has_cleaner(&self) -> bool {
        self.asker.settings.tools != Tools::Feedback
    }

    fn instructions(&self, caller: &Caller) -> Option<String> {
        self.has_feedback().then(|| feedback_tools::instructions(caller))
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("askback", env!("CARGO_PKG_VERSION")))
    }

    async fn initialize(
        &self,
        request: InitializeRequestParams,
        context: Context,
    ) -> Result<InitializeResult, ErrorData> {
        context.peer.set_peer_info(request.clone());
        let mut result = self.negotiate_initialize(&request)?;
        result.instructions = self.instructions(&Caller::introduced_as(Some(request.client_info)));
        Ok(result)
    }

    async fn discover(&self, context: Context) -> Result<DiscoverResult, ErrorData> {
        let mut info = self.get_info();
        info.instructions = self.instructions(&Caller::of(&context));
        Ok(DiscoverResult::from_server_info(self.supported_protocol_versions().into_owned(), info))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        context: Context,
    ) -> Result<ListToolsResult, ErrorData> {
        let caller = Caller::of(&context);
        let mut tools = Vec::new();
        if self.has_feedback() {
            tools.extend(feedback_tools::tools(&caller, &self.asker.settings.dialog));
        }
        if self.has_cleaner() {
            tools.extend(cleaner_tools::tools());
        }
        if !caller.recipient.habits.takes_object {
            for tool in &mut tools {
                tool.output_schema = None;
            }
        }
        Ok(ListToolsResult::with_all_items(tools))
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        context: Context,
    ) -> Result<CallToolResponse, ErrorData> {
        let caller = Caller::of(&context);
        let is_feedback = feedback_tools::has(&call.name, &caller, &self.asker.settings.dialog);
        let mut response = if is_feedback && self.has_feedback() {
            Some(feedback_tools::call(self, call, &caller, &context).await)
        } else if self.has_cleaner() {
            let arguments = call.arguments.unwrap_or_default();
            let work =
                cleaner_tools::call(&self.asker.cleaner, &call.name, arguments, &context.meta);
            // The response to a cancelled call is never written.
            context.ct.run_until_cancelled(work).await.flatten().map(Into::into)
        } else {
            None
        };
        if let Some(CallToolResponse::Complete(result)) = &mut response
            && !caller.recipient.habits.takes_object
        {
            result.structured_content = None;
        }
        response.ok_or_else(|| ErrorData::invalid_params("Unknown tool: see tools/list.", None))
    }
}
