pub mod browser;
pub mod cleaner;
pub mod input;
pub mod log;
pub mod native;
pub mod sandbox;
pub mod settings;
pub mod system;
