//! The renderer's tests, in one binary.

mod blocks;
mod chunks;
mod diffs;
mod formulas;
mod fuzz;
mod layout;
mod links;
mod markup;
mod punctuation;
mod revisions;
mod words;

fn html(message: &str) -> String {
    askback_renderer::document(message, askback_renderer::Reader::Script).html
}

/// Compares the HTML, less its newlines and what every link and table carries.
#[track_caller]
fn check(markdown: &str, expected: &str) {
    let mut html = self::html(markdown).replace(">\n", ">").replace(" tabindex=\"0\"", "");
    while let Some((before, after)) = html.split_once(" title=\"") {
        let (_, after) =
            after.split_once("\" target=\"_blank\" rel=\"noopener noreferrer\"").unwrap();
        html = format!("{before}{after}");
    }
    let html = html.replace('"', "'");
    let paragraph = html.strip_prefix("<p>").and_then(|html| html.strip_suffix("</p>"));
    assert_eq!(
        paragraph.filter(|inner| !inner.contains("<p>")).unwrap_or(&html),
        expected,
        "{markdown:?}"
    );
}

#[track_caller]
fn check_as_typed(messages: &[&str]) {
    for &message in messages {
        assert_eq!(text(&self::html(message)).trim_end(), message);
        assert_eq!(askback_renderer::plain(message), message);
    }
}

/// What a browser would give as `textContent`.
fn text(html: &str) -> String {
    let text: String =
        html.split('<').map(|part| part.split_once('>').map_or(part, |(_, text)| text)).collect();
    text.replace("&lt;", "<").replace("&gt;", ">").replace("&nbsp;", "\u{A0}").replace("&amp;", "&")
}
