//! What `budget.rs` has besides the kernel: start-up and measuring code, and its terrain's bytes.

#![no_std]
#![no_main]

use bitfall_firmware::measure::{cost, report};
use bitfall_firmware::program;

program!(run);

fn run() -> i32 {
    core::hint::black_box(&[1u8; 64 * 64 / 8]);
    report(c"stack", cost(&mut || {}).0);
    0
}
