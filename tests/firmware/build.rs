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
    // The linker takes the first map that it finds.
    if board == "microbit" {
        println!("cargo::rustc-link-arg-bin=replay=-L{}", folder_with("roomy-m0"));
    }
    println!("cargo::rustc-link-arg=-L{}", folder_with(board));
    println!("cargo::rustc-link-arg=-Tlink.x");
    println!("cargo::rustc-link-arg-bin=logging=-Tdefmt.x");
}

/// A folder whose `memory.x` is this board's.
fn folder_with(board: &str) -> String {
    let folder = format!("{}/{board}", env::var("OUT_DIR").unwrap());
    fs::create_dir_all(&folder).unwrap();
    fs::copy(format!("memory/{board}.x"), format!("{folder}/memory.x")).unwrap();
    folder
}
