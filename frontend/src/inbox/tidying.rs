//! Having the draft tidied, and taking that back.
//!
//! A browser stalls on a large insertion that it could undo, so the page keeps this history itself.

use askback_wire::Tidied;

use super::{Effect, Failure, Inbox, Overlay, Tidying};
use crate::dialog::{Dialog, Replacement};

impl Inbox {
    pub fn can_tidy(&self) -> bool {
        self.can_act() && self.current().is_some_and(|it| !it.draft.text.trim().is_empty())
    }

    /// Only while the text is as the tidy left it, so that undoing loses nothing typed since.
    pub fn can_undo_tidy(&self) -> bool {
        let is_untouched =
            |it: &Dialog| it.accepted_tidies.last().is_some_and(|last| last.after == it.draft.text);
        self.can_edit() && self.current().is_some_and(is_untouched)
    }

    pub fn can_redo_tidy(&self) -> bool {
        let is_untouched =
            |it: &Dialog| it.undone_tidies.last().is_some_and(|last| last.before == it.draft.text);
        self.can_edit() && self.current().is_some_and(is_untouched)
    }

    pub(super) fn tidy(&mut self) {
        let Some(dialog) = self.current().filter(|_| self.can_tidy() && !self.is_tidying) else {
            return;
        };
        let (question, text) = (dialog.row.id.clone(), dialog.draft.text.clone());
        self.effects.push(Effect::Tidy { question, text });
        self.overlay = Some(Overlay::Tidy(Tidying::Asking));
        self.is_tidying = true;
    }

    pub(super) fn tidied(&mut self, result: Result<Tidied, Failure>) {
        if std::mem::take(&mut self.is_tidying) {
            self.overlay = Some(Overlay::Tidy(result.map_or_else(Tidying::Failed, Tidying::Ready)));
        }
    }

    pub(super) fn stop_unwanted_tidy(&mut self) {
        if self.is_tidying && !matches!(self.overlay, Some(Overlay::Tidy(Tidying::Asking))) {
            self.is_tidying = false;
            self.effects.push(Effect::StopTidying);
        }
    }

    pub(super) fn accept_tidy(&mut self) {
        let Some(Overlay::Tidy(Tidying::Ready(Tidied { text, .. }))) = &self.overlay else {
            return;
        };
        let after = text.clone();
        self.overlay = None;
        self.replace_text(|dialog| {
            let before = std::mem::replace(&mut dialog.draft.text, after.clone());
            if before != after {
                dialog.accepted_tidies.push(Replacement { before, after });
                dialog.undone_tidies.clear();
            }
        });
    }

    pub(super) fn undo_tidy(&mut self) {
        if !self.can_undo_tidy() {
            return;
        }
        self.replace_text(|dialog| {
            if let Some(tidy) = dialog.accepted_tidies.pop() {
                dialog.draft.text = tidy.before.clone();
                dialog.undone_tidies.push(tidy);
            }
        });
    }

    pub(super) fn redo_tidy(&mut self) {
        if !self.can_redo_tidy() {
            return;
        }
        self.replace_text(|dialog| {
            if let Some(tidy) = dialog.undone_tidies.pop() {
                dialog.draft.text = tidy.after.clone();
                dialog.accepted_tidies.push(tidy);
            }
        });
    }

    fn replace_text(&mut self, change: impl FnOnce(&mut Dialog)) {
        self.edit(change);
        self.effects.extend([Effect::Fill, Effect::FocusReply]);
    }
}
