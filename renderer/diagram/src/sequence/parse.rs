//! Reads a sequence diagram.

use askback_renderer_common::diagram::Refusal;

use super::statements::{self, DIVIDERS, FRAMES, SIDES};
use super::{Participant, Place, Sequence, Step, Team};
use crate::heads::Head;
use crate::label;
use crate::paint::{Colour, Paint};
use crate::source::{Line, Omitted, after, first_word, split_unquoted, unquoted};
use crate::text::{Font, Text};

const MOST_PARTICIPANTS: usize = 60;
const MOST_NESTED: usize = 12;
const WRAP: f64 = 230.0;
const CONDITION_WRAP: f64 = 340.0;
/// With one more dash before it, the line is dashed.
const ARROWS: [(&str, Head); 3] =
    [("->>", Head::Arrow), ("->", Head::None), ("-)", Head::OpenArrow)];
const CROSS: &str = "-x";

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
        for text in statements::split(line.text) {
            let statement = Line { text, ..*line };
            reader.statement(&statement).ok_or_else(|| statement.unreadable())?;
            if reader.sequence.participants.len() > MOST_PARTICIPANTS || reader.depth > MOST_NESTED
            {
                return Err(Refusal::TooLarge);
            }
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
        // A participant may be named like a keyword.
        if ["->", "-)", "-x "].iter().any(|arrow| rest.replacen("--", "-", 1).starts_with(arrow)) {
            return self.message(line.text);
        }
        let keyword = keyword.to_ascii_lowercase();
        match keyword.as_str() {
            "participant" | "actor" | "database" => self.declare(rest, keyword == "actor", line)?,
            "create" => {
                let declaration = after(rest, "actor").or(after(rest, "participant"))?;
                self.declare(declaration, rest.starts_with("actor"), line)?;
            }
            "destroy" => {
                let doomed = self.participant(rest)?;
                if let Some(earlier) = self.doomed.replace(doomed) {
                    self.add(Step::Destroy(earlier));
                }
            }
            "activate" => {
                let participant = self.participant(rest)?;
                self.add(Step::Activate(participant));
            }
            "deactivate" => {
                let participant = self.participant(rest)?;
                self.add(Step::Deactivate(participant));
            }
            "autonumber" if rest == "off" => self.numbering = None,
            "autonumber" => self.numbering = Some(numbering(rest)?),
            "box" => {
                let (paint, title) = tint(rest);
                let title = Text::new(&label::read(title), Font::Bold, WRAP);
                let next = self.sequence.participants.len();
                self.sequence.teams.push(Team { title, members: next..next, paint });
                self.is_in_box = true;
            }
            "rect" => {
                let (paint, words) = tint(rest);
                self.open("", words, paint);
            }
            frame if FRAMES.contains(&frame) => self.open(frame, rest, Paint::default()),
            divider if DIVIDERS.contains(&divider) && self.depth > 0 => {
                let colon = if rest.is_empty() { "" } else { ": " };
                let words = [divider, colon, &label::read(rest)].concat();
                self.add(Step::Divide(Text::new(&words, Font::Small, CONDITION_WRAP)));
            }
            "end" if rest.is_empty() => self.close(),
            "note" => self.note(rest)?,
            "link" | "links" | "properties" | "details" | "style" | "classdef" => {
                self.omitted.line(line)
            }
            _ if self.omitted.takes(line) => {}
            _ => self.message(line.text)?,
        }
        Some(())
    }

    fn add(&mut self, step: Step) {
        self.sequence.steps.push(step);
    }

    fn open(&mut self, keyword: &str, condition: &str, paint: Paint) {
        let keyword = Text::new(keyword, Font::Bold, WRAP);
        let condition = Text::new(&label::read(condition), Font::Small, CONDITION_WRAP);
        self.depth += 1;
        self.add(Step::Open { keyword, condition, paint });
    }

    fn close(&mut self) {
        if self.is_in_box {
            self.is_in_box = false;
        } else if self.depth > 0 {
            self.depth -= 1;
            self.add(Step::Close);
        }
    }

    fn find(&self, id: &str) -> Option<usize> {
        self.sequence.participants.iter().position(|known| known.id == unquoted(id))
    }

    /// The participant with this id, who is added if new.
    fn participant(&mut self, typed: &str) -> Option<usize> {
        let id = unquoted(typed);
        if id.is_empty() || id.contains("->") {
            return None;
        }
        if let Some(known) = self.find(typed) {
            return Some(known);
        }
        let all = &mut self.sequence.participants;
        all.push(Participant { id: id.to_owned(), name: label::read(id), is_person: false });
        Some(all.len() - 1)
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
        if self.is_in_box
            && let Some(team) = self.sequence.teams.last_mut()
        {
            // A box can only hold neighbours.
            if number < team.members.start {
                return None;
            }
            team.members.end = team.members.end.max(number + 1);
        }
        Some(())
    }

    fn note(&mut self, text: &str) -> Option<()> {
        let (place, typed) = split_colon(text)?;
        let (side, names) = SIDES.iter().find_map(|it| Some((*it, after(place, it)?)))?;
        let members: Vec<usize> =
            names.split(',').map(|name| self.participant(name)).collect::<Option<_>>()?;
        let (first, last) = (*members.iter().min()?, *members.iter().max()?);
        let place = match side {
            "over" => Place::Over(first, last),
            "left of" => Place::Left(first),
            _ => Place::Right(last),
        };
        let wrap = (WRAP * 0.8).max(150.0 * (last - first + 1).min(4) as f64);
        self.add(Step::Note { place, text: Text::new(&label::read(typed), Font::Small, wrap) });
        Some(())
    }

    fn message(&mut self, text: &str) -> Option<()> {
        let (route, typed) = split_colon(text).unwrap_or((text, ""));
        let (from, to, head) = self.split_route(route)?;
        let to = to.trim_start();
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
        self.add(Step::Message { ends, heads, is_dashed, text });
        if to.starts_with('+') {
            self.add(Step::Activate(ends[1]));
        } else if to.starts_with('-') {
            self.add(Step::Deactivate(ends[0]));
        }
        if let Some(doomed) = self.doomed.take() {
            self.add(Step::Destroy(doomed));
        }
        Some(())
    }

    /// What stands before the arrow and after it, and its head.
    fn split_route<'a>(&self, route: &'a str) -> Option<(&'a str, &'a str, Head)> {
        for (arrow, head) in ARROWS {
            if let Some((from, to)) = route.split_once(arrow) {
                return Some((from, to, head));
            }
        }
        // A name such as `api-xml` has a cross in it too, so the likeliest of the first few is taken.
        let ends = route.match_indices(CROSS).take(8);
        let ends = ends.map(|(at, _)| (&route[..at], &route[at + CROSS.len()..]));
        let doubt = |&(from, to): &(&str, &str)| {
            let is_set_off = from.ends_with(['-', ' ']) || to.starts_with([' ', '+', '-']);
            let strangers = [from, to].iter().filter(|id| self.find(id).is_none()).count();
            (!is_set_off, strangers, to.starts_with(char::is_lowercase))
        };
        let (from, to) = ends.min_by_key(doubt)?;
        Some((from, to, Head::Cross))
    }
}

/// The first number and the step that follow `autonumber`.
fn numbering(text: &str) -> Option<[u32; 2]> {
    let mut numbering = [1, 1];
    for (position, word) in text.split_whitespace().enumerate() {
        *numbering.get_mut(position)? = word.parse::<u16>().ok()?.into();
    }
    Some(numbering)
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
