//! Adds what a second masking would find, so that a second masking finds nothing. A mask can
//! uncover a secret, for instance by ending the word that the secret was glued to.

use std::ops::Range;

use crate::known::Known;
use crate::scan::scan;
use crate::{Finding, MASK, disjoint, mask};

/// How far from a mask a secret that it uncovers is looked for.
const REACH: usize = 400;
/// How much more is read on each side, since a cut can make a harmless text look like a secret.
const MARGIN: usize = 200;
/// How long a chain is followed in which each mask uncovers the next secret.
const ROUNDS: usize = 16;

/// The secrets in `text` and those that their masks uncover, sorted and disjoint.
pub fn find(text: &str, known: &Known) -> Vec<Finding> {
    let mut findings = scan(text, known);
    if findings.is_empty() {
        return findings;
    }
    let mut newest = findings.clone();
    for round in 0..=ROUNDS {
        let masked = Masked::new(text, &findings);
        let windows = masked.windows_around(&newest);
        let mut uncovered = Vec::new();
        for window in &windows {
            uncovered.extend(scan_window(&masked.text, window.clone(), known));
        }
        // Masks seldom uncover anything. Where they have, a table or a block may carry it far.
        if uncovered.is_empty() && round > 0 && windows[0].len() < masked.text.len() {
            uncovered = scan(&masked.text, known);
        }
        if uncovered.is_empty() {
            break;
        }
        newest = disjoint(uncovered);
        for finding in &mut newest {
            *finding = finding.moved(|at| masked.in_original(at));
        }
        findings.extend_from_slice(&newest);
        if round == ROUNDS {
            // Only a text built for it gets here, and following it further would be quadratic.
            findings.push(Finding::credential("secret", newest[0].range.start..text.len()));
        }
        findings = disjoint(findings);
    }
    findings
}

/// The findings in `window`, but for those in its margins. One that goes on is read to its end.
fn scan_window(text: &str, window: Range<usize>, known: &Known) -> Vec<Finding> {
    let first = if window.start == 0 { 0 } else { window.start + MARGIN };
    let last = if window.end == text.len() { text.len() } else { window.end - MARGIN };
    let mut end = window.end;
    loop {
        let mut found = scan(&text[window.start..end], known);
        for finding in &mut found {
            *finding = finding.moved(|at| window.start + at);
        }
        found.retain(|finding| finding.range.end > first && finding.range.start < last);
        let may_be_cut = found.last().is_some_and(|finding| finding.range.end + MARGIN > end);
        if !may_be_cut || end == text.len() {
            return found;
        }
        end = text.ceil_char_boundary(end + (end - last) * 2);
    }
}

struct Masked<'a> {
    text: String,
    findings: &'a [Finding],
    /// Where the mask of each finding starts in `text`.
    starts: Vec<usize>,
}

impl<'a> Masked<'a> {
    fn new(original: &str, findings: &'a [Finding]) -> Masked<'a> {
        let (mut starts, mut removed) = (Vec::with_capacity(findings.len()), 0);
        for (index, Finding { range, .. }) in findings.iter().enumerate() {
            starts.push(range.start - removed + index * MASK.len());
            removed += range.len();
        }
        Masked { text: mask(original, findings), findings, starts }
    }

    fn in_original(&self, at: usize) -> usize {
        let Some(last) = self.starts.partition_point(|start| *start < at).checked_sub(1) else {
            return at;
        };
        self.findings[last].range.end + at.saturating_sub(self.starts[last] + MASK.len())
    }

    /// The parts of the text around the masks that cover `some`, which are sorted.
    fn windows_around(&self, some: &[Finding]) -> Vec<Range<usize>> {
        let mut windows: Vec<Range<usize>> = Vec::new();
        let mut index = 0;
        for finding in some {
            while index + 1 < self.findings.len()
                && self.findings[index + 1].range.start <= finding.range.start
            {
                index += 1;
            }
            let at = self.starts[index];
            let start = self.text.floor_char_boundary(at.saturating_sub(REACH + MARGIN));
            let end = self.text.ceil_char_boundary(at + MASK.len() + REACH + MARGIN);
            match windows.last_mut() {
                Some(last) if start <= last.end => last.end = end,
                _ => windows.push(start..end),
            }
        }
        windows
    }
}
