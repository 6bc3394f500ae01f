//! Typesets one formula a line from standard input, inline and displayed, as HTML to look at.

use std::io;

#[expect(clippy::print_stdout, reason = "printing is its job")]
fn main() -> io::Result<()> {
    for tex in io::read_to_string(io::stdin())?.lines() {
        let [inline, display] = [false, true].map(|is| askback_maths::typeset(tex, is));
        match inline.zip(display) {
            Some((inline, display)) => println!(
                "<p>So <span class=\"maths\">{inline}</span>, or\
                 <span class=\"maths display\">{display}</span></p>"
            ),
            None => println!("<pre>{}</pre>", tex.replace('&', "&amp;").replace('<', "&lt;")),
        }
    }
    Ok(())
}
