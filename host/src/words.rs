//! All that the host says to the person in both languages.

use askback_wire::Language::{self, En, Zh};
use askback_wire::words as shared;

pub struct Vocabulary {
    // Native dialogs
    pub send: &'static str,
    pub send_with_mnemonic: &'static str,
    pub cancel: &'static str,
    pub back: &'static str,
    pub next: &'static str,
    pub next_with_mnemonic: &'static str,
    pub hide: &'static str,
    pub reply: &'static str,
    pub your_reply: &'static str,
    pub anything_to_add: &'static str,
    pub pick_one: &'static str,
    pub pick_any: &'static str,
    pub no_choice: &'static str,
    pub other: &'static str,
    /// A number follows it.
    pub answer_to: &'static str,
    pub secrets_title: &'static str,
    pub secrets_found: &'static str,
    pub mask: &'static str,
    pub keep: &'static str,

    // A client's form
    pub your_choice: &'static str,
    pub other_field: &'static str,
    pub mask_field: &'static str,
    /// A path follows it, on the next line.
    pub form_cut_read_file: &'static str,
    pub form_cut_decline: &'static str,

    // Hooks
    pub approve: &'static str,
    pub keep_planning: &'static str,
    pub confirm_in_client: fn(client: &str) -> String,
    pub prompt_stopped: fn(kinds: &str, mark: &str, alternative: &str) -> String,
    pub send_masked_file: fn(path: &str) -> String,
    pub send_masked_copy: &'static str,

    // Notifications
    pub waiting: &'static str,
}

const ENGLISH: Vocabulary = Vocabulary {
    send: shared::SEND.of(En),
    send_with_mnemonic: "_Send",
    cancel: shared::CANCEL.of(En),
    back: shared::GO_BACK.of(En),
    next: "Next",
    next_with_mnemonic: "_Next",
    hide: "Hide",
    reply: "Reply…",
    your_reply: shared::REPLY.of(En),
    anything_to_add: "Anything to add?",
    pick_one: "Pick one. You can add words afterwards.",
    pick_any: "Pick any that apply. You can add words afterwards.",
    no_choice: "(no choice)",
    other: shared::NOTE_HINT.of(En),
    answer_to: "Your answer to question",
    secrets_title: "Your reply holds a secret",
    secrets_found: "Nothing has been sent yet. This was found in your reply:",
    mask: shared::MASK_AND_SEND.of(En),
    keep: shared::SEND_AS_IS.of(En),

    your_choice: "Your choice",
    other_field: "Other, or a note",
    mask_field: "Mask passwords and keys in the reply",
    form_cut_read_file: "This form may cut the message off. Before you answer, read all of it in:",
    form_cut_decline: "This form may cut the message off. To read all of it, decline,\n\
        and ask the agent to print it.",

    approve: "Approve",
    keep_planning: "Keep planning",
    confirm_in_client: |client| {
        format!("You confirm in {client}. With comments, it revises the plan first.")
    },
    prompt_stopped: |kinds, mark, alternative| {
        format!(
            "askback stopped this prompt, as it seems to hold a secret ({kinds}).\n\
             To send it anyway, add {mark} at its end. {alternative}"
        )
    },
    send_masked_file: |path| format!("Or send the masked copy in {path}"),
    send_masked_copy: "Or send this masked copy:",

    waiting: shared::QUESTION_WAITS.of(En),
};

const CHINESE: Vocabulary = Vocabulary {
    send: shared::SEND.of(Zh),
    send_with_mnemonic: "发送(_S)",
    cancel: shared::CANCEL.of(Zh),
    back: shared::GO_BACK.of(Zh),
    next: "下一步",
    next_with_mnemonic: "下一步(_N)",
    hide: "隐藏",
    reply: "回复…",
    your_reply: shared::REPLY.of(Zh),
    anything_to_add: "还有补充吗？",
    pick_one: "请选择一项，之后还可以补充文字。",
    pick_any: "可以选择多项，之后还可以补充文字。",
    no_choice: "（不选）",
    other: shared::NOTE_HINT.of(Zh),
    answer_to: "回答问题",
    secrets_title: "回复中含有密钥",
    secrets_found: "回复尚未发送。其中发现了：",
    mask: shared::MASK_AND_SEND.of(Zh),
    keep: shared::SEND_AS_IS.of(Zh),

    your_choice: "你的选择",
    other_field: "其他，或备注",
    mask_field: "遮盖回复中的密码和密钥",
    form_cut_read_file: "此表单可能显示不全。回答前，请先阅读完整消息：",
    form_cut_decline: "此表单可能显示不全。如需阅读全文，请先拒绝，\n再让智能体输出完整消息。",

    approve: "批准",
    keep_planning: "继续规划",
    confirm_in_client: |client| format!("需要在 {client} 中确认。如有意见，它会先修改计划。"),
    prompt_stopped: |kinds, mark, alternative| {
        format!(
            "askback 拦下了这条提示词，其中似乎含有密钥（{kinds}）。\n\
             如需原样发送，请在末尾加上 {mark}。{alternative}"
        )
    },
    send_masked_file: |path| format!("也可以发送遮盖后的副本：{path}"),
    send_masked_copy: "也可以发送这份遮盖后的副本：",

    waiting: shared::QUESTION_WAITS.of(Zh),
};

impl Vocabulary {
    pub fn of(language: Language) -> &'static Self {
        match language {
            En => &ENGLISH,
            Zh => &CHINESE,
        }
    }
}
