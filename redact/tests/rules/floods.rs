//! Texts that repeat one unit, which cost the most to read.

use askback_redact::redact;

use crate::case;

/// In the notation of the cases, with `¦` between them.
const EMPTY: &str = "a¦a-¦1¦1 ¦+1¦@¦a@¦%40¦://¦://a:¦://hooks.slack.com/¦sk-¦eyJ¦eyJaaaaaaaaaaaa-¦AKIA¦\
    key,¦key=¦key ¦key1,¦key.¦sk:¦pw a ¦pw:abc:¦pw:abc.¦auth(¦password is ¦password⏎¦密码¦密码 ¦\
    cookie=a=¦cookie:a=¦token,key⏎¦mysql ¦login(¦BEGIN private key-¦-----BEGIN PRIVATE KEY-----¦\
    kind: Secret⏎¦\"kty\"¦\"result\":¦␛[0m¦\u{200b}¦a\u{feff}⏎";
/// These have values, which are judged, and read a second time if they are masked.
const WITH_VALUES: &str = "pwd=a1b2 ¦pwd=abc&¦pw for ¦key,abc⏎¦password=\"¦password=“¦cookie: a=b; ¦\
    a,password⏎\"¦a@b.co ¦aZ3$kQ9!xW7@ ¦token: IGHY7zNtsFKI8kN9TJwy63P3¦pw: gz1YFodkX3¦\
    pw:abc:abc:abc:abc:abc:¦a,pwd⏎\"a\",\"b1c\"⏎.⏎¦(pwd)values('a1b'),";
/// The worst that a search by mutation found. Each value runs on into the labels after it.
const SLOWEST: &str = "是pw:pw:Z.pwd,_O;Kpwd=*Jc⏎¦t;key,bpwd(\"a1/\"pw:T=¦pwd PW:2D1pw:9,";

fn flood(unit: &str, bytes: usize) -> String {
    let unit = case::expand(unit, &mut fastrand::Rng::with_seed(1)).text;
    unit.repeat(bytes / unit.len())
}

#[test]
fn a_secret_after_a_flood_is_found() {
    for unit in [EMPTY, WITH_VALUES, SLOWEST].iter().flat_map(|units| units.split('¦')) {
        let text = flood(unit, 100_000) + "\n\n.\npassword=hunter2";
        assert!(redact(&text, &[]).ends_with("\npassword=[REDACTED]"), "{unit}");
    }
}

#[test]
fn a_secret_inside_a_list_of_labels_is_found() {
    for list in ["key,", "pw:abc:", "token ", "password\n", "API_KEY=\n"].map(|it| it.repeat(100)) {
        for value in ["hunter2", "secret77", "pass4word"] {
            let text = format!("{list} password={value}\n{list}");
            assert!(redact(&text, &[]).contains(" password=[REDACTED]\n"), "{text}");
        }
    }
}

#[test]
fn values_that_are_labels_are_masked_however_many_there_are() {
    let masked = redact(&"DB_PASSWORD=secret\n".repeat(100), &[]);
    assert_eq!(masked, "DB_PASSWORD=[REDACTED]\n".repeat(100));
}

#[test]
fn a_long_list_is_masked_to_its_end_even_inside_another() {
    let items = |item: &str| [item; 300].join(", ");
    let inner = format!(r#"password: ["{{'pwd': [{}]}}", "x"]"#, items("'hunter22'"));
    for text in [
        format!("password: [{}]", items("'hunter22'")),
        format!("INSERT INTO t (id, pwd, secret) VALUES {}", items("(1, 'hunter22', 'hunter22')")),
        format!("Cookie: {}", "id=hunter22Zq8Xv3Kj7Wm; ".repeat(300)),
        inner,
    ] {
        assert!(!redact(&text, &[]).contains("hunter22"), "{text}");
    }
}

/// The thread's own processor time, which other programs don't add to, as a multiple of what the
/// harmless cases take, so that the machine's speed cancels out. `--nocapture` prints each figure.
#[cfg(unix)]
#[test]
fn a_flood_costs_a_bounded_multiple_of_ordinary_text() {
    let ordinary = Vec::from_iter(case::lines(crate::HARMLESS)).join("⏎");
    let ordinary = flood(&ordinary, 100_000);
    // Each row's open quote runs on into the tables after it.
    let open_quotes = "<,-a<⏎a\",\"pwd⏎ree";
    for (units, most) in [(EMPTY, 1.5), (WITH_VALUES, 4.5), (open_quotes, 4.5), (SLOWEST, 18.0)] {
        for unit in units.split('¦') {
            let text = flood(unit, 200_000);
            // The least of a few, since a busy machine also slows a thread's own work.
            let (mut cost, mut usual) = (f64::MAX, f64::MAX);
            for _ in 0..3 {
                cost = cost.min(seconds_a_megabyte(&text));
                usual = usual.min(seconds_a_megabyte(&ordinary));
            }
            eprintln!("{cost:.3} s/MB, {:4.1} times the usual: {unit}", cost / usual);
            assert!(cost <= most * usual, "{unit}");
        }
    }
}

#[cfg(unix)]
fn seconds_a_megabyte(text: &str) -> f64 {
    use rustix::time::{ClockId, clock_gettime};
    let started = clock_gettime(ClockId::ThreadCPUTime);
    std::hint::black_box(askback_redact::find(text));
    let taken = clock_gettime(ClockId::ThreadCPUTime) - started;
    (taken.tv_sec as f64 * 1e6 + taken.tv_nsec as f64 / 1e3) / text.len() as f64
}
