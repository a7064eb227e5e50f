//! What happens when something meets a surface, for particles and bodies alike.

mod material;
mod react;

pub use material::{Material, MaterialId};
pub(crate) use react::Impact;
