//! A world over a lossy link, and rollback.

mod arena;
mod connection;
mod events;
mod game;
mod inputs;
mod interest;
mod looks;
mod peers;
mod prediction;
mod rollback;
mod session;
mod snapshot;
mod sync_test;
mod terrain;
