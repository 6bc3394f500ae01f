//! Personal numbers that are known by their layout and checksum: phones, cards, accounts and ids.

use std::ops::Range;
use std::sync::LazyLock;

use crate::Finding;
use crate::rules::QUANTITIES;
use crate::runs::{self, BLOCK};
use crate::sets::{Alphabet, Marks};
use crate::text::*;

/// Every number has this many in the 32 bytes from its first.
const FEWEST_DIGITS: u32 = 8;

type Check = fn(&[u8]) -> bool;

/// A kind, its layouts, and the check of its characters without the separators. In a layout `#` is
/// a digit, `X` a digit or a capital, and `_` a space or a dash.
const NUMBERS: &[(&str, &[&str], Check)] = &[
    ("national-id", &["#################X", "######_########_###X"], is_chinese_id),
    ("card", &["####_####_####_####_###", "####_####_####_####", "####_######_#####"], is_card),
    ("card", &["####_######_####", "####_####_####_###", "###################"], is_card),
    ("card", &["################", "###############", "##############"], is_card),
    ("national-id", &["###-##-####"], is_social_security),
    ("national-id", &["###.###.###-##"], is_brazilian_id),
    ("national-id", &["########X"], is_spanish_id),
    ("phone", &["###########", "###_####_####"], is_chinese_mobile),
    ("phone", &["(###) ###_####", "(###)###-####", "###-###-####", "###.###.####"], is_american),
    ("phone", &["### ### ####"], |n| is_american(n) && n[3] >= b'2' && !n.ends_with(b"00")),
    ("phone", &["#-###-###-####", "# (###) ###-####"], |n| n[0] == b'1' && is_american(&n[1..])),
    ("phone", &["###-########", "####-########", "####-#######", "###-####-####"], has_trunk),
    ("phone", &["### #### ####", "##### ######", "#### ### ####"], has_trunk),
];

struct Layout {
    kind: &'static str,
    pattern: &'static str,
    check: Check,
    /// A bit for each place that has to be a digit.
    digits: u32,
    /// A bit for each place that must not be one, the place after the number among them.
    others: u32,
}

static LAYOUTS: LazyLock<Vec<Layout>> = LazyLock::new(|| {
    let mut layouts = Vec::new();
    for &(kind, patterns, check) in NUMBERS {
        for pattern in patterns {
            let (mut digits, mut others) = (0, 1 << pattern.len());
            for (place, wanted) in pattern.bytes().enumerate() {
                match wanted {
                    b'#' => digits |= 1 << place,
                    b'X' => {}
                    _ => others |= 1 << place,
                }
            }
            layouts.push(Layout { kind, pattern, check, digits, others });
        }
    }
    layouts
});

/// The countries that use an IBAN, by its length.
const IBAN_LENGTHS: &[(usize, &str)] = &[
    (15, "NO"),
    (16, "BE"),
    (18, "DK FI FO GL NL"),
    (19, "MK SI"),
    (20, "AT BA EE KZ LT LU XK"),
    (21, "CH HR LI LV"),
    (22, "BG BH CR DE GB GE IE ME RS VA"),
    (23, "AE GI IL IQ"),
    (24, "AD CZ ES MD PK RO SA SE SK TN VG"),
    (25, "PT"),
    (26, "IS TR"),
    (27, "FR GR IT MC MR SM"),
    (28, "AL AZ BY CY DO GT HU LB PL SV"),
    (29, "BR EG PS QA UA"),
    (30, "JO KW MU"),
    (31, "MT SC"),
    (32, "LC"),
];

pub fn find(text: &str, found: &mut Vec<Finding>) {
    let blocks = runs::bits(text.as_bytes(), &[b'0'..=b'9']);
    let (mut done, mut previous) = (0, 0);
    for (index, &[digits, next]) in blocks.array_windows().enumerate() {
        let after_digits = digits << 1 | previous >> (BLOCK - 1);
        for place in runs::places(digits & !after_digits) {
            let at = index * BLOCK + place;
            let near = ((u128::from(next) << BLOCK | u128::from(digits)) >> place) as u32;
            if near.count_ones() >= FEWEST_DIGITS
                && at >= done
                && let Some(number) = number_at(text, at, near, done)
            {
                done = number.range.end;
                found.push(number);
            }
        }
        previous = digits;
    }
}

/// `near` has a bit for each digit from `at` on. The last number that was found ends at `done`.
fn number_at(text: &str, at: usize, near: u32, done: usize) -> Option<Finding> {
    let is_labelled_iban = || word_before(&text[..at - 2]).eq_ignore_ascii_case("iban");
    let start = match text.as_bytes()[..at] {
        [.., b'+'] => return international(text, at - 1),
        [.., b'A'..=b'Z', b'A'..=b'Z'] => return iban(text, at - 2),
        [.., b' ' | b'"' | b'=', b'a'..=b'z', b'a'..=b'z'] if is_labelled_iban() => {
            return iban(text, at - 2);
        }
        _ if !starts_word(text, at) => return None,
        [.., b'('] if text.as_bytes().get(at + 3) == Some(&b')') => at - 1,
        _ => at,
    };
    let near = near << (at - start);
    for layout in LAYOUTS.iter() {
        let range = start..start + layout.pattern.len();
        if near & (layout.digits | layout.others) != layout.digits
            || !fits(&text.as_bytes()[start..], layout.pattern)
            || !stands_alone(text, range.clone(), done)
            || !(layout.check)(&compact(&text[range.clone()]))
        {
            continue;
        }
        let is_unchecked = layout.kind == "phone" && is_digits(&text[range.clone()]);
        if layout.kind == "national-id" || !is_quantity(text, start, is_unchecked) {
            return Some(Finding::personal(layout.kind, range));
        }
    }
    None
}

fn fits(bytes: &[u8], layout: &str) -> bool {
    bytes.len() >= layout.len()
        && layout.bytes().zip(bytes).all(|(wanted, byte)| match wanted {
            b'#' => byte.is_ascii_digit(),
            b'X' => byte.is_ascii_digit() || byte.is_ascii_uppercase() || *byte == b'x',
            b'_' => b" -".contains(byte),
            _ => wanted == *byte,
        })
}

fn compact(number: &str) -> Vec<u8> {
    let mut characters = number.as_bytes().to_ascii_uppercase();
    characters.retain(u8::is_ascii_alphanumeric);
    characters
}

/// Whether the number is not a piece of a decimal, a path, a name or a row of numbers.
fn stands_alone(text: &str, range: Range<usize>, done: usize) -> bool {
    let bytes = text.as_bytes();
    let is_spaced = text[range.clone()].contains(' ');
    let is_listed = || {
        let previous = behind(text, range.start, 24).trim_end().strip_suffix(',');
        (range.len() == 11 || (14..=16).contains(&range.len()))
            && previous.is_some_and(|item| item.ends_with(char::is_numeric))
    };
    let joined_before = match bytes[..range.start] {
        _ if done > 0 && range.start <= done + 2 => false,
        [.., b' '] if is_listed() => true,
        [.., b'_' | b'#'] => true,
        [.., before, b'.'] => before.is_ascii() && !before.is_ascii_alphabetic(),
        [.., before, b'/' | b'-'] => before.is_ascii_alphanumeric(),
        [.., b'0'..=b'9', b'0'..=b'9', b' '] => is_spaced,
        _ => false,
    };
    let joined_after = match bytes[range.end..] {
        [b'.' | b'-', next, ..] => next.is_ascii_alphanumeric(),
        [b' ', ref rest @ ..] => is_spaced && fits(rest, "#### ####"),
        [next, ..] => next.is_ascii_alphanumeric() || next == b'_',
        [] => false,
    };
    !joined_before && !joined_after
}

/// Whether what precedes the number makes it a size, an id or, if it has no checksum, an operand.
fn is_quantity(text: &str, start: usize, is_unchecked: bool) -> bool {
    let before = line_behind(text, start, 40);
    let is_operand = before.trim_end().ends_with(['=', '(', '[', '*', '<', '>', '/', '%'])
        || before.ends_with("\": ");
    static ORDERS: Marks = Marks::new(&["单号", "编号", "流水号"]);
    let is_order = ORDERS.are_in(behind(before, before.len(), 16));
    QUANTITIES.has(word_before(before))
        || is_order
        || (is_unchecked && is_operand && before.is_ascii())
}

/// `+`, a country code and a number, in any grouping.
fn international(text: &str, plus: usize) -> Option<Finding> {
    static DIALLED: Alphabet = Alphabet::of("0123456789 -.()");
    let run = DIALLED.leading(ahead(text, plus + 1, 24));
    if run.len() < 10 {
        return None;
    }
    let (mut digits, mut groups, mut length) = (0, 0, 0);
    for group in run.split([' ', '-', '.', '(', ')']).filter(|group| !group.is_empty()) {
        if digits + group.len() > 15
            || offset(run, group) > length + 2
            || (digits >= 11 && group.len() < 2)
        {
            break;
        }
        (digits, groups, length) = (digits + group.len(), groups + 1, span(run, group).end);
    }
    let (number, end) = (&run[..length], plus + 1 + length);
    let compact = compact(number);
    let is_valid = match compact[..] {
        [b'1', ref national @ ..] => national.len() == 10 && national[0] >= b'2',
        [b'2'..=b'9', ..] => digits >= if groups > 1 { 10 } else { 11 },
        _ => false,
    };
    let is_decimal = number.matches('.').count() == 1;
    let is_date = number.split(['-', ' ']).map(str::len).take(3).eq([4, 2, 2]);
    let is_operand = !starts_word(text, plus) || text[..plus].ends_with([')', ']', '+']);
    let rest = text[end..].strip_prefix('-').unwrap_or(&text[end..]);
    let goes_on = rest.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_');
    (is_valid && !is_decimal && !is_date && !is_operand && !goes_on)
        .then(|| Finding::personal("phone", plus..end))
}

fn iban(text: &str, start: usize) -> Option<Finding> {
    let country = [0, 1].map(|at| text.as_bytes()[start + at].to_ascii_uppercase());
    if !starts_word(text, start) || !fits(&text.as_bytes()[start + 2..], "##") {
        return None;
    }
    let (length, _) = IBAN_LENGTHS
        .iter()
        .find(|(_, all)| all.as_bytes().chunks(3).any(|code| code[..2] == country))?;
    static GROUPED: Alphabet = Alphabet::alphanumeric(" -");
    let run = GROUPED.leading(ahead(text, start, 42));
    let (last, _) = run.bytes().enumerate().filter(|(_, b)| is_alphanumeric(*b)).nth(length - 1)?;
    if run.as_bytes().get(last + 1).is_some_and(u8::is_ascii_alphanumeric) {
        return None;
    }
    let mut characters = compact(&run[..=last]);
    characters.rotate_left(4);
    let remainder = characters.iter().fold(0, |sum, c| match c {
        b'0'..=b'9' => (sum * 10 + u32::from(c - b'0')) % 97,
        _ => (sum * 100 + u32::from(c - b'A') + 10) % 97,
    });
    (remainder == 1).then(|| Finding::personal("iban", start..start + last + 1))
}

fn value(digits: &[u8]) -> u64 {
    digits.iter().fold(0, |sum, digit| sum * 10 + u64::from(digit - b'0'))
}

fn weighted(digits: &[u8], weights: impl Iterator<Item = u64>) -> u64 {
    digits.iter().zip(weights).map(|(digit, weight)| u64::from(digit - b'0') * weight).sum()
}

/// A network's prefix with that network's length, and the Luhn sum.
fn is_card(number: &[u8]) -> bool {
    let is_issued = matches!(
        (value(&number[..4]), number.len()),
        (4000..=5599 | 2200..=2204 | 2221..=2720 | 3528..=3589 | 6011 | 6440..=6599, 16)
            | (6200..=6299, 16 | 19)
            | (3400..=3499 | 3700..=3799, 15)
            | (3000..=3059 | 3600..=3699 | 3800..=3899, 14)
    );
    let luhn = number.iter().rev().enumerate().map(|(place, digit)| {
        let doubled = u32::from(digit - b'0') << (place % 2);
        doubled / 10 + doubled % 10
    });
    is_issued && luhn.sum::<u32>() % 10 == 0
}

fn is_chinese_id(number: &[u8]) -> bool {
    let sum = weighted(&number[..17], (1..=17).rev().map(|place| (1 << place) % 11));
    (11..=82).contains(&value(&number[..2]))
        && (1850..2100).contains(&value(&number[6..10]))
        && (1..=12).contains(&value(&number[10..12]))
        && (1..=31).contains(&value(&number[12..14]))
        && b"10X98765432"[(sum % 11) as usize] == number[17]
}

/// It has no checksum, but some blocks are never issued.
fn is_social_security(number: &[u8]) -> bool {
    !matches!(value(&number[..3]), 0 | 666 | 900..)
        && value(&number[3..5]) * value(&number[5..]) > 0
}

fn is_brazilian_id(number: &[u8]) -> bool {
    [9, 10].into_iter().all(|place| {
        let sum = weighted(&number[..place], (2..=place as u64 + 1).rev());
        sum * 10 % 11 % 10 == value(&number[place..=place])
    })
}

/// `L` and `F` are left out, because code ends its numbers with them.
fn is_spanish_id(number: &[u8]) -> bool {
    let letter = b"TRWAGMYFPDXBNJZSQVHLCKE"[(value(&number[..8]) % 23) as usize];
    letter == number[8] && !b"LF".contains(&letter)
}

fn is_chinese_mobile(number: &[u8]) -> bool {
    let is_round = value(number).trailing_zeros() >= 16 || (value(number) + 1).is_power_of_two();
    (130..=199).contains(&value(&number[..3])) && !is_round
}

fn is_american(number: &[u8]) -> bool {
    number[0] >= b'2' && (number[0] == b'8' || number[1..3] != *b"00")
}

/// A national number in China, Japan or Britain starts with one zero.
fn has_trunk(number: &[u8]) -> bool {
    number[0] == b'0' && number[1] != b'0' && !number.starts_with(b"0123")
}
