//! The transport: JSON-RPC lines on stdin and stdout, each direction on a thread of its own.

use std::io::{self, Write};
use std::sync::mpsc as std_mpsc;

use rmcp::RoleServer;
use rmcp::model::{ClientJsonRpcMessage, ClientNotification, JsonRpcMessage, ServerJsonRpcMessage};
use rmcp::transport::Transport;
use tokio::sync::{mpsc, oneshot};
use tokio_util::sync::CancellationToken;

use super::lines;
use super::receipts::{Receipt, Receipts};

type Outgoing = (ServerJsonRpcMessage, Option<Receipt>, oneshot::Sender<io::Result<()>>);

pub struct Stdio {
    incoming: mpsc::Receiver<Result<ClientJsonRpcMessage, ServerJsonRpcMessage>>,
    outgoing: std_mpsc::Sender<Outgoing>,
    hang_up: CancellationToken,
    receipts: Receipts,
}

/// The token fires when the client has left. Firing it ends the input.
pub fn open(receipts: Receipts) -> (Stdio, CancellationToken) {
    let (read, incoming) = mpsc::channel(1);
    std::thread::spawn(move || {
        let mut stdin = io::BufReader::with_capacity(64 << 10, io::stdin());
        while let Some(line) = lines::read(&mut stdin)
            && read.blocking_send(line).is_ok()
        {}
    });

    let hang_up = CancellationToken::new();
    let (outgoing, to_write) = std_mpsc::channel::<Outgoing>();
    let on_broken_pipe = hang_up.clone();
    std::thread::spawn(move || {
        for (message, receipt, done) in to_write {
            let written = write(&message).inspect_err(|_| on_broken_pipe.cancel());
            // Here and now, so that the inbox hears of it before the client's next question.
            if let (Ok(()), Some(receipt)) = (&written, receipt) {
                receipt();
            }
            _ = done.send(written);
        }
    });
    (Stdio { incoming, outgoing, hang_up: hang_up.clone(), receipts }, hang_up)
}

fn write(message: &ServerJsonRpcMessage) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    let mut stdout = io::stdout().lock();
    stdout.write_all(&line)?;
    stdout.flush()
}

impl Stdio {
    /// rmcp drops the response to a cancelled request, so its receipt would never be settled.
    fn note_cancellation(&self, message: &ClientJsonRpcMessage) {
        if let JsonRpcMessage::Notification(message) = message
            && let ClientNotification::CancelledNotification(cancelled) = &message.notification
            && let Some(id) = &cancelled.params.request_id
        {
            self.receipts.take(id);
        }
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let (done, written) = oneshot::channel();
        let receipt = match &message {
            JsonRpcMessage::Response(response) => self.receipts.take(&response.id),
            _ => None,
        };
        _ = self.outgoing.send((message, receipt, done));
        async { written.await.map_err(io::Error::other)? }
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        while let Some(Some(line)) = self.hang_up.run_until_cancelled(self.incoming.recv()).await {
            match line {
                Ok(message) => {
                    self.note_cancellation(&message);
                    return Some(message);
                }
                Err(complaint) => _ = self.send(complaint).await,
            }
        }
        self.hang_up.cancel();
        None
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}
