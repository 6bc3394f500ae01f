//! The guest's library, run natively.

mod cases;
mod corpus;
mod output;
mod property;
