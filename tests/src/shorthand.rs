//! Short ways to write the numbers and things of a physics test.

use bitfall::{Body, BodyId, Gravity, MAX_SPEED, Material, Scalar, Share, Vec2, World};

/// A scalar.
pub fn s(value: impl Into<f64>) -> Scalar {
    Scalar::from_f64(value.into())
}

/// A vector.
pub fn v(x: impl Into<f64>, y: impl Into<f64>) -> Vec2 {
    Vec2::new(s(x), s(y))
}

/// A material of mass 1 with this bounce and friction.
pub fn surface(bounce: f64, friction: f64) -> Material {
    Material::new().with_bounce(Share::from_f64(bounce)).with_friction(Share::from_f64(friction))
}

/// Default gravity with the cap out of the way.
pub const FREE_FALL: Gravity = Gravity::new(Gravity::DEFAULT.acceleration(), MAX_SPEED);

/// Steps a world this many times.
pub fn run(world: &mut World<'_>, ticks: u32) {
    for _ in 0..ticks {
        world.step().unwrap();
    }
}

/// The length of a vector, in floats.
pub fn norm(vector: Vec2) -> f64 {
    vector.x.to_f64().hypot(vector.y.to_f64())
}

/// Asserts that two numbers differ by no more than a tolerance.
#[track_caller]
pub fn assert_near(value: f64, wanted: f64, tolerance: f64) {
    assert!((value - wanted).abs() <= tolerance, "{value} is not within {tolerance} of {wanted}");
}

/// Spawns a body.
#[track_caller]
pub fn add(world: &mut World<'_>, body: Body) -> BodyId {
    world.spawn_body(body).unwrap()
}

/// A body that is alive.
#[track_caller]
pub fn get(world: &World<'_>, id: BodyId) -> Body {
    world.body(id).unwrap()
}
