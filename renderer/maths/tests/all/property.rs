//! Random TeX never panics, gives only what is allowed, and loses no word.

use askback_maths::typeset;
use fastrand::Rng;

use crate::output::checked_text;

/// Each `@` is filled with more TeX.
#[rustfmt::skip]
const SHAPES: &[&str] = &[
    "@ @", "@ + @", "{@}", "{@}^{@}", "{@}_{@}^{@}", r"\frac{@}{@}", r"\sqrt[@]{@}", r"\binom{@}{@}",
    r"\text{@}", r"\textbf{@}", r"\text{a $@$}", r"\mathrm{@}", r"\mathbb{@}", r"\mathcal{@}",
    r"\boldsymbol{@}", r"\operatorname{@}", r"\operatorname*{@}_{@}", r"\mathop{@}", r"\mathrel{@}",
    r"\mathbin{@}", r"\mathopen{@}", r"\boxed{@}", r"\fbox{@}", r"\cancel{@}", r"\cancelto{@}{@}",
    r"\not{@}", r"\slashed{@}", r"\hat{@}", r"\overline{@}", r"\underbrace{@}_{@}", r"\pmod{@}",
    r"\overset{@}{@}", r"\xrightarrow[@]{@}", r"\substack{@ \\ @}", r"\prescript{@}{@}{@}",
    r"\left(@\middle|@\right.", r"\left{@}\right)", r"\big{@}", r"{@ \over @}", r"@ \tag{@}",
    r"@ \\[@] @", r"\begin{align}@ & @ \\ @\end{align}", r"\begin{cases}@ & @ & @\end{cases}",
    r"\begin{array}{l||c}@ & @ & @ \\ \hline @\end{array}", r"\begin{array}{@}@\end{array}",
    r"\phantom{@}", r"\color{@}@", r"\label{@}", r"\hspace{@}", r"\sideset{@}{@}\sum", r"\braket{@}",
    r"\underbar{@}", r"\cramped{@}", r"\end{@}", "1% @", "% @\n",
];

#[rustfmt::skip]
const LITTER: &[&str] = &[
    "{", "}", "^", "_", "&", "$", "#", "~", "'", "\"", "<", ">", "[", "]", "*", "\n", "é", "\u{301}",
    "😀", "∑", "</mo>", r"\\", r"\!", r"\&", r"\not ", r"\sqrt ", r"\frac ", r"\text ", r"\big ",
    r"\limits ", r"\bf ", r"\over ", r"\hline ", r"\quad ", r"\sum ", r"\right ", r"\scriptstyle ",
    r"\tag ", r"\boxed ", r"\vec ", r"\mathrel ", r"\surd ", r"\dots ",
];

#[test]
fn random_tex_is_whole_or_refused() {
    let mut typeset_count = 0;
    for seed in 0..30_000 {
        let mut rng = Rng::with_seed(seed);
        let mut words = Vec::new();
        let tex = generate(&mut rng, 3, &mut words);
        let Some(mathml) = typeset(&tex, rng.bool()) else { continue };
        typeset_count += 1;
        // A stray command can take a word's first letter for its argument, and move it.
        let mut text = checked_text(&mathml);
        for letter in words.concat().chars() {
            assert!(text.contains(letter), "seed {seed}: {tex} lost {letter}: {mathml}");
            text = text.replacen(letter, "", 1);
        }
    }
    assert!(typeset_count > 10_000, "only {typeset_count} were typeset");
}

fn generate(rng: &mut Rng, depth: usize, words: &mut Vec<&'static str>) -> String {
    if rng.u8(..8) == 0 {
        return rng.choice(LITTER).unwrap().to_string() + &generate(rng, depth, words);
    }
    if depth == 0 || rng.u8(..3) == 0 {
        let word = rng.choice(["", "x", "Word", "42", "删除", "нет"]).unwrap();
        words.push(word);
        return word.to_owned();
    }
    let mut pieces = rng.choice(SHAPES).unwrap().split('@');
    let mut tex = pieces.next().unwrap().to_owned();
    for piece in pieces {
        tex += &generate(rng, depth - 1, words);
        tex += piece;
    }
    tex
}
