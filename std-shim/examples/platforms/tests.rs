//! What the game must do.

use bitfall::Surface;
use bitfall_std::HeapStorage;

use crate::game::{FLOOR, Game, Input, SETUP};
use crate::{TICKS, player};

/// Plays the script with its buttons changed by `press`. Returns whether it won.
fn play(press: fn(Input) -> Input, mut watch: impl FnMut(&Game<'_>)) -> bool {
    let mut storage = HeapStorage::new(&SETUP).unwrap();
    let mut game = Game::new(&mut storage).unwrap();
    while !game.is_won && game.world.tick() < TICKS {
        game.tick(press(player::choose(&game).unwrap())).unwrap();
        watch(&game);
    }
    game.is_won
}

#[test]
fn the_script_wins_by_way_of_all_that_the_level_has() {
    let (mut way, mut crates) = (Vec::new(), Vec::new());
    let watch = |game: &Game<'_>| {
        let place = match game.world.walker(game.hero).unwrap().ground().map(|it| it.surface) {
            None => "air",
            Some(Surface::Body(id)) if id == game.lift => "lift",
            Some(Surface::Body(_)) => "crate",
            Some(Surface::Segment(_)) => "ledge",
            Some(_) => "ground",
        };
        way.extend(Some(place).filter(|place| way.last() != Some(place)));
        crates = game.world.bodies().skip(3).map(|it| it.1.position.y.floor()).collect();
    };
    assert!(play(|input| input, watch));
    // It never leaves the ground on the hills, and the crates end in the ditch.
    let wanted = "ground crate ground lift ground air ground ledge air ground";
    assert_eq!((way.join(" ").as_str(), crates), (wanted, vec![FLOOR + 4; 2]));
}

#[test]
fn it_cannot_be_won_without_jumping_dropping_or_digging() {
    assert!(!play(|input| Input { jump: input.down, ..input }, |_| {}));
    assert!(!play(|input| Input { down: false, ..input }, |_| {}));
    assert!(!play(|input| Input { dig: false, ..input }, |_| {}));
}
