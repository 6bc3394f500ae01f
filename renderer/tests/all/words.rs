//! Every word of a generated message can be read in both outputs, as typed and in order.

use fastrand::Rng;

/// `@` stands for a fresh word. Each pair is what is written, and what must be readable.
const PHRASES: [(&str, &str); 30] = [
    ("@", "@"),
    ("*@*", "@"),
    ("**@**", "@"),
    ("~~@~~", "@"),
    ("`@|<b>`", "@|<b>"),
    ("<kbd>@</kbd>", "@"),
    ("**@：**请", "@：请"),
    ("<@>", "<@>"),
    ("Vec<@, B>", "Vec<@, B>"),
    ("<script>@</script>", "<script>@</script>"),
    ("<!-- @ -->", "<!-- @ -->"),
    ("<u @>", "<u @>"),
    ("<mark id=@>", "<mark id=@>"),
    ("__@__.py", "__@__.py"),
    ("2*3*@", "2*3*@"),
    ("@/**/*.o", "@/**/*.o"),
    ("*.@", "*.@"),
    (r"C:\@\.a\_b", r"C:\@\.a\_b"),
    ("3~5@10~20", "3~5@10~20"),
    ("[@](src/a.rs)", "@ (src/a.rs)"),
    ("[a](javascript:@)", "a (javascript:@)"),
    ("[@](https://example.com)", "@"),
    ("[a](https://@.example)", "@.example"),
    ("[a](https://example.com \"@\")", "\"@\""),
    ("![@](https://example.com/a.png)", "@"),
    ("![@](data:image/png;base64,AA==)", "@"),
    ("![a](@.png)", "@.png"),
    ("https://example.com/@。然后", "https://example.com/@。然后"),
    ("@\u{202E}", "@⟦U+202E⟧"),
    ("@[0](x)", "@[0](x)"),
];

/// `%` stands for a few phrases.
const BLOCKS: [&str; 15] = [
    "%",
    "%\n%",
    "## %",
    "- %\n  - %\n- [x] %",
    "3. %\n7. %",
    "> %\n> > %",
    "> [!NOTE]\n> %",
    "| % | % |\n|-|:-:|\n| % | % | % |\n| % |",
    "[^a]: %",
    "<details><summary>%</summary>\n%\n</details>",
    "<table><tr><td>%</td></tr></table>",
    "<div>\n%\n</div>",
    "```sh @\n@\n```",
    "[@]: /@ \"@\"",
    "> - [@]: /@",
];

#[test]
fn every_word_is_readable() {
    for seed in 0..2000 {
        let (message, expected) = generate(&mut Rng::with_seed(seed));
        for output in [crate::text(&crate::html(&message)), askback_renderer::plain(&message)] {
            let mut rest = output.as_str();
            for phrase in &expected {
                let found = rest.split_once(phrase);
                rest = found
                    .unwrap_or_else(|| {
                        panic!("seed {seed}: no {phrase:?} in\n{output}\nfrom\n{message}")
                    })
                    .1;
            }
        }
    }
}

fn generate(rng: &mut Rng) -> (String, Vec<String>) {
    let (mut message, mut expected) = (String::new(), Vec::new());
    let mut write = |message: &mut String, (typed, shown): (&str, &str)| {
        let word = format!("w{}x", expected.len());
        *message += &typed.replace('@', &word);
        expected.push(shown.replace('@', &word));
    };
    for _ in 0..rng.usize(1..6) {
        for character in rng.choice(BLOCKS).unwrap().chars() {
            match character {
                '@' => write(&mut message, ("@", "@")),
                '%' => {
                    for index in 0..rng.usize(1..4) {
                        message += if index > 0 { " " } else { "" };
                        write(&mut message, rng.choice(PHRASES).unwrap());
                    }
                }
                _ => message.push(character),
            }
        }
        message += "\n\n";
    }
    (message, expected)
}
