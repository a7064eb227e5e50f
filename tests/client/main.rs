//! Frames, interpolation, playback and steering.

mod budget;
mod exercise;
mod frames;
mod interpolation;
mod link;
mod playback;
mod reference;
mod samples;
mod steering;
mod wire;

#[test]
fn the_exercise_gives_the_bits_that_every_target_must() {
    let outcome = exercise::run().unwrap();
    assert_eq!((outcome.frames, outcome.views, outcome.digest), (70, 360, exercise::DIGEST));
}
