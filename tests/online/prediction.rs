//! A client's own body, against where the server comes to have it.

use bitfall::input::Controls;
use bitfall::*;
use bitfall_std::HeapStorage;
use bitfall_std::link::Conditions;
use bitfall_tests::shorthand::{norm, s, v};

use crate::game::{Game, JUMP};

const ROUGH: Conditions =
    Conditions::CLEAN.with_latency(100, 30).with_loss(Share::from_ratio(1, 20));

/// A walker among hills, steps and a ramp, or a ship that flies into them.
fn game(walks: bool, conditions: Conditions, seed: u64) -> Game {
    let limits = Limits::new().with_bodies(2).with_walkers(1).with_segments(1).with_polygons(1);
    let mut level =
        HeapStorage::new(&Setup::new(240, 120, limits).with_terrain(Terrain::Blank)).unwrap();
    let mut world = level.world();
    let material = world.add_material(Material::new()).unwrap();
    world
        .add_force(if walks { Force::from(Gravity::DEFAULT) } else { Air::DEFAULT.into() })
        .unwrap();
    world.add_segment(Segment::new(v(170, 100), v(240, 70))).unwrap();
    let mut game = Game::new(level, conditions, seed);

    // The client has its terrain from the frames.
    let mut world = game.there.world();
    world.fill(Region::Rect { origin: v(0, 100), size: v(240, 20) }).unwrap();
    world.fill(Region::Disc { center: v(60, 125), radius: s(36) }).unwrap();
    world.fill(Region::Rect { origin: v(150, 97), size: v(10, 3) }).unwrap();
    let shape = if walks { Shape::Box(v(6, 10)) } else { Shape::Disc(s(4)) };
    let id = world.spawn_body(Body::new(shape, v(120, 95), material)).unwrap();
    world.set_walk(id, walks.then_some(Walk::new(s(1.5)))).unwrap();
    game.session.connection.body = Some(id);
    game
}

/// Holds a direction and a button for 1 to 40 ticks at a time, and aims all the while.
fn player(seed: u64) -> impl FnMut(u32) -> Controls {
    let (mut random, mut held, mut until) = (Random::new(seed), Controls::default(), 0);
    move |sequence| {
        if sequence >= until {
            let way = Vec2::from_angle(Angle::from_degrees(random.below(360) as i32), Scalar::ONE);
            held = Controls::new(way).with_buttons(u16::from(random.below(3) == 0) * JUMP);
            until = sequence + 1 + random.below(40);
        }
        held.with_aim(v(sequence % 200, 7))
    }
}

/// The corrections in 1,500 ticks of play, and the frames.
fn play(mut game: Game, seed: u64) -> (u32, u32) {
    game.idle(40);
    let (mut input, mut places) = (player(seed), Vec::new());
    for _ in 0..1500 {
        game.tick(&mut input);
        places.push(game.predictor.position().unwrap());
    }
    assert!(places.iter().any(|place| norm(*place - places[0]) > 40.0), "it went nowhere");
    (game.predictor.corrections(), game.received)
}

#[test]
fn with_no_loss_a_walker_or_a_ship_is_never_corrected() {
    for (seed, (latency, jitter)) in (0..).zip([(0, 0), (100, 0), (100, 30), (250, 30)]) {
        for walks in [false, true] {
            let game = game(walks, Conditions::CLEAN.with_latency(latency, jitter), seed);
            assert_eq!(play(game, seed).0, 0, "walks {walks}, {latency} ms, jitter {jitter}");
        }
    }
}

#[test]
fn nor_is_a_ship_that_tumbles_along_the_ground_and_the_walls() {
    let wedge = Polygon::new(&[v(0, 0), v(12, 3), v(0, 7)]).unwrap();
    for seed in 0..3 {
        let mut game = game(false, Conditions::CLEAN.with_latency(100, 30), seed);
        let [polygon, _] = [&mut game.there, &mut game.here].map(|storage| {
            storage.world().add_force(Gravity::new(v(0, 0.05), s(8))).unwrap();
            storage.world().add_polygon(wedge).unwrap()
        });
        let (mut world, id) = (game.there.world(), game.session.connection.body.unwrap());
        let mut body = world.body(id).unwrap().with_rotates(true);
        body.shape = [body.shape, Shape::Box(v(9, 5)), polygon][seed as usize];
        world.set_body(id, body).unwrap();
        world.set_torque(id, s(0.002)).unwrap();
        // It already moves while the first input is on its way.
        game.idle(40);
        let at_first = game.predictor.corrections();
        assert_eq!(play(game, seed).0, at_first, "{:?}", body.shape);
    }
}

#[test]
fn the_client_has_the_sand_and_water_of_the_server_and_wades_uncorrected() {
    let limits = Limits::new().with_bodies(1).with_walkers(1);
    let setup = Setup::new(150, 70, limits).with_terrain(Terrain::Kinds(Mask::EMPTY));
    let mut level = HeapStorage::new(&setup).unwrap();
    let material = level.world().add_material(Material::new()).unwrap();
    level.world().add_force(Gravity::DEFAULT).unwrap();
    let mut game = Game::new(level, ROUGH, 4);
    let mut world = game.there.world();
    for (x, y, kind) in [(5, 0, Kind::Sand), (20, 55, Kind::Rock), (100, 3, Kind::Water)] {
        world.fill_with(Region::Rect { origin: v(x, y), size: v(40, 15) }, kind).unwrap();
    }
    let id = world.spawn_body(Body::new(Shape::Box(v(6, 10)), v(120, 60), material)).unwrap();
    world.set_walk(id, Some(Walk::new(s(1.5)))).unwrap();
    game.session.connection.body = Some(id);

    // The client's sand is in mid-air, and its world steps several times for each frame.
    game.idle(20);
    game.down.conditions.loss = Share::ONE;
    game.idle(10);
    let pixels = |storage: &mut HeapStorage| {
        let world = storage.world();
        (0..150 * 70).map(|at| world.kinds().at(at % 150, at / 150)).collect::<Vec<_>>()
    };
    let before = pixels(&mut game.here);
    game.idle(10);
    assert!(before.contains(&Kind::Sand) && pixels(&mut game.here) == before);

    game.down.conditions = ROUGH;
    game.idle(600);
    assert!(!game.there.world().is_flowing() && pixels(&mut game.here) == pixels(&mut game.there));
    let corrections = game.predictor.corrections();
    (0..30).for_each(|_| game.tick(|_| Controls::new(v(1, 0))));
    game.idle(30);
    assert_eq!(game.there.world().kinds().at(140, 69), Kind::Water);
    assert!(game.there.world().body(id).unwrap().position.x > s(135));
    assert_eq!(game.predictor.corrections(), corrections);
}

#[test]
fn on_a_rough_link_at_most_one_frame_in_fifty_corrects() {
    for walks in [false, true] {
        let runs = [1, 2, 3, 4, 5, 6].map(|seed| play(game(walks, ROUGH, seed), seed));
        println!("walks {walks}: corrections and frames {runs:?}");
        assert!(runs.iter().all(|(corrections, frames)| corrections * 50 <= *frames), "{runs:?}");
    }
}

#[test]
fn the_prediction_is_where_the_server_later_has_the_body() {
    let (mut game, mut input) = (game(true, Conditions::CLEAN.with_latency(100, 0), 0), player(9));
    let (mut predicted, mut compared) = (std::collections::BTreeMap::new(), 0);
    game.idle(40);
    for _ in 0..400 {
        game.tick(&mut input);
        let own = game.here.world().body(game.predictor.body().unwrap()).unwrap();
        predicted.insert(game.predictor.inputs.newest(), own.position);
        if let Some(&place) = predicted.get(&game.session.inputs.applied()) {
            let id = game.predictor.server_body().unwrap();
            assert_eq!(game.there.world().body(id).unwrap().position, place);
            compared += 1;
        }
    }
    assert!(compared > 200);
}

#[test]
fn a_clock_that_drifts_is_neither_corrected_nor_left_behind() {
    for drift in [0.995, 1.005] {
        let mut game = game(false, Conditions::CLEAN.with_latency(50, 0), 0);
        let mut input = player(3);
        game.drift = drift;
        game.idle(40);
        (0..4000).for_each(|_| game.tick(&mut input));
        // Left alone, it would be 20 ticks off by now.
        let ahead = game.predictor.inputs.newest() - game.session.inputs.applied();
        assert!((4..=9).contains(&ahead), "{ahead} inputs ahead at {drift}");
        assert_eq!(game.predictor.corrections(), 0);
    }
}

#[test]
fn the_round_trip_is_that_of_the_link_and_the_inputs_that_wait() {
    for latency in [0, 100, 250] {
        let mut game = game(false, Conditions::CLEAN.with_latency(latency, 0), 0);
        game.idle(300);
        let waiting = f64::from(game.predictor.round_trip()) - f64::from(latency) * 0.12;
        assert!((1.0..=5.0).contains(&waiting), "{waiting} ticks more at {latency} ms");
    }
}

#[test]
fn one_press_is_one_jump_though_sixty_inputs_are_lost() {
    // The press is the last to arrive, or the first to be lost.
    for lost in [101..161, 100..160] {
        let mut game = game(true, Conditions::CLEAN.with_latency(50, 0), 0);
        let (id, mut heights) = (game.session.connection.body.unwrap(), [Vec::new(), Vec::new()]);
        game.idle(40);
        for _ in 0..300 {
            let is_lost = lost.contains(&(game.predictor.inputs.newest() + 1));
            game.up.conditions.loss = if is_lost { Share::ONE } else { Share::ZERO };
            game.tick(|n| {
                Controls::default().with_buttons(u16::from((100..130).contains(&n)) * JUMP)
            });
            let places =
                [game.there.world().body(id).unwrap().position, game.predictor.position().unwrap()];
            heights
                .iter_mut()
                .zip(places)
                .for_each(|(list, place)| list.push(95 - place.y.floor()));
        }
        assert_eq!(game.applied.iter().filter(|it| it.pressed != 0).count(), 1);
        for list in heights {
            assert_eq!(
                list.windows(2).filter(|pair| pair[0] < 3 && pair[1] >= 3).count(),
                1,
                "{list:?}"
            );
        }
    }
}

#[test]
fn a_correction_is_eased_out_and_a_teleport_is_not() {
    let mut game = game(false, Conditions::CLEAN.with_latency(50, 0), 0);
    let id = game.session.connection.body.unwrap();
    game.idle(40);
    game.there.world().set_velocity(id, v(0, -2)).unwrap();
    let mut last = game.predictor.position().unwrap();
    for _ in 0..200 {
        game.idle(1);
        let now = game.predictor.position().unwrap();
        // The frame that tells of it moves the prediction by some 15 px.
        assert!(norm(now - last) < 4.0, "{last:?} to {now:?}");
        last = now;
    }
    assert_eq!(game.predictor.corrections(), 1);
    assert!(norm(last - game.there.world().body(id).unwrap().position) < 0.01);

    game.there.world().teleport(id, last + v(20, 0)).unwrap();
    for _ in 0..20 {
        game.idle(1);
        let way = norm(game.predictor.position().unwrap() - last);
        assert!(way < 0.01 || (way - 20.0).abs() < 0.01, "{way}");
    }
    game.there.world().despawn_body(id).unwrap();
    game.idle(10);
    assert_eq!((game.predictor.position(), game.here.world().bodies().count()), (None, 0));
}
