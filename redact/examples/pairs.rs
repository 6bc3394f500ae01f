//! Counts which character follows which in the text files under some folders.
//!
//! `cargo run --release -p askback-redact --example pairs -- FOLDER…` prints `src/rules/pairs.txt`.

use std::collections::HashSet;
use std::io::Write;
use std::path::PathBuf;

/// A longer word is more often data than code.
const LONGEST: usize = 40;
/// So that no one rare pair outweighs the rest of a word.
const MOST_BITS: f64 = 13.0;

fn main() -> std::io::Result<()> {
    let mut paths = Vec::from_iter(std::env::args_os().skip(1).map(PathBuf::from));
    // Each word counts once, or generated tables would drown out what people write.
    let mut words = HashSet::new();
    while let Some(path) = paths.pop() {
        if path.is_dir() && !path.is_symlink() {
            paths.extend(path.read_dir()?.flatten().map(|entry| entry.path()));
        } else if let Ok(text) = std::fs::read_to_string(&path) {
            let all = text.split(|c: char| !c.is_ascii_graphic());
            let fitting = all.filter(|word| word.len() <= LONGEST).map(str::to_owned);
            words.extend(fitting.take(20_000));
        }
    }
    let mut counts = [[1.0_f64; 95]; 95];
    for word in words {
        for pair in format!(" {word} ").as_bytes().windows(2) {
            counts[usize::from(pair[0] - b' ')][usize::from(pair[1] - b' ')] += 1.0;
        }
    }
    for row in counts {
        let total: f64 = row.iter().sum();
        let bits = row.map(|count| (total / count).log2().min(MOST_BITS).round() as u8);
        writeln!(std::io::stdout(), "{}", String::from_iter(bits.map(|bits| format!("{bits:x}"))))?;
    }
    Ok(())
}
