//! The masks of a world's sprites, which lie end to end in the order of their bodies.

use super::memory::Access;
use super::{Error, Explosion, World, first, first_mut};
use crate::dynamics::body::{Body, BodyId, Shape};
use crate::terrain::Mask;

#[derive(Debug)]
pub(crate) struct SpriteCode {
    pub(super) resize: fn(&mut World<'_>, usize, u32, u32) -> Option<()>,
    pub(super) patch: fn(&mut World<'_>, BodyId, &SpritePatch) -> Result<(), Error>,
    /// Returns how much debris was dropped.
    pub(super) carve: fn(&mut World<'_>, &Explosion) -> u32,
}

pub(super) static SPRITES: SpriteCode = SpriteCode {
    resize: |world, index, old, used| world.move_sprites(index, old, used),
    patch: |world, id, patch| world.patch_sprite(id, *patch),
    carve: |world, explosion| world.carve_sprites(explosion),
};

/// A piece of a sprite's mask that is small enough for a [`Command`](crate::Command).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct SpritePatch {
    pub(crate) offset: u32,
    pub(crate) bytes: [u8; Self::LEN],
}

impl SpritePatch {
    const LEN: usize = 32;

    /// The patches that together draw all of `mask` on a sprite of its size.
    pub fn split(mask: Mask<'_>) -> impl Iterator<Item = Self> + Clone {
        mask.bytes().chunks(Self::LEN).enumerate().map(|(index, piece)| {
            let mut bytes = [0; Self::LEN];
            bytes.iter_mut().zip(piece).for_each(|(to, from)| *to = *from);
            Self { offset: (index * Self::LEN) as u32, bytes }
        })
    }
}

impl<M: Access> World<'_, M> {
    /// A body's mask as it is now, or `None` if it is no sprite.
    pub fn sprite(&self, id: BodyId) -> Result<Option<Mask<'_>>, Error> {
        Ok(self.body_slot(id)?.sprite(self.memory.shared().sprites))
    }

    /// The bytes in use.
    pub(crate) fn sprite_bytes(&self) -> &[u8] {
        first(
            self.memory.shared().sprites,
            self.body_slots().last().map_or(0, |slot| slot.sprite_range().end as u32),
        )
    }
}

impl World<'_> {
    /// Adds a body whose shape is a copy of `mask`, whatever `body.shape` says. Fails as
    /// [`spawn_body`](World::spawn_body) does.
    pub fn spawn_sprite(&mut self, body: Body, mask: Mask<'_>) -> Result<BodyId, Error> {
        let id = self.spawn_body(Body { shape: Shape::of(mask), ..body })?;
        // It wakes what the commands that stand for it would, so that a recording of it is true.
        self.set_sprite(id, mask).map(|()| id)
    }

    /// Replaces a sprite's mask by one of the same size: the next frame of its animation, say.
    pub fn set_sprite(&mut self, id: BodyId, mask: Mask<'_>) -> Result<(), Error> {
        if self.body(id)?.shape != Shape::of(mask) {
            return Err(Error::SpriteSize);
        }
        self.draw_sprite(id, 0, mask.bytes()).and_then(|()| self.vacate(id))
    }

    /// Does a part of what [`set_sprite`](Self::set_sprite) does.
    pub fn patch_sprite(&mut self, id: BodyId, patch: SpritePatch) -> Result<(), Error> {
        self.draw_sprite(id, patch.offset, &patch.bytes).and_then(|()| self.vacate(id))
    }

    fn draw_sprite(&mut self, id: BodyId, offset: u32, bytes: &[u8]) -> Result<(), Error> {
        let range = self.body_slot(id)?.sprite_range();
        let target =
            self.memory.sprites.get_mut(range).and_then(|all| all.get_mut(offset as usize..));
        let target = target.filter(|target| !target.is_empty()).ok_or(Error::SpriteSize)?;
        target.iter_mut().zip(bytes).for_each(|(to, from)| *to = *from);
        Ok(())
    }

    /// Gives body `index`, whose shape has just changed, an all solid sprite in place of its `old`
    /// bytes. `used` is how many all sprites took before.
    pub(super) fn resize_sprite(&mut self, index: usize, old: u32, used: u32) -> Option<()> {
        (self.memory.links.sprites?.resize)(self, index, old, used)
    }

    fn move_sprites(&mut self, index: usize, old: u32, used: u32) -> Option<()> {
        let (own, later) = first_mut(self.memory.bodies, self.memory.header.bodies)
            .get_mut(index..)?
            .split_first_mut()?;
        let (range, old) = (own.sprite_range(), old as usize);
        let rest = self.memory.sprites.get_mut(
            range.start..(used as usize + range.len()).saturating_sub(old).max(used as usize),
        )?;
        if range.len() != old {
            // What follows moves by the difference. Reversing twice is a rotation that cannot panic.
            let cut = if range.len() < old {
                old - range.len()
            } else {
                rest.len() - (range.len() - old)
            };
            let (front, back) = rest.split_at_mut_checked(cut)?;
            front.reverse();
            back.reverse();
            rest.reverse();
            later
                .iter_mut()
                .for_each(|slot| slot.sprite_at = slot.sprite_at + range.len() as u32 - old as u32);
        }
        rest.get_mut(..range.len())?.fill(0xff);
        Some(())
    }
}
