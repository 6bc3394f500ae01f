//! Lists what the rules flag in the text files under some folders, and how fast they read them.
//!
//! `cargo run --release -p askback-redact --example survey -- FOLDER…` prints a line for each
//! finding (kind, place, and the value between ⟦ and ⟧ in its context), and the totals on stderr.

use std::io::Write;
use std::path::PathBuf;
use std::time::{Duration, Instant};

fn main() -> std::io::Result<()> {
    let started = Instant::now();
    askback_redact::find(
        "Deploy with password=hunter2 and tell me@example.com: sk-a1b2c3d4e5f6g7h8",
    );
    eprintln!("first call: {:.2?}", started.elapsed());

    let mut out = std::io::BufWriter::new(std::io::stdout().lock());
    let mut paths: Vec<PathBuf> = std::env::args_os().skip(1).map(PathBuf::from).collect();
    let (mut files, mut bytes, mut findings, mut time) = (0, 0, 0, Duration::ZERO);
    while let Some(path) = paths.pop() {
        if path.is_dir() && !path.is_symlink() {
            paths.extend(path.read_dir()?.flatten().map(|entry| entry.path()));
        } else if let Ok(text) = std::fs::read_to_string(&path) {
            let started = Instant::now();
            let found = askback_redact::find(&text);
            time += started.elapsed();
            (files, bytes, findings) = (files + 1, bytes + text.len(), findings + found.len());
            for askback_redact::Finding { kind, range, .. } in found {
                let before =
                    &text[text.ceil_char_boundary(range.start.saturating_sub(48))..range.start];
                let value =
                    &text[range.start..text.floor_char_boundary(range.end.min(range.start + 64))];
                let after = &text[range.end..text.floor_char_boundary(range.end + 16)];
                let context = format!("{before}⟦{value}⟧{after}").replace(char::is_control, "↵");
                writeln!(out, "{kind}\t{}\t{context}", path.display())?;
            }
        }
    }
    let megabytes = bytes as f64 / 1e6;
    let speed = megabytes / time.as_secs_f64();
    eprintln!("{findings} findings in {files} files, {megabytes:.1} MB, at {speed:.0} MB/s");
    out.flush()
}
