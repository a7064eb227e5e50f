//! What must hold for the bodies of any scene, worked out in floats.

use bitfall::{BodyId, Shape, Sides, Vec2, World};

use crate::model::{Piece, gap, pieces, pixels};
use crate::shorthand::norm;

/// The bodies' kinetic energy, plus their height above the lowest corner of the world.
pub fn energy(world: &World<'_>, gravity: [f64; 2]) -> f64 {
    let size = [world.size().0, world.size().1].map(f64::from);
    let each = world.bodies().map(|(_, body)| {
        let mass = body.mass.unwrap_or(world.material(body.material).unwrap().mass());
        let on_axis = |axis: usize| {
            let (pull, position) = (gravity[axis], body.position.to_f64()[axis]);
            // A velocity is the mean over the last tick, so what falls is by now half a tick faster.
            let falls = !body.resting && body.blocked == Sides::NONE;
            let speed = body.velocity.to_f64()[axis] + if falls { pull / 2.0 } else { 0.0 };
            speed * speed / 2.0 + pull * (if pull > 0.0 { size[axis] } else { 0.0 } - position)
        };
        mass.to_f64() * (on_axis(0) + on_axis(1))
    });
    each.sum()
}

/// A resting body that could move along `gravity` without running into anything, and is not pinched from
/// both sides, if there is one. Segments count as nothing.
pub fn unsupported(world: &World<'_>, gravity: [f64; 2]) -> Option<BodyId> {
    let [x, y] = gravity.map(|part| part / gravity[0].hypot(gravity[1]));
    // A long step could take it off a narrow ledge, and a short one might not reach a steep surface.
    let [short, long] = [1.0 / 32.0, 0.5].map(|step| hanging(world, [step * x, step * y]));
    // Slanted contacts turn a load sideways, and friction then holds what they squeeze. Boxes have none.
    let are_boxes = world.bodies().all(|(_, body)| matches!(body.shape, Shape::Box(_)));
    let is_free = |id: &BodyId| {
        let is_open = |step: f64| hanging(world, [-step * y, step * x]).contains(id);
        are_boxes || is_open(-3.0 / 16.0) || is_open(3.0 / 16.0)
    };
    short.into_iter().filter(|id| long.contains(id)).find(is_free)
}

/// The resting bodies that run into nothing if they are moved by `step`.
fn hanging(world: &World<'_>, step: [f64; 2]) -> Vec<BodyId> {
    let (size, terrain) =
        ([world.size().0, world.size().1].map(f64::from), pixels(world.terrain(), [0.0; 2]));
    let all: Vec<_> = world.bodies().map(|(id, body)| (id, body, pieces(world, id))).collect();
    let hangs = all.iter().filter(|(_, body, _)| body.resting && !body.kinematic).filter(
        |(id, body, own)| {
            let (center, extent) = (body.position.to_f64(), body.shape.size().to_f64());
            let at_wall = (0..2).any(|axis| {
                let center = center[axis] + step[axis];
                center < extent[axis] / 2.0 || center > size[axis] - extent[axis] / 2.0
            });
            let lower = |piece: &Piece| Piece {
                center: [0, 1].map(|axis| piece.center[axis] + step[axis]),
                ..*piece
            };
            let moved: Vec<_> = own.iter().map(lower).collect();
            let meets = |others: &[Piece]| gap(&moved, others) < gap(own, others).min(0.0);
            !at_wall
                && !meets(&terrain)
                && !all.iter().any(|(other, _, theirs)| other != id && meets(theirs))
        },
    );
    hangs.map(|(id, ..)| *id).collect()
}

/// Watches for a body that reports a speed while it stands still.
pub struct Stalls(Vec<(Vec2, u32)>);

impl Stalls {
    /// A bounce can bring a body back to where it was, but not so many ticks running.
    const LONGEST: u32 = 4;

    /// For a world whose bodies stay the same ones.
    pub fn new(world: &World<'_>) -> Self {
        Self(world.bodies().map(|(_, body)| (body.position, 0)).collect())
    }

    /// Call it after each step. It names a body that has long reported over 1 px a tick
    /// and moved by less than a quarter of that.
    pub fn check(&mut self, world: &World<'_>) -> Option<BodyId> {
        let mut found = None;
        for ((id, body), (last, ticks)) in world.bodies().zip(&mut self.0) {
            let (speed, moved) = (norm(body.velocity), norm(body.position - *last));
            (*last, *ticks) =
                (body.position, if speed > 1.0 && moved < speed / 4.0 { *ticks + 1 } else { 0 });
            found = found.or((*ticks > Self::LONGEST).then_some(id));
        }
        found
    }
}
