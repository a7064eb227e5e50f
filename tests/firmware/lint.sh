#!/usr/bin/env bash
# Runs rustfmt and clippy on the firmware, for one target of each kind of host.
set -euo pipefail
# shellcheck source=tests/firmware/tools.sh
. "$(dirname "$0")/tools.sh"

need_targets thumbv6m-none-eabi wasm32-unknown-unknown
cargo fmt --manifest-path "$firmware/Cargo.toml" --check
firmware_cargo clippy --target thumbv6m-none-eabi --features extras -- -D warnings
firmware_cargo clippy --target wasm32-unknown-unknown --bin replay --features simd -- -D warnings
