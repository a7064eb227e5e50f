//! What is one-way, for every shape and every approach.

use bitfall::{Segment, Vec2};

use crate::*;

/// A world with a floor at y = 100, and a one-way top at y = 70 from x = 20 to 80: one line, many
/// lines, or a body.
fn ledges() -> [HeapStorage; 3] {
    [1, 12, 0].map(|lines| {
        let mut storage = with_gravity(arena(100, 100, surface(0.0, 0.0)));
        let mut world = storage.world();
        let end = |line: i32| v(20 + 60 * line / lines, 70);
        for line in 0..lines {
            world.add_segment(Segment::new(end(line), end(line + 1)).with_one_way(true)).unwrap();
        }
        if lines == 0 {
            let slab = Body::new(Shape::Box(v(60, 2)), v(50, 71), STUFF);
            add(&mut world, slab.with_kinematic(true).with_one_way(true));
        }
        storage
    })
}

/// Where each shape ends that sets out from `from`, on each kind of ledge.
fn ends(from: Vec2, velocity: Vec2) -> Vec<Vec2> {
    let figure = Drawing::rows(&[
        "...##...", "...##...", "########", "########", "..####..", "..####..", ".#....#.",
        ".#....#.",
    ]);
    let each = each_shape(from.x.to_f64(), from.y.to_f64()).into_iter().flat_map(|body| {
        ledges().map(|mut storage| {
            let mut world = storage.world();
            let id = add(&mut world, body.with_velocity(velocity));
            let _ = world.set_sprite(id, figure.mask());
            run(&mut world, 70);
            get(&world, id).position
        })
    });
    each.collect()
}

#[test]
fn a_jump_that_clears_the_top_lands_on_it_and_any_other_falls_back() {
    for (step, drift) in (0..30).flat_map(|step| [(step, 0.0), (step, 0.3)]) {
        let speed = 3.0 + 0.04 * f64::from(step) + 0.005;
        // The highest point of the stepped flight.
        let rise: f64 = (1..30).map(|tick| (speed - 0.25 * f64::from(tick)).max(0.0)).sum();
        let wanted = if rise > 30.0 { 66.0 } else { 96.0 };
        for (kind, end) in ends(v(40, 96), v(drift, -speed)).into_iter().enumerate() {
            assert!(norm(end - v(40.0 + 70.0 * drift, wanted)) < 0.01, "{speed} {kind} {end:?}");
        }
    }
}

#[test]
fn what_comes_from_the_side_at_its_height_passes() {
    for y in [69.0, 70.5, 72.0] {
        for (kind, end) in ends(v(15.5, y), v(0.5, -0.5)).into_iter().enumerate() {
            assert!(norm(end - v(50.5, 96)) < 0.01, "{y} {kind} {end:?}");
        }
    }
}
