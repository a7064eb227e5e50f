#!/usr/bin/env bash
# Builds the library at its smallest: core/ffi/build.sh TARGET [CARGO_FLAG...] prints the folder
# that holds it, and core/ffi/build.sh wasm puts the module's wasm files into core/ffi/js.
set -euo pipefail
ffi=$(cd "$(dirname "$0")" && pwd)
# shellcheck source=tests/firmware/tools.sh
. "$ffi/../../tests/firmware/tools.sh"

# The firmware's profile and folder, so that the dependencies are built once.
export CARGO_PROFILE_RELEASE_CODEGEN_UNITS=1 CARGO_PROFILE_RELEASE_LTO=fat \
    CARGO_PROFILE_RELEASE_OPT_LEVEL=s CARGO_PROFILE_RELEASE_PANIC=abort

# build TARGET CRATE_TYPE [FLAG...]
build() {
    env -u RUSTFLAGS -u CARGO_ENCODED_RUSTFLAGS cargo rustc -q --locked --release \
        --manifest-path "$ffi/Cargo.toml" --target-dir "$built" --target "$1" --crate-type "${@:2}"
}

# wasm NAME [CARGO_FLAG...] -- [RUSTC_FLAG...]
wasm() {
    echo "building $1.wasm, which may take a few minutes" >&2
    build wasm32-unknown-unknown cdylib --no-default-features "${@:2}" \
        -Cstrip=symbols -Clink-arg=-O2 -Clink-arg=--compress-relocations -Clink-arg=-zstack-size=262144
    cp "$built/wasm32-unknown-unknown/release/bitfall_ffi.wasm" "$ffi/js/$1.wasm"
}

case ${1:-} in
"") die "usage: core/ffi/build.sh wasm | TARGET [CARGO_FLAG...]" ;;
wasm)
    need_targets wasm32-unknown-unknown
    # Only the kernel asks an engine for SIMD.
    flags=${CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS:-}
    CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS="$flags -Ctarget-feature=+simd128" \
        wasm kernel --features module,online,server --
    # The client is the half that must be quick to fetch, so it trades speed for size. Left to itself,
    # LLVM spells out each copy of a struct, and gives loops further counters.
    wasm client --features client,module \
        --config=profile.release.package.{bitfall,bitfall-ffi}.opt-level='"z"' \
        -- -Cllvm-args=-max-store-mem{cpy,move,set}=1 -Cllvm-args=-disable-lsr
    # Scenes are read with `std`, and seldom.
    echo "building scene.wasm" >&2
    flags=$(wasm_std_flags)
    CARGO_PROFILE_RELEASE_OPT_LEVEL=z CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS=$flags \
        env -u RUSTFLAGS -u CARGO_ENCODED_RUSTFLAGS cargo rustc -q --locked --release \
        -p bitfall-scene-wasm --manifest-path "$ffi/scene/Cargo.toml" --target-dir "$built" \
        --target wasm32-unknown-unknown -- -Cstrip=symbols
    cp "$built/wasm32-unknown-unknown/release/bitfall_scene_wasm.wasm" "$ffi/js/scene.wasm"
    ;;
*)
    need_targets "$1"
    build "$1" staticlib "${@:2}"
    echo "$built/$1/release"
    ;;
esac
