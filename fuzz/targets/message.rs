//! Markdown, diffs, terminal output and revisions: nothing panics, and no stand-in or hidden character is left.

#![no_main]

use askback_renderer::{Reader, changes, document, plain};
use askback_renderer_common::document::Document;
use askback_renderer_common::invisible::is_invisible;

libfuzzer_sys::fuzz_target!(|message: &str| {
    let page = document(message, Reader::Page);
    assert!(Document::from_bytes(&page.to_bytes()).is_some());
    let is_stand_in =
        |c: char| is_invisible(c) && (c < ' ' || ('\u{FDD0}'..='\u{FDEF}').contains(&c));
    assert!(!page.html.contains(is_stand_in) && !page.html.contains("<script"), "{}", page.html);
    assert!(!plain(message).contains(is_stand_in));
    changes(message, &message[..message.floor_char_boundary(message.len() * 3 / 4)]);
});
