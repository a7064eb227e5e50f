#!/usr/bin/env bash
# Plays random worlds, optimised and with overflow checks on, until so many thing-ticks are done, and
# prints how often each feature was used: tests/soak.sh [--small] [THING_TICKS [FIRST_SEED]]
# With 0 it plays the world of that one seed. `--small` passes over worlds with many particles, so that the
# time goes to bodies, joints and sand.
set -euo pipefail
cd "$(dirname "$0")/.."

if [ "${1:-}" = --small ]; then
    export SOAK_SMALL=1
    shift
fi
export SOAK_THING_TICKS=${1:-1000000000} SOAK_SEED=${2:-1}
if [ $# -gt 2 ] || ! [[ $SOAK_THING_TICKS =~ ^[0-9]+$ && $SOAK_SEED =~ ^[0-9]+$ ]]; then
    echo "usage: tests/soak.sh [--small] [THING_TICKS [FIRST_SEED]], in whole numbers" >&2
    exit 2
fi
# The test profile with two crates changed, so that other dependencies are not built again.
exec cargo test --locked -p bitfall-tests --test golden \
    --config profile.dev.package.bitfall.opt-level=2 \
    --config profile.dev.package.bitfall-tests.opt-level=2 \
    -- --nocapture soak::random_worlds
