//! The variables through which a Linux server reaches the person, and which clients may strip.

/// The display, the right to use it, the person's input method, and the ways to their browser.
pub const DESKTOP_VARIABLES: &[(&str, Scope)] = &[
    ("DISPLAY", Scope::Lasting),
    ("WAYLAND_DISPLAY", Scope::Lasting),
    // askback looks for another when this file has gone.
    ("XAUTHORITY", Scope::Lasting),
    ("XDG_RUNTIME_DIR", Scope::Lasting),
    ("XDG_SESSION_TYPE", Scope::Hint),
    ("XDG_CURRENT_DESKTOP", Scope::Hint),
    ("XDG_DATA_DIRS", Scope::Hint),
    ("DBUS_SESSION_BUS_ADDRESS", Scope::Login),
    ("LANG", Scope::Lasting),
    ("GTK_IM_MODULE", Scope::Lasting),
    ("XMODIFIERS", Scope::Lasting),
    ("BROWSER", Scope::Login),
    ("VSCODE_IPC_HOOK_CLI", Scope::Connection),
    ("SSH_CONNECTION", Scope::Connection),
];

/// How far a variable's value holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scope {
    /// From one login to the next, so a config may hold the value itself.
    Lasting,
    /// For one login, so a config may only name the variable.
    Login,
    /// For one remote connection, so the machine's own desktop can't supply it either.
    Connection,
    /// A window opens without it, so no config has it.
    Hint,
}
