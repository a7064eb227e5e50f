//! Where two copies of a terrain may differ.

use crate::terrain::PixelBox;

/// A few rectangles that cover all that were added, and as little else as is easy to find.
#[derive(Clone, Debug)]
pub(super) struct Patches {
    areas: [PixelBox; 8],
    len: usize,
}

impl Patches {
    pub(super) const NONE: Self =
        Self { areas: [PixelBox { left: 0, top: 0, right: 0, bottom: 0 }; 8], len: 0 };

    pub(super) fn areas(&self) -> &[PixelBox] {
        self.areas.get(..self.len).unwrap_or_default()
    }

    pub(super) fn add(&mut self, new: PixelBox) {
        let pixels = |area: PixelBox| (area.right - area.left + 1) * (area.bottom - area.top + 1);
        let growth = |old: PixelBox| pixels(old.joined(new)) - pixels(old);
        let full = self.len == self.areas.len();
        match self.areas.iter_mut().take(self.len).min_by_key(|old| growth(**old)) {
            Some(old) if full || growth(*old) <= pixels(new) => *old = old.joined(new),
            _ => {
                self.areas.get_mut(self.len).into_iter().for_each(|place| *place = new);
                self.len += 1;
            }
        }
    }
}

/// Makes the bytes of `to` that hold `area` equal to those of `from`, in masks of this width.
/// Returns the rows of the area in which they differed, if there were any.
pub(super) fn mend(to: &mut [u8], from: &[u8], width: u16, area: PixelBox) -> Option<PixelBox> {
    let stride = usize::from(width.div_ceil(8));
    let (left, right) = (area.left as usize / 8, area.right as usize / 8);
    let mut mended: Option<PixelBox> = None;
    for y in area.top..area.bottom + 1 {
        let span = y as usize * stride + left..y as usize * stride + right + 1;
        let Some((to, from)) = to.get_mut(span.clone()).zip(from.get(span)) else { break };
        if to != from {
            copy(to, from);
            // Whole bytes were copied.
            let (left, right) = (area.left & !7, (area.right | 7).min(i32::from(width) - 1));
            mended =
                Some(PixelBox { left, top: mended.map_or(y, |old| old.top), right, bottom: y });
        }
    }
    mended
}

/// Copies to the front of `to`, which has room.
#[inline]
pub(super) fn copy<T: Copy>(to: &mut [T], from: &[T]) {
    debug_assert!(from.len() <= to.len());
    if let Some(front) = to.get_mut(..from.len()) {
        front.copy_from_slice(from);
    }
}
