//! The features of a world, and how often a run has used each. It judges by what the world shows, so a
//! command that is refused, or a body that only sleeps, does not count.

use std::collections::BTreeMap;
use std::fmt::{self, Debug};

use bitfall::{
    Body, BodyId, Cause, Command, Edge, Effect, Event, Force, Joint, JointKind, Kind, Segment,
    Shape, Share, Surface, Vec2, World,
};
use serde::de::DeserializeOwned;

use crate::shorthand::{s, v};

/// Features, each with the test of whether a thing has it.
type Table<Test> = &'static [(&'static str, Test)];

const WORLDS: Table<fn(&World<'_>) -> bool> = &[
    ("edge: wall", |world| world.edges().sides().contains(&Edge::Wall)),
    ("edge: open", |world| world.edges().sides().contains(&Edge::Open)),
    ("edge: free", |world| world.edges().sides().contains(&Edge::Free)),
    ("edge: wrap", |world| world.edges().sides().contains(&Edge::Wrap)),
    ("terrain: sand flows", |world| world.is_flowing() && world.kinds().count(Kind::Sand) > 0),
    ("terrain: water flows", |world| world.is_flowing() && world.kinds().count(Kind::Water) > 0),
    ("terrain: rock", |world| world.has_kinds() && world.kinds().count(Kind::Rock) > 0),
    ("gravity: slanted", |world| world.forces().iter().any(is_slanted)),
    ("material: rolling", |world| world.materials().any(|it| it.rolling() != Share::ZERO)),
    ("particle: at rest", |world| world.particles().take(64).any(|it| it.resting)),
    ("particle: above the world", |world| {
        world.particles().take(64).any(|it| it.position.y < s(0))
    }),
    ("body: asleep", |world| world.bodies().any(|(_, body)| body.resting && !body.kinematic)),
];

const SEGMENTS: Table<fn(&Segment) -> bool> = &[
    ("segment: line", |it| !(it.one_way || it.encloses || it.round)),
    ("segment: one-way", |it| it.one_way),
    ("segment: polygon", |it| it.encloses && !it.round),
    ("segment: circle", |it| it.round),
];

const BODIES: Table<fn(&World<'_>, BodyId, &Body) -> bool> = &[
    ("body: upright box", |_, _, it| matches!(it.shape, Shape::Box(_)) && !it.rotates),
    ("body: upright disc", |_, _, it| matches!(it.shape, Shape::Disc(_)) && !it.rotates),
    ("body: sprite", |_, _, it| matches!(it.shape, Shape::Sprite { .. })),
    ("body: rotating box", |_, _, it| matches!(it.shape, Shape::Box(_)) && it.rotates),
    ("body: rotating disc", |_, _, it| matches!(it.shape, Shape::Disc(_)) && it.rotates),
    ("body: polygon", |_, _, it| matches!(it.shape, Shape::Polygon(_))),
    ("body: kinematic", |_, _, it| it.kinematic),
    ("body: sensor", |_, _, it| it.sensor),
    ("body: one-way", |_, _, it| it.one_way),
    ("body: layers", |_, _, it| (it.layers, it.mask) != (1, u16::MAX)),
    ("body: passes terrain", |_, _, it| !it.hits_terrain),
    ("body: passes particles", |_, _, it| !it.hits_particles),
    ("body: indestructible", |_, _, it| !it.destructible),
    ("body: steered", |_, _, it| it.steer != Vec2::ZERO),
    ("body: climbs steps", |_, _, it| it.step_height > s(0)),
    ("body: upright in water", |world, _, it| {
        !it.rotates && is_in(world, it.position, Kind::Water)
    }),
    ("body: rotating in water", |world, _, it| {
        it.rotates && is_in(world, it.position, Kind::Water)
    }),
    ("body: on sand", |world, _, it| is_in(world, under(it), Kind::Sand)),
    ("body: on a seam", |world, _, it| is_on_a_seam(world, it)),
    ("walker: in the air", |world, id, _| footing(world, id) == Some(None)),
    ("walker: on terrain", |world, id, _| footing(world, id) == Some(Some(Surface::Terrain))),
    ("walker: on a segment", |world, id, _| {
        matches!(footing(world, id), Some(Some(Surface::Segment(_))))
    }),
    ("walker: on a body", |world, id, _| {
        matches!(footing(world, id), Some(Some(Surface::Body(_))))
    }),
];

const JOINTS: Table<fn(&Joint) -> bool> = &[
    ("joint: weld", |it| it.kind == JointKind::Weld),
    ("joint: free hinge", |it| it.kind == JointKind::hinge(None, None)),
    ("joint: limits", |it| matches!(it.kind, JointKind::Hinge { limits: Some(_), .. })),
    ("joint: motor", |it| matches!(it.kind, JointKind::Hinge { motor: Some(_), .. })),
    ("joint: rod", |it| lengths(it).is_some_and(|[least, most]| least == most)),
    ("joint: rope", |it| lengths(it).is_some_and(|[least, most]| least < most)),
    ("joint: spring", |it| matches!(it.kind, JointKind::Distance { spring: Some(_), .. })),
    ("joint: to the world", |it| it.b.is_none()),
    ("joint: collides", |it| it.collides && it.b.is_some()),
];

const EVENTS: Table<fn(&Event) -> bool> = &[
    ("hit: terrain", |it| hit(it) == Some(Surface::Terrain)),
    ("hit: wall", |it| hit(it) == Some(Surface::Edge)),
    ("hit: segment", |it| matches!(hit(it), Some(Surface::Segment(_)))),
    ("hit: body", |it| matches!(hit(it), Some(Surface::Body(_)))),
    ("contact: terrain", |it| met(it) == Some(Surface::Terrain)),
    ("contact: wall", |it| met(it) == Some(Surface::Edge)),
    ("contact: segment", |it| matches!(met(it), Some(Surface::Segment(_)))),
    ("contact: body", |it| matches!(met(it), Some(Surface::Body(_)))),
    ("death: faded", |it| died(it, Cause::Faded)),
    ("death: left", |it| died(it, Cause::Left)),
    ("death: buried", |it| died(it, Cause::Buried)),
    ("death: hit", |it| died(it, Cause::Hit)),
    ("death: settled", |it| died(it, Cause::Settled)),
    ("event: left", |it| matches!(it, Event::Left(_))),
    ("event: entered", |it| matches!(it, Event::Entered { .. })),
    ("event: exited", |it| matches!(it, Event::Exited { .. })),
    ("event: crushed", |it| matches!(it, Event::Crushed { .. })),
    ("event: broke", |it| matches!(it, Event::Broke(_))),
];

fn is_slanted(force: &Force) -> bool {
    matches!(force, Force::Gravity(it) if it.acceleration().x != s(0) && it.acceleration().y != s(0))
}

fn is_in(world: &World<'_>, point: Vec2, kind: Kind) -> bool {
    world.kinds().at(point.x.floor(), point.y.floor()) == kind
}

fn under(body: &Body) -> Vec2 {
    body.position + v(0, body.shape.size().y.to_f64() / 2.0 + 0.5)
}

fn is_on_a_seam(world: &World<'_>, body: &Body) -> bool {
    let ([left, _, top, _], (width, height)) = (world.edges().sides(), world.size());
    let (at, size) = (body.position.to_f64(), body.shape.size().to_f64());
    let sides = [(left, width), (top, height)].into_iter().enumerate();
    sides
        .filter(|(_, (edge, _))| *edge == Edge::Wrap)
        .any(|(axis, (_, side))| at[axis].min(f64::from(side) - at[axis]) < size[axis] / 2.0)
}

/// Of a walker.
fn footing(world: &World<'_>, id: BodyId) -> Option<Option<Surface>> {
    world.walker(id).ok().map(|walker| walker.ground().map(|it| it.surface))
}

/// Of a distance joint with no spring.
fn lengths(joint: &Joint) -> Option<[bitfall::Scalar; 2]> {
    let JointKind::Distance { length, spring: None, .. } = joint.kind else { return None };
    Some(length.unwrap_or_default())
}

fn hit(event: &Event) -> Option<Surface> {
    if let Event::Hit(hit) = event { Some(hit.surface) } else { None }
}

fn met(event: &Event) -> Option<Surface> {
    if let Event::Contact(it) = event { it.solid.then_some(it.other) } else { None }
}

fn died(event: &Event, cause: Cause) -> bool {
    matches!(event, Event::Death(death) if death.cause == cause)
}

/// The names of an enum's variants in order, as serde lists them when it refuses another.
pub fn variants<T: DeserializeOwned>() -> Vec<String> {
    let refusal = serde_json::from_str::<T>(r#""?""#).err().unwrap().to_string();
    refusal.split('`').skip(3).step_by(2).map(String::from).collect()
}

fn names<Test>(table: Table<Test>) -> Vec<String> {
    table.iter().map(|(name, _)| name.to_string()).collect()
}

/// For each feature, a count of the commands, events, ticks or thing-ticks that had it.
#[derive(Clone, Debug)]
pub struct Features(BTreeMap<String, u64>);

impl Default for Features {
    fn default() -> Self {
        let enums = [
            ("command", variants::<Command>()),
            ("force", variants::<Force>()),
            ("effect", variants::<Effect>()),
        ];
        let enums = enums.map(|(kind, all)| all.iter().map(|it| format!("{kind}: {it}")).collect());
        let tables = [names(WORLDS), names(SEGMENTS), names(BODIES), names(JOINTS), names(EVENTS)];
        Self(enums.into_iter().chain(tables).flatten().map(|name| (name, 0)).collect())
    }
}

impl Features {
    fn add(&mut self, name: &str, count: usize) {
        *self.0.get_mut(name).unwrap() += count as u64;
    }

    fn add_variant(&mut self, kind: &str, value: impl Debug) {
        let text = format!("{value:?}");
        self.add(&format!("{kind}: {}", text.split(['(', ' ']).next().unwrap()), 1);
    }

    fn add_each<T>(&mut self, table: Table<fn(&T) -> bool>, things: &[T]) {
        for (name, has) in table.iter().filter(|_| !things.is_empty()) {
            self.add(name, things.iter().filter(|thing| has(thing)).count());
        }
    }

    /// Notes a command that was carried out.
    pub fn applied(&mut self, command: Command) {
        self.add_variant("command", command);
    }

    /// Notes a step.
    pub fn stepped(&mut self, world: &World<'_>) {
        world.forces().iter().for_each(|force| self.add_variant("force", force));
        world.effects().iter().for_each(|effect| self.add_variant("effect", effect));
        WORLDS.iter().for_each(|(name, has)| self.add(name, has(world).into()));
        let awake: Vec<_> = world.bodies().filter(|(_, body)| !body.resting).collect();
        for (name, has) in BODIES.iter().filter(|_| !awake.is_empty()) {
            self.add(name, awake.iter().filter(|(id, body)| has(world, *id, body)).count());
        }
        let joints = world.joints().map(|(_, state)| state.joint);
        let is_awake = |joint: &Joint| awake.iter().any(|(id, _)| *id == joint.a);
        self.add_each(JOINTS, &joints.filter(is_awake).collect::<Vec<_>>());
        self.add_each(SEGMENTS, &world.segments().collect::<Vec<_>>());
        self.add_each(EVENTS, world.events());
    }

    /// Those that were never used, in the order of the alphabet.
    pub fn unused(&self) -> Vec<&str> {
        self.0.iter().filter(|(_, count)| **count == 0).map(|(name, _)| name.as_str()).collect()
    }
}

impl fmt::Display for Features {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|(name, count)| writeln!(f, "{name:28}{count:12}"))
    }
}
