//! What is done with whole worlds: holding, saving, comparing, recording and rolling back.

pub mod record;
pub mod rollback;
pub mod state;
pub mod storage;
