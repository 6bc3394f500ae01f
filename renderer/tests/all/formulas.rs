//! What is taken for a formula, and that its TeX reaches the maths guest whole.

use askback_renderer::{Reader, document, plain};

use crate::check;

fn formulas(message: &str) -> Vec<String> {
    let blocks = document(message, Reader::Script).blocks.into_iter();
    blocks.map(|block| block.source.trim().to_owned()).collect()
}

#[test]
fn formulas_keep_every_character() {
    for (message, expected) in [
        (
            r"So $\hat{x}_{t} = \hat{x}_{t-1}$, $x^*y^*$ and \(n\).",
            &[r"\hat{x}_{t} = \hat{x}_{t-1}", "x^*y^*", "n"][..],
        ),
        (
            r"The $n$th of $ O(n) $, \( a + b \) or $a$/$b$: is it $x$?",
            &["n", "O(n)", "a + b", "a", "b", "x"],
        ),
        (
            r"$O(n log n)$ $2^n$ $1$ $f'$ $(0,1]$ $\$5$ $a<b>c$ $[a](b)$",
            &["O(n log n)", "2^n", "1", "f'", "(0,1]", r"\$5", "a<b>c", "[a](b)"],
        ),
        (r"令$x_1$为$\text{最大 值}$，$5 \times 3$。", &["x_1", r"\text{最大 值}", r"5 \times 3"]),
        (
            r"5$\times$, $\sim$5, m$^2$, H$_2$O, $x^*$s and $y^*$s",
            &[r"\times", r"\sim", "^2", "_2", "x^*", "y^*"],
        ),
        (r"$ x + y $, $d_model$, $0^+$ and $x = 5.$", &["x + y", "d_model", "0^+", "x = 5."]),
        (r"It is \(555\), or \(2\) 3 times", &["555", "2"]),
        (r"\[ a * b \]", &["a * b"]),
        (r"\[ [0, 1] \]", &["[0, 1]"]),
        ("$$\na = b\n\n- c\n$$", &["a = b\n\n- c"]),
        (r"It costs $5, so $c = 5$", &["c = 5"]),
        ("\\[\nT\n=\na * b\n\\]", &["T\n=\na * b"]),
        (
            "Then:\n$$\na \\\\\n- b &amp; \\\\[2pt]\n# c\n$$\nand so on",
            &["a \\\\\n- b &amp; \\\\[2pt]\n# c"],
        ),
        (
            "\\begin{align*}\na &= b \\\\\n  &= c\n\\end{align*}",
            &["\\begin{align*}\na &= b \\\\\n  &= c\n\\end{align*}"],
        ),
        (r"$$accuracy = right / all$$", &["accuracy = right / all"]),
    ] {
        assert_eq!(formulas(message), expected, "{message}");
        assert_eq!(plain(message), message);
    }
}

#[test]
fn formulas_inside_other_blocks() {
    assert_eq!(formulas("> $$\n> a\n> > b\n> $$"), ["a\n> b"]);
    assert_eq!(
        formulas("1. a\n   \\[\n   - b\n   \\]\n2. **$c$** _$d$_ [$e$](https://example.com)"),
        ["- b", "c", "d", "e"]
    );
    assert_eq!(formulas("|a|b|\n|-|-|\n| $|x|$ | $\\|y\\|$ |"), ["|x|", "\\|y\\|"]);
    assert_eq!(
        formulas("Thus: $$a = b \\\\\n- c$$ and \\[ T\n=\na \\]"),
        ["a = b \\\\\n- c", "T\n=\na"]
    );
    assert_eq!(formulas("> ```\n> x\n\n$a$\n\n- ```\n  x\n\n$b$"), ["a", "b"]);
    check("# $a$", "<h1><span class='maths' data-typed='$a$'>$a$</span></h1>");
}

#[test]
fn prices_variables_and_code_are_no_formulas() {
    for message in [
        "**$4.20** or **$19**; set $RUNNER and $REGION",
        "$5-$10, $5/$10, US$5 or US$6, 5$ and 6$, $5 or 20$, $ 5 and $ 6",
        "kill -9 $$; echo $$\n\necho $$ > a.pid; kill $$\n\n/tmp/a.$$ /tmp/b.$$",
        "AS $$ SELECT a = 1 FROM t $$ LANGUAGE sql",
        r#"grep "\(foo\|bar\)" f; sed "s/x\(ab\)c/\1/"; \[ -f a \]"#,
        r"/^\s*$/ or /^#.*$/",
        "$k = $i+$_j; $.50-$.75 s/(a)/$1$&/",
        r"Call \(555\) 010-0199, \(555\)010-0199 or +44 \(0\)20 7946 0958",
        "| in $ | n = 1 | out $ |\n|-|-|-|\n| $ | a^b | $ |\n|$5|6$|",
        "$$\n\nNever closed, and so on\n\n$$",
        "价格$5，优惠价4$",
        "$HOME/$USER $A:$B ${a}-${b} $(a)$(b) \"$1\"$2 $a=$b df$a$b $A$1:$B$2",
        "$MODULE_DIR$ and $Id: a $, Outer$Inner$1",
        "Set $PATH to match ^foo$ or [$a,$?]",
        "echo $$ and $$, rated $$$ or $$$$",
        "AS $$\nBEGIN RETURN a;\nEND\n$$",
        "- costs $$5\n- or $$6",
        "|a|b|\n|-|-|\n|$5|$6|\n| $ | $ |",
        "`$a$` and `\\(b\\)` https://example.com/$c$/d",
        "    $a$\n\n```\n$$\nb\n```\n$$",
        r"\$a\$ \[1\] \[WIP\] \[x\](y) PS1=\[\e[0m\]",
    ] {
        assert_eq!(formulas(message), [""; 0], "{message}");
    }
}
