//! What "Changes" shows: how a message differs from the last one like it in its project, beside
//! what the person said of that one.

use askback_renderer_common::revision::Change;
use askback_renderer_common::verbatim;
use askback_wire::{Comment, CommentKind, Revision};

use crate::sandbox::{self, mark_invisible};
use crate::store::Earlier;

/// An insertion is often a blank line away from the passage that it answers.
const NEAR: u32 = 2;

/// `earlier` is newest first.
pub async fn of(message: &str, earlier: Vec<Earlier>) -> Option<Revision> {
    for Earlier { message: old, was_answered, reply, comments } in earlier {
        match sandbox::changes(&old, message).await {
            None => {}
            // It is being asked again, so what is new in it still counts from the one before.
            Some(changes) if changes.is_empty() && !was_answered => {}
            Some(changes) if changes.is_empty() => return None,
            Some(changes) => {
                let changed = changes.iter().map(|change| change.new).collect();
                return Some(Revision { html: html(&changes, &reply, &comments), changed });
            }
        }
    }
    None
}

fn html(changes: &[Change], reply: &str, comments: &[Comment]) -> String {
    let distance = |comment: &Comment, change: &Change| {
        let ([first, last], [from, to]) = (comment.passage.lines, change.old);
        from.saturating_sub(last).max(first.saturating_sub(to))
    };
    // The last place is for the comments that are near no change.
    let mut beside = vec![String::new(); changes.len() + 1];
    for comment in comments {
        let is_insertion = |change: &Change| change.old[1] < change.old[0];
        let reach = |change: &Change| if is_insertion(change) { NEAR } else { 0 };
        let near = changes.iter().enumerate().filter(|(_, it)| distance(comment, it) <= reach(it));
        let nearest = near.min_by_key(|(_, change)| distance(comment, change));
        card(comment, &mut beside[nearest.map_or(changes.len(), |(at, _)| at)]);
    }

    let mut html = String::new();
    if !reply.trim().is_empty() {
        html += "<div class=\"earlier\">";
        word("Your reply", &mut html);
        text("span", reply, &mut html);
        html += "</div>";
    }
    for (change, cards) in changes.iter().zip(&beside) {
        html += "<section class=\"change\">";
        text("b", &change.heading, &mut html);
        html.extend([
            "<div class=\"words\" dir=\"auto\">",
            &change.html,
            "</div><div>",
            cards,
            "</div></section>",
        ]);
    }
    if let Some(cards) = beside.last().filter(|cards| !cards.is_empty()) {
        html += "<section class=\"unchanged\">";
        word("No change where you wrote these", &mut html);
        html.extend([cards, "</section>"]);
    }
    html
}

fn card(comment: &Comment, html: &mut String) {
    *html += "<div class=\"earlier\">";
    let label = match comment.kind {
        CommentKind::Remark => "Your comment",
        CommentKind::Remove => "Remove this",
        CommentKind::Replace => "Replace with",
    };
    text("q", &comment.passage.quote, html);
    word(label, html);
    text("span", &comment.text, html);
    *html += "</div>";
}

/// The page translates it.
fn word(english: &str, html: &mut String) {
    html.extend(["<b data-word=\"", english, "\">", english, "</b>"]);
}

fn text(tag: &str, text: &str, html: &mut String) {
    html.extend(["<", tag, " dir=\"auto\">"]);
    verbatim::escape(&mark_invisible(text), html);
    html.extend(["</", tag, ">"]);
}
