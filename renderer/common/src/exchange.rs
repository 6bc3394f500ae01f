//! The guest's side of a call.
//!
//! The host calls the export `reserve(length)` and writes UTF-8 at the address that it returns.
//! It then calls an export without arguments, which returns `address << 32 | length` of the output.

use std::sync::Mutex;

static BUFFER: Mutex<Vec<u8>> = Mutex::new(Vec::new());

#[cfg_attr(target_arch = "wasm32", unsafe(no_mangle))]
pub extern "C" fn reserve(length: usize) -> *mut u8 {
    let mut buffer = BUFFER.lock().expect("a panic ends the instance");
    *buffer = vec![0; length];
    buffer.as_mut_ptr()
}

/// Replaces the input with what `work` makes of it.
pub fn answer(work: impl FnOnce(&str) -> Vec<u8>) -> u64 {
    let mut buffer = BUFFER.lock().expect("a panic ends the instance");
    *buffer = work(str::from_utf8(&buffer).expect("the host sends UTF-8"));
    (buffer.as_ptr() as u64) << 32 | buffer.len() as u64
}
