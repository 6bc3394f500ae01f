//! The columns under a label, in CSV or in a drawn table.

use std::ops::Range;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

use super::label::{Label, meaning};
use crate::Finding;
use crate::judge::{Tie, is_secret};
use crate::rules::Strength;
use crate::sets::Alphabet;
use crate::text::*;

const LONGEST_HEADING: usize = 1024;
/// An unclosed quote ends its table here.
const LONGEST_ROW: usize = 16 << 10;
static SEPARATORS: Alphabet = Alphabet::of(",|\t;");
const DRESSING: [char; 5] = [' ', '"', '*', '`', '\u{feff}'];

/// One for each separator met so far, since a reader takes as long to build as to read a page.
#[derive(Default)]
pub struct CsvReaders(Vec<(u8, Reader)>);

impl CsvReaders {
    fn get(&mut self, separator: u8) -> &mut Reader {
        let index = self.0.iter().position(|(own, _)| *own == separator).unwrap_or(self.0.len());
        if index == self.0.len() {
            self.0.push((separator, ReaderBuilder::new().delimiter(separator).build()));
        }
        &mut self.0[index].1
    }
}

/// If `label` heads a column: the secrets under each such heading. Gives the end of what was read.
pub fn columns(label: &Label, found: &mut Vec<Finding>) -> usize {
    let text = label.text;
    let Some(separator) = separator_beside(label) else { return 0 };
    let start = label.range.start - line_behind(text, label.range.start, LONGEST_HEADING).len();
    let heading = line_ahead(text, start, LONGEST_HEADING);
    let mut end = start + heading.len();
    // Each label in a long line would otherwise read it again.
    if heading.len() + 4 > LONGEST_HEADING {
        return span(text, line_ahead(text, label.range.end, LONGEST_HEADING)).end;
    }
    if !is_heading(heading, separator) {
        return end;
    }
    let columns = Vec::from_iter(parts(heading, separator).map(|cell| {
        let range = span(text, cell.trim_matches(DRESSING));
        let is_own = range.contains(&label.range.start) && range.end <= label.range.end;
        meaning(text, range).or(is_own.then_some((label.kind, label.strength)))
    }));
    // Code and sentences have lists too, but indent them or put spaces after their commas.
    let is_export =
        !heading.starts_with('\t') && !parts(heading, separator).any(|cell| cell.starts_with(' '));
    let tie = if is_export { Tie::Setting } else { Tie::Beside };
    if !is_export && separator != b'|' && heading.ends_with(char::from(separator)) {
        return end;
    }
    let least = count(heading.trim_end_matches(char::from(separator)), separator) + 1;

    let mut cells = Vec::new();
    while let Some(next) = text[end..].strip_prefix(['\r', '\n']) {
        let line = line_ahead(next, 0, LONGEST_ROW);
        if line.bytes().all(|byte| b"+-= ".contains(&byte)) {
            end = span(text, line).end;
            continue;
        }
        cells.clear();
        if separator != b'|' && line.contains('"') {
            quoted_cells(
                label.memory.csv.borrow_mut().get(separator),
                next,
                columns.len(),
                &mut cells,
            );
        } else {
            cells.extend(parts(line, separator));
        }
        let has_extra = cells.iter().skip(columns.len()).any(|cell| !cell.trim().is_empty());
        if cells.len() < least || has_extra {
            break;
        }
        for (cell, column) in cells.iter().zip(&columns) {
            found.extend(column.and_then(|column| secret(text, cell, column, tie)));
        }
        end = span(text, cells[cells.len() - 1]).end;
    }
    end
}

/// The sign that ends the label's cell or, in the last column, opens it.
fn separator_beside(label: &Label) -> Option<u8> {
    static IN_CELL: Alphabet = Alphabet::alphanumeric("_- \"*`");
    let is_edge = |c: &char| match *c {
        '\0'..='\x7f' => !IN_CELL.has(*c as u8),
        '\u{4e00}'..='\u{9fff}' | '\u{feff}' => false,
        _ => !c.is_alphanumeric(),
    };
    let edge = match ahead(label.after, 0, 24).chars().find(is_edge) {
        None | Some('\n' | '\r') => label.before.chars().rfind(is_edge)?,
        Some(right) => right,
    };
    u8::try_from(edge).ok().filter(|edge| SEPARATORS.has(*edge))
}

/// The heading of a table with secrets that may go on after `text`.
pub fn last_heading(text: &str) -> Option<Range<usize>> {
    let has_secrets = |line: &&str| {
        let Some(separator) = line.bytes().find(|byte| SEPARATORS.has(*byte)) else { return false };
        let mut cells = parts(line, separator).map(|cell| span(text, cell.trim_matches(DRESSING)));
        is_heading(line, separator) && cells.any(|cell| meaning(text, cell).is_some())
    };
    // A row can look like a heading too, so the earliest is taken.
    let rows = text.split_inclusive('\n').rev().take_while(|line| is_row(line));
    let heading = rows.map(str::trim_end).filter(has_secrets).last()?;
    Some(span(text, heading))
}

pub fn is_all_rows(text: &str) -> bool {
    text.lines().all(is_row)
}

fn is_row(line: &str) -> bool {
    line.trim().is_empty() || SEPARATORS.is_in(line)
}

fn is_heading(line: &str, separator: u8) -> bool {
    let is_name = |cell: &str| {
        let is_inside = |c: char| {
            c.is_alphanumeric() || DRESSING.contains(&c) || matches!(c, '_' | '-' | '.' | '/' | '#')
        };
        cell.chars().all(is_inside)
            && !cell.starts_with('.')
            && cell.trim().len() <= 40
            && words(cell).count() <= 4
    };
    let filled = parts(line, separator).filter(|cell| !cell.trim().is_empty());
    parts(line, separator).all(is_name) && (separator == b'|' || filled.count() >= 2)
}

/// Adds the cells of the record that opens `rest`, as they are written, which the `csv` crate's own
/// records don't tell. Stops at a filled cell beyond the `columns`, which makes it no row.
fn quoted_cells<'a>(reader: &mut Reader, rest: &'a str, columns: usize, cells: &mut Vec<&'a str>) {
    let rest = ahead(rest, 0, LONGEST_ROW);
    let (mut start, mut at, mut unquoted) = (0, 0, [0; 256]);
    reader.reset();
    loop {
        let (result, read, _) = reader.read_field(&rest.as_bytes()[at..], &mut unquoted);
        at += read;
        match result {
            ReadFieldResult::InputEmpty | ReadFieldResult::OutputFull => {}
            ReadFieldResult::Field { record_end } => {
                // The separator or the line's end was read with it.
                let cell = &rest[start..at - read.min(1)];
                cells.push(cell);
                start = at;
                if record_end || (cells.len() > columns && !cell.trim().is_empty()) {
                    return;
                }
            }
            ReadFieldResult::End => return,
        }
    }
}

fn secret(
    text: &str,
    cell: &str,
    (kind, strength): (&'static str, Strength),
    tie: Tie,
) -> Option<Finding> {
    let cell = cell.trim_matches(' ');
    let unquoted = |quote| cell.strip_prefix(quote)?.strip_suffix(quote);
    let value = unquoted('"').or_else(|| unquoted('`')).unwrap_or(cell);
    if strength == Strength::Number {
        let is_number = count_digits(value) >= 7 && !value.contains(char::is_alphabetic);
        return is_number.then(|| Finding::personal(kind, span(text, value)));
    }
    is_secret(ahead(value, 0, crate::value::SAMPLE), strength, tie)
        .then(|| Finding::credential(kind, span(text, value)))
}
