//! What the golden recordings are made from. Each must fit `tests/firmware/src/bin/replay.rs`.

use bitfall::Command::{AddForce, AddMaterial, Carve, Fill, SetEmitter, SetForce};
use bitfall::{
    Air, Attractor, Burst, Command, Edge, Edges, Emitter, Gravity, Kind, Limits, Mask, MaterialId,
};
use bitfall::{Angle, Turbulence, Vortex};
use bitfall::{Body, BodyId, Debris, Explosion, Segment, Shape, SpritePatch};
use bitfall::{Joint, JointId, JointKind, Motor, Polygon, PolygonId, Spring};
use bitfall::{Region, Setup, Share, Spray, Terrain, Walk, Wind};
use bitfall_tests::drawing::Drawing;
use bitfall_tests::script::Script;
use bitfall_tests::shorthand::{FREE_FALL, s, surface, v};

const FIRST: MaterialId = MaterialId(0);

/// Add each new feature to `everything`, and to a script of its own.
pub(crate) fn all() -> Vec<(&'static str, Script)> {
    vec![
        ("fountain", fountain()),
        ("caves", caves()),
        ("storm", storm()),
        ("vast", vast()),
        ("bodies", bodies()),
        ("collapse", collapse()),
        ("walkers", walkers()),
        ("seams", seams()),
        ("fireworks", fireworks()),
        ("sand", sand()),
        ("machines", machines()),
        ("afloat", afloat()),
        ("yard", yard()),
        ("everything", crate::everything::script()),
        ("random-1", Script::random(1, 150)),
        ("random-2", Script::random(2, 150)),
        ("random-3", Script::random(3, 150)),
        ("random-4", Script::random(4, 150)),
    ]
}

/// Rockets from a spinning body, with trails and bursts, among confined forces of every kind.
fn fireworks() -> Script {
    use bitfall::Effect::*;
    let [rocket, spark, smoke] = [0, 1, 2].map(MaterialId);
    let wheel = Body::new(Shape::Disc(s(2)), v(32, 40), FIRST).with_kinematic(true);
    let cone = bitfall::Cone::new(Angle::ZERO, Angle::from_degrees(20), s(1), s(2));
    let opening = [
        AddForce(Gravity::new(v(0, 0.05), s(1.5)).into()),
        AddForce(Turbulence::DEFAULT.into()),
        AddForce(Vortex::new(v(20, 20), s(0.1), s(30)).into()),
        AddMaterial(surface(0.5, 0.2).with_life(15, 0)),
        AddMaterial(surface(0.5, 0.2).with_life(0, 25)),
        AddMaterial(surface(0.5, 0.2).with_life(0, 12)),
        Command::SpawnBody(wheel.with_spin(Angle::from_degrees(7))),
        SetEmitter(0, Emitter::new(Spray::new(v(4, 0), rocket), s(0.2))),
    ];
    let effects = [
        DieOnHit(rocket),
        StickOnHit(spark),
        OnDeath { material: rocket, count: 14, speed: s(1.5), sparks: spark },
        Trail { material: rocket, every: 2, speed: s(0.1), sparks: smoke },
        LifeSpread { material: rocket, ticks: 20 },
        Cone { emitter: 0, cone },
        Follow { emitter: 0, body: BodyId { index: 0, generation: 0 } },
        ForceMaterial { force: 1, material: smoke },
        ForceArea { force: 2, origin: v(0, 0), size: v(32, 64) },
    ];
    let limits = Limits::new().with_particles(100).with_bodies(1).with_effects(9);
    Script::new(Setup::new(64, 64, limits), 200)
        .at(0, opening)
        .at(0, effects.map(Command::AddEffect))
}

fn lasting(drawing: Drawing) -> Mask<'static> {
    Box::leak(Box::new(drawing)).mask()
}

fn cloud(side: i32, speed: i32, count: u32) -> Command {
    let spray = Spray::new(v(0, 0), FIRST).with_size(v(side, side));
    Command::Spray(spray.with_spread(s(speed)), count)
}

/// An emitter, air, fading and rest, on read-only slopes; then a tilt.
fn fountain() -> Script {
    let valley = lasting(Drawing::new(61, 64, |x, y| y >= 44 + x || 3 * y >= 210 - x));
    let setup = Setup::new(61, 64, Limits::new().with_particles(128))
        .with_terrain(Terrain::ReadOnly(valley));
    let jet = Spray::new(v(30, 40), FIRST).with_velocity(v(0, -3)).with_spread(s(1));
    let opening = [
        AddForce(Air::new(Share::from_ratio(1, 64)).into()),
        AddForce(Gravity::DEFAULT.into()),
        AddMaterial(surface(0.7, 0.1).with_life(90, 60)),
        SetEmitter(0, Emitter::new(jet, s(0.9))),
    ];
    let tilt = SetForce(1, Gravity::new(v(0.15, 0.2), s(3)).into());
    Script::new(setup, 400).at(0, opening).at(250, [tilt])
}

/// Fast bounces in rough terrain that is carved, filled and blasted.
fn caves() -> Script {
    let caves = Terrain::Writable(lasting(Drawing::caves(7, 64)));
    let blast = Burst::new(v(20.5, 50.5)).with_sparks(28, s(6), FIRST).with_push(s(30), s(9));
    Script::new(Setup::new(64, 64, Limits::new().with_particles(128)).with_terrain(caves), 400)
        .at(0, [AddForce(FREE_FALL.into()), AddMaterial(surface(0.9, 0.05)), cloud(64, 12, 100)])
        .at(100, [Carve(Region::Disc { center: v(20.5, 50.5), radius: s(11) })])
        .at(101, [Command::Burst(blast)])
        .at(200, [Fill(Region::Rect { origin: v(10, 48), size: v(40, 16) })])
}

/// Wind and an attractor, with open edges.
fn storm() -> Script {
    let opening = [
        AddForce(Wind::new(v(1.5, -0.25), Share::from_f64(0.02)).into()),
        AddForce(Attractor::new(v(100, 100), s(0.4), s(90)).into()),
        AddMaterial(surface(0.5, 0.2).with_mass(s(2.5))),
        cloud(200, 2, 128),
    ];
    Script::new(
        Setup::new(200, 200, Limits::new().with_particles(128)).with_edges(Edges::Open),
        400,
    )
    .at(0, opening)
}

/// The largest world at the highest speed, where a 32-bit intermediate result would overflow.
fn vast() -> Script {
    let opening = [
        AddForce(Gravity::new(v(-3, 7), s(250)).into()),
        AddForce(Attractor::new(v(8000, 8000), s(-200), s(16_000)).into()),
        AddMaterial(surface(1.0, 0.0)),
        cloud(16_384, 256, 128),
    ];
    Script::new(Setup::new(16_384, 16_384, Limits::new().with_particles(128)), 200).at(0, opening)
}

/// A heap lands and sleeps. Then it loses its floor, and falls onto a slope of pixels.
fn collapse() -> Script {
    let ground = lasting(Drawing::new(40, 64, |x, y| y == 34 || y >= 48 + x / 3));
    let spawn = |index: i32| {
        let shape = if index % 3 == 0 { Shape::Box(v(9, 6)) } else { Shape::Disc(s(5)) };
        let place = v(12 + index % 2 * 11 + index, 26 - index / 2 * 12 - index % 2);
        Command::SpawnBody(Body::new(shape, place, FIRST).with_mass(Some(s(1 + 9 * index))))
    };
    let limits = Limits::new().with_bodies(4);
    Script::new(Setup::new(40, 64, limits).with_terrain(Terrain::Writable(ground)), 200)
        .at(0, [AddForce(Gravity::DEFAULT.into()), AddMaterial(surface(0.2, 0.1))])
        .at(0, (0..4).map(spawn))
        .at(80, [Carve(Region::Rect { origin: v(0, 34), size: v(40, 1) })])
}

/// Every shape of body among segments and particles, steered, pushed, blasted and shattered.
fn bodies() -> Script {
    let hills = lasting(Drawing::new(64, 64, |x, y| y >= 52 + (x - 32).abs() / 4));
    let limits =
        Limits::new().with_particles(128).with_bodies(4).with_sprite_bytes(8).with_segments(4);
    let ring = Mask::new(6, 4, &[0x78, 0xcc, 0xcc, 0x78]).unwrap();
    let id = |index| BodyId { index, generation: 0 };
    let spawn = |shape, x: i32, vx: i32| {
        Command::SpawnBody(Body::new(shape, v(x, 8), FIRST).with_velocity(v(vx, 0)))
    };
    let opening = [
        AddForce(Gravity::DEFAULT.into()),
        AddMaterial(surface(0.6, 0.1)),
        Command::AddSegment(Segment::new(v(2, 24), v(26, 35))),
        spawn(Shape::Box(v(6, 4)), 8, 1),
        spawn(Shape::Disc(s(3.5)), 22, 2),
        spawn(Shape::of(ring), 38, -3),
        spawn(Shape::Disc(s(2)), 54, -9),
        cloud(48, 3, 60),
    ];
    let debris = Debris::new(FIRST, s(2));
    let blast = Explosion::new(v(32, 52), s(3)).with_debris(debris).with_push(s(40), s(6));
    Script::new(Setup::new(64, 64, limits).with_terrain(Terrain::Writable(hills)), 300)
        .at(0, opening)
        .at(0, SpritePatch::split(ring).map(|patch| Command::PatchSprite(id(2), patch)))
        .at(60, [Command::Steer(id(0), v(1, 0)), Command::Impulse(id(1), v(-2, -5))])
        .at(120, [Command::Explode(blast)])
        .at(200, [Command::Shatter(id(2), debris), Command::Teleport(id(3), v(10, 5))])
}

/// A box and a disc walk over hills, push a crate, ride a lift, jump onto a ledge and drop through it.
fn walkers() -> Script {
    let hills = lasting(Drawing::new(96, 64, |x, y| y >= 50 + (x % 48 - 24).abs() / 3));
    let limits = Limits::new().with_bodies(4).with_segments(1).with_walkers(2);
    let id = |index| BodyId { index, generation: 0 };
    let body = |shape, x: i32, y: i32| Body::new(shape, v(x, y), FIRST);
    let lift = body(Shape::Box(v(16, 2)), 80, 30).with_kinematic(true).with_velocity(v(-0.3, 0.05));
    let opening = [
        AddForce(Gravity::DEFAULT.into()),
        AddMaterial(surface(0.3, 0.1)),
        Command::AddSegment(Segment::new(v(60, 40), v(96, 40)).with_one_way(true)),
        Command::SpawnBody(body(Shape::Box(v(4, 7)), 6, 44).with_steer(v(1, 0))),
        Command::SpawnBody(body(Shape::Disc(s(3)), 82, 20).with_step_height(s(2))),
        Command::SpawnBody(body(Shape::Box(v(5, 5)), 30, 44)),
        Command::SpawnBody(lift),
        Command::SetWalk(id(0), Some(Walk::new(s(0.9)))),
        Command::SetWalk(id(1), Some(Walk::new(s(2.5)))),
    ];
    Script::new(Setup::new(96, 64, limits).with_terrain(Terrain::ReadOnly(hills)), 200)
        .at(0, opening)
        .at(90, [Command::Steer(id(1), v(-1, 0))])
        .at(110, [Command::Jump(id(0), s(4)), Command::Steer(id(0), v(0.2, 0))])
        .at(115, [Command::CutJump(id(0))])
        .at(160, [Command::DropThrough(id(0)), Command::Steer(id(1), v(1, 0))])
}

/// In a pipe with a free top, bodies and sparks cross the seam, a hill, a sensor and a circle.
fn seams() -> Script {
    let hills = lasting(Drawing::new(64, 48, |x, y| y >= 42 - (x - 32).abs() / 4));
    let limits = Limits::new().with_particles(80).with_bodies(5).with_segments(1).with_overlaps(3);
    let edges = Edges::new(Edge::Wrap, Edge::Wrap, Edge::Free, Edge::Wall);
    let body = |shape, x: i32, vx: i32| Body::new(shape, v(x, 22), FIRST).with_velocity(v(vx, -4));
    let opening = [
        AddForce(FREE_FALL.into()),
        AddMaterial(surface(0.7, 0.02)),
        Command::AddSegment(Segment::circle(v(30, 14), s(10))),
        Command::SpawnBody(
            Body::new(Shape::Box(v(8, 30)), v(62, 20), FIRST)
                .with_sensor(true)
                .with_kinematic(true),
        ),
        Command::SpawnBody(body(Shape::Disc(s(3)), 50, 3)),
        Command::SpawnBody(body(Shape::Box(v(6, 4)), 8, -2)),
        Command::SpawnBody(body(Shape::Sprite { width: 5, height: 3 }, 60, 9)),
        Command::SpawnBody(body(Shape::Disc(s(1)), 30, 5)),
        Command::Spray(Spray::new(v(0, 5), FIRST).with_size(v(64, 25)).with_spread(s(6)), 80),
    ];
    let setup = Setup::new(64, 48, limits).with_edges(edges);
    Script::new(setup.with_terrain(Terrain::ReadOnly(hills)), 150).at(0, opening)
}

/// Sand falls into a pool and onto a raft, a spout pours more, a blast throws it, and all is tilted.
fn sand() -> Script {
    let limits = Limits::new().with_particles(128).with_bodies(2).with_segments(1);
    let fill = |kind, origin, size| Command::FillWith(Region::Rect { origin, size }, kind);
    let grain = surface(0.2, 0.3).with_settles(Some(Kind::Sand)).with_density(s(0.4));
    let spout = Spray::new(v(40, 2), FIRST).with_spread(s(0.5));
    let opening = [
        AddForce(Gravity::DEFAULT.into()),
        AddMaterial(grain),
        fill(Kind::Rock, v(22, 22), v(2, 12)),
        fill(Kind::Water, v(0, 18), v(22, 22)),
        fill(Kind::Sand, v(28, 0), v(12, 12)),
        Command::AddSegment(Segment::new(v(26, 14), v(36, 19))),
        Command::SpawnBody(Body::new(Shape::Box(v(8, 4)), v(10, 8), FIRST)),
        Command::SpawnBody(Body::new(Shape::Disc(s(2.5)), v(60, 8), FIRST)),
        SetEmitter(0, Emitter::new(spout, s(0.5)).with_ticks(Some(100))),
    ];
    let blast = Explosion::new(v(38, 37), s(4)).with_debris(Debris::new(FIRST, s(4)));
    let tilted = Gravity::new(v(-0.2, 0.1), s(4));
    Script::new(Setup::new(70, 40, limits).with_terrain(Terrain::Kinds(Mask::EMPTY)), 240)
        .at(0, opening)
        .at(110, [Command::Explode(blast)])
        .at(170, [SetForce(0, tilted.into())])
}

/// A plank and a wedge tumble into a pond, and sand falls on them.
fn afloat() -> Script {
    let limits = Limits::new().with_bodies(2).with_polygons(1);
    let fill = |kind, origin, size| Command::FillWith(Region::Rect { origin, size }, kind);
    let body = |shape, x: i32| {
        let body = Body::new(shape, v(x, 8), FIRST).with_rotates(true);
        Command::SpawnBody(body.with_angle(Angle::from_raw(9000)))
    };
    let opening = [
        AddForce(Gravity::DEFAULT.into()),
        AddMaterial(surface(0.1, 0.1).with_density(s(0.4))),
        fill(Kind::Water, v(0, 20), v(40, 12)),
        Command::AddPolygon(Polygon::new(&[v(0, 0), v(12, 2), v(0, 6)]).unwrap()),
        body(Shape::Box(v(14, 3)), 10),
        body(Shape::Polygon(PolygonId::from_bits(1)), 29),
    ];
    Script::new(Setup::new(40, 32, limits).with_terrain(Terrain::Kinds(Mask::EMPTY)), 100)
        .at(0, opening)
        .at(50, [fill(Kind::Sand, v(12, 0), v(16, 2))])
}

/// A motor drags a wedge over hills, to a plank that swings on a spring. A blast then breaks that.
fn machines() -> Script {
    let hills = lasting(Drawing::new(64, 64, |x, y| y >= 52 + (x % 32 - 16).abs() / 4));
    let limits = Limits::new()
        .with_particles(40)
        .with_bodies(4)
        .with_joints(2)
        .with_polygons(1)
        .with_segments(1);
    let id = |index| BodyId { index, generation: 0 };
    let body = |shape, x: i32, y: i32| {
        Command::SpawnBody(Body::new(shape, v(x, y), FIRST).with_rotates(true))
    };
    let motor = JointKind::hinge(None, Some(Motor::new(s(0.02), s(6))));
    let spring = JointKind::distance(None, Some(Spring::new(s(30), s(0.2))));
    let opening = [
        AddForce(Gravity::DEFAULT.into()),
        AddMaterial(surface(0.3, 0.1).with_grip(s(0.8))),
        Command::AddSegment(Segment::new(v(40, 20), v(64, 12))),
        Command::AddPolygon(Polygon::new(&[v(0, 0), v(14, 2), v(0, 4)]).unwrap()),
        body(Shape::Disc(s(4)), 18, 46),
        body(Shape::Polygon(PolygonId::from_bits(1)), 9, 46),
        body(Shape::Box(v(12, 2)), 44, 36),
        body(Shape::Box(v(5, 5)), 56, 6),
        Command::AddJoint(Joint::hinge(id(0), Some(id(1)), v(18, 46)).with_kind(motor)),
        Command::AddJoint(
            Joint::new(spring, id(2), v(48, 36), None, v(40, 24)).with_break_at(Some(s(1.5))),
        ),
        Command::Spray(Spray::new(v(30, 2), FIRST).with_size(v(30, 4)), 40),
    ];
    Script::new(Setup::new(64, 64, limits).with_terrain(Terrain::Writable(hills)), 150)
        .at(0, opening)
        .at(70, [Command::Explode(Explosion::new(v(36, 52), s(5)).with_push(s(30), s(9)))])
        .at(100, [Command::SetMotor(JointId::default(), Some(Motor::new(s(-0.03), s(6))))])
}

/// A walker crosses a seesaw and pushes a crate under a press, and a ball runs round a circle.
fn yard() -> Script {
    let limits = Limits::new().with_bodies(4).with_joints(1).with_segments(1);
    let id = |index| BodyId { index, generation: 0 };
    let body = |shape, x: i32, y: i32| Body::new(shape, v(x, y), FIRST).with_rotates(true);
    let walker = body(Shape::Box(v(4, 7)), 8, 52).with_rotates(false).with_steer(v(1, 0));
    let opening = [
        AddForce(FREE_FALL.into()),
        AddMaterial(surface(0.3, 0.1)),
        Command::AddSegment(Segment::circle(v(18, 20), s(15))),
        Command::SpawnBody(walker.with_step_height(s(2))),
        Command::SpawnBody(body(Shape::Box(v(30, 2)), 20, 59)),
        Command::SpawnBody(body(Shape::Box(v(6, 6)), 45, 61)),
        Command::SpawnBody(body(Shape::Disc(s(2)), 18, 33).with_velocity(v(7, 0))),
        Command::AddJoint(Joint::hinge(id(1), None, v(20, 59))),
        Command::SetWalk(id(0), Some(Walk::new(s(0.6)))),
    ];
    let press = body(Shape::Box(v(20, 2)), 54, 50).with_kinematic(true).with_velocity(v(0, 0.3));
    Script::new(Setup::new(64, 64, limits.with_walkers(1).with_overlaps(2)), 130)
        .at(0, opening)
        .at(95, [Command::SetBody(id(3), press)])
}
