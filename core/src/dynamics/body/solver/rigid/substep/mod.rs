//! The soft steps.

mod order;
#[cfg(feature = "std")]
mod parts;
#[cfg_attr(not(wide_solver), path = "no_vector.rs")]
mod vector;

use self::order::Colours;
use self::vector::Packed;
use super::bounce::{knock, rebound};
use super::mover::{FASTEST, Mover, NO_JOINT, SUBSTEP_BITS, Twist, mover, with_pair};
use super::rows::Rows;
use super::{Constraint, Coupling};
use crate::dynamics::body::joint::JointSlot;
use crate::dynamics::workers::Workers;
use crate::math::Rotation;
use crate::math::word::Word;

/// What is done to every constraint in turn, in each substep.
const WARM_START: u8 = 0;
const PUSH: u8 = 1;
const RELAX: u8 = 2;

impl<W: Word> Rows<W> {
    #[inline(always)]
    fn solve<const STAGE: u8>(&mut self, twists: &mut [Twist<W>; 2], moved: &[Twist<W>; 2]) {
        match STAGE {
            WARM_START => self.warm_start(twists),
            PUSH => self.part(twists),
            _ => self.relax(twists, moved),
        }
    }
}

/// Some whole islands, which the substeps move without regard to any other.
pub(super) struct Islands<'a> {
    pub(super) movers: &'a mut [Mover],
    /// How many of those are listed.
    pub(super) claimed: usize,
    pub(super) constraints: &'a mut [Constraint],
    pub(super) joints: &'a mut [JointSlot],
    pub(super) couplings: &'a mut [Coupling],
}

/// The first contact and the first joint of their orders.
#[derive(Clone, Copy)]
struct Heads {
    contact: u32,
    joint: u32,
}

impl Islands<'_> {
    #[inline(always)]
    fn each_mover(&mut self, mut visit: impl FnMut(&mut Mover)) {
        for place in 0..self.claimed {
            let index = mover(self.movers, place as u16).listed;
            self.movers.get_mut(usize::from(index)).into_iter().for_each(&mut visit);
        }
    }

    /// The plain joints go by colours, and all others after them.
    #[inline(never)]
    fn order(&mut self) -> Heads {
        let mut colours = Colours::EMPTY;
        self.each_mover(|it| it.colours = 0);
        for at in 0..self.constraints.len() {
            let Some(bodies) = self.constraints.get(at).map(|it| it.bodies) else { break };
            colours.add(self.constraints, at, Colours::pick(self.movers, bodies));
        }
        let contact = colours.chain(self.constraints);
        colours = Colours::EMPTY;
        self.each_mover(|it| it.colours = 0);
        for (at, slot) in self.joints.iter().enumerate() {
            let colour = match self.couplings.get(at).filter(|it| it.is_active) {
                Some(it) if it.is_plain() => {
                    Colours::pick(self.movers, slot.tie.bodies).min(Colours::LAST - 1)
                }
                Some(_) => Colours::LAST,
                None => continue,
            };
            colours.add(self.couplings, at, colour);
        }
        Heads { contact, joint: colours.chain(self.couplings) }
    }

    /// The vectors take those before `at`.
    #[inline(never)]
    fn sweep_contacts<const STAGE: u8>(&mut self, packed: &mut Packed<'_>, mut at: u32) {
        packed.sweep_contacts::<STAGE>(self.movers);
        while let Some(it) = self.constraints.get_mut(at as usize) {
            with_pair(self.movers, it.bodies, |twists, moved| {
                it.rows.solve::<STAGE>(twists, &moved)
            });
            at = it.after;
        }
    }

    #[inline(never)]
    fn sweep_joints<const STAGE: u8>(&mut self, packed: &mut Packed<'_>, mut at: u32, first: bool) {
        packed.sweep_joints::<STAGE>(self.movers);
        while let (Some(it), Some(JointSlot { tie, .. })) =
            (self.couplings.get_mut(at as usize), self.joints.get_mut(at as usize))
        {
            match STAGE {
                _ if !it.is_active => {}
                WARM_START => it.warm_start(tie, self.movers),
                PUSH => it.pull(tie, self.movers, first),
                _ => it.relax(tie, self.movers),
            }
            at = it.after;
        }
    }

    #[inline(never)]
    fn advance(&mut self, packed: &Packed<'_>) {
        self.each_mover(|it| {
            let Twist { x, y, rim } = it.motion.velocity;
            let [x, y, rim] = [x, y, rim].map(|part| part.clamp(-FASTEST, FASTEST));
            it.motion.velocity = Twist { x, y, rim };
            // A spin that is cut short here would wind a joint up.
            let way = [x, y, rim.within(it.top_rim)];
            let half = 1 << (SUBSTEP_BITS - 1);
            it.motion.moved.add(way.map(|part| (part + half + (part >> 31)) >> SUBSTEP_BITS));
        });
        if !self.joints.is_empty() && !packed.turn(self) {
            self.each_mover(|it| {
                if it.swings() {
                    it.motion.rotation = Rotation::of(it.angle_now());
                }
            });
        }
    }

    /// `scratch` is for batches, and may be empty.
    #[cfg_attr(not(feature = "std"), allow(unused))]
    pub(super) fn run_on(mut self, workers: &mut Workers<'_>, scratch: &mut [i32]) {
        #[cfg(feature = "std")]
        if self.run_in_parts(workers, scratch).is_some() {
            return;
        }
        self.run(scratch);
    }

    #[inline(never)]
    fn run(&mut self, scratch: &mut [i32]) {
        let heads = self.order();
        let (mut packed, Heads { contact, joint }) = Packed::new(scratch, self, heads);
        let any_knock = self.constraints.iter().any(|it| it.knocks);
        for _ in 0..1 << SUBSTEP_BITS {
            if any_knock {
                knock(self.constraints, self.movers);
            }
            self.each_mover(|it| it.motion.velocity.add([it.gain.x, it.gain.y, it.gain.rim]));
            self.sweep_joints::<WARM_START>(&mut packed, joint, true);
            self.sweep_contacts::<WARM_START>(&mut packed, contact);
            // Twice, to stiffen chains. Over-relaxing would cost less, and now and then tears a ragdoll apart.
            for first in [true, false] {
                self.sweep_joints::<PUSH>(&mut packed, joint, first);
            }
            self.sweep_contacts::<PUSH>(&mut packed, contact);
            self.advance(&packed);
            self.sweep_joints::<RELAX>(&mut packed, joint, true);
            self.sweep_contacts::<RELAX>(&mut packed, contact);
        }
        packed.unpack(self);
        rebound(self.constraints, self.movers);
    }
}

impl Mover {
    /// Whether a joint needs its rotation.
    #[inline(always)]
    fn swings(&self) -> bool {
        self.joints != NO_JOINT && self.gyration > 0
    }
}
