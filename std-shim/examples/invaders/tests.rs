//! What the game must do.

use bitfall::{Body, BodyId, Cause, Event, MaterialId, Scalar, Spray, Surface, Vec2};
use bitfall_std::HeapStorage;

use crate::game::{BULLET, GROUND, Game, INVADER, Input, LASER, SETUP};
use crate::{art, player};

fn storage() -> HeapStorage {
    HeapStorage::new(&SETUP).unwrap()
}

/// Plays with no input until a body is gone.
fn outlive(game: &mut Game<'_>, id: BodyId) {
    while game.world.body(id).is_ok() {
        assert!(game.world.tick() < 2000, "it is still there");
        game.tick(Input::default()).unwrap();
    }
}

fn pieces(game: &Game<'_>, material: MaterialId) -> u32 {
    game.world.particles().filter(|piece| piece.material == material).count() as u32
}

fn pixels(game: &Game<'_>, id: BodyId) -> u32 {
    game.world.sprite(id).unwrap().unwrap().bytes().iter().map(|byte| byte.count_ones()).sum()
}

/// The particles inside a solid pixel of an invader, read from its mask.
fn trapped(game: &Game<'_>) -> usize {
    let inside = |(id, body): (BodyId, Body)| {
        let mask = game.world.sprite(id).unwrap().unwrap();
        let corner = body.position - body.shape.size() / Scalar::from_int(2);
        let places = game.world.particles().map(|piece| piece.position - corner);
        places.filter(|at| mask.is_solid(at.x.floor(), at.y.floor())).count()
    };
    game.all(INVADER).map(inside).sum()
}

#[test]
fn shots_break_pieces_out_of_shields() {
    for (kind, y) in [(BULLET, 140), (LASER, 60)] {
        let mut storage = storage();
        let mut game = Game::new(&mut storage).unwrap();
        let shield = game.add_shield(Vec2::from_int(100, 100)).unwrap();
        let whole = pixels(&game, shield);
        let shot = game.shoot(Vec2::from_int(100, y), kind).unwrap();
        outlive(&mut game, shot);
        let lost = whole - pixels(&game, shield);
        assert!((8..30).contains(&lost), "{lost}");
        assert_eq!(pieces(&game, art::BRICK), lost);
    }
}

#[test]
fn a_laser_that_meets_a_bullet_explodes_both() {
    // They close at 6 px a tick, so these gaps try every phase of the meeting.
    for y in 40..46 {
        let mut storage = storage();
        let mut game = Game::new(&mut storage).unwrap();
        let laser = game.shoot(Vec2::from_int(100, y), LASER).unwrap();
        let bullet = game.shoot(Vec2::from_int(100, 130), BULLET).unwrap();
        let laser_pixels = pixels(&game, laser);
        outlive(&mut game, laser);
        assert!(game.world.body(bullet).is_err());
        assert_eq!(game.world.tick(), ((130 - 2) - (y + 3)) as u32 / 6 + 1);
        assert_eq!(pieces(&game, art::PLASMA), laser_pixels);
        assert!(pieces(&game, art::FIRE) > 0);
    }
}

#[test]
fn the_tank_explodes_when_an_invader_reaches_the_ground() {
    let mut storage = storage();
    let mut game = Game::new(&mut storage).unwrap();
    let invader = game.add_invader(Vec2::from_int(150, GROUND - 10), 0).unwrap();
    let (tank, tank_pixels) = (game.tank, pixels(&game, game.tank));
    outlive(&mut game, tank);
    let feet = game.world.body(invader).unwrap().position + Vec2::from_f64(0.0, 4.5);
    assert!(feet.x.floor() > 180 && feet.y.floor() == GROUND, "{feet:?}");
    assert_eq!(pieces(&game, art::STEEL), tank_pixels);
}

#[test]
fn no_debris_stays_trapped_in_a_marching_invader() {
    let mut storage = storage();
    let mut game = Game::new(&mut storage).unwrap();
    game.deploy(1).unwrap();
    game.dice = None;
    let mut struck = 0;
    for _ in 0..400 {
        let (_, leader) = game.all(INVADER).next().unwrap();
        let wave = Spray::new(leader.position - Vec2::from_int(8, 12), art::SOIL);
        game.world.spray(wave.with_size(Vec2::from_int(120, 48)), 8).unwrap();
        game.tick(Input::default()).unwrap();
        assert_eq!(trapped(&game), 0, "at tick {}", game.world.tick());
        for event in game.world.events() {
            match event {
                Event::Hit(hit) if matches!(hit.surface, Surface::Body(_)) => struck += 1,
                Event::Death(death) => assert_ne!(death.cause, Cause::Buried),
                _ => {}
            }
        }
    }
    assert!(struck > 1000, "{struck}");
}

#[test]
fn the_script_wins_most_games() {
    let wins = |&seed: &u64| {
        let mut storage = storage();
        let mut game = Game::new(&mut storage).unwrap();
        game.deploy(seed).unwrap();
        while !game.is_over() {
            assert!(game.world.tick() < 5000, "game {seed} does not end");
            let before = trapped(&game);
            game.tick(player::choose(&game)).unwrap();
            // A piece may be born inside an invader, but the next step frees it.
            assert!(before == 0 || trapped(&game) == 0, "game {seed}, tick {}", game.world.tick());
        }
        game.all(INVADER).count() == 0
    };
    let won: Vec<_> = (1..=3).filter(wins).collect();
    assert!(won.len() >= 2, "{won:?}");
}
