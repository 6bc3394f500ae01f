//! Small pieces of text that the page makes.

/// `passage` as a Markdown quotation, set apart from the `draft` that it will follow.
pub fn quotation(draft: &str, passage: &str) -> String {
    let breaks = draft.bytes().rev().take(2).take_while(|byte| *byte == b'\n').count();
    let mut quoted = "\n".repeat(if draft.is_empty() { 0 } else { 2 - breaks });
    for line in passage.trim_matches(['\r', '\n']).lines() {
        quoted.push_str(if line.is_empty() { ">" } else { "> " });
        quoted.push_str(line);
        quoted.push('\n');
    }
    quoted + "\n"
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
    fn a_quotation_is_a_paragraph_of_its_own_and_keeps_indentation() {
        assert_eq!(quotation("", "  a\n\nb\n"), ">   a\n>\n> b\n\n");
        assert_eq!(quotation("x", "a"), "\n\n> a\n\n");
        assert_eq!(quotation("x\n", "a"), "\n> a\n\n");
        assert_eq!(quotation("x\n\n\n", "a"), "> a\n\n");
    }

    #[test]
    fn times_and_sizes_read_naturally() {
        assert_eq!([clock(5), clock(300), clock(86_400)], ["0:05", "5:00", "24:00:00"]);
        assert_eq!([9, 2048, 3 << 19].map(file_size), ["9 B", "2 KiB", "1.5 MiB"]);
    }
}
