//! Explosions and shattering.

use bitfall::{Debris, Explosion, Vec2};

use crate::model::pixels;
use crate::*;

#[test]
fn each_carved_pixel_becomes_a_particle_and_the_next_trace_sees_the_hole() {
    let ground = Drawing::new(100, 100, |_, y| y >= 50);
    let mut storage = level(&ground, surface(0.0, 0.0));
    let mut world = storage.world();
    let wall = Drawing::new(20, 6, |_, _| true);
    let [shield, armour] = [(true, 42), (false, 34)].map(|(destructible, y)| {
        world
            .spawn_sprite(
                block(1, 40.25, y).with_kinematic(true).with_destructible(destructible),
                wall.mask(),
            )
            .unwrap()
    });
    let solid = |world: &World<'_>| {
        let mut all = pixels(world.terrain(), [0.0; 2]);
        all.extend(model::pieces(world, shield));
        all.into_iter().map(|piece| v(piece.center[0], piece.center[1])).collect::<Vec<_>>()
    };
    let before = solid(&world);
    assert_eq!(
        world.explode(Explosion::new(v(50, 47), s(13)).with_debris(Debris::new(STUFF, s(3)))),
        Ok(0)
    );
    let (gone, left): (Vec<_>, Vec<_>) =
        before.into_iter().partition(|&pixel| norm(pixel - v(50, 47)) <= 13.0);
    assert_eq!((solid(&world), world.particles().len()), (left, gone.len()));
    assert!(
        world
            .particles()
            .all(|piece| gone.contains(&piece.position) && norm(piece.velocity) <= 3.0)
    );
    assert_eq!(world.sprite(armour), Ok(Some(wall.mask())));
    assert_eq!(world.cast_ray(v(49.5, 38), v(49.5, 99), u16::MAX).unwrap().point.y.floor(), 59);
}

#[test]
fn a_blast_pushes_bodies_by_distance_and_mass() {
    let mut storage = arena(400, 100, surface(0.0, 0.0));
    let mut world = storage.world();
    let bodies = [
        block(2, 125, 50),
        block(2, 75, 50).with_mass(Some(s(4))),
        block(2, 100, 60).with_kinematic(true),
        block(2, 356, 50),
    ];
    let ids = bodies.map(|body| add(&mut world, body));
    run(&mut world, 2);
    world.explode(Explosion::new(v(100, 50), s(5)).with_push(s(50), s(8))).unwrap();
    world.step().unwrap();
    assert_eq!(ids.map(|id| get(&world, id).velocity), [v(4, 0), v(-1, 0), Vec2::ZERO, Vec2::ZERO]);
}

#[test]
fn a_body_shatters_into_its_pixels() {
    for (body, count) in each_shape(50, 50).into_iter().zip([64, 52, 64]) {
        let mut storage = arena(100, 100, surface(0.0, 0.0));
        let mut world = storage.world();
        let id = add(&mut world, body.with_velocity(v(2, 1)));
        assert_eq!(world.shatter(id, Debris::new(STUFF, s(0)).with_tag(7)), Ok(0));
        assert_eq!((world.bodies().count(), world.particles().len()), (0, count));
        assert!(world.particles().all(|piece| (piece.velocity, piece.tag) == (v(2, 1), 7)));
    }
    let mut storage = arena(100, 100, surface(0.0, 0.0));
    let id = add(&mut storage.world(), block(30, 50, 50));
    assert_eq!(storage.world().shatter(id, Debris::new(STUFF, s(1))), Ok(300));
}
