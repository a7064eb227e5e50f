//! Adding, reading, pushing and removing a world's particles.

use super::memory::Access;
use super::{Error, Store, World, first};
use crate::dynamics::contact::MaterialId;
use crate::dynamics::force::MAX_SPEED;
use crate::dynamics::particle::space::{SolidRows, Space};
use crate::dynamics::particle::store::{ColumnsMut, Row, Status};
use crate::dynamics::particle::{Burst, Columns, Particle, Spray};
use crate::geometry::segment::Segments;
use crate::math::{Random, Vec2};
use crate::terrain::Region;

/// Gives the next new particle's position, which is in the world, and its velocity.
type Source<'a> = dyn FnMut(&Space<'_>, &mut Random) -> Option<(Vec2, Vec2)> + 'a;

impl<M: Access> World<'_, M> {
    /// Its live particles, in the order of spawning until one dies: the last then takes its place.
    pub fn particles(&self) -> impl ExactSizeIterator<Item = Particle> + Clone {
        let materials = self.material_slots();
        self.particle_columns().rows().map(move |row| row.view(materials))
    }

    /// The particle at an index of [`particles`](Self::particles).
    pub fn particle(&self, index: u32) -> Option<Particle> {
        self.particle_columns().get(index as usize).map(|row| row.view(self.material_slots()))
    }

    /// The same particles as arrays.
    pub fn particle_columns(&self) -> Columns<'_> {
        Columns::of(self.memory.shared().particles, self.memory.shared().header.particles as usize)
    }

    pub(crate) fn check_inside(&self, position: Vec2) -> Result<(), Error> {
        let inside = self.ground().contains(position.x.floor(), position.y.floor());
        if inside { Ok(()) } else { Err(Error::OutsideWorld) }
    }
}

impl World<'_> {
    /// Adds a particle. One placed inside a solid escapes in the next step.
    ///
    /// Fails if it is outside the world, its material is unknown, or the world is full.
    pub fn spawn(&mut self, particle: Particle) -> Result<(), Error> {
        let Particle { position, velocity, material, tag, .. } = particle;
        self.check_inside(position)?;
        match self.add_particles(1, material, tag, &mut |_, _| Some((position, velocity)))? {
            0 => Ok(()),
            _ => Err(Error::Full(Store::Particles)),
        }
    }

    /// Adds `count` particles at once. Returns how many were dropped, for want of room in the
    /// world or of a free pixel in the spray's rectangle.
    ///
    /// A particle that finds no free place in 32 tries takes the next free pixel in reading order.
    ///
    /// Fails if its material is unknown.
    pub fn spray(&mut self, spray: Spray, count: u32) -> Result<u32, Error> {
        let mut solid = SolidRows::default();
        let mut next = |space: &Space<'_>, random: &mut Random| {
            Some((spray.place(space, &mut solid, random)?, spray.launch(random)))
        };
        // A host has room for a copy of the loop.
        if cfg!(feature = "simd") {
            self.add_in_line(count, spray.material, spray.tag, next)
        } else {
            self.add_particles(count, spray.material, spray.tag, &mut next)
        }
    }

    /// Sets off a burst. Returns how many sparks were dropped for want of room.
    ///
    /// Fails if it has sparks, and their material is unknown or its centre is outside the world.
    pub fn burst(&mut self, burst: Burst) -> Result<u32, Error> {
        if burst.count > 0 {
            self.material(burst.material)?;
            self.check_inside(burst.center)?;
        }
        self.push_solids(&burst);
        self.push_particles(self.memory.header.particles, &burst, None);
        if burst.count == 0 {
            return Ok(0);
        }
        self.add_particles(burst.count, burst.material, burst.tag, &mut |_, random| {
            Some((burst.center, burst.launch(random)))
        })
    }

    /// Replaces the particle at an index of [`particles`](Self::particles), and wakes it. It keeps the
    /// ticks left to it, unless its material changes.
    ///
    /// Fails if there is no such particle or material, or the position is outside the world.
    pub fn set_particle(&mut self, index: u32, particle: Particle) -> Result<(), Error> {
        let Particle { position, velocity, material, tag, .. } = particle;
        self.check_inside(position)?;
        let (span, mut columns) = (self.material(material)?.span(), self.live_particles());
        let old = columns.get(index as usize).ok_or(Error::Unknown(Store::Particles))?.status;
        let status =
            Status::new(material, tag, if old.material() == material { old.ticks() } else { span });
        columns.set(
            index as usize,
            Row { position, velocity: velocity.clamp_axes(MAX_SPEED), status },
        );
        Ok(())
    }

    /// Removes the particle at an index of [`particles`](Self::particles), with no event. The last takes
    /// its place, so go from the end to remove several. Fails if there is no such particle.
    pub fn remove_particle(&mut self, index: u32) -> Result<(), Error> {
        if index >= self.memory.header.particles {
            return Err(Error::Unknown(Store::Particles));
        }
        self.memory.header.particles = self.live_particles().remove(index as usize) as u32;
        Ok(())
    }

    /// Removes the particles in a region, with no events. Returns how many there were.
    pub fn clear_particles(&mut self, region: Region) -> u32 {
        let mut dead = 0;
        self.live_particles().update(|row| {
            if region.contains(row.position) {
                (row.status, dead) = (Status::DEAD, dead + 1);
            }
        });
        self.sweep_particles(dead);
        dead
    }

    /// Adds particles while there is room and `next` has one. Returns how many were not added.
    pub(crate) fn add_particles(
        &mut self,
        count: u32,
        material: MaterialId,
        tag: u8,
        next: &mut Source<'_>,
    ) -> Result<u32, Error> {
        self.add_in_line(count, material, tag, next)
    }

    #[inline]
    fn add_in_line(
        &mut self,
        count: u32,
        material: MaterialId,
        tag: u8,
        mut next: impl FnMut(&Space<'_>, &mut Random) -> Option<(Vec2, Vec2)>,
    ) -> Result<u32, Error> {
        let status = Status::new(material, tag, self.material(material)?.span());
        let header = &mut *self.memory.header;
        let segments = Segments(first(self.memory.segments, header.segments));
        let code = self.memory.links.segments.filter(|_| header.segments > 0);
        let enclosed = |point| code.is_some_and(|code| (code.enclose)(&segments, point));
        let space =
            Space { ground: header.ground(self.memory.terrain), segments, enclosed: &enclosed };
        let mut columns = ColumnsMut::of(self.memory.particles, header.limits.particles as usize);
        let before = header.particles;
        while header.particles - before < count && header.particles < header.limits.particles {
            let Some((position, velocity)) = next(&space, &mut header.random) else { break };
            let row = Row { position, velocity: velocity.clamp_axes(MAX_SPEED), status };
            columns.set(header.particles as usize, row);
            header.particles += 1;
        }
        let missing = count - (header.particles - before);
        if let Some(effects) = self.memory.links.effects {
            (effects.born)(self, before);
        }
        Ok(missing)
    }

    #[cfg_attr(small_cpu, inline(never))]
    pub(super) fn sweep_particles(&mut self, dead: u32) {
        self.memory.header.particles = self.live_particles().sweep(dead as usize) as u32;
        let materials = self.memory.header.materials;
        debug_assert_eq!(
            self.particle_columns().rows().find(|row| !row.is_valid(self.extent(), materials)),
            None
        );
    }

    #[inline(never)]
    pub(super) fn live_particles(&mut self) -> ColumnsMut<'_> {
        ColumnsMut::of(self.memory.particles, self.memory.header.particles as usize)
    }
}
