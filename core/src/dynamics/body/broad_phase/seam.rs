//! The grid of a world that wraps. Bodies are listed where they are, and a search goes through each
//! image of its area that may meet one.

use super::{Area, Grid};
use crate::geometry::{Bounds, Period};
use crate::math::Vec2;

/// Stands among the bits of the coarse levels, so that the usual search has nothing more to test.
pub(super) const WRAPS: u32 = 1 << 31;

#[derive(Clone, Copy)]
pub(super) struct Seam {
    period: Period,
    /// Around each listed area, but for its moves within a block of the finest level.
    pub(super) hull: Area,
    /// How far those go, in pixels.
    play: i32,
    /// A pointer, so that a firmware with no seams lacks the code.
    pub(super) images: fn(&Self, Area, &mut dyn FnMut(Area)),
}

/// Shows `visit` the images of an area, other than itself, that may meet a body.
fn images(seam: &Seam, area: Area, visit: &mut dyn FnMut(Area)) {
    let (area, hull) =
        (Bounds::of_pixels(area.pixels()), Bounds::of_pixels(seam.hull.pixels().grown(seam.play)));
    for shift in seam.period.shifts(area, hull).filter(|&shift| shift != Vec2::ZERO) {
        let Bounds { min, max } = area.moved(shift);
        visit(Area::new(Bounds { min, max: max - Vec2::in_range(1, 1) }.pixels()));
    }
}

impl Grid<&mut [u64]> {
    /// Makes a grid that was just filled find bodies across the seams.
    pub(crate) fn wrap(&mut self, period: Period) {
        let hull = self.areas.iter().fold(Area::NOWHERE, |hull, &area| hull.joined(Area(area)));
        if hull != Area::NOWHERE {
            self.seam = Some(Seam { period, hull, play: 2 << self.layout.finest, images });
            self.coarse |= WRAPS;
        }
    }

    pub(crate) fn flatten(&mut self) {
        (self.seam, self.coarse) = (None, self.coarse & !WRAPS);
    }
}
