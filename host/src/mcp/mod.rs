//! The MCP server on stdio. The only module that knows rmcp.

mod cleaner_tools;
mod feedback_tools;
mod form;
mod lines;
mod stdio;

use std::sync::Arc;
use std::time::Duration;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};

use crate::desk::Desk;
use crate::settings::Tools;

type Context = RequestContext<RoleServer>;

/// How long calls under way get to write their results once the client has left.
const LAST_WORDS: Duration = Duration::from_millis(400);

/// Serves until stdin closes or `interrupt` resolves.
pub async fn serve(desk: Arc<Desk>, interrupt: impl Future<Output = ()>) {
    let (transport, hang_up) = stdio::open();
    let server = Server { desk: desk.clone() };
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
        _ = &mut service => return desk.close().await,
    }
    _ = tokio::join!(desk.close(), tokio::time::timeout(LAST_WORDS, service));
}

struct Server {
    desk: Arc<Desk>,
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("askback", env!("CARGO_PKG_VERSION")))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: Context,
    ) -> Result<ListToolsResult, ErrorData> {
        let settings = &self.desk.settings;
        let mut tools = Vec::new();
        if !matches!(settings.tools, Tools::Cleaner) {
            tools.extend(feedback_tools::tools(&settings.dialog));
        }
        if !matches!(settings.tools, Tools::Feedback) {
            tools.extend(cleaner_tools::tools());
        }
        Ok(ListToolsResult::with_all_items(tools))
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        context: Context,
    ) -> Result<CallToolResponse, ErrorData> {
        let settings = &self.desk.settings;
        let response = if feedback_tools::has(&call.name, &settings.dialog) {
            match settings.tools {
                Tools::Cleaner => None,
                _ => Some(feedback_tools::call(&self.desk, call, &context).await),
            }
        } else if matches!(settings.tools, Tools::Feedback) {
            None
        } else {
            let arguments = call.arguments.unwrap_or_default();
            let work =
                cleaner_tools::call(&self.desk.cleaner, &call.name, arguments, &context.meta);
            // The response to a cancelled call is never written.
            context.ct.run_until_cancelled(work).await.flatten().map(Into::into)
        };
        response.ok_or_else(|| ErrorData::invalid_params("Unknown tool: see tools/list.", None))
    }
}
