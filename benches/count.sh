#!/usr/bin/env bash
# Prints and holds the instructions of a thing's tick, which do not depend on a machine's load.
set -euo pipefail
# shellcheck source=tests/firmware/tools.sh
. "$(dirname "$0")/../tests/firmware/tools.sh"
cd "$(dirname "$0")/.."

grep -qw avx2 /proc/cpuinfo || die "the counts are those of x86-64 with AVX2, which this is not"
need_program valgrind valgrind
cargo build -q --locked --release -p bitfall-benches --no-default-features --bin count
out=$(mktemp)
trap 'rm "$out"' EXIT

result=0
while read -r work most; do
    ticks=$(valgrind -q --tool=callgrind --toggle-collect=count::counted \
        --callgrind-out-file="$out" "${CARGO_TARGET_DIR:-target}/release/count" "$work")
    each=$((($(sed -n 's/^totals: //p' "$out") + ticks - 1) / ticks))
    verdict=
    if [ "$each" -lt 1 ] || [ "$each" -gt "$most" ]; then verdict=" FAILED" result=1; fi
    printf '%-14s %5d instructions (at most %d)%s\n' "$work" "$each" "$most" "$verdict"
done <<'BOUNDS'
sky 13
sky-scalar 152
tilted 17
attractor 64
debris 108
debris-scalar 370
discs 585
pit 11000
pyramid 19800
chains 9900
BOUNDS
exit $result
