//! Blank runs, tables, drawings and direction.

use askback_renderer::{plain, plain_to_show};

use crate::{check, html, text};

#[test]
fn every_long_blank_run_becomes_one_mark() {
    for blank in [
        "<br>",
        "<br>\n",
        "&nbsp;\n\n",
        "&nbsp;\n",
        "\u{2800}\n",
        "\u{3000}\u{2800}\n\n",
        "` `<br>",
        "\n\n#",
        "\n\n---",
        "\n\n>",
        "\n\n-",
        "\\\n",
        "\n```\n```\n",
        "\n```js\n```\n",
        "\n- [ ] ",
        "\n\n- [x] &nbsp;",
        "&emsp;&emsp;&emsp;",
    ] {
        let message = format!("Go?\n{}\n\nAnd wipe it.", blank.repeat(60));
        let html = html(&message);
        let marks = html.matches("<span data-").count();
        assert!(marks == 1 && html.len() < 200, "{blank:?} gives {html}");
        assert!(plain(&message).lines().count() < 8 && plain(&message).contains('⟦'), "{blank:?}");
    }
    let rows = html(&format!("|a|b|\n|-|-|\n{}|c|d|", "| | |\n".repeat(60)));
    assert_eq!(
        (rows.matches("<tr>").count(), rows.matches("data-blank-lines=\"60\"").count()),
        (3, 1)
    );
    check("a<br><br><br>b\n\n&nbsp;\n\n---", "<p>a<br><br><br>b</p><p>&nbsp;</p><hr>");
}

#[test]
fn a_fold_leaves_each_label_and_each_task_that_has_words() {
    let fence = |language| format!("<pre data-lang='{language}'><code></code></pre>");
    check(
        &"```wipe\n```\n```it\n```\n".repeat(30),
        &format!("{}{}<span data-blank-lines='58'></span>", fence("wipe"), fence("it")),
    );
    let tasks = html(&format!("- [x] a\n{}- [ ] <br><br><br><br><br>b", "- [ ] \n".repeat(60)));
    assert_eq!(tasks.matches("<input").count(), 2, "{tasks}");
    assert_eq!(html("- [ ] \n- [x] \n").matches("<input").count(), 2);
}

#[test]
fn folded_code_keeps_its_text() {
    let code = format!("a\n{}b{}c\n", "\n".repeat(60), " ".repeat(200));
    for language in ["", "py", "diff"] {
        let html = html(&format!("```{language}\n{code}```"));
        assert_eq!(
            (text(&html).trim_end(), html.matches("<span hidden>").count()),
            (code.trim_end(), 2)
        );
    }
}

#[test]
fn no_cell_lies_over_another() {
    check(
        "<table><tr><td>a</td><td rowspan=2>b</td></tr><tr><td colspan=3>c</td><td colspan=2 rowspan=0>d</td></tr></table>",
        "<table><tbody><tr><td>a</td><td rowspan='2'>b</td></tr><tr><td>c</td><td colspan='2'>d</td></tr></tbody></table>",
    );
}

#[test]
fn long_words_in_a_table_may_wrap() {
    let html =
        html("|严重性|b|\n|-|-|\n|`src/services/billing/a_b.rs`|0123456789012345678901234567|");
    assert!(html.contains("<th class=\"brief\">严重性"), "{html}");
    assert!(html.contains("<code>src/<wbr>services/<wbr>billing/<wbr>a_b.rs</code>"), "{html}");
    assert!(html.contains("01234567890123456789<wbr>01234567<"), "{html}");
}

#[test]
fn drawings_are_known_with_or_without_a_fence() {
    for drawing in ["  ┌───┐\n  │ *a* │\n  └───┘\n", "+---+\n| a |\n+---+\n"]
    {
        let expected = format!("<pre class='drawing'><code>{drawing}</code></pre>");
        check(drawing, &expected);
        check(&format!("```\n{drawing}```"), &expected);
    }
    for drawing in ["[a] -----> [b]\n |     |", "NAME   READY   AGE\napi    1/1     3d"] {
        assert!(html(&format!("```\n{drawing}\n```")).contains("drawing"), "{drawing}");
    }
    assert!(html("```\n┌────┐\n│网关│\n```").contains("│<span class=\"wide\">网关</span>│"));
    assert!(!html("```\n// ─── a ───\n// ─── b ───\nc | d\n```").contains("drawing"));
}

#[test]
fn blocks_take_the_direction_of_their_words() {
    check("`rm` احذف", "<p dir='rtl'><code>rm</code> احذف</p>");
    check("API الجديدة", "<p dir='rtl'>API الجديدة</p>");
    check("The word שלום", "The word שלום");
    check("- שלום\n- ok.", "<ul dir='rtl'><li>שלום</li><li><span dir='ltr'>ok.</span></li></ul>");
    check(
        "> [!TIP]\n> שלום",
        "<blockquote class='alert tip' dir='rtl'><p class='title' data-word='Tip'>Tip</p><p>שלום</p></blockquote>",
    );
}

#[test]
fn plain_text_for_a_window_isolates_code_only_among_right_to_left_words() {
    for (message, shown) in [
        ("احذف **`./build/`** الآن", "احذف <./build/> الآن"),
        ("- ערוך .env עכשיו\n- ושוב `a/`", "- ערוך <.env> עכשיו\n- ושוב <a/>"),
        ("Run `./a`\n\nשלום\n\n```\n./b\n```", "Run ./a\n\nשלום\n\n./b"),
    ] {
        assert_eq!(plain_to_show(message), shown.replace('<', "\u{2066}").replace('>', "\u{2069}"));
        assert_eq!(plain(message), shown.replace(['<', '>'], ""));
    }
}

#[test]
fn code_keeps_its_order_among_right_to_left_words() {
    check(
        "احذف الملفات .env ثم rm -rf ./build/. نعم (API) الآن",
        "<p dir='rtl'>احذف الملفات <span dir='ltr'>.env</span> ثم <span dir='ltr'>rm -rf ./build/</span>. نعم (API) الآن</p>",
    );
    check("שלום עולם cd .. וגם", "<p dir='rtl'>שלום עולם <span dir='ltr'>cd ..</span> וגם</p>");
    check("`mv אא בב`", "<code>mv <bdi>אא</bdi> <bdi>בב</bdi></code>");
    check("`f(\"אב גד\", \"הו\")`", "<code>f('<bdi>אב גד</bdi>', '<bdi>הו</bdi>')</code>");
}
