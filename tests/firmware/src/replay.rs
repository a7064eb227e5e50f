//! What the programs that replay share.

use bitfall::record::{Player, ReplayError};
use bitfall::{Storage, World};

use crate::{host, println};

/// Plays the host's recording as it is streamed in, and prints the digest that it computed.
pub fn play(storage: &mut impl Storage) -> i32 {
    #[cfg(feature = "simd")]
    let storage = &mut crate::scratch::WithScratch::new(storage);
    let mut world = World::open(storage);
    let played = Player::start(host::input(), &mut world).and_then(|mut player| {
        while player.advance(&mut world)? {}
        Ok(())
    });
    match played {
        Ok(()) => println!("{:016x}", world.digest()),
        Err(error) => println!("{error}"),
    }
    match played {
        Ok(()) => 0,
        Err(ReplayError::Mismatch { .. }) => 1,
        Err(_) => 2,
    }
}
