//! The person's desktop session, which a client may have hidden by stripping the environment.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use askback_clients::{DESKTOP_VARIABLES, Scope};
use tokio::process::Command;

use super::{System, process};

/// systemd answers in milliseconds unless its bus is stuck.
const SYSTEMD_LIMIT: Duration = Duration::from_secs(2);

#[derive(Clone, Debug)]
pub struct Session {
    pub system: System,
    variables: BTreeMap<&'static str, String>,
    /// The person is at the other end of SSH, so this machine's own screen is the wrong one.
    remote: bool,
}

impl Session {
    /// This process's session, with what a client stripped asked of systemd.
    pub async fn current() -> Self {
        let mut session = Self::inherited();
        // A config may hold the name that this file had at an earlier login.
        session.variables.retain(|name, value| *name != "XAUTHORITY" || Path::new(value).exists());
        let linux = matches!(session.system, System::Linux | System::Wsl);
        let whole = session.has_display() && session.variable("XAUTHORITY").is_some();
        if linux && !session.remote && !whole {
            session.recover(&session.systemd_environment().await.unwrap_or_default());
        }
        session
    }

    /// This process's session as it stands.
    pub fn inherited() -> Self {
        Self::new(System::current(), |name| std::env::var(name).ok())
    }

    pub fn new(system: System, variable: impl Fn(&str) -> Option<String>) -> Self {
        // A client that passes on an unset variable gives an empty value, or its own placeholder.
        let value = |name| variable(name).filter(|it| !it.is_empty() && !it.starts_with('$'));
        let variables = variable_names().filter_map(|name| Some((name, value(name)?)));
        Self { system, variables: variables.collect(), remote: value("SSH_CONNECTION").is_some() }
    }

    pub fn variable(&self, name: &str) -> Option<&str> {
        self.variables.get(name).map(String::as_str)
    }

    pub fn has_display(&self) -> bool {
        match self.system {
            System::Linux | System::Wsl => {
                self.variable("DISPLAY").or(self.variable("WAYLAND_DISPLAY")).is_some()
            }
            System::MacOs | System::Windows => !self.remote,
        }
    }

    /// Equal for two sessions in which a window would open before the same eyes.
    pub fn screen(&self) -> String {
        let display =
            self.variable("DISPLAY").or(self.variable("WAYLAND_DISPLAY")).unwrap_or_default();
        // At a desktop some clients strip `$BROWSER`. Elsewhere it is the only way to the person.
        let is_forwarded = self.remote || !self.has_display();
        let browser = self.variable("BROWSER").filter(|_| is_forwarded).unwrap_or_default();
        format!("{} {} {browser}", self.has_display(), display.trim_end_matches(".0"))
    }

    /// Lets a child reach the desktop.
    pub fn admit(&self, command: &mut Command) {
        for name in variable_names() {
            match self.variable(name) {
                Some(value) => command.env(name, value),
                None => command.env_remove(name),
            };
        }
    }

    /// Fills the gaps from the output of `systemctl show-environment`.
    fn recover(&mut self, environment: &str) {
        let theirs = Self::new(self.system, |name| {
            environment
                .lines()
                .find_map(|line| line.strip_prefix(name)?.strip_prefix('='))
                .map(unquote)
        });
        // A display of the person's own choosing, such as a nested server, is another session.
        if !self.has_display() || self.variable("DISPLAY") == theirs.variable("DISPLAY") {
            for (name, value) in theirs.variables {
                self.variables.entry(name).or_insert(value);
            }
        }
    }

    async fn systemd_environment(&self) -> Option<String> {
        let mut command = process::owned("systemctl");
        command.args(["--user", "show-environment"]).stdout(Stdio::piped());
        self.admit(&mut command);
        // systemctl finds the user's bus through a variable that is stripped along with the display.
        #[cfg(unix)]
        if self.variable("XDG_RUNTIME_DIR").is_none() {
            command.env("XDG_RUNTIME_DIR", format!("/run/user/{}", process::user_id()));
        }
        let finished = command.spawn().ok()?.wait_with_output();
        let output = tokio::time::timeout(SYSTEMD_LIMIT, finished).await.ok()?.ok()?;
        Some(String::from_utf8_lossy(&output.stdout).into_owned())
    }
}

/// A child inherits the variables of a remote connection as they are.
fn variable_names() -> impl Iterator<Item = &'static str> {
    DESKTOP_VARIABLES.iter().filter(|(_, scope)| *scope != Scope::Connection).map(|(name, _)| *name)
}

/// systemd writes a value that holds a special character as `$'...'`, with backslash escapes.
fn unquote(value: &str) -> String {
    match value.strip_prefix("$'").and_then(|rest| rest.strip_suffix('\'')) {
        Some(quoted) => {
            let parts: Vec<_> = quoted.split(r"\\").map(|part| part.replace(r"\'", "'")).collect();
            parts.join(r"\")
        }
        None => value.to_owned(),
    }
}

#[cfg(test)]
impl Session {
    pub fn with(system: System, variables: &[(&str, &str)]) -> Self {
        Self::new(system, |name| {
            variables.iter().find(|(known, _)| *known == name).map(|(_, value)| value.to_string())
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn recovery_fills_gaps_and_takes_nothing_else() {
        let mut session = Session::with(System::Linux, &[("LANG", "zh_CN.UTF-8")]);
        assert!(!session.has_display());
        session.recover(concat!(
            "LANG=C\nDISPLAY=:1\nWAYLAND_DISPLAY=\nAPI_TOKEN=x\nnot a variable\n",
            r"XAUTHORITY=$'/home/o\'neil/a b\\c'",
            "\nDBUS_SESSION_BUS_ADDRESS=unix:path=/run/user/7/bus\n",
        ));
        assert!(session.has_display());
        assert_eq!(
            session.variables.iter().map(|(name, it)| (*name, it.as_str())).collect::<Vec<_>>(),
            [
                ("DBUS_SESSION_BUS_ADDRESS", "unix:path=/run/user/7/bus"),
                ("DISPLAY", ":1"),
                ("LANG", "zh_CN.UTF-8"),
                ("XAUTHORITY", r"/home/o'neil/a b\c"),
            ]
        );
    }

    #[test]
    fn only_the_same_display_lends_its_authority() {
        for (display, authority) in [(":0", Some("/run/a")), (":9", None)] {
            let mut session = Session::with(System::Linux, &[("DISPLAY", display)]);
            session.recover("DISPLAY=:0\nXAUTHORITY=/run/a\n");
            assert_eq!(session.variable("XAUTHORITY"), authority);
        }
    }

    #[test]
    fn a_placeholder_is_not_a_display() {
        for value in ["", "${env:DISPLAY}", "${DISPLAY}", "$DISPLAY"] {
            assert!(!Session::with(System::Linux, &[("DISPLAY", value)]).has_display());
        }
        assert!(Session::with(System::Linux, &[("WAYLAND_DISPLAY", "wayland-0")]).has_display());
    }

    #[test]
    fn over_ssh_only_a_forwarded_display_counts() {
        let ssh = ("SSH_CONNECTION", "192.0.2.1 50000 192.0.2.2 22");
        assert!(Session::with(System::MacOs, &[]).has_display());
        assert!(!Session::with(System::MacOs, &[ssh]).has_display());
        assert!(Session::with(System::Linux, &[ssh, ("DISPLAY", "localhost:10")]).has_display());
    }
}
