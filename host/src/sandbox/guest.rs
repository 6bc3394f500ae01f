//! Runs a guest under its limits, off the async thread. The calling convention is described in
//! `askback_renderer_common::exchange`.

use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use tokio::sync::Semaphore;
use tokio::time::{Instant, timeout_at};
use wasmtime::{Module, ResourceLimiter, Store, Trap};

use super::images::Image;
use super::{Fallback, engine};

const MIB: usize = 1 << 20;

/// A guest pauses after this much, which is about a millisecond's, and goes on unless it is stopped.
const FUEL_BETWEEN_LOOKS: u64 = 5_000_000;

/// What one message may cost.
#[derive(Clone, Copy)]
pub struct Limits {
    /// Wall-clock time for the whole job, and the wait for its turn. It bounds a slow or busy machine, which fuel does not.
    pub time: Duration,
    /// Roughly wasm instructions, for each call. The same input always uses the same amount.
    pub fuel: u64,
    /// Bytes of linear memory. The host's copies of the input and the output are not counted.
    pub memory: usize,
    /// Bytes that a call may return. It is checked before they are copied out.
    pub output: usize,
}

pub const LIMITS: Limits = Limits {
    time: Duration::from_secs(2),
    fuel: 12_000_000_000,
    memory: engine::MEMORY,
    output: 10 * MIB,
};

/// Each lane runs two guests at once. That bounds the process, and a message that burns its whole
/// budget neither fills its own lane nor touches the others.
#[derive(Clone, Copy)]
pub enum Lane {
    /// Text so short that even the worst of it is done in a moment.
    Short,
    Long,
    /// What the text doesn't wait for.
    Later,
}

impl Lane {
    pub fn for_input(bytes: usize) -> Lane {
        if bytes <= 64 << 10 { Lane::Short } else { Lane::Long }
    }

    fn turns(self) -> &'static Semaphore {
        static TURNS: [Semaphore; 3] = [const { Semaphore::const_new(2) }; 3];
        &TURNS[self as usize]
    }
}

/// Hands the guest in `image` to `job` on a blocking thread. Its calls fail once the time is up or
/// this future is dropped.
pub async fn run<T: Send + 'static>(
    image: &'static Image,
    lane: Lane,
    limits: Limits,
    job: impl FnOnce(&Guest) -> Result<T, Fallback> + Send + 'static,
) -> Result<T, Fallback> {
    let deadline = Instant::now() + limits.time;
    let turn = timeout_at(deadline, lane.turns().acquire()).await.map_err(|_| Fallback::Time)?;
    let stopped = Arc::new(AtomicBool::new(false));
    let stop = StopOnDrop(stopped.clone());
    let mut task = tokio::task::spawn_blocking(move || {
        let _turn = turn;
        let module = image.module().map_err(could_not_start)?;
        job(&Guest { module, limits, stopped })
    });
    let joined = match timeout_at(deadline, &mut task).await {
        Ok(joined) => joined,
        Err(_) => {
            drop(stop);
            task.await
        }
    };
    joined.unwrap_or(Err(Fallback::Crash))
}

struct StopOnDrop(Arc<AtomicBool>);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

pub struct Guest {
    module: Module,
    pub limits: Limits,
    stopped: Arc<AtomicBool>,
}

impl Guest {
    pub fn is_stopped(&self) -> bool {
        self.stopped.load(Ordering::Relaxed)
    }

    /// A fresh instance. It is given no imports, so it can do nothing but compute.
    pub fn instantiate(&self) -> Result<Instance, Fallback> {
        let memory = MemoryLimit { bytes: self.limits.memory };
        let mut store = Store::new(self.module.engine(), memory);
        store.limiter(|memory| memory);
        store.set_fuel(self.limits.fuel).map_err(could_not_start)?;
        store.fuel_async_yield_interval(Some(FUEL_BETWEEN_LOOKS)).map_err(could_not_start)?;
        let instance = wasmtime::Instance::new_async(&mut store, &self.module, &[]);
        let instance = unless_stopped(&self.stopped, instance)?;
        let stopped = self.stopped.clone();
        Ok(Instance { store, instance, output_limit: self.limits.output, stopped })
    }
}

pub struct Instance {
    store: Store<MemoryLimit>,
    instance: wasmtime::Instance,
    output_limit: usize,
    stopped: Arc<AtomicBool>,
}

impl Instance {
    /// After an error the guest's memory is in an unknown state, and the instance must be dropped.
    pub fn call(&mut self, export: &str, input: &str, fuel: u64) -> Result<Vec<u8>, Fallback> {
        let stopped = self.stopped.clone();
        unless_stopped(&stopped, self.exchange(export, input, fuel))
    }

    async fn exchange(
        &mut self,
        export: &str,
        input: &str,
        fuel: u64,
    ) -> wasmtime::Result<Vec<u8>> {
        let Self { store, instance, output_limit, .. } = self;
        store.set_fuel(fuel)?;
        let memory = instance.get_memory(&mut *store, "memory").ok_or(Fallback::Crash)?;
        let reserve = instance.get_typed_func::<u32, u32>(&mut *store, "reserve")?;
        let address = reserve.call_async(&mut *store, input.len().try_into()?).await?;
        memory.write(&mut *store, address as usize, input.as_bytes())?;

        let export = instance.get_typed_func::<(), u64>(&mut *store, export)?;
        let packed = export.call_async(&mut *store, ()).await?;
        let (address, length) = ((packed >> 32) as usize, packed as u32 as usize);
        if length > *output_limit {
            return Err(Fallback::Output.into());
        }
        let mut output = vec![0; length];
        memory.read(&*store, address, &mut output)?;
        Ok(output)
    }
}

/// A guest waits for nothing, so its `work` is pending only when it has paused to be looked at.
fn unless_stopped<T>(
    stopped: &AtomicBool,
    work: impl Future<Output = wasmtime::Result<T>>,
) -> Result<T, Fallback> {
    let mut work = pin!(work);
    while !stopped.load(Ordering::Relaxed) {
        if let Poll::Ready(result) = work.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            return result.map_err(cause);
        }
    }
    Err(Fallback::Time)
}

struct MemoryLimit {
    bytes: usize,
}

impl ResourceLimiter for MemoryLimit {
    fn memory_growing(
        &mut self,
        _: usize,
        desired: usize,
        _: Option<usize>,
    ) -> wasmtime::Result<bool> {
        if desired > self.bytes {
            return Err(Fallback::Memory.into());
        }
        Ok(true)
    }

    /// A guest's one table holds its function pointers, and never grows.
    fn table_growing(
        &mut self,
        current: usize,
        _: usize,
        _: Option<usize>,
    ) -> wasmtime::Result<bool> {
        Ok(current == 0)
    }
}

fn cause(error: wasmtime::Error) -> Fallback {
    match error.downcast_ref::<Trap>() {
        Some(Trap::OutOfFuel) => Fallback::Time,
        Some(_) => Fallback::Crash,
        None => error.downcast_ref().copied().unwrap_or_else(|| could_not_start(error)),
    }
}

/// The fault of the machine rather than the message, such as a cap on address space.
fn could_not_start(error: wasmtime::Error) -> Fallback {
    tracing::error!(error = format!("{error:#}"), "the sandbox could not run");
    Fallback::Crash
}
