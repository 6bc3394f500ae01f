//! The questions as a window lists them, each named so that it can be told from the others.

use std::collections::HashMap;

use askback_wire::{Listing, Row};
use tokio::time::Instant;

use super::{Entry, Inbox};
use crate::question::{Origin, label};
use crate::sandbox::short_title;

impl Inbox {
    pub fn listing(&self, now: Instant) -> Listing {
        // Only projects of one name can be confused.
        let mut namesakes = HashMap::<_, Vec<&Entry>>::new();
        for entry in self.entries.iter().filter(|entry| entry.is_open()) {
            let alike = namesakes.entry(origin(entry).folders().next()).or_default();
            if !alike
                .iter()
                .any(|it| it.asker.key == entry.asker.key && origin(it) == origin(entry))
            {
                alike.push(entry);
            }
        }
        let milliseconds = |at: Instant| (at - self.started).as_millis() as f64;
        let row = |entry: &Entry| {
            let others =
                namesakes.get(&origin(entry).folders().next()).map_or(&[][..], Vec::as_slice);
            Row {
                id: entry.subject.id.clone(),
                client: label(&origin(entry).client),
                project: project(origin(entry), others),
                detail: detail(entry, others),
                title: short_title(&entry.subject.title),
                timeout: entry.subject.question.timeout.as_millis() as f64,
                deadline: entry.deadline().map(milliseconds),
                ending: entry.ending(),
            }
        };
        Listing { now: milliseconds(now), rows: self.entries.iter().map(row).collect() }
    }
}

fn origin(entry: &Entry) -> &Origin {
    &entry.subject.question.origin
}

/// The last folder, after the nearest one in which the path differs from each of the others.
fn project(own: &Origin, others: &[&Entry]) -> String {
    let shared =
        |other: &Origin| own.folders().zip(other.folders()).take_while(|(a, b)| a == b).count();
    let different =
        others.iter().map(|it| origin(it)).filter(|other| !own.folders().eq(other.folders()));
    let depth = different.map(shared).max().unwrap_or(0);
    let mut folders = Vec::from_iter(own.folders().take(depth + 1).map(label));
    folders.reverse();
    if folders.len() > 3 {
        folders.splice(1..folders.len() - 1, ["…".to_owned()]);
    }
    if folders.is_empty() { own.project() } else { folders.join("/") }
}

fn detail(entry: &Entry, others: &[&Entry]) -> String {
    let own = origin(entry);
    let mut parts = vec![label(&own.branch)];
    if entry.asker.is_guest {
        parts.push(format!("@{}", label(&own.machine)));
    }
    if others.iter().any(|other| other.asker.key != entry.asker.key && origin(other) == own) {
        parts.push(format!("#{}", entry.twin));
    }
    parts.retain(|part| !part.is_empty());
    parts.join(" ")
}
