//! Forces: what changes a velocity between contacts.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

mod attractor;
#[cfg(feature = "simd")]
pub(crate) mod block;
mod drag;
mod gravity;
#[cfg(feature = "simd")]
mod reach;
mod scope;
mod turbulence;
mod user;
mod vortex;

pub use attractor::Attractor;
pub use drag::{Air, Wind};
pub use gravity::Gravity;
pub(crate) use scope::{Drive, Scopes};
pub use turbulence::Turbulence;
pub use user::{Subject, UserForce};
pub use vortex::Vortex;

use crate::dynamics::contact::{Material, MaterialId};
use crate::dynamics::effect::{Effect, OnHit};
pub(crate) use crate::math::MAX_SPEED;
use crate::math::{Retime, Scalar, Share, Vec2};
use crate::value::wire::wire;

/// How many forces a world holds.
pub const MAX_FORCES: usize = 8;

/// What each kind of force says of itself, in its own file.
trait Law: Copy {
    /// Whether only a storage with room for effects links it.
    const IS_EFFECT: bool = false;

    /// Changes a velocity for one tick, by at most [`MAX_SPEED`] on each axis.
    fn apply(&self, site: Site<'_>, driven: &mut Driven);

    /// The same for a block of things, with the same bits. Returns a bit for each that it leaves to
    /// [`apply`](Self::apply).
    #[cfg(feature = "simd")]
    #[inline(always)]
    fn apply_to_block<S: fearless_simd::Simd>(&self, _: &mut block::Groups<S>, _tick: u32) -> u64 {
        u64::MAX
    }

    /// The same force at another tick rate.
    fn retimed(self, retime: &Retime) -> Self;

    /// The wind that it equals, if it is a drag.
    fn drag(&self) -> Option<Wind> {
        None
    }
}

/// Declares [`Force`] from rows `tag => Variant(name: its Law)`. A new row goes last, with
/// `#[since(version)]` before its tag.
macro_rules! forces {
    ($(#[doc = $doc:literal] $(#[since($since:literal)])? $tag:literal => $kind:ident($law:ident: $type:ty),)*) => {
        /// An entry in a world's list of forces, which are applied in order once a tick.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[non_exhaustive]
        pub enum Force {
            $(#[doc = $doc] $kind($type),)*
        }

        wire! { enum Force { $($(#[since($since)])? $tag => $kind($law),)* } }

        impl Force {
            /// Without `EFFECTS`, those kinds do nothing.
            #[inline(always)]
            fn apply<const EFFECTS: bool>(&self, site: Site<'_>, driven: &mut Driven) {
                match self {
                    $(Self::$kind($law) => if EFFECTS || !<$type>::IS_EFFECT { $law.apply(site, driven) })*
                }
            }

            /// As [`Law::apply_to_block`].
            #[cfg(feature = "simd")]
            #[inline(always)]
            fn apply_to_block<S: fearless_simd::Simd>(&self, groups: &mut block::Groups<S>, tick: u32) -> u64 {
                match self { $(Self::$kind($law) => $law.apply_to_block(groups, tick),)* }
            }

            /// As [`Law::IS_EFFECT`].
            #[inline]
            pub(crate) fn is_effect(&self) -> bool {
                match self { $(Self::$kind(_) => <$type>::IS_EFFECT,)* }
            }

            pub(crate) fn retimed(self, retime: &Retime) -> Self {
                match self { $(Self::$kind($law) => Self::$kind($law.retimed(retime)),)* }
            }

            /// As [`Law::drag`].
            #[inline]
            pub(crate) fn drag(&self) -> Option<Wind> {
                match self { $(Self::$kind($law) => $law.drag(),)* }
            }
        }
    };
}

forces! {
    /// Drag towards rest.
    0 => Air(air: Air),
    /// A steady pull.
    1 => Gravity(gravity: Gravity),
    /// Drag towards a velocity.
    2 => Wind(wind: Wind),
    /// A pull towards a point, or a push from it.
    3 => Attractor(attractor: Attractor),
    /// The [`UserForce`] of this index, among those handed to the step.
    4 => User(index: u8),
    /// A push round a point.
    #[since(2)] 5 => Vortex(vortex: Vortex),
    /// Eddies that come and go.
    #[since(2)] 6 => Turbulence(turbulence: Turbulence),
}

macro_rules! into_force {
    ($($kind:ident),*) => {$(
        impl From<$kind> for Force {
            fn from(force: $kind) -> Self {
                Self::$kind(force)
            }
        }
    )*};
}
into_force!(Air, Gravity, Wind, Attractor, Vortex, Turbulence);

/// Which way sand and water fall, and bodies float against: the sum of the gravities that no effect
/// keeps to an area or to some materials.
pub(crate) fn down(forces: &[Force], effects: &[Effect]) -> Vec2 {
    let mut sum = Vec2::ZERO;
    for (index, force) in (0..).zip(forces) {
        let limits_it = |effect: &Effect| matches!(*effect, Effect::ForceArea { force, .. } | Effect::ForceMaterial { force, .. } if force == index);
        if let Force::Gravity(gravity) = force
            && !effects.iter().any(limits_it)
        {
            sum = sum.plus(gravity.acceleration());
        }
    }
    sum
}

/// Room for one material in a world's storage.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MaterialSlot {
    pub(crate) material: Material,
    pub(crate) id: MaterialId,
    /// What the world's effects say.
    pub(crate) on_hit: OnHit,
    /// For each force, the share of speed that its drag leaves. Kept here to spare a division.
    pub(crate) kept: [Share; MAX_FORCES],
}

impl MaterialSlot {
    /// Unused, and all zero.
    pub(crate) const EMPTY: Self = Self {
        material: Material::UNUSED,
        id: MaterialId(0),
        on_hit: OnHit::Bounce,
        kept: [Share::ZERO; MAX_FORCES],
    };

    /// The slot of a material, or an empty one if there is no such material.
    #[inline]
    pub(crate) fn of(slots: &[Self], id: MaterialId) -> &Self {
        slots.get(usize::from(id.0)).unwrap_or(&Self::EMPTY)
    }

    /// The same material at another mass.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(crate) fn with_mass(&self, mass: Scalar, forces: &[Force]) -> Self {
        let mut own = Self { material: self.material.with_mass(mass), ..*self };
        own.refresh(forces);
        own
    }

    /// Must follow every change to the material or the forces.
    pub(crate) fn refresh(&mut self, forces: &[Force]) {
        for (kept, force) in self.kept.iter_mut().zip(forces) {
            let density = force.drag().map_or(Share::ZERO, |wind| wind.density());
            *kept = drag::kept(density, self.material.mass());
        }
    }
}

/// The forces of one tick.
#[derive(Clone, Copy)]
pub(crate) struct Field<'a> {
    pub(crate) forces: &'a [Force],
    pub(crate) user: &'a [&'a dyn UserForce],
    pub(crate) tick: u32,
    /// `None` if each force acts on all, and none comes with effects.
    pub(crate) scopes: Option<Scopes<'a>>,
}

/// A velocity on its way through the forces. Each adds at most [`MAX_SPEED`], so sums are exact.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Driven {
    pub(crate) velocity: Vec2,
    /// The change so far, without drag: that turns round in a bounce, and stores no energy.
    pub(crate) pull: Vec2,
}

impl Driven {
    #[inline]
    fn accelerate(&mut self, change: Vec2) {
        debug_assert!(change.max_abs() <= MAX_SPEED);
        *self = Self { velocity: self.velocity.plus(change), pull: self.pull.plus(change) };
    }
}

/// Where a force acts, and on what.
#[derive(Clone, Copy)]
struct Site<'a> {
    field: &'a Field<'a>,
    position: Vec2,
    slot: &'a MaterialSlot,
    /// This force's entry in [`MaterialSlot::kept`].
    kept: Share,
}

impl Field<'_> {
    /// If the forces are air and then gravity, either of which may be missing: whether there is air,
    /// and the gravity. The fast paths leave any other list to [`apply`](Self::apply).
    #[cfg(any(small_cpu, test, feature = "simd"))]
    #[inline]
    pub(crate) fn air_and_gravity(&self) -> Option<(bool, Option<&Gravity>)> {
        let air = matches!(self.forces.first(), Some(Force::Air(_)));
        let rest = self.forces.get(air.into()..)?;
        let gravity = if let [Force::Gravity(gravity)] = rest { Some(gravity) } else { None };
        (self.scopes.is_none() && (rest.is_empty() || gravity.is_some())).then_some((air, gravity))
    }

    /// As [`down`].
    pub(crate) fn down(&self) -> Vec2 {
        down(self.forces, self.scopes.map_or(&[], |scopes| scopes.effects))
    }

    /// Whether the forces may change from tick to tick unannounced.
    pub(crate) fn is_restless(&self) -> bool {
        self.forces.iter().any(|force| matches!(force, Force::User(_) | Force::Turbulence(_)))
    }

    /// Applies every force, in order.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline(always))]
    pub(crate) fn drive(&self, position: Vec2, velocity: Vec2, slot: &MaterialSlot) -> Driven {
        if let Some(scopes) = &self.scopes {
            return (scopes.drive)(self, position, velocity, slot);
        }
        let mut driven = Driven { velocity, pull: Vec2::ZERO };
        for (force, &kept) in self.forces.iter().zip(&slot.kept) {
            self.apply(force, kept, position, slot, &mut driven);
        }
        driven.velocity = driven.velocity.clamp_axes(MAX_SPEED);
        driven
    }

    /// The velocity that one tick of the gravities alone gives to a still thing.
    pub(crate) fn gravity(&self, position: Vec2, slot: &MaterialSlot) -> Vec2 {
        let spared = self.spared(position, slot.id);
        let acting = self.forces.iter().enumerate().filter(|(index, _)| spared >> index & 1 == 0);
        let gravities = acting.filter(|(_, force)| matches!(force, Force::Gravity(_)));
        gravities.fold(Vec2::ZERO, |sum, (_, force)| {
            let mut driven = Driven { velocity: Vec2::ZERO, pull: Vec2::ZERO };
            self.apply(force, Share::ZERO, position, slot, &mut driven);
            (sum + driven.velocity).clamp_axes(MAX_SPEED)
        })
    }

    /// The velocity that one tick gives to a still thing.
    #[inline(never)]
    pub(crate) fn push_at_rest(&self, position: Vec2, slot: &MaterialSlot) -> Vec2 {
        self.drive(position, Vec2::ZERO, slot).velocity
    }

    /// Applies a force that does not come with effects.
    #[inline(always)]
    pub(crate) fn apply(
        &self,
        force: &Force,
        kept: Share,
        position: Vec2,
        slot: &MaterialSlot,
        driven: &mut Driven,
    ) {
        force.apply::<false>(Site { field: self, position, slot, kept }, driven);
    }
}
