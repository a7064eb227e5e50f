#!/usr/bin/env bash
# Runs rustfmt and clippy on the firmware, for one target of each kind of host.
set -euo pipefail
# shellcheck source=tests/firmware/tools.sh
. "$(dirname "$0")/tools.sh"

need_targets "${all_targets[@]}"
cargo fmt --manifest-path "$firmware/Cargo.toml" --check
rustfmt --edition 2024 --check "$firmware/manual/board.rs"

# `cargo clippy` would check every dependency anew. A build through it uses those that are built.
export RUSTC_WORKSPACE_WRAPPER=clippy-driver CLIPPY_ARGS=-Dwarnings
mapfile -t small < <(basename -s .rs "$firmware"/src/bin/*.rs | grep -vx memory)
firmware_cargo build --target thumbv6m-none-eabi --features extras "${small[@]/#/--bin=}"
firmware_cargo build --target thumbv7em-none-eabihf --bin memory
firmware_cargo build --target wasm32-unknown-unknown --bin replay
firmware_cargo build --target aarch64-unknown-none --bin replay --features simd
