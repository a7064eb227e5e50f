//! Sets `cfg(small_cpu)` for processors like the Cortex-M0, with few registers, little flash, no
//! divider and no 32 x 32 -> 64 multiply. It changes how results are reached, never what they are.
//! So does `cfg(wide_solver)`, for builds whose contact solver has a vector path.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(small_cpu, wide_solver)");
    // Here, since on such a target the errors of dependencies would come before any of ours.
    if std::env::var("CARGO_CFG_TARGET_POINTER_WIDTH").is_ok_and(|bits| bits == "16") {
        println!("cargo::error=bitfall's targets are 32-bit and up");
    }
    let target = std::env::var("TARGET").unwrap_or_default();
    if target.starts_with("x86_64") && std::env::var_os("CARGO_FEATURE_SIMD").is_some() {
        println!("cargo::rustc-cfg=wide_solver");
    }
    if ["thumbv4t", "thumbv5te", "thumbv6m", "thumbv8m.base"]
        .iter()
        .any(|arch| target.starts_with(arch))
    {
        println!("cargo::rustc-cfg=small_cpu");
    }
}
