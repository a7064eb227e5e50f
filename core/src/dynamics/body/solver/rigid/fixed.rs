//! The constraints between a claimed body and terrain, segments and walls.

use super::super::Scenery;
use super::super::candidates::{Candidate, Candidates};
use super::collide::Keeper;
use super::pair::{limited, patch_of};
use crate::dynamics::body::Sides;
use crate::dynamics::body::contact::FIXED;
use crate::geometry::polygon::{Approach, Footing, Patch};
use crate::geometry::{Bounds, Figure, MARGIN, SLOP, Segment};
use crate::handle::Surface;
use crate::math::{Scalar, Vec2, list};
use crate::terrain::{PixelBox, Tiling};

/// The most patches that a polygon has with what is fixed.
const MOST: usize = 6;

impl Scenery<'_> {
    /// As [`is_empty_in`](Self::is_empty_in), with a search among the segments.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(super) fn is_clear_in(&self, area: PixelBox) -> bool {
        let mut is_clear = self.is_bare_in(area);
        if is_clear && !self.segments.0.is_empty() {
            self.segments_near(Bounds::of_pixels(area.grown(1)), |_, _| is_clear = false);
        }
        is_clear
    }

    /// Shows `visit` each segment that may meet an area, or its image across a seam.
    pub(super) fn segments_near(&self, area: Bounds, mut visit: impl FnMut(u32, &Segment)) {
        for shift in self.level_shifts(area).take_while(|_| !self.segments.0.is_empty()) {
            self.segments.near(area.moved(shift), |index, slot| {
                let Segment { from, to, .. } = slot.segment;
                visit(index, &Segment { from: from - shift, to: to - shift, ..slot.segment });
            });
        }
    }
}

impl Keeper<'_> {
    #[inline]
    pub(super) fn keep_fixed(&mut self, scenery: &Scenery<'_>) {
        let (path, skin) = (self.slot.body.velocity, self.mover.skin);
        // Another contact may turn its path.
        let margin = skin + self.mover.swing + (path.max_abs().raw() / 2).min(2 * skin);
        let approach = limited(&Approach { path, skin, margin });
        let area = self.mover.bounds.swept(approach.path).grown(Scalar::in_range(approach.margin));
        match self.slot.body.is_turned() {
            _ if scenery.is_clear_in(area.pixels().grown(1)) => {}
            true => self.keep_footing(scenery, approach),
            false => self.keep_nearest(scenery, &approach),
        }
    }

    /// For a box or a polygon that rotates.
    #[inline(never)]
    fn keep_footing(&mut self, scenery: &Scenery<'_>, approach: Approach) {
        let (body, mask) = (&self.slot.body, Tiling::of(&scenery.ground));
        // The nearest, in an order that a mirror image shares.
        let mut nearest = heapless::Vec::<(Surface, Patch), MOST, u8>::new();
        let mut offer = |surface: Surface, patch: Patch| {
            let rank = |it: &Patch| (it.gap().max(0), it.normal.y, it.normal.x.abs(), it.gap());
            let at = nearest.iter().take_while(|it| rank(&it.1) <= rank(&patch)).count();
            if nearest.is_full() && at < MOST {
                nearest.pop();
            }
            list::insert(&mut nearest, at, (surface, patch));
        };
        let shape = &self.mover.shape;
        let mut footing = Footing::new(shape, approach);
        scenery.wall_planes(footing.area, |point, normal| {
            footing.add_plane(Surface::Edge, point, normal)
        });
        if body.hits_terrain && !body.is_ghost() {
            let area = footing.area;
            scenery.segments_near(area, |index, segment| {
                let (surface, toward) = (Surface::Segment(index), body.position - segment.from);
                match segment.ring() {
                    None => footing.add_line(surface, segment, toward, 0),
                    Some(ring) if shape.is_within(&ring) => footing.add_hollow(surface, &ring),
                    Some(ring) => {
                        let patch = shape.patch_of_disc(
                            ring.center,
                            ring.radius.raw(),
                            &approach.reversed(),
                        );
                        patch.into_iter().for_each(|patch| offer(surface, patch.reversed()));
                    }
                }
            });
            if !scenery.ground.mask.bytes().is_empty() {
                footing.add_slopes(mask);
                footing.add_pixels(Surface::Terrain, Vec2::ZERO, mask);
            }
            for again in [false, true] {
                if !again || footing.is_propped() {
                    footing.add_corners(Surface::Terrain, Vec2::ZERO, mask, again);
                    scenery.segments_near(area, |index, segment| {
                        for end in [segment.from, segment.to].into_iter().filter(|_| !segment.round)
                        {
                            footing.add_corner(
                                Surface::Segment(index),
                                end,
                                Vec2::ZERO,
                                segment.one_way,
                                again,
                            );
                        }
                    });
                }
            }
        }
        footing.patches(offer);
        nearest.iter().for_each(|(surface, patch)| self.keep(*surface, None, patch));
    }

    /// For a disc, or an upright body.
    #[inline(never)]
    fn keep_nearest(&mut self, scenery: &Scenery<'_>, approach: &Approach) {
        let (slot, body) = (self.slot, &self.slot.body);
        // The narrow phase takes what has sunk in for what is under the surface.
        let figure = slot.figure(body.position, scenery.sprites);
        let (disc, depth) =
            if body.rotates { (Some(figure.convex()), approach.skin) } else { (None, 0) };
        let figure = disc.map_or(figure, |disc| Figure::Convex(disc.shrunk(depth)));
        let mut candidates = Candidates::EMPTY;
        candidates.reset(body.velocity, body.shape.half());
        let gap = approach.margin + 3 * approach.path.max_abs().raw() / 2 + depth;
        scenery.fixed_manifolds_within(slot, &figure, gap, |surface, part, mut found| {
            let is_whole = surface != Surface::Edge && (found.corner || found.normal.is_axis());
            let whole = disc.unwrap_or(*part);
            found.gap -= depth;
            if let Some(patch) = patch_of(&whole, &found, approach, is_whole) {
                let mut candidate = Candidate::new((FIXED, surface), &whole, found, false);
                candidate.point = patch.first.at;
                if !candidates.hides(&candidate) {
                    candidates.offer(candidate);
                }
            }
        });
        candidates.patches(|candidate, mut patch| {
            let normal = patch.normal;
            if !body.rotates {
                let may_climb = body.step_height > Scalar::ZERO
                    && normal.x.abs() > normal.y.abs()
                    && normal.of(body.velocity) < 0
                    && slot.course.braced.contains(Sides::BOTTOM);
                if may_climb || patch.first.gap < -SLOP {
                    return;
                }
                patch.first.gap =
                    (patch.first.gap - if candidate.flush { 0 } else { 2 * MARGIN }).max(0);
            }
            self.keep(candidate.surface, None, &patch);
        });
    }
}
