//! A script that plays the level.

use bitfall::{Error, Surface};

use crate::game::{CLIFF, FLOOR, Game, Input};

pub(crate) fn choose(game: &Game<'_>) -> Result<Input, Error> {
    let (hero, walker) = (game.world.body(game.hero)?, game.world.walker(game.hero)?);
    let (x, feet) = (hero.position.x.floor(), hero.position.y.floor() + 5);
    let lift = game.world.body(game.lift)?;
    let is_lift_waiting = lift.position.y.floor() > FLOOR && lift.velocity.y.raw() == 0;
    let (right, ground) =
        (Input { way: 1, ..Input::default() }, walker.ground().map(|it| it.surface));
    Ok(match x {
        164..168 if !is_lift_waiting => Input::default(),
        180..190 if feet > CLIFF => Input::default(),
        // Up against the hurdle, for as long as it rises.
        200..216 => Input { jump: walker.at_wall || hero.velocity.y.raw() < 0, ..right },
        242.. if matches!(ground, Some(Surface::Segment(_))) => {
            Input { jump: true, down: true, ..Input::default() }
        }
        242..290 => Input { dig: ground.is_some() && walker.at_wall, ..right },
        _ => right,
    })
}
