//! A moving point against a circle, which is also one disc against another.

use super::{Found, MARGIN, SLOP, Sweep, Touch, cross};
use crate::math::{Scalar, Share, Vec2, wide};

/// The first touch of a disc, which is at `offset` from another. Their radii sum to more than [`SLOP`].
#[cfg_attr(small_cpu, inline(never))]
#[cfg_attr(not(small_cpu), inline(always))]
pub(crate) fn sweep_discs(
    offset: Vec2,
    radius: Scalar,
    (center, other): (Vec2, Scalar),
    sweep: &Sweep,
) -> Found {
    let sum = radius.raw() + other.raw();
    if offset.dot_wide(offset) < i64::from(sum - SLOP).pow(2) {
        return Found::Inside;
    }
    let across = if radius == other {
        Share::HALF
    } else {
        Share::from_ratio(other.raw() as u32, sum as u32)
    };
    circle(offset, sum, sweep)
        .map(|touch| Touch { point: center.plus(touch.outward * across), ..touch })
        .into()
}

/// The touch of a point at `offset` on a circle about the origin.
#[cfg_attr(small_cpu, inline(never))]
#[cfg_attr(not(small_cpu), inline(always))]
pub(super) fn circle(offset: Vec2, radius: i32, sweep: &Sweep) -> Option<Touch> {
    if offset.dot_wide(sweep.velocity) >= 0 {
        return None;
    }
    let (end, squared) = (offset + sweep.path(), i64::from(radius).pow(2));
    if end.dot_wide(sweep.velocity) <= 0 && end.dot_wide(end) >= squared {
        return None;
    }
    let (speed, aside) =
        (sweep.velocity.dot_wide(sweep.velocity) as u64, cross(offset, sweep.velocity));
    let [aside, speed_by] = [aside.unsigned_abs(), speed].map(u128::from);
    if aside * aside >= speed_by * squared as u128 {
        return None;
    }
    let mut time = Share::ZERO;
    // What stopped at the margin does not creep by a rounding error when it is tested again.
    if offset.dot_wide(offset) > i64::from(radius + MARGIN).pow(2) {
        // Half a side's margin, so that a disc meets a flat floor before the corners of its pixels.
        let (chord, shift) =
            short_root(speed_by * i64::from(radius + MARGIN / 2).pow(2) as u128 - aside * aside);
        let chord = (chord + 1) << shift;
        let ahead = offset.dot_wide(sweep.velocity).unsigned_abs().saturating_sub(chord);
        time = Share::from_wide_ratio(ahead, speed).min(sweep.span);
    }
    let outward = offset + sweep.velocity.part(time);
    (outward.dot_wide(sweep.velocity) < 0).then_some(Touch {
        time,
        corner: true,
        outward,
        ..Touch::NONE
    })
}

/// A square root, rounded down to 32 bits, and how far those are to be shifted up.
#[cfg_attr(small_cpu, inline(never))]
#[cfg_attr(not(small_cpu), inline(always))]
fn short_root(value: u128) -> (u64, u32) {
    let shift = 65u32.saturating_sub(value.leading_zeros()) / 2;
    (wide::root((value >> (2 * shift)) as u64).into(), shift)
}

/// Half of the chord that a line cuts from a circle, times the length of its direction, rounded down.
/// `speed` is the square of that length, and `aside` the cross product with a point's offset.
pub(super) fn half_chord(speed: u64, aside: u64, radius: i32) -> u64 {
    let whole = u128::from(speed) * i64::from(radius).pow(2) as u128;
    let (chord, shift) = short_root(whole.saturating_sub(u128::from(aside).pow(2)));
    chord << shift
}

/// False only if a point that comes to `end` stays clear of a circle about the origin, or only touches
/// it and leaves. The square of its distance never falls faster than it does at first.
#[cfg_attr(small_cpu, inline(never))]
#[cfg_attr(not(small_cpu), inline(always))]
pub(crate) fn may_close(end: Vec2, velocity: Vec2, span: Share, radius: i32) -> bool {
    let back = |end: Scalar, speed: Scalar| {
        i64::from(end.raw()) - ((i64::from(speed.raw()) * i64::from(span.raw())) >> 31)
    };
    let (x, y) = (back(end.x, velocity.x), back(end.y, velocity.y));
    let closing = x * i64::from(velocity.x.raw()) + y * i64::from(velocity.y.raw());
    let fall = (closing.min(0) >> 14) * i64::from((span.raw() >> 16) + 1);
    // The start is off by a few raw units, and so `closing` by less than this.
    let leaves = closing > 1 << 28;
    let reach = radius + 2 * MARGIN - core::hint::select_unpredictable(leaves, SLOP, 0);
    x * x + y * y + fall <= i64::from(reach).pow(2)
}

#[cfg(test)]
mod tests {
    extern crate std;

    use super::*;
    use crate::math::Random;

    /// Starts near the circle, at every scale of size and speed.
    fn draw(random: &mut Random) -> (Vec2, i32, Sweep) {
        let radius = 4096 + (random.next_u32() >> (3 + random.below(29))) as i32;
        let speed = Scalar::from_raw(1 << random.below(26));
        let reach = Scalar::from_raw(1 << random.below(26));
        let gap = random.spread(reach).raw().max(-2 * SLOP);
        let direction = Vec2::new(random.spread(Scalar::ONE), random.spread(Scalar::ONE));
        let velocity = Vec2::new(random.spread(speed), random.spread(speed));
        let span = if random.below(2) == 0 { Share::ONE } else { random.share() };
        (
            direction.with_length(Scalar::from_raw(radius + gap)),
            radius,
            Sweep { velocity, span, flush: false },
        )
    }

    #[test]
    fn a_point_stops_at_the_circle_and_the_quick_test_misses_nothing() {
        let (random, mut touches, mut spared) = (&mut Random::new(1), 0, 0);
        for _ in 0..200_000 {
            let (offset, radius, sweep) = draw(random);
            let [[x, y], [vx, vy]] = [offset, sweep.velocity]
                .map(|pair| [pair.x, pair.y].map(|part| f64::from(part.raw())));
            // In raw units: how far outside it comes at the nearest, up to a time.
            let gap_at = |time: f64| (x + vx * time).hypot(y + vy * time) - f64::from(radius);
            let nearest = |until: Share| {
                gap_at((-(x * vx + y * vy) / (vx * vx + vy * vy)).max(0.0).min(until.to_f64()))
            };
            let found =
                sweep_discs(offset, Scalar::ZERO, (Vec2::ZERO, Scalar::from_raw(radius)), &sweep);
            let floor = gap_at(0.0).min(0.0) - 2.0;
            match found {
                Found::Inside => assert!(gap_at(0.0) < -f64::from(SLOP)),
                Found::Nothing => {
                    assert!(nearest(sweep.span) > floor, "{offset:?} {radius} {sweep:?}")
                }
                Found::Touch(Touch { time, .. }) => {
                    assert!(nearest(time) > floor, "{offset:?} {radius} {sweep:?}");
                    assert!(
                        gap_at(time.to_f64()) <= f64::from(MARGIN),
                        "{offset:?} {radius} {sweep:?}"
                    );
                    touches += 1;
                }
            }
            let error =
                Vec2::new(random.spread(Scalar::from_raw(2)), random.spread(Scalar::from_raw(2)));
            if !may_close(offset + sweep.path() + error, sweep.velocity, sweep.span, radius) {
                assert_eq!(found, Found::Nothing, "{offset:?} {radius} {sweep:?}");
                spared += 1;
            }
        }
        assert!(touches > 20_000 && spared > 20_000, "{touches} {spared}");
    }
}
