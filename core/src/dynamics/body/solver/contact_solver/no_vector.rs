//! Stands in for the vector path where a build has none.

use crate::dynamics::body::contact::ContactSlot;
use crate::dynamics::body::slot::BodySlot;

pub(super) struct Packed<'a>(core::marker::PhantomData<&'a ()>);

impl<'a> Packed<'a> {
    pub(super) fn new(_: &'a mut [i32], _: &[BodySlot], _: &[ContactSlot]) -> Self {
        Self(core::marker::PhantomData)
    }

    pub(super) fn len(&self) -> usize {
        0
    }

    pub(super) fn sweep(&mut self, _: &mut [u64]) {}

    pub(super) fn unpack(self, _: &mut [ContactSlot]) {}
}
