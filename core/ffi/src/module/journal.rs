//! Recordings, whose bytes the module keeps.

use core::convert::Infallible;

use bitfall::record::Recorder;
use bitfall::{Command, World};

use crate::number::narrow;
use crate::pointer::{Out, items};
use crate::status::{BF_ERROR_INVALID, bf_status};
use crate::world::{bf_world, with};

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// The next piece of a recording.
    fn write(bytes: *const u8, length: usize);
    /// The pieces since the last call belong to the recording of this number.
    safe fn written(recording: u32);
}

type Sink = fn(&[u8]) -> Result<(), Infallible>;

const SINK: Sink = |bytes| {
    // SAFETY: the module copies the bytes, and makes no call meanwhile.
    unsafe { write(bytes.as_ptr(), bytes.len()) };
    Ok(())
};

/// A world's recorder and the number of its recording, if it has one. Snapshots copy it.
#[derive(Clone, Default)]
pub(crate) struct Journal(Option<(Recorder<Sink>, u32)>);

impl Journal {
    pub(crate) fn applied(&mut self, commands: impl IntoIterator<Item = Command>) {
        if let Some((recorder, number)) = &mut self.0 {
            let Ok(()) = commands.into_iter().try_for_each(|command| recorder.applied(command));
            written(*number);
        }
    }

    /// The module refuses a restore itself, and can go back to a snapshot.
    pub(crate) fn check_idle(&self) -> crate::status::Result {
        Ok(())
    }

    /// For a snapshot.
    pub(crate) fn kept(&self) -> Self {
        self.clone()
    }

    pub(crate) fn stepped(&mut self, world: &World<'_>) {
        if let Some((recorder, number)) = &mut self.0 {
            let Ok(()) = recorder.stepped(world);
            written(*number);
        }
    }
}

/// Starts recording `number` with the world as it is, or with 0 stops.
#[unsafe(no_mangle)]
unsafe extern "C" fn bf_world_record(world: *mut bf_world, number: u32, every: u32) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(world, |world| {
            let every = narrow(every, "digestEvery")?;
            world.journal.0 = (number != 0).then(|| {
                let Ok(recorder) = Recorder::start(&**world, SINK);
                written(number);
                (recorder.with_digest_every(every), number)
            });
            Ok(())
        })
    }
}

/// Writes the pieces that would end the recording now, and goes on as if it had not.
#[unsafe(no_mangle)]
unsafe extern "C" fn bf_world_record_end(world: *mut bf_world) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(world, |world| {
            if let Some((recorder, _)) = world.journal.0.clone() {
                let Ok(_) = recorder.finish(&**world);
            }
            Ok(())
        })
    }
}

/// Carries out a command that `scene.wasm` wrote.
#[unsafe(no_mangle)]
unsafe extern "C" fn bf_world_apply(
    world: *mut bf_world,
    bytes: *const u8,
    length: usize,
) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe {
        with(world, |world| {
            let command = Command::from_bytes(items(bytes, length)?).ok_or(BF_ERROR_INVALID)?;
            world.unrecorded.apply(command)?;
            world.journal.applied([command]);
            Ok(())
        })
    }
}

/// The tick of `bf_world_info`, which counts nothing.
#[unsafe(no_mangle)]
unsafe extern "C" fn bf_world_tick(world: *mut bf_world, tick: *mut u32) -> bf_status {
    // SAFETY: the caller keeps the header's rules for pointers.
    unsafe { with(world, |world| Out::required(tick)?.give(world.tick())) }
}
