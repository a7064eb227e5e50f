//! What half of the soak's worlds add to the dice: the rarer settings, and commands that are aimed at
//! the bodies and joints that there are.

use std::f64::consts::TAU;

use bitfall::{
    Anchor, Angle, Body, BodyId, Chain, Command, Joint, JointId, JointKind, Material, Polygon,
    Shape, Spring, Vec2, Walk, World,
};

use super::worlds::Plan;
use crate::shorthand::{norm, s, v};

impl Plan {
    fn any<T>(&mut self, mut all: impl Iterator<Item = T> + Clone) -> Option<T> {
        all.nth(self.dice.below(all.clone().count().max(1) as u32) as usize)
    }

    fn layers(&mut self) -> u16 {
        if self.one_in(8) { self.dice.below(4) as u16 } else { 3 }
    }

    pub(super) fn varied_body(&mut self, mut body: Body) -> Body {
        [body.hits_terrain, body.hits_particles, body.destructible] =
            [(); 3].map(|()| !self.one_in(10));
        if self.one_in(3) {
            body.spin = Angle::from_turns(s(self.between(-0.03, 0.03)));
        }
        body.with_layers(self.layers()).with_mask(self.layers())
    }

    pub(super) fn varied_material(&mut self, material: Material) -> Material {
        if self.one_in(2) { material.with_rolling(self.dice.0.share()) } else { material }
    }

    fn varied_walk(&mut self, walk: Walk) -> Walk {
        let [ground, air] = [(); 2].map(|()| s(self.between(-6.0, 2.0).exp2()));
        walk.with_acceleration(ground)
            .with_air_acceleration(air)
            .with_grace(self.dice.below(9) as u16)
    }

    /// Of 3 to 8 corners, on an ellipse.
    fn polygon(&mut self) -> Option<Polygon> {
        let corners = 3 + self.dice.below(6);
        let [width, height] =
            [(); 2].map(|()| self.between(1.0, 3.0 + self.dice.1.min(600.0) / 30.0));
        let corner = |nth| {
            let turns = (f64::from(nth) + self.between(0.0, 0.7)) / f64::from(corners);
            v(width * (turns * TAU).cos(), height * (turns * TAU).sin())
        };
        Polygon::new(&(0..corners).map(corner).collect::<Vec<_>>()).ok()
    }

    /// A point on or beside a body.
    fn near(&mut self, body: &Body) -> Vec2 {
        let [x, y] = body.shape.size().to_f64().map(|side| side * self.between(-0.6, 0.6));
        body.position + v(x, y)
    }

    /// The same kind of joint, from a body to its nearest neighbour or to the world.
    fn aimed_joint(&mut self, world: &World<'_>, mut joint: Joint) -> Option<Joint> {
        let (a, body) = self.any(world.bodies())?;
        let distance = |other: &(BodyId, Body)| norm(other.1.position - body.position);
        let others = world.bodies().filter(|other| other.0 != a && joint.b.is_some());
        let other = others.min_by(|x, y| distance(x).total_cmp(&distance(y)));
        (joint.a, joint.b, joint.from) = (a, other.map(|it| it.0), self.near(&body));
        joint.to = match joint.kind {
            JointKind::Distance { .. } => self.near(&other.map_or(body, |it| it.1)),
            _ => joint.from,
        };
        let spring = Spring::new(s(self.between(2.0, 40.0)), s(0.7));
        Some(if self.one_in(8) { Joint::drag(a, joint.from, spring) } else { joint })
    }

    /// A rope or a bridge, of a few pixels a link.
    fn chain(&mut self, world: &World<'_>, chain: Chain) -> Chain {
        let (links, from) = (1 + self.dice.below(8) as u16, self.point());
        let [x, y] = [(); 2].map(|()| self.between(-6.0, 6.0) * f64::from(links));
        let body = self.any(world.bodies()).filter(|_| self.one_in(2));
        let start = body.map_or((Anchor::World, from), |it| (Anchor::Body(it.0), it.1.position));
        let end = if self.one_in(2) { Anchor::World } else { Anchor::Free };
        Chain::new(start.1, start.1 + v(x, y), links, chain.material)
            .with_start(start.0)
            .with_end(end)
            .with_thickness(s(self.between(0.5, 3.0)))
            .with_sag(s(self.between(0.0, 6.0)))
            .with_mass(self.one_in(3).then(|| s(self.between(-3.0, 5.0).exp2())))
            .with_break_at(self.one_in(3).then(|| s(self.between(0.0, 20.0))))
            .with_layers(self.layers())
            .with_mask(self.layers())
    }

    /// `None` if there is nothing to aim it at.
    pub(super) fn aimed(&mut self, world: &World<'_>, command: Command) -> Option<Command> {
        use Command::*;
        let body = self.any(world.bodies());
        let id = body.map(|it| it.0);
        let walker = self.any(world.bodies().map(|it| it.0).filter(|&id| world.walker(id).is_ok()));
        let joint: Option<JointId> = self.any(world.joints()).map(|it| it.0);
        Some(match command {
            AddMaterial(it) => AddMaterial(self.varied_material(it)),
            SetMaterial(id, it) => SetMaterial(id, self.varied_material(it)),
            SpawnBody(it) => SpawnBody(self.varied_body(it)),
            SetBody(_, it) => SetBody(id?, self.varied_body(it)),
            DespawnBody(_) => DespawnBody(id?),
            Steer(_, way) => Steer(walker.or(id)?, way),
            Impulse(_, push) => Impulse(id?, push),
            Teleport(..) => Teleport(id?, self.point()),
            SetWalk(_, it) => SetWalk(walker.or(id)?, it.map(|it| self.varied_walk(it))),
            Jump(_, speed) => Jump(walker?, speed),
            CutJump(_) => CutJump(walker?),
            DropThrough(_) => DropThrough(walker?),
            AddPolygon(_) => AddPolygon(self.polygon()?),
            SetSpin(_, spin) => SetSpin(id?, spin),
            SetTorque(_, torque) => SetTorque(id?, torque),
            ImpulseAt(_, push, _) => ImpulseAt(id?, push, self.near(&body?.1)),
            AddJoint(it) => AddJoint(self.aimed_joint(world, it)?),
            RemoveJoint(_) => RemoveJoint(joint?),
            SetMotor(_, motor) => SetMotor(joint?, motor),
            SetTarget(..) => SetTarget(joint?, self.point()),
            AddChain(it) => AddChain(self.chain(world, it)),
            RemoveEffect(_) => RemoveEffect(*self.any(world.effects().iter())?),
            other => other,
        })
    }

    /// Makes some bodies of a world with rotation polygons, and puts chains and joints in place of others.
    pub(super) fn add_machines(&mut self, world: &mut World<'_>) {
        let polygons = (0..world.limits().polygons.min(4)).filter_map(|_| self.polygon());
        let shapes: Vec<Shape> = polygons.filter_map(|it| world.add_polygon(it).ok()).collect();
        for (id, mut body) in world.bodies().collect::<Vec<_>>() {
            if self.one_in(4) {
                world.despawn_body(id).unwrap();
            } else if let Some(&shape) = self.any(shapes.iter()).filter(|_| self.one_in(3)) {
                body.shape = shape;
                _ = world.set_body(id, body.with_rotates(true));
            }
        }
        for _ in 0..2 * world.limits().joints {
            if let command @ (Command::AddJoint(_) | Command::AddChain(_)) =
                self.dice.rotary_command()
                && let Some(command) = self.aimed(world, command)
            {
                _ = world.apply(command);
            }
        }
    }
}
