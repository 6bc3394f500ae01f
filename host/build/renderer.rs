//! Compiles the sandbox's guests to machine code, so that the binary ships without a compiler.

#[path = "../src/sandbox/engine.rs"]
mod engine;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::{env, fs};

use crate::cargo;

const GUESTS: [&str; 3] = ["askback-renderer", "askback-colour", "askback-maths"];

/// Leaves `<guest>.cwasm` in `OUT_DIR` for each guest.
pub fn build() {
    let target = env::var("TARGET").expect("cargo sets TARGET");
    println!("cargo::rerun-if-changed=../renderer");
    println!("cargo::rustc-env=ASKBACK_TARGET={target}");
    let mut config = engine::config(&target).expect("wasmtime supports the target");
    // SAFETY: every access is still checked. This only lets the check be a branch, which a guest could
    // use to speculate past its memory if it were an attacker's code and had a clock. It is neither.
    unsafe { config.cranelift_flag_set("enable_heap_access_spectre_mitigation", "false") };
    let engine = wasmtime::Engine::new(&config).expect("the settings fit together");
    let diagrams = env::var_os("CARGO_FEATURE_DIAGRAMS").map(|_| "askback-diagram");
    for guest in GUESTS.into_iter().chain(diagrams) {
        let wasm =
            fs::read(cargo::build_wasm(guest, guest, "guest")).expect("cargo wrote the guest");
        let compiled = compile_or_reuse(&engine, guest, &wasm);
        let file = cargo::variable("OUT_DIR").join(guest).with_extension("cwasm");
        fs::write(file, compiled).expect("OUT_DIR is writable");
    }
}

/// This script also runs after each front-end edit, which should not cost a run of Cranelift.
/// The cache holds the latest machine code of each guest, after a hash of all that it depends on.
fn compile_or_reuse(engine: &wasmtime::Engine, guest: &str, wasm: &[u8]) -> Vec<u8> {
    let mut hasher = DefaultHasher::new();
    // Any compiled module records the target and the settings, but only wasmtime's major version.
    let settings = engine.precompile_module(b"\0asm\x01\0\0\0").expect("an empty module is valid");
    let mut locked = include_str!("../../Cargo.lock").lines();
    let version = locked.find(|line| *line == r#"name = "wasmtime""#).and_then(|_| locked.next());
    (wasm, settings, version).hash(&mut hasher);
    let key = hasher.finish().to_le_bytes();

    let cache = cargo::guests_dir().join(guest).with_extension("cache");
    if let Some(compiled) = fs::read(&cache).unwrap_or_default().strip_prefix(&key) {
        return compiled.to_vec();
    }
    let compiled = engine.precompile_module(wasm).expect("the guest is valid wasm");
    // The rename keeps an interrupted build from leaving half a file behind the right key.
    let partial = cache.with_extension(std::process::id().to_string());
    fs::write(&partial, [&key, &compiled[..]].concat())
        .and_then(|()| fs::rename(&partial, &cache))
        .expect("the target folder is writable");
    compiled
}
