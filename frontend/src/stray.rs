//! Tells the keys and clicks that were meant for something else. Times are in milliseconds.

pub const APPEARING_MS: f64 = askback_wire::limits::APPEARING.as_millis() as f64;

/// After the window comes to the front, as when a dialog above it has just closed.
const FOCUSING_MS: f64 = 400.0;

/// A key that is pressed twice comes again within this.
const REPEAT_MS: f64 = 500.0;

/// The click that brings a window forward comes with its focus.
const SAME_MOMENT_MS: f64 = 200.0;

#[derive(Clone, Debug, Default)]
pub struct Stray {
    /// Until then no key or click ends a question that has no draft.
    deaf_until: f64,
    /// Until then no key ends any question.
    paused_until: f64,
    /// Typing that starts before then was already under way.
    typing_until: f64,
    /// It took another question's place, so until `deaf_until` not even a draft is sent.
    has_replaced: bool,
    /// That other question ended by itself, so a pick before then may have been meant for it.
    surprised_until: f64,
    focused_at: Option<f64>,
    has_had_focus: bool,
    is_click_spent: bool,
}

impl Stray {
    /// A question has come on screen that the person didn't ask for.
    pub fn appeared(&mut self, now: f64, has_focus: bool) {
        self.deaf_until = now + APPEARING_MS;
        self.typing_until = now + APPEARING_MS;
        self.has_had_focus |= has_focus;
    }

    /// It has appeared in the place of another, which the person may have ended themselves.
    pub fn replaced(&mut self, now: f64, has_ended_it: bool) {
        self.has_replaced = true;
        self.surprised_until = if has_ended_it { 0.0 } else { now + APPEARING_MS };
    }

    pub fn focused(&mut self, now: f64) {
        // A window manager may hand a new window the keyboard well after its page has started.
        if !self.has_had_focus {
            self.appeared(now, true);
        }
        self.deaf_until = self.deaf_until.max(now + FOCUSING_MS);
        self.focused_at = Some(now);
    }

    pub fn pointer_down(&mut self, now: f64, has_focus: bool) {
        self.is_click_spent =
            !has_focus || self.focused_at.is_some_and(|at| now - at < SAME_MOMENT_MS);
        // A hand that is on the mouse has stopped typing.
        (self.typing_until, self.paused_until) = (0.0, 0.0);
    }

    /// A key has closed something that the same key, pressed again, would end the question from.
    pub fn backed_out(&mut self, now: f64) {
        self.paused_until = now + REPEAT_MS;
    }

    /// Says whether this key belongs to typing that was under way.
    pub fn key(&mut self, now: f64, is_typing: bool) -> bool {
        self.is_click_spent = false;
        let is_stray = is_typing && now < self.typing_until;
        if is_stray {
            self.appeared(now, true);
        }
        is_stray
    }

    /// The person has shown that they know which question is on screen.
    pub fn meant(&mut self) {
        *self = Stray { has_had_focus: true, ..Stray::default() };
    }

    pub fn is_typing(&self, now: f64) -> bool {
        now < self.typing_until
    }

    pub fn is_deaf(&self, now: f64, has_draft: bool) -> bool {
        now < self.paused_until || now < self.deaf_until && (self.has_replaced || !has_draft)
    }

    pub fn is_surprised(&self, now: f64) -> bool {
        now < self.surprised_until
    }

    pub fn is_click_spent(&self) -> bool {
        self.is_click_spent
    }

    pub fn deaf_until(&self) -> f64 {
        self.deaf_until.max(self.paused_until)
    }
}
