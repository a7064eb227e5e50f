//! Files, heap storage, threads and pictures for the [`bitfall`] kernel.
