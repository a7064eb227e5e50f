//! Stands in for the vector path where a build has none.

use super::Rows;
use crate::dynamics::body::contact::ContactSlot;
use crate::dynamics::body::slot::BodySlot;

pub(in super::super) struct Packed<'a>(core::marker::PhantomData<&'a ()>);

impl<'a> Packed<'a> {
    pub(in super::super) fn new(_: &'a mut [i32], _: &[BodySlot], _: &[ContactSlot]) -> Self {
        Self(core::marker::PhantomData)
    }

    pub(in super::super) fn load(
        &mut self,
        _: &[ContactSlot],
        _: impl Fn(&ContactSlot) -> Rows<i32>,
    ) {
    }

    pub(super) fn len(&self) -> usize {
        0
    }

    pub(super) fn sweep<const PARTS: bool>(&mut self, _: &mut [u64]) {}

    pub(super) fn unpack(&mut self, _: &mut [ContactSlot]) {}
}
