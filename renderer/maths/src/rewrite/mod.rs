//! Turns TeX as models write it into the TeX that math-core reads, and refuses what could hide.

mod rows;
mod text;

use crate::tex::{self, Node};

/// math-core can recurse once for each command, braces or no braces, and a guest's stack is small.
/// This counts the commands that come earlier in the same cell and in the groups around it.
const MAX_OPEN_COMMANDS: usize = 200;
/// In ems.
const MAX_SPACE: f32 = 8.0;
/// The first private-use character. Insert `n` travels through math-core as the `n`th after it.
pub const FIRST_STAND_IN: u32 = 0xE000;

/// These hide, shrink or move words, or take an argument that is never painted. A command that
/// math-core does not know, such as `\def` or `\llap`, fails there.
#[rustfmt::skip]
const REFUSED: &[&str] = &[
    "color", "eqref", "genfrac", "hphantom", "hskip", "kern", "label", "mkern", "mskip", "mspace",
    "phantom", "sideset", "vphantom",
];

/// The formula says the same without these.
#[rustfmt::skip]
const DROPPED: &[&str] = &[
    "!", "Large", "allowbreak", "large", "mathstrut", "negthinspace", "nonumber", "normalsize",
    "notag", "small", "strut",
];

/// Commands that math-core lacks or spaces badly, and what it has in their place.
#[rustfmt::skip]
const ALIASES: &[(&str, &str)] = &[
    ("AA", r"\mathrm{Å}"), ("dotsb", r"\cdots"), ("dotsc", r"\ldots"), ("dotsm", r"\cdots"),
    ("euro", "€"), ("mathbbm", r"\mathbb"), ("mathds", r"\mathbb"), ("pmb", r"\boldsymbol"),
    ("colon", r"\mathpunct{:}"), ("qed", r"\square"), ("textdegree", r"\degree"),
    ("sgn", r"\operatorname{sgn}"), ("sech", r"\operatorname{sech}"), ("csch", r"\operatorname{csch}"),
    ("nicefrac", r"\tfrac"), ("LaTeX", r"\mathrm{LaTeX}"), ("TeX", r"\mathrm{TeX}"),
    ("varinjlim", r"\underrightarrow{\lim}"), ("varprojlim", r"\underleftarrow{\lim}"),
];

/// What math-core would refuse or alter, and so is put in afterwards.
pub enum Insert {
    Text {
        text: String,
        classes: Vec<&'static str>,
    },
    /// For the row that starts with the stand-in.
    Class(&'static str),
}

#[derive(Default)]
pub struct Rewritten {
    pub tex: String,
    pub inserts: Vec<Insert>,
    /// The letters and digits that math-core has to paint.
    pub letters: Vec<char>,
    open_commands: usize,
}

pub fn rewrite(nodes: &[Node]) -> Option<Rewritten> {
    let mut out = Rewritten::default();
    rows::formula(nodes, &mut out)?;
    Some(out)
}

fn maths(nodes: &[Node], out: &mut Rewritten) -> Option<()> {
    let open_commands = out.open_commands;
    let mut rest = nodes;
    while let Some(node) = rest.first() {
        let word = rest.iter().take_while(|node| is_prose(node)).count();
        if word > 0 {
            text::text(rest.split_off(..word)?, &[], out)?;
            continue;
        }
        let before = &nodes[..nodes.len() - rest.len()];
        rest = &rest[1..];
        match node {
            Node::Character('%') if is_percentage(before) => out.tex.push_str(r"\%"),
            Node::Character('%' | '$' | '&') => return None,
            Node::Character('#') => out.tex.push_str(r"\#"),
            Node::Character(character) => literal(*character, out),
            Node::Command(name) => command(name, &mut rest, out)?,
            Node::Group(nodes) => group(nodes, out)?,
            Node::Environment(name, body) => rows::environment(name, body, out)?,
        }
    }
    out.open_commands = open_commands;
    Some(())
}

/// Whether it belongs to a script other than Latin and Greek. Set letter by letter, as variables
/// are, its words would lose their joins and their direction.
fn is_prose(node: &Node) -> bool {
    matches!(node, Node::Character('\u{400}'..='\u{1CFF}' | '\u{2E80}'..='\u{FFFF}'))
}

/// After a number, `%` is meant as a sign. Anywhere else it starts a comment.
fn is_percentage(before: &[Node]) -> bool {
    matches!(before.last(), Some(Node::Character('0'..='9')))
}

fn literal(character: char, out: &mut Rewritten) {
    out.tex.push(character);
    if character.is_ascii_alphanumeric() {
        out.letters.push(character);
    }
}

fn group(nodes: &[Node], out: &mut Rewritten) -> Option<()> {
    out.tex.push('{');
    rows::formula(nodes, out)?;
    out.tex.push('}');
    Some(())
}

fn command(name: &str, rest: &mut &[Node], out: &mut Rewritten) -> Option<()> {
    out.open_commands += 1;
    if out.open_commands > MAX_OPEN_COMMANDS || REFUSED.contains(&name) {
        return None;
    }
    if let Some(classes) = text::classes(name) {
        return text::text(tex::argument(rest)?, classes, out);
    }
    match name {
        "boxed" => with_class("boxed", out, |out| {
            out.tex.push_str(r"\displaystyle");
            group(tex::argument(rest)?, out)
        })?,
        "fbox" => with_class("boxed", out, |out| text::text(tex::argument(rest)?, &[], out))?,
        "substack" => {
            with_class("stack", out, |out| rows::environment("matrix", tex::argument(rest)?, out))?
        }
        "operatorname" | "mathop" => {
            let mut has_limits = tex::take(rest, '*') || name == "mathop";
            let operator_name = tex::argument(rest)?;
            // math-core refuses this after anything but an operator with a plain name.
            if rest.first() == Some(&Node::Command("limits")) {
                *rest = &rest[1..];
                has_limits = true;
            }
            operator(operator_name, has_limits, out)?;
        }
        "cancelto" => {
            let result = tex::argument(rest)?;
            out.tex.push_str(r"{\cancel");
            group(tex::argument(rest)?, out)?;
            out.tex.push('^');
            group(result, out)?;
            out.tex.push('}');
        }
        "hspace" => {
            tex::take(rest, '*');
            let ems = tex::length(tex::argument(rest)?)?;
            if !(0.0..=MAX_SPACE).contains(&ems) {
                return None;
            }
            out.tex.push_str(&format!(r"\hspace{{{ems:.2}em}}"));
        }
        // math-core would draw one stroke for both, which says the opposite.
        "not" if rest.first() == Some(&Node::Command("not")) => return None,
        _ if DROPPED.contains(&name) => {}
        _ => {
            match ALIASES.iter().find(|(alias, _)| *alias == name) {
                Some((_, tex)) => out.tex.push_str(tex),
                None => out.tex.extend([r"\", name]),
            }
            // math-core would read a letter or a star that follows as part of the name.
            out.tex.push(' ');
        }
    }
    Some(())
}

/// math-core writes an operator's name without escaping it, so only a plain one is sent as such.
fn operator(name: &[Node], has_limits: bool, out: &mut Rewritten) -> Option<()> {
    let name = match tex::trim(name) {
        [Node::Command("mathrm" | "text"), Node::Group(name)] => name,
        name => name,
    };
    let Some(plain) = name.iter().map(plain_name).collect::<Option<String>>() else {
        out.tex.push_str(r"\mathrm");
        return group(name, out);
    };
    out.letters.extend(plain.chars().filter(char::is_ascii_alphanumeric));
    out.tex.extend([r"\operatorname", if has_limits { "*" } else { "" }, "{", &plain, "}"]);
    Some(())
}

fn plain_name(node: &Node) -> Option<String> {
    match node {
        Node::Character('_') | Node::Command("_") => Some(r"\_".to_owned()),
        Node::Command("," | ":" | ";" | " ") => Some(r"\,".to_owned()),
        Node::Command(name @ ("arg" | "max" | "min")) => Some((*name).to_owned()),
        Node::Character(c) if c.is_alphanumeric() || " -.".contains(*c) => Some(c.to_string()),
        _ => None,
    }
}

fn with_class(
    class: &'static str,
    out: &mut Rewritten,
    write: impl FnOnce(&mut Rewritten) -> Option<()>,
) -> Option<()> {
    out.tex.push('{');
    insert(Insert::Class(class), out)?;
    out.tex.push('{');
    write(out)?;
    out.tex.push_str("}}");
    Some(())
}

fn insert(insert: Insert, out: &mut Rewritten) -> Option<()> {
    let stand_in = char::from_u32(FIRST_STAND_IN + out.inserts.len() as u32)?;
    out.tex.push_str(&format!(r"\text{{{stand_in}}}"));
    out.inserts.push(insert);
    Some(())
}
