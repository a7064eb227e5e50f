//! Loads that a flat contact does not give or tell of by itself.

mod crush;
mod rim;
mod tread;
