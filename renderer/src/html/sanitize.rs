//! What goes through ammonia, and what it lets through. The writer should emit nothing else; for the
//! tags of a message this holds even if it does.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::LazyLock;

use ammonia::{Builder, UrlRelative};
use askback_renderer_common::scan;

use crate::link;
use crate::tree::{self, Element};

const TAGS: &str = "a b bdi blockquote br caption code del details div em h1 h2 h3 h4 h5 h6 hr i img input ins kbd \
                    li mark ol p pre s span strong sub summary sup table tbody td tfoot th thead tr ul wbr";

const ATTRIBUTES_OF_ALL: [&str; 4] = ["data-lines", "data-typed", "data-word", "dir"];

const ATTRIBUTES: [(&str, &str); 13] = [
    ("a", "href rel target title"),
    ("code", "data-block"),
    ("details", "open"),
    ("div", "data-digits data-file id"),
    ("img", "alt src"),
    ("input", "checked"),
    ("li", "value"),
    ("ol", "start"),
    ("pre", "data-lang data-old tabindex"),
    ("span", "data-blank-lines data-spaces data-src"),
    ("table", "tabindex"),
    ("td", "align colspan rowspan"),
    ("th", "align colspan rowspan"),
];

const CLASSES: [(&str, &str); 11] = [
    ("blockquote", "alert tip important warning caution"),
    ("div", "bundle chunk diff footnote heading patch"),
    ("ol", "wide"),
    ("p", "title"),
    ("pre", "drawing hunk"),
    (
        "span",
        "added alt bundle chunk diagram display host image info invisible label maths note \
         remote-image removed state target",
    ),
    ("sup", "reference"),
    ("table", "even"),
    ("td", "brief long"),
    ("th", "brief long"),
    ("ul", "contents plus"),
];

/// Whether `element` has a tag of the message's in it, or a link in a link, which a parser takes apart.
pub fn is_needed(element: &Element) -> bool {
    let is_suspect = |element: &Element| {
        element.typed.is_some()
            || element.name == "a" && tree::any(&element.children, |inner| inner.name == "a")
    };
    is_suspect(element) || tree::any(&element.children, is_suspect)
}

pub fn clean(html: &str) -> String {
    static SANITIZER: LazyLock<Builder> = LazyLock::new(sanitizer);
    SANITIZER.clean(html).to_string()
}

/// Spells two characters as ammonia does, so that it makes no difference which blocks it saw.
pub fn respell(html: &str) -> Cow<'_, str> {
    if scan::find_char(html, ['\r', '\u{A0}']).is_none() {
        return html.into();
    }
    html.replace("\r\n", "\n").replace('\r', "\n").replace('\u{A0}', "&nbsp;").into()
}

fn sanitizer() -> Builder<'static> {
    let by_tag = |&(tag, names): &(&'static str, &'static str)| (tag, names.split(' ').collect());
    let mut builder = Builder::empty();
    builder
        .tags(TAGS.split(' ').collect())
        .generic_attributes(ATTRIBUTES_OF_ALL.into())
        .tag_attributes(ATTRIBUTES.iter().map(by_tag).collect())
        .allowed_classes(CLASSES.iter().map(by_tag).collect::<HashMap<_, _>>())
        .url_schemes(["data", "http", "https", "mailto"].into())
        .url_relative(UrlRelative::PassThrough)
        .link_rel(None)
        .set_tag_attribute_value("input", "type", "checkbox")
        .set_tag_attribute_value("input", "disabled", "")
        .set_tag_attribute_value("input", "aria-label", "Task")
        .attribute_filter(|_, name, value| is_allowed(name, value).then_some(Cow::Borrowed(value)));
    builder
}

/// The rule for values, which the writer follows too.
pub fn is_allowed(attribute: &str, value: &str) -> bool {
    let starts_with_any = |starts: &[&str]| starts.iter().any(|start| value.starts_with(start));
    match attribute {
        "href" => starts_with_any(&["http://", "https://", "mailto:", "#fn-", "#file-"]),
        "data-src" => starts_with_any(&["http://", "https://"]),
        "src" => link::is_embedded_image(value),
        "id" => starts_with_any(&["fn-", "file-"]),
        _ => true,
    }
}

#[cfg(test)]
mod tests {
    use crate::tree::Node;

    #[test]
    fn every_kind_of_tag_in_a_message_is_checked() {
        let is_checked =
            |message| crate::read(message).iter().filter_map(Node::element).any(super::is_needed);
        for message in [
            "*<b>a</b>*",
            "<details>a</details>",
            "<table><tr><td>a</td></tr></table>",
            "<a href=https://example.com>a</a>",
            "<a href=b>a</a>",
            "|a|\n|-|\n|<img src=https://example.com/a>|",
            "<img src=data:image/png,a>",
        ] {
            assert!(is_checked(message), "{message}");
        }
        assert!(!is_checked("[a](https://example.com) *b* Vec<T>"));
    }

    #[test]
    fn stops_what_the_writer_should_never_emit() {
        let html = "<p id=send class=button style=top:0 onclick=x()>a</p><script>x()</script><button>b</button>\
                    <img src=https://example.com/x><a href=data:text/html,x>c</a><a href=//example.com>d</a>";
        let clean = super::clean(html);
        assert_eq!(clean, "<p class=\"\">a</p>b<img><a>c</a><a>d</a>");
    }
}
