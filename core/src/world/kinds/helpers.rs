//! A step's executor, as sand and water reach it. Without `std` they do not, which spares a firmware
//! the code that cuts terrain into strips.

use crate::terrain::kinds::{Flow, Pass};
#[cfg(feature = "std")]
use crate::{
    dynamics::event::EventQueue,
    dynamics::particle::{Batch, Work},
    world::stage::Execute,
};

#[cfg(feature = "std")]
pub(crate) struct Helpers<'a>(Option<&'a mut Execute<'a>>);

#[cfg(feature = "std")]
impl<'a> Helpers<'a> {
    pub(in crate::world) const NONE: Self = Self(None);

    pub(in crate::world) fn new(execute: &'a mut Execute<'a>) -> Self {
        Self(Some(execute))
    }

    pub(super) fn run(&mut self, flow: &mut Flow<'_>, pass: Pass) {
        let Some(execute) = &mut self.0 else { return flow.run(pass) };
        flow.share(pass, |strip| {
            execute(Batch(Work::Terrain(strip)), &mut EventQueue::new(&mut []))
        });
    }
}

#[cfg(not(feature = "std"))]
pub(crate) struct Helpers<'a>(core::marker::PhantomData<&'a ()>);

#[cfg(not(feature = "std"))]
impl Helpers<'_> {
    pub(in crate::world) const NONE: Self = Self(core::marker::PhantomData);

    #[inline(always)]
    pub(super) fn run(&mut self, flow: &mut Flow<'_>, pass: Pass) {
        flow.run(pass);
    }
}
