//! Polygons, spins and torques, and the code for rotation as the rest of a world reaches it through its links.

use super::memory::{Access, Header};
use super::{Command, Error, Outcome, Store, World, first, first_mut};
use crate::dynamics::body::rotor::{MANIFOLDS_PER_BODY, Outlines, PolygonId, Rotor};
use crate::dynamics::body::solver::Solver;
use crate::dynamics::body::solver::rigid::{self, Stores};
use crate::dynamics::body::{Body, BodyId, Shape};
use crate::dynamics::particle::Burst;
use crate::dynamics::workers::Workers;
use crate::geometry::polygon::{Polygon, PolygonSlot};
use crate::geometry::{Figure, Period, Turning, TurningCode};
use crate::math::{Angle, MAX_SPEED, Scalar, Vec2};

#[derive(Debug)]
pub(crate) struct Rotation {
    pub(super) step: fn(&mut Solver<'_, '_>, &mut Stores<'_>, &Header, usize, &mut Workers<'_>),
    pub(super) turning: &'static dyn Turning,
    apply: fn(&mut World<'_>, &Command) -> Result<Outcome, Error>,
    /// Before a body is removed, and after it has replaced this one.
    pub(super) remove: fn(&mut World<'_>, BodyId),
    pub(super) replace: fn(&mut World<'_>, BodyId, &Body),
    /// After a blast has pushed the bodies.
    pub(super) push: fn(&mut World<'_>, &Burst),
}

pub(crate) static ROTATION: Rotation = Rotation {
    step,
    turning: &TurningCode,
    apply,
    remove: |world, id| world.release_partners(id, true),
    replace: |world, id, old| _ = world.follow_body(id, old),
    push: |world, burst| {
        (0..world.body_slots().len()).for_each(|index| _ = world.spin_by_blast(index, burst))
    },
};

fn step(
    solver: &mut Solver<'_, '_>,
    all: &mut Stores<'_>,
    header: &Header,
    free: usize,
    workers: &mut Workers<'_>,
) {
    let manifolds = header.limits.bodies * MANIFOLDS_PER_BODY as u32;
    let mut stores = Stores {
        rotors: first_mut(all.rotors, header.bodies),
        movers: first_mut(all.movers, header.bodies),
        constraints: first_mut(all.constraints, manifolds),
        impulses: first_mut(all.impulses, manifolds),
        kept: all.kept,
        joints: first_mut(all.joints, header.joints),
        couplings: first_mut(all.couplings, header.joints),
    };
    rigid::step(solver, &mut stores, free, workers);
    all.kept = stores.kept;
}

fn apply(world: &mut World<'_>, command: &Command) -> Result<Outcome, Error> {
    match *command {
        Command::AddPolygon(polygon) => return world.add_polygon(polygon).map(Outcome::Shape),
        Command::AddJoint(joint) => return world.add_joint(joint).map(Outcome::Joint),
        Command::AddChain(chain) => return world.add_chain(chain).map(Outcome::Body),
        Command::SetSpin(id, spin) => world.set_spin(id, spin)?,
        Command::SetTorque(id, torque) => world.set_torque(id, torque)?,
        Command::ImpulseAt(id, impulse, point) => world.impulse_at(id, impulse, point)?,
        Command::RemoveJoint(id) => world.remove_joint(id)?,
        Command::SetMotor(id, motor) => world.set_motor(id, motor)?,
        Command::SetTarget(id, target) => world.set_target(id, target)?,
        _ => debug_assert!(false, "`World::apply` carries out the others"),
    }
    Ok(Outcome::Done)
}

impl<M: Access> World<'_, M> {
    /// The polygon that a shape stands for, as it was added. A body's position is at its
    /// [`centroid`](Polygon::centroid).
    pub fn polygon(&self, id: PolygonId) -> Result<Polygon, Error> {
        self.outlines().polygon(id).map(|slot| slot.polygon).ok_or(Error::Unknown(Store::Polygons))
    }

    /// The torque that [was set](World::set_torque) on a body.
    pub fn torque(&self, id: BodyId) -> Result<Scalar, Error> {
        self.body_slot(id)?;
        Ok(self.rotors().get(usize::from(id.index)).map_or(Scalar::ZERO, |rotor| rotor.torque))
    }

    pub(crate) fn outlines(&self) -> Outlines<'_> {
        let memory = self.memory.shared();
        memory.links.outlines(memory.header, memory.sprites, memory.polygons)
    }

    /// One for each body slot, or none.
    pub(crate) fn rotors(&self) -> &[Rotor] {
        let memory = self.memory.shared();
        first(
            memory.rotors,
            if memory.header.limits.allows_rotation() { memory.header.bodies } else { 0 },
        )
    }
}

impl World<'_> {
    /// Gives the shape of a polygon, for any number of bodies. The same polygon gets the same shape.
    ///
    /// At the limit of polygons it takes the place of one that no body has, or else fails.
    ///
    /// ```
    /// use bitfall::*;
    ///
    /// const SETUP: Setup = Setup::new(64, 64, Limits::new().with_bodies(1).with_polygons(1));
    /// let mut storage = <storage_for!(SETUP)>::new();
    /// let mut world = World::create(&mut storage, &SETUP)?;
    /// let wedge = Polygon::new(&[(0, 0), (12, 0), (0, 9)].map(|(x, y)| Vec2::from_int(x, y)))?;
    /// let (shape, wood) = (world.add_polygon(wedge)?, world.add_material(Material::new())?);
    /// let id = world.spawn_body(Body::new(shape, Vec2::from_int(20, 20) + wedge.centroid(), wood))?;
    /// assert!(world.bodies_at(Vec2::from_int(21, 21), u16::MAX).eq([id]));
    /// # Ok::<(), bitfall::Error>(())
    /// ```
    pub fn add_polygon(&mut self, polygon: Polygon) -> Result<Shape, Error> {
        let (count, limit) = (self.memory.header.polygons, self.limits().polygons);
        let known = self.outlines().polygons.iter().position(|slot| slot.polygon == polygon);
        let index = match known {
            Some(index) => index,
            None if count < limit => count as usize,
            None => self.unused_polygon().ok_or(Error::Full(Store::Polygons))?,
        };
        let slot = self.memory.polygons.get_mut(index).ok_or(Error::Full(Store::Polygons))?;
        if known.is_none() {
            let generation = if count < limit { 0 } else { slot.generation.wrapping_add(1) };
            (*slot, self.memory.header.polygons) =
                (PolygonSlot::new(polygon, generation), (count + 1).min(limit));
        }
        let (generation, reach) = (slot.generation, Scalar::from_raw(slot.reach));
        Ok(Shape::Polygon(PolygonId { index: index as u16, generation, reach }))
    }

    fn unused_polygon(&mut self) -> Option<usize> {
        let polygons = first_mut(self.memory.polygons, self.memory.header.polygons);
        polygons.iter_mut().for_each(|slot| slot.used = false);
        for slot in
            first(self.memory.bodies, self.memory.header.bodies).iter().filter(|slot| slot.live)
        {
            if let Shape::Polygon(id) = slot.body.shape {
                polygons.get_mut(usize::from(id.index)).into_iter().for_each(|it| it.used = true);
            }
        }
        polygons.iter().position(|slot| !slot.used)
    }

    /// Sets a body's [`spin`](Body::spin). This is how a kinematic one is turned.
    ///
    /// Like the next two, it fails in a world whose limits do not allow rotation.
    pub fn set_spin(&mut self, id: BodyId, spin: Angle) -> Result<(), Error> {
        self.rotor_mut(id)?.spin = 0;
        self.nudge(id, |body| body.spin = spin)
    }

    /// Sets the torque on a dynamic body that rotates, in mass x pixels^2 / ticks^2, from +x towards +y.
    /// It holds until it is changed.
    pub fn set_torque(&mut self, id: BodyId, torque: Scalar) -> Result<(), Error> {
        let old = core::mem::replace(&mut self.rotor_mut(id)?.torque, torque);
        self.body_slot_mut(id).map(|slot| slot.body.resting &= old == torque)
    }

    /// As [`impulse`](Self::impulse), at a point in the world, so that it also spins a body that rotates.
    pub fn impulse_at(&mut self, id: BodyId, impulse: Vec2, point: Vec2) -> Result<(), Error> {
        self.rotor_mut(id)?;
        let body = self.body(id)?;
        let mass = body.mass_among(self.material_slots());
        let point = Period::of(&self.ground()).nearest(point, body.position);
        self.add_spin(id.index.into(), (impulse / mass).clamp_axes(MAX_SPEED), point);
        self.impulse(id, impulse)
    }

    pub(super) fn rotor_mut(&mut self, id: BodyId) -> Result<&mut Rotor, Error> {
        if !self.limits().allows_rotation() || self.limits().bodies == 0 {
            return Err(Error::Full(Store::Rotation));
        }
        self.body_slot(id)?;
        self.memory.rotors.get_mut(usize::from(id.index)).ok_or(Error::Full(Store::Rotation))
    }

    /// Gives a body the spin that comes with a change of `velocity` at a point.
    fn add_spin(&mut self, index: usize, velocity: Vec2, point: Vec2) -> Option<()> {
        let body = self
            .body_slots()
            .get(index)
            .map(|slot| &slot.body)
            .filter(|it| it.rotates && !it.kinematic)?;
        let (gyration, top) = (rigid::gyration(body, self.outlines()), i64::from(body.top_spin()));
        let change = rigid::spin_of_moment(point - body.position, velocity, gyration);
        let (body, rotor) =
            (&mut self.memory.bodies.get_mut(index)?.body, self.memory.rotors.get_mut(index)?);
        let spin = (i64::from(Rotor::fine(body.spin, rotor.spin)) + change).max(-top).min(top);
        (body.spin, rotor.spin) = Rotor::split(spin as i32);
        body.resting &= change == 0;
        Some(())
    }

    /// A blast's push acts at the nearest point of a body.
    fn spin_by_blast(&mut self, index: usize, burst: &Burst) -> Option<()> {
        let slot =
            self.body_slots().get(index).filter(|slot| slot.live && slot.body.is_turned())?;
        let kick = burst.kick(slot.body.position, slot.body.mass_among(self.material_slots()));
        let figure = (kick != Vec2::ZERO).then(|| slot.figure(slot.body.position, self.outlines()));
        let Figure::Turned(turned) = figure? else { return None };
        let from = slot.body.position
            + (burst.center - slot.body.position).clamp_axes(Scalar::from_int(8192));
        let (outward, distance, _) = turned.convex().distance(from);
        self.add_spin(index, kick, from - outward.times(distance.max(0)))
    }

    /// Brings a body's rotor and its joints up to date with what was set.
    fn follow_body(&mut self, id: BodyId, old: &Body) -> Option<()> {
        let (new, rotor) = (self.body(id).ok()?, self.rotor_mut(id).ok()?);
        if new.angle != old.angle || !new.rotates {
            rotor.angle = 0;
        }
        if new.spin != old.spin || !new.rotates {
            rotor.spin = 0;
        }
        self.release_partners(id, false);
        Some(())
    }

    /// `unlinked` is what the command's method says in a world whose limits allow no rotation.
    pub(super) fn apply_to_rotors(
        &mut self,
        command: &Command,
        unlinked: Error,
    ) -> Result<Outcome, Error> {
        self.memory.links.rotation.map_or(Err(unlinked), |code| (code.apply)(self, command))
    }
}
