//! Diagrams as models write them. A model wrote these, and `held-out.txt` after the parsers.

use askback_diagram::draw;
use askback_renderer_common::diagram::Refusal;

use crate::output;

#[test]
fn every_diagram_of_a_known_kind_is_drawn() {
    let mut drawn = 0;
    for source in output::corpus() {
        match draw(source) {
            Ok(picture) => drawn += usize::from(!output::texts(&picture).is_empty()),
            Err(Refusal::UnknownKind) => {}
            Err(refusal) => panic!("{refusal:?}: {source}"),
        }
    }
    assert_eq!((drawn, output::corpus().count()), (103, 105));
}
