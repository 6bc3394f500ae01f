//! Draws a file of diagrams, separated by lines of `====`, as one HTML page to look at.
#![expect(clippy::print_stdout, reason = "the page is its output")]

use askback_renderer_common::verbatim::escape;

fn main() -> std::io::Result<()> {
    println!("<!doctype html><meta charset=utf-8><body style='color-scheme:light dark'>");
    for (number, source) in std::io::read_to_string(std::io::stdin())?.split("\n====\n").enumerate()
    {
        let (mut image, mut caption) = (String::new(), format!("{number}: "));
        match askback_diagram::draw(source) {
            Ok(picture) => {
                let svg = picture.svg.replace('%', "%25").replace('#', "%23").replace('&', "%26");
                let (svg, width) = (svg.replace('\'', "%27"), picture.size[0]);
                image = format!("<img width={width} src='data:image/svg+xml,{svg}'>");
                escape(&picture.left_out.join(" | "), &mut caption);
            }
            Err(refusal) => escape(&format!("{refusal:?}"), &mut caption),
        }
        println!("<figure>{image}<figcaption>{caption}</figcaption></figure>");
    }
    Ok(())
}
