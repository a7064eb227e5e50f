//! Two ships that shell the ground, driven by GGRS. Its sync test rolls back on every tick and
//! compares digests. A peer-to-peer session makes the same requests, so `handle` serves it too.

use std::error::Error;

use bitfall::steer::{self, DEAD_ZONE, Input, Keys};
use bitfall::{
    Body, BodyId, Debris, Explosion, Gravity, Limits, Material, Region, Scalar, Setup, Shape,
    Terrain, Vec2, World,
};
use bitfall_std::HeapStorage;
use ggrs::{GgrsRequest, PredictRepeatLast, SessionBuilder};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The bits of the held keys, and the trigger.
type Pad = (u8, bool);

struct Game {
    storage: HeapStorage,
    ships: [BodyId; 2],
}

impl ggrs::Config for Game {
    type Input = Pad;
    type InputPredictor = PredictRepeatLast;
    /// A saved world.
    type State = Vec<u8>;
    type Address = std::net::SocketAddr;
}

impl Game {
    fn new() -> Result<Self> {
        let setup = Setup::new(128, 64, Limits::new().with_particles(500).with_bodies(2));
        let mut storage = HeapStorage::new(&setup.with_terrain(Terrain::Blank))?;
        let mut world = storage.world();
        world
            .fill(Region::Rect { origin: Vec2::from_int(0, 30), size: Vec2::from_int(128, 34) })?;
        world.add_force(Gravity::DEFAULT)?;
        let steel = world.add_material(Material::new().with_life(30, 10))?;
        let ship = |x| Body::new(Shape::Disc(Scalar::from_int(3)), Vec2::from_int(x, 20), steel);
        let ships = [world.spawn_body(ship(50))?, world.spawn_body(ship(70))?];
        Ok(Self { storage, ships })
    }

    fn advance(&mut self, pads: impl Iterator<Item = Pad>) -> Result<()> {
        let mut world = self.storage.world();
        for (id, (keys, fire)) in self.ships.into_iter().zip(pads) {
            world.steer(id, steer::vector(Input::Keys(Keys::from_bits(keys)), DEAD_ZONE))?;
            if fire {
                let ship = world.body(id)?;
                let debris = Debris::new(ship.material, Scalar::from_int(3));
                world.explode(
                    Explosion::new(ship.position, Scalar::from_int(7)).with_debris(debris),
                )?;
            }
        }
        world.step()?;
        Ok(())
    }

    fn handle(&mut self, request: GgrsRequest<Self>) -> Result<()> {
        let mut world = self.storage.world();
        match request {
            GgrsRequest::SaveGameState { cell, frame } => {
                let mut saved = vec![0; world.saved_len()];
                world.save(&mut saved)?;
                cell.save(frame, Some(saved), Some(world.digest().into()));
            }
            GgrsRequest::LoadGameState { cell, .. } => {
                world.restore(&cell.load().ok_or("no state was saved")?)?;
            }
            GgrsRequest::AdvanceFrame { inputs } => {
                self.advance(inputs.into_iter().map(|(pad, _)| pad))?;
            }
        }
        Ok(())
    }
}

const TICKS: u32 = 300;

/// Stands in for a player.
fn pad(player: u32, tick: u32) -> Pad {
    (1 << ((tick / 20 + player * 3) % 4), tick % 37 == player * 11)
}

/// Plays under the sync test, calls `after` after each request, and returns the last digest.
fn sync_test(mut after: impl FnMut(&mut World<'_>)) -> Result<u64> {
    let mut session =
        SessionBuilder::<Game>::new().with_check_distance(7).start_synctest_session()?;
    let mut game = Game::new()?;
    for tick in 0..TICKS {
        session.add_local_input(0, pad(0, tick))?;
        session.add_local_input(1, pad(1, tick))?;
        for request in session.advance_frame()? {
            game.handle(request)?;
            after(&mut game.storage.world());
        }
    }
    Ok(game.storage.world().digest())
}

fn main() -> Result<()> {
    println!("digest {:016x}", sync_test(|_| ())?);
    Ok(())
}

#[test]
fn the_sync_test_passes_and_ends_as_a_plain_run_does() -> Result<()> {
    let mut game = Game::new()?;
    for tick in 0..TICKS {
        game.advance([pad(0, tick), pad(1, tick)].into_iter())?;
    }
    let mut most_debris = 0;
    let digest = sync_test(|world| most_debris = world.particles().len().max(most_debris))?;
    assert_eq!(digest, game.storage.world().digest());
    assert!(most_debris > 20, "only {most_debris} pieces flew");
    Ok(())
}

#[test]
fn the_sync_test_catches_state_outside_the_world() {
    let mut calls = 0;
    let outcome = sync_test(|world| {
        calls += 1;
        let pull = Gravity::new(Vec2::from_raw(calls, 0), Scalar::ONE);
        world.set_force(0, pull).unwrap();
    });
    let error = outcome.unwrap_err();
    assert!(matches!(error.downcast_ref(), Some(ggrs::GgrsError::MismatchedChecksum { .. })));
}
