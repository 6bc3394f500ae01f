//! What changed between two messages.

use askback_renderer::changes;

const PLAN: &str = "# Plan\n\n## Steps\n\n1. Add a column for the retry count to the jobs table\n\
2. Retry each failed job 3 times, then give up\n\n## Risks\n\nThe migration locks the table for a minute.\n\n\
See [the notes](https://example.com/a) for more.\n";

#[test]
fn each_change_has_its_lines_heading_and_words() {
    let new = PLAN
        .replace("3 times", "<5> times")
        .replace("The migration locks the table for a minute.\n\n", "")
        .replace("/a)", "/b)")
        + "\n\nAsk first.\u{202E}\n";
    let found = changes(PLAN, &new.replace('\n', "\r\n")).unwrap();
    let brief = Vec::from_iter(found.iter().map(|it| (it.old, it.new, &*it.heading, &*it.html)));
    assert_eq!(
        brief[0],
        (
            [6, 6],
            [6, 6],
            "Steps",
            "2. Retry each failed job <del>3</del><ins>&lt;5&gt;</ins> times, then give up"
        )
    );
    let rest = String::from_iter(brief[1..].iter().map(|it| it.3));
    for part in ["<del>The migration locks", "<del>a</del><ins>b</ins>", "Ask first.⟦U+202E⟧"] {
        assert!(rest.contains(part), "{rest}");
    }
    assert_eq!(changes(PLAN, &PLAN.replace("\n\n", "\n\n\n")), Some(Vec::new()));
}

#[test]
fn only_a_revision_is_compared() {
    let other = "# Plan\n\n## Steps\n\n1. Add a flag for the dark theme to the settings page\n\
                 2. Store it in the browser\n\n## Risks\n\nThe old styles may clash with the new ones.\n";
    assert_eq!(changes(PLAN, other), None);
    assert_eq!(changes("Shall I delete the file a.txt?", "Shall I delete the file b.txt?"), None);
    assert!(changes(PLAN, &format!("{PLAN}\n{}", other.repeat(3))).is_some());
    let chinese = "# 计划\n1. 把重试次数加到任务表里\n2. 失败的任务重试三次";
    assert!(changes(chinese, &chinese.replace('三', "五")).is_some());
    let diff = |name| {
        format!(
            "diff --git a/{name} b/{name}\n--- a/{name}\n+++ b/{name}\n@@ -1 +1 @@\n-a b c d\n+a b c e\n"
        )
    };
    assert_eq!(changes(&diff("src/a.py"), &diff("src/b.py")), None);
}

#[test]
fn a_comment_in_code_is_no_heading() {
    let old = PLAN.replace("## Risks", "```sh\n# install\n```");
    assert_eq!(changes(&old, &old.replace("a minute", "an hour")).unwrap()[0].heading, "Steps");
}

#[test]
fn the_changes_turn_the_old_message_into_the_new() {
    let mut random = fastrand::Rng::with_seed(7);
    let without = |html: &str, tag: &str| {
        let parts = html
            .split(&format!("<{tag}>"))
            .map(|part| part.rsplit(&format!("</{tag}>")).next().unwrap().to_owned())
            .collect::<String>();
        crate::text(&parts).split_whitespace().collect::<String>()
    };
    for round in 0..300 {
        let old = Vec::from_iter(
            (0..200).map(|at| format!("w{at}{}", [" ", " ", " ", "\n", "\n\n"][random.usize(..5)])),
        );
        let mut new = old.clone();
        for _ in 0..random.usize(1..12) {
            let at = random.usize(..190);
            new[at..at + random.usize(1..8)]
                .fill(["", "字 ", "<b>\n", "x\n\n"][random.usize(..4)].to_owned());
        }
        let (old, new) = (old.concat(), new.concat());
        let lines = |text: &str, [first, last]: [u32; 2]| {
            let lines = text.lines().take(last as usize).skip(first as usize - 1);
            lines.flat_map(str::split_whitespace).collect::<String>()
        };
        let (mut rebuilt, mut read) = (String::new(), 0);
        for change in changes(&old, &new).unwrap() {
            assert_eq!(without(&change.html, "ins"), lines(&old, change.old), "round {round}");
            assert_eq!(without(&change.html, "del"), lines(&new, change.new), "round {round}");
            rebuilt += &(lines(&old, [read + 1, change.old[0] - 1]) + &lines(&new, change.new));
            read = change.old[1];
        }
        assert_eq!(
            rebuilt + &lines(&old, [read + 1, 9999]),
            lines(&new, [1, 9999]),
            "round {round}"
        );
    }
}
