//! Whole and delta frames: an error changes nothing, and what decodes survives a round trip.

#![no_main]

use bitfall::frame::{
    Arrival, Encoder, Frame, FrameBody, FrameError, Omitted, Packet, Receiver, Tile,
};
use bitfall_fuzz::traffic::{Room, frames};
use bitfall_fuzz::{join, seed, split};

libfuzzer_sys::fuzz_target!(init: seed((0..24).map(|n| join(frames(n)))), |input: &[u8]| {
    let mut receiver = Receiver::new(Room::new());
    for bytes in split(input) {
        let before = receiver.clone();
        match receiver.receive(bytes) {
            Ok(got) if matches!(got.arrival, Arrival::Newest | Arrival::Late) => {
                let frame = receiver.frame(got.header.number).unwrap();
                let older = before.newest().filter(|old| old.header.number < got.header.number);
                let tiles: Vec<_> = got.tiles.collect();
                round_trip(&frame, None, &tiles);
                round_trip(&frame, older.as_ref(), &tiles);
                squeeze(&frame, older.as_ref(), &tiles, bytes.len());
                assert!(before.clone().receive(&bytes[..bytes.len() - 1]).is_err());
                assert!(before.clone().receive(&[bytes, &[0]].concat()).is_err());
            }
            _ => assert_eq!(receiver, before),
        }
    }
});

fn round_trip(frame: &Frame<'_>, baseline: Option<&Frame<'_>>, tiles: &[Tile]) {
    let (mut encoder, mut bytes) = (Encoder::new(), [0; 2048]);
    encoder.budget = bytes.len();
    let sent = encoder.encode(frame, baseline, tiles, &mut bytes).unwrap();
    let packet = Packet::parse(&bytes[..sent.len], baseline).unwrap();
    assert_eq!(packet.header(), frame.header.with_omitted(Omitted::NONE));
    assert_eq!(packet.bodies(&mut [FrameBody::default(); 12]).unwrap(), frame.bodies);
    assert_eq!(packet.particles().collect::<Vec<_>>(), frame.particles);
    assert_eq!(packet.events().collect::<Vec<_>>(), frame.events);
    assert_eq!(packet.exact().collect::<Vec<_>>(), frame.exact);
    assert_eq!(packet.tiles().collect::<Vec<_>>(), tiles);
}

/// Under a tight budget, what is said to have fitted did.
fn squeeze(frame: &Frame<'_>, baseline: Option<&Frame<'_>>, tiles: &[Tile], budget: usize) {
    let mut bytes = vec![0; budget];
    let sent = match Encoder::new().encode(frame, baseline, tiles, &mut bytes) {
        Err(FrameError::Budget { needed }) => return assert!(needed as usize > budget),
        sent => sent.unwrap(),
    };
    let packet = Packet::parse(&bytes[..sent.len], baseline).unwrap();
    let told = |bodies: &[FrameBody]| -> Vec<FrameBody> {
        bodies.iter().filter(|body| !sent.omitted.contains(body.id)).copied().collect()
    };
    let decoded = told(packet.bodies(&mut vec![FrameBody::default(); frame.bodies.len()]).unwrap());
    assert_eq!(decoded, told(frame.bodies));
    assert_eq!(decoded.len() + sent.left_out.bodies, frame.bodies.len());
    assert_eq!(packet.tiles().len() + sent.left_out.tiles, tiles.len());
}
