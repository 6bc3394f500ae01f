//! Logs: one JSON object a line on stderr, with secrets masked.

use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{OnceLock, mpsc};
use std::time::Duration;

use serde_json::{Map, Value};
use tracing::field::{Field, Visit};
use tracing::{Event, Level, Metadata, Subscriber};
use tracing_subscriber::fmt::format::Writer;
use tracing_subscriber::fmt::time::{FormatTime, SystemTime};
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};

use crate::settings::Settings;

/// The person needs the link whatever the level, and it has to arrive whole.
const LINK: &str = "askback::link";
const VERSION: &str = "askback::version";

/// Sends askback's own events to stderr. Those of libraries are dropped: they quote raw messages.
pub fn init(settings: &Settings) {
    let known = settings.model.known_secrets().into_iter().map(str::to_owned).collect();
    let lines = JsonLines { level: settings.log_level, known };
    // It fails only when a logger is set already, and then that one serves.
    let _ = tracing::subscriber::set_global_default(tracing_subscriber::registry().with(lines));
}

/// The server's first lines: its version, at every level, and then the warnings.
pub fn start(settings: &Settings) {
    tracing::info!(target: VERSION, version = env!("CARGO_PKG_VERSION"), "askback started");
    warnings(settings);
}

/// The link to a question that opens no window by itself.
pub fn link(link: &str) {
    tracing::info!(target: LINK, link, "open the link to answer");
}

/// Logs what was wrong with the settings.
pub fn warnings(settings: &Settings) {
    for warning in settings.warnings() {
        tracing::warn!("{warning}");
    }
}

struct JsonLines {
    level: Level,
    known: Vec<String>,
}

impl<S: Subscriber> Layer<S> for JsonLines {
    fn enabled(&self, metadata: &Metadata<'_>, _: Context<'_, S>) -> bool {
        let ours = metadata.is_event() && metadata.target().starts_with("askback");
        ours && (*metadata.level() <= self.level || is_verbatim(metadata))
    }

    fn on_event(&self, event: &Event<'_>, _: Context<'_, S>) {
        let mut fields = Fields::default();
        event.record(&mut fields);
        if !is_verbatim(event.metadata()) {
            let known: Vec<&str> = self.known.iter().map(String::as_str).collect();
            for value in fields.0.values_mut() {
                if let Value::String(text) = value {
                    *text = askback_redact::redact(text, &known);
                }
            }
        }
        let mut time = String::new();
        // Writing to a string can't fail.
        let _ = SystemTime.format_time(&mut Writer::new(&mut time));
        let mut line = Map::new();
        line.insert("time".to_owned(), time.into());
        line.insert("level".to_owned(), event.metadata().level().as_str().to_lowercase().into());
        line.extend(fields.0);
        write(format!("{}\n", Value::Object(line)));
    }
}

fn is_verbatim(metadata: &Metadata<'_>) -> bool {
    [LINK, VERSION].contains(&metadata.target())
}

#[derive(Default)]
struct Fields(Map<String, Value>);

impl Fields {
    fn set(&mut self, field: &Field, value: impl Into<Value>) {
        self.0.insert(field.name().to_owned(), value.into());
    }
}

impl Visit for Fields {
    fn record_debug(&mut self, field: &Field, value: &dyn std::fmt::Debug) {
        self.set(field, format!("{value:?}"));
    }

    fn record_str(&mut self, field: &Field, value: &str) {
        self.set(field, value);
    }

    fn record_u64(&mut self, field: &Field, value: u64) {
        self.set(field, value);
    }

    fn record_i64(&mut self, field: &Field, value: i64) {
        self.set(field, value);
    }

    fn record_bool(&mut self, field: &Field, value: bool) {
        self.set(field, value);
    }
}

/// Writes `line` from another thread, so that a client that never reads stderr can't hang the
/// server. The caller waits for the write, which keeps the last lines before an exit, but it waits
/// only once for a stuck pipe; lines are dropped when that pipe's backlog is full.
fn write(line: String) {
    const PATIENCE: Duration = Duration::from_millis(250);
    const BACKLOG: usize = 1024;
    static STUCK: AtomicBool = AtomicBool::new(false);
    static LINES: OnceLock<mpsc::SyncSender<(String, mpsc::Sender<()>)>> = OnceLock::new();

    let lines = LINES.get_or_init(|| {
        let (sender, receiver) = mpsc::sync_channel::<(String, mpsc::Sender<()>)>(BACKLOG);
        // Without a thread or a stderr there is nowhere to report the failure.
        let _ = std::thread::Builder::new().name("log".to_owned()).spawn(move || {
            for (line, written) in receiver {
                let _ = std::io::stderr().write_all(line.as_bytes());
                STUCK.store(false, Ordering::Relaxed);
                let _ = written.send(());
            }
        });
        sender
    });
    let (written, wait) = mpsc::channel();
    if lines.try_send((line, written)).is_ok()
        && !STUCK.load(Ordering::Relaxed)
        && wait.recv_timeout(PATIENCE).is_err()
    {
        STUCK.store(true, Ordering::Relaxed);
    }
}
