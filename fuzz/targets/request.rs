//! A line from an MCP client: nothing panics, and an error carries the id that the line had.

#![no_main]

#[path = "../../host/src/input.rs"]
#[expect(dead_code, reason = "no file is read here")]
mod input;
#[path = "../../host/src/mcp/lines.rs"]
mod lines;

use serde_json::{Value, json};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for line in bytes.split_inclusive(|byte| *byte == b'\n') {
        let response = lines::read(&mut &line[..]);
        assert_eq!(response.is_none(), line.trim_ascii().is_empty());
        let Ok(request) = serde_json::from_slice::<Value>(line) else { continue };

        let mut mended = line.to_vec();
        input::mend_surrogates(&mut mended);
        assert_eq!(mended, line, "valid JSON has no lone surrogate");
        // What is not a message may still be wrapped in one whose id is in its usual place.
        let wrapped = json!({ "params": request, "method": 1, "id": 7 }).to_string();
        let error = lines::read(&mut wrapped.as_bytes()).unwrap().unwrap_err();
        assert_eq!(json!(error)["id"], 7);
    }
});
