//! The picture between two frames.

use bitfall::frame::{Frame, FrameBody, Name, Omitted};
use bitfall::interpolate::{self, Blend, Curve, wrap};
use bitfall::{Angle, Random, Scalar, Share, Vec2};
use bitfall_tests::seeded;
use proptest::prelude::*;

use crate::samples::{at, nth, point, wild_point};

/// A body at `fraction` of the six ticks between two states.
fn between(old: FrameBody, new: FrameBody, fraction: f64, curve: Curve) -> FrameBody {
    let (old, new) = ([old], [new]);
    let blend = Blend::at_fraction(nth(1, &old), nth(2, &new), Scalar::from_f64(fraction));
    let shown = blend.with_curve(curve).bodies().next().unwrap();
    assert_eq!(blend.with_curve(curve).body(shown.id), Some(shown));
    shown
}

fn moving(position: Vec2, velocity: Vec2) -> FrameBody {
    FrameBody::new(1, position).with_velocity(Some(velocity))
}

#[test]
fn the_fraction_is_clamped() {
    for curve in [Curve::Linear, Curve::Hermite] {
        let [old, new] = [170, 180].map(|x| moving(Vec2::from_int(x, 0), Vec2::from_int(9, 0)));
        assert_eq!(between(old, new, 1.4, curve), new);
        assert_eq!(between(old, new, -0.4, curve), old);
    }
}

#[test]
fn time_is_read_on_the_frames_own_clocks() {
    let (old, new) = ([at(1, 0)], [at(1, 16)]);
    let x = |from, to, now| {
        let blend = Blend::at_time(Frame::new(0, from, &old), Frame::new(1, to, &new), now);
        blend.body(1).unwrap().position.x.to_f64()
    };
    assert_eq!([x(1000, 1032, 1008), x(1000, 1800, 1200), x(0, 1 << 30, 1 << 28)], [4.0; 3]);
    assert_eq!(x(u32::MAX - 9, 6, 0), 10.0);
    assert_eq!(
        [x(50, 90, 10), x(50, 90, 99), x(50, 50, 10), x(90, 50, 70)],
        [0.0, 16.0, 16.0, 16.0]
    );
}

#[test]
fn a_lost_frame_spreads_motion_evenly_over_the_gap() {
    let (first, third) = ([at(1, 10)], [at(1, 30)]);
    let x = |ms| Blend::at_time(nth(1, &first), nth(3, &third), ms).body(1).unwrap().position.x;
    let shown = [100, 125, 150, 175, 200, 225, 250, 275, 300].map(|ms| x(ms).to_f64());
    assert_eq!(shown, [10.0, 12.5, 15.0, 17.5, 20.0, 22.5, 25.0, 27.5, 30.0]);
}

#[test]
fn discrete_things_come_from_the_newer_frame() {
    let name = Name::new("beached").unwrap();
    let new = at(1, 8).with_flags(0b10).with_user([200; 4]).with_name(name);
    for fraction in [0.0, 0.25, 1.0] {
        let shown = between(at(1, 0).with_flags(0b01), new, fraction, Curve::Linear);
        assert_eq!(shown, new.with_position(Vec2::from_f64(8.0 * fraction, 0.0)));
    }
}

#[test]
fn angles_go_the_short_way_round() {
    let [old, new] = [30100i16, -32100].map(|raw| at(1, 0).with_angle(Angle::from_raw(raw as u16)));
    assert_eq!(between(old, new, 0.5, Curve::Linear).angle.raw(), 31768);
    assert_eq!(between(new, old, 0.5, Curve::Linear).angle.raw(), 31768);
    let across_zero =
        interpolate::angle(Angle::from_degrees(350), Angle::from_degrees(10), Share::HALF);
    assert_eq!(across_zero, Angle::ZERO);
    let wrapped = [0.5, -0.5, 0.75, -3.25, 7.0].map(|turns| wrap(Scalar::from_f64(turns)).to_f64());
    assert_eq!(wrapped, [-0.5, -0.5, -0.25, -0.25, 0.0]);
}

#[test]
fn nothing_is_shown_in_between_after_a_teleport_or_a_reused_id() {
    let mut teleported = at(1, 10);
    teleported.teleport(Vec2::from_int(200, 0));
    for new in [teleported, at(1, 200).with_generation(1)] {
        for step in 0..=20 {
            assert_eq!(between(at(1, 10), new, f64::from(step) / 20.0, Curve::Linear), new);
        }
    }
}

#[test]
fn bodies_that_appear_or_vanish_do_not_smear() {
    let (old, new) = ([at(1, 0), at(2, 50), at(4, 0), at(9, 9)], [at(0, 7), at(3, 90), at(4, 8)]);
    let blend = Blend::new(nth(1, &old), nth(2, &new), Share::HALF);
    assert_eq!(blend.bodies().collect::<Vec<_>>(), [at(0, 7), at(3, 90), at(4, 4)]);
    assert_eq!(blend.body(2), None);
}

#[test]
fn an_omitted_body_does_not_slide_back_to_the_baseline() {
    let (old, stale) = ([at(1, 20)], [at(1, 10)]);
    let mut newer = nth(3, &stale);
    newer.header.omitted = Omitted { first: 0, span: 5 };
    assert_eq!(Blend::new(nth(2, &old), newer, Share::HALF).body(1), Some(at(1, 20)));
}

#[test]
fn hermite_follows_a_fall_that_a_line_cuts() {
    // y = t^2 / 2, from t = 2 to 8.
    let fall = |t: f64| moving(Vec2::from_f64(t, t * t / 2.0), Vec2::from_f64(1.0, t));
    assert_eq!(between(fall(2.0), fall(8.0), 0.5, Curve::Hermite), fall(5.0));
    assert_eq!(between(fall(2.0), fall(8.0), 0.5, Curve::Linear).position.y.to_f64(), 17.0);
    let unknown = fall(2.0).with_velocity(None);
    assert_eq!(between(unknown, fall(8.0), 0.5, Curve::Hermite).position.y.to_f64(), 17.0);
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn a_line_is_the_nearest_to_the_float_one(seed: u64) {
        let random = &mut Random::new(seed);
        let (from, to, share) = (wild_point(random), wild_point(random), random.share());
        let shown = interpolate::linear(from, to, share);
        let wanted = from.x.to_f64() + (to.x.to_f64() - from.x.to_f64()) * share.to_f64();
        prop_assert!((shown.x.to_f64() - wanted).abs() * 65536.0 <= 0.5001);
        prop_assert_eq!(interpolate::linear(-from, -to, share), -shown);
    }

    #[test]
    fn hermite_is_the_textbook_cubic_where_that_is_monotone(seed: u64, step in 0..=64) {
        let (random, t) = (&mut Random::new(seed), f64::from(step) / 64.0);
        let (from, way) = (point(random, 9000), point(random, 300));
        let [v0, v1] = [(); 2].map(|()| way * random.share() * Share::HALF);
        let shown = between(moving(from, v0), moving(from + way, v1), t, Curve::Hermite).position;
        let wanted = from.x.to_f64()
            + (3.0 - 2.0 * t) * t * t * way.x.to_f64()
            + t * (1.0 - t) * 6.0 * ((1.0 - t) * v0.x.to_f64() - t * v1.x.to_f64());
        prop_assert!((shown.x.to_f64() - wanted).abs() * 65536.0 <= 2.0);
    }

    #[test]
    fn hermite_never_overshoots_or_turns_back(seed: u64) {
        let random = &mut Random::new(seed);
        let [old, new] = [(); 2].map(|()| moving(wild_point(random), wild_point(random)));
        let x = |step| between(old, new, f64::from(step) / 32.0, Curve::Hermite).position.x;
        let path: Vec<_> = (0..=32).map(x).collect();
        prop_assert_eq!((path[0], path[32]), (old.position.x, new.position.x));
        prop_assert!(path.is_sorted() || path.iter().rev().is_sorted());
    }
}
