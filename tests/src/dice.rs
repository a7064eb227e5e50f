//! Random commands, most of them sensible and some absurd.

use bitfall::{
    Air, Angle, Attractor, Body, BodyId, Burst, Command, Cone, Debris, Edge, Edges, Effect,
    Emitter, Explosion, Force, Gravity, Kind, Mask, Material, MaterialId, Particle, Random, Region,
    Scalar, Segment, Shape, Spray, SpritePatch, StampPatch, Turbulence, Vec2, Vortex, Walk, Wind,
};
use bitfall::{Anchor, Chain, Joint, JointId, JointKind, Motor, Polygon, PolygonId, Spring};

/// A generator, and the side of the square in which most points lie.
pub(crate) struct Dice(pub(crate) Random, pub(crate) f64);

impl Dice {
    pub(crate) fn below(&mut self, bound: u32) -> u32 {
        self.0.below(bound)
    }

    /// From 0 to `most`, and once in a while far beyond.
    fn size(&mut self, most: f64) -> Scalar {
        let most = if self.below(16) == 0 { Scalar::MAX } else { Scalar::from_f64(most) };
        most * self.0.share()
    }

    fn point(&mut self) -> Vec2 {
        Vec2::new(self.size(self.1), self.size(self.1))
    }

    fn vector(&mut self, most: f64) -> Vec2 {
        let size = self.size(most);
        Vec2::new(self.0.spread(size), self.0.spread(size))
    }

    fn id(&mut self) -> MaterialId {
        MaterialId(self.below(3) as u8)
    }

    pub(crate) fn material(&mut self) -> Material {
        let material = Material::new().with_mass(self.size(4.0)).with_grip(self.size(2.0));
        let material = material.with_bounce(self.0.share()).with_friction(self.0.share());
        let settles = [None, None, Some(Kind::Sand), Some(Kind::Water)][self.below(4) as usize];
        let material = material.with_density(self.size(2.0)).with_settles(settles);
        match self.below(2) {
            0 => material,
            _ => material.with_life(self.below(40) as u16, self.below(40) as u16),
        }
    }

    /// Half of the time walls, and else of any kind.
    pub(crate) fn edges(&mut self) -> Edges {
        let mut pair = || match self.below(3) {
            0 => [Edge::Wrap; 2],
            _ => [(); 2].map(|()| [Edge::Wall, Edge::Open, Edge::Free][self.below(3) as usize]),
        };
        let ([left, right], [top, bottom]) = (pair(), pair());
        let each = Edges::new(left, right, top, bottom);
        [Edges::Wall, Edges::Wall, Edges::Wall, Edges::Open, each, each][self.below(6) as usize]
    }

    pub(crate) fn kind(&mut self) -> Kind {
        Kind::ALL[self.below(5) as usize]
    }

    fn force(&mut self) -> Force {
        match self.below(6) {
            4 => Vortex::new(self.point(), self.vector(1.0).x, self.size(40.0)).into(),
            5 => Turbulence::new(self.vector(1.0).x, self.size(20.0), self.below(30) as u16).into(),
            0 => Air::new(self.0.share() * self.0.share()).into(),
            1 => Gravity::new(self.vector(0.5), self.size(8.0)).into(),
            2 => Wind::new(self.vector(3.0), self.0.share() * self.0.share()).into(),
            _ => Attractor::new(self.point(), self.vector(1.0).x, self.size(40.0)).into(),
        }
    }

    pub(crate) fn spray(&mut self) -> Spray {
        let spray = Spray::new(self.point() / Scalar::from_int(3), self.id());
        let spray = spray.with_size(self.point()).with_velocity(self.vector(3.0));
        spray.with_spread(self.size(4.0)).with_tag(self.below(256) as u8)
    }

    fn cone(&mut self) -> Cone {
        let [angle, spread] = [1.0, 0.5].map(|most| Angle::from_turns(self.size(most)));
        Cone::new(angle, spread, self.size(2.0), self.size(6.0))
    }

    pub(crate) fn effect(&mut self) -> Effect {
        let (material, sparks, speed) = (self.id(), self.id(), self.size(3.0));
        let (emitter, force, number) =
            (self.below(3) as u16, self.below(3) as u8, self.below(9) as u16);
        match self.below(9) {
            0 => Effect::DieOnHit(material),
            1 => Effect::StickOnHit(material),
            2 => Effect::OnDeath { material, count: number, speed, sparks },
            3 => Effect::Trail { material, every: 4 * number, speed, sparks },
            4 => Effect::LifeSpread { material, ticks: number.pow(5) },
            5 => Effect::Cone { emitter, cone: self.cone() },
            6 => Effect::Follow { emitter, body: BodyId { index: number / 3, generation: 0 } },
            7 => Effect::ForceArea { force, origin: self.vector(self.1), size: self.point() },
            _ => Effect::ForceMaterial { force, material },
        }
    }

    fn effect_command(&mut self) -> Command {
        match self.below(8) {
            0 => Command::Fan(self.spray(), self.cone(), self.below(20)),
            1 => {
                let particle = Particle::new(self.point(), self.vector(4.0), self.id());
                Command::SetParticle(self.below(40), particle)
            }
            2 => Command::RemoveParticle(self.below(40)),
            3 => Command::RemoveEffect(self.effect()),
            _ => Command::AddEffect(self.effect()),
        }
    }

    pub(crate) fn region(&mut self) -> Region {
        match self.below(3) {
            0 => Region::Disc { center: self.point(), radius: self.size(8.0) },
            1 => Region::Capsule { from: self.point(), to: self.point(), radius: self.size(3.0) },
            _ => Region::Rect { origin: self.point(), size: self.vector(16.0) },
        }
    }

    pub(crate) fn body(&mut self) -> Body {
        let shape = match self.below(3) {
            0 => Shape::Box(Vec2::new(self.size(12.0), self.size(12.0)) / Scalar::from_f64(1.5)),
            1 => Shape::Disc(self.size(5.0)),
            _ => Shape::Sprite { width: self.below(12) as u16, height: self.below(7) as u16 },
        };
        let mut body = Body::new(shape, self.point() / Scalar::from_int(2), self.id());
        (body.velocity, body.step_height) = (self.vector(6.0), self.size(3.0));
        (body.thrust, body.turn_rate) = (self.size(0.5), Angle::from_turns(self.size(0.1)));
        body.mass = (self.below(2) == 0).then(|| self.size(9.0));
        [body.kinematic, body.sensor, body.one_way] = [5, 9, 9].map(|odds| self.below(odds) == 0);
        body
    }

    pub(crate) fn walk(&mut self) -> Walk {
        let walk = Walk::new(self.size(4.0)).with_max_slope(self.size(3.0));
        walk.with_snap(self.size(8.0)).with_jump_cut(self.0.share())
    }

    /// One that only a world with rotation takes.
    pub(crate) fn rotary_command(&mut self) -> Command {
        let [a, b] = [(); 2].map(|()| BodyId { index: self.below(4) as u16, generation: 0 });
        let (b, id) = (
            (self.below(3) > 0).then_some(b),
            JointId { index: self.below(2) as u16, generation: 0 },
        );
        let (from, to) = (self.point() / Scalar::from_int(2), self.point() / Scalar::from_int(2));
        let motor = (self.below(3) > 0).then(|| Motor::new(self.vector(0.05).x, self.size(20.0)));
        match self.below(14) {
            0 => {
                let corners = [(); 3].map(|()| self.vector(6.0));
                Polygon::new(&corners).map_or(Command::RemoveJoint(id), Command::AddPolygon)
            }
            1 => Command::SetSpin(a, Angle::from_turns(self.vector(0.1).x)),
            2 => Command::SetTorque(a, self.vector(1.0).x),
            3 => Command::ImpulseAt(a, self.vector(4.0), from),
            4..7 => {
                let range = (self.below(2) == 0).then(|| [self.size(0.2), self.size(0.5)]);
                let spring =
                    (self.below(2) == 0).then(|| Spring::new(self.size(60.0), self.size(1.0)));
                let length = range.map(|range| range.map(|part| part * Scalar::from_int(40)));
                let joint = match self.below(3) {
                    0 => Joint::weld(a, b, from),
                    1 => Joint::hinge(a, b, from).with_kind(JointKind::hinge(range, motor)),
                    _ => Joint::new(JointKind::distance(length, spring), a, from, b, to),
                };
                let break_at = (self.below(3) == 0).then(|| self.size(9.0));
                Command::AddJoint(joint.with_break_at(break_at).with_collides(self.below(4) == 0))
            }
            7 => Command::RemoveJoint(id),
            8 => Command::SetMotor(id, motor),
            9 => Command::SetTarget(id, to),
            10 => Command::AddChain(
                Chain::new(from, to, 2, self.id()).with_end(b.map_or(Anchor::Free, Anchor::Body)),
            ),
            _ => {
                let mut body = self
                    .body()
                    .with_rotates(true)
                    .with_angle(Angle::from_raw(self.0.next_u32() as u16));
                if self.below(3) == 0 {
                    body.shape = Shape::Polygon(PolygonId::from_bits(1 + self.below(2)));
                }
                if self.below(2) == 0 {
                    Command::SpawnBody(body)
                } else {
                    Command::SetBody(a, body)
                }
            }
        }
    }

    fn solid_command(&mut self) -> Command {
        let id = BodyId { index: self.below(4) as u16, generation: self.below(3) as u16 / 2 };
        let debris = Debris::new(self.id(), self.size(4.0));
        match self.below(21) {
            0 => {
                let blast = Explosion::new(self.point(), self.size(5.0)).with_debris(debris);
                Command::Explode(blast.with_push(self.size(30.0), self.size(6.0)))
            }
            1 => Command::DespawnBody(id),
            2 => Command::SetBody(id, self.body()),
            3 => Command::Steer(id, self.vector(2.0)),
            4 => Command::SetVelocity(id, self.vector(9.0)),
            5 => Command::Impulse(id, self.vector(9.0)),
            6 => Command::Teleport(id, self.point()),
            7 => {
                let pixels = self.0.next_u64().to_le_bytes();
                Command::PatchSprite(
                    id,
                    SpritePatch::split(Mask::new(8, 8, &pixels).unwrap()).next().unwrap(),
                )
            }
            8 => Command::Shatter(id, debris),
            9 => Command::ClearSegments,
            10 => Command::AddSegment(Segment::circle(self.point(), self.size(30.0))),
            11..13 => {
                let segment = Segment::new(self.vector(self.1), self.point());
                Command::AddSegment(segment.with_one_way(self.below(5) == 0))
            }
            13 => Command::SetWalk(id, (self.below(8) > 0).then(|| self.walk())),
            14 => Command::Jump(id, self.size(6.0)),
            15 => Command::CutJump(id),
            16 => Command::DropThrough(id),
            17 => Command::ReportContacts(self.below(3) > 0),
            _ => Command::SpawnBody(self.body()),
        }
    }

    pub(crate) fn command(&mut self) -> Command {
        if self.below(8) == 0 {
            return self.effect_command();
        }
        match self.below(26) {
            0 => Command::AddForce(self.force()),
            1 => Command::SetForce(self.below(3) as u8, self.force()),
            2 => Command::RemoveForce(self.below(3) as u8),
            3 => Command::AddMaterial(self.material()),
            4 => Command::SetMaterial(self.id(), self.material()),
            5 => {
                let ticks = self.below(30).checked_sub(10);
                let emitter = Emitter::new(self.spray(), self.size(2.0)).with_ticks(ticks);
                Command::SetEmitter(self.below(2) as u16, emitter)
            }
            6 => Command::StopEmitter(self.below(3) as u16),
            7 => Command::Spawn(Particle::new(self.point(), self.vector(40.0), self.id())),
            8 => Command::Spray(self.spray(), self.below(20)),
            9 => {
                let burst = Burst::new(self.point()).with_push(self.size(30.0), self.size(6.0));
                Command::Burst(burst.with_sparks(self.below(20), self.size(5.0), self.id()))
            }
            10 => Command::ClearParticles(self.region()),
            11 => Command::Carve(self.region()),
            12 => Command::Fill(self.region()),
            14 => Command::FillWith(self.region(), self.kind()),
            13 => {
                let (pixels, at) = ((self.0.next_u64() | 1).to_le_bytes(), self.below(1600) as i32);
                let (mask, kind) = (Mask::new(16, 4, &pixels).unwrap(), self.kind());
                Command::Stamp(
                    StampPatch::split(mask, (at % 40 - 8, at / 40 - 2), kind).next().unwrap(),
                )
            }
            _ => self.solid_command(),
        }
    }
}
