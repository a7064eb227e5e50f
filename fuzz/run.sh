#!/usr/bin/env bash
# Runs one fuzz target on stable Rust: fuzz/run.sh TARGET SECONDS [LIBFUZZER_FLAG...]
# An input that fails is saved in fuzz/artifacts/TARGET.
set -euo pipefail
cd "$(dirname "$0")"

if [ $# -lt 2 ] || [ ! -f "targets/$1.rs" ] || ! [[ $2 =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: fuzz/run.sh TARGET SECONDS, with SECONDS a whole number above 0" >&2
    echo "the targets are: $(basename -s .rs targets/*.rs | xargs)" >&2
    exit 2
fi
target=$1 seconds=$2
shift 2

# Debian's libfuzzer-N-dev spares the build of libFuzzer.
for ready in /usr/lib/llvm-*/lib/libFuzzer.a; do
    if [ -f "$ready" ]; then export CUSTOM_LIBFUZZER_PATH=$ready; fi
done
if ! command -v "${CXX:-c++}" >/dev/null; then
    echo "libFuzzer needs a C++ compiler: install g++ or clang, or set CXX" >&2
    exit 2
fi

# The flags of `cargo fuzz --sanitizer none`: sanitizers need a nightly compiler, and overflow checks
# and coverage guidance do not. Naming the host as the target keeps them from build scripts.
flags=(--cfg fuzzing -Cdebug-assertions -Cpasses=sancov-module
    -Cllvm-args=-sanitizer-coverage-{level=4,inline-8bit-counters,pc-table,trace-compares}
    -Cllvm-args=-simplifycfg-branch-fold-threshold=0)
options=(--locked --release --target "$(rustc --print host-tuple)" --bin "$target")
# A few seconds do not repay a full optimisation.
[ "$seconds" -ge 30 ] || options+=(--config=profile.release.package.bitfall{,-fuzz}.opt-level=1)

# The target writes its seeds here as it starts.
export BITFALL_CORPUS="$PWD/corpus/$target"
mkdir -p "$BITFALL_CORPUS" "artifacts/$target"
RUSTFLAGS="${flags[*]}" exec cargo run "${options[@]}" -- "$BITFALL_CORPUS" \
    -artifact_prefix="$PWD/artifacts/$target/" -max_total_time="$seconds" -timeout=20 \
    -print_final_stats=1 "$@"
