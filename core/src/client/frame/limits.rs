//! The numbers that the format fixes.

/// The newest version of frames that this build reads and writes. Release 0.1 knows only version 1.
pub const VERSION: u32 = 2;
/// A frame's default size limit in bytes, which one UDP datagram carries on any IPv6 path.
pub const DEFAULT_BUDGET: usize = 1200;
/// The most items in any one list of a frame.
pub const COUNT_MAX: usize = 1 << 16;
/// The longest name.
pub const NAME_MAX_BYTES: usize = 31;
/// The side of a terrain tile, in pixels.
pub const TILE_SIDE: usize = 16;
