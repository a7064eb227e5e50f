//! Storage in fixed arrays.

use super::{
    BodyScratch, BodySlot, EmitterSlot, Header, MaterialSlot, Memory, MemoryRef, PARTICLE_WORDS,
    SegmentSlot,
};
use crate::dynamics::event::Event;
use crate::world::Storage;

/// The [`StaticStorage`] type that has just the room for a `const` [`Setup`](crate::Setup).
///
/// ```
/// use bitfall::{Limits, Setup, Terrain, World, storage_for};
///
/// const SETUP: Setup = Setup::new(64, 64, Limits::new().with_bodies(8)).with_terrain(Terrain::Blank);
/// type Room = storage_for!(SETUP);
///
/// let mut storage = Room::new();
/// let world = World::create(&mut storage, &SETUP)?;
/// # Ok::<(), bitfall::Error>(())
/// ```
#[macro_export]
macro_rules! storage_for {
    ($setup:expr) => {
        $crate::StaticStorage<
            { $setup.limits.particles as usize },
            { $crate::Setup::terrain_bytes(&$setup) },
            { $setup.limits.bodies as usize },
            { $setup.limits.sprite_bytes as usize },
            { $setup.limits.segments as usize },
            { $setup.limits.materials as usize },
            { $setup.limits.emitters as usize },
            { $setup.limits.events as usize },
        >
    };
}

/// Storage in fixed arrays. It is all zero when new, so a `static` one takes no flash.
///
/// `StaticStorage::<64>` has room for 64 particles and the other [default limits](crate::Limits::new).
/// For anything more, let [`storage_for!`](crate::storage_for) work out the parameters.
///
/// `TERRAIN_BYTES` is [`Setup::terrain_bytes`](crate::Setup::terrain_bytes). The other parameters
/// are the most that its world's [`Limits`](crate::Limits) may ask for. With no room for bodies or
/// segments, none of their code is linked.
#[derive(Clone, Debug)]
pub struct StaticStorage<
    const PARTICLES: usize,
    const TERRAIN_BYTES: usize = 0,
    const BODIES: usize = 0,
    const SPRITE_BYTES: usize = 0,
    const SEGMENTS: usize = 0,
    const MATERIALS: usize = 4,
    const EMITTERS: usize = 2,
    const EVENTS: usize = 16,
> {
    header: Header,
    particles: [[i32; PARTICLES]; PARTICLE_WORDS],
    materials: [MaterialSlot; MATERIALS],
    emitters: [EmitterSlot; EMITTERS],
    events: [Event; EVENTS],
    bodies: [BodySlot; BODIES],
    body_scratch: [BodyScratch; BODIES],
    segments: [SegmentSlot; SEGMENTS],
    sprites: [u8; SPRITE_BYTES],
    terrain: [u8; TERRAIN_BYTES],
}

/// Writes an `impl` for storage of every size.
macro_rules! for_every_size {
    ($(impl $($trait:ident for)? _ { $($items:tt)* })*) => {$(
        impl<
            const P: usize, const T: usize, const B: usize, const R: usize,
            const S: usize, const M: usize, const E: usize, const V: usize,
        > $($trait for)? StaticStorage<P, T, B, R, S, M, E, V> { $($items)* }
    )*};
}

for_every_size! {
    impl _ {
        /// Storage that holds an empty world.
        pub const fn new() -> Self {
            Self {
                header: Header::EMPTY,
                particles: [[0; P]; PARTICLE_WORDS],
                materials: [MaterialSlot::EMPTY; M],
                emitters: [EmitterSlot::EMPTY; E],
                events: [Event::EMPTY; V],
                bodies: [BodySlot::EMPTY; B],
                body_scratch: [[0; _]; B],
                segments: [SegmentSlot::EMPTY; S],
                sprites: [0; R],
                terrain: [0; T],
            }
        }
    }

    impl Default for _ {
        fn default() -> Self {
            Self::new()
        }
    }

    impl Storage for _ {
        #[inline]
        fn lend(&mut self) -> Memory<'_> {
            let Self { bodies, body_scratch, sprites, segments, .. } = self;
            let memory = Memory {
                particles: self.particles.as_flattened_mut(),
                materials: &mut self.materials,
                emitters: &mut self.emitters,
                events: &mut self.events,
                terrain: &mut self.terrain,
                ..Memory::new(&mut self.header)
            };
            if B + S > 0 { memory.with_solids(bodies, body_scratch, sprites, segments) } else { memory }
        }

        #[inline]
        fn lend_ref(&self) -> MemoryRef<'_> {
            let Self { header, particles, materials, emitters, events, terrain, .. } = self;
            let Self { bodies, sprites, segments, .. } = self;
            let particles = particles.as_flattened();
            let memory = MemoryRef::new(header, particles, materials, emitters, events, terrain);
            if B + S > 0 { memory.with_solids(bodies, sprites, segments) } else { memory }
        }
    }
}

const _: () = assert!(
    size_of::<StaticStorage<1024>>() - size_of::<StaticStorage<0>>() <= 20 * 1024,
    "a particle takes at most 20 bytes"
);
