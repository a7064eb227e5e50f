//! A world during a call. Every change goes through here, so that a recording misses none.

use core::ops::Deref;

use bitfall::storage::Code;
use bitfall::*;

#[cfg(not(feature = "module"))]
pub(crate) use super::journal::Journal;
use super::solids;
#[cfg(feature = "module")]
pub(crate) use crate::module::journal::Journal;

pub(crate) struct Open<'a> {
    /// What is changed directly is not recorded.
    pub(crate) unrecorded: World<'a>,
    pub(crate) journal: Journal,
    pub(super) code: Code,
}

impl<'a> Deref for Open<'a> {
    type Target = World<'a>;

    fn deref(&self) -> &World<'a> {
        &self.unrecorded
    }
}

/// Lends methods of [`World`], each with the [`Command`] that takes the same arguments, and the
/// code that the world needs from then on.
macro_rules! commands {
    ($($method:ident($($name:ident: $type:ty),*) -> $result:ty = $command:ident $(, $code:expr)?;)*) => {$(
        pub(crate) fn $method(&mut self, $($name: $type),*) -> Result<$result, Error> {
            $(self.link($code);)?
            let result = self.unrecorded.$method($($name),*)?;
            self.journal.applied([Command::$command($($name),*)]);
            Ok(result)
        }
    )*};
}

impl Open<'_> {
    commands! {
        add_force(force: Force) -> u8 = AddForce;
        set_force(index: u8, force: Force) -> () = SetForce;
        remove_force(index: u8) -> () = RemoveForce;
        add_material(material: Material) -> MaterialId = AddMaterial;
        set_material(id: MaterialId, material: Material) -> () = SetMaterial;
        set_emitter(slot: u16, emitter: Emitter) -> () = SetEmitter;
        stop_emitter(slot: u16) -> () = StopEmitter;
        spawn(particle: Particle) -> () = Spawn;
        spray(spray: Spray, count: u32) -> u32 = Spray;
        burst(burst: Burst) -> u32 = Burst;
        fan(spray: Spray, cone: Cone, count: u32) -> u32 = Fan;
        set_particle(index: u32, particle: Particle) -> () = SetParticle;
        remove_particle(index: u32) -> () = RemoveParticle;
        add_effect(effect: Effect) -> () = AddEffect, Code::EFFECTS;
        remove_effect(effect: Effect) -> () = RemoveEffect;

        carve(region: Region) -> () = Carve;
        fill(region: Region) -> () = Fill;
        fill_with(region: Region, kind: Kind) -> () = FillWith;
        explode(explosion: Explosion) -> u32 = Explode;

        spawn_body(body: Body) -> BodyId = SpawnBody, const { solids(Code::BODIES) };
        despawn_body(id: BodyId) -> () = DespawnBody;
        set_body(id: BodyId, body: Body) -> () = SetBody;
        steer(id: BodyId, steer: Vec2) -> () = Steer;

        set_velocity(id: BodyId, velocity: Vec2) -> () = SetVelocity;
        impulse(id: BodyId, impulse: Vec2) -> () = Impulse;
        teleport(id: BodyId, position: Vec2) -> () = Teleport;
        shatter(id: BodyId, debris: Debris) -> u32 = Shatter;

        add_polygon(polygon: Polygon) -> Shape = AddPolygon;
        set_spin(id: BodyId, spin: Angle) -> () = SetSpin;
        set_torque(id: BodyId, torque: Scalar) -> () = SetTorque;
        impulse_at(id: BodyId, impulse: Vec2, point: Vec2) -> () = ImpulseAt;
        add_joint(joint: Joint) -> JointId = AddJoint;
        remove_joint(id: JointId) -> () = RemoveJoint;
        set_motor(id: JointId, motor: Option<Motor>) -> () = SetMotor;
        set_target(id: JointId, target: Vec2) -> () = SetTarget;
        add_chain(chain: Chain) -> BodyId = AddChain;

        add_segment(segment: Segment) -> u32 = AddSegment, const { solids(Code::SEGMENTS) };

        set_walk(id: BodyId, walk: Option<Walk>) -> () = SetWalk, const { solids(Code::UPRIGHT) };
        jump(id: BodyId, speed: Scalar) -> () = Jump;
        cut_jump(id: BodyId) -> () = CutJump;
        drop_through(id: BodyId) -> () = DropThrough;
    }

    pub(crate) fn link(&mut self, code: Code) {
        self.code = self.code.or(code);
        self.code.lend_to(&mut self.unrecorded);
    }

    pub(crate) fn clear_particles(&mut self, region: Region) -> u32 {
        self.journal.applied([Command::ClearParticles(region)]);
        self.unrecorded.clear_particles(region)
    }

    pub(crate) fn report_contacts(&mut self, on: bool) {
        self.journal.applied([Command::ReportContacts(on)]);
        self.unrecorded.report_contacts(on);
    }

    pub(crate) fn stamp(
        &mut self,
        mask: Mask<'_>,
        at: (i32, i32),
        kind: Kind,
    ) -> Result<(), Error> {
        self.unrecorded.stamp(mask, at, kind)?;
        self.journal.applied(StampPatch::split(mask, at, kind).map(Command::Stamp));
        Ok(())
    }

    pub(crate) fn clear_segments(&mut self) {
        self.journal.applied([Command::ClearSegments]);
        self.unrecorded.clear_segments();
    }

    pub(crate) fn spawn_sprite(&mut self, body: Body, mask: Mask<'_>) -> Result<BodyId, Error> {
        self.link(const { solids(Code::BODIES) });
        let (id, mut body) = (self.unrecorded.spawn_sprite(body, mask)?, body);
        body.shape = Shape::of(mask);
        self.journal.applied([Command::SpawnBody(body)].into_iter().chain(patches(id, mask)));
        Ok(id)
    }

    pub(crate) fn set_sprite(&mut self, id: BodyId, mask: Mask<'_>) -> Result<(), Error> {
        self.unrecorded.set_sprite(id, mask)?;
        self.journal.applied(patches(id, mask));
        Ok(())
    }

    pub(crate) fn step(&mut self, forces: &[&dyn UserForce]) -> Result<Dropped, Error> {
        let dropped = self.unrecorded.step_with(forces, &mut CodePath::default())?;
        self.journal.stepped(&self.unrecorded);
        Ok(dropped)
    }
}

fn patches(id: BodyId, mask: Mask<'_>) -> impl Iterator<Item = Command> {
    SpritePatch::split(mask).map(move |patch| Command::PatchSprite(id, patch))
}
