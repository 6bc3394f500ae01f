//! An env file: nothing panics, no value is made up, and the kind of line break changes nothing.

#![no_main]

#[path = "../../host/src/settings/env_file.rs"]
mod env_file;

use env_file::EnvFile;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let text = text.replace('\r', "");
    let file = EnvFile::parse(&text);
    for (name, value) in &file.entries {
        assert!(text.contains(value) && file.get(name).is_some());
    }
    assert_eq!(file.entries.len(), file.written_names.len());
    assert!(file.bad_lines.iter().all(|line| (1..=text.lines().count()).contains(line)));

    let from_windows = EnvFile::parse(&text.replace('\n', "\r\n"));
    assert_eq!((from_windows.entries, from_windows.bad_lines), (file.entries, file.bad_lines));
});
