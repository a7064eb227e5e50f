//! The server's world and the client's view, side by side.

use std::collections::{HashMap, VecDeque};

use bitfall::frame::{FrameBody, FrameEvent, FrameParticle, KindMap, Sparks, TILE_SIDE, Tile};
use bitfall::rollback::Snapshot;
use bitfall::{Angle, Body, BodyId, Burst, Joint, Kind, Mask, MaterialId, Particle, Region};
use bitfall::{Shape, Vec2, World};
use bitfall_std::picture::{Gif, Picture};
use bitfall_std::{HeapStorage, Style};

use super::session::Seen;
use super::time_ms;
use crate::destination::Destination;
use crate::failure::{Failure, Result};

pub(super) struct Film {
    gif: Gif<Destination>,
    name: String,
    halves: [Picture; 2],
    stage: Stage,
}

impl Film {
    /// Two halves, the whole, and the next whole.
    pub(super) const PICTURES: usize = 4;

    pub(super) fn new(
        file: Destination,
        start: &HeapStorage,
        style: &Style,
        rate_hz: u16,
    ) -> Result<Self> {
        let refuse = |error| Failure::input(format!("--gif: for one more copy, {error}"));
        let (mut stage, name) =
            (Stage::new(start, rate_hz).map_err(refuse)?, file.name().to_owned());
        crate::outputs::check_room(&stage.storage.world(), Self::PICTURES)?;
        let half = Picture::new(stage.storage.world().size(), style);
        let gif = Gif::new(file, half.beside(&half), rate_hz);
        let gif = gif.map_err(|error| Failure::write(&name, &error))?;
        Ok(Self { gif, name, halves: [half.clone(), half], stage })
    }

    /// Call it at every tick.
    pub(super) fn add(&mut self, world: &World<'_>, seen: &Seen<'_>) -> Result<()> {
        self.stage.advance(world, seen);
        let drawn =
            self.gif.add(|picture| *picture = draw(&mut self.halves, world, &mut self.stage));
        drawn.map_err(|error| Failure::write(&self.name, &error))
    }

    pub(super) fn finish(self, world: &World<'_>) -> Result<Destination> {
        let Self { gif, name, mut halves, mut stage } = self;
        let file = gif.finish(|picture| *picture = draw(&mut halves, world, &mut stage));
        file.map_err(|error| Failure::write(name, &error))
    }
}

fn draw([left, right]: &mut [Picture; 2], world: &World<'_>, stage: &mut Stage) -> Picture {
    left.draw(world);
    stage.draw(right);
    left.beside(right)
}

/// The client's own world, in which it makes sparks and poses what it is told of.
///
/// It knows what a game's client ships with: the forces, materials and segments of the scene, the
/// joints, and how each body first looked. All else comes over the link. What the world refuses is not shown.
struct Stage {
    storage: HeapStorage,
    /// The world with nothing posed in it.
    bare: Snapshot<HeapStorage>,
    rate_hz: u16,
    /// By id and generation: a body, and its sprite's bytes.
    looks: HashMap<(u16, u16), (Body, Vec<u8>)>,
    /// With each point on a body relative to that body, at angle 0.
    joints: Vec<Joint>,
    /// Its own sand would not move as the server's does, so kinds are only posed.
    kinds: Option<KindMap<Vec<u8>>>,
    /// What waits for the view to reach its time.
    tiles: VecDeque<(u32, Tile)>,
    sparks: VecDeque<(u32, Sparks)>,
    bodies: Vec<FrameBody>,
    particles: Vec<FrameParticle>,
}

impl Stage {
    fn new(start: &HeapStorage, rate_hz: u16) -> std::result::Result<Self, bitfall::Error> {
        let mut storage = start.try_clone()?;
        let mut world = storage.world();
        let (width, height) = world.size();
        let all =
            Region::Rect { origin: Vec2::ZERO, size: Vec2::from_int(width.into(), height.into()) };
        world.clear_particles(all);
        let _ = world.fill_with(all, Kind::Free);
        let planes = world.has_kinds().then(|| vec![0; 3 * world.terrain().bytes().len()]);
        let kinds = planes.and_then(|bytes| KindMap::new(width, height, bytes).ok());
        (0..world.limits().emitters).for_each(|slot| _ = world.stop_emitter(slot as u16));
        let ids: Vec<_> = world.bodies().map(|(id, _)| id).collect();
        ids.into_iter().for_each(|id| _ = world.despawn_body(id));
        let (bare, looks) = (Snapshot::new(storage.try_clone()?), HashMap::new());
        let (joints, tiles, sparks, bodies, particles) = Default::default();
        Ok(Self { storage, bare, rate_hz, looks, joints, kinds, tiles, sparks, bodies, particles })
    }

    fn advance(&mut self, server: &World<'_>, seen: &Seen<'_>) {
        for (id, body) in server.bodies() {
            let sprite = || server.sprite(id).ok().flatten().unwrap_or_default().bytes().to_vec();
            self.looks.entry((id.index, id.generation)).or_insert_with(|| (body, sprite()));
        }
        let relative = |body: Body, point: Vec2| (point - body.position).rotated(-turn(&body));
        let joints = server.joints().map(|(_, state)| carried(state.joint, server, relative));
        self.joints = joints.flatten().collect();
        self.tiles.extend(&seen.tiles);
        let Some(view) = &seen.view else { return };
        view.bodies.clone_into(&mut self.bodies);
        view.particles.clone_into(&mut self.particles);
        let timed = |event: &FrameEvent| {
            Some((time_ms(event.tick, self.rate_hz) as u32, Sparks::from_event(event)?))
        };
        self.sparks.extend(view.events.iter().filter_map(timed));

        let mut world = self.storage.world();
        let reached = |time_ms: u32| view.time_ms.wrapping_sub(time_ms).cast_signed() >= 0;
        let due = std::iter::from_fn(|| Some(self.tiles.pop_front_if(|tile| reached(tile.0))?.1));
        let due = due.inspect(|tile| lay(&mut world, tile));
        match &mut self.kinds {
            Some(kinds) => kinds.apply(due),
            None => due.count(),
        };
        while let Some((_, sparks)) = self.sparks.pop_front_if(|sparks| reached(sparks.0)) {
            let burst = Burst::new(sparks.center).with_tag(sparks.tag);
            let _ = world.burst(burst.with_sparks(
                sparks.count,
                sparks.speed,
                MaterialId(sparks.material),
            ));
        }
        let _ = world.step();
    }

    fn draw(&mut self, picture: &mut Picture) {
        let mut world = self.storage.world();
        self.bare.take(&world).expect("a clone has room");
        self.kinds.iter().for_each(|kinds| pose(&mut world, kinds));
        let mut posed = HashMap::new();
        for shown in &self.bodies {
            let Some((look, sprite)) = self.looks.get(&(shown.id, shown.generation)) else {
                continue;
            };
            let mut body = look.with_angle(shown.angle);
            body.position = shown.position;
            let mask = match body.shape {
                Shape::Sprite { width, height } => Mask::new(width, height, sprite),
                _ => None,
            };
            let spawned = match mask {
                Some(mask) => world.spawn_sprite(body, mask),
                None => world.spawn_body(body),
            };
            posed.insert(BodyId { index: shown.id, generation: shown.generation }, spawned);
        }
        let own = |id| posed.get(&id)?.ok();
        for joint in &self.joints {
            let (Some(a), b @ (None | Some(Some(_)))) = (own(joint.a), joint.b.map(own)) else {
                continue;
            };
            let placed = |body: Body, point: Vec2| body.position + point.rotated(turn(&body));
            let rod = carried(Joint::rod(a, joint.from, b.flatten(), joint.to), &world, placed);
            let _ = rod.map(|rod| world.add_joint(rod));
        }
        for shown in &self.particles {
            let particle = Particle::new(shown.position, Vec2::ZERO, MaterialId(0));
            let _ = world.spawn(particle.with_tag(shown.tag));
        }
        picture.draw(&world);
        self.bare.restore(&mut world).expect("it was just taken");
    }
}

/// The angle of its shape.
fn turn(body: &Body) -> Angle {
    if body.rotates { body.angle } else { Angle::ZERO }
}

/// With `convert` applied to each of its points that is on a body.
fn carried(mut joint: Joint, world: &World<'_>, convert: fn(Body, Vec2) -> Vec2) -> Option<Joint> {
    joint.from = convert(world.body(joint.a).ok()?, joint.from);
    if let Some(b) = joint.b {
        joint.to = convert(world.body(b).ok()?, joint.to);
    }
    Some(joint)
}

/// Paints all of a client's kinds, a run of pixels at a time.
fn pose(world: &mut World<'_>, kinds: &KindMap<Vec<u8>>) {
    let (width, height) = world.size();
    for y in 0..height.into() {
        let (row, mut x): (Vec<_>, _) = ((0..width.into()).map(|x| kinds.at(x, y)).collect(), 0);
        for run in row.chunk_by(|a, b| a == b) {
            let _ = world.fill_with(strip(x, y, run.len()), run[0]);
            x += run.len() as i32;
        }
    }
}

fn strip(x: i32, y: i32, width: usize) -> Region {
    Region::Rect { origin: Vec2::from_int(x, y), size: Vec2::from_int(width as i32, 1) }
}

/// Paints the solid pixels of a tile likewise.
fn lay(world: &mut World<'_>, tile: &Tile) {
    let [left, top] = [tile.x, tile.y].map(|at| i32::from(at) * TILE_SIDE as i32);
    for (y, row) in (top..).zip(tile.rows) {
        let (pixels, mut x) =
            (std::array::from_fn::<_, TILE_SIDE, _>(|bit| row >> bit & 1 != 0), left);
        for run in pixels.chunk_by(|a, b| a == b) {
            let area = strip(x, y, run.len());
            let _ = if run[0] { world.fill(area) } else { world.carve(area) };
            x += run.len() as i32;
        }
    }
}
