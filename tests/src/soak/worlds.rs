//! A world and its commands, drawn from a seed.

use std::f64::consts::TAU;

use bitfall::{
    Air, Body, Burst, Command, Edges, Force, Gravity, Kind, Limits, MAX_SIDE, Mask, MaterialId,
    Random, Region, Segment, Setup, Shape, Spray, Terrain, Vec2, World,
};
use bitfall_std::HeapStorage;

use super::leaks::{EMITTED, is_clear};
use crate::dice::Dice;
use crate::drawing::Drawing;
use crate::shorthand::{FREE_FALL, s, v};

const MATERIALS: u32 = 3;

/// Enough particles to be shared between threads.
const CROWD: u32 = 60_000;

pub(super) struct Plan {
    pub(super) dice: Dice,
    pub(super) ticks: u32,
    size: [u16; 2],
    limits: Limits,
    /// The most that things start with, on each axis.
    speed: f64,
    /// Whether no body is kinematic or put on top of another, so that none may ever overlap.
    tidy: bool,
    has_kinds: bool,
    /// Whether it has what `variety` adds.
    is_varied: bool,
}

impl Plan {
    pub(super) fn new(seed: u64) -> Self {
        let mut dice = Dice(Random::new(seed), 0.0);
        let mut pick = |values: &[u32]| values[dice.below(values.len() as u32) as usize];
        let particles = pick(&[0, 7, 100, 100, 100, 700, 700, 2000, CROWD]);
        // A crowd gives most of the particle-ticks, so its world is roomier and calmer.
        let crowd = particles == CROWD;
        let sides = [12, 48, 48, 64, 128, 128, 256, 256, 600, MAX_SIDE.into()];
        let side = pick(&sides[if crowd { 6 } else { 0 }..]);
        let bodies = pick(&[0, 0, 0, 3, 12, 12, 40, 160][..if crowd { 4 } else { 8 }]).min(side);
        let limits = Limits::new()
            .with_particles(particles)
            .with_bodies(bodies)
            .with_walkers(bodies / 3)
            .with_overlaps(bodies / 2)
            .with_sprite_bytes(8 * bodies);
        let limits = limits
            .with_segments(pick(&[0, 0, 0, 0, 0, 16, 16][if crowd { 0..6 } else { 2..7 }]))
            .with_effects(pick(&[0, 0, 8]))
            .with_events(pick(&[0, 9, 4000, 4000]));
        let speed = f64::from(pick(&[1, 2, 4, 4, 4, 9, 30, 256][..if crowd { 6 } else { 8 }]));
        let (ticks, tidy) = (pick(&[40, 120, 300]), pick(&[0, 1]) == 1);
        // What rotates has a skin, so it is never tidy.
        let is_varied = matches!(seed % 4, 0 | 3);
        let spare = if !tidy && (pick(&[0, 1]) == 1 || is_varied) { bodies } else { 0 };
        let limits = limits.with_joints(spare / 2).with_polygons(spare / 3);
        let size = [(); 2].map(|()| (side - dice.below(side / 2)) as u16);
        dice.1 = side.into();
        Self {
            dice,
            ticks,
            size,
            limits,
            speed,
            tidy,
            has_kinds: seed % 4 == 3 && side <= 256 && !crowd,
            is_varied,
        }
    }

    /// About how long it takes, in particle-ticks.
    pub(super) fn cost(&self) -> u32 {
        self.ticks * (self.limits.particles + 20 * self.limits.bodies + 100 * self.limits.joints)
            + self.dice.1.min(999.0).powi(2) as u32
                * if self.has_kinds { self.ticks / 8 } else { 1 }
    }

    pub(super) fn has_few_particles(&self) -> bool {
        self.limits.particles <= 100
            && self.limits.bodies <= 40
            && (self.limits.bodies > 0 || self.has_kinds)
    }

    pub(super) fn is_crowded(&self) -> bool {
        self.limits.particles == CROWD
    }

    pub(super) fn one_in(&mut self, odds: u32) -> bool {
        self.dice.below(odds) == 0
    }

    pub(super) fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.dice.0.share().to_f64()
    }

    /// A point of the world, often on the grid, where paths go exactly through corners.
    pub(super) fn point(&mut self) -> Vec2 {
        let [x, y] = self.size.map(|side| self.between(0.0, side.into()));
        if self.one_in(4) { v(x.floor(), y.floor()) } else { v(x, y) }
    }

    fn velocity(&mut self) -> Vec2 {
        let [x, y] = [(); 2].map(|()| self.between(-self.speed, self.speed));
        if self.one_in(4) { v(x.round(), y.round()) } else { v(x, y) }
    }

    fn material(&mut self) -> MaterialId {
        MaterialId(self.dice.below(MATERIALS) as u8)
    }

    /// Rooms between straight walls of one pixel, with some of: a hill, a patch of caves, and grit.
    fn terrain(&mut self) -> Drawing {
        let [width, height] = self.size;
        let walls: Vec<_> = (0..self.dice.below(4))
            .map(|_| (self.point().to_f64(), self.between(0.0, TAU).sin_cos()))
            .collect();
        let (hill, [left, top]) = (self.between(0.6, 1.3), self.point().to_f64());
        let caves = Drawing::caves(self.dice.0.next_u64(), 1 + self.dice.below(48) as u16);
        let grit = [0, 0, 1, 20][self.dice.below(4) as usize];
        Drawing::new(width, height, |column, row| {
            let (x, y) = (f64::from(column), f64::from(row));
            let on_wall = |&(at, (sin, cos)): &([f64; 2], (f64, f64))| {
                ((x - at[0]) * cos + (y - at[1]) * sin).abs() <= sin.abs().max(cos.abs()) / 2.0
            };
            walls.iter().any(on_wall)
                || y > f64::from(height) * hill + (x % 60.0 - 30.0).powi(2) / 90.0
                || caves.mask().is_solid(column - left as i32, row - top as i32)
                || self.dice.below(2000) < grit
        })
    }

    /// A concave polygon, which may reach out of the world.
    fn fence(&mut self) -> Vec<Vec2> {
        let (center, corners, whole) = (self.point(), 3 + self.dice.below(9), self.one_in(2));
        // Where a polygon covers nearly all of a spray, each particle searches pixel by pixel, and a
        // crowd takes minutes.
        let reach = self.dice.1.min(4000.0) / if self.is_crowded() { 3.0 } else { 1.0 };
        let corner = |index| {
            let (y, x) = (f64::from(index) / f64::from(corners) * TAU).sin_cos();
            let point = center + v(x, y) * s(self.between(0.2, 0.9) * reach);
            if whole { v(point.x.floor(), point.y.floor()) } else { point }
        };
        (0..corners).map(corner).collect()
    }

    fn tidy_body(&mut self, discs_only: bool) -> Body {
        let [width, height] = [(); 2].map(|()| self.between(0.25, 4.0 + self.dice.1 / 30.0));
        let shape = match self.dice.below(if discs_only { 1 } else { 4 }) {
            0 => Shape::Disc(s(width / 2.0)),
            1 => Shape::Box(v(width, height)),
            2 => Shape::Box(v(width.ceil(), height.ceil())),
            _ => Shape::Sprite { width: 1 + self.dice.below(8) as u16, height: 4 },
        };
        let mut body = Body::new(shape, self.point(), self.material());
        body.velocity = self.velocity();
        if !discs_only && self.one_in(4) {
            (body.steer, body.step_height) = (self.velocity(), s(self.between(0.0, 4.0)));
            body.mass = Some(s(self.between(-4.0, 8.0).exp2()));
        }
        body
    }

    fn spray(&mut self, count: u32) -> Command {
        let spray = Spray::new(Vec2::ZERO, self.material()).with_spread(s(self.speed));
        Command::Spray(spray.with_size(v(self.size[0], self.size[1])), count)
    }

    /// A blob of sand or water.
    fn loose(&mut self) -> Command {
        let (center, radius) = (self.point(), s(self.between(0.0, self.dice.1 / 8.0)));
        let kind = if self.one_in(2) { Kind::Sand } else { Kind::Water };
        Command::FillWith(Region::Disc { center, radius }, kind)
    }

    /// The world at tick 0.
    pub(super) fn start(&mut self) -> HeapStorage {
        let edges = if self.one_in(2) { self.dice.edges() } else { Edges::Wall };
        let mut setup = Setup::new(self.size[0], self.size[1], self.limits).with_edges(edges);
        let terrain = (self.dice.1 < 1000.0 && !self.one_in(4)).then(|| self.terrain());
        setup.terrain = terrain.as_ref().map_or(Terrain::None, |it| Terrain::Writable(it.mask()));
        if self.has_kinds {
            setup.terrain = Terrain::Kinds(terrain.as_ref().map_or(Mask::EMPTY, Drawing::mask));
        }
        let mut storage = HeapStorage::new(&setup.with_seed(self.dice.0.next_u64())).unwrap();
        let mut world = storage.world();
        if self.one_in(3) {
            world.lock_terrain();
        }
        for _ in 0..MATERIALS {
            let material = self.dice.material();
            let material = if self.is_varied { self.varied_material(material) } else { material };
            let elastic = crate::shorthand::surface(1.0, 0.0);
            world.add_material(if self.one_in(3) { elastic } else { material }).unwrap();
        }
        let usual = [Air::DEFAULT.into(), Gravity::DEFAULT.into(), FREE_FALL.into()];
        for (force, odds) in usual.into_iter().zip([3, 2, 5]).chain([(Force::User(0), 12)]) {
            if self.one_in(odds) {
                world.add_force(force).unwrap();
            }
        }
        for _ in 0..self.limits.effects / 2 {
            _ = world.add_effect(self.dice.effect());
        }
        if self.limits.segments > 0 {
            Segment::polygon(&self.fence()).for_each(|side| _ = world.add_segment(side).unwrap());
        }
        for _ in 0..if self.has_kinds { 8 } else { 0 } {
            world.apply(self.loose()).unwrap();
        }
        let discs_only = self.one_in(4);
        for _ in 0..self.limits.bodies {
            let wild = !self.tidy && self.one_in(2);
            let body = if wild { self.dice.body() } else { self.tidy_body(discs_only) };
            let body = if self.is_varied { self.varied_body(body) } else { body };
            let rotates =
                self.limits.joints > 0 && body.shape.sprite_bytes() == 0 && !self.one_in(3);
            let Ok(id) = world.spawn_body(body.with_rotates(rotates)) else { continue };
            let pixels = (self.dice.0.next_u32() | self.dice.0.next_u32()).to_le_bytes();
            if let Shape::Sprite { width: width @ ..=8, height: 4 } = body.shape {
                world.set_sprite(id, Mask::new(width, 4, &pixels).unwrap()).unwrap();
            }
            if self.tidy && !is_clear(&world, id) {
                world.despawn_body(id).unwrap();
            } else if self.one_in(4) && world.set_walk(id, Some(self.dice.walk())).is_ok() {
                world.steer(id, self.velocity()).unwrap();
            }
        }
        if self.is_varied && self.limits.joints > 0 {
            self.add_machines(&mut world);
        }
        for _ in 0..3 {
            world.apply(self.spray(self.limits.particles / 3)).unwrap();
        }
        storage
    }

    /// Those of one tick.
    pub(super) fn commands(&mut self, world: &World<'_>) -> Vec<Command> {
        let mut commands = if self.one_in(4) { self.wild_commands() } else { Vec::new() };
        if self.limits.joints > 0 && self.one_in(3) {
            commands.push(self.dice.rotary_command());
        }
        if self.is_varied && !self.one_in(4) {
            commands = commands.into_iter().filter_map(|it| self.aimed(world, it)).collect();
        }
        // These keep the world full and stirred.
        if self.one_in(12) {
            commands.push(self.spray(self.limits.particles / 4));
        }
        if self.has_kinds && self.one_in(20) {
            let tilted = Gravity::new(v(self.between(-0.5, 0.5), self.between(-0.2, 0.5)), s(4));
            commands.extend([self.loose(), Command::SetForce(0, tilted.into())]);
        }
        if self.one_in(30) {
            let burst = Burst::new(self.point()).with_push(s(self.dice.1), s(self.speed));
            commands.push(Command::Burst(burst));
        }
        if let Some((id, _)) =
            world.bodies().nth(self.dice.below(8 * self.limits.bodies + 1) as usize)
        {
            commands.push(Command::SetVelocity(id, self.velocity()));
        }
        commands
    }

    /// One or two of any kind, though a tidy world stays tidy.
    pub(super) fn wild_commands(&mut self) -> Vec<Command> {
        use Command::*;
        let crowded = self.is_crowded();
        let draws = (0..=self.dice.below(2)).map(|_| self.dice.command());
        let fitted = draws.filter_map(|command| match command {
            SetEmitter(slot, mut emitter) => {
                emitter.spray.tag = EMITTED;
                Some(SetEmitter(slot, emitter))
            }
            SpawnBody(_) | SetBody(..) | Teleport(..) | Fill(_) | FillWith(..) | AddSegment(_)
                if self.tidy =>
            {
                None
            }
            // To bury a whole crowd takes seconds.
            Fill(region) | FillWith(region, _) if crowded && is_vast(region) => None,
            _ => Some(command),
        });
        fitted.collect()
    }
}

fn is_vast(region: Region) -> bool {
    match region {
        Region::Disc { radius, .. } => radius > s(20),
        Region::Rect { size, .. } => size.x.max(size.y) > s(40),
        _ => false,
    }
}
