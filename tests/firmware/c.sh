# shellcheck shell=bash disable=SC2154
# Builds and runs C for a Cortex-M with no C library. Source it after tools.sh.

need_program clang-14 clang-14
bare_ld=$(rustc --print target-libdir)/../bin/gcc-ld/ld.lld
export BARE_INCLUDE=$firmware/c
export BARE_LINK="-nostdlib --ld-path=$bare_ld -L$firmware/memory -T$firmware/c/link.ld"

# bare_cc TARGET ARGUMENT...: compiles and links, with the start-up code.
bare_cc() {
    # shellcheck disable=SC2086
    clang-14 "--target=$1" -ffreestanding -Os -Wall -Wextra -Werror -I "$BARE_INCLUDE" $BARE_LINK \
        -Wl,--gc-sections "$firmware/c/start.c" "${@:2}"
}

# bare_run PROGRAM
bare_run() {
    timeout 120 qemu-system-arm -M mps2-an386 -display none -serial none -monitor none -nic none \
        -semihosting-config enable=on,target=native -kernel "$1" 2>/dev/null </dev/null
}

# Prints the first program of the C page.
first_program() {
    awk '/^```/ && inside { exit } inside; $0 == "```c" { inside = 1 }' "$firmware/../../docs/c.md"
}
