//! The rules against their cases, and the properties that hold for any text.

mod bytes;
mod case;
mod floods;
mod generated;
mod properties;

use std::ops::Range;

use askback_redact::{Class, find, redact};
use fastrand::Rng;

pub const SECRETS: &str = include_str!("cases/secrets.txt");
pub const HARMLESS: &str = include_str!("cases/harmless.txt");

/// Generated characters now and then spell a word or a reference, so one draw in ten may go wrong.
fn failures<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<String> {
    const DRAWS: usize = 40;
    let failure = |line: &str| {
        let mut random = Rng::with_seed(line.len() as u64);
        let wrong: Vec<String> = (0..DRAWS)
            .map(|_| case::expand(line, &mut random))
            .map(|case| (redact(&case.text, &[]), case.masked))
            .filter_map(|(masked, expected)| (masked != expected).then_some(masked))
            .collect();
        (wrong.len() > DRAWS / 10)
            .then(|| format!("{line}\n    {} times: {:?}", wrong.len(), wrong[0]))
    };
    lines.filter_map(failure).collect()
}

fn check<'a>(lines: impl Iterator<Item = &'a str>) {
    let failures = failures(lines);
    assert!(failures.is_empty(), "{} cases:\n{}", failures.len(), failures.join("\n"));
}

#[test]
fn secrets_are_masked_and_their_labels_kept() {
    check(case::lines(SECRETS));
}

#[test]
fn ordinary_text_is_left_alone() {
    check(case::lines(HARMLESS));
}

#[test]
fn windows_line_ends_change_nothing() {
    let lines = case::lines(SECRETS).chain(case::lines(HARMLESS)).filter(|line| line.contains('⏎'));
    let lines: Vec<String> = lines.map(|line| line.replace('⏎', "\r⏎")).collect();
    check(lines.iter().map(String::as_str));
}

#[test]
fn every_row_of_the_table_is_found_wherever_it_stands() {
    let mut lines = Vec::new();
    for row in case::lines(include_str!("../../src/rules/tokens.txt")).filter(|row| *row != "#") {
        let columns: Vec<&str> = row.split_whitespace().collect();
        let piece = |piece: &&str| match piece.split_once('{') {
            Some((alphabet, lengths)) => {
                let least: usize = lengths.split([',', '}']).next().unwrap().parse().unwrap();
                format!("«{alphabet} {}»", least + if lengths.ends_with(",}") { 8 } else { 0 })
            }
            None => (*piece).to_owned(),
        };
        let body: String = columns[2..].iter().map(piece).collect();
        for prefix in columns[1].split('|').map(|prefix| if prefix == "-" { "" } else { prefix }) {
            for place in ["¤", "Try ¤. Then", "用¤调用", "{\"a\":\"b\\n¤\"}"] {
                lines.push(place.replace('¤', &format!("⟦{prefix}{body}⟧")));
            }
        }
    }
    assert!(lines.len() > 4 * 250);
    check(lines.iter().map(String::as_str));
}

#[test]
fn findings_name_their_kind_and_class() {
    let line = "GITHUB_TOKEN=ghp_«alnum 36» password: hunter2 for ann@example.org";
    let found = find(&case::expand(line, &mut Rng::with_seed(1)).text);
    let kinds: Vec<_> = found.iter().map(|finding| (finding.kind, finding.class)).collect();
    let credential = |kind| (kind, Class::Credential);
    assert_eq!(
        kinds,
        [credential("github-token"), credential("password"), ("email", Class::Personal)]
    );
}

#[test]
fn a_known_key_is_masked_in_any_shape_and_spelling() {
    for (key, text, expected) in [
        ("studio-77", "usestudio-77!", "use[REDACTED]!"),
        ("purple-monkey", "purple-monkey", "[REDACTED]"),
        ("a b/c\"", "a b/c\" a b\\/c\\\" a%20b%2Fc%22", "[REDACTED] [REDACTED] [REDACTED]"),
        ("a1b2", "a1b2, fa1b2c", "[REDACTED], fa1b2c"),
        ("", "text", "text"),
    ] {
        assert_eq!(redact(text, &[key]), expected);
    }
}

#[test]
fn a_dummy_key_is_no_secret() {
    for key in [
        "ollama",
        "lm-studio",
        "none",
        "EMPTY",
        "not",
        "x",
        "1",
        "1234",
        "vllm",
        "not-needed",
        "sk-no-key-required",
        "your-api-key-goes-here",
        "anything",
        "REDACTED",
        "随便填",
    ] {
        let text = format!("run {key} pull");
        assert_eq!(redact(&text, &[key]), text);
    }
}

/// With `--nocapture` it prints its figures and each miss.
#[test]
fn cases_written_after_the_rules_mostly_pass() {
    let mut random = Rng::with_seed(1);
    let (mut secrets, mut masked, mut harmless, mut damaged) = (0, 0, 0, 0);
    for line in case::lines(include_str!("cases/held-out.txt")) {
        let (mut missed, mut changed) = (0, 0);
        for case in (0..100).map(|_| case::expand(line, &mut random)) {
            let found = find(&case.text);
            let is_masked = |at| found.iter().any(|finding| finding.range.contains(&at));
            let whole =
                case.secrets.iter().filter(|range| Range::clone(range).all(is_masked)).count();
            (secrets, masked) = (secrets + case.secrets.len(), masked + whole);
            missed += case.secrets.len() - whole;
            harmless += usize::from(case.secrets.is_empty());
            changed += usize::from(case.secrets.is_empty() && !found.is_empty());
        }
        damaged += changed;
        if missed + changed > 0 {
            eprintln!("{missed:3} missed, {changed:3} damaged: {line}");
        }
    }
    eprintln!("{masked} of {secrets} secrets masked whole, {damaged} of {harmless} texts damaged");
    assert!(masked * 100 >= secrets * 99 && damaged == 0);
}
