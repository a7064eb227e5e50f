//! What happened in a tick, as data.

use crate::dynamics::contact::MaterialId;
use crate::handle::{BodyId, JointId, Surface};
use crate::math::{Normal, Scalar, Share, Vec2};

/// Something that happened in the last step.
///
/// ```
/// use bitfall::*;
///
/// let mut storage = StaticStorage::<1>::new();
/// let mut world = World::create(&mut storage, &Setup::new(32, 32, Limits::new().with_particles(1)))?;
/// let rain = world.add_material(Material::new())?;
/// world.spawn(Particle::new(Vec2::from_int(4, 30), Vec2::from_int(0, 3), rain))?;
/// world.step()?;
/// let [Event::Hit(hit)] = world.events() else { panic!() };
/// assert_eq!((hit.surface, hit.speed()), (Surface::Edge, Scalar::from_int(3)));
/// # Ok::<(), bitfall::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[repr(u8)] // So that `EMPTY` is all zero.
pub enum Event {
    /// A particle struck a surface. Sliding and resting are not reported.
    Hit(Hit),
    /// A particle died.
    Death(Death),
    /// A body met something. Those of a tick come first, and those that stopped it in order of time.
    Contact(Contact),
    /// A body left through an open edge, and was removed.
    Left(BodyId),
    /// A body has come to overlap a sensor. This and the next two need room in
    /// [`Limits::overlaps`](crate::Limits::overlaps).
    Entered {
        /// What it entered.
        sensor: BodyId,
        /// Which may be another sensor.
        body: BodyId,
    },
    /// An overlap that was [entered](Self::Entered) has ended. Either body may be gone.
    Exited {
        /// What it was in.
        sensor: BodyId,
        /// Which.
        body: BodyId,
    },
    /// A kinematic body has pressed a dynamic one that has no way out. It is not reported again
    /// until it has come free.
    Crushed {
        /// The dynamic one.
        body: BodyId,
        /// What has sunk into it: the kinematic body, or one that is crushed along with it.
        by: BodyId,
    },
    /// A joint bore more than its [`break_at`](crate::Joint::break_at), and was removed.
    Broke(JointId),
}

impl Event {
    /// Fills unused storage, and is all zero.
    pub const EMPTY: Self = Self::Hit(Hit {
        point: Vec2::ZERO,
        normal: Normal::NONE,
        velocity: Vec2::ZERO,
        surface: Surface::Terrain,
        material: MaterialId(0),
        tag: 0,
    });
}

/// A body's meeting with something else. Two bodies get one event between them.
///
/// A body that slides, or is pressed against something, has one in each tick until it rests.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Contact {
    /// The body.
    pub body: BodyId,
    /// What it met.
    pub other: Surface,
    /// Where they touch. For an overlap, the body's centre.
    pub point: Vec2,
    /// Out of the other, towards the body. [`Normal::NONE`] for an overlap, which is reported in
    /// every tick that begins with it.
    pub normal: Normal,
    /// The body's velocity against the other's, before the contact.
    pub velocity: Vec2,
    /// When, as a share of the tick.
    pub time: Share,
    /// Whether they stopped each other. Sensors never do, nor two things of which neither yields.
    pub solid: bool,
}

impl Contact {
    /// The speed at which they closed, in pixels a tick.
    pub fn speed(&self) -> Scalar {
        -self.velocity.dot(self.normal.unit())
    }

    /// What `body` met, if it is one of the two.
    pub fn other_than(&self, body: BodyId) -> Option<Surface> {
        if self.body == body {
            Some(self.other)
        } else {
            (self.other == Surface::Body(body)).then_some(Surface::Body(self.body))
        }
    }
}

/// A particle's impact.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Hit {
    /// Where the particle was.
    pub point: Vec2,
    /// The surface there.
    pub normal: Normal,
    /// The particle's velocity against the surface's, before the bounce.
    pub velocity: Vec2,
    /// What it struck.
    pub surface: Surface,
    /// The particle's material.
    pub material: MaterialId,
    /// The particle's tag.
    pub tag: u8,
}

impl Hit {
    /// The speed into the surface, in pixels a tick.
    pub fn speed(&self) -> Scalar {
        -self.velocity.dot(self.normal.unit())
    }
}

/// A particle's end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Death {
    /// Where it last was.
    pub position: Vec2,
    /// Why it died.
    pub cause: Cause,
    /// Its material.
    pub material: MaterialId,
    /// Its tag.
    pub tag: u8,
}

/// Why a particle died.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Cause {
    /// Its life and fade ran out.
    Faded,
    /// It left through an open edge.
    Left,
    /// It was inside a solid or a body, with no way out in reach.
    Buried,
    /// It touched a surface, and its material [dies of that](crate::Effect::DieOnHit).
    Hit,
    /// It became a pixel of the kind that its material [settles](crate::Material::settles) as.
    Settled,
}

/// Collects the events of a step, or of one thread's part of it, in order.
#[derive(Debug)]
pub struct EventQueue<'a> {
    slots: &'a mut [Event],
    len: usize,
    /// Events that did not fit.
    pub(crate) dropped: u32,
    /// Particles marked dead, whether or not their events fitted.
    pub(crate) deaths: u32,
    /// Whether contacts are left out, and not counted.
    pub(crate) mutes_contacts: bool,
}

impl<'a> EventQueue<'a> {
    /// An empty queue over these slots.
    pub fn new(slots: &'a mut [Event]) -> Self {
        Self { slots, len: 0, dropped: 0, deaths: 0, mutes_contacts: false }
    }

    /// How many more events fit.
    pub fn room(&self) -> usize {
        self.slots.len() - self.len
    }

    /// Adds all that `later` collected. It must have had at least as much [`room`](Self::room).
    pub fn append(&mut self, later: &EventQueue<'_>) {
        later.slots.iter().take(later.len).for_each(|&event| self.push(event));
        self.dropped = self.dropped.saturating_add(later.dropped);
        self.deaths += later.deaths;
    }

    /// Goes on after `len` events that are in its slots already, and so many that were dropped.
    #[inline]
    pub(crate) fn resume(&mut self, len: usize, dropped: u32) {
        (self.len, self.dropped) = (len.min(self.slots.len()), dropped);
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    /// Changes where the events from the `first` on took place.
    pub(crate) fn move_places(&mut self, first: usize, moved: impl Fn(Vec2) -> Vec2) {
        for event in self.slots.get_mut(first..self.len).unwrap_or_default() {
            if let Event::Hit(Hit { point, .. })
            | Event::Contact(Contact { point, .. })
            | Event::Death(Death { position: point, .. }) = event
            {
                *point = moved(*point);
            }
        }
    }

    #[inline]
    pub(crate) fn push(&mut self, event: Event) {
        match event {
            Event::Contact(contact) => self.push_contact(|| contact),
            _ => self.push_with(|| event),
        }
    }

    /// Makes the contact only if it is wanted, and fits.
    #[inline]
    pub(crate) fn push_contact(&mut self, contact: impl FnOnce() -> Contact) {
        if cfg!(small_cpu) {
            self.push_made(&contact());
        } else if !self.mutes_contacts {
            self.push_with(|| Event::Contact(contact()));
        }
    }

    /// One copy for all callers.
    #[inline(never)]
    fn push_made(&mut self, contact: &Contact) {
        if !self.mutes_contacts {
            self.push_with(|| Event::Contact(*contact));
        }
    }

    #[inline]
    fn push_with(&mut self, event: impl FnOnce() -> Event) {
        match self.slots.get_mut(self.len) {
            Some(slot) => (*slot, self.len) = (event(), self.len + 1),
            None => self.dropped = self.dropped.saturating_add(1),
        }
    }
}
