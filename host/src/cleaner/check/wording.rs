//! Whether an edit is still the author's text: about as long, and mostly of the same words.
//!
//! Filler is left out of every count, and a word is matched in spite of a typo or another ending.

use std::collections::HashSet;
use std::sync::LazyLock;

use super::{Damage, is_unspaced};

/// Words that an edit is free to drop or add.
static FILLER: LazyLock<HashSet<&str>> =
    LazyLock::new(|| include_str!("filler.txt").split_whitespace().collect());

/// The weight of a word. A Chinese character weighs 1.
const WORD: usize = 2;

const QUESTION_WORDS: &str = "what whats why how hows when where wheres which who is are does";
const CHINESE_QUESTION_WORDS: &str = "什么 怎么 如何 为何 为啥 咋 哪 多少 是否 是不是 谁";
const REQUEST_VERBS: &str = "explain tell describe find help show determine identify \
    investigate check list give compare fix diagnose clarify provide recommend suggest calculate \
    write debug";
const REQUEST_WORDS: &str = "please explain investigate know wondering whether";
const CHINESE_REQUEST_WORDS: &str = "? ？ 请 帮 解释 说明 告诉 排查 想知道 吗";
/// How an assistant starts its answer, each with what a draft that says so itself would hold.
const OPENINGS: [(&str, &str); 12] = [
    ("sure", "sure"),
    ("certainly", "cert"),
    ("of course", "course"),
    ("here is a", "here"),
    ("here's a", "here"),
    ("here's how", "here"),
    ("as an ai", "ai"),
    ("i'm sorry", "sor"),
    ("i can't help", "help"),
    ("当然", "当然"),
    ("以下是", "下"),
    ("抱歉", "歉"),
];

pub fn damage(draft: &str, edit: &str) -> Option<Damage> {
    let (before, after) = (draft.to_lowercase(), edit.to_lowercase());
    let (of_draft, of_edit) = (Vocabulary::of(&before), Vocabulary::of(&after));
    let (had, lost) = of_edit.weigh(&before);
    let (has, new) = of_draft.weigh(&after);

    let is_emptied = terms(&after).next().is_none() && terms(&before).next().is_some();
    let is_foreign = new > 3 * WORD && new * 2 > has;
    let is_answer = opens_as_an_answer(&before, &after) || (new > 0 && answers(&before, &after));
    if is_foreign || is_answer {
        Some(Damage::NotAnEdit)
    } else if is_emptied || (has + WORD) * 10 < had * 6 || size(edit) * 4 + 100 < size(draft) {
        Some(Damage::TooShort)
    } else if lost > 2 * WORD && lost * 2 > had {
        Some(Damage::NotAnEdit)
    } else if size(edit) > size(draft) * 3 / 2 + 110 {
        Some(Damage::TooLong)
    } else {
        lost_passage(draft, &of_edit, new).map(|passage| Damage::LostPassage(passage.to_owned()))
    }
}

/// `new` is the weight of the edit's own words, which may say a short passage in another way.
fn lost_passage<'a>(draft: &'a str, of_edit: &Vocabulary<'_>, new: usize) -> Option<&'a str> {
    let is_lost = |passage: &str, least: usize| {
        let (had, lost) = of_edit.weigh(&passage.to_lowercase());
        had >= least && lost * 4 >= had * 3
    };
    // A model that obeys "Proofread this note: …" returns only what follows the colon.
    let order = sentences(draft).next().and_then(|first| first.split_once([':', '：']));
    let order = order.map(|(order, _)| order).filter(|it| new == 0 && is_lost(it, 2 * WORD));
    order.or_else(|| sentences(draft).find(|sentence| is_lost(sentence, 5 * WORD)))
}

/// The words of a text, and the forms under which a misspelling of one would be found.
struct Vocabulary<'a> {
    words: HashSet<&'a str>,
    forms: HashSet<String>,
}

impl<'a> Vocabulary<'a> {
    fn of(text: &'a str) -> Vocabulary<'a> {
        let words: HashSet<&str> = terms(text).collect();
        let forms = words.iter().flat_map(|word| forms(word)).collect();
        Vocabulary { words, forms }
    }

    /// The weight of `text` without its filler, and how much of that this vocabulary lacks.
    fn weigh(&self, text: &str) -> (usize, usize) {
        let (mut whole, mut lacking) = (0, 0);
        for term in terms(text).filter(|term| !FILLER.contains(term)) {
            let weight = if term.starts_with(is_unspaced) { 1 } else { WORD };
            whole += weight;
            if !self.words.contains(term) && !forms(term).iter().any(|it| self.forms.contains(it)) {
                lacking += weight;
            }
        }
        (whole, lacking)
    }
}

/// The word, its first four letters, and the word without each of its letters. Two words that are
/// one slip apart share one of these.
fn forms(word: &str) -> Vec<String> {
    let letters = Vec::from_iter(word.chars().take(16));
    if letters.len() < 3 {
        return vec![word.to_owned()];
    }
    let without = |at| String::from_iter(letters[..at].iter().chain(&letters[at + 1..]));
    let whole = [String::from_iter(&letters), String::from_iter(letters.iter().take(4))];
    (0..letters.len()).map(without).chain(whole).collect()
}

/// The words, and each character of a script without spaces.
fn terms(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let term = &rest[rest.find(char::is_alphabetic)?..];
        rest = match term.strip_prefix(is_unspaced) {
            Some(after) => after,
            None => term.trim_start_matches(|c: char| c.is_alphabetic() && !is_unspaced(c)),
        };
        Some(&term[..term.len() - rest.len()])
    })
}

fn sentences(text: &str) -> impl Iterator<Item = &str> {
    text.split(['\n', '?', '!', '。', '？', '！']).flat_map(|part| part.split(". "))
}

fn size(text: &str) -> usize {
    text.split_whitespace().map(str::len).sum()
}

fn opens_as_an_answer(draft: &str, edit: &str) -> bool {
    OPENINGS.iter().any(|(opening, own)| edit.starts_with(opening) && !draft.contains(own))
}

/// The draft asks something, and the edit neither asks nor requests.
fn answers(draft: &str, edit: &str) -> bool {
    let has_any = |text: &str, list: &str| list.split(' ').any(|word| text.contains(word));
    let is_in = |list: &str, term: &str| list.split(' ').any(|word| word == term);
    let asks = |text: &str| {
        let is_lead_in = |term: &&str| is_in("so um uh hey hi ok and but", term);
        let mut openings = sentences(text).filter_map(|it| terms(it).find(|it| !is_lead_in(it)));
        openings.any(|term| is_in(QUESTION_WORDS, term) && (term != "when" || text.contains('?')))
            || has_any(text, CHINESE_QUESTION_WORDS)
    };
    asks(draft)
        && !asks(edit)
        && !has_any(edit, CHINESE_REQUEST_WORDS)
        && !sentences(edit).filter_map(|it| terms(it).next()).any(|it| is_in(REQUEST_VERBS, it))
        && !terms(edit).any(|term| is_in(REQUEST_WORDS, term))
}
