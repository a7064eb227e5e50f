//! A platform game with no screen: a script plays it, and the result is a GIF.
//!
//! ```sh
//! cargo run --example platforms -- platforms.gif
//! ```

mod game;
mod player;
#[cfg(test)]
mod tests;

use std::fs::File;
use std::io::{BufWriter, Write};

use bitfall_std::picture::{Gif, Picture};
use bitfall_std::{HeapStorage, Style};

use game::{Game, SETUP};

/// The time that the player has.
const TICKS: u32 = 1500;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let path = std::env::args_os().nth(1).unwrap_or("platforms.gif".into());
    let file = File::create(&path).map_err(|error| format!("{}: {error}", path.display()))?;
    let mut storage = HeapStorage::new(&SETUP)?;
    let mut game = Game::new(&mut storage)?;

    let mut gif =
        Gif::new(BufWriter::new(file), Picture::new(game.world.size(), &Style::default()), 60)?;
    while !game.is_won && game.world.tick() < TICKS {
        gif.add(|picture| picture.draw(&game.world))?;
        game.tick(player::choose(&game)?)?;
    }
    gif.finish(|picture| picture.draw(&game.world))?.flush()?;

    let result = if game.is_won { "won" } else { "lost" };
    println!("{}: {result} after {} ticks", path.display(), game.world.tick());
    Ok(())
}
