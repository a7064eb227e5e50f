//! Pushing and waking what is near a place.

use super::{World, first};
use crate::dynamics::force::MAX_SPEED;
use crate::dynamics::particle::Burst;
use crate::dynamics::particle::store::{ColumnsMut, Row};
use crate::geometry::Bounds;
use crate::math::{Scalar, Vec2};
use crate::terrain::PixelBox;

impl World<'_> {
    /// Wakes the particles, bodies, sand and water that reach into an area.
    pub(crate) fn wake(&mut self, area: PixelBox) {
        self.wake_kinds(area);
        self.wake_solids(area);
        self.wake_particles(area);
    }

    pub(super) fn wake_particles(&mut self, area: PixelBox) {
        let columns = ColumnsMut::of(self.memory.particles, self.memory.header.particles as usize);
        update_near(columns, area, |row| wake(row, area));
    }

    pub(super) fn wake_kinds(&mut self, area: PixelBox) {
        if let Some(kinds) = self.memory.links.kinds {
            (kinds.wake)(&mut self.memory, area, false);
        }
    }

    /// Wakes the bodies in an area, and all that is in its images beyond the seams.
    pub(super) fn wake_solids(&mut self, area: PixelBox) {
        if let Some(solids) = self.memory.links.solids {
            (solids.wake)(self, area);
        }
        if let Some(edges) = self.memory.edge_code() {
            (edges.wake)(self, area);
        }
    }

    pub(super) fn push_solids(&mut self, burst: &Burst) {
        if let Some(solids) = self.memory.links.solids.filter(|_| burst.push != Scalar::ZERO) {
            (solids.push)(self, burst);
        }
    }

    /// Gives a burst's push to the first `count` particles, and wakes those in `woken`, in one pass.
    pub(super) fn push_particles(&mut self, count: u32, burst: &Burst, woken: Option<PixelBox>) {
        let pushes = burst.push != Scalar::ZERO;
        let reach = Bounds::around(burst.center, Vec2::new(burst.reach, burst.reach)).pixels();
        let areas = woken.into_iter().chain(pushes.then_some(reach));
        let Some(area) = areas.reduce(PixelBox::joined) else { return };
        let materials = first(self.memory.materials, self.memory.header.materials);
        update_near(ColumnsMut::of(self.memory.particles, count as usize), area, |row| {
            woken.into_iter().for_each(|woken| wake(row, woken));
            let slot = materials.get(usize::from(row.status.material().0)).filter(|_| pushes);
            let kick =
                slot.map_or(Vec2::ZERO, |slot| burst.kick(row.position, slot.material.mass()));
            if kick != Vec2::ZERO {
                row.velocity = row.velocity.plus(kick).clamp_axes(MAX_SPEED);
                row.status.set_resting(false);
            }
        });
    }
}

fn wake(row: &mut Row, area: PixelBox) {
    if area.contains(row.position.x.floor(), row.position.y.floor()) {
        row.status.set_resting(false);
    }
}

/// Lets `change` work on at least the particles in `area`.
#[cfg_attr(not(feature = "simd"), allow(unused_variables, reason = "only vectors pass any over"))]
fn update_near(mut columns: ColumnsMut<'_>, area: PixelBox, mut change: impl FnMut(&mut Row)) {
    #[cfg(feature = "simd")]
    crate::dynamics::particle::vector::within::update_within(&mut columns, area, &mut change);
    columns.update(&mut change);
}
