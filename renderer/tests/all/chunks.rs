//! Huge messages are cut into chunks that the browser can skip, and lose nothing by it.

use crate::text;

#[test]
fn an_ordinary_message_has_none() {
    assert!(!crate::html(&"A paragraph of *some* length.\n\n".repeat(500)).contains("chunk"));
}

#[test]
fn every_huge_shape_is_cut_and_keeps_its_words_in_order() {
    for (start, before, after) in [
        ("", "", "\n\n"),
        ("", "", "\n"),
        ("", "", " "),
        ("", "", ","),
        ("", "*", "* "),
        ("# ", "", " "),
        ("", "> ", "\n>\n"),
        ("", "- ", "\n"),
        ("- a\n", "  - ", "\n"),
        ("- ", "", " "),
        ("```js\n", "", "\n"),
        ("```\n", "", ","),
        ("|a|b|\n|-|-|\n", "|c|", "|\n"),
        ("|a|\n|-|\n|", "", " "),
        ("<details>\n\n", "", "\n\n"),
    ] {
        let words: Vec<_> = (0..30_000).map(|number| format!("w{number}")).collect();
        let message: String = words.iter().flat_map(|word| [before, word, after]).collect();
        let html = crate::html(&format!("{start}{message}"));
        let longest = html.split("class=\"chunk\"").map(|chunk| text(chunk).len()).max().unwrap();
        assert!(longest < 30_000, "{start:?} {before:?} {after:?} has a chunk of {longest}");
        let text = text(&html);
        let found = text
            .split(|c: char| c != 'w' && !c.is_ascii_digit())
            .filter(|word| word.starts_with('w'));
        assert!(found.eq(words.iter().map(String::as_str)), "{start:?} {before:?} {after:?}");
    }
}

#[test]
fn a_cut_list_counts_on() {
    let html = crate::html(&"1. a\n".repeat(5000));
    assert!(html.matches("<ol").count() > 1, "it is not cut");
    let mut next = 1;
    for list in html.split("<ol").skip(1) {
        assert_eq!(list.split('"').find_map(|start| start.parse().ok()).unwrap_or(1), next);
        next += list.matches("<li>").count();
    }
    assert_eq!(next, 5001);
}
