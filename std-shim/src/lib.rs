//! Files, heap storage, threads and pictures for the [`bitfall`] kernel.

pub mod import;
