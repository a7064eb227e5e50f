//! Particles, clouds, emitters, bursts, explosions and regions, wherever in a scene they stand.

use bitfall::{
    Burst, Command, Debris, Emitter, Explosion, Limits, MAX_SPEED, Particle, Region, Scalar, Spray,
    Vec2,
};

use super::effects;
use super::error::Result;
use super::materials::Materials;
use super::places::Places;
use super::value::{COORDINATE, LENGTH, SPEED, Table, VELOCITY, Value};

const SPRAY_KEYS: &[&str] = &["area", "position", "velocity", "speed", "cone", "material", "tag"];

/// Reads things, and checks them against the world that they go into.
pub(super) struct Things {
    pub(super) size: (u16, u16),
    pub(super) materials: Materials,
    pub(super) places: Places,
}

impl Things {
    pub(super) fn particle(&mut self, value: Value<'_>) -> Result<Command> {
        let table = value.table(&["position", "velocity", "material", "tag"])?;
        let position = self.position(table.need("position")?)?;
        let particle = Particle::new(position, velocity(&table)?, self.materials.of(&table)?);
        Ok(Command::Spawn(particle.with_tag(tag(&table)?)))
    }

    pub(super) fn cloud(&mut self, value: Value<'_>) -> Result<Command> {
        let table = value.table(&[&["count"], SPRAY_KEYS].concat())?;
        let count = table.need("count")?.whole(0..=Limits::MAX.particles)?;
        let (spray, cone) = (self.spray(&table)?, table.read("cone", effects::cone)?);
        Ok(cone.map_or(Command::Spray(spray, count), |cone| Command::Fan(spray, cone, count)))
    }

    /// An emitter, in a table that may also have the keys `besides`.
    pub(super) fn emitter(&mut self, value: Value<'_>, besides: &[&str]) -> Result<Emitter> {
        let table = value.table(&[&["rate", "ticks"], SPRAY_KEYS, besides].concat())?;
        let rate = table.scalar_or("rate", LENGTH, Scalar::ONE)?;
        let ticks = table.read("ticks", |value| value.whole(0..=u32::MAX))?;
        Ok(Emitter::new(self.spray(&table)?, rate).with_ticks(ticks))
    }

    /// With a cone, the sparks are a command of their own.
    pub(super) fn burst(&mut self, value: Value<'_>) -> Result<Vec<Command>> {
        let table = value
            .table(&["center", "count", "speed", "cone", "material", "tag", "push", "reach"])?;
        let mut burst = Burst::new(self.position(table.need("center")?)?).with_tag(tag(&table)?);
        burst.count = table.whole_or("count", 0..=Limits::MAX.particles, 0)?;
        burst.speed = table.scalar_or("speed", SPEED, Scalar::ONE)?;
        if burst.count > 0 || table.get("material").is_some() {
            burst.material = self.materials.of(&table)?;
        }
        burst.push = table.scalar_or("push", VELOCITY, Scalar::ZERO)?;
        burst.reach = table.scalar_or("reach", LENGTH, Scalar::ZERO)?;
        if burst.push != Scalar::ZERO && table.get("reach").is_none() {
            return Err(table.missing("reach", "it says how far the push goes"));
        }
        let Some(cone) = table.read("cone", effects::cone)? else {
            return Ok(vec![Command::Burst(burst)]);
        };
        let spread = table.scalar_or("speed", SPEED, Scalar::ZERO)?;
        let spray =
            Spray::new(burst.center, burst.material).with_spread(spread).with_tag(burst.tag);
        let count = std::mem::take(&mut burst.count);
        let sparks = (count > 0).then_some(Command::Fan(spray, cone, count));
        Ok([Command::Burst(burst)].into_iter().chain(sparks).collect())
    }

    pub(super) fn explosion(&mut self, value: Value<'_>) -> Result<Command> {
        let table = value.table(&["center", "radius", "push", "reach", "debris"])?;
        let center = self.position(table.need("center")?)?;
        let radius = table.need("radius")?.scalar(LENGTH)?;
        let mut explosion = Explosion::new(center, radius).with_push(
            table.scalar_or("reach", LENGTH, radius + radius)?,
            table.scalar_or("push", VELOCITY, Scalar::ZERO)?,
        );
        explosion.debris = table.read("debris", |_| self.debris(&table))?;
        Ok(Command::Explode(explosion))
    }

    /// The `debris` key of an action, which may be left out.
    pub(super) fn debris(&mut self, action: &Table<'_>) -> Result<Debris> {
        let own = action.read("debris", |value| value.table(&["material", "speed", "tag"]))?;
        let table = own.as_ref().unwrap_or(action);
        let speed = table.scalar_or("speed", SPEED, Scalar::ONE)?;
        Ok(Debris::new(self.materials.of(table)?, speed).with_tag(tag(table)?))
    }

    /// A point in the world, or the middle of a marker.
    pub(super) fn position(&mut self, value: Value<'_>) -> Result<Vec2> {
        let position = self.places.point(value)?;
        self.check_reaches(value, position, Vec2::ZERO).map(|()| position)
    }

    /// Refuses a rectangle, or a point, of which no part is in the world.
    fn check_reaches(&self, value: Value<'_>, origin: Vec2, size: Vec2) -> Result<()> {
        let (width, height) = self.size;
        let reaches = |start: Scalar, length: Scalar, side: u16| {
            start.floor() < i32::from(side) && start + length.max(Scalar::EPSILON) > Scalar::ZERO
        };
        if reaches(origin.x, size.x, width) && reaches(origin.y, size.y, height) {
            return Ok(());
        }
        Err(value.fault(format!(
            "({}, {}) is outside the world, where 0 <= x < {width} and 0 <= y < {height}",
            origin.x, origin.y
        )))
    }

    fn spray(&mut self, table: &Table<'_>) -> Result<Spray> {
        let (origin, size) = match (table.get("area"), table.get("position")) {
            (Some(_), Some(point)) => return Err(point.fault("give area or position, not both")),
            // From the body, so it may lie anywhere.
            (area, point) if table.get("follow").is_some() => match area {
                Some(area) => area.area()?,
                None => (point.map_or(Ok(Vec2::ZERO), |it| it.vector(COORDINATE))?, Vec2::ZERO),
            },
            (Some(area), None) => {
                let (origin, size) = self.places.area(area)?;
                self.check_reaches(area, origin, size).map(|()| (origin, size))?
            }
            (None, Some(point)) => (self.position(point)?, Vec2::ZERO),
            (None, None) => (Vec2::ZERO, Vec2::from_int(self.size.0.into(), self.size.1.into())),
        };
        let (velocity, spread) = (velocity(table)?, table.scalar_or("speed", SPEED, Scalar::ZERO)?);
        let fastest = velocity.x.abs().max(velocity.y.abs()) + spread;
        if fastest > MAX_SPEED {
            let cause = format!("with the velocity it reaches {fastest}; the limit is {MAX_SPEED}");
            return Err(table.need("speed")?.fault(cause));
        }
        let spray = Spray::new(origin, self.materials.of(table)?).with_size(size);
        Ok(spray.with_velocity(velocity).with_spread(spread).with_tag(tag(table)?))
    }
}

/// A disc, a capsule or a rectangle. It may reach outside the world.
pub(super) fn region(value: Value<'_>) -> Result<Region> {
    region_besides(value, &[])
}

/// The same, in a table that may also have the keys `besides`.
pub(super) fn region_besides(value: Value<'_>, besides: &[&str]) -> Result<Region> {
    let table = value.table(&[&["center", "radius", "area", "from", "to"], besides].concat())?;
    let point = |key| table.need(key)?.vector(COORDINATE);
    let radius = || table.need("radius")?.scalar(LENGTH);
    let has = |keys: [&str; 2]| keys.iter().any(|key| table.get(key).is_some());
    match (table.get("area"), has(["center", "radius"]), has(["from", "to"])) {
        (Some(area), false, false) => {
            area.area().map(|(origin, size)| Region::Rect { origin, size })
        }
        (None, true, false) => Ok(Region::Disc { center: point("center")?, radius: radius()? }),
        (None, _, true) if table.get("center").is_none() => {
            let end = |key| table.need(key)?.vector(super::shapes::END);
            Ok(Region::Capsule { from: end("from")?, to: end("to")?, radius: radius()? })
        }
        _ => Err(table.fault("give either center and radius, or area, or from, to and radius")),
    }
}

pub(super) fn velocity(table: &Table<'_>) -> Result<Vec2> {
    Ok(table.read("velocity", |value| value.vector(VELOCITY))?.unwrap_or(Vec2::ZERO))
}

fn tag(table: &Table<'_>) -> Result<u8> {
    table.whole_or("tag", 0..=u8::MAX, 0)
}
