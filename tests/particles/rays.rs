//! The ray cast, against the exact intersection with every solid square.

use bitfall::{Normal, Scalar, Vec2};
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
