//! What askback needs from the operating system: which one it is, the person's desktop session,
//! and child processes that can't disturb the protocol.

mod folders;
pub mod notification;
pub mod peer;
pub mod process;
mod session;

pub use folders::{make_private, private_file, state_folder};
pub use session::Session;

/// Megabytes of text take long enough to delay a dialog on the runtime's one thread.
pub async fn off_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    match tokio::task::spawn_blocking(work).await {
        Ok(value) => value,
        Err(error) if error.is_panic() => std::panic::resume_unwind(error.into_panic()),
        // The runtime is shutting down, and will drop this future.
        Err(_) => std::future::pending().await,
    }
}

pub fn machine_name() -> String {
    #[cfg(unix)]
    {
        let mut name = [0u8; 256];
        // SAFETY: the call writes at most the length that it is given, which leaves a final NUL.
        unsafe { libc::gethostname(name.as_mut_ptr().cast(), name.len() - 1) };
        String::from_utf8_lossy(name.split(|byte| *byte == 0).next().unwrap_or_default())
            .into_owned()
    }
    #[cfg(not(unix))]
    std::env::var("COMPUTERNAME").unwrap_or_default()
}

/// Passed to the functions that build commands, so that every system's are tested on any of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum System {
    /// Linux, and any other Unix with X11 or Wayland.
    Linux,
    /// Linux inside Windows, whose browser is the one that the person uses.
    Wsl,
    MacOs,
    Windows,
}

impl System {
    pub fn current() -> Self {
        if cfg!(windows) {
            return Self::Windows;
        }
        if cfg!(target_os = "macos") {
            return Self::MacOs;
        }
        // A client may strip the variable, and a custom kernel may drop the name.
        let kernel = std::fs::read_to_string("/proc/sys/kernel/osrelease").unwrap_or_default();
        let named = kernel.to_lowercase().contains("microsoft");
        if named || std::env::var_os("WSL_DISTRO_NAME").is_some() { Self::Wsl } else { Self::Linux }
    }
}
