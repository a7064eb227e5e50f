//! Stands in for the vector path where a build has none.

use super::super::{Constraint, Mover, Stores};

pub(super) struct Packed<'a>(core::marker::PhantomData<&'a ()>);

impl<'a> Packed<'a> {
    pub(super) fn new(_: &'a mut [i32], _: &mut Stores<'_>, _: usize) -> Self {
        Self(core::marker::PhantomData)
    }

    pub(super) fn sweep<const STAGE: u8>(&mut self, _: &mut [Mover]) -> usize {
        0
    }

    pub(super) fn unpack(self, _: &mut [Constraint]) {}
}
