//! Markdown to safe HTML or plain text, without dropping or changing a word.
//!
//! A message passes through `visible`, which marks what can't be seen, and `shield`, which keeps the
//! parser off what only looks like markup. `parse` builds a `tree`, and `layout` keeps its words in
//! sight. `html` and `plain` write the tree out.
//!
//! docs/rendering.md says where the result departs from CommonMark.

mod autolink;
mod diff;
mod fence;
mod formula;
mod html;
mod layout;
mod link;
mod parse;
mod plain;
mod revision;
mod sections;
mod shield;
mod tag;
mod terminal;
mod tree;
mod visible;
mod words;

use askback_renderer_common::document::Document;
pub use askback_renderer_common::document::Reader;
use askback_renderer_common::invisible;
use askback_renderer_common::revision::Change;

use self::layout::direction::{self, Direction};
use self::visible::visible;

/// A sanitised fragment, with code uncoloured and formulas as typed.
pub fn document(message: &str, reader: Reader) -> Document {
    html::write(laid_out(message), reader)
}

pub fn plain(message: &str) -> String {
    plain::write(&read(message))
}

/// Like [`plain`], with unseen marks that keep code in order among right-to-left words. They would
/// break a command that is pasted.
pub fn plain_to_show(message: &str) -> String {
    let mut nodes = directed(message);
    direction::spell_out(&mut nodes, false);
    plain::write(&nodes)
}

/// `None` if `new` is no revision of `old`.
pub fn changes(old: &str, new: &str) -> Option<Vec<Change>> {
    let [old, new] = [old, new].map(|message| visible(message).replace(terminal::is_colour, ""));
    revision::changes(&old, &new)
}

fn laid_out(message: &str) -> Vec<tree::Node> {
    let mut nodes = directed(message);
    layout::tables::apply(&mut nodes);
    nodes
}

fn directed(message: &str) -> Vec<tree::Node> {
    let mut nodes = read(message);
    if invisible::find_right_to_left(message).is_some() {
        direction::apply(&mut nodes, Direction::LeftToRight, false);
    }
    nodes
}

fn read(message: &str) -> Vec<tree::Node> {
    let mut nodes = parse::tree(sections::of(&visible(message)));
    shield::restore_tree(&mut nodes, true);
    autolink::apply(&mut nodes);
    layout::folds::apply(&mut nodes, "div");
    nodes
}
