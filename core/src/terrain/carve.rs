//! Carving and filling the bytes of a mask.

use super::{PixelBox, Region};

/// Makes a region solid or free, in the bytes of a mask of this size. Returns the bounds of what
/// changed, if anything did.
pub(crate) fn paint(
    bytes: &mut [u8],
    (width, height): (u16, u16),
    region: &Region,
    solid: bool,
) -> Option<PixelBox> {
    let bounds = region.bounds().clipped(PixelBox::of_size(width, height));
    let stride = usize::from(width.div_ceil(8));
    let mut changed = false;
    for y in bounds.top..bounds.bottom + 1 {
        let (left, right) = region.span(y);
        let (left, right) = (left.max(bounds.left), right.min(bounds.right));
        let mut x = left;
        while x <= right {
            let last = right.min(x | 7);
            let bits = 0xff >> (x % 8) & 0xff << (7 - last % 8);
            let byte = bytes.get_mut(y as usize * stride + x as usize / 8)?;
            let painted = if solid { *byte | bits } else { *byte & !bits };
            changed |= painted != *byte;
            *byte = painted;
            x = last + 1;
        }
    }
    changed.then_some(bounds)
}
