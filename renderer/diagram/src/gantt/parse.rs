//! Reads a Gantt chart, and works out when each task is.

use askback_renderer_common::diagram::Refusal;

use super::calendar::{self, WEEKDAYS};
use crate::label;
use crate::source::{Line, Omitted, first_word};

const TAGS: [&str; 4] = ["done", "active", "crit", "milestone"];
const MOST_TASKS: usize = 300;

pub struct Task<'a> {
    /// That of the section which starts with it.
    pub section: Option<String>,
    pub name: String,
    pub tags: Vec<&'a str>,
    pub span: [f64; 2],
    id: &'a str,
}

pub fn tasks<'a>(lines: &[Line<'a>], omitted: &mut Omitted) -> Result<Vec<Task<'a>>, Refusal> {
    let (mut tasks, mut section, mut excluded) = (Vec::new(), None::<&Line>, Vec::new());
    for line in lines {
        match first_word(line.text) {
            // In any other order, a day can't be told from a month.
            ("dateFormat", format) => {
                let is_known =
                    ["YYYY-MM", "YYYY/MM", "HH:mm"].iter().any(|it| format.starts_with(it));
                if !is_known
                    || format.contains(|it: char| it.is_alphabetic() && !"YMDHTms".contains(it))
                {
                    return Err(line.unreadable());
                }
            }
            ("axisFormat", format) if !has_words(format) => {}
            ("axisFormat" | "tickInterval" | "todayMarker" | "weekday" | "click", _) => {
                omitted.line(line)
            }
            ("excludes", days) => {
                excluded.extend(days.split([',', ' ']).map(str::to_lowercase));
                omitted.line(line);
            }
            ("section", _) => {
                if let Some(empty) = section.replace(line) {
                    omitted.line(empty);
                }
            }
            _ if omitted.takes(line) => {}
            _ if tasks.len() == MOST_TASKS => return Err(Refusal::TooLarge),
            _ => {
                let mut task = task(line, &tasks, &excluded).ok_or(line.unreadable())?;
                task.section = section.take().map(|line| label::read(first_word(line.text).1));
                omitted.name(line.number, task.id, &task.name);
                tasks.push(task);
            }
        }
    }
    if let Some(empty) = section {
        omitted.line(empty);
    }
    Ok(tasks)
}

/// Whether a format such as `%d %b` has letters besides those of its fields.
fn has_words(format: &str) -> bool {
    format.split('%').any(|part| part.matches(char::is_alphabetic).count() > 1)
}

fn task<'a>(line: &Line<'a>, earlier: &[Task], excluded: &[String]) -> Option<Task<'a>> {
    // A name may have a colon in it, and so may a time.
    let is_in_time = |at: usize| {
        line.text[..at].ends_with(|it: char| it.is_ascii_digit())
            && line.text[at + 1..].starts_with(|it: char| it.is_ascii_digit())
    };
    let colons = || line.text.match_indices(':').map(|(at, _)| at);
    let colon = colons().rfind(|at| !is_in_time(*at)).or(colons().next())?;
    let (tags, fields): (Vec<_>, Vec<_>) =
        line.text[colon + 1..].split(',').map(str::trim).partition(|it| TAGS.contains(it));
    let named = |ids: &str, end: usize| {
        let dates = ids
            .split_whitespace()
            .map(|id| Some(earlier.iter().rfind(|it| it.id == id)?.span[end]));
        dates.collect::<Option<Vec<f64>>>()?.into_iter().reduce(f64::max)
    };
    let start_of = |text: &str| {
        text.strip_prefix("after ").map_or_else(|| calendar::date(text), |ids| named(ids, 1))
    };
    let is_id = |text: &str| text.starts_with(char::is_alphabetic) && !text.contains(' ');
    let (id, start, end) = match fields[..] {
        [end] => ("", earlier.last()?.span[1], end),
        [id, end] if is_id(id) => (id, earlier.last()?.span[1], end),
        [start, end] => ("", start_of(start)?, end),
        [id, start, end] => (id, start_of(start)?, end),
        _ => return None,
    };
    let end = match calendar::duration(end) {
        Some(days) => skipping(start, start + days, excluded)?,
        None => {
            end.strip_prefix("until ").map_or_else(|| calendar::date(end), |id| named(id, 0))?
        }
    };
    let name = label::read(&line.text[..colon]);
    (start <= end).then_some(Task { section: None, name, tags, span: [start, end], id })
}

/// Puts the end off by a day for each excluded one on the way.
fn skipping(start: f64, mut end: f64, excluded: &[String]) -> Option<f64> {
    let mut day = start.floor();
    while day < end && !excluded.is_empty() {
        let weekday = WEEKDAYS[(day as i64).rem_euclid(7) as usize];
        let is_excluded = |it: &String| {
            it == weekday
                || it == "weekends" && weekday.starts_with('s')
                || calendar::date(it) == Some(day)
        };
        if excluded.iter().any(is_excluded) {
            end += 1.0;
        }
        day += 1.0;
        if day - start > 4_000.0 {
            return None;
        }
    }
    Some(end)
}
