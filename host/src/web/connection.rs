//! A page's one WebSocket: what the person does goes up, and where the questions stand comes down.

use std::time::Duration;

use askback_wire::ToPage;
use askback_wire::limits::{HEARTBEAT_SECONDS, JSON_BYTES};
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade, close_code};
use axum::response::Response;
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::time::{Instant, interval, timeout};

use super::security::Admitted;
use crate::inbox::{ConnectionId, Event};

const HEARTBEAT: Duration = Duration::from_secs(HEARTBEAT_SECONDS);

/// A tunnel can die without closing, and then only the missing answers to pings tell.
const SILENCE: Duration = HEARTBEAT.saturating_mul(3);

pub async fn connect(admitted: Admitted, upgrade: WebSocketUpgrade) -> Response {
    let upgrade = upgrade.read_buffer_size(4096).max_message_size(JSON_BYTES);
    upgrade.on_upgrade(async move |socket| {
        let desk = &admitted.desk;
        let (connection, mailbox) = desk.pages.open();
        let (token, name) = (admitted.part("token"), admitted.part("page"));
        desk.apply(Event::PageConnected { token, connection, name });
        let said_goodbye = converse(&admitted, connection, socket, mailbox).await;
        desk.pages.close(connection);
        desk.apply(Event::PageLeft { connection, said_goodbye });
    })
}

/// Says whether the browser closed the socket because the page is going away.
async fn converse(
    Admitted { desk, .. }: &Admitted,
    connection: ConnectionId,
    mut socket: WebSocket,
    mut mailbox: UnboundedReceiver<ToPage>,
) -> bool {
    let (mut changes, mut heartbeat) = (desk.changes(), interval(HEARTBEAT));
    heartbeat.set_missed_tick_behavior(tokio::time::MissedTickBehavior::Delay);
    let (mut told, mut heard_at) = (None, Instant::now());
    let listing = || desk.read(|inbox| inbox.listing(Instant::now()));
    loop {
        let message = tokio::select! {
            // A page that has been told to close must not hear of a later question first.
            biased;
            message = mailbox.recv() => match message {
                Some(message) => message,
                None => return false,
            },
            received = socket.recv() => {
                heard_at = Instant::now();
                match received {
                    Some(Ok(Message::Text(json))) => match serde_json::from_str(&json) {
                        Ok(said) => desk.apply(Event::PageSaid(connection, said)),
                        Err(_) => return false,
                    },
                    Some(Ok(Message::Close(frame))) => return frame.is_some_and(|it| it.code == close_code::AWAY),
                    Some(Ok(_)) => {}
                    Some(Err(_)) | None => return false,
                }
                continue;
            }
            _ = changes.changed() => {
                let listing = listing();
                if told.as_ref() == Some(&listing.rows) {
                    continue;
                }
                ToPage::Listing(listing)
            }
            _ = heartbeat.tick() => {
                // A browser answers a ping even for a page that it has frozen.
                if heard_at.elapsed() > SILENCE || !send(&mut socket, Message::Ping(Default::default())).await {
                    return false;
                }
                ToPage::Listing(listing())
            }
        };
        let json = serde_json::to_string(&message).expect("wire types are plain");
        // If it fails, the page may have gone, and its goodbye is still to be read.
        send(&mut socket, Message::text(json)).await;
        match message {
            ToPage::Listing(listing) => told = Some(listing.rows),
            ToPage::Close(_) => {
                // Closing with the page's own last words unread would reset the connection.
                _ = timeout(Duration::from_secs(1), async {
                    while let Some(Ok(_)) = socket.recv().await {}
                })
                .await;
                return false;
            }
            _ => {}
        }
    }
}

async fn send(socket: &mut WebSocket, message: Message) -> bool {
    matches!(timeout(SILENCE, socket.send(message)).await, Ok(Ok(())))
}
