//! Mermaid: nothing panics, and the SVG has nothing that acts.

#![no_main]

libfuzzer_sys::fuzz_target!(|mermaid: &str| {
    if let Ok(picture) = askback_diagram::draw(mermaid) {
        assert!(
            !["<script", "<a ", "<image", "<foreign"].iter().any(|it| picture.svg.contains(it))
        );
    }
});
