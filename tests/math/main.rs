//! The stated error bounds of the maths, against `libm` and exact integer arithmetic.

use std::f64::consts::TAU;

use bitfall::{Angle, Random, Scalar, Share, Vec2};
use bitfall_tests::seeded;
use proptest::prelude::*;

/// Any scalar, with small ones as likely as large ones.
fn scalar() -> impl Strategy<Value = Scalar> {
    (any::<i32>(), 0..32).prop_map(|(raw, shift)| Scalar::from_raw(raw >> shift))
}

fn raw(value: Scalar) -> f64 {
    value.raw().into()
}

fn clamped(raw: f64) -> f64 {
    raw.clamp(-f64::from(i32::MAX), f64::from(i32::MAX))
}

#[test]
fn decay_reaches_zero_from_both_sides_on_one_tick() {
    let ticks = |start: Scalar, decay: &dyn Fn(Scalar) -> Scalar| {
        std::iter::successors(Some(start), |&v| Some(decay(v)))
            .take(2000)
            .position(|v| v == Scalar::ZERO)
            .expect("never reached zero")
    };
    let by_share = |v| v * Share::from_f64(0.99);
    let by_scalar = |v| v * Scalar::from_f64(0.99);
    assert_eq!(ticks(Scalar::ONE, &by_share), ticks(-Scalar::ONE, &by_share));
    assert_eq!(ticks(Scalar::ONE, &by_scalar), ticks(-Scalar::ONE, &by_scalar));
}

#[test]
fn lengths_and_roots_do_not_overflow() {
    assert_eq!(Vec2::from_int(300, 400).length(), Scalar::from_int(500));
    assert_eq!(Scalar::from_int(16384).sqrt(), Scalar::from_int(128));
    assert_eq!(format!("{:.3}", Scalar::MAX.sqrt()), "181.019");
    assert_eq!(Vec2::new(Scalar::MIN, Scalar::MIN).length(), Scalar::MAX);
    assert_eq!(Scalar::from_int(-4).sqrt(), Scalar::ZERO);
}

#[test]
fn a_small_negative_product_keeps_its_size() {
    let product = Scalar::from_f64(-0.015) * Scalar::from_f64(0.98);
    assert_eq!(product, Scalar::from_f64(-0.0147));
}

#[test]
fn odd_input_is_clamped() {
    assert_eq!(Scalar::from_f32(f32::NAN), Scalar::ZERO);
    assert_eq!(Scalar::from_f64(f64::NEG_INFINITY), Scalar::MIN);
    assert_eq!(Scalar::from_int(i32::MAX), Scalar::MAX);
    assert_eq!(-Scalar::from_raw(i32::MIN), Scalar::MAX);
    assert_eq!(-Scalar::ONE / Scalar::ZERO, Scalar::MIN);
    assert_eq!(Scalar::ZERO / Scalar::ZERO, Scalar::ZERO);
    assert_eq!([9.0, -9.0, f32::NAN].map(Share::from_f32), [Share::ONE, Share::ZERO, Share::ZERO]);
    assert_eq!(Angle::from_radians(f32::INFINITY), Angle::ZERO);
}

#[test]
fn every_sine_and_cosine_is_within_its_bound() {
    for angle in (0..=u16::MAX).map(Angle::from_raw) {
        let radians = angle.turns().to_f64() * TAU;
        assert!((raw(angle.sin()) - libm::sin(radians) * 65536.0).abs() <= 0.51, "{angle:?}");
        assert!((raw(angle.cos()) - libm::cos(radians) * 65536.0).abs() <= 0.51, "{angle:?}");
        assert_eq!((-angle).sin(), -angle.sin());
        assert_eq!(Angle::from_radians(angle.to_radians()), angle);
    }
}

#[test]
fn the_generator_is_splitmix64() {
    // The published sequence for this seed.
    let mut random = Random::new(1_234_567);
    assert_eq!(random.next_u64(), 6_457_827_717_110_365_317);
    assert_eq!(random.next_u64(), 3_203_168_211_198_807_973);
}

#[test]
fn a_spread_is_even_and_includes_both_ends() {
    let mut random = Random::new(0);
    let mut counts = [0; 5];
    for _ in 0..50_000 {
        counts[(random.spread(Scalar::from_raw(2)).raw() + 2) as usize] += 1;
    }
    assert!(counts.iter().all(|count| (9600..10_400).contains(count)), "{counts:?}");
}

proptest! {
    #![proptest_config(seeded(4000))]

    #[test]
    fn arithmetic_truncates_and_saturates(a in scalar(), b in scalar()) {
        prop_assert_eq!(raw(a + b), clamped(raw(a) + raw(b)));
        prop_assert_eq!(raw(a - b), clamped(raw(a) - raw(b)));
        let (wide_a, wide_b) = (i128::from(a.raw()), i128::from(b.raw()));
        prop_assert_eq!(raw(a * b), clamped((wide_a * wide_b / 65536) as f64));
        if b != Scalar::ZERO {
            prop_assert_eq!(raw(a / b), clamped((wide_a * 65536 / wide_b) as f64));
        }
    }

    #[test]
    fn shares_scale_symmetrically(value in scalar(), part: u32, whole: u32) {
        let share = Share::from_ratio(part, whole);
        let wanted = (f64::from(part) / f64::from(whole)).min(1.0);
        prop_assert!((share.to_f64() - wanted).abs() <= 0.5f64.powi(31));
        let exact = raw(value) * share.to_f64();
        prop_assert!((-1e-6..1.0).contains(&(exact.abs() - raw(value * share).abs())));
        prop_assert!((f64::from(share.of_round(value.raw())) - exact).abs() <= 0.500_001);
        prop_assert_eq!(-value * share, -(value * share));
    }

    #[test]
    fn roots_and_lengths_round_down(x in scalar(), y in scalar()) {
        prop_assert_eq!(raw(x.abs().sqrt()), libm::floor(libm::sqrt(raw(x.abs()) * 65536.0)));
        let short_by = clamped(libm::hypot(raw(x), raw(y))) - raw(Vec2::new(x, y).length());
        prop_assert!((-1e-6..=1.0).contains(&short_by));
    }

    #[test]
    fn a_new_length_is_never_too_long(x in scalar(), y in scalar(), length in scalar()) {
        prop_assume!(Vec2::new(x, y) != Vec2::ZERO);
        let length = length.abs();
        let scaled = Vec2::new(x, y).with_length(length);
        let short_by = raw(length) - libm::hypot(raw(scaled.x), raw(scaled.y));
        prop_assert!((0.0..=3.0).contains(&short_by), "{}", short_by);
        prop_assert!((raw(scaled.x) - raw(x) * raw(length) / libm::hypot(raw(x), raw(y))).abs() <= 3.0);
        prop_assert_eq!(scaled.clamp_length(length), scaled);
    }

    #[test]
    fn atan2_is_within_its_bound(x in scalar(), y in scalar()) {
        let angle = Angle::atan2(y, x);
        let error = f64::from(angle.raw()) - libm::atan2(raw(y), raw(x)) / TAU * 65536.0;
        prop_assert!(libm::remainder(error, 65536.0).abs() <= 0.53, "{}", error);
        prop_assert_eq!(Angle::atan2(-y, x), -angle);
    }

    #[test]
    fn decimals_read_back_to_the_same_bits(value in scalar()) {
        prop_assert_eq!(Scalar::from_f64(value.to_string().parse().unwrap()), value);
    }
}
