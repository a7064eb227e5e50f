#!/usr/bin/env bash
# Uses the C library as those with no Rust of their own do: tests/embed/packages.sh [cmake] [arduino]
set -euo pipefail
cd "$(dirname "$0")/../.."
# shellcheck source=tests/firmware/tools.sh
. tests/firmware/tools.sh
# shellcheck source=tests/firmware/c.sh
. tests/firmware/c.sh
root=$PWD work=$(mktemp -d) m0=thumbv6m-none-eabi
trap 'rm -r "$work"' EXIT
need_qemu

# build SOURCE NAME [FLAG...]
build() {
    { cmake -S "$1" -B "$work/$2" "${@:3}" && cmake --build "$work/$2"; } >"$work/log" 2>&1 ||
        die "$2 failed: $(cat "$work/log")"
}

# both_ways NAME RUN PROGRAM [FLAG...]: fetches the library, then installs it and finds it.
both_ways() {
    build tests/embed/cmake "$1-fetched" -DSOURCE="$root" -DPROGRAM="$3" "${@:4}"
    $2 "$work/$1-fetched/program"
    build . "$1-library" "${@:4}"
    cmake --install "$work/$1-library" --prefix "$work/$1-prefix" >/dev/null
    mv "$work/$1-prefix" "$work/$1-moved"
    build tests/embed/cmake "$1-found" -Dbitfall_DIR="$work/$1-moved/lib/cmake/bitfall" -DPROGRAM="$3" "${@:4}"
    $2 "$work/$1-found/program"
    echo "$1: FetchContent and find_package work"
}

part_cmake() {
    need_program cmake cmake
    need_targets $m0
    first_program >"$work/first.c"
    both_ways desktop env "$work/first.c" -DCMAKE_BUILD_TYPE=Debug \
        -DBITFALL_CARGO_DIR="${CARGO_TARGET_DIR:-$root/target}"
    local bare=(-DCMAKE_TOOLCHAIN_FILE="$root/tests/embed/cmake/cortex-m0.cmake")
    local program="$work/first.c;$firmware/c/start.c"
    both_ways cortex-m0 bare_run "$program" "${bare[@]}" -DBITFALL_TARGET=$m0 -DBITFALL_CARGO_DIR="$built"
    build tests/embed/cmake prebuilt -DSOURCE="$root" -DPROGRAM="$program" "${bare[@]}" \
        -DBITFALL_CARGO=false -DBITFALL_ARCHIVE="$work/cortex-m0-moved/lib/libbitfall_ffi.a"
    bare_run "$work/prebuilt/program"
    ! cmake -S . -B "$work/refused" "${bare[@]}" >"$work/log" 2>&1 && grep -q "set BITFALL_TARGET" "$work/log" ||
        die "a cross build with no target was not refused"
}

# sketch RUST_TARGET FOLDER CLANG_TARGET [FLAG...]: compiles the sketch, and gives what to link it with.
sketch() {
    clang-14 "--target=$3" "${@:4}" -ffreestanding -Os -std=c++11 -fno-exceptions -Wall -Wextra -pedantic \
        -Werror -I "$library/src" -I "$library/examples/Fireworks" -I tests/embed/arduino \
        -c tests/embed/arduino/board.cpp -o "$work/sketch.o"
    # What the script left out of the archive stands in for the board's libgcc and C library.
    cp "$built/$1/release/libbitfall_ffi.a" "$work/runtime.a"
    ar dS "$work/runtime.a" "$(ar t "$work/runtime.a" | grep '^bitfall_ffi')"
    objects=("$work/sketch.o" -L "$library/src/$2" -lbitfall "$work/runtime.a")
}

part_arduino() {
    local library field objects chip
    library=$(core/ffi/arduino/build.sh "$work")
    for field in name version author maintainer sentence paragraph category url architectures; do
        grep -q "^$field=[^@]" "$library/library.properties" || die "library.properties lacks $field"
    done
    for chip in "$m0 cortex-m0plus $m0" "$m0 cortex-m4 thumbv7em-none-eabi" \
        "thumbv7em-none-eabihf cortex-m4/fpv4-sp-d16-hard thumbv7em-none-eabihf"; do
        read -ra chip <<<"$chip"
        sketch "${chip[@]}"
        bare_cc "${chip[2]}" "${objects[@]}" -o "$work/sketch"
        bare_run "$work/sketch" || die "the sketch failed on ${chip[1]}"
        echo "${chip[1]}: the sketch runs"
    done
    sketch riscv32imc-unknown-none-elf esp32c3 riscv32-unknown-elf -march=rv32imc -mabi=ilp32 -mno-relax
    "$bare_ld" --gc-sections --fatal-warnings -e main "${objects[@]}" -o "$work/sketch"
    echo "esp32c3: the sketch links"
}

[ $# -gt 0 ] || set -- cmake arduino
for part; do
    declare -F "part_$part" >/dev/null || die "no part is named '$part'"
    "part_$part"
done
