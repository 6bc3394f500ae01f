//! Values that are secret because of the label before them.

mod assignment;
mod bare;
mod blocks;
mod head;
mod label;
mod manifest;
mod placed;
mod prose;
mod recited;
mod sentence;
mod tables;

use std::ops::Range;

pub use self::blocks::{bundler_login, terraform_result};
use self::label::Label;
pub use self::manifest::manifest;
pub use self::tables::{is_all_rows, last_heading};
use crate::Finding;
use crate::rules::Strength;

/// How far one scan has read, so that no name or table is read twice.
#[derive(Default)]
pub struct Labels {
    name_end: usize,
    table_end: usize,
    csv: tables::CsvReaders,
}

impl Labels {
    /// Reads the name that holds `stem`, and its value.
    pub fn at_stem(&mut self, text: &str, stem: Range<usize>, found: &mut Vec<Finding>) {
        if stem.start >= self.name_end {
            let name = label::name_around(text, stem.start);
            self.name_end = name.end;
            match Label::of_name(text, name.clone()) {
                Some(label) => self.read(&label, found),
                None => found.extend(placed::basic_credentials(text, name)),
            }
        }
    }

    pub fn at_phrase(
        &mut self,
        text: &str,
        range: Range<usize>,
        (kind, strength): (&'static str, Strength),
        found: &mut Vec<Finding>,
    ) {
        self.read(&Label::new(text, range, kind, strength), found);
    }

    fn read(&mut self, label: &Label, found: &mut Vec<Finding>) {
        let count = found.len();
        match label.strength {
            Strength::Number => found.extend(recited::number(label)),
            Strength::Mnemonic => found.extend(recited::mnemonic(label)),
            Strength::Login => found.extend(recited::login(label)),
            Strength::Service => _ = assignment::read(label, found),
            _ => {
                if blocks::cookies(label, found) {
                    return;
                }
                if label.kind == "credential" {
                    found.extend(recited::login(label));
                }
                if found.len() == count && !assignment::read(label, found) {
                    prose::after(label, found);
                    found.extend(prose::before(label).or_else(|| prose::earlier(label)));
                }
                blocks::inserted(label, found);
            }
        }
        if found.len() == count && label.range.start >= self.table_end {
            self.table_end = tables::columns(label, &mut self.csv, found);
        }
    }
}
