//! Chooses the browser. The machine is passed in, so that every system's search is tested here.

use std::path::{Path, PathBuf};

use super::{Browser, LaunchError, Style};
use crate::system::{Session, System};

const CHROMIUMS: &[&str] = &[
    "google-chrome",
    "google-chrome-stable",
    "microsoft-edge",
    "microsoft-edge-stable",
    "chromium",
    "chromium-browser",
    "brave-browser",
    "com.google.Chrome",
    "com.microsoft.Edge",
    "org.chromium.Chromium",
];
const FIREFOXES: &[&str] = &["firefox", "firefox-esr", "org.mozilla.firefox"];
/// Without a display these fall back on a text browser.
const OPENERS: &[&str] = &["xdg-open", "x-www-browser", "sensible-browser"];
/// These can't run the dialog, and would use up its link.
const TEXT_BROWSERS: &[&str] = &["w3m", "lynx", "links", "links2", "elinks", "www-browser"];

const MAC_CHROMIUMS: &[&str] = &["Google Chrome", "Microsoft Edge", "Chromium", "Brave Browser"];
const WINDOWS_CHROMIUMS: &[&str] = &[
    "Google/Chrome/Application/chrome.exe",
    "Microsoft/Edge/Application/msedge.exe",
    "Chromium/Application/chrome.exe",
];

pub struct Machine<'a> {
    pub session: &'a Session,
    pub variable: &'a dyn Fn(&str) -> Option<String>,
    /// Finds a program by its path, or by its name on PATH.
    pub locate: &'a dyn Fn(&str) -> Option<PathBuf>,
    pub root: bool,
}

impl Machine<'_> {
    /// `command` is FEEDBACK_BROWSER. It needs no display: it may forward the link anywhere.
    pub fn choose(&self, command: Option<&str>) -> Result<Browser, LaunchError> {
        if let Some(command) = command {
            return self.parse(command).ok_or(LaunchError::UnknownCommand);
        }
        let display = self.session.has_display();
        let installed = || match self.session.system {
            System::Wsl => self.through_wsl().or_else(|| self.on_linux().filter(|_| display)),
            _ if !display => None,
            System::Linux => self.on_linux(),
            System::MacOs => Some(self.on_macos()),
            System::Windows => self.on_windows(),
        };
        let missing = if display { LaunchError::NoBrowser } else { LaunchError::NoDisplay };
        self.preferred().or_else(installed).ok_or(missing)
    }

    /// The first usable command in `$BROWSER`.
    fn preferred(&self) -> Option<Browser> {
        let separator = if self.session.system == System::Windows { ';' } else { ':' };
        let commands = self.session.variable("BROWSER")?.split(separator);
        commands.filter_map(|command| self.parse(command)).find_map(|browser| {
            let name = browser.program.file_name()?.to_str()?;
            let graphical = [CHROMIUMS, FIREFOXES, OPENERS].iter().any(|it| it.contains(&name));
            if TEXT_BROWSERS.contains(&name) || (graphical && !self.session.has_display()) {
                None
            } else if browser.leading.iter().any(|argument| argument.contains("%s")) {
                Some(Browser { style: Style::Template, ..browser })
            } else if CHROMIUMS.contains(&name) {
                Some(self.linux_app(browser))
            } else {
                Some(browser)
            }
        })
    }

    /// Reads a command as people write it: a path, with or without quotes, then any arguments.
    fn parse(&self, command: &str) -> Option<Browser> {
        let command = command.trim();
        let locate = |program: &str| match (program.strip_prefix("~/"), (self.variable)("HOME")) {
            (Some(rest), Some(home)) => (self.locate)(&format!("{home}/{rest}")),
            _ => (self.locate)(program),
        };
        let split = |text: &str| match self.session.system {
            System::Windows => shlex::split(&text.replace('\\', r"\\")),
            _ => shlex::split(text),
        };
        let plain = |program, leading| Browser { program, leading, style: Style::Plain };
        let spaces = command.rmatch_indices(' ').map(|(position, _)| position);
        let unquoted = std::iter::once(command.len()).chain(spaces).find_map(|end| {
            let (program, arguments) = command.split_at(end);
            Some(plain(locate(program)?, split(arguments)?))
        });
        unquoted.or_else(|| {
            let words = split(command)?;
            let (program, arguments) = words.split_first()?;
            Some(plain(locate(program)?, arguments.to_vec()))
        })
    }

    fn first<P: AsRef<str>>(
        &self,
        programs: &[P],
        leading: &[&str],
        style: Style,
    ) -> Option<Browser> {
        let program = programs.iter().find_map(|program| (self.locate)(program.as_ref()))?;
        Some(Browser { program, leading: leading.iter().map(|it| it.to_string()).collect(), style })
    }

    fn on_linux(&self) -> Option<Browser> {
        // Snap's and Flatpak's folders are often missing from a client's PATH.
        let anywhere = |names: &[&str]| -> Vec<String> {
            let folders = ["", "/snap/bin/", "/var/lib/flatpak/exports/bin/"];
            names.iter().flat_map(|name| folders.map(|folder| format!("{folder}{name}"))).collect()
        };
        (self.first(&anywhere(CHROMIUMS), &[], Style::App).map(|it| self.linux_app(it)))
            .or_else(|| self.first(&anywhere(FIREFOXES), &["--new-window"], Style::Plain))
            .or_else(|| self.first(OPENERS, &[], Style::SystemDefault))
    }

    fn linux_app(&self, mut browser: Browser) -> Browser {
        if self.root {
            // Chromium refuses to start as root, as it is in most containers, without this.
            browser.leading.push("--no-sandbox".into());
        }
        Browser { style: Style::App, ..browser }
    }

    fn on_macos(&self) -> Browser {
        let home = (self.variable)("HOME").unwrap_or_default();
        let bundle = |name: &str, executable: &str| {
            let bundles = ["", &home].map(|parent| format!("{parent}/Applications/{name}.app"));
            let holds = |it: &String| (self.locate)(&format!("{it}/Contents/MacOS/{executable}"));
            bundles.into_iter().find(|bundle| holds(bundle).is_some())
        };
        let (leading, style) = if let Some(app) = MAC_CHROMIUMS.iter().find_map(|it| bundle(it, it))
        {
            // Without -n, a browser that is already running never sees the arguments.
            (vec!["-n".into(), "-a".into(), app, "--args".into()], Style::App)
        } else if let Some(app) = bundle("Firefox", "firefox") {
            (vec!["-a".into(), app], Style::Plain)
        } else {
            (Vec::new(), Style::SystemDefault)
        };
        Browser { program: Path::new("/usr/bin/open").into(), leading, style }
    }

    fn on_windows(&self) -> Option<Browser> {
        // The official SDKs pass on only some of the variables that name these folders.
        let drive = (self.variable)("SYSTEMDRIVE").unwrap_or_else(|| "C:".into());
        let named = ["LOCALAPPDATA", "PROGRAMFILES"].into_iter().filter_map(self.variable);
        self.on_drive(&drive, named.collect())
    }

    fn through_wsl(&self) -> Option<Browser> {
        (self.on_drive("/mnt/c", Vec::new()))
            .or_else(|| self.first(&["wslview"], &[], Style::SystemDefault))
    }

    fn on_drive(&self, drive: &str, mut folders: Vec<String>) -> Option<Browser> {
        folders.extend([format!("{drive}/Program Files"), format!("{drive}/Program Files (x86)")]);
        let installed = |programs: &[&str]| -> Vec<String> {
            let inside = |program| folders.iter().map(move |folder| format!("{folder}/{program}"));
            programs.iter().flat_map(inside).collect()
        };
        let firefox = installed(&["Mozilla Firefox/firefox.exe"]);
        // Unlike `cmd /c start`, rundll32 gives no meaning to any character in the link.
        let rundll = [&format!("{drive}/Windows/System32/rundll32.exe"), "rundll32.exe"];
        (self.first(&installed(WINDOWS_CHROMIUMS), &[], Style::App))
            .or_else(|| self.first(&firefox, &["-new-window"], Style::Plain))
            .or_else(|| self.first(&rundll, &["url.dll,FileProtocolHandler"], Style::SystemDefault))
    }
}

#[cfg(test)]
mod tests {
    use System::{Linux, MacOs, Windows, Wsl};

    use super::*;

    const DESKTOP: (&str, &str) = ("DISPLAY", ":0");
    const APP: &str = "--no-first-run|--no-default-browser-check|--window-size=900,700|--app=L";

    /// The command line for the link `L` with `|` between its words, or the error's name.
    fn chosen(system: System, variables: &[(&str, &str)], installed: &[&str]) -> String {
        let variable = |name: &str| {
            variables.iter().find(|(known, _)| *known == name).map(|(_, value)| value.to_string())
        };
        let machine = Machine {
            session: &Session::new(system, variable),
            variable: &variable,
            locate: &|program| installed.contains(&program).then(|| program.into()),
            root: variable("USER").is_some_and(|user| user == "root"),
        };
        match machine.choose(variable("FEEDBACK_BROWSER").as_deref()) {
            Ok(it) => format!("{}|{}", it.program.display(), it.arguments("L", None).join("|")),
            Err(error) => format!("{error:?}"),
        }
    }

    #[test]
    fn linux_prefers_an_app_window_then_firefox_then_the_default() {
        let all = ["/snap/bin/chromium", "firefox", "xdg-open"];
        assert_eq!(chosen(Linux, &[DESKTOP], &all), format!("/snap/bin/chromium|{APP}"));
        assert_eq!(chosen(Linux, &[DESKTOP], &all[1..]), "firefox|--new-window|L");
        assert_eq!(chosen(Linux, &[DESKTOP], &all[2..]), "xdg-open|L");
        assert_eq!(chosen(Linux, &[DESKTOP], &[]), "NoBrowser");
        assert_eq!(chosen(Linux, &[], &all), "NoDisplay");
    }

    #[test]
    fn only_root_loses_chromiums_sandbox() {
        let line = chosen(Linux, &[DESKTOP, ("USER", "root")], &["chromium"]);
        assert_eq!(line, format!("chromium|--no-sandbox|{APP}"));
    }

    #[test]
    fn the_browser_variable_is_honoured_where_it_can_work() {
        let installed = ["/vs code/browser.sh", "w3m", "firefox", "chromium", "xdg-open"];
        let remote = |value| chosen(Linux, &[("BROWSER", value)], &installed);
        let desktop = |value| chosen(Linux, &[DESKTOP, ("BROWSER", value)], &installed);
        assert_eq!(remote("/vs code/browser.sh"), "/vs code/browser.sh|L");
        assert_eq!(remote("w3m:firefox:xdg-open"), "NoDisplay");
        assert_eq!(desktop("missing::w3m:firefox --url=%s -x"), "firefox|--url=L|-x");
        assert_eq!(desktop("chromium --incognito"), format!("chromium|--incognito|{APP}"));
        assert_eq!(desktop("w3m"), format!("chromium|{APP}"));
    }

    #[test]
    fn a_command_is_read_as_people_write_it() {
        let installed = ["/o'neil/my browser", "/h/b", "chromium", r"C:\Program Files\b.exe"];
        let read = |system, command| {
            chosen(system, &[("FEEDBACK_BROWSER", command), ("HOME", "/h")], &installed)
        };
        assert_eq!(read(Linux, "/o'neil/my browser"), "/o'neil/my browser|L");
        assert_eq!(read(Linux, "/o'neil/my browser -p 'a b'"), "/o'neil/my browser|-p|a b|L");
        assert_eq!(read(Linux, r#""/o'neil/my browser"  -x"#), "/o'neil/my browser|-x|L");
        assert_eq!(read(Linux, "~/b %s"), "/h/b|%s|L");
        assert_eq!(read(Linux, "chromium"), "chromium|L");
        assert_eq!(read(Linux, "missing -x"), "UnknownCommand");
        for command in [r"C:\Program Files\b.exe -p D:\x", r#""C:\Program Files\b.exe" -p "D:\x""#]
        {
            assert_eq!(read(Windows, command), r"C:\Program Files\b.exe|-p|D:\x|L");
        }
    }

    #[test]
    fn macos_goes_through_open() {
        let all = [
            "/h/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
            "/Applications/Firefox.app/Contents/MacOS/firefox",
        ];
        assert_eq!(
            chosen(MacOs, &[("HOME", "/h")], &all),
            format!("/usr/bin/open|-n|-a|/h/Applications/Microsoft Edge.app|--args|{APP}")
        );
        assert_eq!(chosen(MacOs, &[], &all), "/usr/bin/open|-a|/Applications/Firefox.app|L");
        assert_eq!(chosen(MacOs, &[], &[]), "/usr/bin/open|L");
    }

    #[test]
    fn windows_needs_no_variable_to_find_edge() {
        let all = ["C:/Program Files (x86)/Microsoft/Edge/Application/msedge.exe", "rundll32.exe"];
        assert_eq!(chosen(Windows, &[], &all), format!("{}|{APP}", all[0]));
        assert_eq!(chosen(Windows, &[], &all[1..]), "rundll32.exe|url.dll,FileProtocolHandler|L");
    }

    #[test]
    fn wsl_prefers_the_windows_browser() {
        let all =
            ["/mnt/c/Program Files/Google/Chrome/Application/chrome.exe", "wslview", "firefox"];
        assert_eq!(chosen(Wsl, &[DESKTOP, ("USER", "root")], &all), format!("{}|{APP}", all[0]));
        assert_eq!(chosen(Wsl, &[], &all[1..]), "wslview|L");
        assert_eq!(chosen(Wsl, &[DESKTOP], &all[2..]), "firefox|--new-window|L");
        // A container on Docker Desktop has WSL's kernel, and no way to Windows.
        assert_eq!(chosen(Wsl, &[], &all[2..]), "NoDisplay");
    }
}
