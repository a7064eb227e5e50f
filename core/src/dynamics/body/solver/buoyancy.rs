//! Bodies in water: lift, drag, and the push of a surface that is not level.
//!
//! A body displaces no pixels. It feels those of still water that lie within its outline.

use super::{Float, Scenery};
use crate::dynamics::body::slot::BodySlot;
use crate::dynamics::force::{Driven, Field, MAX_SPEED, MaterialSlot};
use crate::geometry::Bounds;
use crate::math::{Scalar, Share, Vec2};
use crate::terrain::kinds::Kinds;
use crate::value::kind::Kind;

/// The most patches along a side of a body, and the least side of one in pixels.
const PATCHES: i32 = 12;
const SMALLEST: i32 = 2;

/// The most lift, in weights of the body. More would throw a light one clear in each tick.
const MOST_LIFT: Scalar = Scalar::from_int(4);

/// A floating body sleeps once it moves by less than this share of a tick's gravity.
const AT_REST: Share = Share::from_ratio(1, 64);

pub(crate) const FLOAT: Float = Float { launch, drive };

fn launch(slot: &mut BodySlot, scenery: &Scenery<'_>, field: &Field<'_>) {
    let mut driven = Driven { velocity: slot.body.velocity, pull: slot.course.pull };
    if drive(slot, scenery, field, &mut driven).is_none() {
        return;
    }
    let BodySlot { body, course, .. } = slot;
    let before = if course.push == Scalar::ZERO { body.velocity } else { course.spare };
    let is_slow =
        driven.velocity.max_abs().max(before.max_abs()) <= field.down().max_abs() * AT_REST;
    body.velocity = if is_slow && body.steer == Vec2::ZERO { Vec2::ZERO } else { driven.velocity };
    (course.spare, course.pull) = (before, driven.pull);
    course.push = body.velocity.plus(-before).max_abs();
}

#[inline(never)]
fn drive(
    slot: &BodySlot,
    scenery: &Scenery<'_>,
    field: &Field<'_>,
    driven: &mut Driven,
) -> Option<()> {
    let water = scenery.water.filter(|_| !slot.body.kinematic && slot.body.hits_terrain)?;
    let kinds = Kinds::new(scenery.ground.mask, water.kinds);
    kinds.has_water(slot.bounds(slot.body.position).pixels()).then_some(())?;
    let wet = Some(wetness(slot, scenery, &kinds)).filter(|&wet| wet > Scalar::ZERO)?;
    let material = &MaterialSlot::of(scenery.materials, slot.body.material).material;
    let (gravity, lift) = (field.down(), wet / material.density());
    let downhill = turned(gravity) * surface_slope(slot, &kinds, gravity);
    let buoyancy = (downhill - gravity) * lift.min(MOST_LIFT);
    // Implicit, so it never overshoots. A light body is slowed by the water that it has to move.
    let drag = material.water_drag().to_scalar() * wet.max(lift);
    let kept = Share::from_scalar(Scalar::ONE / (Scalar::ONE + drag));
    driven.velocity = ((driven.velocity + buoyancy) * kept).clamp_axes(MAX_SPEED);
    driven.pull = (driven.pull + buoyancy).clamp_axes(MAX_SPEED);
    Some(())
}

/// The share of a body that is in water: the mean over a grid of patches, whose shares are exact.
fn wetness(slot: &BodySlot, scenery: &Scenery<'_>, kinds: &Kinds<'_>) -> Scalar {
    let (center, half) = (slot.body.position, slot.body.half());
    let figure = slot.figure(center, scenery.sprites);
    let side = (2 * half.max_abs().raw() / PATCHES).max(SMALLEST << 16);
    let count = |half: Scalar| ((2 * half.raw() + side - 1) / side).clamp(1, PATCHES);
    let (columns, rows) = (count(half.x), count(half.y));
    let patch = Vec2::in_range(half.x.raw() / columns, half.y.raw() / rows);
    let (mut sum, mut inside) = (0, 0);
    for (x, y) in (0..rows).flat_map(|y| (0..columns).map(move |x| (x, y))) {
        let (x, y) = (2 * x + 1 - columns, 2 * y + 1 - rows);
        let at = center + Vec2::in_range(x * patch.x.raw(), y * patch.y.raw());
        if figure.contains(at) {
            (sum, inside) = (sum + share_in_water(kinds, Bounds::around(at, patch)), inside + 1);
        }
    }
    match inside {
        ..=0 => Scalar::in_range(share_in_water(kinds, Bounds::around(center, half))),
        _ => Scalar::in_range(sum / inside),
    }
}

/// How much of a rectangle is in still water, from 0 to a raw 1.
fn share_in_water(kinds: &Kinds<'_>, Bounds { min, max }: Bounds) -> i32 {
    let (pixels, size) = (Bounds { min, max }.pixels(), max - min);
    let mut area = 0;
    for y in pixels.top..pixels.bottom + 1 {
        let height = max.y.raw().min((y + 1) << 16) - min.y.raw().max(y << 16);
        area += u64::from(kinds.water_along(y, min.x, max.x)) * height as u64;
    }
    Share::from_wide_ratio(area, size.x.raw() as u64 * size.y.raw() as u64).to_scalar().raw()
}

/// How steeply the surface falls across a body, towards a quarter turn on from gravity: up to 1. A
/// level pool can have a step of a pixel, so that does not count.
fn surface_slope(slot: &BodySlot, kinds: &Kinds<'_>, gravity: Vec2) -> Scalar {
    let (down, reach) = (gravity.with_length(Scalar::ONE), slot.body.half().max_abs().floor() + 2);
    let aside = turned(down) * Scalar::from_int(reach);
    let mut fall = 0i32;
    for depth in -reach..reach + 1 {
        let at = slot.body.position + down * Scalar::from_int(depth);
        fall += match [at - aside, at + aside].map(|at| kinds.at(at.x.floor(), at.y.floor())) {
            [Kind::Water, Kind::Free] => 1,
            [Kind::Free, Kind::Water] => -1,
            _ => 0,
        };
    }
    Scalar::from_ratio(fall - fall.signum(), 2 * reach)
}

/// A quarter turn on.
fn turned(vector: Vec2) -> Vec2 {
    Vec2::new(-vector.y, vector.x)
}
