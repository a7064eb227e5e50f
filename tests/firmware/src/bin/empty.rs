//! The start-up and measuring code of `budget.rs` alone. The rest of that one's flash is the kernel's.

#![no_std]
#![no_main]

use bitfall_firmware::measure::{cost, report};
use bitfall_firmware::program;

program!(run);

fn run() -> i32 {
    report(c"stack", cost(&mut || {}).0);
    0
}
