//! The rules. The world moves everything and reports what met; the game says what that means.

use bitfall::{
    Body, BodyId, Burst, Contact, Debris, Error, Explosion, Gravity, Limits, Mask, MaterialId,
    Random, Region, Scalar, Setup, Shape, Storage, Surface, Terrain, Vec2, World,
};

use crate::art;

const WIDTH: u16 = 208;
const HEIGHT: u16 = 176;
pub(crate) const GROUND: i32 = 164;

pub(crate) const SETUP: Setup = Setup::new(WIDTH, HEIGHT, LIMITS).with_terrain(Terrain::Blank);
const LIMITS: Limits = Limits::new()
    .with_particles(1024)
    .with_bodies(40)
    .with_sprite_bytes(768)
    .with_materials(8)
    .with_events(256);

// Each kind of body is on a layer of its own.
const TANK: u16 = 1;
pub(crate) const INVADER: u16 = 2;
const SHIELD: u16 = 4;
pub(crate) const BULLET: u16 = 8;
pub(crate) const LASER: u16 = 16;

// In pixels a tick.
pub(crate) const BULLET_SPEED: i32 = 4;
const LASER_SPEED: i32 = 2;

// In ticks.
const RELOAD: u32 = 22;
const VOLLEY: u32 = 36;
const STRIDE: u32 = 16;
const DESCENT: u32 = 8;

/// What the player does in one tick.
#[derive(Clone, Copy, Default)]
pub(crate) struct Input {
    /// From -1, left, to 1.
    pub(crate) drive: Scalar,
    pub(crate) fire: bool,
}

pub(crate) struct Game<'a> {
    pub(crate) world: World<'a>,
    /// It goes stale when the tank is lost.
    pub(crate) tank: BodyId,
    /// Chooses which invader fires. With none, they hold their fire.
    pub(crate) dice: Option<Random>,
    /// The wave's way along x: 1 or -1.
    way: i32,
    /// The ticks at which the wave stops descending, and the tank can fire again.
    level_at: u32,
    loaded_at: u32,
}

impl<'a> Game<'a> {
    /// A tank on bare ground.
    pub(crate) fn new(storage: &'a mut impl Storage) -> Result<Self, Error> {
        let mut world = World::create(storage, &SETUP)?;
        world.add_force(Gravity::new(Vec2::from_f64(0.0, 0.07), Scalar::from_int(4)))?;
        for (material, _) in art::MATERIALS {
            world.add_material(material)?;
        }
        let size = Vec2::from_int(WIDTH.into(), HEIGHT.into());
        world.fill(Region::Rect { origin: Vec2::from_int(0, GROUND), size })?;
        // The one dynamic body: it is steered, and climbs out of craters.
        let tank = Body::new(Shape::of(art::TANK), Vec2::from_int(24, GROUND - 4), art::STEEL)
            .with_layers(TANK)
            .with_thrust(Scalar::from_f64(0.4))
            .with_step_height(Scalar::from_int(4))
            .with_destructible(false);
        let tank = world.spawn_sprite(tank, art::TANK)?;
        Ok(Self { world, tank, dice: None, way: 1, level_at: 0, loaded_at: 0 })
    }

    /// Adds the shields and a wave, which fires by the luck of `seed`.
    pub(crate) fn deploy(&mut self, seed: u64) -> Result<(), Error> {
        for x in [48, 104, 160] {
            self.add_shield(Vec2::from_int(x, GROUND - 30))?;
        }
        for (breed, y) in [(0, 20), (1, 36), (2, 52)] {
            for column in 0..6 {
                self.add_invader(Vec2::from_int(30 + 20 * column, y), breed)?;
            }
        }
        self.dice = Some(Random::new(seed));
        Ok(())
    }

    pub(crate) fn add_shield(&mut self, at: Vec2) -> Result<BodyId, Error> {
        let body = piece(art::SHIELD, at, art::BRICK, SHIELD).with_destructible(true);
        self.world.spawn_sprite(body, art::SHIELD)
    }

    pub(crate) fn add_invader(&mut self, at: Vec2, breed: u8) -> Result<BodyId, Error> {
        let [pose, _] = art::INVADERS[usize::from(breed)];
        let body = piece(pose, at, MaterialId(art::CHITIN.0 + breed), INVADER);
        self.world.spawn_sprite(body.with_flags(breed).with_mask(TANK | SHIELD | BULLET), pose)
    }

    /// Fires a [`BULLET`] up or a [`LASER`] down. A shot is a sensor, so it pushes nothing.
    pub(crate) fn shoot(&mut self, at: Vec2, kind: u16) -> Result<BodyId, Error> {
        let (sprite, material, speed, targets) = match kind {
            BULLET => (art::BULLET, art::FIRE, -BULLET_SPEED, INVADER | SHIELD | LASER),
            _ => (art::LASER, art::PLASMA, LASER_SPEED, TANK | SHIELD | BULLET),
        };
        let body = piece(sprite, at, material, kind).with_sensor(true).with_mask(targets);
        self.world.spawn_sprite(body.with_velocity(Vec2::from_int(0, speed)), sprite)
    }

    /// The bodies of one kind.
    pub(crate) fn all(&self, kind: u16) -> impl Iterator<Item = (BodyId, Body)> + Clone {
        self.world.bodies().filter(move |(_, body)| body.layers == kind)
    }

    pub(crate) fn is_over(&self) -> bool {
        self.all(TANK).next().is_none() || self.all(INVADER).next().is_none()
    }

    /// Plays one tick.
    pub(crate) fn tick(&mut self, input: Input) -> Result<(), Error> {
        self.drive(input)?;
        self.march()?;
        if !self.is_over() && self.world.tick() % VOLLEY == VOLLEY - 1 {
            self.return_fire()?;
        }
        self.world.step()?;
        for contact in self.world.contacts().copied().collect::<Vec<_>>() {
            self.settle(&contact)?;
        }
        Ok(())
    }

    fn drive(&mut self, input: Input) -> Result<(), Error> {
        let Ok(tank) = self.world.body(self.tank) else { return Ok(()) };
        if input.fire && self.world.tick() >= self.loaded_at {
            self.loaded_at = self.world.tick() + RELOAD;
            self.shoot(tank.position - Vec2::from_int(0, 6), BULLET)?;
        }
        self.world.steer(self.tank, Vec2::new(input.drive, Scalar::ZERO))
    }

    /// The wave goes from side to side, and down at each turn. It speeds up as it thins.
    fn march(&mut self) -> Result<(), Error> {
        let (wave, tick): (Vec<_>, _) = (self.all(INVADER).collect(), self.world.tick());
        let middle = i32::from(WIDTH) / 2;
        if wave.iter().any(|(_, body)| (body.position.x.floor() - middle) * self.way > middle - 14)
        {
            (self.way, self.level_at) = (-self.way, tick + DESCENT);
        }
        let velocity = if self.is_over() {
            Vec2::ZERO
        } else if tick < self.level_at {
            Vec2::from_int(0, 1)
        } else {
            Vec2::new(Scalar::from_ratio(10 * self.way, wave.len() as i32 + 10), Scalar::ZERO)
        };
        for (id, body) in wave {
            self.world.set_velocity(id, velocity)?;
            if tick.is_multiple_of(STRIDE) {
                let poses = art::INVADERS[usize::from(body.flags)];
                self.world.set_sprite(id, poses[(tick / STRIDE % 2) as usize])?;
            }
        }
        Ok(())
    }

    /// A random invader fires, from those with no other below them.
    fn return_fire(&mut self) -> Result<(), Error> {
        let muzzles = self.all(INVADER).map(|(_, body)| body.position + Vec2::from_int(0, 8));
        let is_clear = |&muzzle: &Vec2| {
            let hit = self.world.cast_ray(muzzle, muzzle + Vec2::from_int(0, GROUND), INVADER);
            !hit.is_some_and(|hit| matches!(hit.surface, Surface::Body(_)))
        };
        let clear: Vec<_> = muzzles.filter(is_clear).collect();
        match self.dice.as_mut().and_then(|dice| clear.get(dice.below(clear.len() as u32) as usize))
        {
            Some(&muzzle) => self.shoot(muzzle, LASER).map(drop),
            None => Ok(()),
        }
    }

    /// Applies the rules to each body of a contact, unless an earlier one has removed either.
    fn settle(&mut self, contact: &Contact) -> Result<(), Error> {
        let Ok(body) = self.world.body(contact.body) else { return Ok(()) };
        match contact.other {
            Surface::Body(id) => {
                let Ok(other) = self.world.body(id) else { return Ok(()) };
                self.meet(contact.body, body.layers, &other, contact.point)?;
                self.meet(id, other.layers, &body, contact.point)
            }
            Surface::Terrain if body.layers == INVADER => self.blow_up(self.tank),
            Surface::Terrain if body.layers == LASER => {
                self.dig(contact.point, 2.5, art::SOIL)?;
                self.blow_up(contact.body)
            }
            Surface::Edge if body.sensor => self.world.despawn_body(contact.body),
            _ => Ok(()),
        }
    }

    /// What becomes of body `id`, of this kind, when it meets another.
    fn meet(&mut self, id: BodyId, kind: u16, other: &Body, at: Vec2) -> Result<(), Error> {
        match (kind, other.layers) {
            (SHIELD, INVADER) => self.dig(other.position, 9.0, art::BRICK),
            (SHIELD, BULLET | LASER) => self.dig(at, 3.5, art::BRICK),
            (BULLET | LASER, _) | (INVADER, BULLET) | (TANK, LASER | INVADER) => self.blow_up(id),
            _ => Ok(()),
        }
    }

    /// Knocks a hole in shields and ground, and scatters the debris that lies near.
    fn dig(&mut self, at: Vec2, radius: f64, material: MaterialId) -> Result<(), Error> {
        let explosion = Explosion::new(at, Scalar::from_f64(radius))
            .with_debris(Debris::new(material, Scalar::from_int(2)))
            .with_push(Scalar::from_int(12), Scalar::ONE);
        self.world.explode(explosion).map(drop)
    }

    /// Breaks a body into its pixels, amid sparks.
    fn blow_up(&mut self, id: BodyId) -> Result<(), Error> {
        let Ok(body) = self.world.body(id) else { return Ok(()) };
        let (sparks, speed) = match body.layers {
            TANK => (200, Scalar::from_int(3)),
            INVADER => (12, Scalar::from_f64(1.5)),
            _ => (4, Scalar::ONE),
        };
        self.world.set_velocity(id, Vec2::ZERO)?;
        self.world.shatter(id, Debris::new(body.material, speed))?;
        self.world.burst(Burst::new(body.position).with_sparks(sparks, speed, art::FIRE)).map(drop)
    }
}

/// A sprite that only the game moves or breaks.
fn piece(sprite: Mask<'_>, at: Vec2, material: MaterialId, kind: u16) -> Body {
    let body = Body::new(Shape::of(sprite), at, material).with_layers(kind);
    body.with_kinematic(true).with_destructible(false)
}
