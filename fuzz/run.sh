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

if ! command -v "${CXX:-c++}" >/dev/null; then
    echo "libFuzzer needs a C++ compiler: install g++ or clang, or set CXX" >&2
    exit 2
fi
# It only drives cargo, so an unoptimised build does, and installs sooner.
cargo fuzz --version >/dev/null 2>&1 || cargo install --locked --debug cargo-fuzz --version 0.13.2

# Sanitizers need a nightly compiler. Overflow checks and coverage guidance do not.
options=(--fuzz-dir "$PWD" --sanitizer none --release --debug-assertions)
if grep -q "^$target = \[" Cargo.toml; then
    options+=(--features "$target")
fi

# The target writes its seeds here as it starts.
export BITFALL_CORPUS="$PWD/corpus/$target"
mkdir -p "$BITFALL_CORPUS"
exec cargo fuzz run "${options[@]}" "$target" "$BITFALL_CORPUS" -- \
    -max_total_time="$seconds" -timeout=20 -print_final_stats=1 "$@"
