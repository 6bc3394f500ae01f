//! Tells a call whether its result was written and flushed, which rmcp keeps to itself.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use rmcp::model::RequestId;
use tokio::sync::oneshot;

#[derive(Clone, Default)]
pub struct Receipts(Arc<Mutex<HashMap<RequestId, oneshot::Sender<()>>>>);

impl Receipts {
    /// Resolves with whether the response to this request reached the client's pipe.
    pub fn expect(&self, id: RequestId) -> impl Future<Output = bool> + use<> {
        let (receipt, written) = oneshot::channel();
        self.0.lock().unwrap_or_else(PoisonError::into_inner).insert(id, receipt);
        async { written.await.is_ok() }
    }

    /// Dropping the receipt says that the response was not written.
    pub fn take(&self, id: &RequestId) -> Option<oneshot::Sender<()>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).remove(id)
    }
}
