#!/usr/bin/env bash
# Shows that tests/cross.sh catches a dependence on byte order, and one on the width of usize.
#
# Each fault is planted in a copy of the core, and changes nothing on a 64-bit little-endian host.
set -euo pipefail
# shellcheck source=tests/firmware/tools.sh
. "$(dirname "$0")/tools.sh"
cd "$firmware/../.."
copy=$built/planted
source_file=core/src/math/random.rs

# plant NAME TARGET RIGHT WRONG
plant() {
    local text output status=0
    text=$(<"$source_file")
    [[ $text == *"$3"* ]] || die "$source_file no longer holds: $3"
    rm -rf "$copy"
    mkdir -p "$copy/tests"
    cp -Rp Cargo.toml core "$copy"
    cp -Rp tests/{cross.sh,firmware} "$copy/tests"
    printf '%s\n' "${text/"$3"/"$4"}" >"$copy/$source_file"
    # The copy shares the libraries that are already built.
    output=$(CARGO_TARGET_DIR=$built/.. "$copy/tests/cross.sh" --target "$2" tests/golden/fountain.bfr) ||
        status=$?
    # Its programs have taken the places of the real ones.
    rm -f "$built/$2"/release/replay{,.wasm}
    [ $status = 1 ] || die "a dependence on $1 was not caught: $output"
    echo "caught a dependence on $1: $output"
}

plant "byte order" armebv7r-none-eabi \
    '(self.next_u64() >> 32) as u32' 'u32::from_ne_bytes(((self.next_u64() >> 32) as u32).to_le_bytes())'
plant usize wasm32-unknown-unknown \
    '(self.next_u64() >> 32) as u32' '(self.next_u64() as usize as u64 >> 32) as u32'
