//! A rendered message, and the blocks in it that later guests may patch.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// It is whole without any patch: each block starts out as its text.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Document {
    pub html: String,
    /// In order. For the page, the element around each has its position here as `data-block`.
    pub blocks: Vec<Block>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Block {
    pub kind: Kind,
    /// What a later guest is given. For code, it is as long as the text of `content`.
    pub source: String,
    /// The part of the HTML that a patch replaces.
    pub content: Range<usize>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    Code {
        /// Where the fence leaves it in doubt, a second guess follows after a space.
        language: String,
    },
    Formula {
        is_display: bool,
    },
    /// The empty place for a picture, beside the code that it is drawn from.
    Diagram,
}

/// Only the page has a use for each block's `data-lines` and `data-block`.
#[derive(Clone, Copy, PartialEq)]
pub enum Reader {
    Page,
    Script,
}

/// A block's position, and its new content.
pub type Patch = (usize, String);

impl Document {
    pub fn to_bytes(&self) -> Vec<u8> {
        postcard::to_stdvec(self).expect("a document is plain data")
    }

    /// `None` unless its blocks lie in order within its HTML.
    pub fn from_bytes(bytes: &[u8]) -> Option<Document> {
        let document: Document = postcard::from_bytes(bytes).ok()?;
        let mut end = 0;
        for Block { content, .. } in &document.blocks {
            document.html.get(end..content.start)?;
            document.html.get(content.clone())?;
            end = content.end;
        }
        Some(document)
    }

    pub fn has_code(&self) -> bool {
        self.blocks.iter().any(|block| matches!(block.kind, Kind::Code { .. }))
    }

    /// The HTML with `patches`, which are in order, in place.
    pub fn html_with(&self, patches: &[Patch]) -> String {
        let mut html = String::with_capacity(self.html.len());
        let mut written = 0;
        for (position, content) in patches {
            let replaced = &self.blocks[*position].content;
            html.extend([&self.html[written..replaced.start], content]);
            written = replaced.end;
        }
        html + &self.html[written..]
    }

    /// The same, keeping track of the blocks for further patches.
    pub fn patch(&mut self, patches: &[Patch]) {
        if patches.is_empty() {
            return;
        }
        self.html = self.html_with(patches);
        let mut patches = patches.iter().peekable();
        let (mut old_end, mut new_end) = (0, 0);
        for (position, Block { content, .. }) in self.blocks.iter_mut().enumerate() {
            let patch = patches.next_if(|(patched, _)| *patched == position);
            let start = new_end + content.start - old_end;
            new_end = start + patch.map_or(content.len(), |(_, html)| html.len());
            old_end = content.end;
            *content = start..new_end;
        }
    }
}
