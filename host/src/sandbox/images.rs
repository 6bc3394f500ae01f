//! The guests' machine code, as the build script left it, and how it becomes a module.
//!
//! On Linux it lies among the binary's own code and runs where it is, so a guest costs only the pages
//! that it touches. Elsewhere wasmtime copies it.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use wasmtime::{CustomCodeMemory, Engine, Module};

use super::engine;

const RUNS_IN_PLACE: bool = cfg!(target_os = "linux");

pub struct Image {
    code: &'static Aligned<[u8]>,
    module: Mutex<Option<Module>>,
}

/// To the largest page of any system, which some machine code counts on.
#[repr(C, align(65536))]
struct Aligned<Bytes: ?Sized>(Bytes);

macro_rules! image {
    ($file:literal) => {{
        const BYTES: usize = include_bytes!(concat!(env!("OUT_DIR"), $file)).len();
        // SAFETY: the section holds nothing else, and the linker joins it to the binary's code.
        #[cfg_attr(target_os = "linux", unsafe(link_section = ".text.guests"))]
        static CODE: Aligned<[u8; BYTES]> =
            Aligned(*include_bytes!(concat!(env!("OUT_DIR"), $file)));
        Image { code: &CODE, module: Mutex::new(None) }
    }};
}

pub static RENDERER: Image = image!("/askback-renderer.cwasm");
pub static COLOUR: Image = image!("/askback-colour.cwasm");
pub static MATHS: Image = image!("/askback-maths.cwasm");
#[cfg(feature = "diagrams")]
pub static DIAGRAM: Option<Image> = Some(image!("/askback-diagram.cwasm"));
#[cfg(not(feature = "diagrams"))]
pub static DIAGRAM: Option<Image> = None;

impl Image {
    /// It is loaded once, since wasmtime tells modules apart by the address of their code.
    pub fn module(&self) -> wasmtime::Result<Module> {
        let mut loaded = self.module.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(module) = &*loaded {
            return Ok(module.clone());
        }
        let (engine, code) = (engine(), &self.code.0);
        // SAFETY: the bytes are what `precompile_module` returned in the build script. They are part
        // of this binary, so they never change and outlive the module.
        let module = unsafe {
            if RUNS_IN_PLACE {
                Module::deserialize_raw(engine, code.into())?
            } else {
                Module::deserialize(engine, code)?
            }
        };
        Ok(loaded.insert(module).clone())
    }
}

fn engine() -> &'static Engine {
    static ENGINE: OnceLock<Engine> = OnceLock::new();
    ENGINE.get_or_init(|| {
        let mut config =
            engine::config(env!("ASKBACK_TARGET")).expect("the build used this target");
        if RUNS_IN_PLACE {
            config.with_custom_code_memory(Some(Arc::new(AlreadyExecutable)));
        }
        Engine::new(&config).expect("the build used these settings")
    })
}

struct AlreadyExecutable;

impl CustomCodeMemory for AlreadyExecutable {
    fn required_alignment(&self) -> usize {
        1
    }

    fn publish_executable(&self, _: *const u8, _: usize) -> wasmtime::Result<()> {
        Ok(())
    }

    fn unpublish_executable(&self, _: *const u8, _: usize) -> wasmtime::Result<()> {
        Ok(())
    }
}
