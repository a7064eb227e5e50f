//! Blocks made from the specification alone, with a second implementation of the hash.

use twox_hash::XxHash64;

/// A block, after `preamble`.
pub(crate) fn block(preamble: &[u8], seed: u64, contents: &[u8]) -> Vec<u8> {
    let length = contents.len() as u32;
    let guard = !((length & 0xffff) ^ (length >> 16)) as u16;
    let body = [preamble, &guard.to_le_bytes(), &length.to_le_bytes(), contents].concat();
    [body.as_slice(), &XxHash64::oneshot(seed, &body).to_le_bytes()].concat()
}

/// A saved state with its contents edited, and its length and checksum made right again.
pub(crate) fn edited(state: &[u8], edit: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut contents = state[12..state.len() - 8].to_vec();
    edit(&mut contents);
    block(&state[..6], 0, &contents)
}
