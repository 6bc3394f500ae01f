//! Passes over the tree that change no word, but keep each of them where it can be read.

pub mod direction;
pub mod folds;
pub mod tables;
