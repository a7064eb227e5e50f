//! Carving and filling the bytes of a mask.

use super::{PixelBox, Region};

/// Some pixels of a row, in the world.
#[derive(Clone, Copy)]
pub(crate) struct Span {
    pub(crate) y: i32,
    pub(crate) left: i32,
    pub(crate) right: i32,
}

/// Hands `paint` each row of a region in a world of this size. Returns the region's bounds there,
/// if `paint` says of any row that it changed.
#[inline]
pub(crate) fn paint_spans(
    (width, height): (u16, u16),
    region: &Region,
    mut paint: impl FnMut(Span) -> bool,
) -> Option<PixelBox> {
    let (bounds, mut changed) = (region.bounds().clipped(PixelBox::of_size(width, height)), false);
    for y in bounds.top..bounds.bottom + 1 {
        let (left, right) = region.span(y);
        changed |= paint(Span { y, left: left.max(bounds.left), right: right.min(bounds.right) });
    }
    changed.then_some(bounds)
}

/// Makes a region solid or free, in the bytes of a mask of this size. Returns the bounds of what
/// changed, if anything did.
pub(crate) fn paint(
    bytes: &mut [u8],
    size: (u16, u16),
    region: &Region,
    solid: bool,
) -> Option<PixelBox> {
    paint_spans(size, region, |span| span.paint(bytes, size.0, solid))
}

impl Span {
    /// In the bytes of a mask of this width. Returns whether any pixel changed.
    #[inline]
    pub(crate) fn paint(self, bytes: &mut [u8], width: u16, solid: bool) -> bool {
        let (row, mut x, mut changed) =
            (self.y as usize * usize::from(width.div_ceil(8)), self.left, false);
        while x <= self.right {
            let last = self.right.min(x | 7);
            let bits = 0xff >> (x % 8) & 0xff << (7 - last % 8);
            let Some(byte) = bytes.get_mut(row + x as usize / 8) else { break };
            let painted = if solid { *byte | bits } else { *byte & !bits };
            changed |= painted != *byte;
            *byte = painted;
            x = last + 1;
        }
        changed
    }
}
