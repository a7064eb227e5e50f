//! The examples in `docs/formats.md`.
