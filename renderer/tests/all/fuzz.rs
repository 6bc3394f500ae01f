//! Throws random scraps of syntax at the renderer's own rules. Whatever they add up to, it must not
//! panic, lose a word, leak a stand-in or emit anything active.
//!
//! `FUZZ_SECONDS=600 cargo test --release -p askback-renderer fuzz` goes on with further seeds.

use std::time::{Duration, Instant};

use askback_renderer_common::{blank, invisible};
use fastrand::Rng;

const SCRAPS: &[&str] = &[
    " ",
    " ",
    " ",
    "\n",
    "\n",
    "\n",
    "\n\n",
    "\n\n",
    "    ",
    "\t",
    "\r",
    "*",
    "**",
    "_",
    "__",
    "~",
    "~~",
    "`",
    "``",
    "```",
    "~~~",
    "\\",
    "|",
    "|",
    "\n|-|\n",
    "\n-|-\n",
    "[",
    "]",
    "(",
    ")",
    "](",
    "![",
    "]: ",
    "[x]",
    "[x]: ",
    "[^n]",
    "[^n]: ",
    "[!TIP]",
    "<",
    ">",
    "> ",
    "- ",
    "+ ",
    "1. ",
    "# ",
    "---",
    "=",
    "\"",
    "'",
    "&",
    "&amp;",
    "&#1;",
    "/",
    ".",
    ":",
    "@",
    "2",
    "é",
    "：",
    "字",
    "\u{202E}",
    "\u{FDD0}",
    "<b>",
    "</b>",
    "<br>",
    "<details>",
    "</details>",
    "<summary>",
    "</summary>",
    "<table>",
    "</table>",
    "<tr>",
    "</tr>",
    "<td>",
    "</td>",
    "<a href=",
    "</a>",
    "<img src=",
    " alt=",
    "<!--",
    "<script>",
    "http://",
    "javascript:",
    "C:",
    "$",
    "$$",
    "\\(",
    "\\)",
    "\\[",
    "\\]",
    "\\begin{a}",
    "\\end{a}",
    "\n```a\n",
    "\n```\n",
    "\n```diff\n",
    "\n--- a/",
    "\n+++ b/",
    "\n@@ -1 +1,2 @@",
    "\ndiff --git ",
    "\n-",
    "\n+",
    "שלום",
    "┌─┐",
];

#[test]
fn fuzz() {
    let seconds = std::env::var("FUZZ_SECONDS").map_or(0, |seconds| seconds.parse().unwrap());
    let deadline = Instant::now() + Duration::from_secs(seconds);
    for seed in (0..).take_while(|&seed| seed < 20_000 || Instant::now() < deadline) {
        let mut rng = Rng::with_seed(seed);
        // A few scraps at a time meet each other far more often than all of them would.
        let scraps: Vec<_> =
            (0..rng.usize(2..16)).map(|_| SCRAPS[rng.usize(..SCRAPS.len())]).collect();
        let parts: Vec<_> = (0..rng.usize(1..50))
            .map(|index| {
                if rng.u8(..4) == 0 {
                    format!("w{index}x")
                } else {
                    rng.choice(&scraps).unwrap().to_string()
                }
            })
            .collect();
        if fault(&parts.concat()).is_some() {
            let message = shrink(parts);
            panic!("seed {seed}: {message:?}: {}", fault(&message).unwrap());
        }
    }
}

#[test]
fn messages_that_once_failed() {
    for message in FOUND {
        assert_eq!(fault(message), None, "{message:?}");
    }
}

const FOUND: &[&str] = &["+ \n[x]: w7x\n|-|\n", "\\;", "C:\\|", "[x]: w6x\n[x]: </a>┌─┐\n┌─┐"];

fn fault(message: &str) -> Option<String> {
    let render = || (crate::html(message), askback_renderer::plain(message));
    let Ok((html, plain)) = std::panic::catch_unwind(render) else { return Some("panics".into()) };
    if ["<script", "<a href=\"javascript", "<img src=\"http"]
        .iter()
        .any(|active| html.contains(active))
    {
        return Some(format!("is active: {html:?}"));
    }
    if html.contains(invisible::is_invisible) || plain.contains(invisible::is_invisible) {
        return Some(format!("hides a character: {html:?}"));
    }
    let fence = "~".repeat(200);
    let code = askback_renderer::plain(&format!("{fence}\n.{message}.\n{fence}"));
    let typed = format!(".{message}.").replace("\r\n", "\n").replace('\r', "\n");
    let has_marked_return = code.contains("⟦U+000D⟧") || message.contains("\r\r");
    if code != blank::mark(&invisible::mark(&typed)) && !has_marked_return {
        return Some(format!("is changed inside a fence: {code:?}"));
    }
    // The path of a web address is in an attribute. A fence's language is drawn from one.
    let readable = if message.contains("http://") { html.clone() } else { crate::text(&html) };
    let words =
        message.match_indices('w').filter_map(|(at, _)| message[at..].split_inclusive('x').next());
    let is_language = |word| {
        html.split("data-lang=\"")
            .skip(1)
            .any(|rest| rest[..rest.find('"').unwrap()].contains(word))
    };
    let mut lost = words
        .filter(|&word| !(readable.contains(word) && plain.contains(word) || is_language(word)));
    lost.next().map(|word| format!("loses {word}: {html:?} {plain:?}"))
}

/// Takes parts away for as long as the fault stays.
fn shrink(mut parts: Vec<String>) -> String {
    let without = |parts: &[String], index| [&parts[..index], &parts[index + 1..]].concat();
    while let Some(fewer) = (0..parts.len())
        .map(|index| without(&parts, index))
        .find(|fewer| fault(&fewer.concat()).is_some())
    {
        parts = fewer;
    }
    parts.concat()
}
