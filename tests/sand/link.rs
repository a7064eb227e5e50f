//! Kinds over a link that loses frames.

use bitfall::Kind::*;
use bitfall::frame::{KindMap, Receiver, TileMap};
use bitfall::server::{Connection, terrain_bytes_with_kinds};
use bitfall::steer::Outbox;
use bitfall::{Material, Spray, Vec2};
use bitfall_std::HeapFrames;
use bitfall_tests::shorthand::*;

use crate::*;

/// What a client has once all is still and acknowledged, and the server's terrain. Particles compete
/// for the budget throughout.
fn play(
    version: u32,
    budget: usize,
    loss: u32,
) -> (KindMap<Vec<u8>>, TileMap<Vec<u8>>, HeapStorage) {
    let (width, height) = (203, 90);
    let mut storage =
        patchwork(loss.into(), width, height, &[Free, Free, Sand, Water, Solid, Rock]);
    let mut world = storage.world();
    let bead = world.add_material(Material::new()).unwrap();
    world.spray(Spray::new(v(0, 0), bead).with_size(v(200, 90)), 200).unwrap();
    let frames = || HeapFrames::new(16).with_particles(200);
    let mut server = Connection::new(frames(), vec![0; terrain_bytes_with_kinds(width, height)]);
    (server.settings.budget, server.settings.frame_version) = (budget, version);
    let (mut client, mut outbox, mut random) =
        (Receiver::new(frames()), Outbox::new(), Random::new(1));
    let bytes = || vec![0; 3 * Mask::byte_len(width, height)];
    let mut kinds = KindMap::new(width, height, bytes()).unwrap();
    let (mut plain, mut out) = (TileMap::new(width, height, bytes()).unwrap(), [0; 2000]);
    for tick in 0..6000 {
        world.step().unwrap();
        let sent = server.send(&world, tick, &mut out).unwrap();
        assert!(sent.len <= budget);
        if random.below(100) >= loss
            && let Ok(frame) = client.receive(&out[..sent.len])
        {
            let squares: Vec<_> = frame.tiles.clone().filter(|tile| tile.y < 1024).collect();
            assert_eq!(kinds.apply(frame.tiles.clone()), squares.len());
            plain.apply(frame.tiles);
            // A square never arrives in part.
            for tile in squares.iter().filter(|_| version > 1) {
                let [left, top] = [tile.x, tile.y].map(|at| 16 * i32::from(at));
                assert!(
                    (0..256)
                        .map(|at| (left + at % 16, top + at / 16))
                        .all(|(x, y)| kinds.at(x, y) == world.kinds().at(x, y))
                );
            }
        }
        if random.below(100) >= loss {
            server.accept(&outbox.next(Vec2::ZERO, client.ack()).to_bytes()).unwrap();
        }
        if !world.is_flowing() && server.pending_tiles() == 0 {
            return (kinds, plain, storage);
        }
    }
    panic!("{} tiles never arrived", server.pending_tiles());
}

#[test]
fn the_clients_kinds_end_equal_to_the_servers() {
    for (budget, loss) in [(1200, 0), (1200, 40), (200, 20)] {
        let (kinds, plain, mut storage) = play(2, budget, loss);
        let world = storage.world();
        assert!(pixels(&world).all(|(x, y)| kinds.at(x, y) == world.kinds().at(x, y)));
        assert_eq!(
            (kinds.solid().bytes(), plain.bytes()),
            (world.terrain().bytes(), world.terrain().bytes())
        );
    }
}

#[test]
fn a_client_of_the_first_release_sees_sand_as_solid() {
    let (kinds, plain, mut storage) = play(1, 1200, 20);
    let world = storage.world();
    let is_solid = |x, y| matches!(world.kinds().at(x, y), Solid | Rock | Sand);
    assert!(pixels(&world).all(|(x, y)| plain.is_solid(x, y) == is_solid(x, y)));
    assert!(pixels(&world).all(|(x, y)| kinds.at(x, y) == only(Solid, is_solid(x, y))));
}

#[test]
fn a_clients_sand_stands_still_and_its_saved_state_says_so() {
    let mut server = patchwork(1, 40, 40, &[Free, Sand]);
    let mut client = server.clone();
    bitfall::predict::apply_tiles(&mut client.world(), []).unwrap();
    assert_ne!(client.world().digest(), server.world().digest());

    let saved = |storage: &mut HeapStorage| {
        let mut bytes = vec![0; storage.world().saved_len()];
        storage.world().save(&mut bytes).unwrap();
        bytes
    };
    let (still, flowing) = (saved(&mut client), saved(&mut server));
    let start = server.world().terrain().bytes().to_vec();
    let mut world = client.world();
    for (state, moves) in [(flowing, true), (still, false)] {
        world.restore(&state).unwrap();
        run(&mut world, 9);
        assert_eq!(world.terrain().bytes() != start, moves);
    }
}
