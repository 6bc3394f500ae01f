//! Reads a sequence diagram.

use askback_renderer_common::diagram::Refusal;

use super::{Participant, Place, Sequence, Step, Team};
use crate::heads::Head;
use crate::label;
use crate::paint::{Colour, Paint};
use crate::source::{Line, Omitted, after, first_word, split_unquoted, unquoted};
use crate::text::{Font, Text};

const MOST_PARTICIPANTS: usize = 60;
const MOST_NESTED: usize = 12;
const WRAP: f64 = 230.0;
/// After one dash, or two for a dashed line.
const HEADS: [(&str, Head); 4] =
    [(">>", Head::Arrow), (">", Head::None), (")", Head::OpenArrow), ("x", Head::Cross)];

pub fn parse(lines: &[Line], omitted: &mut Omitted) -> Result<Sequence, Refusal> {
    let mut reader = Reader {
        omitted,
        sequence: Sequence::default(),
        depth: 0,
        is_in_box: false,
        numbering: None,
        doomed: None,
    };
    for line in lines {
        reader.statement(line).ok_or_else(|| line.unreadable())?;
        if reader.sequence.participants.len() > MOST_PARTICIPANTS || reader.depth > MOST_NESTED {
            return Err(Refusal::TooLarge);
        }
    }
    let Reader { mut sequence, depth, doomed, .. } = reader;
    sequence.steps.extend(doomed.map(Step::Destroy));
    sequence.steps.extend((0..depth).map(|_| Step::Close));
    if sequence.participants.is_empty() { Err(Refusal::Empty) } else { Ok(sequence) }
}

struct Reader<'a> {
    sequence: Sequence,
    omitted: &'a mut Omitted,
    depth: usize,
    is_in_box: bool,
    /// The next message's number, and the step to the one after.
    numbering: Option<[u32; 2]>,
    /// Whose lifeline ends with the next message.
    doomed: Option<usize>,
}

impl Reader<'_> {
    /// `None` if it makes no sense.
    fn statement(&mut self, line: &Line) -> Option<()> {
        let (keyword, rest) = first_word(line.text.trim_end_matches(';'));
        let keyword = if rest.starts_with("->") || rest.starts_with("-->") {
            String::new()
        } else {
            keyword.to_ascii_lowercase()
        };
        let condition =
            |prefix: &str| Text::new(&[prefix, &label::read(rest)].concat(), Font::Small, 340.0);
        let step = match keyword.as_str() {
            "participant" | "actor" | "database" => {
                return self.declare(rest, keyword == "actor", line);
            }
            "create" => {
                return self
                    .declare(first_word(rest).1, rest.starts_with("actor"), line)
                    .filter(|()| after(rest, "actor").or(after(rest, "participant")).is_some());
            }
            "destroy" => {
                let doomed = self.participant(rest)?;
                let Some(earlier) = self.doomed.replace(doomed) else { return Some(()) };
                Step::Destroy(earlier)
            }
            "activate" => Step::Activate(self.participant(rest)?),
            "deactivate" => Step::Deactivate(self.participant(rest)?),
            "autonumber" => {
                let mut numbers =
                    rest.split_whitespace().map(|it| it.parse::<u16>().ok().map(u32::from));
                self.numbering = match rest {
                    "off" => None,
                    _ => Some([
                        numbers.next().unwrap_or(Some(1))?,
                        numbers.next().unwrap_or(Some(1))?,
                    ]),
                };
                return (rest == "off" || numbers.next().is_none()).then_some(());
            }
            "box" => {
                let (paint, title) = tint(rest);
                let (title, next) = (
                    Text::new(&label::read(title), Font::Bold, WRAP),
                    self.sequence.participants.len(),
                );
                self.sequence.teams.push(Team { title, members: next..next, paint });
                self.is_in_box = true;
                return Some(());
            }
            "loop" | "alt" | "opt" | "par" | "critical" | "break" => {
                self.depth += 1;
                let keyword = Text::new(&keyword, Font::Bold, WRAP);
                Step::Open { keyword, condition: condition(""), paint: Paint::default() }
            }
            "rect" => {
                self.depth += 1;
                let (paint, words) = tint(rest);
                let [keyword, condition] =
                    ["", &label::read(words)].map(|it| Text::new(it, Font::Small, 340.0));
                Step::Open { keyword, condition, paint }
            }
            "else" | "and" | "option" if self.depth > 0 => Step::Divide(condition(
                &[keyword.as_str(), if rest.is_empty() { "" } else { ": " }].concat(),
            )),
            "end" if rest.is_empty() => {
                if std::mem::take(&mut self.is_in_box) || self.depth == 0 {
                    return Some(());
                }
                self.depth -= 1;
                Step::Close
            }
            "note" => self.note(rest)?,
            "link" | "links" | "properties" | "details" | "style" | "classdef" => {
                self.omitted.line(line);
                return Some(());
            }
            _ if self.omitted.takes(line) => return Some(()),
            _ => return self.message(line.text),
        };
        self.sequence.steps.push(step);
        Some(())
    }

    fn participant(&mut self, id: &str) -> Option<usize> {
        let (id, all) = (unquoted(id), &mut self.sequence.participants);
        if id.is_empty() || id.contains("->") {
            return None;
        }
        all.iter().position(|it| it.id == id).or_else(|| {
            all.push(Participant { id: id.to_owned(), name: label::read(id), is_person: false });
            Some(all.len() - 1)
        })
    }

    fn declare(&mut self, text: &str, is_person: bool, line: &Line) -> Option<()> {
        let (id, name) = match split_unquoted(text, " as ") {
            // PlantUML's order.
            Some((name, id)) if name.starts_with('"') && !id.starts_with('"') => (id, Some(name)),
            Some((id, name)) => (id, Some(name)),
            None => (text, None),
        };
        let (id, properties) = id.split_at(id.find("@{").unwrap_or(id.len()));
        if !properties.is_empty() {
            self.omitted.line(line);
        }
        let number = self.participant(id)?;
        let participant = &mut self.sequence.participants[number];
        participant.is_person = is_person;
        if let Some(name) = name.map(label::read) {
            self.omitted.name(line.number, id, &name);
            let earlier = std::mem::replace(&mut participant.name, name);
            if earlier != label::read(id) && earlier != participant.name {
                self.omitted.add(line.number, &earlier);
            }
        }
        if let Some(team) = self.sequence.teams.last_mut().filter(|_| self.is_in_box) {
            // A box can only hold neighbours.
            team.members.end =
                Some(number + 1).filter(|_| number >= team.members.start)?.max(team.members.end);
        }
        Some(())
    }

    fn note(&mut self, text: &str) -> Option<Step> {
        let (place, typed) = split_colon(text)?;
        let (side, names) =
            ["over", "left of", "right of"].iter().find_map(|it| Some((*it, after(place, it)?)))?;
        let members: Vec<usize> =
            names.split(',').map(|name| self.participant(name)).collect::<Option<_>>()?;
        let (first, last) = (*members.iter().min()?, *members.iter().max()?);
        let place = match side {
            "over" => Place::Over(first, last),
            "left of" => Place::Left(first),
            _ => Place::Right(last),
        };
        let wrap = (WRAP * 0.8).max(150.0 * (last - first + 1).min(4) as f64);
        Some(Step::Note { place, text: Text::new(&label::read(typed), Font::Small, wrap) })
    }

    fn message(&mut self, text: &str) -> Option<()> {
        let (route, typed) = split_colon(text).unwrap_or((text, ""));
        // The `x` comes last, since `api-xml` is a name if there is any other arrow.
        let (from, to, head) = HEADS.iter().find_map(|(mark, head)| {
            let (from, to) = route.split_once(&["-", mark].concat())?;
            Some((from, to.trim_start(), *head))
        })?;
        let is_dashed = from.ends_with('-');
        let from = from.trim_end_matches('-');
        let heads = [if from.ends_with("<<") { head } else { Head::None }, head];
        let ends = [
            self.participant(from.trim_end_matches('<'))?,
            self.participant(to.trim_start_matches(['+', '-']))?,
        ];
        let mut words = label::read(typed);
        if let Some([number, step]) = &mut self.numbering {
            words = format!("({number}) {words}");
            *number = number.saturating_add(*step);
        }
        let wrap = WRAP.max(140.0 * ends[0].abs_diff(ends[1]).min(4) as f64);
        let text =
            Text::new(&words, Font::Small, if ends[0] == ends[1] { 0.8 * WRAP } else { wrap });
        let steps = &mut self.sequence.steps;
        steps.push(Step::Message { ends, heads, is_dashed, text });
        steps.extend(to.starts_with('+').then_some(Step::Activate(ends[1])));
        steps.extend(to.starts_with('-').then_some(Step::Deactivate(ends[0])));
        steps.extend(self.doomed.take().map(Step::Destroy));
        Some(())
    }
}

fn split_colon(text: &str) -> Option<(&str, &str)> {
    text.split_once([':', '：']).map(|(before, after)| (before.trim(), after.trim()))
}

/// The colour that `text` may start with, and the rest.
fn tint(text: &str) -> (Paint, &str) {
    let end = if text.starts_with("rgb") {
        text.find(')').map_or(0, |at| at + 1)
    } else {
        first_word(text).0.len()
    };
    // In `box Blue team`, the colour is also a word of the title.
    let is_word = text.starts_with(char::is_uppercase);
    match Colour::read(&text[..end]) {
        Some(colour) => (Paint::filled(Some(colour)), if is_word { text } else { &text[end..] }),
        None => (Paint::default(), text),
    }
}
