//! A comment on a passage of the message. The store holds these shapes.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Comment {
    pub passage: Passage,
    pub kind: CommentKind,
    /// The remark, the reason for a removal, or the replacement.
    pub text: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum CommentKind {
    #[default]
    Remark,
    Remove,
    Replace,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Passage {
    /// The first and the last, from 1, in the message's source.
    pub lines: [u32; 2],
    pub quote: String,
    /// The nearest one above, or a diff's file.
    pub heading: String,
    /// Which one it is, from 1, if its line has the same words more than once.
    pub occurrence: Option<u32>,
    pub in_diff: Option<InDiff>,
    /// Where it starts and ends in the page: a block's position, and an offset into that block's text.
    pub ends: [[u32; 2]; 2],
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct InDiff {
    pub file: String,
    pub is_old: bool,
    /// A header has none, and nor has a diff that gives no numbers.
    pub lines: Option<[u32; 2]>,
}

impl Comment {
    /// It says nothing yet, and is not sent.
    pub fn is_empty(&self) -> bool {
        match self.kind {
            CommentKind::Remark => self.text.trim().is_empty(),
            CommentKind::Remove => false,
            CommentKind::Replace => self.text.is_empty() || self.text == self.passage.quote,
        }
    }

    /// What it asks of the agent.
    pub fn request(&self) -> String {
        match self.kind {
            CommentKind::Remark => self.text.clone(),
            CommentKind::Remove if self.text.is_empty() => "Remove this.".to_owned(),
            CommentKind::Remove => ["Remove this. ", &self.text].concat(),
            CommentKind::Replace => ["Replace with:\n", &self.text].concat(),
        }
    }

    /// Its quote and its request, which keep their meaning beside another message.
    pub fn quoted(&self) -> String {
        let mut words = String::new();
        for line in self.passage.quote.lines() {
            words.extend([if line.is_empty() { ">" } else { "> " }, line, "\n"]);
        }
        words + &self.request()
    }
}
