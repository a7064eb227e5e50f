//! What the two ends of a link share.

pub mod values;

pub mod room;

pub mod messages;
