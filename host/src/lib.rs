pub mod cleaner;
pub mod input;
pub mod log;
pub mod sandbox;
pub mod settings;
