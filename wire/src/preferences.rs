//! What the person chose in the page, remembered between questions.

use serde::{Deserialize, Serialize};

/// `None` means "never chosen", so the same shape is the stored file and a change to it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Preferences {
    pub language: Option<Language>,
    pub theme: Option<Theme>,
    pub keep_open: Option<bool>,
    pub notify: Option<bool>,
    pub sound: Option<bool>,
    pub window: Option<Geometry>,
}

impl Preferences {
    /// These choices, with `other` supplying those that were never made.
    pub fn or(self, other: Preferences) -> Preferences {
        Preferences {
            language: self.language.or(other.language),
            theme: self.theme.or(other.theme),
            keep_open: self.keep_open.or(other.keep_open),
            notify: self.notify.or(other.notify),
            sound: self.sound.or(other.sound),
            window: self.window.or(other.window),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    En,
    Zh,
}

impl Language {
    /// The language for a locale or a browser's language tag, such as `zh_CN.UTF-8` or `en-GB`.
    pub fn of_locale(locale: &str) -> Language {
        let chinese = locale.get(..2).is_some_and(|code| code.eq_ignore_ascii_case("zh"));
        if chinese { Language::Zh } else { Language::En }
    }

    /// The value of an HTML `lang` attribute.
    pub fn tag(self) -> &'static str {
        match self {
            Language::En => "en",
            Language::Zh => "zh-CN",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Theme {
    #[default]
    System,
    Light,
    Dark,
}

impl Theme {
    /// The value of the page's `data-theme` attribute.
    pub fn name(self) -> &'static str {
        match self {
            Theme::System => "system",
            Theme::Light => "light",
            Theme::Dark => "dark",
        }
    }
}

/// A window's outer position and size, in CSS pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Geometry {
    pub x: i32,
    pub y: i32,
    pub width: u32,
    pub height: u32,
}

impl Geometry {
    /// The width and height of a window that was never resized.
    pub const DEFAULT_SIZE: (u32, u32) = (900, 700);

    /// False for what a minimised window reports, and for anything that no screen could show.
    pub fn is_usable(self) -> bool {
        [self.width, self.height].iter().all(|side| (200..16_000).contains(side))
            && [self.x, self.y].iter().all(|offset| offset.unsigned_abs() < 16_000)
    }
}
