//! Small pieces of text that the page makes.

use askback_wire::Passage;

/// A comment's lines say exactly what it is on, so a long quote only has to be recognised.
pub const QUOTE_CHARS: usize = 2000;
pub const HEADING_CHARS: usize = 120;
const GAP: &str = " […] ";

/// `text` with its middle left out, if it has more than `limit` characters.
pub fn clipped(text: &str, limit: usize) -> String {
    let count = text.chars().count();
    if count <= limit {
        return text.to_owned();
    }
    let (start, end) = (text.chars().take(limit - limit / 4), text.chars().skip(count - limit / 4));
    start.chain(GAP.chars()).chain(end).collect()
}

/// Which one `quote` is on its line, from 1, if there are several. It has `before` and `after` around it.
pub fn occurrence(before: &str, quote: &str, after: &str) -> Option<u32> {
    let earlier = before.rsplit('\n').next()?.matches(quote).count();
    let comes_again = after.split('\n').next()?.contains(quote);
    (earlier > 0 || comes_again).then_some(earlier as u32 + 1)
}

/// What a suggestion starts from: the passage or, for whole lines of a diff, their new form.
pub fn replacement(Passage { quote, in_diff, .. }: &Passage, starts_line: bool) -> String {
    if quote.contains(GAP) {
        return String::new();
    }
    let Some(in_diff) =
        in_diff.as_ref().filter(|_| starts_line && quote.starts_with([' ', '+', '-']))
    else {
        return quote.clone();
    };
    let sign = if in_diff.is_old { '-' } else { '+' };
    Vec::from_iter(quote.lines().filter_map(|line| line.strip_prefix([' ', sign]))).join("\n")
}

pub fn clock(seconds: u32) -> String {
    match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
        (0, minutes, seconds) => format!("{minutes}:{seconds:02}"),
        (hours, minutes, seconds) => format!("{hours}:{minutes:02}:{seconds:02}"),
    }
}

pub fn file_size(bytes: usize) -> String {
    match bytes {
        0..1024 => format!("{bytes} B"),
        1024..0x10_0000 => format!("{} KiB", bytes >> 10),
        _ => format!("{}.{} MiB", bytes >> 20, ((bytes >> 10) % 1024 * 10) >> 10),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_passage_is_told_from_its_twins_on_the_same_line() {
        assert_eq!(occurrence("a()\nb ", "a()", " c\na()"), None);
        assert_eq!(occurrence("", "a()", " or a()"), Some(1));
        assert_eq!(occurrence("a() or ", "a()", ""), Some(2));
    }

    #[test]
    fn a_suggestion_starts_from_whole_text_without_signs() {
        let in_diff = Some(askback_wire::InDiff { file: "a".into(), is_old: false, lines: None });
        let of = |quote: &str| Passage { quote: clipped(quote, 12), ..Passage::default() };
        assert_eq!(
            replacement(&Passage { in_diff: in_diff.clone(), ..of(" a\n-b\n+ c") }, true),
            "a\n c"
        );
        assert_eq!(replacement(&Passage { in_diff, ..of("- b") }, false), "- b");
        assert_eq!(replacement(&of("-b"), true), "-b");
        assert_eq!(
            (&*of("字123456789abcde").quote, &*replacement(&of("字123456789abcde"), true)),
            ("字12345678 […] cde", "")
        );
    }

    #[test]
    fn times_and_sizes_read_naturally() {
        assert_eq!([clock(5), clock(300), clock(86_400)], ["0:05", "5:00", "24:00:00"]);
        assert_eq!([9, 2048, 3 << 19].map(file_size), ["9 B", "2 KiB", "1.5 MiB"]);
    }
}
