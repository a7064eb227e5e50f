//! A client ends with exactly the server's terrain.

use bitfall::frame::{FrameError, Section, Tile, TileMap};
use bitfall::rollback::Snapshot;
use bitfall::server::{Connection, terrain_bytes};
use bitfall::{Mask, Random, Region, Setup, World};
use bitfall_std::link::Conditions;
use bitfall_tests::script::saved;
use bitfall_tests::seeded;
use bitfall_tests::shorthand::{s, v};
use proptest::prelude::*;

use crate::session::{DEAD, LOSSY, Session, WRETCHED, blank, frames};

fn disc(x: u32, y: u32, radius: u32) -> Region {
    Region::Disc { center: v(x, y), radius: s(radius) }
}

/// Fills and carves `count` discs.
pub(crate) fn scribble(world: &mut World<'_>, random: &mut Random, count: u32) {
    let (width, height) = world.size();
    for _ in 0..count {
        let at = disc(random.below(width.into()), random.below(height.into()), random.below(20));
        if random.below(3) == 0 { world.carve(at) } else { world.fill(at) }.unwrap();
    }
}

fn level(width: u16, height: u16, conditions: Conditions, seed: u64) -> Session {
    let mut storage = blank(width, height);
    let count = u32::from(width) * u32::from(height) / 600 + 1;
    scribble(&mut storage.world(), &mut Random::new(seed), count);
    Session::new(storage, conditions, seed)
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn whatever_happens_the_terrains_agree_in_the_end(
        seed: u64, width in 1..300u16, height in 1..200u16, budget in 80..1200usize, steers: bool,
    ) {
        let (mut session, random) = (level(width, height, WRETCHED, seed), &mut Random::new(!seed));
        session.server.settings.budget = budget;
        session.server.body = steers.then(|| session.spawn(v(0.5, 0.5)));
        let state = saved(&session.storage.world());
        let mut snapshot = Snapshot::new(session.storage.clone());
        for _ in 0..40 {
            let world = &mut session.storage.world();
            match random.below(12) {
                0 => world.restore(&state).unwrap(),
                1 => snapshot.take(world).unwrap(),
                2 => snapshot.restore(world).unwrap(),
                3 => scribble(world, random, 30),
                _ => scribble(world, random, 2),
            }
            session.run(random.below(20));
        }
        session.settle(300);
    }

    #[test]
    fn tiles_carry_a_mask_pixel_for_pixel(seed: u64, width in 1..70u16, height in 1..40u16) {
        let random = &mut Random::new(seed);
        let bytes: Vec<_> = (0..Mask::byte_len(width, height)).map(|_| random.next_u32() as u8).collect();
        let mask = Mask::new(width, height, &bytes).unwrap();
        let source = TileMap::new(width, height, &bytes).unwrap();
        let mut copy = TileMap::new(width, height, vec![0; bytes.len()]).unwrap();
        for (x, y) in (0..6).flat_map(|x| (0..4).map(move |y| (x, y))) {
            let tile = source.tile(x, y);
            for (column, row) in (0..256).map(|at| (at % 16, at / 16)) {
                let solid = mask.is_solid(16 * i32::from(x) + column, 16 * i32::from(y) + row);
                prop_assert_eq!(tile.rows[row as usize] >> column & 1 != 0, solid);
            }
            copy.apply([tile]);
        }
        for (x, y) in (-1..72).flat_map(|x| (-1..42).map(move |y| (x, y))) {
            prop_assert_eq!(copy.is_solid(x, y), mask.is_solid(x, y));
        }
    }
}

#[test]
fn a_client_that_joins_late_gets_everything() {
    let mut session = level(1000, 600, LOSSY, 1);
    session.settle(8);
    assert!(session.sent.iter().filter(|sent| sent.len > 1100).count() > 10);
    let quiet = session.sent.len();
    session.run(60);
    assert!(session.sent[quiet..].iter().all(|sent| sent.len < 24));
}

#[test]
fn a_minute_of_silence_in_either_direction_loses_nothing() {
    for (down, up) in [(DEAD, DEAD), (DEAD, LOSSY), (LOSSY, DEAD)] {
        let (mut session, random) = (level(1000, 600, LOSSY, 2), &mut Random::new(3));
        session.run(60);
        session.set(down, up);
        for _ in 0..600 {
            scribble(&mut session.storage.world(), random, 1);
            session.run(6);
        }
        assert!(!session.agrees());
        session.set(LOSSY, LOSSY);
        session.settle(10);
    }
}

#[test]
fn terrain_that_changes_back_is_sent_again_though_no_acknowledgement_came() {
    let mut session = Session::new(blank(64, 64), Conditions::CLEAN, 0);
    session.set(Conditions::CLEAN, DEAD);
    session.storage.world().fill(disc(20, 20, 3)).unwrap();
    session.run(6);
    assert!(session.terrain.is_solid(20, 20));
    session.storage.world().carve(disc(20, 20, 3)).unwrap();
    session.set(DEAD, DEAD);
    session.run(6);
    session.set(Conditions::CLEAN, Conditions::CLEAN);
    session.settle(1);
    assert!(!session.terrain.is_solid(20, 20));
}

#[test]
fn a_client_that_acknowledges_few_frames_is_not_sent_the_same_for_ever() {
    for (frames, latency_ms) in (1..=16).flat_map(|frames| [0, 130, 900].map(|ms| (frames, ms))) {
        for side in [16, 200] {
            let mut session = level(side, side, Conditions::CLEAN.with_latency(latency_ms, 0), 7);
            session.steer_every = 6 * frames;
            session.run(15);
            session.storage.world().fill(disc(8, 8, 30)).unwrap();
            session.settle(60);
        }
    }
}

#[test]
fn the_acknowledgement_of_an_older_tile_does_not_stand_for_a_newer() {
    let mut session = Session::new(blank(64, 64), DEAD, 0);
    let slow = Conditions::CLEAN.with_latency(300, 0);
    session.set(Conditions::CLEAN, slow);
    session.storage.world().fill(disc(20, 20, 3)).unwrap();
    session.run(6);
    session.set(DEAD, slow);
    session.storage.world().carve(disc(20, 20, 1)).unwrap();
    session.run(60);
    assert_eq!((session.server.acknowledged(), session.server.pending_tiles()), (1, 1));
}

#[test]
fn only_tiles_that_differ_travel() {
    let mut session = level(640, 480, Conditions::CLEAN, 4);
    session.storage.world().fill(disc(40, 40, 30)).unwrap();
    let world = session.storage.world();
    let state = saved(&world);
    session.server.assume_terrain(world.terrain()).unwrap();
    session.terrain = TileMap::new(640, 480, world.terrain().bytes().to_vec()).unwrap();
    session.settle(1);
    assert_eq!(session.tiles_received, 0);
    session.storage.world().carve(disc(40, 40, 3)).unwrap();
    session.settle(1);
    session.storage.world().restore(&state).unwrap();
    session.settle(1);
    assert_eq!(session.tiles_received, 2);
}

#[test]
fn the_largest_world_sends_what_is_near_first() {
    let mut storage = blank(16_384, 16_384);
    let roof = Region::Rect { origin: v(0, 0), size: v(16_384, 64) };
    storage.world().fill(roof).unwrap();
    storage.world().fill(disc(16_383, 16_383, 9)).unwrap();
    let mut session = Session::new(storage, Conditions::CLEAN, 0);
    session.server.body = Some(session.spawn(v(16_300, 16_300)));
    session.run(1);
    assert!(session.terrain.is_solid(16_383, 16_383) && !session.terrain.is_solid(16_383, 0));
    session.set(LOSSY, LOSSY);
    session.storage.world().carve(disc(9000, 30, 20)).unwrap();
    session.settle(8);
}

#[test]
fn a_busy_place_starves_no_other() {
    let mut session = level(900, 100, Conditions::CLEAN, 5);
    session.server.settings.budget = 120;
    session.server.body = Some(session.spawn(v(5, 5)));
    session.storage.world().fill(disc(890, 90, 4)).unwrap();
    for round in 0..600 {
        let (mut world, area) = (session.storage.world(), disc(100, 60, 40));
        if round % 2 == 0 { world.fill(area) } else { world.carve(area) }.unwrap();
        session.run(6);
    }
    assert!(session.terrain.is_solid(890, 90));
}

#[test]
fn a_world_in_new_storage_is_caught_up_with() {
    let mut session = Session::new(blank(2000, 500), LOSSY, 6);
    session.storage.world().fill(disc(5, 5, 4)).unwrap();
    session.settle(2);
    session.storage = blank(2000, 500);
    session.storage.world().fill(disc(1900, 490, 4)).unwrap();
    session.run(30);
    session.settle(2);
}

#[test]
fn too_little_room_and_another_size_are_errors() {
    let (mut storage, bytes) = (blank(64, 64), &mut [0; 1200]);
    let refused = Connection::new(frames(), [0; 512]).send(&storage.world(), 0, bytes);
    assert!(matches!(refused, Err(FrameError::StorageTooSmall { section: Section::Terrain, .. })));
    assert!(TileMap::new(64, 64, [0; 511]).is_err());

    let mut server = Connection::new(frames(), [0xff; terrain_bytes(64, 64)]);
    assert!(server.send(&storage.world(), 0, bytes).is_ok());
    assert_eq!(server.pending_tiles(), 0);
    let limits = storage.world().limits();
    let smaller = World::create(&mut storage, &Setup::new(32, 32, limits)).unwrap();
    assert_eq!(server.send(&smaller, 1, bytes), Err(FrameError::TerrainSize));
    server.reset();
    assert_eq!(server.send(&smaller, 1, bytes).unwrap().number, 1);
}

#[test]
fn tiles_outside_the_map_are_ignored() {
    let mut map = TileMap::new(20, 3, [0; 12]).unwrap();
    map.apply([(1, 0), (2, 0), (0, 1), (65_535, 65_535)].map(|(x, y)| Tile {
        x,
        y,
        rows: [!0; 16],
    }));
    assert_eq!(map.bytes(), [0, 0, 0xf0].repeat(3));
}
