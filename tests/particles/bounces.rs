//! Reflections on flat ground, where the right answer is exact.

use bitfall::{Event, Limits, MAX_BOUNCES, Vec2};
use bitfall_tests::drawing::Drawing;
use bitfall_tests::seeded;
use bitfall_tests::shorthand::*;
use proptest::prelude::*;

use crate::{empty, first, throw};

/// The end of one tick of an elastic particle, and how many hits it had.
fn shoot(drawing: &Drawing, position: Vec2, velocity: Vec2) -> (Vec2, Vec2, usize) {
    let mut storage = drawing.storage(Limits::new().with_particles(1));
    let mut world = storage.world();
    throw(&mut world, surface(1.0, 0.0), position, velocity);
    world.step().unwrap();
    (first(&world).position, first(&world).velocity, world.events().len())
}

fn corridor() -> Drawing {
    Drawing::new(12, 12, |x, _| x == 0 || x == 11)
}

#[test]
fn four_bounces_in_one_tick() {
    assert_eq!(shoot(&corridor(), v(6, 5.5), v(37, 0)), (v(3, 5.5), v(37, 0), 4));
}

#[test]
fn at_the_bound_a_particle_keeps_its_speed_and_is_not_parked() {
    let (there, velocity, hits) = shoot(&corridor(), v(6, 5.5), v(200, 0));
    assert_eq!((there.x.floor(), velocity, hits), (10, v(-200, 0), MAX_BOUNCES as usize));
    assert_eq!(shoot(&corridor(), there, velocity).0.x, s(1));
}

#[test]
fn a_fast_particle_bounces_off_a_thin_wall() {
    let (position, velocity, _) =
        shoot(&Drawing::new(200, 9, |x, _| x == 20), v(10.5, 4.5), v(100, 0));
    assert!(position.x < s(20) && velocity.x.abs() == s(100), "{position:?}");
}

#[test]
fn a_path_exactly_through_a_corner_rebounds() {
    let (position, velocity, _) =
        shoot(&Drawing::new(8, 8, |x, y| x + y == 7), v(3.5, 3.5), v(1, 1));
    assert_eq!(velocity, v(-1, -1));
    assert!(norm(position - v(3.5, 3.5)) < 0.001, "{position:?}");
}

#[test]
fn bounce_and_friction_take_their_shares_and_the_hit_is_reported() {
    let mut storage = empty(100, 20);
    let mut world = storage.world();
    throw(&mut world, surface(0.75, 0.25), v(10, 16), v(4, 8));
    world.step().unwrap();
    assert_eq!(first(&world).velocity, v(3, -6));
    assert!(norm(first(&world).position - v(13.5, 17)) < 0.001);
    let [Event::Hit(hit)] = world.events() else { panic!("{:?}", world.events()) };
    assert_eq!((hit.point.x, hit.normal.unit(), hit.speed()), (s(12), v(0, -1), s(8)));
}

#[test]
fn an_elastic_drop_keeps_its_height() {
    for start in [10.5, 33.25, 70.0, 95.0] {
        let mut storage =
            Drawing::new(9, 110, |_, y| y == 100).storage(Limits::new().with_particles(1));
        let mut world = storage.world();
        world.add_force(FREE_FALL).unwrap();
        throw(&mut world, surface(1.0, 0.0), v(4.5, start), Vec2::ZERO);
        let mut tops = Vec::new();
        for _ in 0..6000 {
            let before = first(&world);
            world.step().unwrap();
            if before.velocity.y < s(0) && first(&world).velocity.y >= s(0) {
                tops.push(before.position.y.to_f64());
            }
        }
        assert!(tops.len() >= 100);
        tops.into_iter().for_each(|top| assert_near(top, start, 0.05));
    }
}

/// Where a point ends between walls at `low` and `high`, by unfolding, and whether it turned round.
fn fold(end: f64, low: f64, high: f64) -> (f64, bool) {
    let within = (end - low).rem_euclid(2.0 * (high - low));
    if within < high - low { (low + within, false) } else { (2.0 * high - low - within, true) }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn a_room_of_one_pixel_walls_reflects_exactly(
        x in 3.0..27.0, y in 3.0..17.0, speed in 0.0..40.0f64, angle in 0.0..7.0f64, thin: bool,
    ) {
        let within = |x, y, by: i32| (3 - by..27 + by).contains(&x) && (3 - by..17 + by).contains(&y);
        let room = Drawing::new(30, 20, |x, y| !within(x, y, 0) && (!thin || within(x, y, 1)));
        let (start, velocity) = (v(x, y), v(speed * angle.cos(), speed * angle.sin()));
        let (position, after, _) = shoot(&room, start, velocity);
        let [x, y] = (start + velocity).to_f64();
        let ((x, back_x), (y, back_y)) = (fold(x, 3.0, 27.0), fold(y, 3.0, 17.0));
        let turn = |part: bitfall::Scalar, back| if back { -part } else { part };
        prop_assert_eq!(after, Vec2::new(turn(velocity.x, back_x), turn(velocity.y, back_y)));
        prop_assert!(norm(position - v(x, y)) < 0.0002);
    }
}
