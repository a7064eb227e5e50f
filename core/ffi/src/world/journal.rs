//! Writing recordings, through a function of the caller's.

use core::ffi::c_void;

use bitfall::record::Recorder;
use bitfall::{Command, World};

use super::{bf_world, with};
use crate::number::{bf_bool, narrow};
use crate::pointer::Out;
use crate::status::{BF_ERROR_NULL, BF_ERROR_RECORDING, BF_ERROR_WRITE_FAILED, Result, bf_status};

/// Takes the next `length` bytes of a recording, and returns whether it could. It must make no call on
/// the world.
pub type bf_recording_write =
    Option<unsafe extern "C" fn(context: *mut c_void, bytes: *const u8, length: usize) -> bf_bool>;

/// A world's recording, if it has one.
#[derive(Clone, Default)]
pub(crate) struct Journal(Option<Tape>);

#[derive(Clone)]
struct Tape {
    /// `None` once a write has failed.
    recorder: Option<Recorder<()>>,
    sink: Sink,
    /// [`Tape::note`], so that only a program that records links it.
    note: fn(&mut Self, Entry<'_>),
}

enum Entry<'a> {
    Applied(&'a Command),
    Stepped(&'a World<'a>),
}

#[derive(Clone, Copy)]
struct Sink(bf_recording_write, *mut c_void);

impl Sink {
    fn writer(self) -> impl FnMut(&[u8]) -> Result {
        // SAFETY: the caller of `bf_recording_start` vouches for the function and its context.
        move |bytes| match self.0.map(|write| unsafe { write(self.1, bytes.as_ptr(), bytes.len()) })
        {
            Some(1..) => Ok(()),
            _ => Err(BF_ERROR_WRITE_FAILED.into()),
        }
    }
}

impl Tape {
    fn note(&mut self, entry: Entry<'_>) {
        self.recorder = self.recorder.take().and_then(|recorder| {
            let mut recorder = recorder.with_writer(self.sink.writer());
            let written = match entry {
                Entry::Applied(&command) => recorder.applied(command),
                Entry::Stepped(world) => recorder.stepped(world),
            };
            written.ok().map(|()| recorder.with_writer(()))
        });
    }
}

impl Journal {
    #[inline]
    pub(crate) fn applied(&mut self, commands: impl IntoIterator<Item = Command>) {
        if let Some(tape) = &mut self.0 {
            commands.into_iter().for_each(|command| (tape.note)(tape, Entry::Applied(&command)));
        }
    }

    #[inline]
    pub(crate) fn stepped(&mut self, world: &World<'_>) {
        if let Some(tape) = &mut self.0 {
            (tape.note)(tape, Entry::Stepped(world));
        }
    }

    /// Refuses what a recording cannot hold.
    pub(crate) fn check_idle(&self) -> Result {
        if self.0.is_none() { Ok(()) } else { Err(BF_ERROR_RECORDING.into()) }
    }

    /// For a snapshot: what was written cannot be taken back.
    pub(crate) fn kept(&self) -> Self {
        Self(None)
    }
}

/// Begins a recording with the world as it is. From then on, each command and step is written, with a
/// digest after every `digest_every` steps, up to 65,535. Until it is finished, the world cannot be
/// restored. If a later write fails, the world goes on and the recording is cut short there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_recording_start(
    world: *mut bf_world,
    write: bf_recording_write,
    context: *mut c_void,
    digest_every: u32,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(world, |world| {
            world.journal.check_idle()?;
            let every = narrow(digest_every, "digest_every")?;
            let sink = Sink(Some(write.ok_or(BF_ERROR_NULL)?), context);
            let recorder = Recorder::start(&**world, sink.writer())?.with_digest_every(every);
            world.journal.0 =
                Some(Tape { recorder: Some(recorder.with_writer(())), sink, note: Tape::note });
            Ok(())
        })
    }
}

/// Ends a recording, and gives the world's digest, which is optional. `BF_ERROR_WRITE_FAILED` tells
/// that the recording was cut short.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bf_recording_finish(world: *mut bf_world, digest: *mut u64) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(world, |world| {
            let digest = Out::optional(digest)?;
            let Tape { recorder, sink, .. } = world.journal.0.take().ok_or(BF_ERROR_RECORDING)?;
            digest.give(
                recorder
                    .ok_or(BF_ERROR_WRITE_FAILED)?
                    .with_writer(sink.writer())
                    .finish(&**world)?,
            )
        })
    }
}
