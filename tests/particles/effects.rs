//! Cones, lifetimes, hits, bursts and trails.

use bitfall::Effect::{DieOnHit, LifeSpread, OnDeath, StickOnHit, Trail};
use bitfall::*;
use bitfall_std::HeapStorage;
use bitfall_std::scene::{Options, Scene};
use bitfall_tests::script::saved;
use bitfall_tests::shorthand::*;

use crate::first;

const ROCKET: MaterialId = MaterialId(0);
const SPARK: MaterialId = MaterialId(1);

/// A world of 200 x 200 with no room for events, rockets of this life, and sparks that never die.
fn sky(particles: u32, life: u16, effects: &[Effect]) -> HeapStorage {
    let limits = Limits::new().with_particles(particles).with_effects(4).with_bodies(1);
    let mut storage = HeapStorage::new(&Setup::new(200, 200, limits.with_events(0))).unwrap();
    let mut world = storage.world();
    world.add_material(Material::new().with_life(life, 0)).unwrap();
    world.add_material(Material::new()).unwrap();
    effects.iter().for_each(|&effect| world.add_effect(effect).unwrap());
    storage
}

fn count(world: &World<'_>, material: MaterialId) -> usize {
    world.particles().filter(|particle| particle.material == material).count()
}

/// Asserts that values fill a range evenly, by the Kolmogorov-Smirnov test at 1%.
#[track_caller]
fn assert_uniform(values: impl Iterator<Item = f64>, low: f64, high: f64) {
    let mut shares: Vec<_> = values.map(|value| (value - low) / (high - low)).collect();
    shares.sort_by(f64::total_cmp);
    let len = shares.len() as f64;
    assert!(len >= 500.0 && shares[0] > -0.002 && shares[shares.len() - 1] < 1.002);
    for (rank, share) in (0..).zip(shares) {
        assert_near(share, f64::from(rank) / len, 1.63 / len.sqrt());
    }
}

#[test]
fn a_cone_is_even_in_direction_and_in_speed() {
    for (middle, spread) in [(270, 18), (0, 45), (180, 180)] {
        let mut storage = sky(2000, 9, &[]);
        let mut world = storage.world();
        let cone = Cone::new(Angle::from_degrees(middle), Angle::from_degrees(spread), s(2), s(3));
        world.fan(Spray::new(v(9, 9), SPARK).with_velocity(v(5, 0)), cone, 2000).unwrap();
        let velocities = world.particles().map(|particle| particle.velocity - v(5, 0));
        let off = |[x, y]: [f64; 2]| {
            (y.atan2(x).to_degrees() - f64::from(middle) + 540.0) % 360.0 - 180.0
        };
        assert_uniform(
            velocities.clone().map(|it| off(it.to_f64())),
            (-spread).into(),
            spread.into(),
        );
        assert_uniform(velocities.map(norm), 2.0, 3.0);
    }
}

#[test]
fn lives_are_spread_evenly() {
    let mut storage =
        sky(1001, 20, &[ROCKET, SPARK].map(|material| LifeSpread { material, ticks: 99 }));
    let (mut world, mut lives) = (storage.world(), Vec::new());
    world.spray(Spray::new(v(9, 9), ROCKET), 1000).unwrap();
    world.spawn(Particle::new(v(9, 9), Vec2::ZERO, SPARK)).unwrap();
    for tick in 1..130 {
        world.step().unwrap();
        lives.resize(1000 - count(&world, ROCKET), f64::from(tick) + 0.5);
    }
    assert_eq!((lives[0], lives[999], count(&world, SPARK)), (20.5, 119.5, 1));
    assert_uniform(lives.into_iter(), 20.0, 120.0);
}

#[test]
fn every_rocket_bursts_where_it_died_though_no_event_is_kept() {
    let mut storage =
        sky(700, 10, &[OnDeath { material: ROCKET, count: 7, speed: s(1), sparks: SPARK }]);
    let mut world = storage.world();
    for tag in 0..100 {
        world.spawn(Particle::new(v(tag, 150), v(0, -2), ROCKET).with_tag(tag)).unwrap();
    }
    run(&mut world, 9);
    assert_eq!(world.step().unwrap().particles, 0);
    for tag in 0..100 {
        let own = |spark: &Particle| (spark.tag, spark.position) == (tag, v(tag, 132));
        assert_eq!(world.particles().filter(own).count(), 7);
    }
    assert_uniform(world.particles().map(|spark| norm(spark.velocity).powi(2)), 0.0, 1.0);
}

#[test]
fn a_chain_gains_a_link_in_a_tick_and_stops_at_the_limit() {
    let mut storage =
        sky(100, 1, &[OnDeath { material: ROCKET, count: 3, speed: s(1), sparks: ROCKET }]);
    let mut world = storage.world();
    world.spawn(Particle::new(v(99, 99), Vec2::ZERO, ROCKET)).unwrap();
    let counts = [(); 6].map(|()| (world.step().unwrap().particles, world.particles().len()));
    assert_eq!(counts, [(0, 3), (0, 9), (0, 27), (0, 81), (143, 100), (200, 100)]);
}

#[test]
fn what_dies_on_a_hit_bursts_at_the_surface() {
    let burst = OnDeath { material: ROCKET, count: 2, speed: s(0), sparks: SPARK };
    for wall in 0..3 {
        let mut storage = sky(2, 99, &[DieOnHit(ROCKET), burst]);
        let mut world = storage.world();
        let x = [200.0, 196.0, 196.0][wall];
        if wall == 1 {
            let block = Body::new(Shape::Box(v(4, 40)), v(198, 50), SPARK);
            world.spawn_body(block.with_kinematic(true)).unwrap();
        }
        if wall == 2 {
            world.remove_effect(DieOnHit(ROCKET)).unwrap();
        }
        world.spawn(Particle::new(v(181, 50), v(7, 0), ROCKET)).unwrap();
        run(&mut world, 3);
        assert_eq!(count(&world, SPARK), if wall == 2 { 0 } else { 2 });
        assert!(wall == 2 || (first(&world).position.x.to_f64() - x).abs() < 0.01);
    }
}

#[test]
fn what_sticks_hangs_on_a_wall_whatever_the_forces_and_after_a_restore() {
    let (mut storage, mut copy) = (sky(1, 9, &[StickOnHit(SPARK)]), sky(1, 9, &[]));
    let (mut world, mut copy) = (storage.world(), copy.world());
    world.add_force(Gravity::DEFAULT).unwrap();
    world.spawn(Particle::new(v(190, 50), v(4, 0), SPARK)).unwrap();
    run(&mut world, 3);
    let stuck = first(&world);
    assert!(stuck.resting && stuck.position.x > s(199.99));
    copy.restore(&saved(&world)).unwrap();
    copy.set_force(0, Gravity::new(v(-1, 0), s(4)))
        .and(copy.add_force(Turbulence::DEFAULT))
        .unwrap();
    run(&mut copy, 20);
    assert_eq!(first(&copy), stuck);
    copy.remove_effect(StickOnHit(SPARK)).unwrap();
    run(&mut copy, 5);
    assert!(first(&copy).position.x < s(195));
}

#[test]
fn a_trail_marks_the_path_at_even_steps_and_ends_at_rest() {
    let trail = Trail { material: ROCKET, every: 3, speed: s(0), sparks: SPARK };
    let mut storage = sky(99, 99, &[trail, StickOnHit(ROCKET)]);
    let mut world = storage.world();
    world.spawn(Particle::new(v(160, 50), v(2, 1), ROCKET)).unwrap();
    run(&mut world, 60);
    let marks: Vec<_> = world.particles().skip(1).map(|mark| mark.position).collect();
    assert_eq!(marks, Vec::from_iter((1..=6).map(|n| v(160 + 6 * n, 50 + 3 * n))));
}

#[test]
fn an_emitter_turns_with_its_body_and_ends_with_it() {
    let cone = Cone::new(Angle::HALF, Angle::ZERO, s(2), s(2));
    let mut storage = sky(99, 9, &[Effect::Cone { emitter: 0, cone }]);
    let mut world = storage.world();
    let ship = Body::new(Shape::Disc(s(2)), v(50, 50), SPARK).with_velocity(v(1, 0.5));
    let body = world.spawn_body(ship.with_spin(Angle::from_degrees(10))).unwrap();
    world.add_effect(Effect::Follow { emitter: 0, body }).unwrap();
    world.set_emitter(0, Emitter::new(Spray::new(v(-5, 0), SPARK), s(1))).unwrap();
    for tick in 1..=30 {
        world.step().unwrap();
        let (sin, cos) = f64::from(10 * tick).to_radians().sin_cos();
        let puff = world.particles().last().unwrap();
        assert!(
            norm(puff.position - v(50, 50) - v(1, 0.5) * s(tick) + v(5.0 * cos, 5.0 * sin)) < 0.02
        );
        assert!(norm(puff.velocity - v(1, 0.5) + v(2.0 * cos, 2.0 * sin)) < 0.02);
    }
    world.despawn_body(body).unwrap();
    assert_eq!((world.step().unwrap().particles, world.particles().len()), (0, 30));
}

#[test]
fn a_particle_can_be_changed_or_removed() {
    let mut storage = sky(3, 10, &[]);
    let mut world = storage.world();
    (0..3).for_each(|x| world.spawn(Particle::new(v(x, 5), Vec2::ZERO, ROCKET)).unwrap());
    run(&mut world, 8);
    world.remove_particle(0).unwrap();
    let mut moved = world.particle(0).unwrap();
    assert_eq!(moved.position, v(2, 5));
    (moved.velocity, moved.tag) = (v(1, 0), 7);
    world.set_particle(0, moved).unwrap();
    world.set_particle(1, Particle::new(v(9, 9), Vec2::ZERO, SPARK)).unwrap();
    world.step().unwrap();
    assert_eq!((first(&world).position, first(&world).tag), (v(3, 5), 7));
    world.step().unwrap();
    assert_eq!((count(&world, ROCKET), count(&world, SPARK)), (0, 1));
}

#[test]
fn refusals_name_their_cause_and_change_nothing() {
    let mut storage = sky(1, 9, &[DieOnHit(ROCKET); 4]);
    let mut world = storage.world();
    let (before, particle) = (world.digest(), Particle::new(v(1, 1), Vec2::ZERO, SPARK));
    let (nobody, add) = (BodyId { index: 0, generation: 0 }, Command::AddEffect);
    for (command, error) in [
        (add(StickOnHit(SPARK)), Error::Full(Store::Effects)),
        (add(StickOnHit(MaterialId(2))), Error::Unknown(Store::Materials)),
        (add(Effect::Follow { emitter: 2, body: nobody }), Error::Unknown(Store::Emitters)),
        (add(Effect::Follow { emitter: 0, body: nobody }), Error::Unknown(Store::Bodies)),
        (add(Effect::ForceMaterial { force: 0, material: SPARK }), Error::Unknown(Store::Forces)),
        (Command::RemoveEffect(DieOnHit(SPARK)), Error::Unknown(Store::Effects)),
        (Command::SetParticle(0, particle), Error::Unknown(Store::Particles)),
        (Command::RemoveParticle(0), Error::Unknown(Store::Particles)),
    ] {
        assert_eq!((world.apply(command), world.digest()), (Err(error), before));
    }
    let mut lean = StaticStorage::<0>::new();
    let mut world = World::create(&mut lean, &Setup::new(9, 9, Limits::new())).unwrap();
    world.add_force(Turbulence::DEFAULT).unwrap();
    let refusal = world.step().unwrap_err().to_string();
    assert_eq!(refusal, "the world needs room for 1 effects, but the storage has 0");
}

#[test]
fn a_strip_is_a_world_one_pixel_high() {
    let mut storage =
        HeapStorage::new(&Setup::new(60, 1, Limits::new().with_particles(200))).unwrap();
    let mut world = storage.world();
    world.add_force(Gravity::new(v(-0.05, 0), MAX_SPEED)).unwrap();
    let ball = world.add_material(surface(1.0, 0.0)).unwrap();
    world.spray(Spray::new(v(40, 0), ball).with_size(v(0, 1)), 100).unwrap();
    world.spray(Spray::new(v(40, 0), ball).with_size(v(0, 1)).with_spread(s(0.01)), 100).unwrap();
    // A fall of 40 px takes 40 ticks, and so does the way back.
    run(&mut world, 80);
    assert_eq!(world.particles().len(), 200);
    world.particles().for_each(|ball| assert_near(ball.position.x.to_f64(), 40.0, 0.5));
}

#[test]
fn a_scene_has_room_for_all_that_its_rockets_leave_at_any_rate() {
    let text = include_str!("../../std-shim/scenes/fireworks.toml");
    let scene = Scene::parse(text).unwrap();
    let peaks = [30, 60, 120].map(|rate_hz| {
        let mut options = Options::default();
        options.rate_hz = std::num::NonZero::new(rate_hz);
        let mut start = scene.start(&options).unwrap();
        let (mut world, mut peak) = (start.storage.world(), 0);
        for _ in 0..start.ticks {
            while let Some(command) = start.script.next_due(&world) {
                world.apply(command).unwrap();
            }
            assert_eq!(world.step().unwrap().particles, 0);
            peak = peak.max(world.particles().len());
        }
        assert!(world.limits().particles < 10 * peak as u32);
        peak as f64
    });
    peaks.iter().for_each(|peak| assert_near(peak / peaks[1], 1.0, 0.3));
}

#[test]
fn a_scene_whose_sparks_burst_for_ever_is_given_a_bound() {
    let text = "size = [9, 9]\n[[particle]]\nposition = [4, 4]\nmaterial = 'a'\n\
                [material.a]\nlife = 1\non_death = { count = 9, material = 'a' }";
    let scene = Scene::parse(text).unwrap();
    assert_eq!(
        scene.start(&Options::default()).unwrap().storage.world().limits().particles,
        65_537
    );
}
