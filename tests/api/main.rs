//! The shape of the crates: their layers, their features, and the ways to own and read a world.

mod engines;
mod layers;
mod operators;
mod setters;
mod storage;
mod variants;
