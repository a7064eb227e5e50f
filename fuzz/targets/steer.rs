//! Steers: what is applied lies in the unit disc and is what was sent, and a refusal changes
//! nothing.

#![no_main]

use bitfall::steer::{self, Inbox, Input, Outbox, SEQ_MAX, Steer};
use bitfall::{Scalar, Share, Vec2};
use bitfall_fuzz::{join, seed, split};

fn steers(last: u32) -> Vec<u8> {
    let mut outbox = Outbox::after(last);
    join((0..4).map(|i| outbox.next(Vec2::from_int(i, -1), 9).to_bytes().to_vec()))
}

fn in_disc(vector: Vec2) -> bool {
    i64::from(vector.x.raw()).pow(2) + i64::from(vector.y.raw()).pow(2) <= 1 << 32
}

libfuzzer_sys::fuzz_target!(init: seed([0, SEQ_MAX - 2].map(steers)), |input: &[u8]| {
    let mut inbox = Inbox::new();
    for bytes in split(input) {
        let before = inbox.last();
        match inbox.accept(bytes) {
            Ok(steer) => {
                assert!(in_disc(steer.vector));
                assert!(steer.sequence > before.sequence || steer.sequence == SEQ_MAX);
                assert_eq!(Steer::parse(&steer.to_bytes()), Ok(steer));
            }
            Err(_) => assert_eq!(inbox.last(), before),
        }
        // The same bytes as a drag.
        if let [x, y, reach, dead_zone, ..] = bytes.as_chunks().0 {
            let [x, y, reach] = [x, y, reach].map(|raw| Scalar::from_raw(i32::from_le_bytes(*raw)));
            let drag = Input::Drag { offset: Vec2::new(x, y), reach };
            let vector = steer::vector(drag, Share::from_raw(u32::from_le_bytes(*dead_zone)));
            assert!(in_disc(vector));
            let sent = Outbox::new().next(vector, 0).to_bytes();
            assert_eq!(Steer::parse(&sent).unwrap().vector, vector);
        }
    }
});
