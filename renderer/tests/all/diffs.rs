//! Diffs: their files, their line numbers and their changed words.

use askback_renderer::{Reader, document, plain};

use crate::{html, text};

/// Each line as its old number, its new number and its text, with changed words in brackets.
fn rows(message: &str) -> Vec<String> {
    let html = html(message);
    let row = |line: &str| {
        let (tag, content) = line.split_once('>').unwrap();
        let number = |name: &str| {
            tag.split_once(name).map_or("", |(_, it)| it.split('"').nth(1).unwrap()).to_owned()
        };
        let content = content
            .split("</span>")
            .next()
            .unwrap()
            .trim_end()
            .replace("<i>", "")
            .replace("</i>", "");
        let content = content
            .replace("<ins>", "[")
            .replace("<del>", "[")
            .replace("</ins>", "]")
            .replace("</del>", "]");
        format!("{}|{}|{content}", number("data-old"), number("data-new"))
    };
    html.split("<span class=\"line").skip(1).map(row).collect()
}

/// Each file's heading, with a bar between its parts.
fn headings(message: &str) -> Vec<String> {
    let html = html(message);
    let heading = |it: &str| {
        text(&format!("<{}", it.split("</div>").next().unwrap().replace("<span", "|<span")))
    };
    html.split("<div class=\"heading\"")
        .skip(1)
        .map(|it| heading(&it[it.find("><b>").unwrap()..]))
        .collect()
}

const EDIT: &str = "diff --git a/db.sql b/db.sql\nindex 1a..2b 100644\n--- a/db.sql\n+++ b/db.sql\n\
@@ -7,4 +8,4 @@ head\n a\n--- keep this\n-limit 10 rows\n+limit 20 rows\n+++ more\n z\n\\ No newline at end of file\n";

#[test]
fn lines_have_their_numbers_and_changed_words() {
    let expected = [
        "||@@ -7,4 +8,4 @@ head",
        "7|8| a",
        "8||--- keep this",
        "9||-limit [10] rows",
        "|9|+limit [20] rows",
        "|10|+++ more",
        "10|11| z",
        "||\\ No newline at end of file",
    ];
    let coloured = EDIT.replace("\n-l", "\n\x1B[31m-l").replace("\n@@", "\x1B[m\n\x1B[36m@@");
    for message in [
        EDIT,
        &format!("```diff\n{EDIT}```"),
        &format!("```\n{EDIT}```"),
        &EDIT.replace('\n', "\r\n"),
        &coloured,
    ] {
        assert_eq!(rows(message), expected, "{message}");
        assert_eq!(headings(message), ["db.sql|+2|−2|index 1a..2b 100644"]);
        assert_eq!(plain(message), EDIT.trim_end());
    }
}

#[test]
fn a_removed_and_an_added_line_are_no_header() {
    let message = "--- a/a\n+++ b/a\n@@ -1 +1 @@\n--- b\n+++ c\n@@ -5,2 +5,2 @@\n--- d\n+++ e\n f\n--- a/g\n+++ b/g\n@@ -1,9 +1,9 @@\n-h\n--- a/i\n+++ b/i\n@@ -1 +1 @@\n+j\n";
    assert_eq!(headings(message), ["a|+2|−2", "g|−1", "i|+1"]);
}

#[test]
fn files_say_what_happened_to_them() {
    for (header, expected) in [
        (
            "a/a b b/a b\nnew file mode 100644\n--- /dev/null\n+++ b/a b\t\n@@ -0,0 +1 @@\n+x",
            "a b|New|+1|new file mode 100644",
        ),
        (
            "a/a b/a\ndeleted file mode 100644\n--- a/a\n+++ /dev/null\n@@ -1 +0,0 @@\n-x",
            "a|Deleted|−1|deleted file mode 100644",
        ),
        (
            "a/a b/b/c\nsimilarity index 100%\nrename from a\nrename to b/c",
            "a → b/c|Renamed|similarity index 100%",
        ),
        (
            "a/a.png b/a.png\nBinary files a/a.png and b/a.png differ",
            "a.png|Binary|Binary files a/a.png and b/a.png differ",
        ),
        (
            "\"a/\\344\\270\\255\" \"b/\\344\\270\\255\"\nold mode 100644\nnew mode 100755",
            "中|old mode 100644|new mode 100755",
        ),
        ("a/evil b/evil\n--- a/good\n+++ b/good\n@@ -1 +1 @@\n x", "good|diff --git a/evil b/evil"),
    ] {
        assert_eq!(headings(&format!("diff --git {header}\n")), [expected]);
    }
}

#[test]
fn markdown_goes_on_around_a_bare_diff() {
    let fenced = "diff --git a/a.md b/a.md\n--- a/a.md\n+++ b/a.md\n@@ -1,2 +1,2 @@\n ```\n\n";
    let message = format!("See *this*:\n{fenced}{EDIT}\n- Apply it?");
    let html = document(&message, Reader::Page).html;
    assert!(html.starts_with("<p data-lines=\"1\">See <em>this</em>"), "{html}");
    assert!(html.ends_with("<li data-lines=\"21\">Apply it?</li>\n</ul>\n"), "{html}");
    assert!(
        html.contains("data-lines=\"12-19\"><code") && html.matches("href=\"#file-").count() == 2,
        "{html}"
    );
}

#[test]
fn a_sketch_has_bands_and_no_numbers() {
    assert_eq!(
        rows("```diff\nfn a() {\n-  b(1)\n+  b(2)\n}\n```"),
        ["||fn a() {", "||-  b([1])", "||+  b([2])", "||}"]
    );
}

#[test]
fn a_long_hunk_counts_on_and_its_code_goes_to_the_colour_guest() {
    let message =
        format!("--- /dev/null\n+++ b/a.rs\n@@ -0,0 +1,9000 @@\n{}", "+a < b\n".repeat(9000));
    assert_eq!(rows(&message).last().unwrap(), "|9000|+a &lt; b");
    let document = document(&message, Reader::Page);
    assert!(document.html.contains("class=\"chunk\"") && document.blocks.len() > 9);
    for block in &document.blocks {
        assert_eq!(text(&document.html[block.content.clone()]).len(), block.source.len());
        assert!(!block.source.contains(['+', '@']));
    }
}

#[test]
fn a_carriage_return_starts_no_line_and_shows_where_it_is_the_change() {
    let message = "--- a/a\n+++ b/a\n@@ -1,2 +1,3 @@\n a\r\x1B[m\n+// b\r-drop()\n-c\n+c\r\n";
    assert_eq!(rows(message)[1..], ["1|1| a", "|2|+// b⟦U+000D⟧-drop()", "2||-c", "|3|+c⟦U+000D⟧"]);
}

#[test]
fn a_careless_hunk_keeps_its_numbers_and_a_conflict_has_its_new_ones() {
    let careless = "```diff\n+++ b/a.py\n@@ -1 +1 @@\n-a\n+b\n\ndef g():\n+c\n```";
    assert_eq!((&*headings(careless)[0], &*rows(careless)[5]), ("a.py|New|+2|−1", "|4|+c"));
    let conflict = "diff --cc a\n--- a/a\n+++ b/a\n@@@ -1,2 -1,2 +1,3 @@@\n  a\n +ours\n+ theirs\n";
    assert_eq!(rows(conflict)[1..], ["|1|  a", "|2| +ours", "|3|+ theirs"]);
    assert!(headings(conflict)[0].starts_with("a|+2"));
}

#[test]
fn a_bullet_after_a_bare_diff_is_not_part_of_it() {
    assert!(
        html("--- a/x\n+++ b/x\n@@ -1 +1 @@\n-a\n+b\n- Go on?")
            .ends_with("<li>Go on?</li>\n</ul>\n")
    );
}
