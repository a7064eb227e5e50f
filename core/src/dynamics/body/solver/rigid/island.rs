//! The islands among the claimed bodies, and their sleep.

use super::Rigid;
use super::mover::{Mover, NO_JOINT, mover};
use crate::dynamics::body::Sides;
use crate::dynamics::body::rotor::Rotor;
use crate::dynamics::body::slot::{BodySlot, Marks};
use crate::math::{Angle, Scalar, Vec2, wide};

/// An island sleeps once all of it has been slow for so many ticks: in a tick, no point has moved by
/// more than 1/32 of what the forces would give it.
const SLOW_TICKS: u8 = 24;

/// And no body has turned by more than this, 1/4096 of a turn.
const SLOW_SPIN: u32 = 1 << 20;

/// A wedged body may tremble for ever, as a contact comes and goes. So a tick in which it stays about where it was counts
/// too, and a slow one counts this many times as much.
const SLOW_SCORE: u8 = 8;
const SLEEPY: u8 = SLOW_TICKS * SLOW_SCORE;

/// It falls asleep only at up to this many times the speed that is just slow.
const TREMOR: i32 = 4;

/// In a body's `creep`, the way that is just slow.
const CREEP: i32 = 4;

/// Adds a tick's way, and its turn with the arc of that, to those before. Each sum fades by 1, which is more than rounding
/// adds. Also returns whether they all still fit.
fn creep(sums: [u8; 3], way: Vec2, (turn, arc): (i32, i32), slow: i32) -> ([u8; 3], bool) {
    let part = |size: i32, slow: i32| {
        wide::div_round(i64::from(size) * i64::from(CREEP), slow.into()).clamp(-256, 256) as i32
    };
    let turned = part(arc, slow).max(part(turn.saturating_abs(), SLOW_SPIN as i32)) * turn.signum();
    let add = |old: u8, new: i32| i32::from(old as i8 - (old as i8).signum()) + new;
    let [x, y] = [way.x, way.y].map(|it| part(it.raw(), slow));
    let sums = [add(sums[0], x), add(sums[1], y), add(sums[2], turned)];
    (sums.map(|it| it.clamp(-127, 127) as u8), sums.iter().all(|it| it.abs() <= 127))
}

/// Marks an island in which something rotates or has a joint.
const RIGID: Marks = Marks::JOINED;

/// Marks an island that a kinematic body moves.
pub(super) const CARRIED: Marks = Marks::DRIVEN;

/// Marks a body in water and, at the end of the tick, its island.
pub(super) const AFLOAT: Marks = Marks::SUPPORTED;

/// The body that stands for an island. Union-find, with path halving.
fn root(movers: &mut [Mover], mut index: u16) -> u16 {
    // A parent's index is below its child's, so this ends.
    while mover(movers, index).parent < index {
        let above = mover(movers, mover(movers, index).parent).parent;
        movers.get_mut(usize::from(index)).into_iter().for_each(|it| it.parent = above);
        index = above;
    }
    index
}

/// Notes that two things hold each other. `anchors` if that bears a weight, should one not yield.
pub(super) fn join(movers: &mut [Mover], bodies: [u16; 2], anchors: bool) -> Option<()> {
    let yields = |index: u16| mover(movers, index).mass > Scalar::ZERO;
    let [own, other] = if yields(bodies[0]) { bodies } else { [bodies[1], bodies[0]] };
    if yields(other) {
        let [a, b] = [own, other].map(|index| root(movers, index));
        movers.get_mut(usize::from(a.max(b)))?.parent = a.min(b);
        return Some(());
    }
    let firm = mover(movers, other);
    let (moves, rotates) = (firm.motion.velocity != super::mover::Twist::ZERO, firm.gyration > 0);
    let marks = &mut movers.get_mut(usize::from(own))?.marks;
    for (mark, on) in
        [(Marks::ANCHORED, anchors), (Marks::RESTLESS.or(CARRIED), moves), (RIGID, rotates)]
    {
        if on {
            marks.set(mark, true);
        }
    }
    Some(())
}

impl Rigid<'_, '_, '_, '_> {
    #[inline(never)]
    pub(super) fn find_islands(&mut self) {
        for constraint in self.stores.constraints.iter().take(self.len).filter(|it| it.lasts) {
            let pull =
                self.solver.slots.get(usize::from(constraint.bodies[0])).map(|it| it.course.pull);
            let anchors =
                constraint.load() > 0 || constraint.normal.across(pull.unwrap_or_default()) < 0;
            join(self.stores.movers, constraint.bodies, anchors);
        }
        for place in 0..self.claimed {
            let index = self.listed(place);
            if let Some(own) = self
                .stores
                .movers
                .get_mut(index)
                .filter(|it| it.gyration > 0 || it.joints != NO_JOINT)
            {
                own.marks.set(RIGID, true);
            }
        }
        self.share(Marks::ANCHORED.or(RIGID).or(CARRIED));
        // Neighbours wake each other, so they must sleep as one.
        let near = self.stores.constraints.iter().take(self.len).filter(|it| it.is_near);
        if near.fold(false, |any, it| any | join(self.stores.movers, it.bodies, false).is_some()) {
            self.share(RIGID.or(CARRIED));
        }
    }

    /// Gives each claimed body those of `marks` that any body of its island has.
    fn share(&mut self, marks: Marks) {
        // Parents come before their children. So marks rise to the root backwards, and come down forwards.
        for (place, rises) in (0..self.claimed)
            .rev()
            .map(|at| (at, true))
            .chain((0..self.claimed).map(|at| (at, false)))
        {
            let index = self.listed(place) as u16;
            let parent = mover(self.stores.movers, index).parent;
            let (from, to) = if rises { (index, parent) } else { (parent, index) };
            let passed = Marks(mover(self.stores.movers, from).marks.0 & marks.0);
            self.stores
                .movers
                .get_mut(usize::from(to))
                .into_iter()
                .for_each(|it| it.marks.set(passed, true));
        }
    }

    fn with_claimed(&mut self, mut visit: impl FnMut(&mut BodySlot, &mut Rotor, &mut Mover)) {
        for place in 0..self.claimed {
            let index = self.listed(place);
            if let (Some(slot), Some(rotor), Some(mover)) = (
                self.solver.slots.get_mut(index),
                self.stores.rotors.get_mut(index),
                self.stores.movers.get_mut(index),
            ) {
                visit(slot, rotor, mover);
            }
        }
    }

    /// Puts each island to sleep that has long been slow.
    #[inline(never)]
    pub(super) fn sleep_islands(&mut self) {
        if self.solver.scenery.water.is_some() {
            self.share(AFLOAT);
        }
        self.with_claimed(|BodySlot { body, course, node, walks, .. }, rotor, mover| {
            let [angle, _, last_spin] = mover.outcome();
            // The backstop may have cut its turn short.
            let turn = if body.rotates {
                Rotor::fine(body.angle, rotor.angle).wrapping_sub(angle)
            } else {
                0
            };
            let (way, last_speed) =
                (body.position.plus(-course.start), body.velocity.max_abs().raw());
            // What is wedged may keep a little velocity that takes it nowhere.
            let spin = turn.unsigned_abs().max(last_spin.unsigned_abs().div_ceil(8));
            let speed = way.max_abs().raw().max((last_speed + 7) / 8);
            if body.kinematic {
                if body.rotates {
                    (body.resting, body.lasting) = (speed == 0 && spin == 0, 0);
                }
                return;
            }
            let speed = speed + mover.arc(spin as i32);
            let is_driven = body.steer != Vec2::ZERO || rotor.torque != Scalar::ZERO;
            let is_held = mover.marks.has(Marks::ANCHORED.or(AFLOAT));
            let most = if is_held { node.weight / 32 } else { 0 };
            let is_slow = speed <= most && spin <= SLOW_SPIN;
            let stays;
            (rotor.creep, stays) = match most > 0 {
                true => {
                    let sums = if body.lasting > 1 { rotor.creep } else { [0; 3] };
                    creep(sums, way, (turn, mover.arc(turn)), most)
                }
                false => ([0; 3], false),
            };
            let is_free = (is_held || course.push == Scalar::ZERO)
                && !(is_driven || course.buried || course.marks.has(Marks::RESTLESS));
            body.lasting = match is_free && (is_slow || stays) {
                true => body.lasting.clamp(1, SLEEPY) + if is_slow { SLOW_SCORE } else { 1 },
                false => 1,
            };
            // Its way may come from the backstop alone, or its velocity lead nowhere.
            let is_slight =
                |speed: i32, spin: u32| speed <= TREMOR * most && spin <= TREMOR as u32 * SLOW_SPIN;
            let is_slight = is_slight(speed, spin)
                || is_slight(last_speed + mover.arc(last_spin), last_spin.unsigned_abs());
            if body.lasting <= SLEEPY || !is_slight {
                mover.marks.set(Marks::RESTLESS, true);
            }
            rotor.tied = mover.marks.has(RIGID);
            if *walks {
                // So that it sleeps with its island.
                course.pressed = true;
                course.marks.set(Marks::JOINED, rotor.tied);
                course.marks.set(Marks::ANCHORED, mover.marks.has(Marks::ANCHORED));
            }
        });
        self.share(Marks::RESTLESS);
        self.with_claimed(|BodySlot { body, node, .. }, rotor, mover| {
            if !body.kinematic && !mover.marks.has(Marks::RESTLESS) {
                (body.velocity, body.resting, body.lasting) = (Vec2::ZERO, true, 1);
                if body.rotates {
                    (body.spin, rotor.spin) = (Angle::ZERO, 0);
                }
                if node.weight > 0 && mover.joints == NO_JOINT && mover.marks.has(Marks::ANCHORED) {
                    body.blocked = body.blocked | Sides::behind(-node.down);
                }
            }
        });
    }
}
