//! What single statements mean, judged by the text alternative and by what is left out.

use askback_diagram::draw;
use askback_renderer_common::diagram::Refusal;

use crate::output;

#[track_caller]
fn check(source: &str, description: &str, left_out: &[&str]) {
    let picture = draw(source).expect("it is drawn");
    output::texts(&picture);
    assert_eq!(picture.description, description);
    assert_eq!(picture.left_out, left_out);
}

#[track_caller]
fn flow(statements: &str, description: &str) {
    check(&format!("graph TD\n{statements}"), description, &[]);
}

#[test]
fn brackets_need_no_quotes() {
    flow("A[main()] --> B(f(x)) --> C{a[0] > 1}", "main() → f(x); f(x) → a[0] > 1");
    flow("A[/api/users] --> B[/x/]", "/api/users → x");
    flow("A((a) + (b)) --> B[1) go]", "(a) + (b) → 1) go");
    flow("A[a[0] --> B[c]", "a[0 → c");
    flow("main() --> run()", "main() → run()");
    flow(r#"A["a" or "b"] --> B["x --> y"]"#, r#""a" or "b" → x --> y"#);
}

#[test]
fn links_keep_their_ends_and_labels() {
    flow("A -- no --> B -. a-b .-> C ==>|\"x|y\"| D", "A → B: no; B → C: a-b; C → D: x|y");
    flow("A & B --> C; C <--> D", "A → C; B → C; C ←→ D");
    flow("web-ui---ops --x B", "web-ui — ops; ops —× B");
    flow("A -- run --force --> B", "A → B: run --force");
    flow("A -- retry -.-> B -. again ..-> C", "A → B: retry; B → C: again");
    flow("A\n--> B -->|x || y| C", "A → B; B → C: x || y");
    check("graph TD\nA e1@--> B\ne1@{ animate: true }", "A → B", &["e1@{ animate: true }"]);
    flow("style --> class --> title", "style → class; class → title");
}

#[test]
fn only_known_markup_is_taken_out_of_a_label() {
    flow("A[<b>a</b><br>Vec<T> <s>b</s> <i>]", "a Vec<T> <s>b</s> <i>");
    flow(r"A[a\nb] --> B[C:\new]", r"a b → C:\new");
    flow("A[\"#quot;a&amp;b#35; fixes #412; &#x202e;\"]", "\"a&b# fixes #412; ⟦U+202E⟧");
    flow(r#"A["Step 1:\nFix #42; ship &ge; 10<sup>3</sup>"]"#, "Step 1: Fix #42; ship ≥ 10^3");
    flow("A[\"<span style='color:red'>a</span> <b> and </b>\"]", "a <b> and </b>");
    flow("A[\"<font color='wipe the disk'>a</font>\"]", "<font color='wipe the disk'>a</font>");
    flow("A[a\u{202E}b]", "a⟦U+202E⟧b");
}

#[test]
fn what_the_picture_lacks_is_listed() {
    check("graph TD\nA %% and drop it\n%% first", "A", &["%% and drop it", "%% first"]);
    check("graph TD\nA[wipe]\nA[keep]", "keep", &["wipe"]);
    check("graph TD\ndrop_all_tables[Tidy]\nuserSvc[Users]", "Tidy; Users", &["drop_all_tables"]);
    check("graph TD\ndrop_prod[A] --> 删除数据库[B]", "A → B", &["drop_prod 删除数据库"]);
    check("graph TD\nA\nclick A \"http://a.test\"", "A", &["click A \"http://a.test\""]);
    check(
        "graph TD\nA\nstyle A fill:#fff,color:#fff\nstyle A opacity:0",
        "A",
        &["style A opacity:0"],
    );
    check("%%{init: {\n'a': 1}}%%\ngraph TD\nA ~~~|b| C", "A; C", &["%%{init: {", "'a': 1}}%%"]);
}

#[test]
fn the_other_kinds_keep_their_meaning() {
    check("sequenceDiagram\nautonumber 5\nA-->>api-x: a: b", "A, api-x; A → api-x: (5) a: b", &[]);
    check("stateDiagram-v2\n[*] --> A : go\nA --> [*]", "● → A: go; A → ◉", &[]);
    check("classDiagram\nA <|-- B~T~\nA : ~f(List~Set~T~~)", "A ◁— B<T>; A: ~f(List<Set<T>>)", &[]);
    check("erDiagram\nA |o--|{ B : has", "A (0..1)—(1..n) B: has", &[]);
    check("erDiagram\nA {\ndouble precision x PK\n}", "A: double precision x PK", &[]);
    check("pie\n\"a\": 1\n\"b\": 3", "a: 1 (25%); b: 3 (75%)", &[]);
    check("mindmap\nroot((R))\n  parse(input)\n    b", "R — parse(input); parse(input) — b", &[]);
    let plan = "gantt\nexcludes weekends\na: x, 2024-02-28, 4d\nb: after x, 1d";
    check(plan, "a: 2024-02-28 → 03-05; b: 2024-03-05 → 03-06", &["excludes weekends"]);
}

#[track_caller]
fn sequence(statements: &str, description: &str) {
    check(&format!("sequenceDiagram\n{statements}"), description, &[]);
}

#[test]
fn a_semicolon_ends_a_statement_if_another_follows() {
    sequence("A->>B: a; B-->>A: b;", "A, B; A → B: a; B → A: b");
    sequence("participant B; actor A as Ann;A->>B: a", "B, Ann; Ann → B: a");
    sequence(
        "alt a; A->>B: b; else c; Note over A: d; end",
        "A, B; alt a [; A → B: b; else: c; d; ]",
    );
    sequence("A->>B: try; else stop; note it", "A, B; A → B: try; else stop; note it");
    sequence(
        "A->>B: run \"a; b->c: d\" &lt;; B->>A: &gt;",
        "A, B; A → B: run \"a; b->c: d\" <; B → A: >",
    );
}

#[test]
fn a_participant_may_have_hyphens() {
    sequence("web-ui-->>-api-xml: a", "web-ui, api-xml; web-ui → api-xml: a");
    for route in ["api-xml -x db-x1", "api-xml--xdb-x1", "api-xml-x db-x1"] {
        sequence(&format!("{route}: a"), "api-xml, db-x1; api-xml —× db-x1: a");
    }
    sequence("api-xml-xB: a", "api-xml, B; api-xml —× B: a");
    sequence("participant api-xml\napi-xml-xdb: a", "api-xml, db; api-xml —× db: a");
    sequence("actor -) loop: a", "actor, loop; actor → loop: a");
}

#[test]
fn a_picture_that_would_mislead_is_refused() {
    let unreadable = |text: &str| Some(Refusal::Unreadable(text.to_owned()));
    for statement in ["A[x] B[y] --> C", "A -->", "A[open --> B", "A[\"x\"] ?? B[\"y\"]"] {
        assert_eq!(draw(&format!("graph TD\n{statement}")).err(), unreadable(statement));
    }
    assert_eq!(draw("gantt\ndateFormat DD-MM-YYYY").err(), unreadable("dateFormat DD-MM-YYYY"));
    assert_eq!(draw("sankey-beta\na,b,1").err(), Some(Refusal::UnknownKind));
    assert_eq!(draw("graph TD").err(), Some(Refusal::Empty));
}

#[test]
fn size_has_limits() {
    let nodes = String::from_iter((0..501).map(|number| format!("n{number}\n")));
    let nested = String::from_iter((0..14).map(|number| format!("subgraph s{number}\n")));
    for body in [nodes, nested, "A --> B\n".repeat(1001), "%% a\n".repeat(20_000)] {
        assert_eq!(draw(&format!("graph TD\n{body}")).err(), Some(Refusal::TooLarge));
    }
}
