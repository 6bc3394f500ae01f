//! Where blocks start and end, their source lines, and what later guests are given.

use askback_renderer::{Reader, document, plain};
use askback_renderer_common::document::Kind;

use crate::{check, html, text};

/// Each element that has lines, as in `p:1-2`.
fn lines(message: &str) -> String {
    let html = document(message, Reader::Page).html;
    let of_tag = |tag: &str| {
        let lines = tag.split('>').next()?.split_once("data-lines=\"")?.1.split('"').next()?;
        Some(format!("{}:{lines}", tag.split(' ').next()?))
    };
    html.split('<').filter_map(of_tag).collect::<Vec<_>>().join(" ")
}

#[test]
fn blocks_have_their_source_lines() {
    assert_eq!(
        lines("# a\n\nb *c*\nd\n\n- e\n  - f\n\n\n> g"),
        "h1:1 p:3-4 ul:6-7 li:6-7 ul:7 li:7 blockquote:10 p:10"
    );
    assert_eq!(
        lines("\u{FEFF}2*3 \u{202E}\r\n\r\n```\r\na\r\nb\r\n```\r\n\r\n    c"),
        "p:1 pre:4-5 pre:8"
    );
    assert_eq!(
        lines("|a|\n|-|\n|b|\n\n$$\n- x\n$$\n\n[c]: d"),
        "table:1-3 thead:1 tr:1 tr:3 p:5-7 p:9"
    );
    assert_eq!(
        lines("a\n\n<details>\n<summary>b</summary>\n- c\n\nd\n</details>"),
        "p:1 details:3-8 summary:4 ul:5 li:5 p:7"
    );
}

#[test]
fn later_guests_get_code_and_formulas() {
    let message = "```Rust\na < b\n```\n\n```\nc\n```\n\n- $d$ \\[e=f\\]\n\n```math\ng\n```";
    let document = document(message, Reader::Page);
    let blocks = document
        .blocks
        .iter()
        .map(|it| (it.kind.clone(), &*it.source, &document.html[it.content.clone()]));
    let formula = |is_display| Kind::Formula { is_display };
    let expected = [
        (Kind::Code { language: "rust".into() }, "a < b\n", "a &lt; b\n"),
        (formula(false), "d", "$d$"),
        (formula(true), "e=f", "\\[e=f\\]"),
        (formula(true), "g", "g"),
    ];
    assert_eq!(Vec::from_iter(blocks), expected);

    let mut patched = document.clone();
    patched.patch(&[(1, "<math></math>".into()), (2, String::new())]);
    assert_eq!(
        patched.html_with(&[(3, "h".into())]),
        document.html_with(&[(1, "<math></math>".into()), (2, String::new()), (3, "h".into())])
    );
}

#[test]
fn a_fence_right_after_a_tag_is_one_block() {
    let code = "a\n\n<table>\n  \n</details>\n";
    for marks in ["```", "~~~"] {
        let html = html(&format!(
            "<details><summary>s</summary>\n{marks}js\n{code}{marks}\n</details>\n\n*b*"
        ));
        let (_, block) = html.split_once("<code>").unwrap();
        let (block, after) = block.split_once("</code>").unwrap();
        assert_eq!((&*text(block), after), (code, "</pre>\n</details>\n<p><em>b</em></p>\n"));
    }
}

#[test]
fn a_fence_holds_the_fences_that_are_closed_inside_it() {
    let inside = "# T\n```sh\nls\n```\n1. a\n   ```js\n   b\n   ```\n";
    check(
        &format!("```markdown\n{inside}```\nGo?"),
        &format!("<pre data-lang='markdown'><code>{inside}</code></pre><p>Go?</p>"),
    );
    assert_eq!(plain("```diff\n ```\n-a\n```\nGo?"), " ```\n-a\n\nGo?");
    for (inside, rest) in [
        ("# R\n\n```\nnpm i\n```", ""),
        ("```sh\na\n```", "\n\n```sh\nls"),
        ("```sh\na\n```", "\n\n````\n```\n````"),
    ] {
        assert!(
            plain(&format!("```markdown\n{inside}\n```\n\n*Go?*{rest}"))
                .starts_with(&format!("{inside}\n\nGo?")),
            "{inside}"
        );
    }
    assert_eq!(
        plain("<details><summary>s</summary>```sh\na\n\n*b*\n```\n</details>\n\n*Go?*"),
        "s\n\na\n\n*b*\n\nGo?"
    );
    // With nothing to balance it, the first one ends the block.
    assert_eq!(plain("```py\na\n```sh\nb\n```\n*c*\n```\nd\n```"), "a\n```sh\nb\n\nc\n\nd");
}

#[test]
fn a_fence_named_after_a_file_shows_the_name_and_has_its_language() {
    for (info, language) in [
        ("src/main.rs", "rs"),
        ("main.rs", "rs"),
        ("12:15:app/a.tsx", "tsx"),
        ("python:src/a", "python"),
        ("src/a.go:10-12", "go"),
        ("C:\\app\\a.ps1", "ps1"),
        ("docker/Dockerfile", "Dockerfile"),
        ("Dockerfile.dev", "Dockerfile"),
        ("{.py}", "py"),
        ("rust,ignore", "rust"),
    ] {
        let expected = format!(
            "<span class='info'>{info}</span><pre data-lang='{language}'><code></code></pre>"
        );
        check(&format!("```{info}\n```"), &expected);
    }
}

#[test]
fn a_file_name_with_a_space_gives_a_second_guess_at_the_language() {
    for (info, language) in [
        ("my file.py", "my py"),
        ("My Documents/a b.RS", "my rs"),
        ("py title=a b.rs", "py"),
        ("text notes.md", "text"),
        ("sh two words", "sh"),
    ] {
        let document = document(&format!("```{info}\na\n```"), Reader::Script);
        assert_eq!(document.blocks[0].kind, Kind::Code { language: language.into() });
        assert!(text(&document.html).starts_with(info) && !document.html.contains("guess"));
    }
}

#[test]
fn terminal_output_has_its_colours_and_no_litter() {
    check(
        "```sh\n\x1B[1;31m\x1B[KFAIL\x1B(B\x1B[m a \x1B[38;5;2mok\x1B[8;30;40m b\x1B[2K\x1B[1A\n```",
        "<pre data-lang='sh'><code><span class='tag'>FAIL</span> a <span class='str'>ok</span> b\n</code></pre>",
    );
    check("\x1B[31ma\x1B[0m `\x1B[32mb`", "a <code>b</code>");
    assert_eq!(plain("```\n\x1B[31ma\x1B[0m\n```"), "a");
    assert_eq!(plain("\x1B[?2004h\x1B7a\x1B[300Cb\x1B[s"), "a b");
    // Words in a code stay in sight.
    assert_eq!(
        plain("\x1B]8;;file:///a\x1B\\b\x1B]8;;\x1B\\ \x1B]0;wipe it\x07c"),
        "(file:///a) b (wipe it) c"
    );
    assert_eq!(plain("\x1B[rm \x1B[1234m"), "⟦U+001B⟧[rm ⟦U+001B⟧[1234m");
}
