//! The wasmtime settings. The build script includes this file too: code compiled under other
//! settings would not load.

use wasmtime::{Config, Engine};

pub fn new(target: &str) -> wasmtime::Result<Engine> {
    let mut config = Config::new();
    // Without a target, the CPU features of the machine that builds would be baked in.
    config.target(target)?;
    config.consume_fuel(true);
    config.epoch_interruption(true);
    // A module is loaded for one message, so an image to share between instances is only a copy more.
    config.memory_init_cow(false);
    // Nothing reads a guest's backtrace, and the map is a fifth of the compiled file.
    config.generate_address_map(false);
    Engine::new(&config)
}
