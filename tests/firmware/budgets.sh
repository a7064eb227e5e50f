#!/usr/bin/env bash
# Prints and holds the Cortex-M0 budgets, and runs the programs that use the firmware features.
# Instructions are counted under emulation: they are not cycles on silicon.
set -euo pipefail
# shellcheck source=tests/firmware/tools.sh
. "$(dirname "$0")/tools.sh"
# shellcheck source=tests/firmware/c.sh
. "$firmware/c.sh"
m0=thumbv6m-none-eabi m4=thumbv7em-none-eabihf

need_qemu
need_program readelf binutils
need_targets $m0 $m4
firmware_cargo build --target $m0 --features extras --bin={budget,empty,manual,forces,bodies,joints,sand,matrix,logging}
firmware_cargo build --target $m4 --bin memory
library=$("$firmware/../../core/ffi/build.sh" $m0)
first_program >"$library/first.c"
for source in "$library/first.c" "$firmware/c/discs.c"; do
    program=$library/$(basename "$source" .c)
    bare_cc $m0 -I "$firmware/../../core/ffi/include" "$source" "$library/libbitfall_ffi.a" -o "$program"
    bare_run "$program" || die "$source failed"
done

result=0

# hold NAME VALUE LEAST MOST
hold() {
    local verdict=
    if ! { [ "$2" -ge "$3" ] && [ "$2" -le "$4" ]; }; then verdict=" FAILED" result=1; fi
    printf '%-52s %7d  (%d to %d)%s\n' "$@" "$verdict"
}

declare -A got

# Runs a program, and keeps the numbers that it reports.
measure() {
    local output name value
    output=$(emulate "$@" -icount shift=0 2>/dev/null) || die "$2 failed: $output"
    got=()
    while IFS='=' read -r name value; do got[$name]=$((value)); done <<<"$output"
}

# The bytes of all that is loaded into flash.
flash() {
    local kind size total=0
    while read -r kind _ _ _ size _; do
        if [ "$kind" = LOAD ]; then total=$((total + size)); fi
    done < <(readelf -lW "$built/$m0/release/$1")
    echo $total
}

# symbols PATTERN TARGET PROGRAM...: how many symbols of these programs match.
symbols() {
    local all
    all=$(cd "$built/$2/release" && readelf -sW "${@:3}") || return
    grep -Eci "$1" <<<"$all" || true
}
unwanted='panic|unwind|[0-9_]alloc[0-9_]|__aeabi_([fd][a-z2]|u?[il]2[fd])|[sd]f[23]$|float'
rotation='5rigid|5joint|8rotation|TurningCode'
unasked='6walker4tick|8Segments5sweep|4Ring5sweep'

measure $m0 budget
# The clock runs at 16 MHz, and an instruction takes a nanosecond.
hold "RAM a particle, bytes" "${got[particle_bytes]}" 1 20
hold "flash for the kernel, bytes" $(($(flash budget) - $(flash empty))) 1 16384
hold "stack in a step, bytes" "${got[stack]}" 1 1024
hold "instructions a particle-tick, mean" $((got[cycles] * 125 / 2 / got[particle_ticks])) 1 500
hold "instructions in the worst tick" $((got[worst_cycles] * 125 / 2)) 1 110000
hold "hits in 1,000 particle-ticks" $((1000 * got[hits] / got[particle_ticks])) 50 1000

emulate $m0 manual || die "the manual's program failed"
hold flash-manual "$(flash manual)" 1 24576
hold flash-c "$(flash first)" 1 24576

measure $m0 forces
hold instructions-tilted "${got[tilted]}" 1 600
hold "the same where few reach the terminal speed" "${got[tilted_flying]}" 1 600
hold instructions-attractor "${got[attractor]}" 1 1661
hold instructions-settled-noisy "${got[settled_noisy]}" 1 150

measure $m0 bodies
hold instructions-one-body "${got[one_body]}" 1 650
hold "the same where the jet comes down on it" "${got[one_body_hit]}" 1 800
hold flash-bodies "$(flash bodies)" 1 96256
hold stack-bodies "${got[stack]}" 1 3328
hold "flash for discs from C" "$(flash discs)" 1 165888

measure $m0 joints
hold flash-joints "$(flash joints)" 1 184320
hold stack-joints "${got[stack]}" 1 5632
hold "its storage, bytes" "${got[ram]}" 1 8704
hold instructions-joints "${got[body_tick]}" 1 270000
hold "its worst tick" "${got[worst_tick]}" 1 1700000
hold "hundredths of a turn that its motor made" "${got[hundredths_of_turns]}" 95 105

upright=(budget manual first forces bodies discs sand)
hold "panic, float and allocator symbols" "$(symbols "$unwanted" $m0 "${upright[@]}" joints)" 0 0
hold "the same on a Cortex-M4" "$(symbols "$unwanted" $m4 memory)" 0 0
hold "the same in a program that has some" "$(symbols "$unwanted" $m0 logging)" 1 1000
hold "symbols of rotation where nothing rotates" "$(symbols $rotation $m0 "${upright[@]}" matrix)" 0 0
hold "the same where something does" "$(symbols $rotation $m0 joints)" 1 1000
hold "symbols of walkers and segments where there are none" "$(symbols $unasked $m0 bodies discs joints)" 0 0
hold "the same in the C library" "$(symbols $unasked $m0 libbitfall_ffi.a)" 1 1000

measure $m0 sand
hold flash-sand $(($(flash sand) - $(flash empty))) 1 18688
hold "sand: RAM for storage and stack, bytes" "${got[ram]}" 1 4096
hold "sand: instructions a tick, while tilting" $((got[cycles_a_tick] * 125 / 2)) 1 950000
hold "sand: pixels that it ends with" "${got[sand]}" 768 768
hold "sand: those on the side that is down" "${got[on_the_left]}" 700 768

measure $m4 memory
hold "RAM of the default storage with no particles, bytes" "${got[fixed_bytes]}" 1 1472
hold "stack to set up, save and restore 2,048 particles" "${got[stack]}" 1 2048

emulate $m0 logging || die "the defmt program failed"

frames=$(emulate $m0 matrix) || die "the LED matrix failed: $frames"
echo "$frames"
# lit FRAME LEFT RIGHT TOP BOTTOM: the pixels there that are more than dim.
lit() {
    grep -A32 -x "$1" <<<"$frames" | sed -n "$(($4 + 2)),$(($5 + 2))p" |
        cut -c "$(($2 + 2))-$(($3 + 2))" | tr -d ' .\n' | wc -c
}
sand=$(lit "sand upright" 0 31 0 31)
hold "fireworks: lit in the sky" "$(lit fireworks 0 31 0 15)" 40 200
hold "fireworks: lit near the ground" "$(lit fireworks 0 31 24 31)" 0 8
hold "sand, upright: grains in the lowest quarter" "$(lit "sand upright" 0 31 24 31)" 140 160
hold "sand, tilted left: grains on that side" "$(lit "sand left" 0 17 0 31)" "$sand" "$sand"
hold "sand, tilted right: grains on that side" "$(lit "sand right" 12 31 0 31)" "$sand" "$sand"
hold "fire: lit at the hearth" "$(lit fire 8 23 29 31)" 36 48
hold "fire: lit at the top" "$(lit fire 0 31 0 7)" 0 0
exit $result
