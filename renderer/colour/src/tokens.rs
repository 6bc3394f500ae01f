//! Reduces a grammar's nested scopes to runs of ten kinds of token.

use std::sync::LazyLock;

use askback_renderer_common::token::Token;
use syntect::parsing::{ParseState, Scope, ScopeStack};

use crate::grammar::Grammar;

/// The first entry that a scope starts with decides. `Plain` ends the search, so that code inside
/// a string is not coloured as the string.
const SCOPES: [(Token, &str); 10] = [
    (
        Token::Plain,
        "meta.interpolation meta.template.expression meta.embedded string.unquoted.argument",
    ),
    (Token::Comment, "comment markup.quote"),
    (
        Token::Meta,
        "meta.annotation variable.annotation constant.character.escape markup.list.numbered.bullet",
    ),
    (
        Token::Property,
        "entity.other.attribute-name support.type.property-name meta.property-name entity.name.tag.yaml entity.name.tag.toml",
    ),
    (Token::String, "string constant.character markup.raw markup.underline.link"),
    (Token::Number, "constant support.constant variable.language entity.name.constant"),
    (
        Token::Keyword,
        "keyword storage markup.heading markup.bold markup.italic entity.name.section",
    ),
    (Token::Tag, "entity.name.tag"),
    (Token::Function, "entity.name.function support.function variable.function support.macro"),
    (Token::Type, "entity.name entity.other.inherited-class support.type support.class"),
];

/// Scopes whose token depends on more than their name.
struct Special {
    operator: Scope,
    keys: [Scope; 2],
}

static RULES: LazyLock<Vec<(Scope, Token)>> = LazyLock::new(|| {
    SCOPES
        .iter()
        .flat_map(|&(token, names)| names.split(' ').map(move |name| (scope(name), token)))
        .collect()
});

static SPECIAL: LazyLock<Special> = LazyLock::new(|| Special {
    operator: scope("keyword.operator"),
    keys: ["meta.mapping.key", "meta.structure.dictionary.key"].map(scope),
});

/// Each token and its length in bytes. `None` if the grammar is at fault.
pub fn runs(grammar: &Grammar, code: &str) -> Option<Vec<(Token, usize)>> {
    let mut state = ParseState::new(grammar.syntax);
    let mut stack = ScopeStack::new();
    let mut runs = Vec::new();
    for line in code.split_inclusive('\n') {
        let mut start = 0;
        let changes = state.parse_line(line, grammar.set).ok()?;
        for (end, change) in changes {
            if end > start {
                add(&mut runs, token(&stack, line.get(start..end)?), end - start);
                start = end;
            }
            stack.apply(&change).ok()?;
        }
        if line.len() > start {
            add(&mut runs, token(&stack, line.get(start..)?), line.len() - start);
        }
    }
    Some(runs)
}

fn add(runs: &mut Vec<(Token, usize)>, token: Token, length: usize) {
    match runs.last_mut() {
        Some((last, total)) if *last == token => *total += length,
        _ => runs.push((token, length)),
    }
}

fn token(stack: &ScopeStack, text: &str) -> Token {
    let Special { operator, keys } = &*SPECIAL;
    let is_word = text.starts_with(char::is_alphabetic);
    let mut scopes =
        stack.as_slice().iter().rev().filter(|&&scope| is_word || !operator.is_prefix_of(scope));
    let rule = |&scope: &Scope| RULES.iter().find(|(prefix, _)| prefix.is_prefix_of(scope));
    let token = scopes.find_map(rule).map_or(Token::Plain, |&(_, token)| token);
    let is_key = |&outer: &Scope| keys.iter().any(|key| key.is_prefix_of(outer));
    if token == Token::String && scopes.next().is_some_and(is_key) {
        Token::Property
    } else {
        token
    }
}

fn scope(name: &str) -> Scope {
    Scope::new(name).expect("the name is short")
}
