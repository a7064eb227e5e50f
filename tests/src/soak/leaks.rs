//! What no step may do: leave a thing in a solid, take it through one, or lose it.
//!
//! All geometry here is the tests' own: flood fill, counted crossings, and distances in floats.

use std::collections::BTreeMap;

use bitfall::{
    Body, BodyId, Cause, Dropped, Edge, Edges, Effect, Event, FREE_REACH, Segment, Vec2, World,
    draw,
};

use super::Tally;
use crate::drawing::Drawing;
use crate::model::{self, Piece, gap};
use crate::shorthand::v;

/// The tag of what emitters add, which appears in the middle of a step and so is not counted.
pub(super) const EMITTED: u8 = 255;

/// The overlap that counts as touching, and half a raw unit for each of two odd sizes.
const TOUCHING: f64 = -1.0 / 256.0 - 1.0 / 65_536.0;

/// How far bodies that were apart may sink into each other in a tick, where their contact lasts.
const GIVE: f64 = -1.0;

/// A body with no more overlap than this is surely clear to the solver too.
const CLEAR: f64 = -1.0 / 512.0;

/// A room of the terrain, and whether the place is inside the polygon.
type Room = (u16, bool);

/// How many particles each room holds. Under `None` are those in a solid, which may go anywhere.
type Census = BTreeMap<Option<Room>, u32>;

/// Remembers where the things of a world are, and judges where a step leaves them.
pub struct Watch {
    terrain: Drawing,
    rooms: Box<dyn Fn(i32, i32) -> Option<u16>>,
    /// The sides of the one polygon that the world may have.
    fence: Vec<Segment>,
    census: Census,
    bodies: Vec<Seen>,
    /// Whether no body overlapped anything, or was being driven into others.
    apart: bool,
}

/// A body before the step.
struct Seen {
    id: BodyId,
    /// Where it is, if the scenery stops it and it is clear of that.
    room: Option<Room>,
}

impl Watch {
    /// Looks at a world.
    pub fn new(world: &World<'_>) -> Self {
        let terrain = Drawing::from(world.terrain());
        let (rooms, census) = (Box::new(terrain.rooms()), Census::new());
        let mut watch =
            Self { terrain, rooms, fence: Vec::new(), census, bodies: Vec::new(), apart: false };
        watch.look_again(world);
        watch
    }

    /// Must follow commands.
    pub fn look_again(&mut self, world: &World<'_>) {
        if self.terrain.mask().bytes() != world.terrain().bytes() {
            self.terrain = Drawing::from(world.terrain());
            self.rooms = Box::new(self.terrain.rooms());
        }
        self.fence = world.segments().filter(|side| side.encloses).collect();
        self.census = self.count(world).0;
        self.note_bodies(world, &shapes(world));
    }

    fn note_bodies(&mut self, world: &World<'_>, shapes: &[Shaped]) {
        // A joint may pull one body into another.
        let mut apart = world.limits().joints == 0 && overlap(shapes, CLEAR).is_none();
        let seen = shapes.iter().map(|shape| {
            let Shaped { id, body, pieces, .. } = shape;
            let radius = crate::shorthand::norm(body.shape.size()) / 2.0;
            let around = [Piece { radius, ..Piece::point(body.position.to_f64()) }];
            let pieces = if body.rotates { &around[..] } else { pieces };
            let stopped = body.hits_terrain && !body.kinematic && !body.sensor;
            let clear = stopped && scenery_gap(world, pieces) > CLEAR;
            apart &= (clear || !stopped) && !(body.kinematic && body.velocity != Vec2::ZERO);
            Seen { id: *id, room: self.room_of(shape).filter(|_| clear) }
        });
        self.bodies = seen.collect();
        self.apart = apart;
    }

    /// Must follow each step.
    pub fn judge(
        &mut self,
        world: &World<'_>,
        dropped: Dropped,
        tally: &mut Tally,
    ) -> Result<(), String> {
        let shapes = shapes(world);
        self.census = self.judge_particles(world, dropped, tally)?;
        self.judge_bodies(world, &shapes, tally)?;
        self.note_bodies(world, &shapes);
        // One body a tick, in turn.
        let shape = shapes.get(world.tick() as usize % shapes.len().max(1));
        let Some(shape) = shape.filter(|_| !breeds(world)) else {
            return Ok(());
        };
        let Shaped { body, pieces, bounds, .. } = shape;
        let inside = world.particles().find(|particle| {
            let point = Piece::point(particle.position.to_f64());
            particle.tag != EMITTED && bounds.overlaps(&point) && gap(pieces, &[point]) < -1e-4
        });
        match inside.filter(|_| body.hits_particles && !body.sensor && !body.one_way) {
            Some(particle) => Err(format!("{particle:?} is inside {body:?}")),
            None => Ok(()),
        }
    }

    fn judge_particles(
        &self,
        world: &World<'_>,
        dropped: Dropped,
        tally: &mut Tally,
    ) -> Result<Census, String> {
        let (census, moving) = self.count(world);
        tally.moving_ticks += moving;
        if breeds(world) {
            return Ok(census);
        }
        let before = |room| self.census.get(&room).copied().unwrap_or(0);
        if census.contains_key(&None) {
            let mut counted = world.particles().filter(|particle| particle.tag != EMITTED);
            let stray = counted.find(|particle| self.room(world, particle.position).is_none());
            return Err(format!("{:?} is in a solid or out of the world", stray.unwrap()));
        }
        let gained: u32 = census.iter().map(|(&room, now)| now.saturating_sub(before(room))).sum();
        if gained > before(None) {
            return Err(format!(
                "a particle went through a solid: {:?} to {census:?}",
                self.census
            ));
        }
        let mut dead = 0;
        for event in world.events() {
            let Event::Death(death) = event else { continue };
            if death.cause == Cause::Left && world.edges() == Edges::Wall {
                return Err(format!("{death:?} in a walled world"));
            }
            dead += u32::from(death.tag != EMITTED);
        }
        let [old, new] = [&self.census, &census].map(|census| census.values().sum::<u32>());
        if new + dead > old || (new + dead < old && dropped.events == 0) {
            return Err(format!("of {old} particles {dead} died, and {new} are left"));
        }
        Ok(census)
    }

    fn judge_bodies(
        &self,
        world: &World<'_>,
        shapes: &[Shaped],
        tally: &mut Tally,
    ) -> Result<(), String> {
        let (walled, (width, height)) = (world.edges() == Edges::Wall, world.size());
        let size = [width, height].map(f64::from);
        if walled && shapes.len() != self.bodies.len() {
            return Err("a body left a walled world".into());
        }
        for shape @ Shaped { id, body, pieces, bounds } in shapes {
            let room = |axis: usize| size[axis] / 2.0 - bounds.half[axis];
            let out = |axis: usize| room(axis) - (bounds.center[axis] - size[axis] / 2.0).abs();
            // One that is larger than the world has no place within the walls.
            let span = if body.rotates { crate::shorthand::norm(body.shape.size()) } else { 0.0 };
            let fits = span <= size[0].min(size[1]);
            if walled && fits && (0..2).any(|axis| room(axis) >= 0.0 && out(axis) < TOUCHING) {
                return Err(format!("{id:?} is in a wall: {body:?}"));
            }
            let before = self.bodies.binary_search_by_key(id, |seen| seen.id).unwrap();
            let Some(room) = self.bodies[before].room else { continue };
            tally.clear_ticks += 1;
            let gap = scenery_gap(world, pieces);
            if gap < TOUCHING {
                return Err(format!("{id:?} is {} px into a solid: {body:?}", -gap));
            }
            // In an open world it can go round the outside.
            if walled && self.room_of(shape).is_some_and(|now| now != room) {
                return Err(format!("{id:?} went through a solid: {body:?}"));
            }
        }
        tally.apart_ticks += if self.apart { shapes.len() as u64 } else { 0 };
        match overlap(shapes, GIVE).filter(|_| self.apart) {
            Some([a, b]) => {
                Err(format!("{:?} overlaps {:?}: {:?} {:?}", a.id, b.id, a.body, b.body))
            }
            None => Ok(()),
        }
    }

    /// The particles in each room, and how many of all are moving.
    fn count(&self, world: &World<'_>) -> (Census, u64) {
        let (mut census, mut moving) = (BTreeMap::new(), 0);
        for particle in world.particles() {
            moving += u64::from(!particle.resting);
            if particle.tag != EMITTED {
                *census.entry(self.room(world, particle.position)).or_default() += 1;
            }
        }
        (census, moving)
    }

    /// `None` in a solid pixel, on the polygon, or out of the world.
    fn room(&self, world: &World<'_>, point: Vec2) -> Option<Room> {
        let ((width, height), x, y) = (world.size(), point.x.floor(), point.y.floor());
        let [left, right, top, bottom] =
            world.edges().sides().map(|it| if it == Edge::Free { FREE_REACH } else { 0 });
        let inside = (-left..i32::from(width) + right).contains(&x)
            && (-top..i32::from(height) + bottom).contains(&y);
        match world.edges() {
            Edges::Wall | Edges::Open => self.room_within(point).filter(|_| inside),
            // Round the outside, or across a seam, rooms may be joined.
            _ => (inside && !world.terrain().is_solid(x, y)).then_some((0, false)),
        }
    }

    fn room_within(&self, point: Vec2) -> Option<Room> {
        let bare = self.terrain.mask().bytes().is_empty();
        let room = if bare { 0 } else { (self.rooms)(point.x.floor(), point.y.floor())? };
        let mut enclosed = false;
        for side in &self.fence {
            let [[ax, ay], [bx, by]] = [side.from, side.to]
                .map(|end| [end.x - point.x, end.y - point.y].map(|part| i64::from(part.raw())));
            let turn = (ax * by - ay * bx).signum();
            if turn == 0 && ax * bx + ay * by <= 0 {
                return None;
            }
            enclosed ^= (ay > 0) != (by > 0) && turn == (by - ay).signum();
        }
        Some((room, enclosed))
    }

    /// That of a body's first piece.
    fn room_of(&self, shape: &Shaped) -> Option<Room> {
        shape.pieces.first().and_then(|piece| self.room_within(v(piece.center[0], piece.center[1])))
    }
}

/// Sparks and trails are new, and first leave a body in the next tick, yet have their parents' tags.
fn breeds(world: &World<'_>) -> bool {
    world.effects().iter().any(|it| matches!(it, Effect::OnDeath { .. } | Effect::Trail { .. }))
}

struct Shaped {
    id: BodyId,
    body: Body,
    pieces: Vec<Piece>,
    bounds: Piece,
}

/// On each axis, the side if it wraps, or else 0.
fn period(world: &World<'_>) -> [f64; 2] {
    let ([left, _, top, _], (width, height)) = (world.edges().sides(), world.size());
    [(left, width), (top, height)]
        .map(|(edge, side)| if edge == Edge::Wrap { side.into() } else { 0.0 })
}

/// A body's pieces, as they lie in the world on either side of each seam.
fn pieces(world: &World<'_>, id: BodyId) -> Vec<Piece> {
    let mut pieces = model::pieces(world, id);
    for (axis, period) in period(world).into_iter().enumerate().filter(|it| it.1 > 0.0) {
        let images = |piece: &Piece| {
            let (mut piece, reach) = (*piece, piece.half[axis] + piece.radius);
            let turns = ((-reach - piece.center[axis]) / period).ceil()
                ..=(period + reach - piece.center[axis]) / period;
            piece.center[axis] += (turns.start() - 1.0) * period;
            (0..=(turns.end() - turns.start()).min(8.0) as u32).map(move |_| {
                piece.center[axis] += period;
                piece
            })
        };
        pieces = pieces.iter().flat_map(images).collect();
    }
    pieces
}

fn shapes(world: &World<'_>) -> Vec<Shaped> {
    let shaped = |(id, _)| {
        let body = world.body(id).unwrap();
        let period = period(world);
        let half = [0, 1].map(|axis| body.shape.size().to_f64()[axis] / 2.0 + period[axis]);
        let bounds = Piece { half, ..Piece::point(body.position.to_f64()) };
        let pieces = pieces(world, id);
        // A paddle may dip into a wall.
        let core = if body.kinematic { 0.0 } else { pieces.first().map_or(0.0, |it| it.radius) };
        let bounds = if body.rotates { Piece { half: [core; 2], ..bounds } } else { bounds };
        Shaped { id, body, pieces, bounds }
    };
    world.bodies().map(shaped).collect()
}

/// Two bodies that stop each other, with a gap below `least`.
fn overlap(shapes: &[Shaped], least: f64) -> Option<[&Shaped; 2]> {
    let solid = |body: &Body| !body.sensor && !body.one_way;
    let pairs =
        shapes.iter().enumerate().flat_map(|(i, a)| shapes[..i].iter().map(move |b| [a, b]));
    pairs.filter(|[a, b]| a.bounds.overlaps(&b.bounds)).find(|[a, b]| {
        let stop = solid(&a.body) && solid(&b.body) && !(a.body.kinematic && b.body.kinematic);
        let meet = a.body.layers & b.body.mask != 0 && b.body.layers & a.body.mask != 0;
        stop && meet && gap(&a.pieces, &b.pieces) < least
    })
}

/// Whether a body overlaps neither the scenery nor another body.
pub(super) fn is_clear(world: &World<'_>, id: BodyId) -> bool {
    let (own, mut others) = (pieces(world, id), world.bodies().filter(|&(other, _)| other != id));
    scenery_gap(world, &own) >= 0.0
        && others.all(|(other, _)| gap(&own, &pieces(world, other)) >= 0.0)
}

/// Negative where a piece overlaps a solid pixel, or a segment that stops from both sides.
fn scenery_gap(world: &World<'_>, pieces: &[Piece]) -> f64 {
    let (terrain, mut least) = (world.terrain(), f64::INFINITY);
    for piece in pieces {
        let span = |axis: usize, side: u16| {
            let (center, reach) = (piece.center[axis], piece.half[axis] + piece.radius);
            ((center - reach) as i32).max(0)..((center + reach) as i32 + 1).min(side.into())
        };
        for y in span(1, terrain.height()) {
            for x in span(0, terrain.width()).filter(|&x| terrain.is_solid(x, y)) {
                let center = [x, y].map(|corner| f64::from(corner) + 0.5);
                least = least.min(piece.gap(&Piece { center, half: [0.5; 2], radius: 0.0 }));
            }
        }
        let lines = draw::images(world).filter(|line| !line.one_way);
        least = lines.map(|line| piece.gap_to_line(line)).fold(least, f64::min);
    }
    least
}
