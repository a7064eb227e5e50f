//! Collet's XXH64, a piece at a time. The `xxhash-rust` crate would link panic code into firmware.

use crate::math::list;

const PRIMES: [u64; 5] = [
    0x9e37_79b1_85eb_ca87,
    0xc2b2_ae3d_27d4_eb4f,
    0x1656_67b1_9e37_79f9,
    0x85eb_ca77_c2b2_ae63,
    0x27d4_eb2f_1656_67c5,
];

/// The bytes that the four lanes take in at a time.
const STRIPE: usize = 32;

pub(crate) struct Xxh64 {
    /// Until the first stripe, the third is the seed.
    lanes: [u64; 4],
    len: u64,
    /// The first `len % STRIPE` bytes wait for the rest of their stripe.
    waiting: [u8; STRIPE],
}

/// Turns to the left, and multiplies by the prime of this index, if there is one.
#[cfg_attr(small_cpu, inline(never))]
#[cfg_attr(not(small_cpu), inline(always))]
fn mix(hash: u64, turn: u32, prime: usize) -> u64 {
    hash.rotate_left(turn).wrapping_mul(PRIMES.get(prime).copied().unwrap_or(1))
}

#[cfg_attr(small_cpu, inline(never))]
fn round(lane: u64, word: u64) -> u64 {
    mix(lane.wrapping_add(mix(word, 0, 1)), 31, 0)
}

#[inline]
fn absorb(lanes: &mut [u64; 4], stripe: &[u8; STRIPE]) {
    for (lane, word) in lanes.iter_mut().zip(stripe.as_chunks().0) {
        *lane = round(*lane, u64::from_le_bytes(*word));
    }
}

impl Xxh64 {
    pub(crate) fn new(seed: u64) -> Self {
        let offsets = [PRIMES[0].wrapping_add(PRIMES[1]), PRIMES[1], 0, PRIMES[0].wrapping_neg()];
        Self {
            lanes: offsets.map(|offset| seed.wrapping_add(offset)),
            len: 0,
            waiting: [0; STRIPE],
        }
    }

    pub(crate) fn update(&mut self, bytes: &[u8]) {
        let missing = self.len.wrapping_neg() as usize % STRIPE;
        let (front, rest) = bytes.split_at_checked(missing).unwrap_or((bytes, &[]));
        self.gather(front);
        let (stripes, tail) = rest.as_chunks();
        let mut lanes = self.lanes;
        stripes.iter().for_each(|stripe| absorb(&mut lanes, stripe));
        (self.lanes, self.len) = (lanes, self.len + (rest.len() - tail.len()) as u64);
        self.gather(tail);
    }

    /// Takes no more bytes than the waiting stripe lacks.
    fn gather(&mut self, bytes: &[u8]) {
        list::copy(self.waiting.get_mut(self.len as usize % STRIPE..).unwrap_or_default(), bytes);
        self.len += bytes.len() as u64;
        if !bytes.is_empty() && self.len.is_multiple_of(STRIPE as u64) {
            absorb(&mut self.lanes, &self.waiting);
        }
    }

    #[cfg_attr(small_cpu, inline(never))]
    pub(crate) fn digest(&self) -> u64 {
        let [_, _, third, fourth, fifth] = PRIMES;
        let mut hash = self.lanes[2].wrapping_add(fifth);
        if self.len >= STRIPE as u64 {
            let turned = self
                .lanes
                .iter()
                .zip(&[1u8, 7, 12, 18])
                .map(|(lane, &by)| mix(*lane, by.into(), PRIMES.len()));
            hash = turned.fold(0, u64::wrapping_add);
            for &lane in &self.lanes {
                hash = mix(hash ^ round(0, lane), 0, 0).wrapping_add(fourth);
            }
        }
        hash = hash.wrapping_add(self.len);
        let mut rest = self.waiting.get(..self.len as usize % STRIPE).unwrap_or_default();
        while let Some((&word, later)) = rest.split_first_chunk() {
            hash = mix(hash ^ round(0, u64::from_le_bytes(word)), 27, 0).wrapping_add(fourth);
            rest = later;
        }
        if let Some((&half, later)) = rest.split_first_chunk() {
            hash =
                mix(hash ^ mix(u32::from_le_bytes(half).into(), 0, 0), 23, 1).wrapping_add(third);
            rest = later;
        }
        for &byte in rest {
            hash = mix(hash ^ mix(byte.into(), 0, 4), 11, 0);
        }
        hash = mix(hash ^ hash >> 33, 0, 1);
        hash = mix(hash ^ hash >> 29, 0, 2);
        hash ^ hash >> 32
    }
}
