//! What holds for any text, checked on seeded splices of the cases.

use askback_redact::{Finding, find, mask, redact};
use fastrand::Rng;

use crate::{HARMLESS, SECRETS, case};

#[test]
fn findings_are_in_order_and_masking_twice_changes_nothing() {
    let lines: Vec<&str> = case::lines(SECRETS).chain(case::lines(HARMLESS)).collect();
    let joints = [
        "",
        "",
        " ",
        "\n",
        "\r\n",
        "\"",
        "'",
        "\\",
        "=",
        ":",
        "@",
        "é",
        "密码",
        "😀",
        "[REDACTED]",
    ];
    let strays: Vec<char> =
        "é中“”：😀\u{a0}\u{200e}\u{2028}\0\n\\\"'`%()[]<>,.-/ 1".chars().collect();
    let mut random = Rng::with_seed(7);
    for _ in 0..15_000 {
        let mut text = String::new();
        for _ in 0..random.usize(1..8) {
            let whole = case::expand(lines[random.usize(..lines.len())], &mut random).text;
            let mut cut = |or| {
                if random.bool() {
                    or
                } else {
                    whole.floor_char_boundary(random.usize(..=whole.len()))
                }
            };
            let (one, other) = (cut(0), cut(whole.len()));
            text += &whole[one.min(other)..one.max(other)];
            text += joints[random.usize(..joints.len())];
        }
        // Any sign or wide character may stand where a reader expects something else.
        for _ in 0..random.usize(..4) {
            let at = text.floor_char_boundary(random.usize(..=text.len()));
            text.insert(at, random.choice(strays.iter().copied()).unwrap());
        }
        let found = find(&text);
        assert!(found.iter().all(|finding| !finding.range.is_empty()), "{text:?}");
        assert!(found.windows(2).all(|pair| pair[0].range.end <= pair[1].range.start), "{text:?}");
        let masked = mask(&text, &found);
        assert_eq!(redact(&masked, &[]), masked, "{text:?}");
    }
}

#[test]
fn a_mark_with_no_width_hides_no_secret() {
    let mut random = Rng::with_seed(3);
    for line in case::lines(SECRETS) {
        let case = case::expand(line, &mut random);
        let mark =
            random.choice(['\u{200b}', '\u{200f}', '\u{202a}', '\u{2066}', '\u{feff}']).unwrap();
        for secret in &case.secrets {
            let middle = case.text.floor_char_boundary(random.usize(secret.clone()));
            let at = random.choice([secret.start, middle, secret.end]).unwrap();
            let mut text = case.text.clone();
            text.insert(at, mark);
            let start = secret.start + if at == secret.start { 3 } else { 0 };
            let end = secret.end + if at == secret.end { 0 } else { 3 };
            let is_covered = |it: &Finding| it.range.start <= start && end <= it.range.end;
            assert!(find(&text).iter().any(is_covered), "{text:?}");
        }
    }
    let parted = case::expand("use\u{2069}\u{200b}⟦AKIA«upper 16»⟧\u{200b}now", &mut random);
    assert!(!redact(&parted.text, &[]).contains("AKIA"));
}

/// The known key hides a token, and that token's length hides the next line from the label.
#[test]
fn what_an_uncovered_secret_uncovers_is_masked_too() {
    let line = "password then ⟦wombat7⟧⟦ghp_«lower 900»⟧⏎⟦«alnum 40»⟧";
    let case = case::expand(line, &mut Rng::with_seed(1));
    assert_eq!(redact(&case.text, &["wombat7"]), case.masked);
}

/// Each looks like the name of a field, which would hide the next until it is masked itself.
#[test]
fn a_chain_of_secrets_does_not_swallow_the_text_after_it() {
    let secret = case::generate("alnum", 23, &mut Rng::with_seed(1));
    let text = format!("token: {}\nThe end.", format!("{secret}token: ").repeat(30));
    assert_eq!(redact(&text, &[]), format!("token: {}\nThe end.", "[REDACTED] ".repeat(30)));
}
