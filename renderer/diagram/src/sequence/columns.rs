//! Sets the lifelines as close together as their names, messages and notes allow.

use super::{Place, Sequence, Step};

/// From a lifeline to the label of a message to itself.
pub const LOOP_WIDTH: f64 = 40.0;
pub const NOTE_PADDING: f64 = 10.0;
pub const TEAM_PADDING: f64 = 10.0;

/// The middle of each participant, whose boxes have these widths.
pub fn columns(sequence: &Sequence, widths: &[f64]) -> Vec<f64> {
    // Two lifelines, and the least distance between them. The second may not exist.
    let mut needs = Vec::new();
    let mut halves = Vec::from_iter(widths.iter().map(|width| [(width / 2.0 + 10.0).max(60.0); 2]));
    for team in sequence.teams.iter().filter(|team| !team.members.is_empty()) {
        let inside: f64 = widths[team.members.clone()].iter().sum();
        let more = TEAM_PADDING + (team.title.size[0] - inside).max(0.0) / 2.0;
        halves[team.members.start][0] += more;
        halves[team.members.end - 1][1] += more;
    }
    needs.extend(
        halves.windows(2).enumerate().map(|(at, pair)| (at, at + 1, pair[0][1] + pair[1][0])),
    );
    for step in &sequence.steps {
        match *step {
            Step::Message { ends: [from, to], ref text, .. } if from == to => {
                needs.push((from, from + 1, text.size[0] + LOOP_WIDTH + 20.0));
            }
            Step::Message { ends: [from, to], ref text, .. } => {
                needs.push((from.min(to), from.max(to), text.size[0] + 32.0));
            }
            Step::Note { place, ref text } => {
                let width = text.size[0] + 2.0 * NOTE_PADDING;
                let before = |at: usize, room| at.checked_sub(1).map(|left| (left, at, room));
                match place {
                    Place::Left(at) => needs.extend(before(at, width + 24.0)),
                    Place::Right(at) => needs.push((at, at + 1, width + 24.0)),
                    Place::Over(first, last) if first < last => {
                        needs.push((first, last, width - 60.0))
                    }
                    Place::Over(at, _) => {
                        needs.extend(before(at, width / 2.0 + 12.0));
                        needs.push((at, at + 1, width / 2.0 + 12.0));
                    }
                }
            }
            _ => {}
        }
    }
    // Near neighbours first, so that a long message only adds what is still lacking.
    needs.retain(|(_, right, _)| *right < widths.len());
    needs.sort_by_key(|(left, right, _)| right - left);
    let mut gaps = vec![0.0; widths.len()];
    for (left, right, least) in needs {
        let between = &mut gaps[left + 1..=right];
        let lacking = (least - between.iter().sum::<f64>()).max(0.0) / between.len() as f64;
        between.iter_mut().for_each(|gap| *gap += lacking);
    }
    for at in 1..gaps.len() {
        gaps[at] += gaps[at - 1];
    }
    gaps
}
