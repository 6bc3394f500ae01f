//! Links and images. Where one leads is always shown, and nothing is fetched.

use ammonia::Url;
use askback_renderer_common::invisible;

use crate::shield;
use crate::tree::{self, Element, Node};

pub struct Target {
    /// As the message gave it, and so is the title.
    address: String,
    title: String,
    /// The address, if it is one that may be opened.
    url: Option<Url>,
}

impl Target {
    pub fn new(address: &str, title: &str) -> Self {
        // An entity in either can spell a hidden character.
        let shown = |text| invisible::mark(&shield::restore(text));
        let address = shown(address);
        let is_allowed = |url: &Url| matches!(url.scheme(), "http" | "https" | "mailto");
        let url = Url::parse(&address).ok().filter(is_allowed);
        Target { address, title: shown(title), url }
    }

    pub fn can_be_opened(&self) -> bool {
        self.url.is_some()
    }

    /// `place`, then the title.
    fn note(&self, place: &str) -> String {
        if self.title.is_empty() {
            return place.trim().to_owned();
        }
        format!("{place} \"{}\"", self.title).trim_start().to_owned()
    }
}

pub fn link(mut target: Target, mut children: Vec<Node>) -> Vec<Node> {
    let Some(url) = target.url.take() else { return inert(&target, children) };
    let mut nodes = Vec::new();
    // A picture can look like any button, so a click on it follows no link.
    if tree::any(&children, Element::is_picture) {
        nodes.append(&mut children);
        nodes.push(Node::Text(" ".into()));
    }
    let mut text = shield::restore(&tree::text(&children)).into_owned();
    if text.trim().is_empty() {
        text.clone_from(&target.address);
        children.push(Node::Text(text.clone()));
    }
    let note = target.note(unstated_host(&url, &text));
    nodes.push(Element::new("a").with("href", String::from(url)).with_children(children).into());
    if !note.is_empty() {
        nodes.push(Element::span("target").with_text([" (", &note, ")"].concat()).into());
    }
    nodes
}

pub fn image(mut target: Target, alt: Vec<Node>) -> Vec<Node> {
    let description = target.note(&shield::restore(&tree::text(&alt)));
    let caption = Element::span("alt").with_text(description.clone()).into();
    if is_embedded_image(&target.address) {
        let picture = Element::new("img").with("src", target.address).with("alt", description);
        return vec![Element::span("image").with_children(vec![picture.into(), caption]).into()];
    }
    let Some(url) = target.url.take().filter(Url::has_host) else { return inert(&target, alt) };
    let host = Element::span("host").with_text(host(&url)).into();
    let frame = Element::span("remote-image").with("data-src", String::from(url));
    vec![frame.with_children(vec![host, caption]).into()]
}

pub fn is_embedded_image(address: &str) -> bool {
    address.starts_with("data:image/")
}

/// Text and target side by side. An `a` without `href` is not clickable.
fn inert(target: &Target, children: Vec<Node>) -> Vec<Node> {
    let repeats_text = shield::restore(&tree::text(&children)) == target.address;
    let note = target.note(if repeats_text { "" } else { &target.address });
    let mut nodes = vec![Element::new("a").with_children(children).into()];
    if !note.is_empty() {
        nodes.push(Node::Text(format!(" ({note})")));
    }
    nodes
}

/// Where `url` leads, or nothing if `text` is an address that says so already.
fn unstated_host<'a>(url: &'a Url, text: &str) -> &'a str {
    let host = host(url);
    let address =
        ["https://", "http://", "mailto:"].iter().find_map(|scheme| text.strip_prefix(scheme));
    let after_host = address.unwrap_or(text).strip_prefix(host);
    let is_stated =
        after_host.is_some_and(|rest| rest.is_empty() || rest.starts_with(['/', '?', '#']));
    if is_stated { "" } else { host }
}

/// The host and port, in punycode so that look-alike letters show, or all of a mail address.
fn host(url: &Url) -> &str {
    use ammonia::url::Position::{AfterPort, BeforeHost, BeforePath};
    if url.scheme() == "mailto" { &url[BeforePath..] } else { &url[BeforeHost..AfterPort] }
}
