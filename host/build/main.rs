//! Builds the wasm that goes inside the binary.

#![expect(clippy::print_stdout, reason = "it is how a build script talks to cargo")]

mod cargo;
mod page;
mod renderer;

fn main() {
    // Naming any input stops cargo from running this script again after every edit of the host.
    println!("cargo::rerun-if-changed=../Cargo.toml");
    println!("cargo::rerun-if-changed=../Cargo.lock");
    renderer::build();
    page::build();
}
