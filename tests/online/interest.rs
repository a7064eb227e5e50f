//! What a client is sent of a crowd, against distances in floats.

use std::collections::{BTreeMap, BTreeSet};

use bitfall::frame::Name;
use bitfall::server::{Focus, Interest, Label};
use bitfall::*;
use bitfall_std::HeapStorage;
use bitfall_std::link::Conditions;
use bitfall_tests::shorthand::{norm, s, surface, v};

use crate::game::Game;
use crate::session::LOSSY;

/// Small discs that bounce about at up to 1 px a tick on each axis, and pass through each other.
fn crowd(count: u32, conditions: Conditions, radius: i32) -> (Game, BodyId) {
    let limits = Limits::new().with_bodies(count + 1).with_particles(100);
    let mut level = HeapStorage::new(&Setup::new(1000, 800, limits)).unwrap();
    let material = level.world().add_material(surface(1.0, 0.0)).unwrap();
    let (mut game, mut random) = (Game::new(level, conditions, 5), Random::new(count.into()));
    let mut world = game.there.world();
    let mut pick = |most: u32| f64::from(random.below(most * 16)) / 16.0;
    let disc = |at| Body::new(Shape::Disc(Scalar::ONE), at, material).with_mask(0);
    let followed = world.spawn_body(disc(v(500, 400)).with_velocity(v(0.5, 0.25))).unwrap();
    for _ in 1..count {
        let body = disc(v(pick(1000), pick(800))).with_velocity(v(pick(2) - 1.0, pick(2) - 1.0));
        world.spawn_body(body).unwrap();
    }
    game.session.interest = Some(Interest::new(Focus::Body(followed), s(radius)));
    (game, followed)
}

/// Each body's distance from one.
fn distances(game: &mut Game, from: BodyId) -> BTreeMap<u16, f64> {
    let world = game.there.world();
    let center = world.body(from).unwrap().position;
    world.bodies().map(|(id, body)| (id.index, norm(body.position - center))).collect()
}

/// Counts the bodies that change between shown and hidden twice within 20 ticks.
#[derive(Default)]
struct Flicker {
    shown: BTreeSet<u16>,
    changed_at: BTreeMap<u16, u32>,
    changes: u32,
    count: u32,
}

impl Flicker {
    fn add(&mut self, tick: u32, shown: BTreeSet<u16>) {
        for &id in shown.symmetric_difference(&self.shown).filter(|_| !self.shown.is_empty()) {
            self.count +=
                u32::from(self.changed_at.insert(id, tick).is_some_and(|at| tick - at < 20));
            self.changes += 1;
        }
        self.shown = shown;
    }
}

#[test]
fn all_in_the_radius_is_shown_and_comes_and_goes_without_flicker_or_smear() {
    let (mut game, followed) = crowd(500, LOSSY, 200);
    let (mut past, mut flicker, mut last) = (Vec::new(), Flicker::default(), BTreeMap::new());
    for tick in 0..600 {
        game.idle(1);
        past.push(distances(&mut game, followed));
        let Some(view) = game.playback.view(game.now_ms as u32).filter(|_| tick > 60) else {
            continue;
        };
        let shown: BTreeMap<_, _> = view.bodies.iter().map(|it| (it.id, it.position)).collect();
        for (id, &distance) in &past[view.time_ms as usize * 60 / 1000] {
            assert!(distance > 200.0 || shown.contains_key(id), "{id} is missing at {tick}");
            assert!(distance < 280.0 || !shown.contains_key(id), "{id} is shown at {tick}");
        }
        for (id, &position) in &shown {
            assert!(last.get(id).is_none_or(|&old| norm(position - old) < 2.0), "{id} smears");
        }
        flicker.add(tick, shown.keys().copied().collect());
        last = shown;
    }
    assert!(flicker.changes > 200 && flicker.count == 0, "{} flicker", flicker.count);
}

#[test]
fn a_short_budget_keeps_the_nearest() {
    let (mut game, followed) = crowd(500, Conditions::CLEAN, 2000);
    let mut flicker = Flicker::default();
    game.session.connection.settings.budget = 400;
    game.idle(120);
    for tick in (0..600).step_by(3) {
        game.idle(1);
        let truth = distances(&mut game, followed);
        game.idle(2);
        let frame = game.playback.receiver().newest().unwrap();
        let (listed, others): (Vec<_>, Vec<_>) =
            truth.iter().partition(|it| frame.body(*it.0).is_some());
        let farthest = listed.iter().map(|it| *it.1).fold(0.0, f64::max);
        assert!(others.iter().all(|it| *it.1 > farthest * 0.75 - 2.0), "at {tick}");
        assert!(
            (60..300).contains(&listed.len()) && frame.header.omitted.is_empty(),
            "{}",
            listed.len()
        );
        flicker.add(tick, listed.iter().map(|it| *it.0).collect());
    }
    assert!(flicker.changes > 100 && flicker.count == 0, "{} flicker", flicker.count);
}

#[test]
fn a_point_sees_large_bodies_and_particles_by_their_distance_and_nothing_hidden() {
    let (mut game, hidden) = crowd(1, Conditions::CLEAN, 0);
    let mut world = game.there.world();
    let wall = Body::new(Shape::Box(v(800, 10)), v(400, 440), MaterialId(0)).with_mask(0);
    let wall = world.spawn_body(wall).unwrap();
    world.teleport(hidden, v(790, 400)).unwrap();
    for x in [700, 760, 840, 900] {
        world.spawn(Particle::new(v(x, 380), Vec2::ZERO, MaterialId(0))).unwrap();
    }
    game.session.interest = Some(Interest::new(Focus::Point(v(800, 400)), s(50)));
    game.roster.set_label(hidden, Label::new(Name::truncated("spy")).with_hidden(true)).unwrap();
    game.idle(6);
    let frame = game.playback.receiver().newest().unwrap();
    assert!(frame.bodies.iter().map(|body| body.id).eq([wall.index]));
    assert!(frame.particles.iter().map(|it| it.position.x.floor()).eq([760, 840]));

    game.session.connection.body = Some(hidden);
    game.idle(6);
    let frame = game.playback.receiver().newest().unwrap();
    assert_eq!(frame.body(hidden.index).unwrap().name.as_str(), "spy");
}

#[test]
fn a_client_sees_across_a_seam() {
    let setup =
        Setup::new(1000, 800, Limits::new().with_bodies(4)).with_edges(Edges::all(Edge::Wrap));
    let mut level = HeapStorage::new(&setup).unwrap();
    let material = level.world().add_material(Material::new()).unwrap();
    let mut game = Game::new(level, LOSSY, 5);
    let [near, ..] = [v(990, 790), v(900, 10), v(500, 400)].map(|at| {
        game.there.world().spawn_body(Body::new(Shape::Disc(Scalar::ONE), at, material)).unwrap()
    });
    game.session.interest = Some(Interest::new(Focus::Point(v(10, 10)), s(50)));
    game.idle(60);
    let view = game.playback.view(game.now_ms as u32).unwrap();
    assert!(view.bodies.iter().map(|body| body.id).eq([near.index]));
}
