//! Sequence diagrams: who takes part, and what happens in which order.

mod columns;
mod draw;
mod parse;
mod statements;

pub use self::draw::draw;
pub use self::parse::parse;
use crate::heads::Head;
use crate::paint::Paint;
use crate::text::Text;

#[derive(Default)]
pub struct Sequence {
    participants: Vec<Participant>,
    teams: Vec<Team>,
    steps: Vec<Step>,
}

struct Participant {
    id: String,
    name: String,
    is_person: bool,
}

/// Neighbours in a `box`.
struct Team {
    title: Text,
    members: std::ops::Range<usize>,
    paint: Paint,
}

enum Step {
    Message {
        ends: [usize; 2],
        heads: [Head; 2],
        is_dashed: bool,
        text: Text,
    },
    Note {
        place: Place,
        text: Text,
    },
    Activate(usize),
    Deactivate(usize),
    Destroy(usize),
    /// Starts a frame, such as a `loop`. One that only tints has no keyword.
    Open {
        keyword: Text,
        condition: Text,
        paint: Paint,
    },
    /// Starts its next part, such as an `else`.
    Divide(Text),
    Close,
}

#[derive(Clone, Copy)]
enum Place {
    Left(usize),
    Right(usize),
    /// From the first to the last.
    Over(usize, usize),
}
