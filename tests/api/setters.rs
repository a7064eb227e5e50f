//! A force that is changed in place is the one that its constructor gives.

use bitfall::{Attractor, Gravity, MAX_SPEED};
use bitfall_tests::shorthand::{s, v};

#[test]
fn setters_clamp_as_constructors_do_and_leave_the_rest() {
    let mut pull = Attractor::new(v(1, 2), s(3), s(4));
    pull.set_strength(s(-999));
    assert_eq!(pull, Attractor::new(v(1, 2), -MAX_SPEED, s(4)));
    pull.set_radius(s(-1));
    pull.set_center(v(5, 6));
    assert_eq!((pull.center(), pull.strength(), pull.radius()), (v(5, 6), -MAX_SPEED, s(0)));

    let mut gravity = Gravity::DEFAULT;
    gravity.set_acceleration(v(1, 0));
    gravity.set_terminal(s(999));
    assert_eq!(gravity, Gravity::new(v(1, 0), MAX_SPEED));
}
