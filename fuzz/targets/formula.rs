//! TeX: nothing panics, and the MathML has no style or link.

#![no_main]

libfuzzer_sys::fuzz_target!(|tex: &str| {
    let mathml = askback_maths::typeset(tex, tex.len().is_multiple_of(2)).unwrap_or_default();
    let mut tags = mathml.split('<').filter_map(|part| part.split('>').next());
    assert!(!tags.any(|tag| tag.contains(" style=") || tag.contains("href")), "{mathml}");
});
