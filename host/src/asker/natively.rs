//! A question in the system's own dialogs, with the drafts and the history that the inbox has.

use std::sync::Arc;

use askback_wire::{Draft, Past, SecretPolicy};
use tokio::time::{Instant, timeout_at};

use super::Asker;
use super::call::{Asking, Progress};
use crate::native::{Button, Native, NativeError, Prompt};
use crate::question::Ending;
use crate::reply::{self, Reply, Unfinished};
use crate::settings::InboxChoice;
use crate::store::{Change, Store, Subject};
use crate::{preferences, sandbox};

impl Asker {
    pub(super) async fn natively(self: &Arc<Asker>, asking: &Asking, native: Native) -> Ending {
        let _turn = self.turn.lock().await;
        asking.progress.send_replace(Progress::Waiting);
        let mut subject = Subject::new(asking.ticket.clone(), asking.question.clone());
        let message = &asking.question.request.message;
        let (text, title) =
            tokio::join!(sandbox::plain_to_show(message.clone()), sandbox::title(message));
        subject.title = title;

        let mut draft = self.earlier_draft(&subject).await;
        let ending = self.converse(&subject, &native, &text, &mut draft).await;
        let ending = ending.unwrap_or_else(|error| Ending::Failed(error.to_string()));
        let id = subject.id.clone();
        self.keep(match ending {
            Ending::Answered(_) => {
                let asker = Arc::downgrade(self);
                asking.on_delivery(move || {
                    if let Some(asker) = asker.upgrade() {
                        asker.keep(Change::Delivered(id));
                    }
                });
                Change::Answered { subject, draft, live: Vec::new() }
            }
            Ending::Cancelled => Change::Ended { subject, ending: Past::Cancelled },
            Ending::TimedOut => Change::Ended { subject, ending: Past::TimedOut },
            _ => Change::Ended { subject, ending: Past::Failed },
        });
        ending
    }

    fn store(&self) -> &Store {
        self.store.get_or_init(|| match self.settings.dialog.inbox {
            InboxChoice::Off => Store::in_memory(),
            _ => Store::shared(),
        })
    }

    fn keep(&self, change: Change) {
        drop(self.store().change(change));
    }

    /// A dialog has no button to restore with, so only a draft on this very question is filled in.
    /// It moves to this question, unless it has files, which a dialog can't hold.
    async fn earlier_draft(&self, subject: &Subject) -> Draft {
        let asked = subject.clone();
        let kept = self.store().run(move |shelf| shelf.kept(&asked, &[])).await;
        let Some(mut offer) = kept.offer.filter(|offer| offer.other_title.is_none()) else {
            return Draft::default();
        };
        offer.draft.spell_out_comments();
        let had_files = !offer.draft.files.is_empty();
        offer.draft.files.clear();
        self.keep_draft(subject, &offer.draft);
        if !had_files {
            self.keep(Change::Discarded(offer.from));
        }
        offer.draft
    }

    fn keep_draft(&self, subject: &Subject, draft: &Draft) {
        self.keep(Change::Edited {
            id: subject.id.clone(),
            subject: Some(subject.clone()),
            draft: draft.clone(),
        });
    }

    async fn converse(
        &self,
        subject: &Subject,
        native: &Native,
        text: &str,
        draft: &mut Draft,
    ) -> Result<Ending, NativeError> {
        let question = &subject.question;
        let mut names = question.origin.names();
        names.insert(0, "askback".to_owned());
        let mut prompt = Prompt {
            title: &names.join(" · "),
            text,
            questions: &question.request.visible_questions(),
            is_going_back: false,
            language: preferences::language(question.defaults),
            deadline: Instant::now() + question.timeout,
            keep: &|draft| self.keep_draft(subject, draft),
        };
        loop {
            let pressed = native.ask(&prompt, draft).await;
            self.keep_draft(subject, draft);
            match pressed? {
                Button::Send => {}
                Button::Cancel => return Ok(Ending::Cancelled),
                Button::TimedOut => return Ok(Ending::TimedOut),
            }
            prompt.deadline = prompt.deadline.max(Instant::now() + question.time_after_an_edit());
            prompt.is_going_back = true;
            let mut secrets = SecretPolicy::Check;
            loop {
                let reply = Reply::of(draft, secrets);
                let found = match reply::finish(question.clone(), reply).await {
                    Ok(answer) => return Ok(Ending::Answered(answer.into())),
                    Err(Unfinished::Secrets { found, .. }) => found,
                    Err(error) => return Ok(Ending::Failed(format!("{error}."))),
                };
                match timeout_at(prompt.deadline, native.confirm_secrets(&found, prompt.language))
                    .await
                {
                    Ok(chosen) => secrets = chosen?,
                    Err(_) => return Ok(Ending::TimedOut),
                }
                if secrets == SecretPolicy::Check {
                    break;
                }
            }
        }
    }
}
