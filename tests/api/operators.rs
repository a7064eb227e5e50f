//! The operators that stand for others.

use bitfall::steer::Keys;
use bitfall::{Angle, Share, Sides};
use bitfall_tests::shorthand::{s, v};

#[test]
fn assigning_operators_do_what_plain_ones_do() {
    let (mut number, mut vector, mut angle) = (s(3), v(3, -6), Angle::HALF);
    number *= s(4);
    number /= s(-3);
    number *= Share::HALF;
    vector *= s(4);
    vector /= s(-3);
    vector *= Share::HALF;
    angle += Angle::HALF;
    angle -= Angle::QUARTER;
    assert_eq!((number, vector, angle), (s(-2), v(-2, 4), Angle::from_degrees(270)));
    assert_eq!((s(0.25) * vector).to_string(), "(-0.5, 1)");
}

#[test]
fn a_set_contains_only_what_was_put_in() {
    let (sides, keys) = (Sides::LEFT | Sides::TOP, Keys::W | Keys::A);
    assert!(sides.contains(Sides::TOP) && !sides.contains(Sides::TOP | Sides::RIGHT));
    assert!(keys.contains(Keys::A) && !keys.contains(Keys::A | Keys::LEFT));
}
