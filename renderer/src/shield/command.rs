//! Recognises a shell command in prose, where asterisks and backslashes are the shell's.

const PROGRAMS: [&str; 16] = [
    "ls", "rm", "cp", "mv", "cat", "grep", "egrep", "rg", "sed", "awk", "expr", "echo", "printf",
    "chmod", "tar", "scp",
];

/// How far back a line is read.
const REACH: usize = 200;

/// Whether the last word of `before` is a program or an option, so that an argument follows.
pub fn ends(before: &str) -> bool {
    before.ends_with(' ') && words(before).next().is_some_and(is_program_or_option)
}

/// Whether any word of the sentence so far is.
pub fn is_in(before: &str) -> bool {
    let mut sentence = words(before).take_while(|word| !(word.len() > 2 && word.ends_with('.')));
    sentence.any(is_program_or_option)
}

/// The last first.
fn words(before: &str) -> impl Iterator<Item = &str> {
    before[before.ceil_char_boundary(before.len().saturating_sub(REACH))..].split_whitespace().rev()
}

fn is_program_or_option(word: &str) -> bool {
    let name = word.trim_start_matches('-');
    let is_option = name.len() < word.len() && name.starts_with(|c: char| c.is_ascii_alphabetic());
    is_option || PROGRAMS.contains(&word)
}
