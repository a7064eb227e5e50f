//! One recording with every feature. Its scenes stand apart on a floor of rock, so that a change of
//! rule in one leaves the others as they are.

use bitfall::Command::*;
use bitfall::{
    Air, Angle, Attractor, Body, BodyId, Chain, Command, Cone, Debris, Edge, Edges, Effect,
    Emitter, Explosion, Gravity, Joint, JointId, JointKind, Kind, Limits, Mask, MaterialId, Motor,
    Particle, Polygon, PolygonId, Region, Segment, Setup, Shape, Share, Spring, SpritePatch,
    StampPatch, Terrain, Turbulence, Vortex, Walk, Wind,
};
use bitfall_tests::features::Features;
use bitfall_tests::script::Script;
use bitfall_tests::shorthand::{s, surface, v};

const WOOD: MaterialId = MaterialId(0);
const GRAIN: MaterialId = MaterialId(1);
const ROCKET: MaterialId = MaterialId(2);
const SPARK: MaterialId = MaterialId(3);

const RING: Mask<'_> = bitfall::mask! { ".####." "##..##" "##..##" ".####." };

/// A script, and how many bodies it has spawned at tick 0.
struct Stage(Script, u16);

impl Stage {
    fn at(&mut self, tick: usize, commands: impl IntoIterator<Item = Command>) {
        self.0.ticks[tick].extend(commands);
    }

    fn spawn(&mut self, body: Body) -> BodyId {
        self.at(0, [SpawnBody(body)]);
        self.1 += 1;
        BodyId { index: self.1 - 1, generation: 0 }
    }
}

fn rect(x: i32, y: i32, width: i32, height: i32) -> Region {
    Region::Rect { origin: v(x, y), size: v(width, height) }
}

fn block(x: i32, y: i32, width: i32, height: i32) -> Body {
    Body::new(Shape::Box(v(width, height)), v(x, y), WOOD)
}

fn ball(x: i32, y: i32) -> Body {
    Body::new(Shape::Disc(s(2)), v(x, y), WOOD)
}

pub(crate) fn script() -> Script {
    let limits = Limits::new().with_particles(160).with_events(512).with_effects(12);
    let limits = limits.with_bodies(20).with_sprite_bytes(4).with_segments(6).with_walkers(1);
    let limits = limits.with_overlaps(4).with_joints(8).with_polygons(1);
    let setup = Setup::new(200, 160, limits)
        .with_terrain(Terrain::Kinds(Mask::EMPTY))
        .with_edges(Edges::new(Edge::Wrap, Edge::Wrap, Edge::Free, Edge::Open));
    let mut stage = Stage(Script::new(setup, 90), 0);
    let wood = surface(0.1, 0.3).with_density(s(0.7)).with_rolling(Share::from_f64(0.05));
    let materials = [
        wood,
        surface(0.1, 0.6).with_settles(Some(Kind::Sand)),
        surface(0.5, 0.2).with_life(40, 0),
        surface(0.5, 0.2).with_life(0, 12),
    ];
    stage.at(0, materials.map(AddMaterial));
    stage.at(0, [AddForce(Gravity::DEFAULT.into()), FillWith(rect(0, 58, 188, 102), Kind::Rock)]);
    for scene in [pond, stroll, press, quarry, machines, shaft, fireworks] {
        scene(&mut stage);
    }
    stage.at(75, [SetForce(0, Gravity::new(v(0.1, 0.2), s(4)).into())]);
    stage.at(80, [SetMaterial(WOOD, wood.with_grip(s(0.2))), ReportContacts(false)]);
    stage.at(85, [ClearSegments, RemoveForce(4)]);
    stage.0
}

/// A ball and a wedge come up through water, and sand falls into it.
fn pond(stage: &mut Stage) {
    let banks = [2, 32].map(|x| FillWith(rect(x, 36, 2, 22), Kind::Rock));
    let wedge = Polygon::new(&[v(0, 0), v(8, 1), v(6, 5), v(0, 4)]).unwrap();
    stage.at(0, banks);
    stage.at(0, [FillWith(rect(4, 42, 28, 16), Kind::Water), AddPolygon(wedge)]);
    stage.spawn(ball(9, 52));
    stage.spawn(
        Body::new(Shape::Polygon(PolygonId::from_bits(1)), v(22, 52), WOOD).with_rotates(true),
    );
    stage.at(20, [FillWith(rect(12, 24, 8, 6), Kind::Sand)]);
}

/// A walker steps off a shelf onto a ledge, jumps, and drops through the ledge and a sensor.
fn stroll(stage: &mut Stage) {
    let walker = stage.spawn(block(42, 26, 4, 6).with_step_height(s(2)));
    stage.spawn(
        block(41, 30, 6, 2).with_kinematic(true).with_one_way(true).with_velocity(v(0, 0.01)),
    );
    stage.spawn(block(52, 44, 28, 2).with_kinematic(true).with_sensor(true));
    let ledge = Segment::new(v(38, 36), v(66, 36)).with_one_way(true);
    stage.at(0, [AddSegment(ledge), SetWalk(walker, Some(Walk::new(s(1))))]);
    stage.at(3, [Steer(walker, v(1, 0))]);
    stage.at(16, [Steer(walker, v(0, 0))]);
    stage.at(25, [Jump(walker, s(2))]);
    stage.at(28, [CutJump(walker)]);
    stage.at(45, [DropThrough(walker)]);
}

/// One crate is crushed, and another falls asleep.
fn press(stage: &mut Stage) {
    stage.spawn(block(73, 55, 6, 6));
    let ram = stage.spawn(block(73, 48, 8, 2).with_kinematic(true).with_velocity(v(0, 0.3)));
    stage.at(20, [SetVelocity(ram, v(0, -0.3))]);
    stage.at(40, [DespawnBody(ram)]);
    stage.spawn(block(82, 56, 4, 4).with_destructible(false));
}

/// A sprite lands on sand, which a blast throws. Deep in the rock, a particle is buried.
fn quarry(stage: &mut Stage) {
    let sprite = stage.spawn(Body::new(Shape::of(RING), v(104, 48), WOOD));
    stage.at(0, SpritePatch::split(RING).map(|patch| PatchSprite(sprite, patch)));
    stage.at(0, [FillWith(rect(94, 54, 22, 4), Kind::Sand), Fill(rect(118, 52, 4, 6))]);
    stage.at(5, StampPatch::split(RING, (116, 48), Kind::Solid).map(Stamp));
    let blast = Explosion::new(v(107, 54), s(3)).with_debris(Debris::new(GRAIN, s(1)));
    stage.at(25, [Explode(blast.with_push(s(8), s(1)))]);
    stage.at(45, [Shatter(sprite, Debris::new(SPARK, s(1))), Carve(rect(119, 52, 2, 3))]);
    stage.at(1, [FillWith(rect(90, 108, 2, 2), Kind::Free)]);
    stage.at(1, [Spawn(Particle::new(v(91, 109), v(0, 0), WOOD))]);
    stage.at(2, [FillWith(rect(90, 108, 2, 2), Kind::Rock)]);
}

/// A joint of each kind, and a ball in a circle.
fn machines(stage: &mut Stage) {
    let [arm, hand, bob, weight, dragged] = [
        block(130, 10, 8, 2),
        block(136, 10, 2, 2),
        ball(150, 8),
        ball(156, 8),
        block(150, 40, 4, 4),
    ]
    .map(|body| stage.spawn(body.with_rotates(true)));
    let motor = |spin| Some(Motor::new(s(spin), s(9)));
    let driven = JointKind::hinge(Some([s(-0.2), s(0.2)]), motor(0.01));
    let joints = [
        Joint::hinge(arm, None, v(127, 10)).with_kind(driven),
        Joint::drag(dragged, v(151, 40), Spring::new(s(20), s(0.5))),
        Joint::weld(hand, Some(arm), v(135, 10)).with_break_at(Some(s(1))),
        Joint::rod(bob, v(150, 8), None, v(145, 4)),
        Joint::rope(weight, v(156, 8), Some(bob), v(150, 8), s(8)).with_collides(true),
    ];
    let joint = |index| JointId { index, generation: 0 };
    stage.at(0, joints.map(AddJoint));
    stage.at(0, [AddSegment(Segment::circle(v(172, 44), s(9)))]);
    let wheel = stage.spawn(ball(170, 48).with_rotates(true));
    stage.at(10, [SetSpin(wheel, Angle::from_degrees(20)), SetTorque(dragged, s(0.1))]);
    stage.at(20, [SetTarget(joint(1), v(146, 34)), ImpulseAt(bob, v(1, 0), v(150, 10))]);
    stage.at(30, [SetMotor(joint(0), motor(-0.01)), Impulse(wheel, v(2, 0))]);
    stage.at(50, [Impulse(hand, v(0, 9)), AddChain(Chain::new(v(168, 6), v(180, 6), 2, WOOD))]);
    stage.at(70, [RemoveJoint(joint(4))]);
}

/// A ghost crosses the seam and falls out of the world, as do particles that miss a ramp.
fn shaft(stage: &mut Stage) {
    let ghost = ball(196, 10).with_hits_terrain(false).with_hits_particles(false);
    let ghost = stage.spawn(ghost.with_layers(2).with_mask(2).with_velocity(v(1, 0)));
    stage.at(10, [Teleport(ghost, v(194, 100))]);
    stage.at(12, [SetBody(ghost, ball(194, 140))]);
    stage.at(0, [AddSegment(Segment::new(v(188, 30), v(193, 33)))]);
    stage.at(0, [Spray(bitfall::Spray::new(v(189, 20), WOOD).with_size(v(9, 2)), 12)]);
    stage.at(30, [SetParticle(0, Particle::new(v(194, 150), v(0, 2), WOOD)), RemoveParticle(1)]);
}

/// Rockets from the sleeping crate burst on a polygon, among confined forces.
fn fireworks(stage: &mut Stage) {
    let forces = [
        Turbulence::DEFAULT.into(),
        Vortex::new(v(80, 14), s(0.1), s(14)).into(),
        Attractor::new(v(100, 14), s(0.1), s(14)).into(),
        Wind::new(v(1, 0), Share::from_f64(0.02)).into(),
        Air::new(Share::from_ratio(1, 256)).into(),
    ];
    let up = |width| Cone::new(Angle::from_degrees(270), Angle::from_degrees(width), s(2), s(4));
    let effects = [
        Effect::DieOnHit(ROCKET),
        Effect::StickOnHit(SPARK),
        Effect::OnDeath { material: ROCKET, count: 6, speed: s(1), sparks: SPARK },
        Effect::Trail { material: ROCKET, every: 4, speed: s(0.1), sparks: SPARK },
        Effect::LifeSpread { material: ROCKET, ticks: 10 },
        Effect::Cone { emitter: 0, cone: up(60) },
        Effect::Follow { emitter: 0, body: BodyId { index: 7, generation: 0 } },
        Effect::ForceMaterial { force: 1, material: SPARK },
        Effect::ForceArea { force: 4, origin: v(70, 0), size: v(40, 20) },
    ];
    let from = |x, y, material| bitfall::Spray::new(v(x, y), material);
    stage.at(0, forces.map(AddForce));
    stage.at(0, Segment::polygon(&[v(76, 32), v(94, 28), v(92, 36)]).map(AddSegment));
    stage.at(0, [SetEmitter(0, Emitter::new(from(0, -5, ROCKET), s(0.2)))]);
    stage.at(0, effects.map(AddEffect));
    stage.at(2, [Fan(from(100, 3, WOOD), up(30), 6), Spray(from(82, 46, WOOD), 2)]);
    stage.at(35, [Burst(bitfall::Burst::new(v(90, 14)).with_sparks(8, s(2), SPARK))]);
    stage.at(60, [StopEmitter(0), RemoveEffect(effects[3]), ClearParticles(rect(96, 0, 9, 40))]);
}

fn features<'a>(scripts: impl IntoIterator<Item = &'a Script>) -> Features {
    let mut features = Features::default();
    for script in scripts {
        let mut storage = script.storage();
        let mut world = storage.world();
        for commands in &script.ticks {
            let applied = commands.iter().filter(|&&command| world.apply(command).is_ok());
            applied.for_each(|&command| features.applied(command));
            world.step().unwrap();
            features.stepped(&world);
        }
    }
    features
}

/// A world has four sides, so one that wraps and has a free and an open side has no wall. A user's
/// force is code, which no recording holds.
#[test]
fn one_recording_uses_every_feature_that_can_share_a_world() {
    let lacking = ["contact: wall", "edge: wall", "force: User", "hit: wall"];
    assert_eq!(features([&script()]).unused(), lacking);
    let all = crate::scripts::all();
    let some = all.iter().filter(|(name, _)| ["everything", "bodies"].contains(name));
    assert_eq!(features(some.map(|(_, script)| script)).unused(), ["force: User"]);
}
