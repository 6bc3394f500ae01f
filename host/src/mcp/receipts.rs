//! Tells a call whether its result was written and flushed, which rmcp keeps to itself.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use rmcp::model::RequestId;

pub type Receipt = Box<dyn FnOnce() + Send>;

#[derive(Clone, Default)]
pub struct Receipts(Arc<Mutex<HashMap<RequestId, Receipt>>>);

impl Receipts {
    /// `receipt` is called once the response to this request is in the client's pipe, or never.
    pub fn on_written(&self, id: RequestId, receipt: impl FnOnce() + Send + 'static) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).insert(id, Box::new(receipt));
    }

    pub fn take(&self, id: &RequestId) -> Option<Receipt> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).remove(id)
    }
}
