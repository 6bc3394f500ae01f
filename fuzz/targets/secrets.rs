//! Redaction of any bytes: nothing panics, and findings lie in order within the text.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    askback_redact::mask_bytes(bytes, &askback_redact::find_in_bytes(bytes, askback_redact::find));
    let text = String::from_utf8_lossy(bytes);
    let findings = askback_redact::find(&text);
    assert!(findings.windows(2).all(|pair| pair[0].range.end <= pair[1].range.start));
    askback_redact::mask(&text, &findings);
});
