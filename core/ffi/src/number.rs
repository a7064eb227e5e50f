//! Numbers, masks and constants.

use core::ptr;

use bitfall::{Angle, Mask, Scalar, Share, Vec2};

use crate::pointer::{items, overlap};
use crate::status::{BF_ERROR_MASK_SIZE, Fault, Result};

/// Rises only if a program built against an older header could break.
pub const BF_ABI_VERSION: u32 = 1;
/// The scalar 1.
pub const BF_ONE: bf_scalar = 65536;
/// The share 1.
pub const BF_SHARE_ONE: bf_share = 2147483648;

const _: () = assert!(BF_ONE == Scalar::ONE.raw() && BF_SHARE_ONE == Share::ONE.raw());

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

    /// Refuses a mask that lies in bytes which the call writes.
    pub(crate) fn check_apart(&self, written: *const [u8]) -> Result {
        let own = ptr::slice_from_raw_parts(self.bytes, self.bytes_length);
        if overlap(own, written) { Err(Fault::Overlap("the mask")) } else { Ok(()) }
    }
}

impl From<Mask<'_>> for bf_mask {
    fn from(mask: Mask<'_>) -> Self {
        let (width, height) = (mask.width().into(), mask.height().into());
        Self { bytes: mask.bytes().as_ptr(), bytes_length: mask.bytes().len(), width, height }
    }
}

/// What a library is compatible with.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct bf_versions {
    /// Its `BF_ABI_VERSION`. Compare the two after loading a shared library.
    pub abi: u32,
    /// That of its simulation rules. Peers that roll back must have the same.
    pub rules: u32,
    /// Zero.
    pub reserved: [u32; 6],
}

/// What this library is compatible with.
#[cfg(any(feature = "world", not(feature = "module")))] // The thin client never calls it.
#[unsafe(no_mangle)]
pub extern "C" fn bf_version() -> bf_versions {
    bf_versions { abi: BF_ABI_VERSION, rules: bitfall::record::RULES, reserved: [0; 6] }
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
