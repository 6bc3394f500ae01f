//! Sizes that the host and the page agree on. A character is a Unicode scalar value.

use std::time::Duration;

pub const MESSAGE_CHARS: usize = 1_000_000;

/// The page refuses a longer reply and keeps it. Every other way in cuts it and says so.
pub const REPLY_CHARS: usize = 1_000_000;

/// The longest reply, written as JSON with every character escaped.
pub const JSON_BYTES: usize = 8 << 20;

pub const COMMENTS: usize = 500;

pub const FILES: usize = 10;
pub const FILE_BYTES: usize = 20 << 20;

/// The pictures of one reply, where each slice of a tall one counts.
pub const PICTURES: usize = 20;

/// All the pictures of one reply. Base64 makes this 880 kB, and some clients refuse 1 MB.
pub const PICTURES_BYTES: usize = 660_000;

/// How long a draft is kept after its last edit, and a sent file after its sending.
pub const KEPT_FOR: Duration = Duration::from_secs(86_400);

/// Nobody reads a question and acts on it sooner, and a sentence has no longer gap.
pub const APPEARING: Duration = Duration::from_millis(750);

/// What one press of the add-time button adds.
pub const EXTRA_MINUTES: u64 = 5;

/// How often the host repeats its listing. That keeps tunnels open, and corrects a countdown after a sleep.
pub const HEARTBEAT_SECONDS: u64 = 15;
