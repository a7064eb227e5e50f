//! The ray cast, against the exact intersection with every solid square.

use bitfall::{Normal, Random, Scalar, Vec2};
use bitfall_tests::drawing::Drawing;
use bitfall_tests::seeded;
use bitfall_tests::shorthand::*;
use proptest::prelude::*;

/// The share of the ray before it enters the first solid square.
fn brute_force(drawing: &Drawing, from: Vec2, to: Vec2) -> Option<f64> {
    let (start, path) = (from.to_f64().map(|value| value + 0.5 / 65536.0), (to - from).to_f64());
    let pixels = (0..32).flat_map(|x| (0..32).map(move |y| [x, y]));
    let entries = pixels.filter(|&[x, y]| drawing.mask().is_solid(x, y)).filter_map(|pixel| {
        let (mut enter, mut leave) = (0.0f64, 1.0f64);
        for axis in 0..2 {
            let [a, b] =
                [0, 1].map(|side| (f64::from(pixel[axis] + side) - start[axis]) / path[axis]);
            (enter, leave) = (enter.max(a.min(b)), leave.min(a.max(b)));
        }
        (enter <= leave).then_some(enter)
    });
    entries.min_by(f64::total_cmp)
}

fn point() -> impl Strategy<Value = Vec2> {
    (-8.0..40.0, -8.0..40.0).prop_map(|(x, y): (f64, f64)| v(x, y))
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn a_ray_stops_at_the_first_solid(seed in 0..20u64, from in point(), to in point()) {
        let drawing = Drawing::caves(seed, 32);
        let (hit, wanted) = (drawing.mask().cast_ray(from, to), brute_force(&drawing, from, to));
        prop_assert_eq!(hit.is_some(), wanted.is_some(), "{:?}", drawing);
        if let (Some(hit), Some(wanted)) = (hit, wanted) {
            prop_assert!(norm(hit.point - from - (to - from) * s(wanted)) < 0.002, "{:?}", drawing);
            assert_near(hit.fraction.to_f64(), wanted, 0.001);
            let inside = drawing.mask().is_solid(hit.point.x.floor(), hit.point.y.floor());
            prop_assert_eq!(inside, hit.normal == Normal::NONE);
        }
    }
}

#[test]
fn no_ray_slips_through_the_corners_of_a_diagonal() {
    let wall = Drawing::new(16, 16, |x, y| x + y == 15);
    for corner in 1..16 {
        for (x, y) in [(1, 1), (1, 2), (2, 1), (1, 3), (-1, -1), (-3, -1)] {
            let (through, arm) = (v(corner, 16 - corner), v(x, y) * s(0.75));
            assert!(
                wall.mask().cast_ray(through - arm, through + arm).is_some(),
                "{through:?} {arm:?}"
            );
        }
    }
}

#[test]
fn the_longest_rays_end() {
    let dot = Drawing::rows(&["#"]);
    let (low, high) = (Vec2::new(Scalar::MIN, Scalar::MIN), Vec2::new(Scalar::MAX, Scalar::MAX));
    assert_eq!(dot.mask().cast_ray(low, Vec2::new(Scalar::MIN, Scalar::MAX)), None);
    assert_eq!(dot.mask().cast_ray(high, v(3, 2)), None);
    assert!(dot.mask().cast_ray(v(-16_000, -16_000), v(16_000, 16_000)).is_some());
}

/// Each side of a pixel that a ray passes, in order: the axis, the pixel entered, and the share of
/// the ray before it. The order is exact, and the vertical step is first at a corner.
fn crossings(from: [i64; 2], to: [i64; 2]) -> Vec<(usize, [i64; 2], f64)> {
    let mut sides = Vec::new();
    for axis in 0..2 {
        let (a, b) = (from[axis], to[axis]);
        // A position stands for the middle of its raw unit.
        let share = |line: i64| (axis, ((line << 17) - 2 * a - 1).abs(), 2 * (b - a).abs());
        sides.extend(((a.min(b) >> 16) + 1..=a.max(b) >> 16).map(share));
    }
    sides.sort_by(|a, b| (a.1 * b.2).cmp(&(b.1 * a.2)).then(b.0.cmp(&a.0)));
    let mut pixel = from.map(|part| part >> 16);
    let enter = |(axis, part, whole): (usize, i64, i64)| {
        pixel[axis] += (to[axis] - from[axis]).signum();
        (axis, pixel, part as f64 / whole as f64)
    };
    sides.into_iter().map(enter).collect()
}

#[test]
fn a_ray_within_a_raw_unit_of_corners_enters_exactly_the_pixels_on_its_line() {
    let (mut random, mut hits) = (Random::new(1), 0);
    for _ in 0..60 {
        let grit = Drawing::new(6, 6, |_, _| random.below(4) == 0);
        let solid = |[x, y]: [i64; 2]| grit.mask().is_solid(x as i32, y as i32);
        for _ in 0..100 {
            let mut part =
                || (i64::from(random.below(16)) << 15) + i64::from(random.below(4)) - 65_538;
            let (from, to) = ([part(), part()], [part(), part()]);
            if solid(from.map(|part| part >> 16)) {
                continue;
            }
            let [start, end] = [from, to].map(|[x, y]| Vec2::from_raw(x as i32, y as i32));
            let hit = grit.mask().cast_ray(start, end);
            let wanted = crossings(from, to).into_iter().find(|&(_, pixel, _)| solid(pixel));
            assert_eq!(hit.is_some(), wanted.is_some(), "{from:?} to {to:?}{grit:?}");
            let Some((hit, (axis, pixel, share))) = hit.zip(wanted) else { continue };

            // One more raw unit across the face is in that pixel, and the point is on the line.
            let mut next = [hit.point.x, hit.point.y].map(|part| i64::from(part.raw()));
            assert!(!solid(next.map(|part| part >> 16)), "{from:?} to {to:?}{grit:?}");
            next[axis] += (to[axis] - from[axis]).signum();
            assert_eq!(next.map(|part| part >> 16), pixel, "{from:?} to {to:?}{grit:?}");
            let [across, along] = [axis, 1 - axis].map(|axis| (to[axis] - from[axis]) as f64);
            let half_a_unit = 0.501 / across.abs() + 1e-9;
            assert_near(hit.fraction.to_f64(), share, half_a_unit);
            let gone = (next[1 - axis] - from[1 - axis]) as f64;
            assert_near(gone, share * along, 1.0 + half_a_unit * along.abs());
            hits += 1;
        }
    }
    assert!(hits > 2000, "{hits}");
}
