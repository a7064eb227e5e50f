//! Collet's XXH64, a piece at a time. The `xxhash-rust` crate would link panic code into firmware.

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

#[cfg_attr(small_cpu, inline(never))]
const fn round(lane: u64, word: u64) -> u64 {
    lane.wrapping_add(word.wrapping_mul(PRIMES[1])).rotate_left(31).wrapping_mul(PRIMES[0])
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
        let room = self.waiting.iter_mut().skip(self.len as usize % STRIPE);
        room.zip(bytes).for_each(|(to, from)| *to = *from);
        self.len += bytes.len() as u64;
        if !bytes.is_empty() && self.len.is_multiple_of(STRIPE as u64) {
            absorb(&mut self.lanes, &self.waiting);
        }
    }

    pub(crate) fn digest(&self) -> u64 {
        let [p1, p2, p3, p4, p5] = PRIMES;
        let mix = |hash: u64, times: u64, plus: u64| hash.wrapping_mul(times).wrapping_add(plus);
        let mut hash = self.lanes[2].wrapping_add(p5);
        if self.len >= STRIPE as u64 {
            let turned =
                self.lanes.iter().zip([1, 7, 12, 18]).map(|(lane, by)| lane.rotate_left(by));
            hash = turned.fold(0, u64::wrapping_add);
            hash = self.lanes.iter().fold(hash, |hash, &lane| mix(hash ^ round(0, lane), p1, p4));
        }
        hash = hash.wrapping_add(self.len);
        let waiting = self.waiting.get(..self.len as usize % STRIPE).unwrap_or_default();
        let (words, rest) = waiting.as_chunks();
        let (halves, bytes) = rest.as_chunks();
        for &word in words {
            hash = mix((hash ^ round(0, u64::from_le_bytes(word))).rotate_left(27), p1, p4);
        }
        for &half in halves {
            hash =
                mix((hash ^ mix(u32::from_le_bytes(half).into(), p1, 0)).rotate_left(23), p2, p3);
        }
        for &byte in bytes {
            hash = mix((hash ^ mix(byte.into(), p5, 0)).rotate_left(11), p1, 0);
        }
        hash = mix(hash ^ hash >> 33, p2, 0);
        hash = mix(hash ^ hash >> 29, p3, 0);
        hash ^ hash >> 32
    }
}
