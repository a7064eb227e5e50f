#!/usr/bin/env bash
# Builds the library for Arduino and PlatformIO: core/ffi/arduino/build.sh FOLDER makes FOLDER/bitfall
# and FOLDER/bitfall.zip. $BITFALL_URL is the page that the Arduino IDE links to.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
root=$here/../../..
# shellcheck source=tests/firmware/tools.sh
. "$root/tests/firmware/tools.sh"
[ $# = 1 ] || die "usage: core/ffi/arduino/build.sh FOLDER"
library=$1/bitfall
if [ -e "$library" ] || [ -e "$library.zip" ]; then die "$library or its zip exists already"; fi
need_program ar binutils
need_program zip zip
work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
mkdir -p "$work"/bitfall/{src,extras}

# archive TARGET FOLDER...: the folders are a board's `build.mcu`, and its float ABI if that matters.
archive() {
    local whole own folder
    whole=$("$here/../build.sh" "$1")/libbitfall_ffi.a
    # The rest is Rust's copy of what the board's own libgcc and C library hold.
    own=$(ar t "$whole" | grep '^bitfall_ffi')
    (cd "$work" && ar p "$whole" "$own" >bitfall.o && rm -f libbitfall.a && ar rcsD libbitfall.a bitfall.o)
    for folder in "${@:2}"; do
        mkdir -p "$work/bitfall/src/$folder"
        cp "$work/libbitfall.a" "$work/bitfall/src/$folder"
    done
}

# A Cortex-M4 that passes no floats in registers runs the code of an M0.
archive thumbv6m-none-eabi cortex-m0plus cortex-m4
archive thumbv7em-none-eabihf cortex-m4/fpv4-sp-d16-hard
archive riscv32imc-unknown-none-elf esp32c3 esp32c6

version=$(sed -n 's/^version = "\(.*\)"/\1/p' "$root/Cargo.toml")
for file in library.{properties,json}; do
    sed "s|@VERSION@|$version|; s|@URL@|${BITFALL_URL:-https://docs.rs/bitfall}|" "$here/$file" >"$work/bitfall/$file"
done
cp "$here"/../include/bitfall.h{,pp} "$work/bitfall/src"
cp "$here/platformio.py" "$work/bitfall/extras"
cp -r "$here/examples" "$root"/LICENSE-* "$work/bitfall"
(cd "$work" && zip -qrX bitfall.zip bitfall)
mkdir -p "$1"
mv "$work"/bitfall{,.zip} "$1"
echo "$library"
