//! Gives the linker the memory map of the board that QEMU emulates for the target.

use std::{env, fs};

fn main() {
    println!("cargo::rerun-if-changed=memory");
    let board = match env::var("TARGET").unwrap().as_str() {
        "thumbv6m-none-eabi" => "microbit",
        "thumbv7em-none-eabihf" => "mps2-an386",
        "riscv32imc-unknown-none-elf" => "virt",
        // QEMU expects big-endian data with little-endian instructions.
        "armebv7r-none-eabi" => return println!("cargo::rustc-link-arg=--be8"),
        _ => return,
    };
    let out = env::var("OUT_DIR").unwrap();
    fs::copy(format!("memory/{board}.x"), format!("{out}/memory.x")).unwrap();
    println!("cargo::rustc-link-search={out}");
    println!("cargo::rustc-link-arg=-Tlink.x");
    println!("cargo::rustc-link-arg-bin=logging=-Tdefmt.x");
}
