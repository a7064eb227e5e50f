//! Sets `cfg(small_cpu)` for processors like the Cortex-M0, with few registers, little flash, no
//! divider and no 32 x 32 -> 64 multiply. It changes how results are reached, never what they are.
//! So does `cfg(wide_solver)`, for builds whose contact solver has a vector path, and `cfg(solver_scratch)`,
//! for those in which vectors or threads have a use for more scratch.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(small_cpu, solver_scratch, wide_solver)");
    // Here, since on such a target the errors of dependencies would come before any of ours.
    if std::env::var("CARGO_CFG_TARGET_POINTER_WIDTH").is_ok_and(|bits| bits == "16") {
        println!("cargo::error=bitfall's targets are 32-bit and up");
    }
    let target = std::env::var("TARGET").unwrap_or_default();
    let has = |feature: &str| std::env::var_os(format!("CARGO_FEATURE_{feature}")).is_some();
    let is_wide = target.starts_with("x86_64") && has("SIMD");
    if is_wide {
        println!("cargo::rustc-cfg=wide_solver");
    }
    if is_wide || has("STD") {
        println!("cargo::rustc-cfg=solver_scratch");
    }
    if ["thumbv4t", "thumbv5te", "thumbv6m", "thumbv8m.base"]
        .iter()
        .any(|arch| target.starts_with(arch))
    {
        println!("cargo::rustc-cfg=small_cpu");
    }
}
