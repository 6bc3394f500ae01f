//! What the guest that draws diagrams answers. It is data: the host writes the HTML around it.

use serde::{Deserialize, Serialize};

pub type Outcome = Result<Picture, Refusal>;

#[derive(Debug, Serialize, Deserialize)]
pub struct Picture {
    pub svg: String,
    /// In CSS pixels, when there is room for it.
    pub size: [u32; 2],
    /// The text alternative.
    pub description: String,
    /// The parts of the source that have words which the picture lacks, in their order.
    pub left_out: Vec<String>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub enum Refusal {
    UnknownKind,
    /// The start of a statement that makes no sense, and without which the picture would mislead.
    Unreadable(String),
    Empty,
    TooLarge,
    /// No layout was found in which every label can be read.
    Tangled,
}

pub fn to_bytes(outcome: &Outcome) -> Vec<u8> {
    postcard::to_stdvec(outcome).expect("an outcome is plain data")
}

pub fn from_bytes(bytes: &[u8]) -> Option<Outcome> {
    postcard::from_bytes(bytes).ok()
}
