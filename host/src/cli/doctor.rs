//! `askback doctor`: tries what a real call would, and says how to mend what fails.

use std::io::{Write, stdout};
use std::path::Path;
use std::process::ExitCode;
use std::time::Instant;

use askback_clients::{CLIENTS, ConfigFile, Entry, Installation, Places, Waits};

use crate::cleaner::{CleanError, Cleaner};
use crate::link::socket;
use crate::settings::{DialogSettings, InboxChoice, Settings, Tools, Ui};
use crate::system::Session;
use crate::{browser, native, sandbox};

enum Finding {
    Fine(String),
    /// Worth knowing, but nothing in use depends on it.
    Note(String),
    /// With its fix.
    Problem(String),
}

use Finding::{Fine, Note, Problem};

pub async fn run(settings: Settings) -> anyhow::Result<ExitCode> {
    let mut out = stdout();
    writeln!(out, "askback {}\n\nSettings", env!("CARGO_PKG_VERSION"))?;
    for (name, value) in settings.effective() {
        writeln!(out, "  {name:<28} {value}")?;
    }
    let mut problems = 0;
    let mut report = |title: &str, findings: Vec<Finding>| -> std::io::Result<()> {
        write!(out, "{title}")?;
        for finding in findings {
            match finding {
                Fine(text) => writeln!(out, "  ok       {text}")?,
                Note(text) => writeln!(out, "  note     {text}")?,
                Problem(text) => {
                    problems += 1;
                    writeln!(out, "  PROBLEM  {text}")?;
                }
            }
        }
        Ok(())
    };
    report("", settings.warnings().iter().cloned().map(Problem).collect())?;
    report("\nDialog\n", dialog(&settings.dialog, settings.tools != Tools::Cleaner).await)?;
    report("\nSandbox\n", vec![sandbox().await])?;
    report("\nClients\n", clients(settings.dialog.timeout.as_secs()))?;
    // Last, since a model that is loading can take a minute.
    report("\nModel\n", vec![model(&settings).await])?;
    match problems {
        0 => writeln!(out, "\nNo problems.")?,
        1 => writeln!(out, "\n1 problem.")?,
        _ => writeln!(out, "\n{problems} problems.")?,
    }
    Ok(if problems == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

async fn dialog(settings: &DialogSettings, in_use: bool) -> Vec<Finding> {
    let session = Session::current().await;
    let (browser, native) =
        (browser::find(&settings.browser, session.clone()), native::find(session));
    let ui = match settings.ui {
        Ui::Auto if native.is_ok() => Ui::Native,
        Ui::Auto => Ui::Browser,
        chosen => chosen,
    };
    let judge = |way, label: &str, found: Result<String, String>| match found {
        Ok(what) if ui == way => Fine(format!("{label}: {what}")),
        Err(why) if ui == way && in_use => Problem(format!("{label}: {why}.")),
        Ok(text) | Err(text) => Note(format!("{label}, not in use: {text}")),
    };
    if let InboxChoice::At(path) = &settings.inbox {
        let shown = path.display();
        return vec![match socket::connect(path).await {
            Ok(_) => Fine(format!("Questions go to the inbox at {shown}.")),
            Err(error) => Problem(format!(
                "No inbox answers at {shown} ({error}). Run `askback inbox`, and forward its socket."
            )),
        }];
    }
    let browser = browser.map(|launcher| match launcher {
        Some(launcher) => launcher.to_string(),
        None => "none; each link is written to the log".into(),
    });
    let mut findings = vec![
        judge(Ui::Browser, "Browser", browser.map_err(|error| error.to_string())),
        judge(
            Ui::Native,
            "Native dialog",
            native.map(|it| it.to_string()).map_err(|it| it.to_string()),
        ),
    ];
    if ui == Ui::Client {
        findings.push(Fine("Questions go to the client, which must support elicitation.".into()));
    }
    findings
}

async fn sandbox() -> Finding {
    const MESSAGE: &str = "**bold** <script>\n\n```rust\nfn main() {}\n```\n";
    let started = Instant::now();
    let rendered = sandbox::html(MESSAGE.into(), sandbox::Reader::Script).await;
    let html = rendered.document.html_with(&sandbox::colours(&rendered.document).await);
    let failure = match rendered.fallback {
        Some(cause) => cause.to_string(),
        None if !html.contains("<strong>") || html.contains("<script") => {
            "the HTML is wrong".into()
        }
        None if html == rendered.document.html => "code is not coloured".into(),
        None => {
            let milliseconds = started.elapsed().as_millis();
            return Fine(format!("A test message was rendered and coloured in {milliseconds} ms."));
        }
    };
    Problem(format!(
        "A test message failed: {failure}. Lift any limit on address space (`ulimit -v`) or on \
         executable memory, or build askback again."
    ))
}

async fn model(settings: &Settings) -> Finding {
    if settings.tools == Tools::Feedback && !settings.model.is_configured() {
        return Note("Not in use.".into());
    }
    match Cleaner::new(settings.model.clone()).probe().await {
        Ok(time) => Fine(format!("The model answered in {} ms.", time.as_millis())),
        Err(error @ CleanError::NoModel) => {
            Note(format!("{error} Secrets are still masked; set it to have prompts rewritten too."))
        }
        Err(CleanError::Endpoint(_)) => Note("Not tried, because of the settings above.".into()),
        Err(error) => Problem(error.to_string()),
    }
}

/// The user's configs, and those of the project in the working directory.
fn clients(dialog_seconds: u64) -> Vec<Finding> {
    let places = Places::current();
    let mut findings = Vec::new();
    for client in CLIENTS {
        let mut paths = client.files(&places);
        let project = client.project_file.and_then(|path| std::path::absolute(path).ok());
        paths.extend(project.filter(|path| !paths.contains(path)));
        for path in paths {
            let mut fix = format!("askback install {}", client.id);
            if client.file(&places).as_ref() != Some(&path) {
                fix += &format!(" --config \"{}\"", path.display());
            }
            match ConfigFile::open(client, &path).and_then(|it| it.config.entries(dialog_seconds)) {
                Ok(entries) => {
                    let installation = Installation { client, path: &path, places: &places };
                    findings.extend(entries.iter().map(|it| entry(&installation, it, &fix)));
                    let is_own = client.files(&places).contains(&path);
                    if is_own || !entries.is_empty() {
                        findings.extend(hooks(&installation, is_own && !entries.is_empty(), &fix));
                    }
                }
                Err(error) => findings.push(Problem(format!(
                    "{}: {} can't be read: {error}. Mend it by hand.",
                    client.name,
                    path.display()
                ))),
            }
        }
    }
    if findings.is_empty() {
        findings.push(Note("No client has askback yet. Run `askback install CLIENT`.".into()));
    }
    findings
}

/// `suggests` them if there are none.
fn hooks(installation: &Installation<'_>, suggests: bool, fix: &str) -> Option<Finding> {
    let name = installation.client.name;
    let (hooks, file) = (installation.client.hooks.as_ref()?, installation.hooks_file()?);
    let subject = format!("{name}'s hooks in {}", file.display());
    let found = match installation.hooks() {
        Ok(found) if found.is_empty() => {
            let note =
                format!("{name} has no hooks for plans and prompts. `{fix} --hooks` adds them.");
            return suggests.then_some(Note(note));
        }
        Ok(found) => found,
        Err(error) => {
            return Some(Problem(format!("{subject} can't be read: {error}. Mend it by hand.")));
        }
    };
    let mut paths = found.iter().flat_map(|hook| &hook.words).map(Path::new);
    if let Some(gone) = paths.find(|path| path.is_absolute() && !path.exists()) {
        let gone = gone.display();
        return Some(Problem(format!(
            "{subject} need {gone}, which has gone. Run `{fix} --hooks`."
        )));
    }
    if let Some(setting) = installation.hooks_off_switch() {
        return Some(Problem(format!("{subject} are switched off by {setting}. Remove that.")));
    }
    let events = Vec::from_iter(found.iter().map(|hook| hook.event.as_str())).join(", ");
    let advice = hooks.advice.unwrap_or_default();
    Some(Fine(format!("{subject} run askback for {events}. {advice}").trim_end().to_owned()))
}

fn entry(installation: &Installation<'_>, entry: &Entry, fix: &str) -> Finding {
    let Installation { client, path, .. } = installation;
    let subject = format!("{} ({:?} in {})", client.name, entry.name, path.display());
    let program = entry.words.first().map(Path::new);
    if program.is_some_and(|program| program.is_absolute() && !program.exists()) {
        return Problem(format!("{subject} runs a program that has gone. Run `{fix}`."));
    }
    let Waits { client, dialog, call_limit } = entry.waits;
    let client = if client == 0 { "under 1".into() } else { client.to_string() };
    let waits = format!("{subject} has a timeout of {client} s, and the dialog one of {dialog} s.");

    let mut faults = Vec::new();
    if entry.waits.can_lose_a_reply() {
        faults.push(
            "It needs a FEEDBACK_CALL_LIMIT below that, or a late reply may be lost.".to_owned(),
        );
    }
    if let (Some(limit), Some(seconds)) = (call_limit, installation.backgrounds_after())
        && limit >= seconds
    {
        faults.push(format!(
            "Its FEEDBACK_CALL_LIMIT of {limit} s is too long: the client moves a call to the \
             background after {seconds} s."
        ));
    }
    if !installation.is_allowed(entry) {
        faults.push(
            "It lacks the permission to ask, so you would have to approve being asked.".into(),
        );
    }
    match call_limit {
        _ if !faults.is_empty() => Problem(format!("{waits} {} Run `{fix}`.", faults.join(" "))),
        Some(limit) if limit < dialog => {
            Fine(format!("{waits} Calls return after {limit} s while the question stays open."))
        }
        _ => Fine(waits),
    }
}
