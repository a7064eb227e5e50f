//! `[[body]]`, and the actions of events that concern one body.

use std::collections::BTreeMap;

use bitfall::{
    Angle, Body, Edge, Edges, Limits, MAX_BODY_SIDE, MAX_STEP_HEIGHT, Scalar, Shape, Vec2, Walk,
};

use super::error::{Result, excerpt, hint};
use super::level::Sources;
use super::sprites::{Sprite, Sprites};
use super::things::{Things, velocity};
use super::value::{Bounds, COORDINATE, SPEED, Table, VELOCITY, Value};
use super::{Origin, SceneError, materials, walk};
use crate::memory;

const KEYS: &[&str] = &[
    "box",
    "disc",
    "sprite",
    "position",
    "velocity",
    "material",
    "name",
    "mass",
    "angle",
    "spin",
    "turn_rate",
    "steer",
    "thrust",
    "step_height",
    "layers",
    "mask",
    "kinematic",
    "sensor",
    "one_way",
    "hits_terrain",
    "hits_particles",
    "destructible",
    "flags",
    "user",
    "walk",
];

const SIDE: Bounds = 0.0625..=MAX_BODY_SIDE as f64;
const RADIUS: Bounds = *SIDE.start() / 2.0..=*SIDE.end() / 2.0;
const STEER: Bounds = -1.0..=1.0;

/// A body as a scene describes it.
#[derive(Clone, Debug)]
pub(super) struct Actor {
    pub(super) body: Body,
    pub(super) sprite: Option<Sprite>,
    pub(super) name: Option<Box<str>>,
    pub(super) walk: Option<Walk>,
}

/// What an event does to a body.
#[derive(Clone, Copy, Debug)]
pub(super) enum Order {
    Spawn,
    Despawn,
    Steer(Vec2),
    SetVelocity(Vec2),
    Impulse(Vec2),
    Teleport(Vec2),
    Shatter(bitfall::Debris),
    Jump(Scalar),
    CutJump,
    Drop,
}

/// All of a scene's bodies, by number: each `[[body]]`, then those of events in order of time.
pub(super) struct Cast<'a> {
    pub(super) actors: Vec<Actor>,
    numbers: BTreeMap<Box<str>, usize>,
    pub(super) sprites: Sprites<'a>,
}

impl<'a> Cast<'a> {
    /// Reads each `[[body]]`. The files of sprites are added to `sources`.
    pub(super) fn read(
        root: &Table<'_>,
        things: &mut Things,
        origin: Origin<'a>,
        sources: &'a mut Sources,
    ) -> Result<Self> {
        let sprites = Sprites::new(origin, sources);
        let mut cast = Self { actors: Vec::new(), numbers: BTreeMap::new(), sprites };
        for entry in root.list("body", Limits::MAX.bodies as usize)? {
            cast.add(entry, things)?;
        }
        Ok(cast)
    }

    /// An action of an event, with the number of its body. `None` if it is not about a body.
    pub(super) fn order(
        &mut self,
        action: Value<'_>,
        things: &mut Things,
    ) -> Result<Option<(usize, Order)>> {
        type Read = fn(&Table<'_>, &mut Things) -> Result<Order>;
        let (key, read): (_, Read) = match action.key {
            "spawn_body" => return Ok(Some((self.add(action, things)?, Order::Spawn))),
            "despawn_body" => return Ok(Some((self.number(action)?, Order::Despawn))),
            "cut_jump" => return Ok(Some((self.walker(action)?, Order::CutJump))),
            "drop" => return Ok(Some((self.walker(action)?, Order::Drop))),
            "jump" => {
                let table = action.table(&["body", "speed"])?;
                let number = self.walker(table.need("body")?)?;
                return Ok(Some((number, Order::Jump(table.need("speed")?.scalar(SPEED)?))));
            }
            "steer" => {
                ("direction", |table, _| table.need("direction")?.vector(STEER).map(Order::Steer))
            }
            "set_velocity" => ("velocity", |table, _| {
                table.need("velocity")?.vector(VELOCITY).map(Order::SetVelocity)
            }),
            "impulse" => {
                ("amount", |table, _| table.need("amount")?.vector(COORDINATE).map(Order::Impulse))
            }
            "teleport" => ("position", |table, things| {
                things.position(table.need("position")?).map(Order::Teleport)
            }),
            "shatter" => ("debris", |table, things| things.debris(table).map(Order::Shatter)),
            _ => return Ok(None),
        };
        let table = action.table(&["body", key])?;
        Ok(Some((self.number(table.need("body")?)?, read(&table, things)?)))
    }

    /// Reads a body, and returns its number.
    fn add(&mut self, value: Value<'_>, things: &mut Things) -> Result<usize> {
        let (table, number) = (value.table(KEYS)?, self.actors.len());
        if number == Limits::MAX.bodies as usize {
            return Err(value.fault(format!("is past the limit of {number} bodies")));
        }
        let (shape, sprite) = self.shape(&table)?;
        let position = things.position(table.need("position")?)?;
        let body = settings(Body::new(shape, position, things.materials.of(&table)?), &table)?;
        let name = table.read("name", |value| {
            let name: Box<str> = value.text()?.into();
            match self.numbers.insert(name.clone(), number) {
                Some(_) => Err(value.fault("an earlier body has this name")),
                None => Ok(name),
            }
        })?;
        let walk = table.read("walk", |value| walk::read(value, &body))?;
        memory::push(&mut self.actors, Actor { body, sprite, name, walk })
            .map_err(|it| value.fault(it))?;
        Ok(number)
    }

    fn shape(&mut self, table: &Table<'_>) -> Result<(Shape, Option<Sprite>)> {
        match ["box", "disc", "sprite"].map(|key| table.get(key)) {
            [Some(size), None, None] => {
                let [width, height] = size.tuple("[width, height]")?;
                Ok((Shape::Box(Vec2::new(width.scalar(SIDE)?, height.scalar(SIDE)?)), None))
            }
            [None, Some(radius), None] => Ok((Shape::Disc(radius.scalar(RADIUS)?), None)),
            [None, None, Some(sprite)] => {
                let sprite = self.sprites.read(sprite)?;
                Ok((Shape::of(sprite.mask()), Some(sprite)))
            }
            _ => Err(table.fault("needs exactly one of box, disc and sprite")),
        }
    }

    /// As [`number`](Self::number), for a body that must walk.
    fn walker(&self, value: Value<'_>) -> Result<usize> {
        let number = self.number(value)?;
        let walks = self.actors[number].walk.is_some();
        walks.then_some(number).ok_or_else(|| value.fault("this body is no walker; give it `walk`"))
    }

    /// The body that a name or a number stands for, among those read so far.
    pub(super) fn number(&self, value: Value<'_>) -> Result<usize> {
        let Some(name) = value.as_text() else {
            let last = self.actors.len().checked_sub(1);
            let last = last.ok_or_else(|| value.fault("the scene has no body by this tick"))?;
            let wanted = || value.must_be(format!("a body's name, or its number from 0 to {last}"));
            return value.whole(0..=last).map_err(|_| wanted());
        };
        self.numbers.get(name).copied().ok_or_else(|| {
            let hint = hint(name, self.numbers.keys().map(AsRef::as_ref));
            value.fault(format!("no body is named `{}` by this tick; {hint}", excerpt(name)))
        })
    }
}

/// A warning, if any dynamic body cannot fit between the walls of a world of this size.
pub(super) fn oversized(
    actors: &[Actor],
    ((width, height), edges): ((u16, u16), Edges),
    scene: &str,
) -> Option<String> {
    let [left, right, top, bottom] = edges.sides().map(|edge| edge == Edge::Wall);
    let between = |walls: bool, side: u16| if walls { side.into() } else { i32::MAX };
    let room = Vec2::from_int(between(left && right, width), between(top && bottom, height));
    let mut all = actors.iter().enumerate().filter(|(_, Actor { body, .. })| {
        let size = body.shape.size();
        !body.kinematic && (size.x > room.x || size.y > room.y)
    });
    let (number, Actor { body, name, .. }) = all.next()?;
    let name = name.as_deref().map_or(number.to_string(), |name| format!("`{}`", excerpt(name)));
    let others = match all.count() {
        0 => String::new(),
        count => format!(", and {count} more are too"),
    };
    let Vec2 { x, y } = body.shape.size();
    let cause = format!(
        "body {name} is {x} x {y} px, larger than its walled world of {width} x {height}{others}; \
         change its shape, `size` or `edges`"
    );
    Some(SceneError::new(scene, cause).to_string())
}

/// `body`, with the keys that have a default.
fn settings(mut body: Body, table: &Table<'_>) -> Result<Body> {
    body.velocity = velocity(table)?;
    body.mass = table.read("mass", materials::mass)?;
    body.steer = table.read("steer", |value| value.vector(STEER))?.unwrap_or(body.steer);
    body.thrust = table.scalar_or("thrust", SPEED, body.thrust)?;
    let steps = 0.0..=MAX_STEP_HEIGHT.to_f64();
    body.step_height = table.scalar_or("step_height", steps, body.step_height)?;
    body.layers = table.whole_or("layers", 0..=u16::MAX, body.layers)?;
    body.mask = table.whole_or("mask", 0..=u16::MAX, body.mask)?;
    body.flags = table.whole_or("flags", 0..=u8::MAX, body.flags)?;
    for (key, angle, turns) in [
        ("angle", &mut body.angle, -1.0..=1.0),
        ("spin", &mut body.spin, -0.5..=0.5),
        ("turn_rate", &mut body.turn_rate, 0.0..=0.5),
    ] {
        *angle = Angle::from_turns(table.scalar_or(key, turns, angle.turns())?);
    }
    for (key, flag) in [
        ("kinematic", &mut body.kinematic),
        ("sensor", &mut body.sensor),
        ("one_way", &mut body.one_way),
        ("hits_terrain", &mut body.hits_terrain),
        ("hits_particles", &mut body.hits_particles),
        ("destructible", &mut body.destructible),
    ] {
        *flag = table.read(key, Value::flag)?.unwrap_or(*flag);
    }
    let user = table.read("user", |value| value.items(body.user.len()))?;
    for (byte, value) in body.user.iter_mut().zip(user.unwrap_or_default()) {
        *byte = value.whole(0..=u8::MAX)?;
    }
    Ok(body)
}
