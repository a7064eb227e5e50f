//! How many particles a scene's explosions and shattered bodies can leave.

use bitfall::{
    Command, Debris, Explosion, Limits, Material, MaterialId, Outcome, Scalar, Setup, Shape,
};

use super::bodies::{Actor, Order};
use super::{Action, Scene};
use crate::HeapStorage;

/// The debris of one action.
pub(super) struct Pieces {
    pub(super) tick: u32,
    pub(super) material: MaterialId,
    /// Exact.
    pub(super) of_terrain: u64,
    /// At most.
    pub(super) of_bodies: u64,
}

/// The debris of each action that has any, and the most that bodies give in all.
pub(super) fn of(scene: &Scene) -> (Vec<Pieces>, u64) {
    let fragile = |actor: &&Actor| actor.sprite.is_some() && actor.body.destructible;
    let sprites: Vec<_> = scene.actors.iter().filter(fragile).map(pixels).collect();
    let (in_sprites, mut in_others) = (sprites.iter().sum::<u64>(), 0);
    let (mut list, mut rehearsal) = (Vec::new(), rehearsal(scene));
    for cue in &scene.cues {
        let of_terrain = rehearsal.as_mut().map_or(0, |storage| rehearse(storage, cue.action));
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
    }
    (list, in_sprites + in_others)
}

/// A world with the terrain alone and no room for particles, if any explosion has debris.
fn rehearsal(scene: &Scene) -> Option<HeapStorage> {
    scene.commands().find(|c| matches!(c, Command::Explode(Explosion { debris: Some(_), .. })))?;
    let setup = Setup::new(scene.size.0, scene.size.1, Limits::NONE.with_materials(1));
    let mut storage = HeapStorage::new(&setup.with_terrain(scene.terrain())).ok()?;
    storage.world().add_material(Material::new()).ok()?;
    Some(storage)
}

/// Only events change terrain, so what this world drops is what the real one will carve.
fn rehearse(storage: &mut HeapStorage, action: Action) -> u64 {
    let command = match action {
        Action::World(command @ (Command::Carve(_) | Command::Fill(_))) => command,
        Action::World(Command::Explode(explosion)) => {
            Command::Explode(explosion.with_debris(Debris::new(MaterialId(0), Scalar::ZERO)))
        }
        _ => return 0,
    };
    if let Ok(Outcome::Dropped(count)) = storage.world().apply(command) { count.into() } else { 0 }
}

/// The most pixels that a body has.
fn pixels(actor: &Actor) -> u64 {
    let round = |side: Scalar| (side.to_f64().round() as u64).max(1);
    let size = actor.body.shape.size();
    let around = round(size.x) * round(size.y);
    match (&actor.sprite, actor.body.shape) {
        (Some(sprite), _) => sprite.pixels.into(),
        (_, Shape::Disc(radius)) => around.min(in_disc(radius)),
        _ => around,
    }
}

/// The most pixel centres in a disc: their pixels lie within half a diagonal of it.
fn in_disc(radius: Scalar) -> u64 {
    let reach = radius.to_f64() + 0.71;
    (std::f64::consts::PI * reach * reach) as u64
}
