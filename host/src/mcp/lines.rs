//! Reads one JSON-RPC line, so that no request with a readable id goes unanswered.

use std::io::{BufRead, Read};

use rmcp::ErrorData;
use rmcp::model::{ClientJsonRpcMessage, RequestId, ServerJsonRpcMessage};

/// The longest message takes 12 MB when every character is an escaped surrogate pair.
const LINE_BYTES: u64 = 32 << 20;

/// Gives a message or the error to send back for it, and `None` at the end of the input.
pub fn read(
    input: &mut impl BufRead,
) -> Option<Result<ClientJsonRpcMessage, ServerJsonRpcMessage>> {
    let mut line = Vec::new();
    while line.trim_ascii().is_empty() {
        line.clear();
        read_piece(input, &mut line, LINE_BYTES)?;
    }
    let mut id = IdFinder::default();
    let error = if line.len() as u64 == LINE_BYTES && !line.ends_with(b"\n") {
        // JavaScript clients write the id last.
        id.feed(&line);
        while !line.ends_with(b"\n") {
            line = Vec::new();
            if read_piece(input, &mut line, 1 << 20).is_none() {
                break;
            }
            id.feed(&line);
        }
        ErrorData::invalid_request("The request is longer than the limit of 32 MiB.", None)
    } else {
        crate::input::mend_surrogates(&mut line);
        let text = String::from_utf8_lossy(&line);
        match serde_json::from_str(text.trim_start_matches('\u{feff}')) {
            Ok(message) => return Some(Ok(message)),
            Err(error) => {
                id.feed(&line);
                if error.is_data() {
                    ErrorData::invalid_request("This is not a valid MCP message.", None)
                } else {
                    ErrorData::parse_error("The line is not valid JSON.", None)
                }
            }
        }
    };
    Some(Err(ServerJsonRpcMessage::error(error, id.found)))
}

fn read_piece(input: &mut impl BufRead, line: &mut Vec<u8>, limit: u64) -> Option<usize> {
    input.take(limit).read_until(b'\n', line).ok().filter(|read| *read > 0)
}

/// Picks the outermost object's `id` out of JSON that is too broken or too long to parse.
#[derive(Default)]
struct IdFinder {
    depth: usize,
    in_string: bool,
    escaped: bool,
    /// The start of the outermost object's current member.
    member: Vec<u8>,
    found: Option<RequestId>,
}

impl IdFinder {
    fn feed(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            if self.in_string {
                self.in_string = self.escaped || byte != b'"';
                self.escaped = !self.escaped && byte == b'\\';
            } else {
                if self.depth == 1 && matches!(byte, b',' | b'}' | b'\n') {
                    self.finish_member();
                }
                match byte {
                    b'"' => self.in_string = true,
                    b'{' | b'[' => self.depth += 1,
                    b'}' | b']' => self.depth = self.depth.saturating_sub(1),
                    _ => {}
                }
                if byte.is_ascii_whitespace() || b"{[]},".contains(&byte) {
                    continue;
                }
            }
            if self.depth == 1 && self.member.len() < 256 {
                self.member.push(byte);
            }
        }
    }

    fn finish_member(&mut self) {
        if let Some(value) = self.member.strip_prefix(b"\"id\":") {
            self.found = serde_json::from_slice(value).ok();
        }
        self.member.clear();
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;

    fn read_all(input: &str) -> Vec<Value> {
        let mut input = input.as_bytes();
        let as_json = |line| match line {
            Ok(message) => json!(message),
            Err(error) => json!(error),
        };
        std::iter::from_fn(|| read(&mut input)).map(as_json).collect()
    }

    #[test]
    fn half_an_emoji_becomes_a_replacement_character() {
        let arguments = r#"{"m":"\ud83d|\ude00|\ud83d\ude00|\\ud83d|\ud83d\ud83d\ude00"}"#;
        let line = format!(
            r#"{{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{{"name":"a","arguments":{arguments}}}}}"#
        );
        assert_eq!(read_all(&line)[0]["params"]["arguments"]["m"], "�|�|😀|\\ud83d|�😀");
    }

    #[test]
    fn a_broken_line_is_answered_under_its_id() {
        for (line, id) in [
            (r#"{"id": 7, "method": "#, json!(7)),
            (r#"{"params":{"id":1,"a":"\",\"id\":2,"},"id":"x,}"}"#, json!("x,}")),
            ("{\"method\":oops,\"id\":3\r\n", json!(3)),
            ("nonsense", json!(null)),
        ] {
            let reply = &read_all(line)[0];
            assert!(reply["error"].is_object(), "{line}");
            assert_eq!(reply["id"], id, "{line}");
        }
    }

    #[test]
    fn an_oversized_line_is_answered_and_the_next_is_read() {
        let huge = format!(r#"{{"params":{{"a":"{}"}},"id":5}}"#, "x".repeat(34 << 20));
        let replies =
            read_all(&format!("{huge}\n\r\n{}", r#"{"jsonrpc":"2.0","id":6,"method":"ping"}"#));
        assert_eq!((&replies[0]["id"], &replies[0]["error"]["code"]), (&json!(5), &json!(-32600)));
        assert_eq!((replies.len(), &replies[1]["method"]), (2, &json!("ping")));
    }
}
