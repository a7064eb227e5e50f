//! How each kind of thing moves.

pub(crate) mod body;
pub(crate) mod contact;
pub(crate) mod effect;
pub(crate) mod event;
pub(crate) mod force;
pub(crate) mod particle;
pub(crate) mod workers;
