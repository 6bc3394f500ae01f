//! Mermaid: nothing panics, and the SVG has only the canvas's own elements, and no address.

#![no_main]

libfuzzer_sys::fuzz_target!(|mermaid: &str| {
    let Ok(picture) = askback_diagram::draw(mermaid) else { return };
    for part in picture.svg.split('<').skip(1) {
        let (tag, _) = part.split_once('>').expect("a tag ends");
        let name = tag.trim_start_matches('/').split(' ').next().unwrap_or_default();
        assert!(["svg", "style", "rect", "path", "text"].contains(&name), "{tag}");
        assert!(!["href", "url(", " on"].iter().any(|active| tag.contains(active)), "{tag}");
    }
});
