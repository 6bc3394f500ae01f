//! Environments, line breaks and tags. No equation gets a number that its author did not write.

use super::{Rewritten, maths, text, with_class};
use crate::tex::{self, Node};

type Row<'n, 'a> = &'n [Node<'a>];

/// A whole formula or group, which models break into lines without opening an environment.
pub fn formula(nodes: &[Node], out: &mut Rewritten) -> Option<()> {
    let rows = split_rows(nodes);
    match rows[..] {
        _ if nodes.contains(&Node::Character('&')) && rows.len() > 1 => {
            table("aligned", "", nodes, out)
        }
        [] => Some(()),
        [row] => tagged(row, r"\qquad", out),
        _ => table("gathered", "", nodes, out),
    }
}

pub fn environment(name: &str, mut body: &[Node], out: &mut Rewritten) -> Option<()> {
    match name.strip_suffix('*').unwrap_or(name) {
        "equation" | "displaymath" => formula(body, out),
        "align" | "aligned" | "flalign" | "split" => table("aligned", "", body, out),
        "alignat" | "alignedat" => {
            let [Node::Character('1'..='9')] = tex::argument(&mut body)? else { return None };
            table("aligned", "", body, out)
        }
        "eqnarray" => table("darray", "{rcl}", body, out),
        "gather" | "gathered" | "multline" => table("gathered", "", body, out),
        "smallmatrix" => with_class("smaller", out, |out| table("matrix", "", body, out)),
        "array" | "darray" | "subarray" => {
            let columns = columns(tex::argument(&mut body)?)?;
            table(name, &columns, body, out)
        }
        "matrix" | "pmatrix" | "bmatrix" | "Bmatrix" | "vmatrix" | "Vmatrix" | "cases"
        | "dcases" | "rcases" | "drcases" => table(name, "", body, out),
        _ => None,
    }
}

fn columns(mut rest: &[Node]) -> Option<String> {
    let mut columns = String::new();
    while let Some(node) = rest.split_off_first() {
        match node {
            Node::Character(column @ ('l' | 'c' | 'r' | '|' | ':')) => columns.push(*column),
            Node::Character(' ') => {}
            Node::Character('@') if tex::argument(&mut rest)?.is_empty() => {}
            _ => return None,
        }
    }
    Some(format!("{{{columns}}}"))
}

fn table(name: &str, columns: &str, body: &[Node], out: &mut Rewritten) -> Option<()> {
    let ampersands = |row: Row| row.iter().filter(|node| **node == Node::Character('&')).count();
    let rows = split_rows(body);
    let most = rows.iter().map(|row| ampersands(row)).max()?;
    out.tex.extend([r"\begin{", name, "}", columns]);
    for (index, row) in rows.into_iter().enumerate() {
        if index > 0 {
            // The space keeps a row that starts with `[` from being read as a gap.
            out.tex.push_str(r"\\ ");
        }
        // Tags line up in a column of their own.
        let to_tags = if name == "aligned" { most - ampersands(row) + 1 } else { 0 };
        let gap = "&".repeat(to_tags) + r"\quad";
        let mut cells = row.split(|node| *node == Node::Character('&'));
        let last = cells.next_back()?;
        for cell in cells {
            maths(cell, out)?;
            out.tex.push('&');
        }
        tagged(last, &gap, out)?;
    }
    out.tex.extend([r"\end{", name, "}"]);
    Some(())
}

/// Leaves out empty rows and gaps such as `\\[4pt]`, with which a formula could make a tall blank.
fn split_rows<'n, 'a>(nodes: &'n [Node<'a>]) -> Vec<Row<'n, 'a>> {
    let rows = nodes.split(|node| matches!(node, Node::Command("\\" | "newline" | "cr")));
    rows.enumerate()
        .map(|(index, row)| tex::trim(if index == 0 { row } else { after_gap(row).unwrap_or(row) }))
        .filter(|row| !row.is_empty())
        .collect()
}

fn after_gap<'n, 'a>(row: Row<'n, 'a>) -> Option<Row<'n, 'a>> {
    let inside = row.strip_prefix(&[Node::Character('[')])?;
    let end = inside.iter().position(|node| *node == Node::Character(']'))?;
    tex::length(&inside[..end])?;
    Some(&inside[end + 1..])
}

/// Writes a row's last cell, with its `\tag` moved to the end, after `gap`.
fn tagged(cell: &[Node], gap: &str, out: &mut Rewritten) -> Option<()> {
    let Some(at) = cell.iter().position(|node| *node == Node::Command("tag")) else {
        return maths(cell, out);
    };
    let mut rest = &cell[at + 1..];
    let is_bare = tex::take(&mut rest, '*');
    let tag = tex::argument(&mut rest)?;
    maths(&cell[..at], out)?;
    maths(rest, out)?;
    let (open, close) = if is_bare { ("", "") } else { (r"\text{(}", r"\text{)}") };
    out.tex.extend([gap, open]);
    text::text(tag, &[], out)?;
    out.tex.push_str(close);
    Some(())
}
