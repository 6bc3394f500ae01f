//! Every word that the page shows, in English and in Chinese. `{}` stands for a value.

pub use askback_wire::words::*;
use askback_wire::{Fallback, Past};

use crate::dialog::{Outcome, Phase};

pub const AN_AGENT: Words = Words("Question", "提问");
pub const MESSAGE: Words = Words("Message", "消息");
pub const WAITING: Words = Words("{} waiting", "{} 个待回复");
pub const QUESTIONS: Words = Words("Questions", "问题列表");
pub const STEP_KEYS: Words = Words("{}+↑↓ to switch", "{}+↑↓ 切换");
pub const HAS_DRAFT: Words = Words("Draft", "草稿");
pub const ENDED: Words = Words("Ended", "已结束");
pub const NOT_STARTED: Words = Words("Its clock starts when you open it", "打开后才开始计时");
pub const NOTHING_WAITS: Words = Words("Nothing is waiting", "没有待回复的问题");
pub const TIME_LEFT: Words = Words("Time left", "剩余时间");
pub const ADD_TIME: Words = Words("+{} min", "+{} 分钟");
pub const TIME_IS_SHORT: Words =
    Words("Time is almost up. You can add more.", "时间快到了，可以延长。");

pub const COPY: Words = Words("Copy", "复制");
pub const COPY_MARKDOWN: Words = Words("Copy as Markdown", "复制为 Markdown");
pub const COPY_PLAIN: Words = Words("Copy as plain text", "复制为纯文本");
pub const COPY_CODE: Words = Words("Copy code", "复制代码");
pub const COPY_DRAFT: Words = Words("Copy my reply", "复制我的回复");
pub const COPIED: Words = Words("Copied", "已复制");
pub const COPIED_WITH_MARKS: Words = Words(
    "Copied. Hidden characters were copied as their ⟦U+…⟧ marks.",
    "已复制。隐藏字符以 ⟦U+…⟧ 标记的形式复制。",
);
pub const NOT_COPIED: Words = Words(
    "Could not copy. Select the text and copy it instead.",
    "无法复制，请选中文字后手动复制。",
);
pub const SOURCE: Words = Words("View source", "查看源文");
pub const UNREACHABLE: Words = Words("askback can't be reached.", "无法连接 askback。");

pub const SETTINGS: Words = Words("Settings", "设置");
pub const LANGUAGE: Words = Words("Language", "语言");
pub const ENGLISH: Words = Words("English", "English");
pub const CHINESE: Words = Words("中文", "中文");
pub const THEME: Words = Words("Theme", "主题");
pub const SYSTEM: Words = Words("System", "跟随系统");
pub const LIGHT: Words = Words("Light", "浅色");
pub const DARK: Words = Words("Dark", "深色");
pub const KEEP_OPEN: Words = Words("Keep the window open", "保持窗口打开");
pub const NOTIFY: Words = Words("Desktop notification", "桌面通知");
pub const SOUND: Words = Words("Sound", "提示音");
pub const NOT_REMEMBERED: Words = Words("This choice could not be saved.", "无法保存此设置。");

pub const REPLY_HINT: Words = Words("Write a reply…", "输入回复…");
pub const SENDING: Words = Words("Sending…", "发送中…");
pub const MORE_BELOW: Words = Words("↓ More below", "↓ 下方还有内容");
pub const MORE_ASIDE: Words = Words("↔ More to the side", "↔ 侧边还有内容");
pub const MORE_BOTH_WAYS: Words = Words("↓ More below and to the side", "↓ 下方和侧边还有内容");
pub const QUESTION_BELOW: Words = Words("↓ 1 question below", "↓ 下方还有 1 个问题");
pub const QUESTIONS_BELOW: Words = Words("↓ {} questions below", "↓ 下方还有 {} 个问题");
pub const SEND_KEYS: Words = Words("{}+Enter to send", "{}+Enter 发送");
pub const PICK_KEYS: Words = Words("{}+number to choose", "{}+数字 选择");
pub const CHOICES: Words = Words("Choices", "选项");
pub const ANY_NUMBER: Words = Words("choose any", "可多选");
pub const ANSWER_HINT: Words = Words("Your answer…", "你的回答…");
pub const CLEAR: Words = Words("Clear", "清除");
pub const TOO_LONG: Words = Words(
    "The reply is over the limit of 1,000,000 characters. Shorten it, or attach it as a file.",
    "回复超过 1,000,000 字符的上限。请删减，或作为附件发送。",
);
pub const REFUSED: Words = Words("Nothing was delivered. {}", "未能发送。{}");
pub const NOT_STORED: Words = Words(
    "askback could not store this draft, so a reload would lose it. Is the disk full?",
    "askback 无法保存此草稿，刷新页面会丢失。磁盘是否已满？",
);

pub const COMMENT: Words = Words("Comment", "评论");
pub const SUGGEST: Words = Words("Suggest", "建议修改");
pub const REMOVE_THIS: Words = Words("Remove this", "删掉这段");
pub const YOUR_COMMENT: Words = Words("Your comment", "你的评论");
pub const REPLACE_WITH: Words = Words("Replace with", "替换为");
pub const COMMENT_HINT: Words = Words("What should change here?", "这里需要怎么改？");
pub const REASON_HINT: Words = Words("Why? (optional)", "原因（可选）");
pub const ADD: Words = Words("Add", "添加");
pub const EDIT: Words = Words("Edit", "编辑");
pub const DELETE: Words = Words("Delete", "删除");
pub const UNDO_DELETE: Words = Words("Undo", "撤销删除");
pub const ONE_COMMENT: Words = Words("1 comment", "1 条评论");
pub const COMMENTS: Words = Words("{} comments", "{} 条评论");
pub const COMMENT_KEYS: Words = Words("{}+C to comment", "{}+C 评论");
pub const WALK_KEYS: Words =
    Words("↑↓ move · Shift extends · Enter comments", "↑↓ 移动 · Shift 扩选 · Enter 评论");
pub const TOO_MANY_COMMENTS: Words = Words("The limit is {} comments.", "最多 {} 条评论。");
pub const SHOW_REVISION: Words = Words("Changes", "改动");

pub const ATTACH: Words = Words("Attach files", "添加附件");
pub const REMOVE: Words = Words("Remove {}", "移除 {}");
pub const FILE_TOO_LARGE: Words =
    Words("{} was not attached: the limit is 20 MiB.", "未添加 {}：单个文件不能超过 20 MiB。");
pub const TOO_MANY_FILES: Words =
    Words("{} was not attached: the limit is 10 files.", "未添加 {}：最多 10 个文件。");
pub const FILE_UNREADABLE: Words =
    Words("{} was not attached: it can't be read.", "未添加 {}：无法读取。");

pub const PICTURES_AS_FILES: Words = Words(
    "{} can't take pictures in a reply. It gets the file, and has to open it itself.",
    "{} 无法在回复中直接接收图片，只会收到文件，需要自行打开。",
);

pub const OFFER: Words = Words("You left a draft on this question:", "你之前为这个问题写过草稿：");
pub const OTHER_OFFER: Words = Words("You left a draft on “{}”:", "你之前为“{}”写过草稿：");
pub const RESTORE: Words = Words("Restore draft", "恢复草稿");
pub const DISCARD: Words = Words("Discard", "丢弃");

pub const CONFIRM_SEND: Words =
    Words("Is this meant for this question?", "这是给这个问题的回复吗？");
pub const CONFIRM_SEND_WHY: Words = Words(
    "You were in the middle of something when it appeared. This would go to {}:",
    "这个问题出现时你正在操作别的内容。以下内容将发给 {}：",
);
pub const SEND_ANYWAY: Words = Words("Yes, send it", "是的，发送");

pub const CONFIRM_CANCEL: Words = Words("Discard your reply?", "丢弃你的回复？");
pub const CONFIRM_CANCEL_WHY: Words =
    Words("The agent will only be told that you cancelled.", "智能体只会得知你取消了这次提问。");
pub const KEEP_WRITING: Words = Words("Keep writing", "继续编辑");
pub const DISCARD_AND_CANCEL: Words = Words("Discard and cancel", "丢弃并取消");

pub const SECRETS: Words = Words("This looks like a secret", "回复中似乎含有密钥");
pub const SECRETS_WHY: Words = Words(
    "Nothing has left yet. Whatever the agent gets also goes to its model.",
    "内容尚未发出。智能体收到的内容也会传给它的模型。",
);
pub const LINE: Words = Words("line {}", "第 {} 行");
pub const MORE: Words = Words("and {} more", "另有 {} 处");

pub const TIDY: Words = Words("Tidy", "润色");
pub const TIDY_TITLE: Words = Words("Tidied reply", "润色后的回复");
pub const TIDYING: Words = Words("Asking your model…", "正在请求模型…");
pub const NO_CHANGES: Words = Words("The model changed nothing.", "模型没有做任何修改。");
pub const ONE_CHANGE: Words =
    Words("1 change. Check that it still says what you mean.", "共 1 处修改，请确认意思没有变。");
pub const CHANGES: Words = Words(
    "{} changes. Check that it still says what you mean.",
    "共 {} 处修改，请确认意思没有变。",
);
pub const SHOW_RESULT: Words = Words("Show result", "查看结果");
pub const SHOW_CHANGES: Words = Words("Show edits", "查看修改");
pub const TIDY_FAILED: Words = Words("Tidy failed", "润色失败");
pub const TIDY_FAILED_WHY: Words = Words("Your reply is as you wrote it.", "你的回复保持原样。");
pub const RETRY: Words = Words("Retry", "重试");
pub const UNDO: Words = Words("Undo", "撤销");
pub const ACCEPT: Words = Words("Accept", "采用");

pub const HISTORY: Words = Words("History", "历史");
pub const NO_HISTORY: Words = Words("No earlier questions yet.", "还没有更早的问题。");
pub const REUSE: Words = Words("Use this reply", "使用这条回复");
pub const NO_MATCH: Words = Words("Nothing matches.", "没有匹配的记录。");
pub const SEARCH: Words = Words("Search the last seven days", "搜索最近七天");
pub const CLEAR_HISTORY: Words = Words("Clear history", "清除历史");
pub const DISCARD_DRAFT: Words = Words("Discard draft", "丢弃草稿");
pub const NO_MESSAGE: Words = Words("Its message was not kept.", "这条消息没有保留。");
pub const UNTITLED: Words = Words("An earlier question", "之前的提问");

/// The words that the host adds to a message and its changes. It writes them in English.
pub const IN_MESSAGES: [Words; 22] = [
    REPLY,
    YOUR_COMMENT,
    REMOVE_THIS,
    REPLACE_WITH,
    Words("No change where you wrote these", "这些评论所在的位置没有改动"),
    Words("Note", "说明"),
    Words("Tip", "提示"),
    Words("Important", "重要"),
    Words("Warning", "警告"),
    Words("Caution", "注意"),
    Words("New", "新文件"),
    Words("Deleted", "已删除"),
    Words("Renamed", "已重命名"),
    Words("Copied", "副本"),
    Words("Binary", "二进制"),
    Words("Not in the picture", "图中未显示"),
    Words("Not drawn: this build has no diagrams", "未绘制：此版本不含图表功能"),
    Words("Not drawn: askback doesn't know this kind", "未绘制：askback 不支持这种图"),
    Words("Not drawn: can't read", "未绘制：无法解析"),
    Words("Not drawn: too large", "未绘制：图太大"),
    Words("Not drawn: it could not be laid out", "未绘制：无法排布"),
    Words("Not drawn: it is empty", "未绘制：图是空的"),
];

pub const ENLARGE: Words = Words("Enlarge", "放大");
pub const SHRINK: Words = Words("Shrink", "缩小");
pub const SHOW_SOURCE: Words = Words("Show source", "显示源码");
pub const HIDE_SOURCE: Words = Words("Hide source", "隐藏源码");
pub const LOAD_IMAGE: Words = Words("Load image", "加载图片");
pub const LOADING: Words = Words("Loading…", "加载中…");
pub const RETRY_IMAGE: Words = Words("Failed to load. Retry", "加载失败，重试");
pub const IMAGE_REVEALS: Words = Words(
    "Loading it reveals your IP address and the time to that site.",
    "加载会向该网站暴露你的 IP 地址和访问时间。",
);

pub const BETWEEN_SENTENCES: Words = Words(" ", "");
pub const NEXT: Words = Words("New question", "新的问题");
pub const SENT_AND_NEXT: Words = Words("Delivered. New question", "已送达，新的问题");
pub const ENDED_AND_NEXT: Words =
    Words("That question ended. New question", "上一个提问已结束，新的问题");
pub const ENDED_OFF_SCREEN: Words = Words(
    "Another question has ended. Your draft is in the history.",
    "另一个提问已结束，草稿保存在历史中。",
);
pub const EARLIER_STOPPED: Words = Words(
    "Your reply to another question was not sent, as it seems to hold a secret. Go back to it.",
    "你给另一个问题的回复似乎含有密钥，尚未发送。请回到那个问题。",
);
pub const EARLIER_HELD: Words =
    Words("Your earlier reply is held, not delivered yet.", "你之前的回复已暂存，尚未送达。");
pub const EARLIER_UNDELIVERED: Words = Words(
    "Your earlier reply was never delivered. It is kept in the history.",
    "你之前的回复未能送达，已保存在历史中。",
);
pub const EARLIER_UNKNOWN: Words = Words(
    "It is unknown whether the agent got your earlier reply.",
    "不清楚智能体是否收到了你之前的回复。",
);
pub const DISMISS: Words = Words("Dismiss", "知道了");
pub const CAN_CLOSE: Words = Words("You can close this window.", "可以关闭此窗口。");
pub const NEXT_COMES_HERE: Words =
    Words("The next question will appear here.", "下一个问题会显示在这里。");
pub const DRAFT_IS_KEPT: Words = Words("Your draft is kept below.", "你的草稿保留在下方。");

pub fn fallback(cause: Fallback) -> Words {
    match cause {
        Fallback::Time => {
            Words("Shown as source: formatting it took too long.", "排版耗时过长，以下为原文。")
        }
        Fallback::Memory => Words(
            "Shown as source: formatting it needed too much memory.",
            "排版所需内存过多，以下为原文。",
        ),
        Fallback::Output => {
            Words("Shown as source: formatted, it was too large.", "排版结果过大，以下为原文。")
        }
        Fallback::Crash => {
            Words("Shown as source: it could not be formatted.", "无法排版，以下为原文。")
        }
    }
}

/// What the page says of where the question stands.
pub fn phase(phase: Phase) -> Option<Words> {
    Some(match phase {
        Phase::Open | Phase::Sending | Phase::Cancelling => return None,
        Phase::Offline => Words(
            "Connection lost: askback may have stopped. Reconnecting…",
            "连接已断开，askback 可能已停止。正在重连…",
        ),
        Phase::Unsure => Words(
            "It is unknown whether your reply arrived. Checking with askback…",
            "尚不清楚回复是否送达，正在向 askback 核实…",
        ),
        Phase::NotSent => {
            Words("Your reply has not arrived. You can try again.", "回复没有送达，可以再试一次。")
        }
        Phase::Ended(ending) => outcome(ending),
    })
}

fn outcome(outcome: Outcome) -> Words {
    match outcome {
        Outcome::Sent => Words("Reply sent.", "回复已发送。"),
        Outcome::Held => Words(
            "Your reply is held, not delivered yet. The agent gets it when it next checks.",
            "回复已暂存，尚未送达。智能体下次查询时会收到。",
        ),
        Outcome::Undelivered => Words(
            "Your reply was never delivered: the agent stopped before it collected it.",
            "回复未能送达：智能体还没取走回复就已停止。",
        ),
        Outcome::SentBeforeEdit => Words(
            "An earlier version of your reply became the answer, without your later changes.",
            "较早的一版回复已成为答案，不含你之后的修改。",
        ),
        Outcome::AnsweredElsewhere => {
            Words("This question has ended: it was already answered.", "提问已结束：已经回答过了。")
        }
        Outcome::Cancelled => Words("Cancelled.", "已取消。"),
        Outcome::CancelledElsewhere => {
            Words("This question has ended: it was cancelled.", "提问已结束：已被取消。")
        }
        Outcome::WindowClosed => {
            Words("This question ended when its window was closed.", "窗口关闭时，提问已结束。")
        }
        Outcome::TimedOut => Words(
            "This question has ended: it timed out, and the agent got no reply.",
            "提问已结束：等待超时，智能体没有收到回复。",
        ),
        Outcome::Withdrawn => Words(
            "This question has ended: the agent cancelled it and got no reply.",
            "提问已结束：智能体取消了提问，没有收到回复。",
        ),
        Outcome::Failed => Words(
            "This question ended because its window did not open in time.",
            "窗口未能及时打开，提问已结束。",
        ),
        Outcome::Stopped => Words(
            "This question has ended: the agent stopped, and got no reply.",
            "提问已结束：智能体已停止，没有收到回复。",
        ),
        Outcome::CutOff => Words(
            "The connection to this agent is lost. If it comes back, so does the question.",
            "与该智能体的连接已断开。连接恢复后，问题会重新打开。",
        ),
        Outcome::Missing => Words(
            "askback was restarted, and the agent has not asked this again.",
            "askback 已重启，智能体尚未重新提问。",
        ),
        Outcome::Gone => Words(
            "This window has ended, or its link was already used. Questions open in another.",
            "此窗口已失效，或链接已被使用。问题会在另一个窗口中打开。",
        ),
        Outcome::Unknown => Words(
            "The connection was lost, so it is unknown whether the agent got your reply.",
            "连接已中断，不清楚智能体是否收到了回复。",
        ),
    }
}

/// How an earlier question ended, in a word.
pub fn past(ending: Past) -> Words {
    match ending {
        Past::Answered => Words("Answered", "已回答"),
        Past::Held => Words("Not delivered yet", "尚未送达"),
        Past::NeverDelivered => Words("Never delivered", "未能送达"),
        Past::Cancelled => Words("Cancelled", "已取消"),
        Past::TimedOut => Words("Timed out", "已超时"),
        Past::Withdrawn => Words("Withdrawn", "已撤回"),
        Past::Failed => Words("Not shown", "未能显示"),
        Past::Unsent => Words("Not sent", "未发送"),
    }
}
