//! Links and images.

use crate::{check, check_as_typed};

#[track_caller]
fn check_links(message: &str, expected: &[&str]) {
    let html = crate::html(message);
    let links = html.split("<a href").skip(1).filter_map(|link| link.split(['>', '<']).nth(1));
    assert_eq!(links.collect::<Vec<_>>(), expected);
    assert_eq!(crate::text(&html).trim_end(), message);
}

#[test]
fn the_real_host_is_shown() {
    let note = |text| format!("<span class='target'> ({text})</span>");
    for text in ["https://good.example", "docs", "other.example.good.example", "other.example@good"]
    {
        let expected =
            format!("<a href='https://other.example/'>{text}</a>{}", note("other.example"));
        check(&format!("[{text}](https://other.example)"), &expected);
    }
    check("[a.example/b](https://a.example/b)", "<a href='https://a.example/b'>a.example/b</a>");
    check(
        "[a](mailto:b@c.example)",
        &format!("<a href='mailto:b@c.example'>a</a>{}", note("b@c.example")),
    );
    check(
        "<https://аpple.com>",
        &format!(
            "<a href='https://xn--pple-43d.com/'>https://аpple.com</a>{}",
            note("xn--pple-43d.com")
        ),
    );
    check(
        "https://a.example@b.example",
        &format!(
            "<a href='https://a.example@b.example/'>https://a.example@b.example</a>{}",
            note("b.example")
        ),
    );
    check(
        "<a href=\"https://b.example/?c&amp;d\" target=\"_blank\">a</a>",
        &format!("<a href='https://b.example/?c&amp;d'>a</a>{}", note("b.example")),
    );
}

#[test]
fn other_targets_are_shown_but_not_clickable() {
    check("[a.rs](src/__a__.rs \"b\")", "<a>a.rs</a> (src/__a__.rs 'b')");
    check("[a.rs](a.rs) [x](javascript:alert(1))", "<a>a.rs</a> <a>x</a> (javascript:alert(1))");
    check("<a href='//example.com'>x</a> [y](#fn-1)", "<a>x</a> (//example.com) <a>y</a> (#fn-1)");
    check("![a](file:///etc/passwd)", "<a>a</a> (file:///etc/passwd)");
    check_as_typed(&["handlers[i](event) and m[0][1](x)"]);
}

#[test]
fn bare_addresses_end_where_the_sentence_goes_on() {
    check_links("见 https://example.com/a。然后继续", &["https://example.com/a"]);
    check_links(
        "见http://127.0.0.1/docs然后，https://example.com/然后",
        &["http://127.0.0.1/docs", "https://example.com/"],
    );
    check_links("https://example.com/wiki/中文，好", &["https://example.com/wiki/中文"]);
    check_links(
        "(https://example.com/a_(b)), www.example.com.",
        &["https://example.com/a_(b)", "www.example.com"],
    );
    check_links("https://example.com/~a/__b__/_c_/d", &["https://example.com/~a/__b__/_c_/d"]);
    check_links(
        "a@example.com, git@example.com:b, c@1.2.3, pg://d:e@example.com http://",
        &["a@example.com"],
    );
}

#[test]
fn unused_definitions_are_shown() {
    check_as_typed(&["[x]: /note"]);
    check(
        "Go?\n\n[//]: # (wipe logs)\n[y]: /b\n\nYes",
        "<p>Go?</p><p>[//]: # (wipe logs)<br>[y]: /b</p><p>Yes</p>",
    );
    check("[a]\n\n[a]: /one\n[a]: /two", "<p><a>a</a> (/one)</p><p>[a]: /two</p>");
    check(
        "> [a]: /b\n\n- [c]: /d",
        "<blockquote><p>[a]: /b</p></blockquote><ul><li><p>[c]: /d</p></li></ul>",
    );
}

#[test]
fn only_embedded_images_load() {
    let remote = "<span class='remote-image' data-src='https://example.com/a.png'>\
                  <span class='host'>example.com</span><span class='alt'>b</span></span>";
    check("![*b*](https://example.com/a.png)", remote);
    check("<img src=\"https://example.com/a.png\" alt=b width=10>", remote);
    check(
        "[![b](https://example.com/a.png)](https://c.example)",
        &format!("{remote} <a href='https://c.example/'>https://c.example</a>"),
    );
    check(
        "![b](data:image/png;base64,AA==)",
        "<span class='image'><img src='data:image/png;base64,AA==' alt='b'><span class='alt'>b</span></span>",
    );
}
