//! A tree of MathML, and a strict reader for the little XML that math-core writes.

/// Bounds how far scripts and accents can climb, and the recursion over the tree.
const MAX_DEPTH: usize = 40;

/// It has text or children, never both.
#[derive(Default)]
pub struct Element {
    pub name: String,
    pub attributes: Vec<(String, String)>,
    /// Only this crate's own: a `class` in math-core's output is an attribute like any other.
    pub classes: Vec<&'static str>,
    pub text: String,
    pub children: Vec<Element>,
}

impl Element {
    pub fn new(name: &str, children: Vec<Element>) -> Self {
        Self { name: name.to_owned(), children, ..Self::default() }
    }

    pub fn set_attribute(&mut self, name: &str, value: &str) {
        self.remove_attribute(name);
        self.attributes.push((name.to_owned(), value.to_owned()));
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    pub fn remove_attribute(&mut self, name: &str) -> Option<String> {
        let index = self.attributes.iter().position(|(key, _)| key == name)?;
        Some(self.attributes.remove(index).1)
    }
}

pub fn parse(mut xml: &str) -> Option<Element> {
    let root = element(&mut xml, 0)?;
    xml.is_empty().then_some(root)
}

fn element(rest: &mut &str, depth: usize) -> Option<Element> {
    if depth > MAX_DEPTH {
        return None;
    }
    let (tag, after) = rest.strip_prefix('<')?.split_once('>')?;
    *rest = after;
    if let Some(tag) = tag.strip_suffix('/') {
        return start_tag(tag);
    }
    let mut parent = start_tag(tag)?;
    let (text, after) = rest.split_at(rest.find('<')?);
    *rest = after;
    parent.text = text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&");
    while text.is_empty() && !rest.starts_with("</") {
        parent.children.push(element(rest, depth + 1)?);
    }
    *rest = rest.strip_prefix("</")?.strip_prefix(&parent.name)?.strip_prefix('>')?;
    Some(parent)
}

fn start_tag(tag: &str) -> Option<Element> {
    let (name, mut rest) = tag.split_once(' ').unwrap_or((tag, ""));
    let mut attributes = Vec::new();
    while !rest.is_empty() {
        let (key, after) = rest.split_once("=\"")?;
        let (value, after) = after.split_once('"')?;
        attributes.push((key.to_owned(), value.to_owned()));
        rest = after.trim_start();
    }
    Some(Element { name: name.to_owned(), attributes, ..Element::default() })
}

/// Reads a length as math-core writes it.
pub fn ems(value: &str) -> Option<f32> {
    let number = if value == "0" { value } else { value.strip_suffix("em")? };
    if !number.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.') {
        return None;
    }
    number.parse().ok()
}
