//! Every change to a world, as a value.

#![deny(clippy::wildcard_enum_match_arm, clippy::match_wildcard_for_single_variants)]

use super::effects::UNLINKED;
use super::{Debris, Error, Explosion, SpritePatch, StampPatch, Store, World, WorldRef};
use crate::dynamics::body::chain::Chain;
use crate::dynamics::body::joint::{Joint, Motor};
use crate::dynamics::body::walker::Walk;
use crate::dynamics::body::{Body, BodyId, Shape};
use crate::dynamics::contact::{Material, MaterialId};
use crate::dynamics::effect::{Cone, Effect};
use crate::dynamics::force::Force;
use crate::dynamics::particle::{Burst, Emitter, Particle, Spray};
use crate::geometry::Segment;
use crate::geometry::polygon::Polygon;
use crate::handle::JointId;
use crate::math::{Angle, Scalar, Vec2};
use crate::terrain::Region;
use crate::value::kind::Kind;
use crate::value::slice::{SliceReader, SliceWriter};
use crate::value::wire::{Input, Wire, wire};

/// A change to a world, for scripts, recordings and rollback. Each does what the method of
/// [`World`] with the same name does.
///
/// ```
/// use bitfall::{Command, Limits, Material, MaterialId, Outcome, Setup, StaticStorage, World};
///
/// let mut storage = StaticStorage::<0>::new();
/// let mut world = World::create(&mut storage, &Setup::new(32, 32, Limits::new()))?;
/// let outcome = world.apply(Command::AddMaterial(Material::new()))?;
/// assert_eq!(outcome, Outcome::Material(MaterialId(0)));
/// assert!(world.apply(Command::RemoveForce(0)).is_err());
/// # Ok::<(), bitfall::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Command {
    /// [`World::add_force`].
    AddForce(Force),
    /// [`World::set_force`].
    SetForce(u8, Force),
    /// [`World::remove_force`].
    RemoveForce(u8),
    /// [`World::add_material`].
    AddMaterial(Material),
    /// [`World::set_material`].
    SetMaterial(MaterialId, Material),
    /// [`World::set_emitter`].
    SetEmitter(u16, Emitter),
    /// [`World::stop_emitter`].
    StopEmitter(u16),
    /// [`World::spawn`].
    Spawn(Particle),
    /// [`World::spray`].
    Spray(Spray, u32),
    /// [`World::burst`].
    Burst(Burst),
    /// [`World::clear_particles`].
    ClearParticles(Region),
    /// [`World::carve`].
    Carve(Region),
    /// [`World::fill`].
    Fill(Region),
    /// [`World::explode`].
    Explode(Explosion),
    /// [`World::spawn_body`].
    SpawnBody(Body),
    /// [`World::despawn_body`].
    DespawnBody(BodyId),
    /// [`World::set_body`].
    SetBody(BodyId, Body),
    /// [`World::steer`].
    Steer(BodyId, Vec2),
    /// [`World::set_velocity`].
    SetVelocity(BodyId, Vec2),
    /// [`World::impulse`].
    Impulse(BodyId, Vec2),
    /// [`World::teleport`].
    Teleport(BodyId, Vec2),
    /// [`World::patch_sprite`].
    PatchSprite(BodyId, SpritePatch),
    /// [`World::shatter`].
    Shatter(BodyId, Debris),
    /// [`World::add_segment`].
    AddSegment(Segment),
    /// [`World::clear_segments`].
    ClearSegments,
    /// [`World::set_walk`].
    SetWalk(BodyId, Option<Walk>),
    /// [`World::jump`].
    Jump(BodyId, Scalar),
    /// [`World::cut_jump`].
    CutJump(BodyId),
    /// [`World::drop_through`].
    DropThrough(BodyId),
    /// [`World::report_contacts`].
    ReportContacts(bool),
    /// A part of a [`World::stamp`].
    Stamp(StampPatch),
    /// [`World::add_effect`].
    AddEffect(Effect),
    /// [`World::remove_effect`].
    RemoveEffect(Effect),
    /// [`World::fan`].
    Fan(Spray, Cone, u32),
    /// [`World::set_particle`].
    SetParticle(u32, Particle),
    /// [`World::remove_particle`].
    RemoveParticle(u32),
    /// [`World::fill_with`].
    FillWith(Region, Kind),
    /// [`World::add_polygon`].
    AddPolygon(Polygon),
    /// [`World::set_spin`].
    SetSpin(BodyId, Angle),
    /// [`World::set_torque`].
    SetTorque(BodyId, Scalar),
    /// [`World::impulse_at`].
    ImpulseAt(BodyId, Vec2, Vec2),
    /// [`World::add_joint`].
    AddJoint(Joint),
    /// [`World::remove_joint`].
    RemoveJoint(JointId),
    /// [`World::set_motor`].
    SetMotor(JointId, Option<Motor>),
    /// [`World::set_target`].
    SetTarget(JointId, Vec2),
    /// [`World::add_chain`].
    AddChain(Chain),
}

wire! {
    enum Command {
        0 => AddForce(force),
        1 => SetForce(index, force),
        2 => RemoveForce(index),
        3 => AddMaterial(material),
        4 => SetMaterial(id, material),
        5 => SetEmitter(slot, emitter),
        6 => StopEmitter(slot),
        7 => Spawn(particle),
        8 => Spray(spray, count),
        9 => Burst(burst),
        10 => ClearParticles(region),
        11 => Carve(region),
        12 => Fill(region),
        13 => Explode(explosion),
        14 => SpawnBody(body),
        15 => DespawnBody(id),
        16 => SetBody(id, body),
        17 => Steer(id, steer),
        18 => SetVelocity(id, velocity),
        19 => Impulse(id, impulse),
        20 => Teleport(id, position),
        21 => PatchSprite(id, patch),
        22 => Shatter(id, debris),
        23 => AddSegment(segment),
        24 => ClearSegments,
        #[since(2)] 25 => SetWalk(id, walk),
        #[since(2)] 26 => Jump(id, speed),
        #[since(2)] 27 => CutJump(id),
        #[since(2)] 28 => DropThrough(id),
        #[since(2)] 29 => ReportContacts(on),
        #[since(2)] 30 => Stamp(patch),
        #[since(2)] 31 => AddEffect(effect),
        #[since(2)] 32 => RemoveEffect(effect),
        #[since(2)] 33 => Fan(spray, cone, count),
        #[since(2)] 34 => SetParticle(index, particle),
        #[since(2)] 35 => RemoveParticle(index),
        #[since(2)] 36 => FillWith(region, kind),
        #[since(2)] 37 => AddPolygon(polygon),
        #[since(2)] 38 => SetSpin(id, spin),
        #[since(2)] 39 => SetTorque(id, torque),
        #[since(2)] 40 => ImpulseAt(id, impulse, point),
        #[since(2)] 41 => AddJoint(joint),
        #[since(2)] 42 => RemoveJoint(id),
        #[since(2)] 43 => SetMotor(id, motor),
        #[since(2)] 44 => SetTarget(id, target),
        #[since(2)] 45 => AddChain(chain),
    }
}

/// What a [`Command`]'s method returned.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Outcome {
    /// Nothing.
    Done,
    /// The index of a new force.
    Force(u8),
    /// The id of a new material.
    Material(MaterialId),
    /// How many new particles were dropped.
    Dropped(u32),
    /// How many particles were removed.
    Removed(u32),
    /// The id of a new body.
    Body(BodyId),
    /// The index of a new segment.
    Segment(u32),
    /// The shape of a polygon.
    Shape(Shape),
    /// The id of a new joint.
    Joint(JointId),
}

impl Command {
    /// Its bytes, if they fit `room`. Only the same build reads them, so they are no part of the API.
    #[doc(hidden)]
    pub fn to_bytes<'a>(&self, room: &'a mut [u8]) -> Option<&'a [u8]> {
        let mut out = SliceWriter::new(room);
        self.put(&mut out);
        out.finish()
    }

    /// The reverse of [`to_bytes`](Self::to_bytes).
    #[doc(hidden)]
    pub fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let mut input = SliceReader::new(bytes);
        input.take().filter(|_| input.is_done())
    }

    /// Where it is about to scatter particles from, about how many, and of what kind.
    pub(crate) fn debris(&self, world: &WorldRef<'_>) -> Option<(Vec2, u32, Debris)> {
        let pixels = |size: Vec2| size.x.floor().max(1) as u32 * size.y.floor().max(1) as u32;
        match *self {
            Self::Burst(burst) => {
                let debris = Debris::new(burst.material, burst.speed).with_tag(burst.tag);
                (burst.count > 0).then_some((burst.center, burst.count, debris))
            }
            // About half of the hole, as on level ground.
            Self::Explode(blast) => {
                let count = pixels(Vec2::new(blast.radius, blast.radius)) / 2 * 3;
                Some((blast.center, count, blast.debris?))
            }
            Self::Shatter(id, debris) => {
                let body = world.body(id).ok()?;
                Some((body.position, pixels(body.shape.size()), debris))
            }
            Self::AddForce(..)
            | Self::SetForce(..)
            | Self::RemoveForce(..)
            | Self::AddMaterial(..)
            | Self::SetMaterial(..)
            | Self::SetEmitter(..)
            | Self::StopEmitter(..)
            | Self::Spawn(..)
            | Self::AddEffect(_)
            | Self::RemoveEffect(_)
            | Self::Fan(..)
            | Self::SetParticle(..)
            | Self::RemoveParticle(_)
            | Self::Spray(..)
            | Self::ClearParticles(..)
            | Self::Carve(..)
            | Self::Fill(..)
            | Self::FillWith(..)
            | Self::SpawnBody(..)
            | Self::DespawnBody(..)
            | Self::SetBody(..)
            | Self::Steer(..)
            | Self::SetVelocity(..)
            | Self::Impulse(..)
            | Self::Teleport(..)
            | Self::PatchSprite(..)
            | Self::AddSegment(..)
            | Self::SetWalk(..)
            | Self::Jump(..)
            | Self::CutJump(_)
            | Self::DropThrough(_)
            | Self::ReportContacts(_)
            | Self::Stamp(_)
            | Self::AddPolygon(..)
            | Self::SetSpin(..)
            | Self::SetTorque(..)
            | Self::ImpulseAt(..)
            | Self::AddJoint(..)
            | Self::RemoveJoint(..)
            | Self::SetMotor(..)
            | Self::SetTarget(..)
            | Self::AddChain(..)
            | Self::ClearSegments => None,
        }
    }
}

impl World<'_> {
    /// Carries out a command. An error leaves the world unchanged.
    pub fn apply(&mut self, command: Command) -> Result<Outcome, Error> {
        let (done, effects) = (|()| Outcome::Done, self.memory.links.effects.ok_or(UNLINKED));
        match command {
            Command::AddForce(force) => self.add_force(force).map(Outcome::Force),
            Command::SetForce(index, force) => self.set_force(index, force).map(done),
            Command::RemoveForce(index) => self.remove_force(index).map(done),
            Command::AddMaterial(material) => self.add_material(material).map(Outcome::Material),
            Command::SetMaterial(id, material) => self.set_material(id, material).map(done),
            Command::SetEmitter(slot, emitter) => self.set_emitter(slot, emitter).map(done),
            Command::StopEmitter(slot) => self.stop_emitter(slot).map(done),
            Command::Spawn(particle) => self.spawn(particle).map(done),
            Command::Spray(spray, count) => self.spray(spray, count).map(Outcome::Dropped),
            Command::SetParticle(index, particle) => self.set_particle(index, particle).map(done),
            Command::RemoveParticle(index) => self.remove_particle(index).map(done),
            Command::AddEffect(effect) => (effects?.add)(self, effect).map(done),
            Command::RemoveEffect(effect) => (effects?.remove)(self, effect).map(done),
            Command::Fan(spray, cone, count) => {
                (effects?.fan)(self, spray, cone, count).map(Outcome::Dropped)
            }
            Command::Burst(burst) => self.burst(burst).map(Outcome::Dropped),
            Command::ClearParticles(region) => Ok(Outcome::Removed(self.clear_particles(region))),
            Command::Carve(region) => self.carve(region).map(done),
            Command::Fill(region) => self.fill(region).map(done),
            Command::FillWith(region, kind) => self.fill_with(region, kind).map(done),
            Command::Explode(explosion) => self.explode(explosion).map(Outcome::Dropped),
            Command::Stamp(patch) => self.stamp_patch(&patch).map(done),
            Command::ReportContacts(on) => {
                self.report_contacts(on);
                Ok(Outcome::Done)
            }
            Command::SpawnBody(_) => self.apply_linked(&command, Err(Error::Full(Store::Bodies))),
            Command::DespawnBody(_)
            | Command::SetBody(..)
            | Command::Steer(..)
            | Command::SetVelocity(..)
            | Command::Impulse(..)
            | Command::Teleport(..)
            | Command::PatchSprite(..)
            | Command::Shatter(..)
            | Command::SetWalk(..)
            | Command::Jump(..)
            | Command::CutJump(_)
            | Command::DropThrough(_) => {
                self.apply_linked(&command, Err(Error::Unknown(Store::Bodies)))
            }
            Command::AddSegment(_) => {
                self.apply_linked(&command, Err(Error::Full(Store::Segments)))
            }
            Command::ClearSegments => self.apply_linked(&command, Ok(Outcome::Done)),
            Command::AddPolygon(_) => self.apply_to_rotors(&command, Error::Full(Store::Polygons)),
            Command::AddJoint(_) | Command::AddChain(_) => {
                self.apply_to_rotors(&command, Error::Full(Store::Joints))
            }
            Command::RemoveJoint(_) | Command::SetMotor(..) | Command::SetTarget(..) => {
                self.apply_to_rotors(&command, Error::Unknown(Store::Joints))
            }
            Command::SetSpin(..) | Command::SetTorque(..) | Command::ImpulseAt(..) => {
                self.apply_to_rotors(&command, Error::Full(Store::Rotation))
            }
        }
    }

    /// `unlinked` is what the command's method says in a world whose limits allow no solids.
    fn apply_linked(
        &mut self,
        command: &Command,
        unlinked: Result<Outcome, Error>,
    ) -> Result<Outcome, Error> {
        self.memory.links.solids.map_or(unlinked, |solids| (solids.apply)(self, command))
    }

    /// The commands whose code only storage with room for solids links.
    pub(super) fn apply_to_solids(&mut self, command: &Command) -> Result<Outcome, Error> {
        let (done, links) = (|()| Outcome::Done, self.memory.links);
        // With no room for something, a command fails as it does at a limit of 0.
        let code = |world: &Self, id| world.body_slot(id).map(|_| links);
        let walkers =
            |world: &Self, id| code(world, id)?.walkers.ok_or(Error::Unknown(Store::Walkers));
        match *command {
            Command::SpawnBody(body) => self.spawn_body(body).map(Outcome::Body),
            Command::DespawnBody(id) => self.despawn_body(id).map(done),
            Command::SetBody(id, body) => self.set_body(id, body).map(done),
            Command::Steer(id, steer) => self.steer(id, steer).map(done),
            Command::SetVelocity(id, velocity) => self.set_velocity(id, velocity).map(done),
            Command::Impulse(id, impulse) => self.impulse(id, impulse).map(done),
            Command::Teleport(id, position) => self.teleport(id, position).map(done),
            Command::PatchSprite(id, ref patch) => {
                (code(self, id)?.sprites.ok_or(Error::SpriteSize)?.patch)(self, id, patch).map(done)
            }
            Command::Shatter(id, debris) => self.shatter(id, debris).map(Outcome::Dropped),
            Command::AddSegment(segment) => {
                (links.segment_calls.ok_or(Error::Full(Store::Segments))?.add)(self, segment)
                    .map(Outcome::Segment)
            }
            Command::ClearSegments => {
                self.clear_segments();
                Ok(Outcome::Done)
            }
            Command::SetWalk(id, walk) => match code(self, id)?.walkers {
                Some(code) => (code.set_walk)(self, id, walk).map(done),
                None => walk.map_or(Ok(Outcome::Done), |_| Err(Error::Full(Store::Walkers))),
            },
            Command::Jump(id, speed) => (walkers(self, id)?.jump)(self, id, speed).map(done),
            Command::CutJump(id) => (walkers(self, id)?.cut_jump)(self, id).map(done),
            Command::DropThrough(id) => (walkers(self, id)?.drop_through)(self, id).map(done),
            Command::AddForce(_)
            | Command::SetForce(..)
            | Command::RemoveForce(_)
            | Command::AddMaterial(_)
            | Command::SetMaterial(..)
            | Command::SetEmitter(..)
            | Command::StopEmitter(_)
            | Command::Spawn(_)
            | Command::AddEffect(_)
            | Command::RemoveEffect(_)
            | Command::Fan(..)
            | Command::SetParticle(..)
            | Command::RemoveParticle(_)
            | Command::Spray(..)
            | Command::Burst(_)
            | Command::ClearParticles(_)
            | Command::Carve(_)
            | Command::Fill(_)
            | Command::Stamp(_)
            | Command::ReportContacts(_)
            | Command::FillWith(..)
            | Command::AddPolygon(..)
            | Command::SetSpin(..)
            | Command::SetTorque(..)
            | Command::ImpulseAt(..)
            | Command::AddJoint(..)
            | Command::RemoveJoint(..)
            | Command::SetMotor(..)
            | Command::SetTarget(..)
            | Command::AddChain(..)
            | Command::Explode(_) => {
                debug_assert!(false, "`apply` carries these out itself");
                Ok(Outcome::Done)
            }
        }
    }
}
