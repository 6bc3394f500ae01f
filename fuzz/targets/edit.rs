//! A draft and a model's answer, parted by `@@`: nothing panics, and what is hidden comes back whole.

#![no_main]

#[path = "../../host/src/cleaner"]
#[expect(dead_code, reason = "the prompt is not written here")]
mod cleaner {
    pub mod blocks;
    pub mod check;
    pub mod edit;
    pub mod folded;
    pub mod stand_ins;

    pub use check::is_unspaced;
}
#[path = "../../host/src/word_diff.rs"]
mod word_diff;

use cleaner::edit::Edit;
use cleaner::folded::Folded;
use cleaner::stand_ins::StandIns;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (draft, answer) = text.split_once("@@").unwrap_or((text, ""));
    let (hidden, stand_ins) = StandIns::for_private(draft, &[]);
    assert_eq!(stand_ins.take_out_of(&hidden).as_deref(), Some(draft));
    let folded = Folded::new(&hidden);
    assert_eq!(folded.unfold(&folded.text), Some(hidden));
    folded.excerpts();

    let edit = Edit::find(answer).map_or(answer.to_owned(), |edit| edit.retouched);
    cleaner::check::describe(&cleaner::check::damage(&folded.text, &edit));
    folded.unfold(&edit);
    stand_ins.take_out_of(&edit);
    let word_diff::WordDiff { html, count } = word_diff::between(draft, &edit);
    assert_eq!(count > 0, html.contains("<ins") || html.contains("<del"));
});
