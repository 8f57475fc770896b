//! The most that the readers take. Each is far above any real file; docs/formats.md lists them.

const MB: usize = 1 << 20;

/// Any file but game data in SQLite, which is never read whole.
pub const FILE_BYTES: usize = 48 * MB;
/// A race card, a skill file, or any other RON.
pub const HAND_WRITTEN_BYTES: usize = MB;
/// What a link, a code or a capture's replay may unpack to, and any one text in a file.
pub const UNPACKED_BYTES: usize = 8 * MB;
/// What each part of a replay may unpack to.
pub const REPLAY_PART_BYTES: usize = 64 * MB;
/// Lists and records inside one another.
pub const NESTING: usize = 32;
/// The items of any one list.
pub const LIST_ITEMS: usize = 20_000;
/// The items of all the lists of one file that we keep.
pub const ITEMS: usize = 150_000;
/// The same for a file of course keyframes.
pub const KEYFRAME_FIGURES: usize = 3_000_000;
/// The characters of a runner's name.
pub const NAME_CHARACTERS: usize = 100;
/// The races of one capture file.
pub const CAPTURED_RACES: usize = 100;
/// The ticks of a captured race, which is 13 minutes, and so its frames.
pub const CAPTURED_TICKS: usize = 12_000;
