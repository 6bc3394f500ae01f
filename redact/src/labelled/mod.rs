//! Values that are secret because of the label before them.

mod assignment;
mod bare;
mod blocks;
mod head;
mod label;
mod manifest;
mod memory;
mod placed;
mod prose;
mod recited;
mod sentence;
mod tables;

use std::ops::Range;

pub use self::blocks::{bundler_login, terraform_result};
use self::label::Label;
pub use self::manifest::manifest;
use self::memory::Memory;
pub use self::tables::{is_all_rows, last_heading};
use crate::Finding;
use crate::rules::Strength;

/// The labels of one scan. No name or table is read twice.
#[derive(Default)]
pub struct Labels {
    name_end: usize,
    table_end: usize,
    memory: Memory,
}

impl Labels {
    /// Reads the name that holds `stem`, and its value.
    pub fn at_stem(&mut self, text: &str, stem: Range<usize>, found: &mut Vec<Finding>) {
        if stem.start >= self.name_end {
            let name = label::name_around(text, stem.start);
            self.name_end = name.end;
            match label::meaning(text, name.clone()) {
                Some(meaning) => self.at_label(text, name, meaning, found),
                None => found.extend(placed::basic_credentials(text, name)),
            }
        }
    }

    /// Reads the value of the label at `range`, which gives it this kind and strength.
    pub fn at_label(
        &mut self,
        text: &str,
        range: Range<usize>,
        meaning: (&'static str, Strength),
        found: &mut Vec<Finding>,
    ) {
        let label = &Label::new(text, range, meaning, &self.memory);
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
            self.table_end = tables::columns(label, found);
        }
    }
}
