//! Editing the draft on screen, and getting every edit to the host's store.

use askback_wire::limits::{FILES, JSON_BYTES};
use askback_wire::{Draft, DraftFile, FromPage, Offer, QuestionId};

use super::{Complaint, Effect, History, Inbox};
use crate::dialog::{Connection, Dialog, Unstored};
use crate::words;

/// The first edit goes at once, since it may have to stop the clock. More follow this often.
const SAVE_EVERY_MS: f64 = 250.0;

impl Inbox {
    pub(super) fn pointer_down(&mut self) {
        self.is_pointing = true;
        self.stray.pointer_down(self.moment.now, self.moment.has_focus);
    }

    pub(super) fn key(&mut self, is_typing: bool) {
        self.is_pointing = false;
        if self.stray.key(self.moment.now, is_typing)
            && let Some(dialog) = self.current_mut()
        {
            dialog.is_in_doubt = true;
        }
    }

    pub(super) fn edit(&mut self, change: impl FnOnce(&mut Dialog)) {
        let (connection, now) = (self.connection, self.moment.now);
        let is_typing_on = self.stray.is_typing(now);
        let Some(dialog) = self.current_mut().filter(|dialog| dialog.can_edit(connection)) else {
            return;
        };
        change(dialog);
        dialog.edited();
        if !dialog.has_draft() && !is_typing_on {
            dialog.is_in_doubt = false;
        }
        if !dialog.is_in_doubt {
            self.stray.meant();
        }
        self.edited_at = now;
    }

    pub(super) fn pick(&mut self, question: usize, option: Option<usize>) {
        let is_surprised = self.stray.is_surprised(self.moment.now);
        self.edit(|dialog| {
            dialog.is_in_doubt |= is_surprised;
            dialog.pick(question, option);
        });
    }

    pub(super) fn typed(&mut self, text: String) {
        if !self.can_edit() {
            return self.effects.push(Effect::Fill);
        }
        self.edit(|dialog| {
            dialog.draft.text = text;
            dialog.undone_tidies.clear();
        });
    }

    pub(super) fn attaching(&mut self, count: usize) {
        self.complaints.clear();
        self.edit(|dialog| dialog.saving.reading += count);
    }

    pub(super) fn attached(&mut self, to: &str, file: Result<DraftFile, Complaint>) {
        let Some(dialog) = self.dialog_mut(to).filter(|dialog| dialog.saving.reading > 0) else {
            return;
        };
        dialog.saving.reading -= 1;
        match file {
            Ok(file) if dialog.draft.files.len() < FILES => {
                dialog.saving.unstored.push(Unstored::new(&file));
                dialog.draft.files.push(file);
                dialog.saving.is_due = true;
                self.save();
            }
            Ok(file) => self.complaints.push(Complaint(words::TOO_MANY_FILES, file.name)),
            Err(complaint) => self.complaints.push(complaint),
        }
    }

    pub(super) fn detach(&mut self, file: &str) {
        self.edit(|dialog| {
            dialog.draft.files.retain(|kept| kept.id != file);
            dialog.saving.unstored.retain(|it| it.file != file);
        });
        self.effects.push(Effect::FocusReply);
    }

    /// One that failed goes again with the next save, or with the send.
    pub(super) fn uploaded(&mut self, file: &str, is_stored: bool) {
        for dialog in &mut self.dialogs {
            let unstored = &mut dialog.saving.unstored;
            let Some(position) = unstored.iter().position(|it| it.file == file) else { continue };
            if is_stored {
                unstored.remove(position);
            } else {
                let failed = &mut unstored[position];
                // The first try may have overtaken the edit that lists the file.
                if !failed.has_failed && dialog.sending.sends.is_empty() {
                    dialog.saving.is_due = true;
                }
                failed.is_on_its_way = false;
                failed.has_failed = true;
            }
        }
    }

    pub(super) fn restore(&mut self) {
        if let Some(offer) = self.current().and_then(|dialog| dialog.offer.clone()) {
            self.reuse(offer);
        }
    }

    /// Adds to whatever has been written since.
    pub(super) fn reuse(&mut self, Offer { from, draft: earlier, .. }: Offer) {
        if !self.can_edit() || self.current.as_ref() == Some(&from) {
            return;
        }
        let mut is_whole = true;
        self.edit(|dialog| {
            dialog.close_comment();
            let Dialog { draft, is_in_doubt, .. } = dialog;
            *is_in_doubt &= !draft.is_empty();
            if draft.selected.iter().all(Vec::is_empty) {
                draft.selected = earlier.selected;
            }
            append(&mut draft.text, &earlier.text);
            for (question, note) in earlier.notes.iter().enumerate() {
                append(draft.note_mut(question), note);
            }
            for comment in earlier.comments.into_iter().filter(|it| !it.is_empty()) {
                draft.add_comment(comment);
            }
            let files =
                Vec::from_iter(earlier.files.into_iter().filter(|it| !draft.files.contains(it)));
            let room = FILES - draft.files.len();
            is_whole = files.len() <= room;
            draft.files.extend(files.into_iter().take(room));
        });
        self.history = History::Hidden;
        self.effects.extend([Effect::Fill, Effect::FocusReply]);
        // The host must have the copy before it drops the original.
        self.save();
        if is_whole {
            self.discard(from);
        } else if let Some(dialog) = self.current_mut() {
            dialog.offer = None;
        }
    }

    pub(super) fn discard(&mut self, id: QuestionId) {
        for dialog in &mut self.dialogs {
            dialog.offer.take_if(|offer| offer.from == id);
        }
        let current = self.current.clone();
        self.dialogs.retain(|it| it.id() != id || it.is_open() || current.as_ref() == Some(&id));
        if self.connection == Connection::Up {
            self.tell(FromPage::Discard(id));
        }
    }

    pub(super) fn save_time(&self) -> Option<f64> {
        let is_due = self.connection == Connection::Up
            && self.dialogs.iter().any(|dialog| dialog.saving.is_due);
        is_due.then_some(self.saved_at + SAVE_EVERY_MS)
    }

    pub(super) fn save(&mut self) {
        if self.connection != Connection::Up {
            return;
        }
        for dialog in self.dialogs.iter_mut().filter(|dialog| dialog.saving.is_due) {
            dialog.saving.is_due = false;
            if !fits_a_message(&dialog.draft) {
                // No number confirms this, so the page knows that it has the only copy.
                dialog.saving.unconfirmed = Some(u32::MAX);
                self.complaints = vec![Complaint(words::TOO_LONG, String::new())];
                continue;
            }
            self.edits += 1;
            dialog.saving.unconfirmed = Some(self.edits);
            self.saved_at = self.moment.now;
            let (id, draft) = (dialog.row.id.clone(), dialog.draft.clone());
            self.effects.push(Effect::Tell(FromPage::Edited { id, number: self.edits, draft }));
            for Unstored { file, is_on_its_way, .. } in &mut dialog.saving.unstored {
                if !*is_on_its_way {
                    *is_on_its_way = true;
                    self.effects.push(Effect::Upload(file.clone()));
                }
            }
        }
    }
}

fn append(text: &mut String, more: &str) {
    if !text.is_empty() && !more.is_empty() {
        text.push_str("\n\n");
    }
    text.push_str(more);
}

/// As JSON, with room for the rest of a draft. Any reply within its limit does.
fn fits_a_message(draft: &Draft) -> bool {
    let escaped = |byte| if matches!(byte, ..b' ' | b'"' | b'\\') { 6 } else { 1 };
    draft.texts().flat_map(str::bytes).map(escaped).sum::<usize>() < JSON_BYTES - (1 << 20)
}
