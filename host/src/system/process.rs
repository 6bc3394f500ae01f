//! Child processes. Each starts here, so none inherits stdin, stdout, stderr or the model's key.

use std::ffi::OsStr;
use std::process::Stdio;

use tokio::process::Command;

/// A child that dies when it is dropped and, on Linux, when askback is killed.
pub fn owned(program: impl AsRef<OsStr>) -> Command {
    let mut command = isolated(program);
    command.kill_on_drop(true);
    #[cfg(target_os = "linux")]
    {
        let parent = std::process::id();
        let die_with_parent = move || {
            // SAFETY: PR_SET_PDEATHSIG takes one integer and touches no memory.
            unsafe { libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong) };
            // A parent that died before that call would never send the signal.
            let orphaned = std::os::unix::process::parent_id() != parent;
            if orphaned { Err(std::io::ErrorKind::BrokenPipe.into()) } else { Ok(()) }
        };
        // SAFETY: the closure makes two async-signal-safe calls and allocates nothing.
        unsafe { command.pre_exec(die_with_parent) };
    }
    #[cfg(windows)]
    command.creation_flags(windows::CREATE_NO_WINDOW);
    command
}

/// A child that outlives askback and any signal to its process group, and has no terminal to take
/// over.
pub fn detached(program: impl AsRef<OsStr>) -> Command {
    let mut command = isolated(program);
    #[cfg(unix)]
    // SAFETY: setsid is async-signal-safe, and the closure allocates nothing.
    unsafe {
        command.pre_exec(|| match libc::setsid() {
            -1 => Err(std::io::Error::last_os_error()),
            _ => Ok(()),
        })
    };
    #[cfg(windows)]
    command.creation_flags(windows::CREATE_NO_WINDOW | windows::CREATE_NEW_PROCESS_GROUP);
    command
}

/// The same, and no descendant either, since some clients kill a server's whole tree. What is
/// spawned exits at once, and must be waited for.
pub fn orphaned(program: impl AsRef<OsStr>) -> Command {
    #[cfg_attr(not(unix), expect(unused_mut, reason = "Windows keeps no tree"))]
    let mut command = detached(program);
    #[cfg(unix)]
    // SAFETY: fork and _exit are async-signal-safe, and the closure allocates nothing.
    unsafe {
        command.pre_exec(|| match libc::fork() {
            -1 => Err(std::io::Error::last_os_error()),
            0 => Ok(()),
            _ => libc::_exit(0),
        })
    };
    command
}

fn isolated(program: impl AsRef<OsStr>) -> Command {
    #[cfg(windows)]
    windows::keep_stdio_private();
    let mut command = Command::new(program);
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    command.env_remove("LLM_API_KEY");
    command
}

/// 0 is root. Windows has no such number, and gets another.
pub fn user_id() -> u32 {
    #[cfg(unix)]
    // SAFETY: geteuid takes nothing and can't fail.
    return unsafe { libc::geteuid() };
    #[cfg(not(unix))]
    u32::MAX
}

/// How a child failed: its status, and its last words, which is where programs give the cause.
pub fn failure(status: std::process::ExitStatus, stderr: &str) -> String {
    const LONGEST_CAUSE: usize = 300;
    match stderr.lines().map(str::trim).rfind(|line| !line.is_empty()) {
        Some(line) => {
            let printable = line.chars().filter(|character| !character.is_control());
            format!("{status}: {}", printable.take(LONGEST_CAUSE).collect::<String>())
        }
        None => status.to_string(),
    }
}

#[cfg(windows)]
mod windows {
    use std::io::{stderr, stdin, stdout};
    use std::os::windows::io::{AsRawHandle, RawHandle};

    pub const CREATE_NEW_PROCESS_GROUP: u32 = 0x0000_0200;
    pub const CREATE_NO_WINDOW: u32 = 0x0800_0000;
    const HANDLE_FLAG_INHERIT: u32 = 1;

    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn SetHandleInformation(handle: RawHandle, mask: u32, flags: u32) -> i32;
    }

    /// Windows gives a child every inheritable handle, whatever its own stdio is. A browser would
    /// hold the client's pipes open long after askback had gone.
    pub fn keep_stdio_private() {
        for handle in [stdin().as_raw_handle(), stdout().as_raw_handle(), stderr().as_raw_handle()]
        {
            // SAFETY: the call reads no memory, and only fails on a handle that is not open.
            unsafe { SetHandleInformation(handle, HANDLE_FLAG_INHERIT, 0) };
        }
    }
}
