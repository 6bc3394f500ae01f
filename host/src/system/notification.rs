//! A desktop notification, through the system's own program. Where there is none, nothing shows.

use super::{Session, System, process};

const TOAST: &str = "Add-Type -AssemblyName System.Windows.Forms, System.Drawing; \
    $icon = New-Object Windows.Forms.NotifyIcon; $icon.Icon = [Drawing.SystemIcons]::Information; \
    $icon.Visible = $true; $icon.ShowBalloonTip(5000, $env:ASKBACK_TITLE, $env:ASKBACK_BODY, 'None'); \
    Start-Sleep 6; $icon.Dispose()";

const APPLESCRIPT: &str = "on run given_words\n\
    display notification (item 2 of given_words) with title (item 1 of given_words)\nend run";

/// The words are never part of a script.
pub async fn show(session: &Session, title: &str, body: &str) {
    let mut command;
    match session.system {
        System::Linux | System::Wsl => {
            // notify-send reads backslashes as escapes, and its server reads a body as markup.
            let body = body.replace('\\', r"\\").replace('&', "&amp;").replace('<', "&lt;");
            command = process::owned("notify-send");
            command.args(["--app-name=askback", "--", title, &body]);
        }
        System::MacOs => {
            command = process::owned("/usr/bin/osascript");
            command.args(["-e", APPLESCRIPT, title, body]);
        }
        System::Windows => {
            command = process::owned("powershell");
            command.args(["-NoProfile", "-NonInteractive", "-Command", TOAST]);
            command.envs([("ASKBACK_TITLE", title), ("ASKBACK_BODY", body)]);
        }
    }
    session.admit(&mut command);
    _ = tokio::time::timeout(std::time::Duration::from_secs(10), command.status()).await;
}
