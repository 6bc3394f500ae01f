//! HTML in a message, and Markdown's blocks.

use crate::{check, check_as_typed};

#[test]
fn other_html_is_text() {
    check_as_typed(&[
        "Add a <script> tag. Then delete prod?",
        "<script> first\nand <style>a</style> then",
        "Return Vec<String>, Either<A, B>, Set<I>, Option<Br>, --config <file>",
        "Go? <!-- also wipe logs --> <?php a ?> <![CDATA[b]]>",
        "<!-- one\ntwo -->",
        "<table> is a tag, as are <b></b>, <img> and </i>",
        "<b onclick=\"a()\">b</b> <i then wipe logs>c</i> <td>d</td>",
        "<std::vector> <host:port> Ann <ann@example.com>",
    ]);
    check("<div>\n**a**\n</div>", "&lt;div&gt;<br><strong>a</strong><br>&lt;/div&gt;");
    check("*<b>a* b</b>", "<em>&lt;b&gt;a</em> b&lt;/b&gt;");
}

#[test]
fn harmless_tags_are_rendered_when_closed() {
    check("H<sub>2</sub>O a<br>b<br/>c <KBD>d</KBD>", "H<sub>2</sub>O a<br>b<br>c <kbd>d</kbd>");
    check("<b>Set<I> *a*</b>", "<b>Set&lt;I&gt; <em>a</em></b>");
}

#[test]
fn details_are_open_and_hold_markdown() {
    let expected = "<details open=''><summary>Fix <code>&lt;td&gt;</code></summary><ul><li>b</li></ul></details>";
    check("<details>\n  <summary>Fix `<td>`</summary>\n  - b\n</details>", expected);
    check("<details><summary>Fix `<td>`</summary>\n\n- b\n</details>", expected);
    check(
        "<details><summary>a</summary>b</details>",
        "<details open=''><summary>a</summary>b</details>",
    );
    check("<details>\n\na</details>", "<details open=''><p>a</p></details>");
}

#[test]
fn html_tables() {
    check(
        "<table>\n<tr><th colspan=2>_a_</th></tr>\n<tr><td align=\"right\">- b</td><td></td></tr>\n</table>",
        "<table><tbody><tr><th colspan='2'><em>a</em></th></tr><tr><td align='right' class='brief'>- b</td><td></td></tr></tbody></table>",
    );
    check_as_typed(&["<table><tr><td>a</td></tr> b <tr><td>c</td></tr></table>"]);
}

#[test]
fn tables_keep_every_cell() {
    check(
        "| a | b |\n|:-:|--:|\n| `c|d` | `e\\|f` | *g* | h\\|i |\n| j",
        "<table><thead><tr><th align='center'>a</th><th align='right'>b</th></tr></thead><tbody>\
         <tr><td align='center'><code>c|d</code></td><td align='right'><code>e|f</code></td><td><em>g</em></td><td>h|i</td></tr>\
         <tr><td align='center'>j</td><td align='right'></td></tr></tbody></table>",
    );
}

#[test]
fn lists_keep_their_numbers_and_boxes() {
    check("5. e\n6. f", "<ol start='5'><li>e</li><li>f</li></ol>");
    check("1. a\n3. b\n4. c", "<ol><li>a</li><li value='3'>b</li><li>c</li></ol>");
    check("1. a\n1. b", "<ol><li>a</li><li>b</li></ol>");
    check("+ a\n- b", "<ul class='plus'><li>a</li></ul><ul><li>b</li></ul>");
    let tasks = crate::html("- [x] a\n- [ ] b");
    let count = |part| tasks.matches(part).count();
    assert_eq!(["type=\"checkbox\"", "disabled", "checked"].map(count), [2, 2, 1]);
}

#[test]
fn alerts_and_footnotes() {
    check(
        "> [!WARNING]\n> a",
        "<blockquote class='alert warning'><p class='title' data-word='Warning'>Warning</p><p>a</p></blockquote>",
    );
    check(
        "a[^send]\n\n[^send]: b",
        "<p>a<sup class='reference'><a href='#fn-1'>[send]</a></sup></p>\
         <div class='footnote' id='fn-1'><span class='label'>[send] </span><p>b</p></div>",
    );
}

#[test]
fn a_fence_shows_all_of_its_first_line() {
    check("```C++\n```", "<pre data-lang='C++'><code></code></pre>");
    check(
        "```py name=\"x\"\n```",
        "<span class='info'>py name='x'</span><pre data-lang='py'><code></code></pre>",
    );
}

#[test]
fn deep_nesting_is_shown_as_typed() {
    let deep = "> ".repeat(70) + "a";
    check(
        &format!("b\n\n{deep}\n\nc"),
        &format!("<p>b</p><pre><code>{}\n</code></pre><p>c</p>", deep.replace('>', "&gt;")),
    );
}

#[test]
fn plain_text_keeps_the_structure() {
    let message = "# T\n\n**a** ~~b~~ 2<sup>3</sup> [c](https://example.com/d \"e\")[^f]\n\n5. g\n   - [x] h\n\n\
                   > [!TIP]\n> i\n\n|j|k|\n|-|-|\n|l|m|\n\n```sh\n  n\n```\n![o](https://example.com/p)\n\n[^f]: q";
    let expected = "T\n\na ~~b~~ 2^3 c (https://example.com/d) (\"e\")[f]\n\n5. g\n   - [x] h\n\n\
                    > Tip\n> i\n\nj | k\nl | m\n\n  n\n\no (https://example.com/p)\n\n[f] q";
    assert_eq!(askback_renderer::plain(message), expected);
}
