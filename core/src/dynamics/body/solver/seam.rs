//! Bodies in a world that wraps.
//!
//! Within a tick a body goes on past a seam, and meets the images of what is there. The world puts it
//! back afterwards. Each function here stands in for the one of the same name in [`Scenery`].

use super::Solver;
use super::scenery::{First, Party, Scenery, Seams, VisitFixed, VisitPair};
use crate::dynamics::body::slot::BodySlot;
use crate::geometry::manifold::{Manifold, Reach};
use crate::geometry::{Bounds, Figure, Found, Period, Rounded, Sweep, Touch};
use crate::handle::Surface;
use crate::math::{Scalar, Share, Vec2};
use crate::terrain::Tiling;

pub(crate) static SEAMS: Seams = Seams {
    start: |solver| solver.grid.wrap(solver.scenery.period()),
    finish,
    nearest: |scenery, point, near| scenery.period().nearest(point, near),
    sweep_level,
    sweep_slopes: |scenery, figure, sweep| figure.sweep_slopes(Tiling::of(&scenery.ground), sweep),
    level_manifolds,
    sweep_body,
    pair_manifolds,
};

impl Scenery<'_> {
    pub(super) fn period(&self) -> Period {
        Period::of(&self.ground)
    }

    /// The same things, with no images.
    pub(super) fn flat(&self) -> Self {
        Self { seams: None, ..*self }
    }

    /// The shifts that may bring an area to terrain or a segment.
    pub(super) fn level_shifts(&self, area: Bounds) -> impl Iterator<Item = Vec2> {
        let world = Bounds::of_world(self.ground.width, self.ground.height);
        self.period().shifts(area, self.segments.joined(world))
    }
}

fn finish(solver: &mut Solver<'_, '_>) {
    let period = solver.scenery.period();
    solver.grid.flatten();
    solver.events.move_places(0, |place| period.fold(place));
}

/// What was found for a shape that was moved by `shift`, for the shape itself.
fn unshifted(found: Found, shift: Vec2) -> Found {
    found.touch().map_or(found, |touch| Found::Touch(Touch { point: touch.point - shift, ..touch }))
}

fn sweep_level(scenery: &Scenery<'_>, figure: &Figure<'_>, velocity: Vec2, span: Share) -> First {
    let mut first = First::NOTHING;
    for shift in scenery.level_shifts(figure.bounds().swept(velocity.part(span))) {
        let First(surface, found) =
            scenery.flat().sweep_level(&figure.moved(shift), velocity, span);
        match surface == first.0 {
            true => first.1.merge(unshifted(found, shift)),
            false => first.offer(surface, unshifted(found, shift)),
        }
    }
    first
}

fn level_manifolds(
    scenery: &Scenery<'_>,
    figure: &Figure<'_>,
    reach: &Reach,
    slopes: bool,
    visit: &mut VisitFixed<'_>,
) {
    if slopes {
        figure.slope_manifolds(Tiling::of(&scenery.ground), reach.gap, |own, found| {
            visit(Surface::Terrain, own, found)
        });
    }
    for shift in
        scenery.level_shifts(figure.bounds().grown(Scalar::in_range(reach.gap)).swept(Vec2::ZERO))
    {
        let back = |part: &Rounded| Rounded { center: part.center - shift, ..*part };
        scenery.flat_level_manifolds(
            &figure.moved(shift),
            reach,
            false,
            &mut |surface, own: &Rounded, found: Manifold| {
                visit(surface, &back(own), Manifold { part: back(&found.part), ..found });
            },
        );
    }
}

fn sweep_body(
    scenery: &Scenery<'_>,
    own: &BodySlot,
    center: Vec2,
    other: &BodySlot,
    time: Share,
    sweep: &Sweep,
) -> Found {
    let (way, mut found) = (own.bounds(center).swept(sweep.path()), Found::Nothing);
    for shift in scenery.period().shifts(way, other.bounds(other.position_at(time))) {
        found.merge(unshifted(
            scenery.sweep_flat_body(own, center + shift, other, time, sweep),
            shift,
        ));
    }
    found
}

fn pair_manifolds(
    scenery: &Scenery<'_>,
    own: Party<'_>,
    (index, other): Party<'_>,
    gap: i32,
    visit: &mut VisitPair<'_>,
) {
    let reach = own.1.bounds(own.1.body.position).grown(Scalar::in_range(gap));
    for shift in scenery.period().shifts(other.bounds(other.body.position), reach) {
        scenery.flat_pair_manifolds(own, (index, other), shift, gap, &mut *visit);
    }
}
