//! What ammonia lets through. The writer should emit nothing else; this holds even if it does.

use std::borrow::Cow;
use std::collections::HashMap;

use ammonia::{Builder, UrlRelative};

use crate::link;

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

pub fn sanitizer() -> Builder<'static> {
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

fn is_allowed(attribute: &str, value: &str) -> bool {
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
    #[test]
    fn stops_what_the_writer_should_never_emit() {
        let html = "<p id=send class=button style=top:0 onclick=x()>a</p><script>x()</script><button>b</button>\
                    <img src=https://example.com/x><a href=data:text/html,x>c</a><a href=//example.com>d</a>";
        let clean = super::sanitizer().clean(html).to_string();
        assert_eq!(clean, "<p class=\"\">a</p>b<img><a>c</a><a>d</a>");
    }
}
