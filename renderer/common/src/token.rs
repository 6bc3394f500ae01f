//! The kinds of token that code is coloured by.

/// The colour guest answers with runs of five bytes: a `Token`, then the run's length in bytes
/// as a little-endian `u32`. It returns no text, so it cannot change any.
pub const RUN_BYTES: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token {
    Plain,
    Comment,
    String,
    Number,
    Keyword,
    Function,
    Type,
    Property,
    Tag,
    Meta,
    Inserted,
    Deleted,
    Hunk,
}

/// The CSS class of each `Token` after `Plain`, in order.
pub const CLASSES: [&str; 12] =
    ["com", "str", "num", "key", "fun", "typ", "pro", "tag", "met", "add", "del", "hunk"];
