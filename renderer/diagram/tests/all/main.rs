//! The diagram crate's tests, in one binary.

mod cases;
mod corpus;
mod output;
mod property;
