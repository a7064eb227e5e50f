//! A whole game with no screen: a script plays it, and the result is a GIF.
//!
//! ```sh
//! cargo run --example invaders -- invaders.gif
//! ```

mod art;
mod game;
mod player;
#[cfg(test)]
mod tests;

use std::fs::File;
use std::io::{BufWriter, Write};

use bitfall_std::HeapStorage;
use bitfall_std::picture::{Gif, Picture};

use game::{Game, INVADER, SETUP};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).unwrap_or("invaders.gif".into());
    let file = File::create(&path).map_err(|error| format!("{}: {error}", path.display()))?;
    let mut storage = HeapStorage::new(&SETUP)?;
    let mut game = Game::new(&mut storage)?;
    game.deploy(1)?;

    let picture = Picture::new(game.world.size(), &art::style());
    let mut gif = Gif::new(BufWriter::new(file), picture, 60)?;
    while !game.is_over() || game.world.particles().len() > 0 {
        gif.add(|picture| picture.draw(&game.world))?;
        game.tick(player::choose(&game))?;
    }
    gif.finish(|picture| picture.draw(&game.world))?.flush()?;

    let result = if game.all(INVADER).count() == 0 { "won" } else { "lost" };
    let (tick, digest) = (game.world.tick(), game.world.digest());
    println!("{}: {result} after {tick} ticks, digest {digest:016x}", path.display());
    Ok(())
}
