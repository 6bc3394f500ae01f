//! Where questions are asked: runs the queue against the clock and shows each question in turn.

mod call;
mod present;
mod rendering;

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{OnceCell, watch};
use tokio::time::{Instant, sleep_until, timeout};

pub use call::Call;
pub use rendering::Renderings;

use crate::cleaner::Cleaner;
use crate::question::{Asker, Question, Request};
use crate::queue::{Full, Life, Queue};
use crate::settings::Settings;
use crate::{attachments, web};

/// How long open pages get to hear that the server is exiting.
const FAREWELL: Duration = Duration::from_millis(300);

pub struct Desk {
    pub settings: Settings,
    pub cleaner: Cleaner,
    pub renderings: Renderings,
    queue: watch::Sender<Queue>,
    server: OnceCell<web::Server>,
}

impl Desk {
    pub fn open(settings: Settings) -> Arc<Desk> {
        let desk = Arc::new(Desk {
            cleaner: Cleaner::new(settings.model.clone()),
            renderings: Renderings::default(),
            queue: watch::Sender::new(Queue::new(settings.dialog.timeout)),
            server: OnceCell::new(),
            settings,
        });
        tokio::spawn(desk.clone().show_each());
        tokio::spawn(attachments::sweep_regularly());
        desk
    }

    /// Takes its place in the queue before returning, so that calls keep their order of arrival.
    pub fn ask(self: &Arc<Desk>, request: Request, asker: Asker) -> Result<Call, Full> {
        let question = Question::new(request, asker);
        self.change(|queue| queue.push(question.clone()))?;
        Ok(Call::attach(self.clone(), question))
    }

    /// Waits again for a question that an earlier call left open.
    pub fn resume(self: &Arc<Desk>, id: &str) -> Option<Call> {
        let question = self.read(|queue| queue.by_id(id))?;
        Some(Call::attach(self.clone(), question))
    }

    /// Ends every question and tells the open pages.
    pub async fn close(&self) {
        self.change(Queue::stop);
        if let Some(server) = self.server.get() {
            _ = timeout(FAREWELL, server.stop()).await;
        }
    }

    pub fn read<T>(&self, read: impl FnOnce(&Queue) -> T) -> T {
        read(&self.queue.borrow())
    }

    pub fn change<T>(&self, change: impl FnOnce(&mut Queue) -> T) -> T {
        let mut result = None;
        self.queue.send_modify(|queue| {
            result = Some(change(queue));
            queue.settle(Instant::now());
        });
        result.expect("send_modify calls its closure")
    }

    /// Gives `None` for a question that has been forgotten.
    pub fn change_life<T>(
        &self,
        question: &Question,
        change: impl FnOnce(&mut Life) -> T,
    ) -> Option<T> {
        self.change(|queue| queue.life_mut(question).map(change))
    }

    /// Resolves as soon as `probe` finds what it looks for.
    pub async fn until<T>(&self, mut probe: impl FnMut(&Queue) -> Option<T>) -> T {
        let mut changes = self.queue.subscribe();
        loop {
            if let Some(found) = probe(&changes.borrow_and_update()) {
                return found;
            }
            changes.changed().await.expect("the desk holds the sender");
        }
    }

    /// Resolves as soon as `test` holds, or the question is forgotten.
    pub async fn until_life(&self, question: &Question, test: impl Fn(&Life) -> bool) {
        self.until(|queue| queue.life(question).is_none_or(&test).then_some(())).await;
    }

    async fn show_each(self: Arc<Desk>) {
        loop {
            let question = self.until(|queue| Some(queue.shown()?.question.clone())).await;
            tracing::debug!("a question is shown");
            tokio::select! {
                // A window that never opened is a failure even when the time is up too.
                biased;
                ending = present::present(&self, &question) => {
                    self.change_life(&question, |life| life.end(ending));
                }
                () = self.keep_time(&question) => {}
            }
            tracing::debug!("a question has ended");
        }
    }

    /// Rings a question's alarms until it has ended.
    async fn keep_time(&self, question: &Question) {
        let alarm = |life: &Life| life.alarm().map(|(at, _)| at);
        while let Some(at) = self.read(|queue| alarm(queue.life(question)?)) {
            tokio::select! {
                biased;
                () = self.until_life(question, |life| alarm(life) != Some(at)) => {}
                () = sleep_until(at) => self.change(|_| ()),
            }
        }
    }
}
