//! Opens a link in the person's browser.

mod search;

use std::fmt;
use std::io::{self, Read, Seek};
use std::path::PathBuf;

use askback_wire::Geometry;

use crate::settings::BrowserChoice;
use crate::system::{Session, process};

const BY_HAND: &str = "set FEEDBACK_BROWSER=none and FEEDBACK_PORT=7878, forward that port with \
    `ssh -L 7878:127.0.0.1:7878 HOST`, and open the link from the server's log; or set \
    FEEDBACK_UI=client to be asked inside the client";

/// Why no window opened. It goes to the agent, so it never holds the link.
#[derive(Debug, thiserror::Error)]
pub enum LaunchError {
    #[error(
        "there is no display to open a browser on. On a desktop, pass DISPLAY or WAYLAND_DISPLAY \
         to askback (`askback install` does). On a remote machine, {BY_HAND}"
    )]
    NoDisplay,
    #[error(
        "no browser was found. Install Chrome, Edge, Chromium or Firefox, or name one in \
         FEEDBACK_BROWSER. On a remote machine, {BY_HAND}"
    )]
    NoBrowser,
    #[error(
        "the command in FEEDBACK_BROWSER was not found. Give its full path, or unset the variable \
         to have a browser found"
    )]
    UnknownCommand,
    #[error("the browser could not be started ({0}). Set FEEDBACK_BROWSER to one that works")]
    NotStarted(#[from] io::Error),
    #[error("the browser failed ({0}). Set FEEDBACK_BROWSER to one that works, or {BY_HAND}")]
    Failed(String),
}

/// The browser to use, or `None` when the person opens links by hand.
pub fn find(choice: &BrowserChoice, session: Session) -> Result<Option<Launcher>, LaunchError> {
    let command = match choice {
        BrowserChoice::None => return Ok(None),
        BrowserChoice::Found => None,
        BrowserChoice::Command(command) => Some(command.as_str()),
    };
    let machine = search::Machine {
        session: &session,
        variable: &|name| std::env::var(name).ok(),
        locate: &|program| which::which(program).ok(),
        root: process::user_id() == 0,
    };
    let browser = machine.choose(command)?;
    Ok(Some(Launcher { browser, session }))
}

#[derive(Clone, Debug)]
pub struct Launcher {
    browser: Browser,
    session: Session,
}

impl Launcher {
    /// Resolves when the process exits, which a browser that wasn't yet running only does when the
    /// person quits it. Dropping the future leaves the browser running.
    pub async fn launch(&self, link: &str, geometry: Option<Geometry>) -> Result<(), LaunchError> {
        let mut command = process::detached(&self.browser.program);
        command.args(self.browser.arguments(link, geometry));
        self.session.admit(&mut command);
        if self.browser.style == Style::SystemDefault {
            // The search passed over what it names, so the opener must not go back to it.
            command.env_remove("BROWSER");
        }
        // A pipe would end the browser with SIGPIPE once askback had gone. This file has no name.
        let stderr = tempfile::tempfile().ok();
        if let Some(file) = &stderr {
            command.stderr(file.try_clone()?);
        }
        let mut child = command.spawn()?;
        // The task outlasts this future, and reaps the browser whenever it exits.
        let exit = tokio::spawn(async move { child.wait().await });
        let status = exit.await.map_err(io::Error::other)??;
        if status.success() {
            return Ok(());
        }
        let said = stderr.and_then(|file| tail(file).ok()).unwrap_or_default();
        Err(LaunchError::Failed(process::failure(status, &without_link(&said, link))))
    }
}

impl fmt::Display for Launcher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Browser { program, leading, style } = &self.browser;
        let bundle = leading.iter().find(|argument| argument.ends_with(".app"));
        let name = bundle.cloned().unwrap_or_else(|| program.display().to_string());
        f.write_str(&name)?;
        f.write_str(match style {
            Style::App => ", as an app window",
            Style::SystemDefault => ", which opens the default browser",
            Style::Plain | Style::Template => "",
        })
    }
}

#[derive(Clone, Debug, PartialEq)]
struct Browser {
    program: PathBuf,
    leading: Vec<String>,
    style: Style,
}

/// How a command takes the link.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Style {
    /// Chromium's app mode: a window of a given size, with no tabs or address bar.
    App,
    /// As its last argument.
    Plain,
    /// In place of `%s`, as `$BROWSER` allows.
    Template,
    /// As its last argument, to hand on to the default browser.
    SystemDefault,
}

impl Browser {
    fn arguments(&self, link: &str, geometry: Option<Geometry>) -> Vec<String> {
        let mut arguments = self.leading.clone();
        match self.style {
            Style::App => {
                let (width, height) =
                    geometry.map_or(Geometry::DEFAULT_SIZE, |it| (it.width, it.height));
                arguments.extend(["--no-first-run".into(), "--no-default-browser-check".into()]);
                arguments.push(format!("--window-size={width},{height}"));
                arguments.extend(geometry.map(|it| format!("--window-position={},{}", it.x, it.y)));
                arguments.push(format!("--app={link}"));
            }
            Style::Plain | Style::SystemDefault => arguments.push(link.into()),
            Style::Template => {
                for argument in &mut arguments {
                    *argument = argument.replace("%s", link);
                }
            }
        }
        arguments
    }
}

/// The whole lines among a file's last few kilobytes.
fn tail(mut file: std::fs::File) -> io::Result<String> {
    const LENGTH: u64 = 8192;
    let start = file.metadata()?.len().saturating_sub(LENGTH);
    file.seek(io::SeekFrom::Start(start))?;
    let mut bytes = Vec::new();
    file.take(LENGTH).read_to_end(&mut bytes)?;
    let text = String::from_utf8_lossy(&bytes);
    Ok(text.split_inclusive('\n').skip(usize::from(start > 0)).collect())
}

/// Launchers echo the link when they fail, quoted or escaped as they please. Its token survives
/// any of that, and so may a token that it redirected to, so words that hold either are dropped.
fn without_link(text: &str, link: &str) -> String {
    let token = link.split(['/', '?', '=', '#']).max_by_key(|part| part.len()).unwrap_or(link);
    let holds_link = |word: &str| word.contains(token) || word.contains("127.0.0.1");
    let lines = text.lines().map(|line| {
        let words = line.split(' ').map(|word| if holds_link(word) { "<link>" } else { word });
        words.collect::<Vec<_>>().join(" ")
    });
    lines.collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    const LINK: &str = "http://127.0.0.1:4000/open/0123456789abcdef0123456789abcdef";

    #[test]
    fn an_app_window_takes_the_remembered_place() {
        let browser = Browser { program: "chrome".into(), leading: vec![], style: Style::App };
        let geometry = Geometry { x: -20, y: 40, width: 640, height: 480 };
        assert_eq!(
            browser.arguments("L", Some(geometry))[2..],
            ["--window-size=640,480", "--window-position=-20,40", "--app=L"]
        );
    }

    #[test]
    fn a_cause_never_holds_the_link() {
        for echoed in [LINK, &format!("'{LINK}'"), &LINK.replace('/', "%2F"), &LINK[27..]] {
            assert_eq!(
                without_link(&format!("can't open {echoed} now"), LINK),
                "can't open <link> now"
            );
        }
    }

    #[cfg(unix)]
    #[tokio::test]
    async fn a_failed_launch_gives_its_status_and_last_words() {
        let script = r#"sh -c 'yes noise | head -n 9000 >&2; echo "no way to $0" >&2; exit 3'"#;
        let launcher =
            find(&BrowserChoice::Command(script.into()), Session::inherited()).unwrap().unwrap();
        let error = launcher.launch(LINK, None).await.unwrap_err().to_string();
        assert!(error.contains("(exit status: 3: no way to <link>)"), "{error}");
    }
}
