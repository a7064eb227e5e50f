//! Bodies: boxes, discs, polygons and sprites.

pub(crate) mod agenda;
pub(crate) mod broad_phase;
pub(crate) mod chain;
pub(crate) mod contact;
pub(crate) mod joint;
pub(crate) mod listing;
pub(crate) mod overlap;
pub(crate) mod rotor;
pub(crate) mod slot;
pub(crate) mod solver;
pub(crate) mod walker;

use self::rotor::PolygonId;
use crate::dynamics::contact::MaterialId;
use crate::dynamics::force::{Force, MAX_SPEED, MaterialSlot};
pub(crate) use crate::handle::BodyId;
use crate::math::{Angle, Normal, Scalar, Vec2};
use crate::terrain::Mask;

/// The most contacts that a body has in one tick. After that it gives up the rest of the tick and
/// keeps its velocity.
pub const MAX_CONTACTS: u8 = 31;

/// The longest side of a body, in pixels.
pub const MAX_BODY_SIDE: u16 = 8192;

/// The highest step that a body can climb.
pub const MAX_STEP_HEIGHT: Scalar = Scalar::from_int(64);

/// A body's outline, about its position. Each side is from 1/16 px to [`MAX_BODY_SIDE`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
#[repr(u8)] // So that unused storage is all zero.
pub enum Shape {
    /// A box of this width and height.
    Box(Vec2),
    /// A disc of this radius.
    Disc(Scalar),
    /// A one-bit mask, of which the body has its own copy. It starts out all solid: see
    /// [`World::set_sprite`](crate::World::set_sprite).
    Sprite {
        /// In pixels.
        width: u16,
        /// In pixels.
        height: u16,
    },
    /// A convex polygon about its centre of mass, from [`World::add_polygon`](crate::World::add_polygon).
    /// It always rotates.
    Polygon(PolygonId),
}

impl Shape {
    /// A sprite of this mask's size.
    pub const fn of(mask: Mask<'_>) -> Self {
        Self::Sprite { width: mask.width(), height: mask.height() }
    }

    /// Its width and height. For a polygon, those of the circle that it turns in.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub fn size(&self) -> Vec2 {
        match *self {
            Self::Box(size) => size,
            Self::Disc(radius) => Vec2::new(radius + radius, radius + radius),
            Self::Sprite { width, height } => Vec2::from_int(width.into(), height.into()),
            Self::Polygon(PolygonId { reach, .. }) => Vec2::new(reach + reach, reach + reach),
        }
    }

    /// How much it takes of [`Limits::sprite_bytes`](crate::Limits::sprite_bytes).
    #[cfg_attr(small_cpu, inline(never))]
    pub const fn sprite_bytes(&self) -> u32 {
        match *self {
            Self::Sprite { width, height } => Mask::byte_len(width, height) as u32,
            _ => 0,
        }
    }

    /// Of a valid shape.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline(always))]
    pub(crate) fn half(&self) -> Vec2 {
        match *self {
            Self::Box(size) => Vec2::in_range(size.x.raw() >> 1, size.y.raw() >> 1),
            Self::Disc(reach) | Self::Polygon(PolygonId { reach, .. }) => Vec2::new(reach, reach),
            Self::Sprite { width, height } => {
                Vec2::in_range(i32::from(width) << 15, i32::from(height) << 15)
            }
        }
    }

    pub(crate) fn is_valid(&self) -> bool {
        const SIDES: core::ops::RangeInclusive<Scalar> =
            Scalar::from_ratio(1, 16)..=Scalar::from_int(MAX_BODY_SIDE as i32);
        match *self {
            Self::Polygon(PolygonId { reach, .. }) => {
                reach <= *SIDES.end() && reach + reach >= *SIDES.start()
            }
            _ => SIDES.contains(&self.size().x) && SIDES.contains(&self.size().y),
        }
    }
}

/// A set of a body's four sides.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Sides(pub(crate) u8);

impl Sides {
    /// No side.
    pub const NONE: Self = Self(0);
    /// Towards -x.
    pub const LEFT: Self = Self(1);
    /// Towards +x.
    pub const RIGHT: Self = Self(2);
    /// Towards -y.
    pub const TOP: Self = Self(4);
    /// Towards +y.
    pub const BOTTOM: Self = Self(8);

    /// Whether all of `sides` are in the set.
    pub const fn contains(self, sides: Self) -> bool {
        self.0 & sides.0 == sides.0
    }

    /// The side that `direction` mostly points to. A diagonal counts as up or down.
    #[cfg_attr(small_cpu, inline(never))]
    pub(crate) fn towards(direction: Vec2) -> Self {
        match (direction.x.abs() > direction.y.abs(), direction.x, direction.y) {
            (true, x, _) if x < Scalar::ZERO => Self::LEFT,
            (true, ..) => Self::RIGHT,
            (false, _, y) if y < Scalar::ZERO => Self::TOP,
            (false, ..) => Self::BOTTOM,
        }
    }

    /// The sides that `direction` points to at all.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(crate) fn ahead(Vec2 { x, y }: Vec2) -> Self {
        let [x, y] =
            [x, y].map(|it| u8::from(it < Scalar::ZERO) | u8::from(it > Scalar::ZERO) << 1);
        Self(x | y << 2)
    }

    /// The side that a surface with this normal is on.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(crate) fn behind(normal: Normal) -> Self {
        Self::towards(Vec2::in_range(-i32::from(normal.x), -i32::from(normal.y)))
    }
}

impl core::ops::BitOr for Sides {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// A body, as it is spawned and as it is read back.
///
/// ```
/// use bitfall::{Body, Gravity, Limits, Material, Setup, Shape, Sides, Vec2, World};
///
/// const SETUP: Setup = Setup::new(64, 64, Limits::new().with_bodies(1));
/// let mut storage = <bitfall::storage_for!(SETUP)>::new();
/// let mut world = World::create(&mut storage, &SETUP)?;
/// world.add_force(Gravity::DEFAULT)?;
/// let wood = world.add_material(Material::new())?;
/// let id = world.spawn_body(Body::new(Shape::Box(Vec2::from_int(8, 8)), Vec2::from_int(20, 10), wood))?;
/// while !world.body(id)?.resting {
///     world.step()?;
/// }
/// assert_eq!(world.body(id)?.position, Vec2::from_int(20, 60));
/// assert!(world.body(id)?.blocked.contains(Sides::BOTTOM));
/// # Ok::<(), bitfall::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Body {
    /// Its outline.
    pub shape: Shape,
    /// Of its centre, in pixels.
    pub position: Vec2,
    /// In pixels a tick.
    pub velocity: Vec2,
    /// Its mass and surface. Two bodies meet with the higher bounce and the lower friction.
    pub material: MaterialId,
    /// A mass in place of its material's. Zero or less reads as 1.
    pub mass: Option<Scalar>,
    /// From +x towards +y. Unless it [`rotates`](Self::rotates), this is a heading that is only drawn and sent.
    pub angle: Angle,
    /// Added to the angle each tick.
    pub spin: Angle,
    /// The most that the heading turns towards the steer in a tick. It does nothing to a body that rotates.
    pub turn_rate: Angle,
    /// Where it is told to go, in the unit disc. It holds until it is changed.
    pub steer: Vec2,
    /// The speed that a full steer adds each tick, before the forces. By default 0.25.
    pub thrust: Scalar,
    /// The highest step that it climbs while it is on the ground, up to [`MAX_STEP_HEIGHT`].
    pub step_height: Scalar,
    /// The layers that it is on, a bit for each. By default the first.
    pub layers: u16,
    /// The layers that it meets. Two bodies meet if each is on a layer of the other's mask.
    pub mask: u16,
    /// Whether only you move it, by its velocity. It ignores forces and steering, and pushes dynamic
    /// bodies aside. Only the world's walls stop it; what else it runs into is reported.
    pub kinematic: bool,
    /// Whether it only reports what it overlaps. The world's walls still stop it.
    pub sensor: bool,
    /// Whether it stops only what comes down on it from above.
    pub one_way: bool,
    /// Whether it meets terrain and segments. By default it does.
    pub hits_terrain: bool,
    /// Whether particles bounce off it. By default they do.
    pub hits_particles: bool,
    /// Whether explosions carve its sprite. By default they do.
    pub destructible: bool,
    /// Whether its shape turns with its angle, and contacts change its spin. That takes a box, a disc or a
    /// polygon, in a world whose limits allow [`rotation`](crate::Limits::rotation).
    #[cfg_attr(feature = "serde", serde(default))]
    pub rotates: bool,
    /// Yours: stunned or beached, say.
    pub flags: u8,
    /// Yours.
    pub user: [u8; 4],
    /// Whether it has come to rest. The world sets this.
    pub resting: bool,
    /// The sides on which something firm holds it: `BOTTOM` on the ground. The world sets this.
    pub blocked: Sides,
    /// How often it was teleported, so that a viewer knows not to blend. The world sets this, and
    /// it wraps.
    pub teleports: u8,
    /// 0 if it has no lasting contact. Or else 1 more than the ticks for which it has been slow.
    #[cfg_attr(feature = "serde", serde(skip))]
    pub(crate) lasting: u8,
}

impl Body {
    /// Fills unused storage, which is all zero.
    pub(crate) const UNUSED: Self = Self {
        shape: Shape::Box(Vec2::ZERO),
        position: Vec2::ZERO,
        velocity: Vec2::ZERO,
        material: MaterialId(0),
        mass: None,
        angle: Angle::ZERO,
        spin: Angle::ZERO,
        turn_rate: Angle::ZERO,
        steer: Vec2::ZERO,
        thrust: Scalar::ZERO,
        step_height: Scalar::ZERO,
        layers: 0,
        mask: 0,
        kinematic: false,
        sensor: false,
        one_way: false,
        hits_terrain: false,
        hits_particles: false,
        destructible: false,
        rotates: false,
        flags: 0,
        user: [0; 4],
        resting: false,
        blocked: Sides::NONE,
        teleports: 0,
        lasting: 0,
    };

    /// A still, dynamic body that meets everything.
    pub const fn new(shape: Shape, position: Vec2, material: MaterialId) -> Self {
        Self {
            shape,
            position,
            material,
            thrust: Scalar::from_raw(1 << 14),
            layers: 1,
            mask: u16::MAX,
            hits_terrain: true,
            hits_particles: true,
            destructible: true,
            rotates: matches!(shape, Shape::Polygon(_)),
            ..Self::UNUSED
        }
    }

    builders! {
        with_velocity(velocity: Vec2);
        with_mass(mass: Option<Scalar>);
        with_angle(angle: Angle);
        with_spin(spin: Angle);
        with_turn_rate(turn_rate: Angle);
        with_steer(steer: Vec2);
        with_thrust(thrust: Scalar);
        with_step_height(step_height: Scalar);
        with_layers(layers: u16);
        with_mask(mask: u16);
        with_kinematic(kinematic: bool);
        with_sensor(sensor: bool);
        with_one_way(one_way: bool);
        with_hits_terrain(hits_terrain: bool);
        with_hits_particles(hits_particles: bool);
        with_destructible(destructible: bool);
        with_rotates(rotates: bool);
        with_flags(flags: u8);
        with_user(user: [u8; 4]);
    }

    /// Brings each number into its range. Returns whether all were there.
    #[cfg_attr(small_cpu, inline(never))]
    pub(crate) fn clamp(&mut self) -> bool {
        fn set<T: Copy + PartialEq>(field: &mut T, value: T) -> bool {
            core::mem::replace(field, value) == value
        }
        let Self { velocity, steer, thrust, step_height, blocked, lasting, .. } = *self;
        let rotates = self.rotates || matches!(self.shape, Shape::Polygon(_));
        let mass = self.mass.as_mut().filter(|mass| **mass <= Scalar::ZERO);
        mass.is_none_or(|mass| set(mass, Scalar::ONE))
            & set(&mut self.velocity, velocity.clamp_axes(MAX_SPEED))
            & set(&mut self.steer, steer.clamp_length(Scalar::ONE))
            & set(&mut self.thrust, thrust.clamp_size(MAX_SPEED))
            & set(&mut self.step_height, step_height.max(Scalar::ZERO).min(MAX_STEP_HEIGHT))
            & set(&mut self.blocked, Sides(blocked.0 & 15))
            & set(&mut self.rotates, rotates)
            // Only what has lasting contacts is kept from the sweep, which cannot turn.
            & set(&mut self.lasting, lasting.max(u8::from(rotates && !self.kinematic)))
    }

    /// Half the size of an upright box that holds it at any angle that it can have.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline(always))]
    pub(crate) fn half(&self) -> Vec2 {
        let half = self.shape.half();
        if matches!(self.shape, Shape::Box(_)) && self.rotates {
            let reach = half.x.max(half.y).raw() + half.x.min(half.y).raw() / 2 + 2;
            return Vec2::in_range(reach, reach);
        }
        half
    }

    /// Whether it has corners that turn.
    #[inline]
    pub(crate) fn is_turned(&self) -> bool {
        self.rotates && !matches!(self.shape, Shape::Disc(_))
    }

    /// Lends `read` its material, with its own mass if it has one.
    #[inline(always)]
    pub(crate) fn with_material_slot<T>(
        &self,
        materials: &[MaterialSlot],
        forces: &[Force],
        read: impl FnOnce(&MaterialSlot) -> T,
    ) -> T {
        let (mut slot, own);
        slot = MaterialSlot::of(materials, self.material);
        if let Some(mass) = self.mass {
            own = slot.with_mass(mass, forces);
            slot = &own;
        }
        read(slot)
    }

    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(crate) fn mass_among(&self, materials: &[MaterialSlot]) -> Scalar {
        self.mass.unwrap_or(MaterialSlot::of(materials, self.material).material.mass())
    }

    /// Whether their layers and masks let the two meet.
    #[inline]
    pub(crate) fn meets(&self, other: &Self) -> bool {
        self.layers & other.mask != 0 && other.layers & self.mask != 0
    }

    /// Whether the two meet and stop each other, and do not just report it.
    #[cfg_attr(small_cpu, inline(never))]
    #[cfg_attr(not(small_cpu), inline)]
    pub(crate) fn stops(&self, other: &Self) -> bool {
        self.meets(other) && !(self.sensor || other.sensor || (self.kinematic && other.kinematic))
    }

    /// Whether it passes through terrain and segments, and reports them.
    #[inline]
    pub(crate) fn is_ghost(&self) -> bool {
        self.sensor || self.kinematic
    }

    /// Turns its heading by a tick's worth.
    #[inline]
    pub(crate) fn turn(&mut self) {
        if self.turn_rate.raw() | self.spin.raw() != 0 && !self.rotates {
            if self.turn_rate != Angle::ZERO && self.steer != Vec2::ZERO {
                self.turn_to_steer();
            }
            self.angle += self.spin;
        }
    }

    #[inline(never)]
    fn turn_to_steer(&mut self) {
        let wanted = self.angle.turns_to(self.steer.angle());
        self.angle += Angle::from_turns(wanted.clamp_size(self.turn_rate.turns()));
    }
}
