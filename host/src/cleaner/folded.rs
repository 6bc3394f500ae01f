//! Keeps long code blocks and logs from the model, which would only have to type them again.

use std::fmt::Write;
use std::ops::Range;

use super::blocks::{self, Block};
use super::stand_ins::{BLOCK, StandIns};

/// A block is long with this many lines, or this many bytes.
const LONG_LINES: usize = 10;
const LONG_BYTES: usize = 600;

/// What the model sees of a block. The end of a log is where the error is.
const FIRST_LINES: usize = 3;
const LAST_LINES: usize = 2;
const LINE_CHARS: usize = 120;
/// Past this many blocks, their excerpts would crowd out the prompt.
const MOST_EXCERPTS: usize = 12;

pub struct Folded {
    /// The prompt, with a placeholder for each long block.
    pub text: String,
    blocks: StandIns,
}

impl Folded {
    pub fn new(prompt: &str) -> Folded {
        let is_long = |range: &Range<usize>| {
            range.len() >= LONG_BYTES || prompt[range.clone()].lines().count() >= LONG_LINES
        };
        let ranges = blocks::find(prompt).into_iter().map(|block| block.range).filter(is_long);
        let (text, blocks) = StandIns::put_into(prompt, BLOCK, ranges);
        Folded { text, blocks }
    }

    /// A few lines of each block, for the model to read and not to copy. No line is blank.
    pub fn excerpts(&self) -> String {
        let mut excerpts = String::new();
        for (placeholder, block) in self.blocks.pairs.iter().take(MOST_EXCERPTS) {
            let count = block.lines().count();
            _ = writeln!(excerpts, "{placeholder} stands for {count} lines, such as:");
            let is_text = |line: &&str| !line.trim_matches(['`', '~', ' ', '\t']).is_empty();
            let mut lines = Vec::from_iter(block.lines().filter(is_text));
            if lines.len() > FIRST_LINES + LAST_LINES {
                lines.splice(FIRST_LINES..lines.len() - LAST_LINES, ["…"]);
            }
            for line in lines {
                _ = writeln!(excerpts, "| {}", String::from_iter(line.chars().take(LINE_CHARS)));
            }
        }
        excerpts
    }

    /// `edit` with each block back on lines of its own, or `None` if one has no single place.
    pub fn unfold(&self, edit: &str) -> Option<String> {
        if edit == self.text {
            return self.blocks.take_out_of(edit);
        }
        let fences = blocks::fenced(edit);
        let (mut whole, mut done) = (String::new(), 0);
        for (place, block) in self.blocks.places_in(edit)? {
            let place = with_wrapping(edit, place, block, &fences);
            whole.push_str(edit.get(done..place.start)?);
            let lead = &whole[whole.rfind('\n').map_or(0, |at| at + 1)..];
            if !lead.trim().is_empty() {
                whole.truncate(whole.trim_end_matches(' ').len());
                whole.push('\n');
            }
            whole.push_str(block);
            done = place.end;
            let rest = edit[done..].trim_start_matches([' ', '\t']);
            if !rest.is_empty() && !rest.starts_with(['\n', '\r']) {
                whole.push('\n');
                done = edit.len() - rest.len();
            }
        }
        Some(whole + &edit[done..])
    }
}

/// `place`, and the backticks or the second pair of fences that a model has put round it.
fn with_wrapping(edit: &str, place: Range<usize>, block: &str, fences: &[Block]) -> Range<usize> {
    let around = fences.get(fences.partition_point(|fence| fence.range.end <= place.start));
    if let Some(Block { range, fenced: Some(body) }) = around
        && edit[body.clone()].trim() == &edit[place.clone()]
        && block.starts_with(['`', '~'])
    {
        return range.clone();
    }
    if edit[..place.start].ends_with('`') && edit[place.end..].starts_with('`') {
        return place.start - 1..place.end + 1;
    }
    place
}

#[cfg(test)]
mod tests {
    use super::*;

    fn code() -> String {
        format!("```js\n{}```", String::from_iter((0..40).map(|n| format!("step({n});\n"))))
    }

    #[test]
    fn a_long_block_is_a_placeholder_and_a_short_one_stays() {
        let folded = Folded::new(&format!("fix\n{}\nand\n```\nls\n```", code()));
        assert_eq!(folded.text, "fix\n{{block_0}}\nand\n```\nls\n```");
        assert_eq!(
            folded.excerpts(),
            "{{block_0}} stands for 42 lines, such as:\n| ```js\n| step(0);\n| step(1);\n| …\n\
             | step(38);\n| step(39);\n"
        );
    }

    #[test]
    fn a_block_returns_on_lines_of_its_own() {
        let folded = Folded::new(&format!("fix\n{}\nnow", code()));
        for edit in [
            "Fix:\n{{block_0}}\nNow.",
            "Fix: {{block_0}} Now.",
            "Fix: `{{block_0}}` Now.",
            "Fix:\n```js\n{{block_0}}\n```\nNow.",
        ] {
            assert_eq!(folded.unfold(edit), Some(format!("Fix:\n{}\nNow.", code())), "{edit}");
        }
        assert_eq!(folded.unfold("Fix."), None);
    }

    #[test]
    fn an_unchanged_prompt_comes_back_byte_for_byte() {
        let (code, log) = (code(), "INFO up\n".repeat(12));
        let pieces =
            [&code, &log, "\n", "\r\n", " ", "word", "`", "```", "~~~", "{{block_0}}", "中"];
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..3000 {
            let prompt: String = (0..7).map(|_| pieces[random.usize(..pieces.len())]).collect();
            let folded = Folded::new(&prompt);
            assert_eq!(folded.unfold(&folded.text), Some(prompt));
        }
    }
}
