//! Reads back an SVG, and fails on anything that the canvas should never write.

use askback_renderer_common::diagram::Picture;

const ATTRIBUTES: &str = "class d height lengthAdjust rx style textLength viewBox width x xmlns y";

/// Its lines of text, in the order in which they are painted.
pub fn texts(picture: &Picture) -> Vec<String> {
    let mut texts = Vec::new();
    for element in picture.svg.split('<').skip(1) {
        let (tag, content) = element.split_once('>').expect("a tag ends");
        let (name, attributes) = tag.split_once(' ').unwrap_or((tag, ""));
        assert!(
            ["svg", "style", "rect", "path", "text"].contains(&name.trim_matches('/')),
            "{tag}"
        );
        for pair in Vec::from_iter(attributes.split('"')).chunks_exact(2) {
            let (name, value) = (pair[0].trim_matches([' ', '=']), pair[1]);
            assert!(ATTRIBUTES.split(' ').any(|known| known == name), "{tag}");
            assert!(
                !value.contains("url") && !value.contains("NaN") && !value.contains('&'),
                "{tag}"
            );
            assert!(!["width", "height"].contains(&name) || !value.starts_with('-'), "{tag}");
        }
        if name == "text" {
            assert!(!content.contains(char::is_control), "{content:?}");
            texts.push(content.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&"));
        }
    }
    texts
}

pub fn corpus() -> impl Iterator<Item = &'static str> {
    [include_str!("corpus.txt"), include_str!("held-out.txt")]
        .into_iter()
        .flat_map(|it| it.split("\n====\n"))
}
