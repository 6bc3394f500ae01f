//! What an agent asks, and how the asking ends.

mod arguments;
mod ending;
pub mod report;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use askback_wire::{Choice, ChoiceQuestion};
use futures_util::future::BoxFuture;

pub use ending::{Answer, Ending};

use crate::sandbox::mark_invisible;
use crate::token::Token;

/// The part of a question that never changes. The queue holds the part that does.
pub struct Question {
    /// Names the question to the agent. It gives no access to the page.
    pub id: Token,
    /// Lets a page read and answer this question. It never goes to the agent.
    pub token: Token,
    pub request: Request,
    pub asker: Asker,
    /// Equal for questions that ask the same thing.
    pub digest: u64,
}

impl Question {
    pub fn new(request: Request, asker: Asker) -> Arc<Question> {
        let mut hasher = DefaultHasher::new();
        (&request.message, &request.questions).hash(&mut hasher);
        let digest = hasher.finish();
        Arc::new(Question { id: Token::random(), token: Token::random(), request, asker, digest })
    }

    /// The last part of the project's path, fit to be shown.
    pub fn project(&self) -> String {
        let path = self.request.project.as_deref().unwrap_or(&self.asker.directory);
        label(path.rsplit(['/', '\\']).find(|part| !part.is_empty()).unwrap_or(path))
    }

    /// The client's name, fit to be shown.
    pub fn client(&self) -> String {
        label(&self.asker.client)
    }
}

fn label(name: &str) -> String {
    let line: String = name.chars().filter(|c| !c.is_control()).take(80).collect();
    mark_invisible(&line)
}

/// A call's arguments, checked.
#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    pub message: Arc<str>,
    pub questions: Vec<ChoiceQuestion>,
    pub project: Option<String>,
}

impl Request {
    /// The choices as a person should see them: with nothing hidden or reordered.
    pub fn visible_questions(&self) -> Vec<ChoiceQuestion> {
        let choice = |choice: &Choice| Choice {
            label: mark_invisible(&choice.label),
            description: mark_invisible(&choice.description),
        };
        let question = |question: &ChoiceQuestion| ChoiceQuestion {
            question: mark_invisible(&question.question),
            options: question.options.iter().map(choice).collect(),
            multiple: question.multiple,
        };
        self.questions.iter().map(question).collect()
    }
}

/// Who asks, and what other ways to the person they bring.
#[derive(Default)]
pub struct Asker {
    pub client: String,
    /// The project to name if the request names none.
    pub directory: String,
    /// Asks through the client's own interface.
    pub form: Option<Form>,
    /// The person started this from a terminal, and can be given an address there.
    pub terminal: bool,
    pub takes_pictures: bool,
}

impl Asker {
    pub fn named(client: &str) -> Asker {
        // Claude Code names the project; most other clients start a server inside it.
        let project = std::env::var_os("CLAUDE_PROJECT_DIR").map(Into::into);
        let directory = project.or_else(|| std::env::current_dir().ok()).unwrap_or_default();
        let directory = directory.to_string_lossy().into_owned();
        Asker { client: client.to_owned(), directory, takes_pictures: true, ..Asker::default() }
    }
}

/// It is told why no window opened. Dropping the future withdraws the form.
pub type Form = Box<dyn Fn(Arc<Question>, String) -> BoxFuture<'static, Ending> + Send + Sync>;
