//! The words that both the page and the host say.

use crate::Language;

/// In English and in Chinese.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Words(pub &'static str, pub &'static str);

impl Words {
    pub const fn of(self, language: Language) -> &'static str {
        match language {
            Language::En => self.0,
            Language::Zh => self.1,
        }
    }
}

pub const QUESTION_WAITS: Words = Words("Waiting for your reply", "等待你的回复");
pub const REPLY: Words = Words("Your reply", "你的回复");
pub const SEND: Words = Words("Send", "发送");
pub const CANCEL: Words = Words("Cancel", "取消");
pub const NOTE_HINT: Words = Words("Other, or a note…", "其他，或备注…");
pub const MASK_AND_SEND: Words = Words("Mask and send", "遮盖后发送");
pub const SEND_AS_IS: Words = Words("Send as it is", "原样发送");
pub const GO_BACK: Words = Words("Go back", "返回");
