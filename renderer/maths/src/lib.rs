//! Turns TeX into MathML in which every word can be read, or refuses.
//!
//! math-core does the typesetting. Before it, `tex` and `rewrite` turn what models write into the
//! TeX that it knows. After it, `mathml` reads its output, `restyle` and `quirks` fit that to the
//! page, `legible` looks for lost letters and blanks, and `allowed` writes what is on its list.

mod allowed;
mod legible;
mod mathml;
mod quirks;
mod restyle;
mod rewrite;
mod tex;

use math_core::{LatexToMathML, MathCoreConfig, MathDisplay};

/// Gives one `<math>` element, or `None` for a formula that should be shown as typed.
pub fn typeset(tex: &str, is_display: bool) -> Option<String> {
    let rewritten = rewrite::rewrite(&tex::parse(tex)?)?;
    let mut math = mathml::parse(&convert(&rewritten.tex, is_display)?)?;
    if !legible::has_letters(&math, &rewritten.letters) {
        return None;
    }
    restyle::restyle(&mut math, rewritten.inserts, is_display)?;
    if !legible::is_compact(&math) {
        return None;
    }
    allowed::write(&math)
}

fn convert(tex: &str, is_display: bool) -> Option<String> {
    // Without this there is no `\widetilde`, which the page's font does draw.
    let config = MathCoreConfig { allow_unreliable_rendering: true, ..Default::default() };
    let display = if is_display { MathDisplay::Block } else { MathDisplay::Inline };
    Some(LatexToMathML::new(config).ok()?.convert_with_local_state(tex, display).ok()?.mathml)
}
