//! The numbers of a draft, which an edit may write in another way but not change.

use std::collections::{HashMap, HashSet};

use super::Damage;
use super::literals::Kind;
use crate::cleaner::stand_ins::{BLOCK, PRIVATE};

/// The words for each number, from 0.
const SPELLED: [&str; 13] = [
    "zero 零",
    "one once first single 一",
    "two twice second both 二 两",
    "three third 三",
    "four fourth 四",
    "five fifth 五",
    "six sixth 六",
    "seven 七",
    "eight 八",
    "nine 九",
    "ten 十",
    "eleven 十一",
    "twelve dozen 十二",
];
const LARGER: &str = "fifteen twenty thirty forty fifty sixty ninety hundred thousand million half \
    百 千 万 半";

/// Each is the ways to write one unit.
const UNITS: [&str; 12] = [
    "ms millisecond milliseconds 毫秒",
    "s sec secs second seconds 秒",
    "min mins minute minutes 分钟",
    "h hr hrs hour hours 小时 个小时",
    "day days 天",
    "week weeks 周",
    "month months 个月",
    "year years 年",
    "kb kib kilobytes",
    "mb mib megabytes",
    "gb gib gigabytes",
    "% percent",
];

struct Number {
    /// With its sign, and without separators of thousands.
    value: String,
    unit: Option<&'static str>,
    /// It numbers an item of a list, so an edit may add or drop it.
    is_marker: bool,
}

pub fn damage(draft: &str, edit: &str) -> Vec<Damage> {
    let (before, after) = (numbers(draft), numbers(edit));
    let (had, has) = (counts(&before), counts(&after));
    let (spelled_before, spelled_after) = (spelled(draft), spelled(edit));
    let mut found = Vec::new();
    let mut is_any_rarer = false;
    for Number { value, .. } in before.iter().filter(|number| !number.is_marker) {
        let is_spelled = spelled_after.contains(value);
        is_any_rarer |= has.get(&**value) < had.get(&**value) && !is_spelled;
        if !has.contains_key(&**value) && !is_spelled {
            found.push(Damage::Lost(Kind::Number, value.clone()));
        }
    }

    // "Twenty five" may become 25, as long as that takes no other number's place.
    let may_add = !spelled_before.is_empty() && !is_any_rarer;
    let measures: HashSet<_> =
        before.iter().filter_map(|it| Some((&*it.value, it.unit?))).collect();
    for Number { value, unit, .. } in after.iter().filter(|number| !number.is_marker) {
        let had_unit = |unit: &str| measures.contains(&(&**value, unit));
        if !had.contains_key(&**value) && !spelled_before.contains(value) && !may_add {
            found.push(Damage::Added(Kind::Number, value.clone()));
        } else if unit.is_some_and(|unit| !had_unit(unit)) && UNITS.into_iter().any(had_unit) {
            found.push(Damage::Lost(Kind::Number, value.clone()));
        }
    }
    found
}

fn counts(numbers: &[Number]) -> HashMap<&str, usize> {
    let mut counts = HashMap::new();
    for number in numbers.iter().filter(|number| !number.is_marker) {
        *counts.entry(&*number.value).or_default() += 1;
    }
    counts
}

fn numbers(text: &str) -> Vec<Number> {
    let (mut found, mut at, mut next_marker) = (Vec::new(), 0, 1);
    while let Some(offset) = text[at..].find(|c: char| c.is_ascii_digit()) {
        let start = at + offset;
        at = start + length(&text.as_bytes()[start..]);
        let (before, digits, after) = (&text[..start], &text[start..at], &text[at..]);
        if before.ends_with(PRIVATE) || before.ends_with(BLOCK) {
            continue;
        }
        let lead = before.trim_end_matches([' ', '\t']);
        let starts_line = lead.is_empty() || lead.ends_with('\n');
        let is_closed = after.starts_with([')', '）', '、']);
        let is_marker = match digits.parse::<u8>() {
            Ok(place) if is_closed || after.starts_with(". ") => {
                let is_next = place == next_marker || place == 1;
                let has_second = || after.bytes().take(400).any(|byte| byte == b'2');
                let is_marker =
                    (starts_line && place < 100) || (is_next && (place > 1 || has_second()));
                if is_marker {
                    next_marker = place.saturating_add(1);
                }
                is_marker
            }
            _ => false,
        };
        let is_negative =
            before.strip_suffix('-').is_some_and(|it| it.ends_with([' ', '=', '(', '`']));
        let value = [if is_negative { "-" } else { "" }, &digits.replace(',', "")].concat();
        found.push(Number { value, unit: unit(after), is_marker });
    }
    found
}

/// Of the number that `bytes` start with, such as `1,000.5` or `1.2.3`.
fn length(bytes: &[u8]) -> usize {
    let digits = |from: usize| bytes[from..].iter().take_while(|b| b.is_ascii_digit()).count();
    let mut end = digits(0);
    // "80,443" and "401,403" are more often two numbers than one.
    let lead = end;
    let is_thousands = |from: usize| {
        lead <= 3
            && digits(from) == 3
            && (lead == 1 || bytes[from] == b'0' || bytes[from + 2] == b'0')
    };
    loop {
        match bytes.get(end) {
            Some(b'.') if digits(end + 1) > 0 => end += 1 + digits(end + 1),
            Some(b',') if is_thousands(end + 1) => end += 4,
            _ => return end,
        }
    }
}

fn unit(after: &str) -> Option<&'static str> {
    let after = after.strip_prefix([' ', '-']).unwrap_or(after);
    let letters = after.bytes().take(16).take_while(u8::is_ascii_alphabetic).count();
    let is_written = |word: &str| match letters {
        0 => after.starts_with(word),
        _ => after[..letters].eq_ignore_ascii_case(word),
    };
    UNITS.into_iter().find(|unit| unit.split(' ').any(is_written))
}

/// The small numbers that `text` has in words, and "larger" if it has any other.
fn spelled(text: &str) -> HashSet<String> {
    let text = text.to_lowercase();
    let words: HashSet<&str> = text.split(|c: char| !c.is_ascii_alphabetic()).collect();
    let has = |word: &str| if word.is_ascii() { words.contains(word) } else { text.contains(word) };
    let small = SPELLED.iter().enumerate().filter(|(_, words)| words.split(' ').any(has));
    let larger = LARGER.split(' ').any(has).then(|| "larger".to_owned());
    small.map(|(number, _)| number.to_string()).chain(larger).collect()
}
