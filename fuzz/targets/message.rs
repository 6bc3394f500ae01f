//! Markdown, diffs, terminal output and revisions: nothing panics, no stand-in or hidden character is
//! left, and the HTML has only harmless tags, each closed in its turn.

#![no_main]

use askback_renderer::{Reader, changes, document, plain};
use askback_renderer_common::document::Document;
use askback_renderer_common::invisible::is_invisible;

const TAGS: &str = "a b bdi blockquote caption code del details div em h1 h2 h3 h4 h5 h6 i ins kbd li mark ol \
                    p pre s span strong sub summary sup table tbody td tfoot th thead tr ul";
const VOID_TAGS: &str = "br hr img input wbr";
const ATTRIBUTES: &str = "align alt aria-label checked class colspan dir disabled open rel rowspan start \
                          tabindex target title type value";

libfuzzer_sys::fuzz_target!(|sample: &str| {
    // The first samples are the tests' source, where these two are spelled as escapes.
    let message = sample.replace("\\n", "\n").replace("\\x1B", "\x1B");
    check_message(&message);
    match sample.len() % 4 {
        0 => check_message(&format!("```diff\n{message}")),
        1 => check_message(&format!("--- a/a.rs\n+++ b/a.rs\n@@ -1,2 +1,3 @@\n{message}")),
        2 => check_message(&format!("```sh\n\x1B[31m{message}")),
        _ => check_revision(&message),
    }
});

fn check_message(message: &str) {
    let page = document(message, Reader::Page);
    assert!(Document::from_bytes(&page.to_bytes()).is_some());
    check_html(&page.html);
    assert!(!plain(message).contains(is_stand_in));
}

/// The revision has the middle of the message moved to its end.
fn check_revision(old: &str) {
    let [start, end] = [2, 3].map(|fifths| old.floor_char_boundary(old.len() * fifths / 5));
    let new = [&old[..start], &old[end..], &old[start..end]].concat();
    for change in changes(old, &new).unwrap_or_default() {
        check_html(&change.html);
    }
}

fn is_stand_in(character: char) -> bool {
    is_invisible(character) && matches!(character, ..' ' | '\u{FDD0}'..='\u{FDEF}')
}

fn check_html(html: &str) {
    assert!(!html.contains(is_stand_in), "{html}");
    let mut open = Vec::new();
    for part in html.split('<').skip(1) {
        let (tag, _) = part.split_once('>').expect(html);
        let (name, attributes) = tag.split_once(' ').unwrap_or((tag, ""));
        if let Some(closed) = tag.strip_prefix('/') {
            assert_eq!(open.pop(), Some(closed), "{html}");
        } else if !is_listed(name, VOID_TAGS) {
            assert!(is_listed(name, TAGS), "{html}");
            open.push(name);
        }
        assert!(attributes == "hidden" || are_harmless(attributes), "{html}");
    }
    assert!(open.is_empty(), "{html}");
}

fn are_harmless(mut attributes: &str) -> bool {
    while let Some((name, rest)) = attributes.split_once("=\"")
        && let Some((value, rest)) = rest.split_once('"')
    {
        let starts: &[&str] = match name {
            "href" => &["http://", "https://", "mailto:", "#fn-", "#file-"],
            "src" => &["data:image/"],
            "id" => &["fn-", "file-"],
            _ if is_listed(name, ATTRIBUTES) || name.starts_with("data-") => &[""],
            _ => &[],
        };
        if !starts.iter().any(|start| value.starts_with(start)) {
            return false;
        }
        attributes = rest.trim_start();
    }
    attributes.is_empty()
}

fn is_listed(name: &str, list: &str) -> bool {
    list.split(' ').any(|known| known == name)
}
