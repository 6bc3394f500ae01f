//! What is kept, and what is refused.

use askback_maths::typeset;

use crate::output::checked_text;

#[track_caller]
fn check(tex: &str, text: &str) {
    assert_eq!(checked_text(&typeset(tex, true).expect(tex)), text);
}

#[track_caller]
fn refused(formulas: &[&str]) {
    for tex in formulas {
        assert_eq!([typeset(tex, false), typeset(tex, true)], [None, None], "{tex}");
    }
}

#[test]
fn gives_one_math_element() {
    assert_eq!(typeset("x", false).unwrap(), "<math><mrow><mi>x</mi></mrow></math>");
    assert!(typeset("x", true).unwrap().starts_with(r#"<math display="block">"#));
}

#[test]
fn names_that_papers_define_for_themselves_are_known() {
    check(r"\sgn\nicefrac{1}{2}", "sgn12");
}

#[test]
fn text_stays_as_typed() {
    check(r#"\text{a_b & "c" --d #1 <e> 95%}"#, r#"a_b & "c" --d #1 <e> 95%"#);
    check(r"\text{$5 or $6}", "$5 or $6");
    check(r"\text{if $x^2$ is odd}", "if x2 is odd");
    check(r"\text{~5 ms in ~/src, Fig.~1}", "~5 ms in ~/src, Fig. 1");
    check(r"\text{caf\'e \textbf{noir}}", "café noir");
    check("50% + x\n+ y", "50%+x+y");
}

#[test]
fn equations_have_only_the_numbers_that_were_written() {
    check("\\begin{align}\na &= b \\\\\nc &= d \\tag{7}\n\\end{align}", "a=bc=d(7)");
    check(r"\begin{equation} a \end{equation}", "a");
}

#[test]
fn a_row_may_start_with_a_bracket() {
    check(r"\begin{matrix} a \\[b] \\ [c] \\[90em] d \end{matrix}", "a[b][c]d");
}

#[test]
fn small_negative_space_is_dropped() {
    assert_eq!(typeset(r"a\!\!\!\!\!\!b", true).unwrap(), typeset("ab", true).unwrap());
    check(r"a\negthickspace b", "ab");
}

#[test]
fn empty_rows_are_dropped() {
    let rows = format!(r"\begin{{matrix}} a {} \\ b \end{{matrix}}", r"\\ \, ".repeat(99));
    assert_eq!(typeset(&rows, true).unwrap().matches("<mtr>").count(), 2);
}

#[test]
fn markup_is_only_text() {
    check(r"\text{</mtext><a>}", "</mtext><a>");
    check(r"\operatorname{a</mo><mo>b}", "a</mo><mo>b");
}

#[test]
fn refuses_what_hides_or_overlays() {
    #[rustfmt::skip]
    refused(&[
        r"a\phantom{b}", r"a\hphantom{b}", r"a\vphantom{b}", r"a\color{white}b", r"\textcolor{red}{b}",
        r"a\llap{b}", r"\rlap{b}a", r"\mathclap{b}a", r"\smash{b}", r"\raisebox{1em}{b}",
        r"a\hspace{-1em}b", r"a\kern-1em b", r"a\mkern-9mu b", r"a\rule{1em}{1em}", r"\tiny a",
        r"\text{\tiny a}", "a % b", "a %b\nc", r"a\label{b}", r"\href{b}{a}", r"\eqref{a}",
        r"\def\x{b}a", r"\newcommand{\x}{b}a", r"\begin{array}{word}a\end{array}",
        r"\genfrac{}{}{9em}{}{a}{b}", "a\u{202E}b", "\\text{a\u{200B}b}", "\\text{\u{E000}}",
        "a\u{301}\u{301}\u{301}", "\\text{ \u{301}}", r"a \not\not= b",
    ]);
}

#[test]
fn refuses_blanks() {
    let between = |filler: &str| format!("a{}b", filler.repeat(99));
    refused(&["", " ", "{}", r"\quad", r"a\hspace{99em}b", r"{{} \atop {{} \atop a}}"]);
    refused(&[&between(r"\quad "), &between("~"), &between(r"\text{ }"), &between(r"\\.\\")]);
    refused(&[&format!(r"\begin{{matrix}}{}\end{{matrix}}", between("&"))]);
    refused(&[&format!(r"a{}\\b", r"\\.".repeat(12))]);
}

#[test]
fn refuses_what_is_too_long_or_deep() {
    refused(&[&"a".repeat(5000), &format!("{}a{}", "{".repeat(999), "}".repeat(999))]);
    refused(&[&format!("{} a", r"\bar".repeat(999)), &format!("{} a", r"\sqrt".repeat(99))]);
}
