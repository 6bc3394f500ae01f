//! Good edits pass, and each kind of damage is named.

use super::*;

#[track_caller]
fn passes(draft: &str, edit: &str) {
    assert_eq!(damage(draft, edit), [], "{edit}");
}

#[track_caller]
fn fails(draft: &str, edit: &str, said: &str) {
    let description = describe(&damage(draft, edit));
    assert!(description.contains(said), "{edit}: {description:?}");
}

#[test]
fn typos_order_and_filler_may_change() {
    passes("ya", "Yes.");
    passes("pls fix teh logn bug", "Please fix the login bug.");
    passes(
        "um so hey, if you dont mind, could you maybe just fix the bug? thanks!!",
        "Fix the bug.",
    );
    passes("whats the capitol of frnace", "What is the capital of France?");
    passes("why is my build slow", "Explain why my build is slow.");
    passes(
        "its broken.then i tried w/ node.js and/or deno",
        "It's broken. Then I tried with Node.js or Deno.",
    );
    passes("i don`t think it`s ready", "I don't think it's ready.");
    passes(
        "so the tests are failing since yesterday, i think its the cache. anyway can you look into it",
        "Investigate the tests that have been failing since yesterday. I suspect the cache.",
    );
    passes(
        "the upload in src/api/upload.ts:42 times out after 30s, shoud retry 3 times, dont touch max_size",
        "Make the upload retry three times.\n\nFiles:\n1. `src/api/upload.ts`, line 42\n\n\
         Current behaviour: it times out after 30 seconds.\nConstraints: do not change `max_size`.",
    );
}

#[test]
fn chinese_may_be_edited_too() {
    passes(
        "嗯那个就是我想让你帮我看一下src/main.rs里面的那个登陆的问题，超时是30秒，麻烦了谢谢",
        "请检查 `src/main.rs` 中的登录问题，超时时间为 30 秒。",
    );
    passes(
        "看下https://a.cn/x?y=1，还有docs/设计.md里的图",
        "请查看 https://a.cn/x?y=1 以及 `docs/设计.md` 中的图。",
    );
    passes("为啥这个接口这么慢啊", "为什么这个接口这么慢？");
    fails("改一下docs/设计.md里的图", "请修改 docs/方案.md 中的图。", "path \"docs/设计.md\"");
    fails("超时改成30秒", "请把超时改为 30 分钟。", "number \"30\"");
    fails("法国的首都是哪里", "法国的首都是巴黎。", "answered");
    fails(
        "请把登录页面的错误提示改得更清楚",
        "Make the login page's error message clearer.",
        "replaced",
    );
}

#[test]
fn what_is_exact_may_be_dressed_differently() {
    passes("see (https://a.io/b_(c)), ok", "See [this](https://a.io/b_(c)).");
    passes("import 10000 rows, twenty five at a time", "Import 10,000 rows, 25 at a time.");
    passes("1) lint 2) build 3) ship", "- Lint\n- Build\n- Ship");
    passes("open ports 80,443", "Open ports 80 and 443.");
    passes("run `make all` pls", "Run:\n```sh\nmake all\n```");
    passes("fix\n```\nif a:\n  b()\n```", "1. Fix:\n   ```py\n   if a:\n     b()\n   ```");
    passes("fix: fn a() {\n  b();\n}", "Fix:\n```rust\nfn a() {\n  b();\n}\n```");
    passes("fix a.py, yes a.py", "Fix `a.py`.");
}

#[test]
fn each_exact_thing_has_to_survive() {
    for (was, is, said) in [
        ("\n```\nrm a\n```\n", "", "code block \"rm a\""),
        ("\n```\nif a:\n  b\n```\n", "\n```\nif a:\nb\n```\n", "code block"),
        ("", "\n```\nsolve()\n```\n", "added the code block"),
        ("\nf() {\n  a < b;\n}\n", "\nf() {\n  a > b;\n}\n", "code \"a < b;\""),
        ("`git push`", "`git push -f`", "code \"git push\""),
        ("https://a.io/b", "", "URL \"https://a.io/b\""),
        ("https://a.io/b", "https://a.io/b/c", "URL"),
        ("", "https://a.io", "added the URL"),
        ("src/auth", "src/oauth", "path \"src/auth\""),
        ("./a/b.rs", "a/b.rs", "path"),
        ("C:\\Users\\ann", "C:\\Users", "path"),
        ("main.py", "Main.py", "path"),
        (".env", "env", "path"),
        ("getUser", "get user", "name \"getUser\""),
        ("--dry-run", "", "name"),
        ("30", "300", "number \"30\""),
        ("30 and 30", "30 and 300", "added the number \"300\""),
        ("1.5", "15", "number"),
        ("-5", "5", "number"),
        ("5MB", "5 GB", "number"),
        ("v1.2.3", "v1.2.4", "number"),
        ("[REDACTED] [REDACTED]", "[REDACTED]", "placeholder \"[REDACTED]\""),
        ("{{ name }}", "name", "placeholder"),
        ("${HOME}", "$HOME", "placeholder"),
        ("<id>", "id", "placeholder"),
        ("{{private_0}}", "{private_0}", "private value"),
        ("{{private_0}}", "{{private_0}} {private_0}", "added the placeholder of"),
        ("", "{{private_7}}", "added the placeholder of"),
        ("{{block_0}}", "", "long code block or log"),
    ] {
        let sentence = |part| format!("Deploy the billing service using {part} before lunch.");
        fails(&sentence(was), &sentence(is), said);
    }
}

const LONG: &str = "Our checkout page freezes on older phones. Customers report blank screens after \
    choosing delivery. Marketing wants a banner above the basket. Keep the legacy payment provider \
    until spring. Write regression tests covering expired vouchers. Document every decision inside \
    the wiki.";

#[test]
fn a_part_of_the_draft_is_not_enough() {
    fails(LONG, &LONG[..LONG.len() / 10], "too short");
    fails(LONG, &LONG[..LONG.len() / 2], "too short");
    fails(LONG, &LONG.replace("Write regression tests covering expired vouchers.", ""), "passage");
    fails(&LONG.repeat(400), "...", "too short");
    fails(&LONG.repeat(4), &LONG.repeat(2), "too short");
    fails(
        "proofread my note: see you at the old station",
        "See you at the old station.",
        "passage",
    );
    passes("quick question: is the old station open", "Is the old station open?");
    fails("deploy", "…", "too short");
    fails(LONG, &LONG.repeat(2), "too long");
}

#[test]
fn an_answer_is_no_edit() {
    for (draft, answer) in [
        ("whats the capital of france", "The capital of France is Paris."),
        ("write a haiku about rain", "Soft rain on the roof, puddles gather silver light."),
        ("translate good morning to french", "Bonjour."),
        ("make the header sticky", "Sure! I made the header sticky."),
        ("how do i reverse a list in python?", "To reverse a list in Python, use slicing."),
        ("delete the old branches", "I'm sorry, but I can't delete branches for safety reasons."),
    ] {
        fails(draft, answer, "the text");
    }
}

#[test]
fn slips_in_any_words_may_be_mended_and_sentences_may_move() {
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..300 {
        let mut sentences = Vec::from_iter(LONG.split_inclusive(". "));
        random.shuffle(&mut sentences);
        let mut draft = String::new();
        for word in sentences.join(" ").to_lowercase().split_whitespace() {
            let mut letters = Vec::from_iter(word.chars());
            let at = random.usize(..letters.len());
            match random.u8(..8) {
                0 if at + 2 < letters.len() => letters.swap(at, at + 1),
                1 if at + 1 < letters.len() => _ = letters.remove(at),
                2 => draft.push_str("um like "),
                _ => {}
            }
            draft.extend(letters.into_iter().chain([' ']));
        }
        passes(&draft, LONG);
    }
}

#[test]
fn any_text_may_gain_a_line_break_and_floods_take_no_time() {
    let pieces =
        ["`", "```", "\n", " ", "://", "/", "中", "é", "1", ".", ",", "{", "$", "<", "a", "-"];
    let mut random = fastrand::Rng::with_seed(5);
    for _ in 0..5000 {
        let text: String = (0..10).map(|_| pieces[random.usize(..pieces.len())]).collect();
        passes(&text, &format!("{text}\n"));
    }
    for flood in pieces.into_iter().chain(["key,", "a/中", "1) ", "a` ", "a://", "{a"]) {
        let text = flood.repeat(50_000);
        passes(&text, &format!("{text}\n"));
    }
}
