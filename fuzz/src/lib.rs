//! What the fuzz targets share.

pub mod saved;
pub mod traffic;

use std::path::Path;

/// Writes a target's seeds to the corpus that `run.sh` names. Call it from the `init:` part of
/// `fuzz_target!`, which runs before libFuzzer reads the corpus.
pub fn seed(inputs: impl IntoIterator<Item = impl AsRef<[u8]>>) {
    let Some(corpus) = std::env::var_os("BITFALL_CORPUS") else { return };
    for (index, input) in inputs.into_iter().enumerate() {
        let path = Path::new(&corpus).join(format!("seed-{index}"));
        std::fs::write(&path, input).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    }
}

/// Joins messages of up to 255 bytes into one input, each after its length.
pub fn join(messages: impl IntoIterator<Item = Vec<u8>>) -> Vec<u8> {
    let framed = |message: Vec<u8>| [vec![u8::try_from(message.len()).unwrap()], message].concat();
    messages.into_iter().flat_map(framed).collect()
}

/// Undoes [`join`]. The last message is as long as the input allows.
pub fn split(mut input: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let len = usize::from(*input.split_off_first()?);
        input.split_off(..len.min(input.len()))
    })
}
