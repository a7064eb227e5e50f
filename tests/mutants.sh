#!/usr/bin/env bash
# Plants the faults that cargo-mutants lists, and fails unless the tests catch 95% of those that compile:
# tests/mutants.sh [--again | --count] [--sample SEED/N] [--no-digests] [GROUP...]
# `--again` tries only what the last run did not catch, and `--count` only says how many there are.
# `--sample` takes every Nth, from the one that SEED picks. Lists are in target/mutants/GROUP.
# `--no-digests` leaves out the tests that only show a change, so it finds what no test shows to be right.
# A hang is a catch too, but is listed apart.
set -euo pipefail
# shellcheck source=tests/firmware/tools.sh
. "$(dirname "$0")/firmware/tools.sh"
cd "$(dirname "$0")/.."

mode= shard=() digests=true
while [[ ${1:-} == --* ]]; do
    case $1 in
    --again | --count) mode=$1 ;;
    --no-digests) digests=false ;;
    --sample)
        [[ ${2:-} =~ ^(0|[1-9][0-9]*)/([1-9][0-9]*)$ ]] || die "--sample takes SEED/N, in whole numbers"
        shard=(--sharding round-robin --shard "$((BASH_REMATCH[1] % BASH_REMATCH[2]))/${BASH_REMATCH[2]}")
        shift
        ;;
    *) die "no option named '$1'" ;;
    esac
    shift
done
groups=(trace hull level solver rigid joint sand frame steer state record)
[ $# -gt 0 ] || set -- "${groups[@]}"

# Sets a group's files, the functions in them, and its tests: PROGRAM/FILTER, or -FILTER to skip some.
# Those in `scenes` compare digests.
describe() {
    local solver=dynamics/body/solver
    only=() scenes=() package=bitfall-tests
    case $1 in
    trace) files=(terrain/trace) tests=(particles/{bounces,rays,rest}::) ;;
    hull) files=(terrain/{hull,contour}) tests=(particles/hulls::) only=(--exclude-re is_level) ;;
    level) files=(terrain/hull) package=bitfall tests=(bitfall/hull::) only=(--re is_level) ;;
    solver)
        files=("$solver"/{collide,contact_solver/{mod,rows},depenetration,friction,island,jam,shock})
        tests=(bodies/ -heap_of_ sand/floating::) scenes=(digests/upright_)
        ;;
    rigid)
        files=("$solver"/rigid/{'*','load/*',substep/{mod,order}})
        tests=(rotation/ {edges,rules,sand,walkers}/rotation::) scenes=(digests/{rotating_,machines})
        ;;
    joint) files=("$solver/rigid/joint/*") tests=(rotation/ edges/rotation::) scenes=(digests/{machines,rotating_round}) ;;
    sand)
        # That function is for small processors, where `tests/cross.sh` plays it.
        files=('terrain/kinds/**/*') tests=(sand/) scenes=(digests/_sand)
        only=(--exclude-re with_followers_in_turn)
        ;;
    frame)
        files=(client/frame/{bits,decode,receiver,sparks,table,tile,wire})
        tests=(client/{frames,reference,wire}:: sand/link::)
        only=(--exclude-re '\b(Writer|Layout|zigzag|varint_bits|fits|to_steps|to_event)\b| width\b'
            --exclude-re '::(write|changes|wire_bits|spell|moves|row|(record|particle|event)_row)\b')
        ;;
    steer) files=(client/steer) tests=(client/steering::) only=(--re 'Steer::parse|Inbox::|clamp') ;;
    state)
        files=(persist/state/{basic,head,pixels,reader,restore,section,solids,source,types} value/wire)
        # The switch between mutants allocates.
        tests=(state/ -nothing_cut_or_damaged_is_played -samples:: -allocate_nothing)
        only=(--exclude-re '(>|Section)::(count|get|put|explain)\b|\bsave\b|Visitor|Head::of')
        ;;
    record) files=(persist/record/{player,tape}) tests=(state/{recordings,spec}::) ;;
    *) die "no group named '$1'; the groups are: ${groups[*]}" ;;
    esac
    if $digests; then tests+=("${scenes[@]}"); fi
}

need_program python3 python3
cargo mutants --version >/dev/null 2>&1 ||
    cargo install --locked --debug cargo-mutants --version 27.1.0

target=$(realpath -m "${CARGO_TARGET_DIR:-target}")
out=$target/mutants
mkdir -p "$out"
shopt -s globstar
for group; do
    describe "$group"
    paths=()
    for file in "${files[@]}"; do
        mapfile -t matches < <(compgen -G "core/src/$file.rs")
        [ ${#matches[@]} -gt 0 ] || die "$group: no file matches core/src/$file.rs"
        paths+=("${matches[@]/#/--file=}")
    done
    cargo mutants --list --json --no-shuffle -p bitfall "${paths[@]}" "${only[@]}" "${shard[@]}" >"$out/$group.json"
    count=$(grep -c '"genre":' "$out/$group.json") || die "$group: no mutant matches"
    echo "$group: $count mutants"
done
[ "$mode" != --count ] || exit 0

# The project's own crates get their flags from a wrapper, so that no dependency is built again. A
# mutant may break a lint, and the switch between them uses an intrinsic.
cat >"$out/rustc" <<'WRAPPER'
#!/bin/sh
RUSTC_BOOTSTRAP=1 exec "$@" --cap-lints=allow -Copt-level=1 -Cdebuginfo=0 -Cdebug-assertions=on
WRAPPER
chmod +x "$out/rustc"
export CARGO_TARGET_DIR=$target CARGO_INCREMENTAL=1 RUSTC_WORKSPACE_WRAPPER=$out/rustc
export PROPTEST_CASES=16 PROPTEST_MAX_SHRINK_ITERS=0 RUST_BACKTRACE=0 RUST_TEST_THREADS=1

lines() { wc -l <"$out/$group/$1.txt"; }
caught=0 timeout=0 missed=0
for group; do
    describe "$group"
    [ "$mode" = --again ] || rm -rf "${out:?}/$group"
    rm -rf "$out/tree"
    mkdir -p "$out/$group" "$out/tree"
    mv "$out/$group.json" "$out/$group/list.json"
    git ls-files -z --cached --others --exclude-standard | tar -c --null -T - | tar -xm -C "$out/tree"
    (cd "$out/tree" && python3 -B tests/mutants/run.py "$out/$group" $package "${tests[@]}")
    ((caught += $(lines caught), timeout += $(lines timeout), missed += $(lines missed), 1))
done
echo "$caught caught, $timeout ran out of time, $missed missed"
((caught > 0 && 100 * (caught + timeout) >= 95 * (caught + timeout + missed)))
