//! Two peers with random inputs, delays and losses end on the digest of a clean run.
//!
//! `BITFALL_SEED=N` runs that seed alone, and `BITFALL_SEEDS=N` the first N.

use std::panic::catch_unwind;

use bitfall::{Random, Share};
use bitfall_std::link::{Conditions, Link};
use bitfall_std::{HeapRollback, HeapStorage};

use crate::arena::{Arena, Pad, clean_run, random_inputs, ring};

const TICKS: usize = 150;

/// All inputs that the other peer has not acknowledged, so that a loss needs no repair.
struct Message {
    first: usize,
    pads: Vec<Pad>,
    /// How many of the receiver's inputs the sender has.
    has: usize,
}

struct Peer {
    seat: usize,
    storage: HeapStorage,
    rollback: HeapRollback<Arena>,
    own: Vec<Pad>,
    remote: Vec<Pad>,
    acknowledged: usize,
    outgoing: Link<Message>,
    replayed: u32,
}

impl Peer {
    /// The input of a tick, guessing that the other player goes on as before.
    fn input(&self, tick: usize) -> [Pad; 2] {
        let guess = self.remote.get(tick).or(self.remote.last());
        let mut pads = [guess.copied().unwrap_or_default(); 2];
        pads[self.seat] = self.own[tick];
        pads
    }

    fn hear(&mut self, Message { first, pads, has }: Message) {
        let known = self.remote.len();
        self.remote.extend(pads.iter().skip(known - first));
        self.acknowledged = self.acknowledged.max(has);
        for tick in known..self.own.len() {
            let input = self.input(tick);
            self.rollback.correct(tick as u32, input).unwrap();
        }
    }

    fn act(&mut self, inputs: &[[Pad; 2]], now_ms: u64) {
        self.replayed += self.rollback.replay(&mut self.storage.world(), |_| {}).unwrap();
        let tick = self.own.len();
        if tick < TICKS && self.rollback.can_advance(self.remote.len() as u32) {
            self.own.push(inputs[tick][self.seat]);
            let input = self.input(tick);
            self.rollback.advance(&mut self.storage.world(), input, |_| {}).unwrap();
        }
        let (first, has) = (self.acknowledged, self.remote.len());
        self.outgoing.send(Message { first, pads: self.own[first..].to_vec(), has }, now_ms);
    }
}

/// Returns how many steps were replayed.
fn play(seed: u64) -> u32 {
    let (random, inputs) = (&mut Random::new(!seed), random_inputs(seed, TICKS));
    let clean = clean_run(seed, &inputs);
    let mut peers = [0, 1].map(|seat| {
        let (game, storage) = Arena::start(seed);
        let conditions = Conditions::CLEAN
            .with_loss(Share::from_ratio(random.below(50), 100))
            .with_latency(random.below(200) as u16, random.below(100) as u16);
        let (slots, outgoing) =
            (2 + random.below(11) as usize, Link::new(conditions, random.next_u64()));
        let (rollback, own, remote) = (ring(game, &storage, slots), Vec::new(), Vec::new());
        Peer { seat, storage, rollback, own, remote, acknowledged: 0, outgoing, replayed: 0 }
    });
    for now_ms in (0..).step_by(16) {
        assert!(now_ms < 200_000, "the peers are stuck");
        for seat in 0..2 {
            while let Some(message) = peers[1 - seat].outgoing.receive(now_ms) {
                peers[seat].hear(message);
            }
            let peer = &mut peers[seat];
            peer.act(&inputs, now_ms);
            let sure = peer.remote.len().min(peer.own.len());
            assert_eq!(
                peer.rollback.world_at(sure as u32).unwrap().digest(),
                clean[sure].0,
                "tick {sure}"
            );
        }
        if peers.iter().all(|peer| peer.own.len() == TICKS && peer.remote.len() == TICKS) {
            break;
        }
    }
    for peer in &mut peers {
        assert_eq!((peer.storage.world().digest(), peer.rollback.game().clone()), clean[TICKS]);
    }
    peers.iter().map(|peer| peer.replayed).sum()
}

#[test]
fn two_peers_always_end_on_one_digest() {
    let number = |name| std::env::var(name).ok().map(|text| text.parse::<u64>().unwrap());
    let all = 0..=number("BITFALL_SEEDS").unwrap_or(30) - 1;
    for seed in number("BITFALL_SEED").map_or(all, |seed| seed..=seed) {
        let replayed = catch_unwind(|| play(seed));
        assert!(replayed.is_ok_and(|steps| steps > 0), "run it again with BITFALL_SEED={seed}");
    }
}
