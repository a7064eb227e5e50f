//! The core's transforms and flattening, against models in floats.

use std::f64::consts::TAU;

use bitfall::outline::{Curve, Fine, Point, Transform};
use proptest::array::{uniform2, uniform4};
use proptest::prelude::*;

type Xy = [f64; 2];

fn point([x, y]: Xy) -> Point {
    Point::new(Fine::from_f64(x), Fine::from_f64(y))
}

fn floats(point: Point) -> Xy {
    [point.x.to_f64(), point.y.to_f64()]
}

fn turned([x, y]: Xy, degrees: f64) -> Xy {
    let (sin, cos) = libm::sincos(degrees.to_radians());
    [x * cos - y * sin, x * sin + y * cos]
}

fn distance_to(line: &[Xy], [x, y]: Xy) -> f64 {
    let to_piece = |&[[ax, ay], [bx, by]]: &[Xy; 2]| {
        let (dx, dy) = (bx - ax, by - ay);
        let share = ((x - ax) * dx + (y - ay) * dy) / (dx * dx + dy * dy).max(1e-30);
        let share = share.clamp(0.0, 1.0);
        (ax + dx * share - x).powi(2) + (ay + dy * share - y).powi(2)
    };
    line.array_windows().map(to_piece).fold(f64::MAX, f64::min).sqrt()
}

/// Checks that `curve`, magnified `zoom` times, and `model` on 0..1 each stay near the other.
fn assert_follows(curve: Curve, zoom: f64, model: impl Fn(f64) -> Xy) {
    let model = |share| model(share).map(|value| value * zoom);
    let pieces = curve.flatten(&Transform::scale(point([zoom, zoom]))).map(floats);
    let line: Vec<_> = [model(0.0)].into_iter().chain(pieces).collect();
    let truth: Vec<_> = (0..=3000).map(|i| model(f64::from(i) / 3000.0)).collect();
    for &point in truth.iter().step_by(11) {
        assert!(distance_to(&line, point) < 0.0626, "the curve strays at {point:?}");
    }
    for &point in &line {
        assert!(distance_to(&truth, point) < 0.01, "{point:?} is off the curve");
    }
}

fn zooms() -> impl Strategy<Value = f64> {
    proptest::sample::select(&[0.01, 1.0, -3.0, 50.0])
}

proptest! {
    #![proptest_config(bitfall_tests::seeded(128))]

    #[test]
    fn rotation_and_skew_agree_with_libm(degrees in -720.0..720.0, lean in -80.0..80.0_f64) {
        let unit = floats(Transform::rotate(Fine::from_f64(degrees)).x_axis);
        let truth = turned([1.0, 0.0], degrees);
        prop_assert!((0..2).all(|i| (unit[i] - truth[i]).abs() < 0.6 / 2_f64.powi(32)));
        let leant = Transform::skew(point([lean, 0.0])).apply(Point::from_int(0, 1));
        prop_assert!((leant.x.to_f64() - libm::tan(lean.to_radians())).abs() < 1e-8);
    }

    #[test]
    fn beziers_keep_the_tolerance(p in uniform4(uniform2(-100.0..100.0_f64)), zoom in zooms()) {
        let mix = |a: Xy, b: Xy, t: f64| [0, 1].map(|i| a[i] + (b[i] - a[i]) * t);
        let square = |i: usize, t| mix(mix(p[i], p[i + 1], t), mix(p[i + 1], p[i + 2], t), t);
        assert_follows(Curve::quadratic([p[0], p[1], p[2]].map(point)), zoom, |t| square(0, t));
        assert_follows(Curve::cubic(p.map(point)), zoom, |t| mix(square(0, t), square(1, t), t));
    }

    #[test]
    fn arcs_and_ellipses_keep_the_tolerance(
        radii in uniform2(1.0..100.0_f64),
        degrees in -180.0..180.0,
        first in 0.0..TAU,
        turns in prop_oneof![-0.999..0.999_f64, Just(0.001), Just(0.999), Just(-0.499)],
        zoom in zooms(),
    ) {
        let on_ellipse = |angle| [radii[0] * libm::cos(angle), radii[1] * libm::sin(angle)];
        assert_follows(Curve::ellipse(Point::ZERO, point(radii)), zoom, |t| on_ellipse(t * TAU));
        let model = |t: f64| turned(on_ellipse(first + t * turns * TAU), degrees);
        let (ends, degrees) = ([model(0.0), model(1.0)].map(point), Fine::from_f64(degrees));
        let arc = Curve::arc(ends, point(radii), degrees, turns.abs() > 0.5, turns > 0.0);
        assert_follows(arc, zoom, model);
    }

    #[test]
    fn no_numbers_overflow_or_run_on(
        p in uniform4(uniform2(proptest::sample::select(
            &[0.0, 3e-10, -3e-10, 1.0, 90.0, -7e4, 1e30, -1e30, f64::NAN],
        ))),
        [large, clockwise]: [bool; 2],
    ) {
        let [a, b, c, d] = p.map(point);
        let wild = Transform { x_axis: d, y_axis: c, origin: b } * Transform::skew(a);
        let arc = Curve::arc([a, b], c, d.x, large, clockwise);
        for curve in [Curve::cubic([a, b, c, d]), Curve::ellipse(a, b), arc] {
            prop_assert!(curve.flatten(&wild).count() <= 2048);
            prop_assert!(curve.flatten(&Transform::IDENTITY).count() <= 2048);
        }
    }
}

#[test]
fn quarter_turns_are_exact() {
    for (degrees, x, y) in [(90, -4, 3), (-90, 4, -3), (180, -3, -4), (720, 3, 4)] {
        let turn = Transform::rotate(Fine::from_int(degrees));
        assert_eq!(turn.apply(Point::from_int(3, 4)), Point::from_int(x, y));
    }
}

#[test]
fn short_radii_grow_and_huge_ones_stay_true() {
    let ends = [Point::from_int(-10, 0), Point::from_int(10, 0)];
    let arc = |radius| Curve::arc(ends, Point::from_int(radius, radius), Fine::ZERO, false, true);
    assert_follows(arc(1), 1.0, |t| turned([-10.0, 0.0], 180.0 * t));
    assert_follows(arc(0), 1.0, |t| [20.0 * t - 10.0, 0.0]);
    assert_follows(arc(10_000_000), 1.0, |t| [20.0 * t - 10.0, 0.0]);
}

#[test]
fn a_straight_curve_is_one_piece() {
    let [a, b] = [Point::from_int(1, 2), Point::from_int(900, 500)];
    assert!(Curve::cubic([a, a, b, b]).flatten(&Transform::IDENTITY).eq([b]));
}
