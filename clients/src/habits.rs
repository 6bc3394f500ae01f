//! What a client does to a call, a result and a form on their way, which askback must allow for.

/// An unknown client is taken to follow the protocol and to have no limits.
#[derive(Clone, Copy, Debug)]
pub struct Habits {
    /// False where `structuredContent` would displace the pictures, or be paid for twice.
    pub takes_object: bool,
    /// Whether an image block reaches the model as a picture.
    pub takes_pictures: bool,
    /// The most that passes uncut, counted as JSON, with a margin for the client's own wrapping.
    pub result_bytes: usize,
    pub result_lines: usize,
    /// How much of a message the client's form shows.
    pub form: Option<FormView>,
    /// It may decline a form by itself, where the protocol would have it cancel.
    pub declines_forms: bool,
    /// What this client's model must know besides the usual instructions.
    pub instructions: &'static str,
    pub backgrounding: Option<Backgrounding>,
    pub scripting: Option<Scripting>,
}

/// As in a terminal of 80 by 24.
#[derive(Clone, Copy, Debug)]
pub struct FormView {
    /// Of the message, after wrapping. The rest is cut off.
    pub rows: usize,
    pub columns: usize,
    /// Of a question or an option.
    pub label_columns: usize,
}

/// The client moves a long call to the background, and then doubts that its result is the user's.
#[derive(Clone, Copy, Debug)]
pub struct Backgrounding {
    pub seconds: u64,
    /// Sets that time in milliseconds, or switches it off with 0.
    pub variable: &'static str,
}

/// The model may call a tool from a script, and then reads only the text that the script prints.
#[derive(Clone, Copy, Debug)]
pub struct Scripting {
    /// The key in a call's `_meta`, and how its value starts, when a script made the call.
    pub mark: (&'static str, &'static str),
    /// How such a model looks at a saved picture.
    pub viewing: &'static str,
}

impl Habits {
    pub const USUAL: Habits = Habits {
        takes_object: true,
        takes_pictures: true,
        result_bytes: usize::MAX,
        result_lines: usize::MAX,
        form: None,
        declines_forms: false,
        instructions: "",
        backgrounding: None,
        scripting: None,
    };

    /// The seconds after which a call is moved to the background, given the client's variables.
    pub fn backgrounds_after(&self, variable: impl Fn(&str) -> Option<String>) -> Option<u64> {
        let backgrounding = self.backgrounding?;
        match variable(backgrounding.variable).and_then(|text| text.trim().parse::<u64>().ok()) {
            Some(0) => None,
            Some(milliseconds) => Some(milliseconds / 1000),
            None => Some(backgrounding.seconds),
        }
    }
}
