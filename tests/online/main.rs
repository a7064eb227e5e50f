//! A world over a lossy link, and rollback.

mod arena;
mod connection;
mod events;
mod peers;
mod rollback;
mod session;
mod snapshot;
mod sync_test;
mod terrain;
