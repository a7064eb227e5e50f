//! Numbers, masks and constants.

use bitfall::{Angle, Mask, Scalar, Share, Vec2, frame, steer};

use crate::pointer::items;
use crate::status::{BF_ERROR_MASK_SIZE, Fault, Result};

/// Rises only if a program built against an older header could break.
pub const BF_ABI_VERSION: u32 = 1;
/// The scalar 1.
pub const BF_ONE: bf_scalar = 65536;

const _: () = assert!(BF_ONE == Scalar::ONE.raw());

/// A number in 65,536ths. Lengths are in pixels, and times in ticks.
pub type bf_scalar = i32;
/// A number from 0 to 1, in steps of 2^-31. More reads as 1.
pub type bf_share = u32;
/// A direction in 65,536ths of a turn, from +x towards +y. It wraps.
pub type bf_angle = u32;
/// 0 or 1. Any other value reads as 1.
pub type bf_bool = u32;

/// A position or a velocity.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct bf_vec2 {
    /// To the right.
    pub x: bf_scalar,
    /// Downwards.
    pub y: bf_scalar,
}

impl From<Vec2> for bf_vec2 {
    fn from(vector: Vec2) -> Self {
        Self { x: vector.x.raw(), y: vector.y.raw() }
    }
}

impl From<bf_vec2> for Vec2 {
    fn from(vector: bf_vec2) -> Self {
        Self::from_raw(vector.x, vector.y)
    }
}

/// A one-bit image in which 1 is solid. Rows are whole bytes, with the leftmost pixel in the
/// top bit.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct bf_mask {
    /// The rows, top first.
    pub bytes: *const u8,
    /// Exactly `BF_MASK_BYTES(width, height)`.
    pub bytes_length: usize,
    /// In pixels.
    pub width: u32,
    /// In pixels.
    pub height: u32,
}

impl bf_mask {
    pub(crate) unsafe fn to_core<'a>(self) -> Result<Mask<'a>> {
        // SAFETY: the caller keeps the header's rules for pointers.
        let bytes = unsafe { items(self.bytes, self.bytes_length) }?;
        let mask = Mask::new(narrow(self.width, "width")?, narrow(self.height, "height")?, bytes);
        Ok(mask.ok_or(BF_ERROR_MASK_SIZE)?)
    }
}

impl From<Mask<'_>> for bf_mask {
    fn from(mask: Mask<'_>) -> Self {
        let (width, height) = (mask.width().into(), mask.height().into());
        Self { bytes: mask.bytes().as_ptr(), bytes_length: mask.bytes().len(), width, height }
    }
}

/// The library's own constants, for a language that cannot read this header.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct bf_constants {
    /// Compare it with `BF_ABI_VERSION` after loading a shared library.
    pub abi_version: u32,
    /// The raw scalar 1.
    pub scalar_one: u32,
    /// The raw share 1.
    pub share_one: u32,
    /// The last sequence number of a steer.
    pub seq_max: u32,
    /// The length of a steer.
    pub steer_max_bytes: u32,
    /// The longest name.
    pub name_max_bytes: u32,
    /// The usual size limit of a frame.
    pub default_budget: u32,
    /// A dead zone that suits a finger or a mouse.
    pub dead_zone: bf_share,
    /// Zero.
    pub reserved: [u32; 8],
}

/// The library's own constants.
#[unsafe(no_mangle)]
pub extern "C" fn bf_get_constants() -> bf_constants {
    bf_constants {
        abi_version: BF_ABI_VERSION,
        scalar_one: Scalar::ONE.raw() as u32,
        share_one: Share::ONE.raw(),
        seq_max: steer::SEQ_MAX,
        steer_max_bytes: steer::STEER_MAX_BYTES as u32,
        name_max_bytes: frame::NAME_MAX_BYTES as u32,
        default_budget: frame::DEFAULT_BUDGET as u32,
        dead_zone: steer::DEAD_ZONE.raw(),
        reserved: [0; 8],
    }
}

/// The nearest scalar. It saturates, and NaN reads as 0.
#[unsafe(no_mangle)]
pub extern "C" fn bf_scalar_from_double(value: f64) -> bf_scalar {
    Scalar::from_f64(value).raw()
}

/// The nearest share. It saturates, and NaN reads as 0.
#[unsafe(no_mangle)]
pub extern "C" fn bf_share_from_double(value: f64) -> bf_share {
    Share::from_f64(value).raw()
}

/// The nearest angle. NaN and infinities read as 0.
#[unsafe(no_mangle)]
pub extern "C" fn bf_angle_from_radians(radians: f32) -> bf_angle {
    Angle::from_radians(radians).raw().into()
}

/// From -pi up to but not including pi.
#[unsafe(no_mangle)]
pub extern "C" fn bf_angle_to_radians(value: bf_angle) -> f32 {
    angle(value).to_radians()
}

pub(crate) fn angle(raw: bf_angle) -> Angle {
    Angle::from_raw(raw as u16)
}

/// A field that is wider here than in the core.
pub(crate) fn narrow<T: TryFrom<u32>>(value: u32, name: &'static str) -> Result<T> {
    T::try_from(value).map_err(|_| Fault::Range(name))
}

/// Refuses reserved words that are in use, so that a later version can give them a meaning.
pub(crate) fn unused(reserved: &[u32]) -> Result {
    if reserved.iter().all(|&word| word == 0) { Ok(()) } else { Err(Fault::Range("reserved")) }
}

pub(crate) fn to_size(bytes: u64) -> Result<usize> {
    usize::try_from(bytes).map_err(|_| Fault::Range("the size"))
}
