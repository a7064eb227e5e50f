//! Explosions and shattering: pixels become particles.

use super::{Error, World};
use crate::dynamics::body::{Body, BodyId};
use crate::dynamics::contact::MaterialId;
use crate::dynamics::force::MAX_SPEED;
use crate::dynamics::particle::Burst;
use crate::math::{Scalar, Share, Vec2};
use crate::terrain::kinds::Brush;
use crate::terrain::{PixelBox, Region, paint};
use crate::value::kind::Kind;

/// What broken pixels turn into: a particle each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Debris {
    /// Of each piece.
    pub material: MaterialId,
    /// The highest speed at which a piece flies off. It gets half of that away from the centre, and
    /// up to half in a random direction.
    pub speed: Scalar,
    /// Of each piece.
    pub tag: u8,
}

impl Debris {
    /// Debris with tag 0.
    pub const fn new(material: MaterialId, speed: Scalar) -> Self {
        Self { material, speed, tag: 0 }
    }

    builders! { with_tag(tag: u8); }
}

/// A blast that carves a hole, pushes what is near, and throws what it carved.
///
/// ```
/// use bitfall::*;
///
/// const SETUP: Setup = Setup::new(64, 64, Limits::new().with_particles(99)).with_terrain(Terrain::Blank);
/// let mut storage = <storage_for!(SETUP)>::new();
/// let mut world = World::create(&mut storage, &SETUP)?;
/// world.fill(Region::Rect { origin: Vec2::from_int(0, 32), size: Vec2::from_int(64, 32) })?;
///
/// let rubble = Debris::new(world.add_material(Material::new())?, Scalar::from_int(3));
/// world.explode(Explosion::new(Vec2::from_int(20, 32), Scalar::from_int(2)).with_debris(rubble))?;
/// assert!(!world.terrain().is_solid(20, 32));
/// assert_eq!(world.particles().len(), 6); // one for each pixel of the hole
/// # Ok::<(), bitfall::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Explosion {
    /// In pixels.
    pub center: Vec2,
    /// Of the hole, in writable terrain and in destructible sprites. Rock and water stay.
    pub radius: Scalar,
    /// What the carved pixels become, if anything.
    pub debris: Option<Debris>,
    /// How far the push reaches. A body's distance is that of its centre.
    pub reach: Scalar,
    /// As [`Burst::push`].
    pub push: Scalar,
}

impl Explosion {
    /// An explosion that only carves.
    pub const fn new(center: Vec2, radius: Scalar) -> Self {
        Self { center, radius, debris: None, reach: Scalar::ZERO, push: Scalar::ZERO }
    }

    /// With [`debris`](Self::debris) set.
    #[must_use]
    pub const fn with_debris(self, debris: Debris) -> Self {
        Self { debris: Some(debris), ..self }
    }

    /// With [`reach`](Self::reach) and [`push`](Self::push) set.
    #[must_use]
    pub const fn with_push(self, reach: Scalar, push: Scalar) -> Self {
        Self { reach, push, ..self }
    }

    /// The hole, as seen from `origin`.
    fn hole(&self, origin: Vec2) -> Region {
        Region::Disc { center: self.center - origin, radius: self.radius }
    }
}

/// A grid of pixels that breaks up.
struct Wreck {
    /// The top left corner of pixel (0, 0).
    origin: Vec2,
    pixels: PixelBox,
    /// Whose motion the pieces keep.
    body: Option<Body>,
    /// What the pieces fly away from.
    center: Vec2,
}

impl World<'_> {
    /// Sets off an explosion. Returns how many pieces of debris were dropped for want of room.
    ///
    /// Fails if the debris's material is unknown.
    pub fn explode(&mut self, explosion: Explosion) -> Result<u32, Error> {
        explosion.debris.map(|debris| self.material(debris.material)).transpose()?;
        let blast = Burst::new(explosion.center).with_push(explosion.reach, explosion.push);
        self.push_solids(&blast);
        let (older, mut dropped, mut woken) = (self.memory.header.particles, 0, None);
        if self.is_writable() {
            let (hole, (width, height)) = (explosion.hole(Vec2::ZERO), self.size());
            let pixels = hole.bounds().clipped(PixelBox::of_size(width, height));
            let wreck = Wreck { origin: Vec2::ZERO, pixels, body: None, center: explosion.center };
            dropped = self.scatter(&wreck, explosion.debris, &|world, at| {
                hole.contains(at)
                    && matches!(
                        world.kinds().at(at.x.floor(), at.y.floor()),
                        Kind::Solid | Kind::Sand
                    )
            });
            woken = self.repaint(&hole, Brush::Blast);
            woken.into_iter().for_each(|area| self.wake_solids(area));
        }
        self.push_particles(older, &blast, woken);
        Ok(dropped.saturating_add(
            self.memory.links.sprites.map_or(0, |sprites| (sprites.carve)(self, &explosion)),
        ))
    }

    /// Removes a body, and leaves a particle for each of its pixels, which keeps its velocity.
    /// Returns how many were dropped for want of room.
    pub fn shatter(&mut self, id: BodyId, debris: Debris) -> Result<u32, Error> {
        self.material(debris.material)?;
        let wreck = self.wreck(id)?;
        let dropped = self.scatter(&wreck, Some(debris), &|world, at| world.covers(id, at));
        self.despawn_body(id).map(|()| dropped)
    }

    pub(super) fn carve_sprites(&mut self, explosion: &Explosion) -> u32 {
        (0..self.body_slots().len())
            .filter_map(|index| self.carve_sprite(index, explosion))
            .fold(0, u32::saturating_add)
    }

    fn carve_sprite(&mut self, index: usize, explosion: &Explosion) -> Option<u32> {
        let slot =
            self.body_slots().get(index).filter(|slot| slot.live && slot.body.destructible)?;
        let (id, range, mask) =
            (slot.id(index), slot.sprite_range(), slot.sprite(self.memory.sprites)?);
        let (size, mut wreck) = ((mask.width(), mask.height()), self.wreck(id).ok()?);
        let (hole, own_hole) = (explosion.hole(Vec2::ZERO), explosion.hole(wreck.origin));
        (wreck.pixels, wreck.center) = (wreck.pixels.clipped(own_hole.bounds()), explosion.center);
        let dropped = self.scatter(&wreck, explosion.debris, &|world, at| {
            hole.contains(at) && world.covers(id, at)
        });
        if paint(self.memory.sprites.get_mut(range)?, size, &own_hole, false).is_some() {
            self.vacate(id).ok()?;
        }
        Some(dropped)
    }

    /// A body's shape as whole pixels about its centre.
    fn wreck(&self, id: BodyId) -> Result<Wreck, Error> {
        let body = &self.body_slot(id)?.body;
        let round = |side: Scalar| ((side.raw() + 0x8000) >> 16).max(1);
        let (width, height) = match body.is_turned() {
            true => (2 * (body.half().x.floor() + 1), 2 * (body.half().y.floor() + 1)),
            false => (round(body.shape.size().x), round(body.shape.size().y)),
        };
        let origin = body.position - Vec2::from_int(width, height) * Share::HALF;
        let pixels = PixelBox::of_size(width as u16, height as u16);
        Ok(Wreck { origin, pixels, body: Some(*body), center: body.position })
    }

    fn covers(&self, id: BodyId, point: Vec2) -> bool {
        self.body_slot(id)
            .is_ok_and(|slot| slot.figure(slot.body.position, self.outlines()).contains(point))
    }

    /// Adds a particle at the centre of each pixel of the wreck that is in the world and `breaks`.
    /// Returns how many were dropped.
    fn scatter(
        &mut self,
        wreck: &Wreck,
        debris: Option<Debris>,
        breaks: &dyn Fn(&Self, Vec2) -> bool,
    ) -> u32 {
        let Some(Debris { material, speed, tag }) = debris else { return 0 };
        let half = speed.abs().min(MAX_SPEED) * Share::HALF;
        let (jitter, mut dropped) = (Burst::new(wreck.center).with_sparks(0, half, material), 0u32);
        for y in wreck.pixels.top..wreck.pixels.bottom + 1 {
            for x in wreck.pixels.left..wreck.pixels.right + 1 {
                let at = wreck.origin + Vec2::in_range(x << 16 | 0x8000, y << 16 | 0x8000);
                if self.check_inside(at).is_ok() && breaks(self, at) {
                    let missing = self.add_particles(1, material, tag, &mut |_, random| {
                        Some((
                            at,
                            wreck.body.map_or(Vec2::ZERO, |it| it.velocity + it.swing_at(at))
                                + (at - wreck.center).with_length(half)
                                + jitter.launch(random),
                        ))
                    });
                    dropped += missing.unwrap_or(1);
                }
            }
        }
        dropped
    }
}
