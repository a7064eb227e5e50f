#!/usr/bin/env bash
# Plays random worlds, optimised and with overflow checks on, until so many particle-ticks are done:
# tests/soak.sh [--small] [PARTICLE_TICKS [FIRST_SEED]]
# With 0 it plays the world of that one seed. `--small` passes over large worlds, so that more of the
# time goes to bodies and commands.
set -euo pipefail
cd "$(dirname "$0")/.."

if [ "${1:-}" = --small ]; then
    export SOAK_SMALL=1
    shift
fi
export SOAK_PARTICLE_TICKS=${1:-1000000000} SOAK_SEED=${2:-1}
if [ $# -gt 2 ] || ! [[ $SOAK_PARTICLE_TICKS =~ ^[0-9]+$ && $SOAK_SEED =~ ^[0-9]+$ ]]; then
    echo "usage: tests/soak.sh [--small] [PARTICLE_TICKS [FIRST_SEED]], in whole numbers" >&2
    exit 2
fi
# The test profile with two crates changed, so that other dependencies are not built again.
exec cargo test --locked -p bitfall-tests --test golden \
    --config profile.dev.package.bitfall.opt-level=2 \
    --config profile.dev.package.bitfall-tests.opt-level=2 \
    -- --nocapture soak::random_worlds
