#!/usr/bin/env bash
# Prints and holds the Cortex-M0 budgets, and runs the programs that use the firmware features.
# Instructions are counted under emulation: they are not cycles on silicon.
set -euo pipefail
# shellcheck source=tests/firmware/tools.sh
. "$(dirname "$0")/tools.sh"
m0=thumbv6m-none-eabi m4=thumbv7em-none-eabihf

need_qemu
need_program readelf binutils
need_targets $m0 $m4
firmware_cargo build --target $m0 --features extras --bin={budget,empty,forces,bodies,matrix,logging}
firmware_cargo build --target $m4 --bin memory

result=0

# hold NAME VALUE LEAST MOST
hold() {
    local verdict=
    if [ "$2" -lt "$3" ] || [ "$2" -gt "$4" ]; then verdict=" FAILED" result=1; fi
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

# How many symbols of panic, float or allocator code a program has.
unwanted() {
    local symbols
    symbols=$(readelf -sW "$built/$1/release/$2")
    grep -Eci 'panic|unwind|alloc|__aeabi_([fd][a-z2]|u?[il]2[fd])|[sd]f[23]$|float' <<<"$symbols" || true
}

measure $m0 budget
# The clock runs at 16 MHz, and an instruction takes a nanosecond.
hold "RAM a particle, bytes" "${got[particle_bytes]}" 1 20
hold "flash for the kernel, bytes" $(($(flash budget) - $(flash empty))) 1 16384
hold "stack in a step, bytes" "${got[stack]}" 1 1024
hold "instructions a particle-tick, mean" $((got[cycles] * 125 / 2 / got[particle_ticks])) 1 500
hold "instructions in the worst tick" $((got[worst_cycles] * 125 / 2)) 1 110000
hold "hits in 1,000 particle-ticks" $((1000 * got[hits] / got[particle_ticks])) 50 1000
hold "panic, float and allocator symbols" $(($(unwanted $m0 budget) + $(unwanted $m4 memory))) 0 0
hold "the same in a program that has some" "$(unwanted $m0 logging)" 1 1000

measure $m0 forces
hold instructions-tilted "${got[tilted]}" 1 720
hold "the same where few reach the terminal speed" "${got[tilted_flying]}" 1 600
hold instructions-attractor "${got[attractor]}" 1 1661
hold instructions-settled-noisy "${got[settled_noisy]}" 1 150

measure $m0 bodies
hold instructions-one-body "${got[one_body]}" 1 650
hold "the same where the jet comes down on it" "${got[one_body_hit]}" 1 800

measure $m4 memory
hold "RAM of the default storage with no particles, bytes" "${got[fixed_bytes]}" 1 1400
hold "stack to set up, save and restore 2,048 particles" "${got[stack]}" 1 2048

emulate $m0 logging || die "the defmt program failed"

# The lit pixels of a frame in the columns from $2 to $3, rows $4 to $5, without the dim terrain.
frames=$(emulate $m0 matrix) || die "the LED matrix failed: $frames"
echo "$frames"
lit() {
    grep -A32 -x "tick $1" <<<"$frames" | sed -n "$(($4 + 2)),$(($5 + 2))p" |
        cut -c "$(($2 + 2))-$(($3 + 2))" | tr -d ' .\n' | wc -c
}
hold "matrix, upright: lit along the bottom" "$(lit 120 0 31 29 31)" 4 96
hold "matrix, tilted left: lit on the right" "$(lit 240 24 31 0 31)" 0 0
hold "matrix, tilted right: lit on the right" "$(lit 360 24 31 0 31)" 4 256
exit $result
