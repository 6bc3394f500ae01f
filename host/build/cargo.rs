//! Builds a workspace package for wasm32 with a second cargo, so that `cargo install` needs no other tool.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{self, Command};

const WASM_TARGET: &str = "wasm32-unknown-unknown";

/// What the outer cargo or clippy set for the host, and that would break or needlessly redo a wasm build.
const HOST_ONLY_VARIABLES: [&str; 7] = [
    "CARGO_BUILD_BUILD_DIR",
    "CARGO_BUILD_RUSTFLAGS",
    "CARGO_ENCODED_RUSTFLAGS",
    "CARGO_INCREMENTAL",
    "CLIPPY_ARGS",
    "RUSTC_WORKSPACE_WRAPPER",
    "RUSTFLAGS",
];

/// Builds one binary of `package` and returns the path of its `.wasm` file.
pub fn build_wasm(package: &str, bin: &str, profile: &str) -> PathBuf {
    require_wasm_target();
    let mut cargo = Command::new(variable("CARGO"));
    cargo.current_dir(variable("CARGO_MANIFEST_DIR"));
    cargo.args(["build", "--locked", "--target", WASM_TARGET, "--package", package, "--bin", bin]);
    cargo.args(["--profile", profile, "--target-dir"]).arg(guests_dir());
    for name in HOST_ONLY_VARIABLES {
        cargo.env_remove(name);
    }
    if profile == "guest" {
        // Scanning text is most of the renderer's work. The page does without, for older browsers.
        cargo.env("RUSTFLAGS", "-Ctarget-feature=+simd128");
    }
    let status = cargo.status().expect("cargo can be started");
    assert!(status.success(), "{package} did not build for {WASM_TARGET}");
    guests_dir().join(WASM_TARGET).join(profile).join(bin).with_extension("wasm")
}

/// `<target>/guests`. The outer cargo holds the lock on its own folder, and `OUT_DIR` differs
/// between build, test and clippy runs, which would each start from nothing.
pub fn guests_dir() -> PathBuf {
    let out_dir = variable("OUT_DIR");
    let build_dir = out_dir.ancestors().find(|dir| dir.ends_with("build"));
    build_dir.and_then(|dir| dir.ancestors().nth(2)).unwrap_or(&out_dir).join("guests")
}

/// A path that cargo gives to every build script.
pub fn variable(name: &str) -> PathBuf {
    env::var_os(name).unwrap_or_else(|| panic!("cargo sets {name}")).into()
}

fn require_wasm_target() {
    let arguments = ["--print", "target-libdir", "--target", WASM_TARGET];
    let output =
        Command::new(variable("RUSTC")).args(arguments).output().expect("rustc can be started");
    if !Path::new(String::from_utf8_lossy(&output.stdout).trim()).is_dir() {
        println!(
            "cargo::error=askback needs Rust's {WASM_TARGET} target: run \
             `rustup target add {WASM_TARGET}`, or build with `scripts/run`, which sets it up."
        );
        // Cargo fails on the line above. A failing exit code would bury it in the script's output.
        process::exit(0);
    }
}
