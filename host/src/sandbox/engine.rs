//! The wasmtime settings. The build script includes this file too: code compiled under other
//! settings would not load.

use wasmtime::Config;

/// The most memory that any guest gets.
pub const MEMORY: usize = 128 << 20;

pub fn config(target: &str) -> wasmtime::Result<Config> {
    let mut config = Config::new();
    // Without a target, the CPU features of the machine that builds would be baked in.
    config.target(target)?;
    config.consume_fuel(true);
    // By default each guest takes 4 GiB of address space, which a locked-down process doesn't have.
    config.memory_reservation(MEMORY as u64);
    config.memory_reservation_for_growth(0);
    config.memory_may_move(false);
    config.memory_guard_size(1 << 16);
    // An image of a guest's data, to share between its instances, would be one more copy to keep.
    config.memory_init_cow(false);
    // Nothing reads a guest's backtrace, and the map is a fifth of the compiled file.
    config.generate_address_map(false);
    Ok(config)
}
