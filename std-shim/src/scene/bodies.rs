//! `[[body]]`, and the actions of events that concern one body.

use std::collections::{BTreeMap, HashMap};

use bitfall::{
    Angle, Body, Edge, Edges, Limits, MAX_BODY_SIDE, MAX_STEP_HEIGHT, Polygon, Scalar, Shape, Vec2,
    Walk,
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
    "polygon",
    "sprite",
    "rotates",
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

pub(super) const SIDE: Bounds = 0.0625..=MAX_BODY_SIDE as f64;
const RADIUS: Bounds = *SIDE.start() / 2.0..=*SIDE.end() / 2.0;
const STEER: Bounds = -1.0..=1.0;

/// A body as a scene describes it.
#[derive(Clone, Debug)]
pub(super) struct Actor {
    pub(super) body: Body,
    pub(super) sprite: Option<Sprite>,
    pub(super) name: Option<Box<str>>,
    pub(super) walk: Option<Walk>,
    /// The number of its polygon. Its body then has a box of the same size in place of that.
    polygon: Option<usize>,
}

impl Actor {
    /// `shapes` are those of the scene's polygons.
    pub(super) fn body_with(&self, shapes: &[Shape]) -> Body {
        let mut body = self.body;
        body.shape = self.polygon.map_or(body.shape, |number| shapes[number]);
        body
    }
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
    SetSpin(Angle),
    SetTorque(Scalar),
    /// An impulse, and where it acts.
    ImpulseAt(Vec2, Vec2),
}

/// All of a scene's bodies, by number: each `[[body]]`, then those of events in order of time.
pub(super) struct Cast<'a> {
    pub(super) actors: Vec<Actor>,
    pub(super) polygons: Vec<Polygon>,
    polygon_numbers: HashMap<Polygon, usize>,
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
        let mut cast = Self {
            actors: Vec::new(),
            polygons: Vec::new(),
            polygon_numbers: HashMap::new(),
            numbers: BTreeMap::new(),
            sprites,
        };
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
                let table = action.table(&["body", "amount", "at"])?;
                let (number, amount) =
                    (self.number(table.need("body")?)?, table.need("amount")?.vector(COORDINATE)?);
                let at = table.read("at", |value| things.places.point(value))?;
                return Ok(Some((
                    number,
                    at.map_or(Order::Impulse(amount), |at| Order::ImpulseAt(amount, at)),
                )));
            }
            "set_spin" => ("spin", |table, _| {
                table.need("spin")?.scalar(-0.5..=0.5).map(Angle::from_turns).map(Order::SetSpin)
            }),
            "set_torque" => ("torque", |table, _| {
                table.need("torque")?.scalar(COORDINATE).map(Order::SetTorque)
            }),
            "teleport" => ("position", |table, things| {
                things.position(table.need("position")?).map(Order::Teleport)
            }),
            "shatter" => ("debris", |table, things| things.debris(table).map(Order::Shatter)),
            _ => return Ok(None),
        };
        let table = action.table(&["body", key])?;
        let number = self.number(table.need("body")?)?;
        if key == "torque" {
            self.need_rotation(table.need(key)?, [Some(number), None])?;
        }
        Ok(Some((number, read(&table, things)?)))
    }

    /// Refuses a value that only acts on rotation, unless one of these bodies rotates.
    pub(super) fn need_rotation(&self, value: Value<'_>, bodies: [Option<usize>; 2]) -> Result<()> {
        match bodies.into_iter().flatten().any(|number| self.actors[number].body.rotates) {
            true => Ok(()),
            false => Err(value.fault("cannot turn an upright body; give that `rotates = true`")),
        }
    }

    /// Reads a body, and returns its number.
    fn add(&mut self, value: Value<'_>, things: &mut Things) -> Result<usize> {
        let (table, number) = (value.table(KEYS)?, self.actors.len());
        if number == Limits::MAX.bodies as usize {
            return Err(value.fault(format!("is past the limit of {number} bodies")));
        }
        let polygon = table.read("polygon", polygon)?;
        let (shape, sprite) = self.shape(&table, polygon.as_ref())?;
        let position = things.position(table.need("position")?)?;
        let body = Body::new(shape, position, things.materials.of(&table)?);
        let mut body = settings(body.with_rotates(polygon.is_some()), &table)?;
        match (body.rotates, table.get("rotates")) {
            (true, Some(value)) if sprite.is_some() => {
                return Err(value.fault(bitfall::Error::SpriteRotates));
            }
            (false, Some(value)) if polygon.is_some() => {
                return Err(value.fault("a polygon always rotates"));
            }
            _ => {}
        }
        if let Some(Vec2 { x, y }) = polygon.map(|polygon| polygon.centroid()) {
            let (cos, sin) = (body.angle.cos(), body.angle.sin());
            body.position += Vec2::new(x * cos - y * sin, x * sin + y * cos);
            let [x, y] = body.position.to_f64();
            if !(0.0..things.size.0.into()).contains(&x)
                || !(0.0..things.size.1.into()).contains(&y)
            {
                return Err(value.fault(format!(
                    "the centre of its polygon, [{x}, {y}], is outside the world"
                )));
            }
        }
        let polygon = polygon.map(|polygon| {
            *self.polygon_numbers.entry(polygon).or_insert_with(|| {
                self.polygons.push(polygon);
                self.polygons.len() - 1
            })
        });
        let name = table.read("name", |value| {
            let name: Box<str> = value.text()?.into();
            match self.numbers.insert(name.clone(), number) {
                Some(_) => Err(value.fault("an earlier body has this name")),
                None => Ok(name),
            }
        })?;
        let walk = table.read("walk", |value| walk::read(value, &body))?;
        memory::push(&mut self.actors, Actor { body, sprite, name, walk, polygon })
            .map_err(|it| value.fault(it))?;
        Ok(number)
    }

    fn shape(
        &mut self,
        table: &Table<'_>,
        polygon: Option<&Polygon>,
    ) -> Result<(Shape, Option<Sprite>)> {
        match (["box", "disc", "sprite"].map(|key| table.get(key)), polygon) {
            ([None, None, None], Some(polygon)) => {
                let points = polygon.points();
                let span = |part: fn(&Vec2) -> Scalar| {
                    let parts = points.iter().map(part);
                    parts.clone().max().unwrap_or_default() - parts.min().unwrap_or_default()
                };
                Ok((Shape::Box(Vec2::new(span(|it| it.x), span(|it| it.y))), None))
            }
            ([Some(size), None, None], None) => {
                let [width, height] = size.tuple("[width, height]")?;
                Ok((Shape::Box(Vec2::new(width.scalar(SIDE)?, height.scalar(SIDE)?)), None))
            }
            ([None, Some(radius), None], None) => Ok((Shape::Disc(radius.scalar(RADIUS)?), None)),
            ([None, None, Some(sprite)], None) => {
                let sprite = self.sprites.read(sprite)?;
                Ok((Shape::of(sprite.mask()), Some(sprite)))
            }
            _ => Err(table.fault("needs exactly one of box, disc, polygon and sprite")),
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

fn polygon(value: Value<'_>) -> Result<Polygon> {
    // One more, for a last point that closes it.
    let items = value.items(Polygon::MAX_POINTS + 1).map_err(|fault| match value.is_list() {
        true => value.fault(bitfall::PolygonError::Count),
        false => fault,
    })?;
    let points: Result<Vec<_>> = items.into_iter().map(|point| point.vector(COORDINATE)).collect();
    Polygon::new(&points?).map_err(|cause| value.fault(cause))
}

/// A warning, if any upright, dynamic body cannot fit between the walls of a world of this size.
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
        !body.kinematic && !body.rotates && (size.x > room.x || size.y > room.y)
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
        ("rotates", &mut body.rotates),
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
