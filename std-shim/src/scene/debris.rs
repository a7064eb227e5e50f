//! How many particles a scene's explosions and shattered bodies can leave.

use bitfall::{Command, Debris, Error, Explosion, Limits, Mask, MaterialId, Region, Scalar};
use bitfall::{Setup, Shape, Vec2};

use super::bodies::{Actor, Order};
use super::{Action, Scene};
use crate::HeapStorage;

/// The debris of one action.
pub(super) struct Pieces {
    pub(super) tick: u32,
    pub(super) material: MaterialId,
    /// Exact, unless sand may move.
    pub(super) of_terrain: u64,
    /// At most.
    pub(super) of_bodies: u64,
}

/// The debris of each action that has any, and the most that bodies give in all. It stops
/// at the first action that alone gives more than a world holds.
pub(super) fn of(scene: &Scene) -> Result<(Vec<Pieces>, u64), Error> {
    let fragile = |actor: &&Actor| actor.sprite.is_some() && actor.body.destructible;
    let sprites: Vec<_> = scene.actors.iter().filter(fragile).map(pixels).collect();
    let (in_sprites, mut in_others) = (sprites.iter().sum::<u64>(), 0);
    let (mut list, mut rehearsal) = (Vec::new(), rehearsal(scene)?);
    let area = u64::from(scene.size.0) * u64::from(scene.size.1);
    for cue in &scene.cues {
        let of_terrain = match (&mut rehearsal, cue.action) {
            (Some(storage), action) => rehearse(storage, action),
            (None, Action::World(Command::Explode(blast))) => in_disc(blast.radius).min(area),
            (None, _) => 0,
        };
        let (Debris { material, .. }, of_bodies) = match cue.action {
            Action::World(Command::Explode(Explosion { debris: Some(debris), radius, .. })) => {
                (debris, in_sprites.min(in_disc(radius) * sprites.len() as u64))
            }
            Action::Body(number, Order::Shatter(debris)) => {
                let actor = &scene.actors[number];
                in_others += if fragile(&actor) { 0 } else { pixels(actor) };
                (debris, pixels(actor))
            }
            _ => continue,
        };
        list.push(Pieces { tick: cue.tick, material, of_terrain, of_bodies });
        if of_terrain > u64::from(Limits::MAX.particles) {
            break;
        }
    }
    Ok((list, in_sprites + in_others))
}

/// A world with the terrain alone and no room for particles, if any explosion has debris and
/// only events change the terrain.
fn rehearsal(scene: &Scene) -> Result<Option<HeapStorage>, Error> {
    if scene.has_kinds()
        || !scene
            .commands()
            .any(|c| matches!(c, Command::Explode(Explosion { debris: Some(_), .. })))
    {
        return Ok(None);
    }
    let setup = Setup::new(scene.size.0, scene.size.1, Limits::NONE);
    HeapStorage::new(&setup.with_terrain(scene.terrain())).map(Some)
}

/// What this world loses is what the real one will carve.
fn rehearse(storage: &mut HeapStorage, action: Action) -> u64 {
    let mut world = storage.world();
    match action {
        Action::World(
            command @ (Command::Carve(_)
            | Command::Fill(_)
            | Command::FillWith(..)
            | Command::Stamp(_)),
        ) => _ = world.apply(command),
        Action::World(Command::Explode(Explosion { center, radius, .. })) => {
            let before = solid_around(world.terrain(), center, radius);
            _ = world.carve(Region::Disc { center, radius });
            return before - solid_around(world.terrain(), center, radius);
        }
        _ => {}
    }
    0
}

/// The solid pixels in some whole bytes that hold a disc.
fn solid_around(mask: Mask<'_>, center: Vec2, radius: Scalar) -> u64 {
    let span = |at: Scalar| {
        let (at, reach) = (at.floor(), radius.floor() + 2);
        [at - reach, at + reach].map(|end| end.max(0) as usize)
    };
    let ([left, right], [top, bottom]) = (span(center.x), span(center.y));
    let rows = mask.bytes().chunks(usize::from(mask.width().div_ceil(8)).max(1));
    let bytes = rows
        .take(bottom)
        .skip(top)
        .map(|row| &row[(left / 8).min(row.len())..right.div_ceil(8).min(row.len())]);
    bytes.map(|row| u64::from(row.iter().map(|byte| byte.count_ones()).sum::<u32>())).sum()
}

/// The most pixels that a body has.
fn pixels(actor: &Actor) -> u64 {
    let round = |side: Scalar| (side.to_f64().round() as u64).max(1);
    let size = actor.body.shape.size();
    let around = round(size.x) * round(size.y);
    match (&actor.sprite, actor.body.shape) {
        (Some(sprite), _) => sprite.pixels.into(),
        (_, Shape::Disc(radius)) => around.min(in_disc(radius)),
        // The pixels lie within half a diagonal of it, at any angle.
        _ if actor.body.rotates => (round(size.x) + 2) * (round(size.y) + 2),
        _ => around,
    }
}

/// The most pixel centres in a disc: their pixels lie within half a diagonal of it.
fn in_disc(radius: Scalar) -> u64 {
    let reach = radius.to_f64() + 0.71;
    (std::f64::consts::PI * reach * reach) as u64
}
