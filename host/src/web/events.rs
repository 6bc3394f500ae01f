//! A window's comings and goings, and the stream that tells it where its question stands.

use std::time::Duration;

use askback_wire::Status;
use askback_wire::limits::HEARTBEAT_SECONDS;
use axum::extract::Path;
use axum::extract::ws::{Message, WebSocketUpgrade, close_code};
use axum::http::Method;
use axum::response::sse::{Event, Sse};
use axum::response::{IntoResponse, Response};
use futures_util::stream;
use tokio::time::{Instant, timeout};

use super::security::Holder;
use crate::queue::Queue;

pub async fn stream(
    holder: Holder,
    Path((_, window)): Path<(String, String)>,
    method: Method,
) -> Response {
    if method == Method::HEAD {
        return ().into_response();
    }
    holder.desk.change_life(&holder.question, |life| life.connect(&window));
    let listener = Listener { holder, window, told: None };
    Sse::new(stream::unfold(listener, |mut listener| async move {
        let status = listener.next().await?;
        Some((Event::default().json_data(status), listener))
    }))
    .into_response()
}

pub async fn leave(Holder { desk, question }: Holder, Path((_, window)): Path<(String, String)>) {
    desk.change_life(&question, |life| life.leave(&window, Instant::now()));
}

/// Firefox drops about half of the beacons from a closing tab, but always says on a WebSocket
/// that it is going away. A broken connection says no such thing.
pub async fn await_goodbye(
    Holder { desk, question }: Holder,
    Path((_, window)): Path<(String, String)>,
    upgrade: WebSocketUpgrade,
) -> Response {
    let upgrade = upgrade.read_buffer_size(256).max_frame_size(256).max_message_size(256);
    upgrade.on_upgrade(async move |mut socket| {
        tokio::select! {
            message = socket.recv() => {
                if matches!(message, Some(Ok(Message::Close(Some(frame)))) if frame.code == close_code::AWAY) {
                    desk.change_life(&question, |life| life.go_away(&window, Instant::now()));
                }
            }
            () = desk.until_life(&question, |life| !life.is_open()) => {}
        }
    })
}

struct Listener {
    holder: Holder,
    window: String,
    told: Option<News>,
}

/// A status without what changes by itself.
#[derive(PartialEq)]
struct News {
    status: Status,
    deadline: Option<Instant>,
}

impl Listener {
    /// Gives `None` when there is nothing more to tell.
    async fn next(&mut self) -> Option<Status> {
        if self.told.as_ref().is_some_and(|told| told.status.is_final()) {
            return None;
        }
        let Holder { desk, question } = &self.holder;
        let status = |queue: &Queue| queue.status(question, &self.window, Instant::now());
        let news = |queue: &Queue| {
            let status = Status { revision: 0, remaining_ms: 0, ..status(queue)? };
            Some(News { status, deadline: queue.life(question)?.deadline() })
        };
        let change = desk.until(|queue| (news(queue) != self.told).then_some(()));
        _ = timeout(Duration::from_secs(HEARTBEAT_SECONDS), change).await;
        let (news, status) = desk.read(|queue| (news(queue), status(queue)));
        self.told = news;
        status
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        self.holder.desk.change_life(&self.holder.question, |life| life.disconnect(&self.window));
    }
}
