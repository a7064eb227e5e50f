//! The native side of `serve-vs-native`: `serve STATE CLIENTS TICKS` prints the CPU seconds spent on
//! serving, and the bytes sent. `tests/embed/speed.js` does the same from JavaScript.

use std::error::Error;

use bitfall::Scalar;
use bitfall::frame::{DEFAULT_BUDGET, Name};
use bitfall::server::{
    Connection, Focus, Interest, Label, Roster, RosterSlot, Session, session_bytes,
};
use bitfall_std::{HeapFrames, HeapStorage};
use cpu_time::ProcessTime;

const WARM_UP: u32 = 30;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, state, clients, ticks] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: serve STATE CLIENTS TICKS".into());
    };
    let mut storage = HeapStorage::restore(&std::fs::read(state)?)?;
    let mut world = storage.world();
    let limits = world.limits();
    let (mut roster, mut sessions) =
        (Roster::new(vec![RosterSlot::EMPTY; limits.bodies as usize]), Vec::new());
    for (id, _) in world.bodies().take(clients.parse()?) {
        roster.set_label(id, Label::new(Name::new(&format!("player {}", id.index))?))?;
        let connection = Connection::new(HeapFrames::new(9).with_bodies(256), Vec::new());
        let mut session = Session::new(connection, vec![0; session_bytes(&limits)]);
        session.connection.body = Some(id);
        session.interest = Some(Interest::new(Focus::Body(id), Scalar::from_int(200)));
        sessions.push(session);
    }

    let (mut seconds, mut sent, mut bytes) = (0.0, 0, [0; DEFAULT_BUDGET]);
    for tick in 1..=WARM_UP + ticks.parse::<u32>()? {
        world.step()?;
        // One idle input, and the acknowledgement of the frame before the last.
        let message =
            [&[0xb6][..], &tick.to_le_bytes(), &tick.saturating_sub(2).to_le_bytes(), &[0]]
                .concat();
        let start = ProcessTime::now();
        roster.update(&world)?;
        for session in &mut sessions {
            session.accept(&message)?;
            std::hint::black_box(session.inputs.take());
            sent += session.send(&world, &roster, tick * 16, &mut bytes)?.len;
        }
        seconds += if tick > WARM_UP { start.elapsed().as_secs_f64() } else { 0.0 };
    }
    println!("{seconds} {sent}");
    Ok(())
}
