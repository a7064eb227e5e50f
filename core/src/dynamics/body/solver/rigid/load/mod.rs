//! What loads the claimed bodies, beside their flat contacts.

mod crush;
mod force;
mod rim;
mod tread;
