//! What no step may do to sand and water: lose or make any, take any through a wall or a polygon's
//! side, or put sand into a body.

use std::collections::BTreeMap;

use bitfall::{Body, BodyId, Cause, Dropped, Edge, Event, Kind, Segment, Shape, Vec2, World};

use super::Tally;
use crate::drawing::Drawing;
use crate::model::{Piece, gap, pieces};
use crate::shorthand::v;

/// A room between the pixels that never move, and whether the place is inside the polygon.
type Room = (Option<u16>, bool);

/// Remembers how much sand and water each room holds.
pub struct GrainWatch {
    /// Of each pixel, in reading order.
    rooms: Vec<Room>,
    kinds: Vec<Kind>,
    bodies: Vec<(BodyId, Body)>,
    fence: Vec<Segment>,
    width: i32,
}

fn pixels(world: &World<'_>) -> impl Iterator<Item = (i32, i32)> + use<> {
    let (width, height) = world.size();
    (0..height.into()).flat_map(move |y| (0..width.into()).map(move |x| (x, y)))
}

fn kinds(world: &World<'_>) -> Vec<Kind> {
    let kinds = world.kinds();
    pixels(world).map(|(x, y)| kinds.at(x, y)).collect()
}

/// By counted crossings. A point on a side counts as a hair higher, and less than that to the right.
fn is_inside(fence: &[Segment], point: Vec2) -> bool {
    let crosses = |side: &&Segment| {
        let offset =
            |end: Vec2| [end.x - point.x, end.y - point.y].map(|it| i128::from(it.raw()) << 60);
        let ([ax, ay], edge) = (offset(side.from), side.to - side.from);
        let (ax, ay, by) = (ax - 1, ay + (1 << 30), offset(side.to)[1] + (1 << 30));
        let turn = ax * i128::from(edge.y.raw()) - ay * i128::from(edge.x.raw());
        (ay > 0) != (by > 0) && (turn > 0) == (by > ay)
    };
    fence.iter().filter(crosses).count() % 2 == 1
}

impl GrainWatch {
    /// Looks at a world. Make another after commands.
    pub fn new(world: &World<'_>) -> Self {
        let (width, height) = world.size();
        let is_fixed = |x, y| matches!(world.kinds().at(x, y), Kind::Solid | Kind::Rock);
        let room = Drawing::new(width, height, is_fixed).rooms();
        let fence: Vec<_> = world.segments().filter(|side| side.encloses).collect();
        let rooms =
            pixels(world).map(|(x, y)| (room(x, y), is_inside(&fence, v(x, y) + v(0.5, 0.5))));
        Self {
            rooms: rooms.collect(),
            kinds: kinds(world),
            bodies: world.bodies().collect(),
            fence,
            width: width.into(),
        }
    }

    /// Must follow each step.
    pub fn judge(
        &mut self,
        world: &World<'_>,
        dropped: Dropped,
        tally: &mut Tally,
    ) -> Result<(), String> {
        let before = std::mem::replace(&mut self.kinds, kinds(world));
        let bodies = std::mem::replace(&mut self.bodies, world.bodies().collect());
        let mut gains = BTreeMap::<(Room, u8), i32>::new();
        for (((x, y), &room), (&old, &new)) in
            pixels(world).zip(&self.rooms).zip(before.iter().zip(&self.kinds))
        {
            if old == new {
                continue;
            }
            tally.grain_ticks += u64::from(new != Kind::Free);
            if [old, new].iter().any(|kind| matches!(kind, Kind::Solid | Kind::Rock)) {
                return Err(format!("pixel ({x}, {y}) went from {old} to {new}"));
            }
            *gains.entry((room, old as u8)).or_default() -= 1;
            *gains.entry((room, new as u8)).or_default() += 1;
            if new == Kind::Sand
                && let Some(body) = body_at(world, &bodies, x, y)
            {
                return Err(format!("sand entered a body at ({x}, {y}): {body:?}"));
            }
        }
        for event in world.events() {
            if let Event::Death(death) = event
                && death.cause == Cause::Settled
            {
                let (room, _) = self.rooms
                    [(death.position.y.floor() * self.width + death.position.x.floor()) as usize];
                let kind = world.material(death.material).unwrap().settles().unwrap();
                *gains
                    .entry(((room, is_inside(&self.fence, death.position)), kind as u8))
                    .or_default() -= 1;
            }
        }
        // What settled may have had no room for its event.
        let (may_gain, may_lose) =
            (dropped.events > 0, world.edges().sides().contains(&Edge::Open));
        let is_wrong = |gain: i32| (gain > 0 && !may_gain) || (gain < 0 && !may_lose);
        match gains
            .into_iter()
            .find(|&((_, kind), gain)| kind != Kind::Free as u8 && is_wrong(gain))
        {
            Some(((room, kind), gain)) => {
                Err(format!("room {room:?} gained {gain} px of {}", Kind::ALL[usize::from(kind)]))
            }
            None => Ok(()),
        }
    }
}

/// A body that a new grain is in. Grains are lifted before bodies move, and one that rotates or is
/// kinematic may then enter them. So such a body counts only if it was there `before`, too.
fn body_at(world: &World<'_>, before: &[(BodyId, Body)], x: i32, y: i32) -> Option<Body> {
    let region = bitfall::Region::Rect { origin: v(x - 1, y - 1), size: v(3, 3) };
    world.bodies_in(region, u16::MAX).find_map(|id| {
        let body = world.body(id).unwrap();
        let covers = |then: &Body| {
            let center = v(x, y) + v(0.5, 0.5);
            let pixel = |at: Vec2| [Piece { half: [0.5; 2], ..Piece::point(at.to_f64()) }];
            let gap = match (then.shape, corners(world, then)) {
                (Shape::Disc(radius), _) => {
                    let middle = Piece::point(then.position.to_f64());
                    gap(&[Piece { radius: radius.to_f64(), ..middle }], &pixel(center))
                }
                (_, Some(corners)) => separation(&corners, center.to_f64()),
                _ => gap(&pieces(world, id), &pixel(center + body.position - then.position)),
            };
            // The normal of a side that is turned has 14 bits.
            let size = then.shape.size();
            let side = if then.rotates { size.x.max(size.y).to_f64() } else { 0.0 };
            gap < -(side / 16_384.0).max(1e-3)
        };
        let has_entered = (body.rotates || body.kinematic)
            && before.iter().any(|(old, then)| *old == id && !covers(then));
        (body.hits_terrain && !body.sensor && covers(&body) && !has_entered).then_some(body)
    })
}

/// Of a box or a polygon that rotates.
pub fn corners(world: &World<'_>, body: &Body) -> Option<Vec<[f64; 2]>> {
    let own: Vec<_> = match body.shape {
        Shape::Polygon(id) => {
            let polygon = world.polygon(id).unwrap();
            polygon.points().iter().map(|&point| (point - polygon.centroid()).to_f64()).collect()
        }
        Shape::Box(size) if body.rotates => {
            let [x, y] = size.to_f64().map(|side| side / 2.0);
            vec![[-x, -y], [x, -y], [x, y], [-x, y]]
        }
        _ => return None,
    };
    let (sin, cos) = (f64::from(body.angle.raw()) / 65536.0 * std::f64::consts::TAU).sin_cos();
    let [cx, cy] = body.position.to_f64();
    Some(own.iter().map(|[x, y]| [cx + x * cos - y * sin, cy + x * sin + y * cos]).collect())
}

/// The widest gap along any axis between a convex polygon and the pixel with this centre.
fn separation(corners: &[[f64; 2]], [x, y]: [f64; 2]) -> f64 {
    let sides = corners.iter().zip(corners.iter().cycle().skip(1));
    let axes = sides.map(|([ax, ay], [bx, by])| [by - ay, ax - bx]);
    let along = |[nx, ny]: [f64; 2]| {
        let nearest = corners.iter().map(|[cx, cy]| (x - cx) * nx + (y - cy) * ny);
        (nearest.fold(f64::INFINITY, f64::min) - (nx.abs() + ny.abs()) / 2.0) / nx.hypot(ny)
    };
    let axes = axes.chain([[1.0, 0.0], [0.0, 1.0]]).flat_map(|[x, y]| [[x, y], [-x, -y]]);
    axes.map(along).fold(f64::NEG_INFINITY, f64::max)
}
