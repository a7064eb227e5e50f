//! Where two bodies meet, of which at least one is claimed.

use super::super::Scenery;
use super::super::candidates::{Candidate, Candidates};
use super::Rigid;
use super::mover::Mover;
use crate::dynamics::body::Shape;
use crate::dynamics::body::slot::BodySlot;
use crate::geometry::manifold::{Manifold, unit_normal};
use crate::geometry::polygon::{Approach, Convex, Footing, Patch, Point};
use crate::geometry::{Figure, Found, Rounded, Sweep, is_on_top};
use crate::handle::Surface;
use crate::math::{Rotation, Scalar, Share, Vec2};

use crate::terrain::Tiling;

/// The farthest that a body looks ahead for pixels and lines, in raw units. A sweep stops what is faster.
const FORESIGHT: i32 = 12 << 16;

pub(super) fn limited(approach: &Approach) -> Approach {
    let path = match approach.path.max_abs().raw() > FORESIGHT {
        true => approach.path.with_length(Scalar::in_range(FORESIGHT)),
        false => approach.path,
    };
    Approach { path, skin: approach.skin, margin: approach.margin.min(FORESIGHT) }
}

/// Two bodies, each with its index.
pub(super) struct Pair<'a> {
    pub(super) indices: [usize; 2],
    pub(super) slots: [&'a BodySlot; 2],
    pub(super) movers: [&'a Mover; 2],
}

/// The patch of a manifold between upright shapes or discs, unless their path passes it by.
pub(super) fn patch_of(
    own: &Rounded,
    found: &Manifold,
    approach: &Approach,
    is_whole: bool,
) -> Option<Patch> {
    let (normal, gap) = (found.normal, found.gap);
    let sweep = Sweep { velocity: approach.path, span: Share::ONE, flush: false };
    let passes = || {
        gap > approach.skin
            && -normal.of(approach.path) > gap
            && own.sweep(&found.part, &sweep) == Found::Nothing
    };
    let at = match own.half == Vec2::ZERO {
        true => own.center - normal.times(own.radius.raw() + gap),
        false if found.part.half == Vec2::ZERO => {
            found.part.center + normal.times(found.part.radius.raw())
        }
        false => found.point(own),
    };
    // A body that has several gets their features from `Candidates::patches`.
    (gap <= approach.reach(normal) && !(is_whole && passes()))
        .then_some(Patch::single(normal, Point { at, gap, feature: 0 }))
}

/// Turns the patch of two discs to where they will meet, so that a glancing shot leaves at its true angle.
fn aimed(patch: Patch, [own, other]: [&Rounded; 2], approach: &Approach) -> Patch {
    let sweep = Sweep { velocity: approach.path, span: Share::ONE, flush: false };
    let is_near =
        patch.first.gap <= approach.skin / 8 || -patch.normal.of(approach.path) <= patch.first.gap;
    let (normal, gap) = match (!is_near).then(|| own.sweep(other, &sweep)) {
        Some(Found::Touch(touch)) => {
            let normal = unit_normal(touch.outward).0;
            (normal, normal.of(own.center - other.center) - own.radius.raw() - other.radius.raw())
        }
        _ => (patch.normal, patch.first.gap),
    };
    let at = own.center - normal.times(own.radius.raw() + gap);
    Patch::single(normal, Point { at, gap, feature: 0 })
}

impl<'a> Pair<'a> {
    #[inline]
    pub(super) fn of(rigid: &'a Rigid<'_, '_, '_, '_>, own: usize, other: usize) -> Option<Self> {
        let (slots, movers) = (&*rigid.solver.slots, &*rigid.stores.movers);
        Some(Self {
            indices: [own, other],
            slots: [slots.get(own)?, slots.get(other)?],
            movers: [movers.get(own)?, movers.get(other)?],
        })
    }

    /// Shows `visit` where the first meets the second, and the centre of that. Across a seam it meets the
    /// nearest image.
    #[inline]
    pub(super) fn meet(
        &self,
        scenery: &Scenery<'_>,
        wary: bool,
        mut visit: impl FnMut(Vec2, &Patch),
    ) {
        let [own, other] = self.slots.map(|it| it.body.position);
        match scenery.nearest(other, own) {
            image if image != other => self.meet_image(scenery, wary, image, &mut visit),
            _ => self.patches(scenery, &self.approach(wary), |patch| visit(other, patch)),
        }
    }

    #[inline(never)]
    fn meet_image(
        &self,
        scenery: &Scenery<'_>,
        wary: bool,
        image: Vec2,
        visit: &mut dyn FnMut(Vec2, &Patch),
    ) {
        let (mut slot, mut mover) = (*self.slots[1], *self.movers[1]);
        let shift = image - core::mem::replace(&mut slot.body.position, image);
        (mover.shape, mover.bounds) =
            (mover.shape.moved(Rotation::NONE, shift), mover.bounds.moved(shift));
        let pair =
            Pair { slots: [self.slots[0], &slot], movers: [self.movers[0], &mover], ..*self };
        pair.patches(scenery, &self.approach(wary), |patch| visit(image, patch));
    }

    /// A `wary` one allows for either being stopped by a third.
    #[inline]
    fn approach(&self, wary: bool) -> Approach {
        let ([own, other], [first, second]) = (self.movers, self.slots.map(|it| it.body.velocity));
        let skin = own.skin.min(other.skin);
        let speed = (first.max_abs().raw() + second.max_abs().raw()).min(4 * skin);
        let margin = skin + (own.swing + other.swing).min(1 << 28) + if wary { speed } else { 0 };
        Approach { path: first.plus(-second), skin, margin }
    }

    /// Shows `visit` where the first meets the second.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    fn patches(&self, scenery: &Scenery<'_>, approach: &Approach, mut visit: impl FnMut(&Patch)) {
        let ([own, other], [first, second]) = (self.slots.map(|it| &it.body), self.movers);
        if !first
            .bounds
            .swept(approach.path)
            .grown(Scalar::in_range(approach.margin))
            .meets(&second.bounds)
        {
            return;
        }
        let mut offer = |patch: &Patch| {
            let lands = |normal: Vec2| patch.gap() >= -approach.skin && is_on_top(normal, true);
            let normal = patch.normal.as_vector();
            if (!other.one_way || lands(normal)) && (!own.one_way || lands(-normal)) {
                visit(patch);
            }
        };
        let is_turned = own.is_turned() || other.is_turned();
        let patch = match (own.shape, other.shape) {
            (Shape::Disc(own_radius), Shape::Disc(radius)) => {
                let [own, other] = [(own, own_radius), (other, radius)]
                    .map(|(body, radius)| Rounded { radius, ..Rounded::point(body.position) });
                let tie = super::super::scenery::tie(self.indices[0], self.indices[1]);
                let gap = approach.margin + 2 * approach.path.max_abs().raw();
                let found =
                    own.manifold(&other, &crate::geometry::manifold::Reach { gap, graze: 0, tie });
                found
                    .and_then(|found| patch_of(&own, &found, approach, true))
                    .map(|it| aimed(it, [&own, &other], approach))
            }
            _ if !is_turned => {
                return self.upright_patches(scenery, approach, &mut |it| offer(&it));
            }
            (Shape::Sprite { .. }, _) => {
                return self.sprite_patches(scenery, 1, &approach.reversed(), &mut |it| {
                    offer(&it.reversed())
                });
            }
            (_, Shape::Sprite { .. }) => {
                return self.sprite_patches(scenery, 0, approach, &mut |it| offer(&it));
            }
            (Shape::Disc(radius), _) => {
                second.shape.patch_of_disc(own.position, radius.raw(), approach)
            }
            (_, Shape::Disc(radius)) => first
                .shape
                .patch_of_disc(other.position, radius.raw(), &approach.reversed())
                .map(|it| it.reversed()),
            _ => {
                // Straight on, since to copy a patch that was just made stalls.
                let Some(patch) = &first.shape.patch(&second.shape, approach) else { return };
                return offer(patch);
            }
        };
        patch.iter().for_each(offer);
    }

    #[inline(never)]
    fn upright_patches(
        &self,
        scenery: &Scenery<'_>,
        approach: &Approach,
        visit: &mut dyn FnMut(Patch),
    ) {
        let [own, other] = [0, 1].map(|at| self.party(at)).map(|(index, slot, _)| (index, slot));
        let gap = approach.margin + (2 * approach.path.max_abs().raw()).min(FORESIGHT);
        let mut candidates = Candidates::EMPTY;
        candidates.reset(own.1.body.velocity, own.1.body.shape.half());
        scenery.pair_manifolds(own, other, gap, |part, found| {
            if let Some(patch) = patch_of(part, &found, approach, true) {
                let mut candidate = Candidate::new((0, Surface::Edge), part, found, false);
                candidate.point = patch.first.at;
                candidates.offer(candidate);
            }
        });
        candidates.patches(|_, patch| visit(patch));
    }

    fn party(&self, at: usize) -> (usize, &'a BodySlot, &'a Mover) {
        match at {
            0 => (self.indices[0], self.slots[0], self.movers[0]),
            _ => (self.indices[1], self.slots[1], self.movers[1]),
        }
    }

    /// Where the polygon, which is party `at`, meets the sprite.
    #[inline(never)]
    fn sprite_patches(
        &self,
        scenery: &Scenery<'_>,
        at: usize,
        approach: &Approach,
        visit: &mut dyn FnMut(Patch),
    ) {
        let ((_, _, polygon), (_, sprite, _)) = (self.party(at), self.party(1 - at));
        let figure = sprite.figure(sprite.body.position, scenery.sprites);
        let Figure::Pixels { origin, mask } = figure else { return };
        // Pixels that are deep in it no longer tell the way out.
        if polygon.shape.shrunk(2 * approach.skin).overlaps(&figure, 0) {
            return polygon
                .shape
                .patch(&Convex::of_rounded(&figure.convex()), approach)
                .into_iter()
                .for_each(visit);
        }
        let mut footing = Footing::new(&polygon.shape, limited(approach));
        footing.add_pixels(Surface::Terrain, origin, Tiling::once(mask));
        for again in [false, true] {
            footing.add_corners(Surface::Terrain, origin, Tiling::once(mask), again);
        }
        footing.patches(|_, patch| visit(patch));
    }
}

impl Candidates {
    /// Shows `visit` those that are not hidden.
    pub(super) fn patches(&self, mut visit: impl FnMut(&Candidate, Patch)) {
        for it in self.list.iter().filter(|it| !self.hides(it)) {
            let feature = (it.normal.x.signum() + 1 + 3 * (it.normal.y.signum() + 1)) as u16;
            visit(it, Patch::single(it.normal, Point { at: it.point, gap: it.gap, feature }));
        }
    }
}
