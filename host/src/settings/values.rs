//! Parsers for the kinds of value that settings have.

use std::ops::RangeInclusive;

pub const BOOLEAN: &str = "1, true, yes, y, on, 0, false, no, n or off";

pub fn boolean(text: &str) -> Option<bool> {
    match text.to_ascii_lowercase().as_str() {
        "1" | "true" | "yes" | "y" | "on" => Some(true),
        "0" | "false" | "no" | "n" | "off" => Some(false),
        _ => None,
    }
}

pub fn keyword<T: Clone>(choices: &[(&str, T)]) -> impl Fn(&str) -> Option<T> {
    |text| choices.iter().find(|(word, _)| word.eq_ignore_ascii_case(text)).map(|(_, v)| v.clone())
}

pub fn number(range: RangeInclusive<f64>) -> impl Fn(&str) -> Option<f64> {
    move |text| text.parse().ok().filter(|value| range.contains(value))
}
