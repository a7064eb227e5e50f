//! Error codes, and the faults behind them.

use core::ffi::CStr;
use core::fmt;

use bitfall::frame::FrameError;
use bitfall::record::ReplayError;
use bitfall::state::FormatError;
use bitfall::steer::SteerError;

/// `BF_OK`, or why a call failed. Later versions may add codes.
pub type bf_status = i32;

/// The call succeeded.
pub const BF_OK: bf_status = 0;
/// A pointer is null.
pub const BF_ERROR_NULL: bf_status = 1;
/// A block or pointer is misaligned.
pub const BF_ERROR_MISALIGNED: bf_status = 2;
/// The block is too short.
pub const BF_ERROR_SHORT_BLOCK: bf_status = 3;
/// The handle is closed, moved or of another kind.
pub const BF_ERROR_STALE_HANDLE: bf_status = 4;
/// An argument is out of range.
pub const BF_ERROR_BAD_ARGUMENT: bf_status = 5;
/// The buffer or budget is too short.
pub const BF_ERROR_SHORT_BUFFER: bf_status = 6;
/// The storage has too little room.
pub const BF_ERROR_NO_ROOM: bf_status = 7;
/// The core refused the call.
pub const BF_ERROR_REFUSED: bf_status = 8;
/// A side of the world is 0 or too long.
pub const BF_ERROR_BAD_SIZE: bf_status = 9;
/// The mask is of the wrong size.
pub const BF_ERROR_MASK_SIZE: bf_status = 10;
/// A limit is too high.
pub const BF_ERROR_LIMIT_TOO_HIGH: bf_status = 11;
/// The world is at its limit.
pub const BF_ERROR_FULL: bf_status = 12;
/// The id or index is stale or unknown.
pub const BF_ERROR_UNKNOWN_ID: bf_status = 13;
/// The position is outside the world.
pub const BF_ERROR_OUTSIDE_WORLD: bf_status = 14;
/// The world has no writable terrain.
pub const BF_ERROR_TERRAIN_NOT_WRITABLE: bf_status = 15;
/// The world lists a force whose code was not given.
pub const BF_ERROR_MISSING_FORCE: bf_status = 16;
/// The shape or segment is too small or too large.
pub const BF_ERROR_BAD_SHAPE: bf_status = 17;
/// The bytes are of another kind or a later version.
pub const BF_ERROR_UNKNOWN_FORMAT: bf_status = 18;
/// The bytes are cut short.
pub const BF_ERROR_TRUNCATED: bf_status = 19;
/// The bytes go on after their end.
pub const BF_ERROR_PADDED: bf_status = 20;
/// A checksum is wrong.
pub const BF_ERROR_DAMAGED: bf_status = 21;
/// The bytes hold a value that is not allowed.
pub const BF_ERROR_INVALID: bf_status = 22;
/// The recording was made under other simulation rules.
pub const BF_ERROR_OTHER_RULES: bf_status = 23;
/// The world differs from the recorded one.
pub const BF_ERROR_MISMATCH: bf_status = 24;
/// A frame or sequence number is out of range.
pub const BF_ERROR_BAD_NUMBER: bf_status = 25;
/// A name is too long or not UTF-8.
pub const BF_ERROR_BAD_NAME: bf_status = 26;
/// Body ids do not ascend.
pub const BF_ERROR_UNSORTED: bf_status = 27;
/// The frame's baseline is missing.
pub const BF_ERROR_MISSING_BASELINE: bf_status = 28;
/// The steer is no later than the last.
pub const BF_ERROR_STALE_STEER: bf_status = 29;
/// No frame has arrived yet.
pub const BF_ERROR_NO_FRAME: bf_status = 30;
/// The world is being recorded and must not be, or the reverse.
pub const BF_ERROR_RECORDING: bf_status = 31;
/// A write of the recording failed.
pub const BF_ERROR_WRITE_FAILED: bf_status = 32;
/// On bare metal, this set-up needs `bf_world_init_with` or `bf_world_init_all`.
pub const BF_ERROR_NOT_LINKED: bf_status = 33;
/// Rock, sand and water need terrain with kinds.
pub const BF_ERROR_NO_KINDS: bf_status = 34;

/// A sentence for a status, which lasts for ever. `bf_last_error` gives more detail.
#[cfg(any(feature = "world", not(feature = "module")))] // The thin client never calls it.
#[unsafe(no_mangle)]
pub extern "C" fn bf_status_text(status: bf_status) -> *const core::ffi::c_char {
    text(status).as_ptr()
}

fn text(status: bf_status) -> &'static CStr {
    match status {
        BF_OK => c"no error",
        BF_ERROR_NULL => c"a pointer is null",
        BF_ERROR_MISALIGNED => c"a block or pointer is misaligned",
        BF_ERROR_SHORT_BLOCK if cfg!(feature = "world") => {
            c"the block is too short: its _bytes call gives the size"
        }
        BF_ERROR_SHORT_BLOCK => c"the block is too short",
        BF_ERROR_STALE_HANDLE => c"the handle is closed, moved or of another kind",
        BF_ERROR_BAD_ARGUMENT => c"an argument is out of range",
        BF_ERROR_SHORT_BUFFER => c"the buffer or budget is too short",
        BF_ERROR_NO_ROOM => c"the storage is too small",
        BF_ERROR_REFUSED => c"the core refused the call",
        BF_ERROR_MASK_SIZE => c"the mask is of the wrong size",
        BF_ERROR_UNKNOWN_FORMAT => c"the bytes are of another kind or version",
        BF_ERROR_TRUNCATED => c"the bytes are cut short",
        BF_ERROR_PADDED => c"the bytes go on after their end",
        BF_ERROR_INVALID => c"the bytes hold an invalid value",
        BF_ERROR_BAD_NUMBER => c"a frame or sequence number is out of range",
        BF_ERROR_BAD_NAME => c"a name is too long or not UTF-8",
        BF_ERROR_UNSORTED => c"body ids do not ascend",
        BF_ERROR_MISSING_BASELINE => c"the frame's baseline is missing",
        BF_ERROR_STALE_STEER => c"the steer is not the latest",
        BF_ERROR_NO_FRAME => c"no frame has arrived yet",
        _ if cfg!(feature = "world") => world_text(status),
        _ => UNKNOWN,
    }
}

const UNKNOWN: &CStr = c"unknown status";

/// Those that a library with no world never returns.
fn world_text(status: bf_status) -> &'static CStr {
    match status {
        BF_ERROR_BAD_SIZE => c"a side of the world is 0 or too long",
        BF_ERROR_LIMIT_TOO_HIGH => c"a limit is too high",
        BF_ERROR_FULL => c"the world is at its limit",
        BF_ERROR_UNKNOWN_ID => c"the id or index is stale or unknown",
        BF_ERROR_OUTSIDE_WORLD => c"the position is outside the world",
        BF_ERROR_TERRAIN_NOT_WRITABLE => c"the world has no writable terrain",
        BF_ERROR_NO_KINDS => c"rock, sand and water need BF_TERRAIN_KINDS",
        BF_ERROR_MISSING_FORCE => c"the world lists a force written in Rust",
        BF_ERROR_BAD_SHAPE => c"a shape or segment is too small or large",
        BF_ERROR_RECORDING => c"a recording is on, or is not",
        BF_ERROR_WRITE_FAILED => c"writing the recording failed",
        BF_ERROR_NOT_LINKED => c"use bf_world_init_with, or for rotation _init_all",
        BF_ERROR_DAMAGED => c"a checksum is wrong",
        BF_ERROR_OTHER_RULES => c"the recording is of other simulation rules",
        BF_ERROR_MISMATCH => c"the world differs from the recording",
        _ => UNKNOWN,
    }
}

pub(crate) type Result<T = ()> = core::result::Result<T, Fault>;

/// A failure, kept as a value so that only a program that asks for messages links their code.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Fault {
    Plain(bf_status),
    /// The argument or field of this name is out of range.
    Range(&'static str),
    /// This argument lies in memory that the call writes.
    Overlap(&'static str),
    #[cfg(feature = "world")]
    World(bitfall::Error),
    #[cfg(feature = "world")]
    Replay(ReplayError),
    Frame(FrameError),
    Steer(SteerError),
}

impl Fault {
    pub(crate) fn status(self) -> bf_status {
        match self {
            Self::Plain(status) => status,
            Self::Range(_) | Self::Overlap(_) => BF_ERROR_BAD_ARGUMENT,
            #[cfg(feature = "world")]
            Self::World(error) => of_world(error),
            #[cfg(feature = "world")]
            Self::Replay(error) => of_replay(error),
            Self::Frame(error) => of_frame(error),
            Self::Steer(error) => of_steer(error),
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Plain(status) => f.write_str(text(*status).to_str().unwrap_or_default()),
            Self::Range(name) => write!(f, "{name} is out of range"),
            Self::Overlap(name) => write!(f, "{name} lies in the block that the call writes"),
            #[cfg(feature = "world")]
            Self::World(error) => error.fmt(f),
            #[cfg(feature = "world")]
            Self::Replay(error) => error.fmt(f),
            Self::Frame(error) => error.fmt(f),
            Self::Steer(error) => error.fmt(f),
        }
    }
}

/// The status of a call that has no handle to keep its fault in.
pub(crate) fn attempt(call: impl FnOnce() -> Result) -> bf_status {
    call().map_or_else(crate::latest::note, |()| BF_OK)
}

fn of_world(error: bitfall::Error) -> bf_status {
    use bitfall::Error;
    match error {
        Error::BadSize => BF_ERROR_BAD_SIZE,
        Error::TerrainSize | Error::SpriteSize => BF_ERROR_MASK_SIZE,
        Error::LimitTooHigh(_) => BF_ERROR_LIMIT_TOO_HIGH,
        Error::StorageTooSmall { .. } | Error::NoRoomForKinds => BF_ERROR_NO_ROOM,
        Error::Full(_) => BF_ERROR_FULL,
        Error::Unknown(_) => BF_ERROR_UNKNOWN_ID,
        Error::OutsideWorld => BF_ERROR_OUTSIDE_WORLD,
        Error::TerrainNotWritable => BF_ERROR_TERRAIN_NOT_WRITABLE,
        Error::NoKinds(_) => BF_ERROR_NO_KINDS,
        Error::MissingForce(_) => BF_ERROR_MISSING_FORCE,
        Error::BadShape
        | Error::BadCast
        | Error::BadCircle
        | Error::BadSegment
        | Error::BadPolygon(_)
        | Error::SpriteRotates => BF_ERROR_BAD_SHAPE,
        Error::BadWalker(_) | Error::BadJoint(_) | Error::LoneWrap => BF_ERROR_BAD_ARGUMENT,
        _ => BF_ERROR_REFUSED,
    }
}

fn of_replay(error: ReplayError) -> bf_status {
    match error {
        ReplayError::Format(error) => match error {
            FormatError::NotA(_) | FormatError::Newer { .. } => BF_ERROR_UNKNOWN_FORMAT,
            FormatError::Truncated => BF_ERROR_TRUNCATED,
            FormatError::Damaged => BF_ERROR_DAMAGED,
            FormatError::Invalid { .. } => BF_ERROR_INVALID,
            FormatError::Refused(error) => of_world(error),
            FormatError::NoRoom { .. } => BF_ERROR_SHORT_BUFFER,
            _ => BF_ERROR_REFUSED,
        },
        ReplayError::Rules { .. } => BF_ERROR_OTHER_RULES,
        ReplayError::Step(error) => of_world(error),
        ReplayError::Mismatch { .. } => BF_ERROR_MISMATCH,
        _ => BF_ERROR_REFUSED,
    }
}

fn of_frame(error: FrameError) -> bf_status {
    match error {
        FrameError::Truncated => BF_ERROR_TRUNCATED,
        FrameError::Padded => BF_ERROR_PADDED,
        FrameError::TerrainSize => BF_ERROR_MASK_SIZE,
        FrameError::UnknownTag(_) => BF_ERROR_UNKNOWN_FORMAT,
        FrameError::OutOfRange => BF_ERROR_INVALID,
        FrameError::BadNumber => BF_ERROR_BAD_NUMBER,
        FrameError::NameTooLong | FrameError::NameNotUtf8 => BF_ERROR_BAD_NAME,
        FrameError::Unsorted { .. } => BF_ERROR_UNSORTED,
        FrameError::MissingBaseline { .. } => BF_ERROR_MISSING_BASELINE,
        FrameError::StorageTooSmall { .. } => BF_ERROR_NO_ROOM,
        FrameError::Budget { .. } => BF_ERROR_SHORT_BUFFER,
        _ => BF_ERROR_REFUSED,
    }
}

fn of_steer(error: SteerError) -> bf_status {
    match error {
        SteerError::Truncated => BF_ERROR_TRUNCATED,
        SteerError::Padded => BF_ERROR_PADDED,
        SteerError::UnknownTag(_) => BF_ERROR_UNKNOWN_FORMAT,
        SteerError::BadSequence(_) => BF_ERROR_BAD_NUMBER,
        SteerError::Stale { .. } => BF_ERROR_STALE_STEER,
        _ => BF_ERROR_REFUSED,
    }
}

macro_rules! faults {
    ($($error:ty => $make:expr),*) => {$(
        impl From<$error> for Fault {
            fn from(error: $error) -> Self {
                $make(error)
            }
        }
    )*};
}

faults!(bf_status => Self::Plain, FrameError => Self::Frame, SteerError => Self::Steer);
#[cfg(feature = "world")]
faults!(
    bitfall::Error => Self::World,
    ReplayError => Self::Replay,
    FormatError => |error| Self::Replay(ReplayError::Format(error))
);
