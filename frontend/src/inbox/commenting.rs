//! Comments on the message. One that is being written is in the draft from its first letter.

use askback_wire::limits::COMMENTS;
use askback_wire::{Comment, CommentKind};

use super::{Complaint, Effect, Inbox};
use crate::dialog::Dialog;
use crate::words;

impl Inbox {
    /// A removal is whole as it is. The others open for writing.
    pub(super) fn comment(&mut self, comment: Comment) {
        if self.current().is_some_and(|dialog| dialog.draft.comments.len() >= COMMENTS) {
            self.complaints = vec![Complaint(words::TOO_MANY_COMMENTS, COMMENTS.to_string())];
            return;
        }
        let is_surprised = self.stray.is_surprised(self.moment.now);
        if comment.kind == CommentKind::Remove {
            self.effects.push(Effect::FocusReply);
        }
        self.edit(|dialog| {
            dialog.is_in_doubt |= is_surprised;
            dialog.close_comment();
            let opens = comment.kind != CommentKind::Remove;
            let position = dialog.draft.add_comment(comment);
            if opens {
                dialog.open_comment = Some(position);
            }
        });
    }

    pub(super) fn open_comment(&mut self, position: usize) {
        self.edit(|dialog| {
            if dialog.open_comment == Some(position) {
                return;
            }
            let moved_up = dialog.close_comment().is_some_and(|dropped| dropped < position);
            dialog.open_comment = Some(position - usize::from(moved_up));
        });
    }

    pub(super) fn comment_typed(&mut self, text: String) {
        self.edit(|Dialog { draft, open_comment, .. }| {
            if let Some(comment) = open_comment.and_then(|open| draft.comments.get_mut(open)) {
                comment.text = text;
            }
        });
    }

    pub(super) fn close_comment(&mut self) {
        self.edit(|dialog| _ = dialog.close_comment());
        self.effects.push(Effect::FocusReply);
    }

    pub(super) fn delete_comment(&mut self, position: usize) {
        self.edit(|dialog| dialog.remove_comment(position));
        self.effects.push(Effect::FocusReply);
    }

    pub(super) fn undo_delete(&mut self) {
        self.edit(|dialog| {
            dialog.close_comment();
            if let Some(comment) = dialog.deleted_comment.take() {
                dialog.draft.add_comment(comment);
            }
        });
    }
}

impl Dialog {
    /// Gives its position if it was empty, and has therefore been dropped.
    pub(super) fn close_comment(&mut self) -> Option<usize> {
        let open = self.open_comment.take()?;
        if !self.draft.comments.get(open)?.is_empty() {
            return None;
        }
        self.draft.comments.remove(open);
        Some(open)
    }

    fn remove_comment(&mut self, position: usize) {
        if position < self.draft.comments.len() {
            self.deleted_comment =
                Some(self.draft.comments.remove(position)).filter(|it| !it.is_empty());
            let still_open = self.open_comment.filter(|open| *open != position);
            self.open_comment = still_open.map(|open| open - usize::from(open > position));
        }
    }
}
