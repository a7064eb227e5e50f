#!/usr/bin/env bash
# Builds each release's Rust, unchanged, on today's crates: the tests of its examples are run, and its
# other tests type-checked. That finds changed types of fields and parameters, which semver.sh does not.
set -euo pipefail
cd "$(dirname "$0")/../.."
# shellcheck source=tests/firmware/tools.sh
. tests/firmware/tools.sh
# shellcheck source=tests/api/releases.sh
. tests/api/releases.sh
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT

# The libraries of `cargo test`, so that nothing is built twice.
cargo build -q --locked --workspace --exclude bitfall-benches --test math --example ggrs \
    --message-format json >"$work/artifacts"
rustc=(rustc --edition 2024 --cap-lints allow --out-dir "$work")
while read -r library; do
    name=${library##*/lib}
    [[ $name == bitfall_tests-* ]] || rustc+=(--extern "${name%-*}=$library")
    folder=$(dirname "$library")
done < <(grep -o '"[^"]*/deps/lib[^"]*\.rlib"' "$work/artifacts" | tr -d '"')
rustc+=(-L "dependency=$folder")

for version in $(releases); do
    source=$work/$version
    unpack "$version" "$source"
    # What is hidden from the API promises nothing.
    { grep -rlF '.lend()' "$source"/tests/*/ || true; } | xargs -r truncate -s 0
    export CARGO_MANIFEST_DIR=$source/tests CARGO_PKG_VERSION=$version.0
    export CARGO_PKG_VERSION_MAJOR=${version%.*} CARGO_PKG_VERSION_MINOR=${version#*.}
    "${rustc[@]}" --emit metadata --crate-type lib --crate-name bitfall_tests "$source/tests/src/lib.rs"
    for program in "$source"/tests/*/main.rs; do
        "${rustc[@]}" --emit metadata --test --extern "bitfall_tests=$work/libbitfall_tests.rmeta" "$program"
    done
    for program in "$source"/std-shim/examples/{*.rs,*/main.rs}; do
        "${rustc[@]}" --test --crate-name example "$program"
        "$work/example" -q >"$work/log" || die "${program#"$work"/} fails: $(cat "$work/log")"
    done
    echo "the Rust programs of $version work"
done
