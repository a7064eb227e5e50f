#!/usr/bin/env bash
# Replays recordings on other targets: tests/cross.sh [--target TARGET] [RECORDING...]
#
# Prints a line for each target and recording, with the digest that the target computed. With no
# recordings it plays the golden ones, and also runs the client's exercise.
# Exit status: 0 all agree, 1 a mismatch, 2 anything else.
set -euo pipefail
# shellcheck source=tests/firmware/tools.sh
. "$(dirname "$0")/firmware/tools.sh"

targets=("${all_targets[@]}")
if [ "${1:-}" = --target ]; then
    [[ " ${all_targets[*]} " == *" ${2:-?} "* ]] || die "the targets are: ${all_targets[*]}"
    targets=("$2")
    shift 2
fi
programs=(replay)
if [ $# = 0 ]; then
    set -- "$(dirname "$0")"/golden/*.bfr
    programs+=(client)
fi
for recording; do
    if [ ! -f "$recording" ] || [ ! -r "$recording" ]; then die "cannot read $recording"; fi
done

need_qemu
need_program node nodejs
need_targets "${targets[@]}"

# build FEATURES TARGET...
build() {
    local some=("${@:2}")
    [ $# = 1 ] || firmware_cargo build --features="$1" "${some[@]/#/--target=}" \
        "${programs[@]/#/--bin=}" || die "the build failed"
}

# One target takes the vector path. It is built apart, or cargo would give its feature to all.
scalar=() vector=()
for target in "${targets[@]}"; do
    if [[ $target == aarch64* ]]; then vector+=("$target"); else scalar+=("$target"); fi
done
build "" "${scalar[@]}"
build simd "${vector[@]}"

folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
result=0

# check TARGET PROGRAM LABEL
check() {
    local output status=0
    output=$(cd "$folder" && emulate "$1" "$2" 2>errors) || status=$?
    if [ $status = 0 ] && [[ $output =~ ^[0-9a-f]{16}$ ]]; then
        printf '%-28s %s %s\n' "$1" "$output" "$3"
        return
    fi
    [ -n "$output" ] || output=$(<"$folder/errors")
    [ $status != 124 ] || output="no answer in time; BITFALL_TIMEOUT sets the seconds"
    printf '%-28s FAILED %s: %s\n' "$1" "$3" "$output"
    if [ $result != 2 ] && [[ $output == mismatch* ]]; then result=1; else result=2; fi
}

for recording; do
    cat -- "$recording" >"$folder/input"
    for target in "${targets[@]}"; do check "$target" replay "$recording"; done
done
for program in "${programs[@]:1}"; do
    for target in "${targets[@]}"; do check "$target" "$program" "$program"; done
done
# QEMU logs the code that it runs, and only the vector loop hands over to `Leftovers`.
for target in "${vector[@]}"; do
    [ ${#programs[@]} -gt 1 ] || break
    cp "$(dirname "$0")/golden/caves.bfr" "$folder/input"
    (cd "$folder" && emulate "$target" replay -d in_asm -D log >/dev/null) || true
    grep -q '^IN: .*vector.*Leftovers' "$folder/log" && grep -qE 'smin +v[0-9]+\.4s' "$folder/log" ||
        die "$target did not take the vector path in NEON"
done
exit $result
