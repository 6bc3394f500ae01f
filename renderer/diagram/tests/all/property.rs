//! Random diagrams, and damaged ones. `ASKBACK_SEED` picks others.

use askback_diagram::draw;
use askback_renderer_common::diagram::Refusal;
use fastrand::Rng;

use crate::output;

/// Too long to pass for a mere name.
const WORD: &str = "qzqzqzqzqzqzqzqzqz";
const SCRAPS: [&str; 30] = [
    "[",
    "]",
    "(",
    ")",
    "{",
    "}",
    "\"",
    "|",
    ";",
    ":",
    ":::",
    "\n",
    " ",
    "-->",
    "--",
    "&",
    "%%",
    "<",
    ">",
    "~",
    "@{",
    "\nend\n",
    "\n}\n",
    "字",
    "\u{202E}",
    "#0;",
    "<script>",
    "99999999999",
    "\n--\n",
    "`",
];

fn rng() -> Rng {
    Rng::with_seed(std::env::var("ASKBACK_SEED").map_or(1, |seed| seed.parse().expect("a number")))
}

fn insert(source: &mut String, text: &str, rng: &mut Rng) {
    source.insert_str(source.floor_char_boundary(rng.usize(..=source.len())), text);
}

#[test]
fn a_word_put_anywhere_is_drawn_or_listed() {
    let (mut rng, mut drawn, mut lost) = (rng(), 0, Vec::new());
    for original in output::corpus() {
        for round in 0..80 {
            let mut source = original.to_owned();
            for _ in 0..round % 4 {
                let at = source.floor_char_boundary(rng.usize(..source.len()));
                source.replace_range(at..source.ceil_char_boundary(at + rng.usize(..4)), "");
                insert(&mut source, SCRAPS[rng.usize(..SCRAPS.len())], &mut rng);
            }
            insert(&mut source, [WORD, &format!(" {WORD} ")][rng.usize(..2)], &mut rng);
            let Ok(picture) = draw(&source) else { continue };
            drawn += 1;
            let shown = output::texts(&picture).concat() + &picture.left_out.concat();
            if !shown.contains(WORD) {
                lost.extend(source.lines().find(|line| line.contains(WORD)).map(str::to_owned));
            }
        }
    }
    assert!(lost.is_empty(), "{lost:#?}");
    assert!(drawn > 3_000, "only {drawn} were drawn");
}

#[test]
fn a_random_flowchart_has_all_its_labels_and_lines() {
    let (mut rng, mut tangled) = (rng(), 0);
    for _ in 0..600 {
        let mut source = format!("flowchart {}\n", ["TD", "LR", "BT", "RL"][rng.usize(..4)]);
        let (mut ids, mut words, mut depth) = (Vec::new(), Vec::new(), 0);
        let mut label = |rng: &mut Rng| {
            words.push(format!("w{}x", words.len()));
            format!(
                "{}{}",
                words[words.len() - 1],
                [" 很长", " more"][rng.usize(..2)].repeat(rng.usize(..6))
            )
        };
        for number in 0..rng.usize(2..16) {
            let [open, close] =
                [["[", "]"], ["{", "}"], ["((", "))"], ["[(", ")]"]][rng.usize(..4)];
            match rng.usize(..8) {
                0 => {
                    source += &format!("subgraph n{number} [{}]\n", label(&mut rng));
                    depth += 1;
                }
                _ => source += &format!("n{number}{open}{}{close}\n", label(&mut rng)),
            }
            ids.push(number);
            if depth > 0 && rng.usize(..3) == 0 {
                source += "end\n";
                depth -= 1;
            }
        }
        source += &"end\n".repeat(depth);
        let edges = rng.usize(..20);
        for _ in 0..edges {
            let text = if rng.bool() { format!("|{}|", label(&mut rng)) } else { String::new() };
            source +=
                &format!("n{} -->{text} n{}\n", rng.usize(..ids.len()), rng.usize(..ids.len()));
        }
        match draw(&source) {
            Ok(picture) => {
                let texts = output::texts(&picture).concat();
                assert!(words.iter().all(|word| texts.contains(word)), "{source}");
                assert_eq!(picture.svg.matches("<path class=\"line\"").count(), edges, "{source}");
            }
            Err(Refusal::Tangled) => tangled += 1,
            Err(refusal) => panic!("{refusal:?}: {source}"),
        }
    }
    // Only edges between a group and its own content can leave a label no room.
    assert!(tangled < 18, "{tangled} could not be laid out");
}
