//! Stands in for the vector path where a build has none.

use super::super::Mover;
use super::{Heads, Islands};

pub(super) struct Packed<'a>(core::marker::PhantomData<&'a ()>);

impl<'a> Packed<'a> {
    pub(super) fn new(_: &'a mut [i32], _: &Islands<'_>, heads: Heads) -> (Self, Heads) {
        (Self(core::marker::PhantomData), heads)
    }

    pub(super) fn sweep_contacts<const STAGE: u8>(&mut self, _: &mut [Mover]) {}

    pub(super) fn sweep_joints<const STAGE: u8>(&mut self, _: &mut [Mover]) {}

    pub(super) fn turn(&self, _: &mut Islands<'_>) -> bool {
        false
    }

    pub(super) fn unpack(self, _: &mut Islands<'_>) {}
}
