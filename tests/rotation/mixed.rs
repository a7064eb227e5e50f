//! Rotating bodies among all else that a world holds.

use bitfall::time::Retime;
use bitfall::{
    Command, Debris, Explosion, Joint, JointKind, Motor, Particle, Region, Segment, Spring,
    Surface, Walk, draw,
};
use bitfall::{Edge, Edges};

use super::*;

/// A square on its corner, 20 px across.
fn diamond(x: i32, y: i32) -> Body {
    plank(200f64.sqrt(), 200f64.sqrt(), x, y).with_angle(turns(0.125))
}

#[test]
fn particles_queries_pictures_and_debris_see_the_true_shape() {
    let mut storage = arena(100, 100, surface(1.0, 0.0), [0.0; 2]);
    let mut world = storage.world();
    let id = add(&mut world, diamond(50, 50));
    assert!(world.bodies_at(v(59, 50), 1).eq([id]) && world.bodies_at(v(56, 56), 1).count() == 0);
    let disc = |radius| Region::Disc { center: v(58, 58), radius: s(radius) };
    assert!(world.bodies_in(disc(4.3), 1).eq([id]) && world.bodies_in(disc(4.2), 1).count() == 0);
    let hit = world.cast_ray(v(0, 46), v(100, 46), 1).unwrap();
    assert!(
        norm(hit.point - v(44, 46)) < 0.01
            && norm(hit.normal.unit() + v(0.5f64.sqrt(), 0.5f64.sqrt())) < 0.01
    );

    world.spawn(Particle::new(v(55, 20), v(0, 3), STUFF)).unwrap();
    run(&mut world, 15);
    let particle = world.particles().next().unwrap();
    assert!(
        norm(particle.velocity - v(3, 0)) < 0.01 && norm(particle.position - v(75, 45)) < 0.05,
        "{particle:?}"
    );

    world.teleport(id, v(50.25, 50)).unwrap();
    let mut drawn: Vec<_> = draw::bodies(&world)
        .flat_map(|it| it.runs())
        .flat_map(|run| (run.x..run.x + run.width).map(move |x| (x, run.y)))
        .collect();
    let covered =
        |&(x, y): &(u16, u16)| (f64::from(x) - 49.75).abs() + (f64::from(y) - 49.5).abs() < 10.0;
    drawn.sort_unstable();
    assert!((0..100).flat_map(|x| (0..100).map(move |y| (x, y))).filter(covered).eq(drawn));

    world.clear_particles(Region::Rect { origin: Vec2::ZERO, size: v(100, 100) });
    world.set_spin(id, turns(0.01)).unwrap();
    world.shatter(id, Debris::new(STUFF, s(0))).unwrap();
    assert_near(world.particles().len() as f64, 200.0, 20.0);
    for piece in world.particles() {
        let [x, y] = (piece.position - v(50.25, 50)).to_f64();
        assert!(
            x.abs() + y.abs() < 10.01
                && norm(piece.velocity - v(-y * 0.01 * TAU, x * 0.01 * TAU)) < 0.01
        );
    }
}

#[test]
fn a_paddle_bats_particles_and_bodies_at_the_speed_of_its_blade() {
    let mut storage = arena(200, 200, surface(1.0, 0.0).with_grip(s(0)), [0.0; 2]);
    let mut world = storage.world();
    let paddle =
        add(&mut world, plank(80, 2, 100, 100).with_kinematic(true).with_spin(turns(0.005)));
    let ball = add(&mut world, wheel(1, 130, 104).with_rotates(false));
    world.spawn(Particle::new(v(70, 97), Vec2::ZERO, STUFF)).unwrap();
    run(&mut world, 8);
    assert_near(norm(get(&world, ball).velocity), 2.0 * 30.2 * 0.005 * TAU, 0.05);
    assert_near(norm(world.particles().next().unwrap().velocity), 2.0 * 30.2 * 0.005 * TAU, 0.05);
    assert_eq!(
        (get(&world, paddle).angle.raw(), place(&world, paddle)),
        (8 * turns(0.005).raw(), [100.0; 2])
    );
}

#[test]
fn it_rests_on_upright_bodies_and_sprites_and_they_on_it() {
    let sprite = Body::new(Shape::Sprite { width: 8, height: 8 }, Vec2::ZERO, STUFF);
    for upright in [block(0, 0).with_rotates(false), sprite] {
        for turning_below in [false, true] {
            let mut storage = arena(100, 100, gripping(0.5), [0.0, G]);
            let (mut world, mut pair) =
                (storage.world(), [block(0, 0).with_angle(turns(0.01)), upright]);
            pair.rotate_left(usize::from(!turning_below));
            (pair[0].position, pair[1].position) = (v(50, 95), v(51, 70));
            let [low, high] = pair.map(|body| add(&mut world, body));
            assert!(settle(&mut world, 300).is_some());
            assert_near(place(&world, high)[1], 88.0, 0.1);
            world.despawn_body(low).unwrap();
            assert!(settle(&mut world, 300).is_some());
            assert_near(place(&world, high)[1], 96.0, 0.1);
        }
    }
}

#[test]
fn it_falls_into_a_hole_that_is_dug_and_climbs_out_of_a_fill() {
    let mut storage = level(&Drawing::new(100, 100, |_, y| y >= 60), Material::new());
    let mut world = storage.world();
    let ids = [block(30, 56), wheel(4, 70, 56)].map(|body| add(&mut world, body));
    assert!(settle(&mut world, 100).is_some());
    let trench = Region::Rect { origin: v(10, 60), size: v(80, 10) };
    for (command, y) in [(Command::Carve(trench), 66.0), (Command::Fill(trench), 56.0)] {
        world.apply(command).unwrap();
        assert!(settle(&mut world, 200).is_some());
        ids.iter().for_each(|&id| assert_near(place(&world, id)[1], y, 0.1));
    }
}

#[test]
fn it_passes_up_through_what_is_one_way_and_lands_on_it() {
    for body in [block(50, 90), wheel(4, 50, 90)] {
        for is_segment in [false, true] {
            let mut storage = arena(100, 100, gripping(0.5), [0.0, G]);
            let mut world = storage.world();
            match is_segment {
                true => {
                    _ = world
                        .add_segment(Segment::new(v(10, 60), v(90, 60)).with_one_way(true))
                        .unwrap()
                }
                false => {
                    _ = add(
                        &mut world,
                        plank(80, 2, 50, 61)
                            .with_rotates(false)
                            .with_kinematic(true)
                            .with_one_way(true),
                    )
                }
            }
            let id = add(&mut world, body.with_velocity(v(0, -5)));
            assert!(settle(&mut world, 200).is_some());
            assert_near(place(&world, id)[1], 56.0, 0.1);
        }
    }
}

#[test]
fn a_lift_carries_it_and_a_sensor_reports_it() {
    let mut storage = arena(200, 200, Material::new(), [0.0, G]);
    let mut world = storage.world();
    let lift = add(&mut world, plank(40, 4, 40, 150).with_rotates(false).with_kinematic(true));
    let id = add(&mut world, block(40, 144));
    let sensor = add(&mut world, diamond(90, 94).with_kinematic(true).with_sensor(true));
    assert!(settle(&mut world, 100).is_some());
    world.set_velocity(lift, v(0.5, -0.5)).unwrap();
    let met = (0..100).find(|_| {
        world.step().is_ok()
            && world.contacts().any(|it| it.other_than(sensor) == Some(Surface::Body(id)))
    });
    // Its corner meets the diamond's side after 41 px, and it slips a little at the start.
    assert!(met.is_some_and(|tick| (80..=86).contains(&tick)), "{met:?}");
    assert!(norm(get(&world, id).position - get(&world, lift).position - v(0, -6)) < 1.2);
}

#[test]
fn a_blast_spins_what_it_hits_off_centre() {
    let mut storage = arena(200, 200, Material::new(), [0.0; 2]);
    let mut world = storage.world();
    let [left, middle, right] =
        [(80, 90), (100, 70), (120, 90)].map(|(x, y)| add(&mut world, plank(24, 3, x, y)));
    world.explode(Explosion::new(v(100, 100), s(0)).with_push(s(60), s(2))).unwrap();
    let [left, middle, right] = [left, middle, right].map(|id| radians(get(&world, id).spin));
    // The near ends are lifted.
    assert!(left < -0.02 && middle == 0.0 && right == -left, "{left}, {middle}, {right}");
}

#[test]
fn a_walker_pushes_a_crate_climbs_a_plank_and_tips_a_seesaw() {
    let mut storage = arena(300, 100, gripping(0.5), [0.0, G]);
    let mut world = storage.world();
    let seesaw =
        add(&mut world, plank(80, 2, 100, 90).with_angle(turns(-0.035)).with_mass(Some(s(2))));
    world.add_joint(Joint::hinge(seesaw, None, v(101, 90))).unwrap();
    let pushed = add(&mut world, block(180, 96).with_mass(Some(s(0.3))));
    let walker = add(
        &mut world,
        plank(6, 10, 30, 95).with_rotates(false).with_step_height(s(3)).with_steer(v(1, 0)),
    );
    world.set_walk(walker, Some(Walk::new(s(1)))).unwrap();
    let (mut highest, mut tilt) = (95.0f64, 0.0f64);
    for _ in 0..220 {
        run(&mut world, 1);
        highest = highest.min(place(&world, walker)[1]);
        tilt = tilt.max(radians(get(&world, seesaw).angle));
    }
    assert!(highest < 86.0 && tilt > 0.15, "{highest}, {tilt}");
    assert!(
        place(&world, walker)[0] > 210.0 && place(&world, pushed)[0] > place(&world, walker)[0],
        "{:?}",
        get(&world, walker)
    );
}

#[test]
fn a_cart_that_drives_round_a_pipe_moves_alike_wherever_the_seam_is() {
    let ends = [0, 37, 90].map(|shift| {
        let hills = Drawing::new(128, 64, |x, y| y >= 50 + ((x + 128 - shift) % 64 - 32).abs() / 6);
        let edges = Edges::new(Edge::Wrap, Edge::Wrap, Edge::Wall, Edge::Wall);
        let mut storage =
            furnished(&hills.setup(LIMITS).with_edges(edges), gripping(1.0), [0.0, G]);
        let (mut world, at) = (storage.world(), |x: i32| (x + shift) % 128);
        world.add_segment(Segment::new(v(at(100), 50), v(at(100) + 20, 52))).unwrap();
        let frame = add(&mut world, plank(16, 2, at(38), 44));
        let motor = Some(Motor::new(s(0.03), s(5)));
        for x in [30, 46] {
            let wheel = add(&mut world, wheel(4, at(x), 44));
            let hinge = Joint::hinge(wheel, Some(frame), v(at(x), 44));
            world.add_joint(hinge.with_kind(JointKind::hinge(None, motor))).unwrap();
        }
        let pushed = add(&mut world, wheel(2, at(60), 46).with_mass(Some(s(0.2))));
        run(&mut world, 250);
        assert!(
            get(&world, frame).teleports > 0,
            "{:?}",
            [frame, pushed].map(|id| place(&world, id))
        );
        [frame, pushed].map(|id| (place(&world, id)[0] - f64::from(shift)).rem_euclid(128.0))
    });
    for end in &ends[1..] {
        (0..2).for_each(|at| assert_near(end[at], ends[0][at], 0.5));
    }
}

#[test]
fn springs_motors_and_torques_act_alike_at_any_rate() {
    let ends = [30, 60, 120].map(|rate| {
        let (mut storage, retime) =
            (arena(200, 200, Material::new(), [0.0; 2]), Retime::new(60, rate).unwrap());
        let mut world = storage.world();
        let [bob, fan, top] = [block(50, 50), plank(20, 2, 100, 100), wheel(5, 150, 150)]
            .map(|it| add(&mut world, it));
        let motor = JointKind::hinge(None, Some(Motor::new(s(0.01), s(0.1))));
        for command in [
            Command::AddForce(Gravity::DEFAULT.into()),
            Command::AddJoint(Joint::drag(bob, v(50, 50), Spring::new(s(80), s(0.1)))),
            Command::AddJoint(Joint::hinge(fan, None, v(100, 100)).with_kind(motor)),
            Command::AddJoint(Joint::hinge(top, None, v(150, 150))),
            Command::SetTorque(top, s(0.02)),
        ] {
            world.apply(retime.command(command, &world)).unwrap();
        }
        run(&mut world, retime.ticks(40));
        [
            place(&world, bob)[1] - 50.0,
            radians(get(&world, fan).angle),
            radians(get(&world, top).angle),
        ]
    });
    for end in [ends[0], ends[2]] {
        (0..3).for_each(|at| assert_near(end[at] / ends[1][at], 1.0, 0.03));
    }
}
