//! The output that is a recording.

use std::cell::RefCell;
use std::io::Write;
use std::rc::Rc;

use bitfall::record::Recorder;
use bitfall::{Command, World};

use crate::destination::Destination;
use crate::failure::Result;
use crate::runner::Output;

struct Recording<W> {
    recorder: Recorder<W>,
    /// Shared with the recorder's writer.
    file: Rc<RefCell<Destination>>,
    /// Whether the starting state has gone by.
    started: bool,
}

pub(crate) fn begin(world: &World<'_>, file: Destination) -> Result<Box<dyn Output>> {
    let file = Rc::new(RefCell::new(file));
    let shared = Rc::clone(&file);
    let recorder = Recorder::start(world, move |bytes| {
        let mut file = shared.borrow_mut();
        file.write_all(bytes).map_err(|error| file.failure(&error))
    })?;
    Ok(Box::new(Recording { recorder, file, started: false }))
}

impl<W: FnMut(&[u8]) -> Result<()>> Output for Recording<W> {
    fn state(&mut self, world: &World<'_>) -> Result<()> {
        let started = std::mem::replace(&mut self.started, true);
        if started { self.recorder.stepped(world) } else { Ok(()) }
    }

    fn command(&mut self, command: &Command) -> Result<()> {
        self.recorder.applied(*command)
    }

    fn finish(self: Box<Self>, world: &World<'_>) -> Result<Destination> {
        self.recorder.finish(world)?;
        Ok(Rc::into_inner(self.file).expect("the recorder is gone").into_inner())
    }
}
