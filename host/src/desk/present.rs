//! Brings a question to the person: in the browser, in a native dialog or through the client.

use std::convert::Infallible;
use std::future::pending;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, bail};
use askback_wire::{Draft, SecretPolicy};
use tokio::time::{Instant, sleep_until, timeout};

use super::Desk;
use crate::native::{self, Native, Prompt, Response};
use crate::question::{Answer, Ending, Question};
use crate::queue::{Life, Queue};
use crate::settings::{BrowserChoice, Ui};
use crate::{browser, guard, preferences, sandbox, web};

/// How long a launched browser may take to ask for the page.
const CONNECT_LIMIT: Duration = Duration::from_secs(30);

/// How long a waiting window may take to pick up a question before a new one is opened.
const HANDOVER_LIMIT: Duration = Duration::from_secs(1);

/// Resolves only with an ending that no page reports. Dropping it takes the question back.
pub async fn present(desk: &Arc<Desk>, question: &Arc<Question>) -> Ending {
    let shown = match desk.settings.dialog.ui {
        Ui::Browser => in_browser(desk, question).await,
        Ui::Native => async { natively(desk, question, native::find().await?).await }.await,
        Ui::Auto => match native::find().await {
            Ok(native) => natively(desk, question, native).await,
            Err(_) => in_browser(desk, question).await,
        },
        Ui::Client => Err(anyhow::anyhow!(
            "FEEDBACK_UI is `client`, which needs a client that shows forms (MCP elicitation). \
             Set FEEDBACK_UI to `browser` or `native`."
        )),
    };
    match (shown, &question.asker.form) {
        (Ok(ending), _) => ending,
        (Err(cause), Some(form)) if Instant::now() < deadline(desk, question) => {
            form(question.clone(), format!("{cause:#}")).await
        }
        (Err(cause), _) => Ending::Failed(format!("{cause:#}")),
    }
}

fn deadline(desk: &Desk, question: &Question) -> Instant {
    desk.read(|queue| queue.life(question)?.deadline()).unwrap_or_else(Instant::now)
}

async fn in_browser(desk: &Arc<Desk>, question: &Arc<Question>) -> anyhow::Result<Ending> {
    let rendering = desk.renderings.of(question);
    let render = async { Ok(rendering.colours().await) };
    tokio::try_join!(render, open_window(desk, question))?;
    pending().await
}

async fn open_window(desk: &Arc<Desk>, question: &Arc<Question>) -> anyhow::Result<()> {
    let seen = || desk.until_life(question, Life::is_seen);
    if desk.change(|queue| queue.offer(question)) {
        if timeout(HANDOVER_LIMIT, seen()).await.is_ok() {
            return Ok(());
        }
        desk.change(Queue::unpark);
    }

    let terminal = question.asker.terminal;
    // A terminal shows the address, so there only a browser that was asked for by name must start.
    let is_optional = terminal && desk.settings.dialog.browser == BrowserChoice::Found;
    let launcher = match browser::find(&desk.settings.dialog.browser).await {
        Err(_) if is_optional => None,
        found => found?,
    };
    let server = desk.server.get_or_try_init(|| web::Server::start(desk.clone())).await;
    let server = server.context("no port on 127.0.0.1 could be opened")?;
    let new_link = || {
        let link = desk.change_life(question, Life::issue_link);
        link.map(|link| server.link(&link)).context("the question has ended")
    };

    if terminal {
        eprintln!("To answer, open {}", new_link()?);
    } else if launcher.is_none() {
        let link = new_link()?;
        tracing::info!(target: "askback::link", link, "open the link to answer");
        desk.change_life(question, |life| life.address = Some(link));
    }
    let Some(launcher) = launcher else { return Ok(()) };

    let link = new_link()?;
    let launch = async {
        launcher.launch(&link, preferences::load().window).await?;
        // Most browsers hand the link to a running copy of themselves and exit.
        pending::<anyhow::Result<Infallible>>().await
    };
    let started = Instant::now();
    let limit = deadline(desk, question).min(started + CONNECT_LIMIT);
    tokio::select! {
        biased;
        () = seen() => Ok(()),
        Err(error) = launch => if is_optional { Ok(()) } else { Err(error) },
        () = sleep_until(limit), if !terminal => bail!(
            "the browser ({launcher}) did not open the page within {:.0} s. Check that it starts \
             and can reach 127.0.0.1, or set FEEDBACK_BROWSER to another command.",
            (limit - started).as_secs_f32()
        ),
    }
}

async fn natively(desk: &Desk, question: &Question, native: Native) -> anyhow::Result<Ending> {
    let request = &question.request;
    let text = sandbox::plain(request.message.clone()).await;
    let questions = request.visible_questions();
    let names = ["askback".to_owned(), question.client(), question.project()];
    let title = names.into_iter().filter(|name| !name.is_empty()).collect::<Vec<_>>().join(" · ");
    let language = preferences::language(&desk.settings.dialog);
    let mut draft = Draft::default();
    loop {
        let prompt = Prompt {
            title: &title,
            text: &text,
            questions: &questions,
            draft: &draft.text,
            language,
            timeout: deadline(desk, question).saturating_duration_since(Instant::now()),
        };
        draft = match native.ask(prompt).await? {
            Response::Answered { text, selected } => Draft { text, selected },
            Response::Cancelled => return Ok(Ending::cancelled()),
            Response::TimedOut => return Ok(Ending::TimedOut),
        };
        let known = desk.settings.model.known_secrets();
        let kinds = guard::kinds(&draft.text, &known);
        if !kinds.is_empty() {
            match native.confirm_secrets(&kinds, language).await? {
                SecretPolicy::Check => continue,
                SecretPolicy::Mask => draft.text = guard::masked(&draft.text, &known),
                SecretPolicy::Keep => {}
            }
        }
        return Ok(Ending::Answered(Answer::new(draft, &request.questions)?.into()));
    }
}
