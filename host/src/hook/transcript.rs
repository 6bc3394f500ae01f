//! The file in which a client records a session, a line of JSON at a time. A session may have none.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use serde_json::Value;

use super::Hook;

pub struct Transcript<'a>(&'a Path);

impl Transcript<'_> {
    pub fn of(hook: &Hook) -> Transcript<'_> {
        Transcript(Path::new(hook.text("/transcript_path")))
    }

    pub fn bytes(&self) -> u64 {
        self.0.metadata().map_or(0, |metadata| metadata.len())
    }

    /// What was written from byte `start` on.
    pub fn since(&self, start: u64) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut read = || -> io::Result<usize> {
            let mut file = File::open(self.0)?;
            file.seek(SeekFrom::Start(start))?;
            file.read_to_end(&mut bytes)
        };
        // Opening a named pipe would block.
        if self.0.is_file() {
            _ = read();
        }
        bytes
    }
}

/// The whole entries in a part of a transcript, newest first.
pub fn entries(part: &[u8]) -> impl Iterator<Item = Value> {
    part.rsplit(|byte| *byte == b'\n').filter_map(|line| serde_json::from_slice(line).ok())
}
