use bitfall::Kind::{Free, Rock, Sand, Solid, Water};
use bitfall::draw::Rgb;
use bitfall::*;
use bitfall_std::HeapStorage;
use bitfall_std::scene::Options;
use bitfall_tests::script::saved;
use bitfall_tests::shorthand::{add, assert_near, get, run, s, v};

use super::{id, load, read};

const CORK: MaterialId = MaterialId(0);
const GRAIN: MaterialId = MaterialId(1);
const ROCKET: MaterialId = MaterialId(2);

fn opened(name: &str) -> HeapStorage {
    load(name).start(&Options::default()).unwrap().storage
}

/// What `things.toml` sets, and no step changes.
fn assert_settings(world: &World<'_>) {
    assert_eq!(world.edges().sides(), [Edge::Wrap, Edge::Wrap, Edge::Free, Edge::Wall]);
    let Limits { walkers, overlaps, effects, joints, polygons, rotation, .. } = world.limits();
    assert_eq!(
        ([walkers, overlaps, effects, joints, polygons], rotation),
        ([2, 4, 12, 9, 2], true)
    );
    assert_eq!(world.forces()[1], Vortex::new(v(20, 20), s(-0.5), s(12)).into());
    let cork = Material::new().with_density(s(0.5)).with_rolling(Share::from_f64(0.125));
    let [grain, rocket] =
        [Material::new().with_settles(Some(Sand)), Material::new().with_life(10, 0)];
    assert_eq!(world.materials().collect::<Vec<_>>(), [cork, grain, rocket]);

    let cone = Cone::new(Angle::from_degrees(270), Angle::from_degrees(45), s(2), s(3));
    let effects = [
        Effect::ForceArea { force: 1, origin: v(8, 8), size: v(24, 24) },
        Effect::ForceMaterial { force: 1, material: ROCKET },
        Effect::StickOnHit(GRAIN),
        Effect::DieOnHit(ROCKET),
        Effect::LifeSpread { material: ROCKET, ticks: 4 },
        Effect::OnDeath { material: ROCKET, count: 3, speed: s(0.5), sparks: GRAIN },
        Effect::Trail { material: ROCKET, every: 8, speed: s(0.25), sparks: GRAIN },
        Effect::Cone { emitter: 0, cone },
        Effect::Follow { emitter: 0, body: id(0, 0) },
    ];
    assert_eq!(world.effects().len(), effects.len());
    effects.iter().for_each(|effect| assert!(world.effects().contains(effect), "{effect:?}"));

    let walk = Walk::new(s(1.5)).with_acceleration(s(0.5)).with_air_acceleration(s(0.25));
    let walk = walk.with_max_slope(s(2)).with_snap(s(3)).with_jump_cut(Share::from_f64(0.25));
    assert_eq!(world.walker(id(0, 0)).unwrap().walk, walk.with_grace(7));
    let rotating = world.bodies().filter(|(_, body)| body.rotates).map(|(id, _)| id.index);
    assert_eq!(rotating.collect::<Vec<_>>(), [1, 2, 7, 8, 9]);
    let Shape::Polygon(wedge) = get(world, id(2, 0)).shape else { panic!("no polygon") };
    assert_eq!(world.polygon(wedge), Ok(Polygon::new(&[v(0, 0), v(12, 0), v(0, -9)]).unwrap()));
    let link = get(world, id(9, 0));
    assert_eq!((link.shape.size().y, link.mass, link.layers, link.mask), (s(3), Some(s(2)), 2, 6));
    assert_eq!(world.segments().collect::<Vec<_>>(), [Segment::circle(v(100, 70), s(9))]);

    let axle = JointKind::hinge(Some([s(-0.25), s(0.5)]), Some(Motor::new(s(0.015625), s(6))));
    let tether = JointKind::distance(Some([s(5), s(20)]), Some(Spring::new(s(30), s(0.5))));
    let hinge = JointKind::hinge(None, None);
    let joints = world.joints().map(|(_, JointState { joint, .. })| {
        (joint.kind, joint.a.index, joint.b.map(|id| id.index), joint.break_at, joint.collides)
    });
    let expected = [
        (axle, 1, None, None, false),
        (tether, 3, Some(1), Some(s(50)), true),
        (JointKind::Weld, 2, None, None, false),
        (hinge, 8, None, Some(s(40)), false),
        (hinge, 9, Some(8), Some(s(40)), false),
    ];
    assert_eq!(joints.collect::<Vec<_>>(), expected);
}

#[test]
fn every_key_of_a_scene_has_its_meaning_and_so_has_the_baked_state() {
    for mut storage in [opened("things.toml"), HeapStorage::restore(&read("start.bfs")).unwrap()] {
        let world = storage.world();
        assert_settings(&world);
        assert_eq!(get(&world, id(2, 0)).position, v(34, 92), "the wedge's centre of mass");
        let tether = world.joints().nth(1).unwrap().1.joint;
        assert_eq!((tether.from, tether.to), (v(60, 39), v(41, 40)));
    }
    let style = load("things.toml").style().clone();
    let colors = [0x010203, 0x040506, 0x070809].map(Rgb::from_hex);
    assert_eq!([style.rock, style.sand, style.water], colors);
}

#[test]
fn a_state_that_was_saved_in_motion_keeps_its_bytes_and_goes_on() {
    let bytes = read("running.bfs");
    let mut storage = HeapStorage::restore(&bytes).unwrap();
    let mut world = storage.world();
    assert_eq!((world.tick(), saved(&world)), (30, bytes));
    assert_settings(&world);
    assert!(world.walker(id(0, 0)).unwrap().ground().is_some());
    assert_eq!([Rock, Water].map(|kind| world.kinds().count(kind)), [4, 6]);

    let (cart, goal) = (id(4, 0), id(5, 0));
    let visitor = add(&mut world, Body::new(Shape::Disc(s(1)), v(62, 80), CORK));
    world.report_contacts(false);
    run(&mut world, 1);
    let entered = |body| world.events().contains(&Event::Entered { sensor: goal, body });
    assert_eq!([cart, visitor].map(entered), [false, true], "the cart was in it already");
    run(&mut world, 60);
    assert_near(world.joints().next().unwrap().1.angle.to_f64(), 0.5, 0.02);
}

#[test]
fn every_key_of_terrain_has_its_meaning() {
    for (name, kinds) in [
        ("indices.toml", [Free, Solid, Rock, Sand, Water]),
        ("colors.toml", [Solid, Solid, Solid, Water, Sand]),
    ] {
        let mut storage = opened(name);
        assert_eq!([0, 1, 2, 3, 4].map(|x| storage.world().kinds().at(x, 0)), kinds);
    }
    let mut storage = opened("map.toml");
    let world = storage.world();
    assert_eq!([(0, 3), (0, 4), (4, 4)].map(|(x, y)| world.kinds().at(x, y)), [Free, Rock, Sand]);
    assert_eq!(get(&world, id(0, 0)).position, v(3, 2), "the middle of the marker");
}
