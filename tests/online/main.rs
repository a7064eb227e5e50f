//! A world over a lossy link, and rollback.

mod connection;
mod events;
mod session;
mod terrain;
