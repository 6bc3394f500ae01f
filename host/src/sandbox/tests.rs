//! Drives the real guests to each limit and past it.

use std::time::Duration;

use super::colours::colours_within;
use super::images::{COLOUR, DIAGRAM, MATHS};
use super::*;

/// The limits without the clock, so that a busy machine can't change a result.
const UNHURRIED: Limits = Limits { time: Duration::from_secs(120), ..LIMITS };

const LANGUAGES: &str = include_str!("languages.txt");

async fn check_fallback(message: &str, limits: Limits, expected: Fallback) {
    let rendered = html_within(message.into(), Reader::Page, limits).await;
    assert_eq!(rendered.fallback, Some(expected));
    assert!(text(&rendered.document.html) == message, "the fallback is the whole source");
}

/// What a browser would give as `textContent`.
fn text(html: &str) -> String {
    let text: String =
        html.split('<').map(|part| part.split_once('>').map_or(part, |(_, text)| text)).collect();
    text.replace("&lt;", "<").replace("&gt;", ">").replace("&nbsp;", "\u{A0}").replace("&amp;", "&")
}

fn fence(language: &str, code: &str) -> String {
    format!("~~~~{language}\n{code}\n~~~~\n")
}

async fn document(message: &str) -> Document {
    html_within(message.into(), Reader::Script, UNHURRIED).await.document
}

/// The indexes of the blocks that got colours.
async fn coloured(message: &str, limits: Limits) -> Vec<usize> {
    // Waiting for a turn would use up the time of the one test that has a clock.
    static ONE_AT_A_TIME: tokio::sync::Mutex<()> = tokio::sync::Mutex::const_new(());
    let _turn = ONE_AT_A_TIME.lock().await;
    let document = document(message).await;
    let colours = colours_within(&document, limits).await;
    assert!(text(&document.html_with(&colours)) == text(&document.html), "colours change no text");
    colours.into_iter().map(|(index, _)| index).collect()
}

/// A line with colours, then one on which the grammar backtracks until its fuel is gone.
fn slow_block() -> String {
    fence("coffee", &format!("1 # one\n{}", "a".repeat(6000)))
}

#[tokio::test]
async fn a_message_is_rendered() {
    let rendered = html("A *lone* <script> tag".into(), Reader::Script).await;
    assert_eq!(
        (&*rendered.document.html, rendered.fallback),
        ("<p>A <em>lone</em> &lt;script&gt; tag</p>\n", None)
    );
    assert_eq!(plain("A *lone* <script> tag".into()).await, "A lone <script> tag");
    assert_eq!(title("احذف `./a/`\n\nb").await, "احذف \u{2066}./a/\u{2069}");
}

#[test]
fn the_guests_import_nothing() {
    for image in [&RENDERER, &COLOUR, &MATHS].into_iter().chain(&DIAGRAM) {
        assert_eq!(image.module().unwrap().imports().count(), 0);
    }
}

#[tokio::test]
async fn past_the_fuel() {
    let limits = Limits { fuel: 2_000_000, ..UNHURRIED };
    assert_eq!(html_within("<b> *a*".into(), Reader::Page, limits).await.fallback, None);
    check_fallback(&"<b> *a* ".repeat(5000), limits, Fallback::Time).await;
}

#[tokio::test]
async fn past_the_time() {
    for time in [Duration::ZERO, Duration::from_millis(10)] {
        check_fallback(&"*a* & ".repeat(150_000), Limits { time, ..LIMITS }, Fallback::Time).await;
    }
}

#[tokio::test]
async fn past_the_memory() {
    check_fallback(
        &"*a*b".repeat(250_000),
        Limits { memory: 32 << 20, ..UNHURRIED },
        Fallback::Memory,
    )
    .await;
    check_fallback(&"*a* ".repeat(1_000_000), UNHURRIED, Fallback::Memory).await;
}

#[tokio::test]
async fn past_the_output() {
    check_fallback(&"www.a.bc\n\n".repeat(100_000), UNHURRIED, Fallback::Output).await;
}

#[tokio::test]
async fn any_other_failure_is_a_crash() {
    assert_eq!(render("no-such-export", "text".into(), LIMITS, Some).await, Err(Fallback::Crash));
}

#[tokio::test]
async fn plain_text_falls_back_to_the_marked_source() {
    let message = "&".repeat(LIMITS.output) + " *a*\u{202E}";
    assert!(plain(message.as_str().into()).await == message.replace('\u{202E}', "⟦U+202E⟧"));
}

#[tokio::test]
async fn dropping_the_future_stops_the_guest() {
    let (started, has_started) = tokio::sync::oneshot::channel();
    let (ended, result) = tokio::sync::oneshot::channel();
    let endless = guest::run(&COLOUR, Lane::Later, UNHURRIED, move |guest| {
        let mut instance = guest.instantiate()?;
        started.send(()).unwrap();
        let input = format!("js\n{}", "a".repeat(1_000_000));
        Ok(ended.send(instance.call("colour", &input, u64::MAX)))
    });
    tokio::select! {
        _ = endless => panic!("the guest ended by itself"),
        _ = has_started => {}
    }
    assert_eq!(result.await.unwrap(), Err(Fallback::Time));
}

#[tokio::test]
async fn costly_messages_are_rendered_within_the_limits() {
    let wide_table = "|a".repeat(3000) + "|\n" + &"|-".repeat(3000) + "|\n" + &"x\n".repeat(3000);
    let long_table = "|a|b|\n|-|-:|\n".to_owned() + &"| row x | 12345 |\n".repeat(50_000);
    for (message, word, count) in [
        ("*a ".repeat(20_000), "*a", 20_000),
        ("[a](".repeat(5000), "[a](", 5000),
        (wide_table, "x", 3000),
        (long_table, "row x", 50_000),
        (format!("[a]: /{}\n\n{}", "x".repeat(50_000), "[a] ".repeat(10_000)), "a", 10_000),
        (">".repeat(5000), ">", 5000),
        (fence("js", &"a".repeat(200_000)), "a", 200_000),
        ("\n".repeat(100_000) + "x", "x", 1),
        ("$a \\( \\[ $$b ".repeat(40_000), "$a", 40_000),
        ("\\begin{a}\n".repeat(50_000), "begin", 50_000),
        ("'\\* \"\\[ _a ".repeat(60_000), "_a", 60_000),
        ("```a\n".repeat(100_000), "```a", 99_999),
        ("diff -\n--- a\n".repeat(50_000) + "@@ -", "diff -", 50_000),
        ("<br>".repeat(100_000) + "x", "x", 1),
        ("שלום ./a/ ".repeat(60_000), "./a/", 60_000),
        ("[".repeat(200_000), "[", 200_000),
        ("Some *prose* in it.\n".repeat(50_000), "Some prose in it.", 50_000),
        ("字".repeat(1_000_000), "字", 1_000_000),
    ] {
        let rendered = html_within(message.as_str().into(), Reader::Page, UNHURRIED).await;
        let plain = render("plain", message.as_str().into(), UNHURRIED, Some).await.unwrap();
        let plain = String::from_utf8(plain).unwrap();
        let found =
            (text(&rendered.document.html).matches(word).count(), plain.matches(word).count());
        assert_eq!((rendered.fallback, found), (None, (count, count)), "{word}");
    }
}

#[tokio::test]
async fn every_language_and_alias_is_coloured() {
    let mut plain = Vec::new();
    let languages: Vec<_> = LANGUAGES.lines().filter_map(|line| line.split_once(": ")).collect();
    assert!(languages.len() >= 100);
    for group in languages.chunks(20) {
        let named =
            group.iter().flat_map(|(names, code)| names.split(' ').map(move |name| (name, code)));
        let (names, blocks): (Vec<_>, Vec<_>) =
            named.map(|(name, code)| (name, fence(name, &code.replace('⏎', "\n")))).unzip();
        let coloured = coloured(&blocks.concat(), UNHURRIED).await;
        plain.extend(
            names
                .iter()
                .enumerate()
                .filter(|(index, _)| !coloured.contains(index))
                .map(|(_, name)| *name),
        );
    }
    assert_eq!(plain, [""; 0]);
}

#[tokio::test]
async fn tokens_get_their_classes() {
    for (language, code, expected) in [
        (
            "ts",
            "let a: B = f(`${1}`) // <c>",
            "[key let] a: [typ B] = [fun f]([str `]${[num 1]}[str `]) [com // &lt;c&gt;]",
        ),
        ("ts", "x.type = /'/.test(a / b / c)", "x.type = [str /'/].[fun test](a / b / c)"),
        (
            "tsx",
            "<A b={1}>it's</A>; f<T>()",
            "&lt;[tag A] [pro b]={[num 1]}&gt;it's&lt;/[tag A]&gt;; [fun f]&lt;[typ T]&gt;()",
        ),
        ("json", "{\"a\": \"&amp;\u{A0}\"}", "{[pro \"a\"]: [str \"&amp;amp;\u{A0}\"]}"),
        ("diff", "--- a.py\n+++ a.py\n+if 1", "[line add <i>+</i>[key if] [num 1]\n]"),
    ] {
        let spans = &colours_within(&document(&fence(language, code)).await, UNHURRIED).await[0].1;
        let brief =
            spans.replace("<span class=\"", "[").replace("\">", " ").replace("</span>", "]");
        assert_eq!(brief.trim_end(), expected);
    }
}

#[tokio::test]
async fn compact_grammars_colour_much_code() {
    for (language, code, classes) in [
        ("sh", "if ls $a 'b' # c", "key pro str com"),
        ("c", "#include <a>\nint f(1); /* b */", "key str typ fun num com"),
        ("c++", "class A { R\"(\")\"; return; }", "key typ str key"),
        ("c#", "var a = F(@\"\\\", null);", "key fun str num"),
        ("css", ".a { color: rgb(1) }", "tag pro fun num"),
        ("go", "func f() int { `a` }", "key fun typ str"),
        ("html", "<a b='c'><script>let</script>", "tag pro str tag key tag"),
        ("java", "@A void f('a') // b", "met typ fun str com"),
        ("js", "const a = f(/b/)", "key fun str"),
        ("json", "{\"a\": [\"b\", 1]}", "pro str num"),
        ("python", "def f(): '''a''' # b", "key fun str com"),
        ("rs", "fn f(a: &'b u8) { g!('c') }", "key fun key typ fun str"),
        ("sql", "select max(1), 'a' -- b", "key fun num str com"),
        ("toml", "[a]\nb = 'c' # d", "pro pro str com"),
        ("yml", "- a: 'b' # c\n  d: 1", "pro str com pro num"),
    ] {
        let message = fence(language, code) + &fence("text", &"padding ".repeat(500));
        let colours = colours_within(&document(&message).await, UNHURRIED).await;
        let spans = colours[0].1.split("<span class=\"").skip(1);
        let found: Vec<_> = spans.filter_map(|span| span.split('"').next()).collect();
        assert_eq!(found.join(" "), classes, "{language}");
    }
}

#[tokio::test]
async fn only_whole_blocks_in_a_known_language_are_coloured() {
    let huge = fence("c", &"int a;\n".repeat(10_000));
    let blocks = [
        fence("", "1"),
        fence("unheard-of", "1"),
        fence("c", "1"),
        huge,
        "$a$\n".into(),
        fence("c", "2"),
    ];
    assert_eq!(coloured(&blocks.concat(), UNHURRIED).await, [1, 3]);
}

#[tokio::test]
async fn a_formula_is_typeset_or_stays_as_typed() {
    let html = document(r"$x^2$ $\phantom{a}_b$ \[\frac{1}{2}\] $\frac{a_1}{b_1$").await.html;
    assert_eq!(html.matches("<math").count(), 2);
    assert_eq!(text(&html).trim_end(), r"x2 $\phantom{a}_b$ 12 $\frac{a_1}{b_1$");
}

#[tokio::test]
async fn formulas_past_the_budget_stay_as_typed() {
    let html = document(&"$\\frac{a}{b}$ ".repeat(60_000)).await.html;
    let typeset = html.matches("<math").count();
    assert!(typeset > 5000, "{typeset}");
    assert_eq!(typeset + text(&html).matches("$\\frac{a}{b}$").count(), 60_000);
}

/// Holds a turn in `lane` until the sender is dropped.
async fn occupy(lane: Lane) -> std::sync::mpsc::Sender<()> {
    let ((started, has_started), (release, released)) =
        (tokio::sync::oneshot::channel(), std::sync::mpsc::channel());
    tokio::spawn(guest::run(&MATHS, lane, UNHURRIED, move |_| {
        started.send(()).unwrap();
        Ok(released.recv())
    }));
    has_started.await.unwrap();
    release
}

#[tokio::test]
async fn waiting_for_a_turn_counts_and_only_its_own_lane_is_held_up() {
    let long = "A *long* message.\n\n".repeat(10_000);
    let first = occupy(Lane::Long).await;
    assert!(document(&long).await.html.contains("<em>"));
    let _both = (first, occupy(Lane::Long).await);
    check_fallback(&long, Limits { time: Duration::from_millis(50), ..LIMITS }, Fallback::Time)
        .await;
    assert!(document("A *short* one").await.html.contains("<em>"));
}

#[tokio::test]
async fn the_promised_amount_of_code_is_coloured() {
    let block = |language, line: &str, length| fence(language, &line.repeat(length / line.len()));
    let message = block("js", "f(a,[1,'b']);", 20_000)
        + &block("cpp", "f(1);\n", 20_000)
        + &block("ts", "1\n", 20_000);
    assert_eq!(coloured(&message, UNHURRIED).await, [0, 1, 2]);
}

#[tokio::test]
async fn a_slow_block_costs_only_its_own_colour() {
    let good = fence("rust", &format!("let a = \"{}\";", "b".repeat(7000)));
    assert_eq!(coloured(&(slow_block() + &good), UNHURRIED).await, [1]);
    let message = slow_block().repeat(25) + &good + &fence("coffee", "1 # one");
    assert_eq!(coloured(&message, LIMITS).await, [25, 26]);
}

#[tokio::test]
async fn grammars_that_fill_the_memory_make_way_for_the_next() {
    let blocks = ["js", "cpp", "py", "swift", "cs", "rb", "scala", "php"]
        .map(|language| fence(language, "x = f(1)"));
    let limits = Limits { memory: 8 << 20, ..UNHURRIED };
    assert_eq!(coloured(&blocks.concat(), limits).await.len(), blocks.len());
}
