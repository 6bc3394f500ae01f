//! Builds the front end: its wasm, and the script that loads it.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};

use wasm_bindgen_cli_support::Bindgen;

use crate::cargo::{build_wasm, variable};

pub fn build() {
    for input in
        ["frontend/Cargo.toml", "frontend/early.js", "frontend/src", "wire/Cargo.toml", "wire/src"]
    {
        println!("cargo::rerun-if-changed=../{input}");
    }
    let folder = variable("OUT_DIR").join("page");
    Bindgen::new()
        .input_path(build_wasm("askback-frontend", "page", "page"))
        .web(true)
        .expect("no other mode is set")
        .typescript(false)
        .omit_default_module_path(false)
        .remove_producers_section(true)
        .generate(&folder)
        .expect("the page's bindings can be generated");

    let glue = fs::read_to_string(folder.join("page.js")).expect("the bindings were written");
    let loader = glue + "\n__wbg_init();\n";
    let wasm = fs::read(folder.join("page_bg.wasm")).expect("the wasm was written");
    let mut hasher = DefaultHasher::new();
    (include_str!("../../frontend/early.js"), &loader, wasm).hash(&mut hasher);
    println!("cargo::rustc-env=ASKBACK_PAGE_BUILD={:016x}", hasher.finish());
    fs::write(folder.join("loader.js"), loader).expect("the loader can be written");
}
