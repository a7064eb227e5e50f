#!/usr/bin/env bash
# Plants faults in the trace, the hull, the solver and the decoders with cargo-mutants, one at a time, and fails
# unless the tests catch 95% of those that compile: tests/mutants.sh [--again] [GROUP...]
# `--again` tries only what the last run did not catch. Lists and logs are in target/mutants/GROUP.
# A hang is a catch too, but is listed apart. On a busy machine, raise TIMEOUT from 20 seconds.
set -euo pipefail
cd "$(dirname "$0")/.."

again=
if [ "${1:-}" = --again ]; then
    again=1
    shift
fi
groups=(trace hull level solver frame steer state record)
[ $# -gt 0 ] || set -- "${groups[@]}"

cargo mutants --version >/dev/null 2>&1 ||
    cargo install --locked --debug cargo-mutants --version 27.1.0

# In a copy, since a run that is killed leaves its fault behind.
out=$PWD/target/mutants
rm -rf "$out/tree"
mkdir -p "$out/tree"
git ls-files -z --cached --others --exclude-standard | tar -c --null -T - | tar -xm -C "$out/tree"
cd "$out/tree"

# Each fault costs a build and a test run, so both are cut to the bone. RUSTC_BOOTSTRAP allows the
# test harness's `--fail-fast`.
sed -i.old -e '/^bitfall =/s/, features = .*]//' \
    -e '/^bitfall-std =/s/features = .*]/features = ["scene", "threads"]/' tests/Cargo.toml
sed -i.old '/^bitfall\.opt-level/d' Cargo.toml
export CARGO_TARGET_DIR=$out/build CARGO_INCREMENTAL=1 RUSTC_BOOTSTRAP=1
export CARGO_PROFILE_DEV_DEBUG=false RUSTFLAGS=--cap-lints=allow
export PROPTEST_CASES=16 PROPTEST_MAX_SHRINK_ITERS=0 RUST_BACKTRACE=0 RUST_TEST_THREADS=1

caught=0 timeout=0 missed=0
for group in "$@"; do
    # The files, the functions in them, the test program, and its tests.
    only=(--re .) package=bitfall-tests
    case $group in
    trace) files=terrain/trace program=particles tests=(bounces:: rays:: rest::) ;;
    hull) files='terrain/{hull,contour}' program=particles tests=(hulls::) only=(--exclude-re is_level) ;;
    level) files=terrain/hull package=bitfall program= tests=(hull::) only=(--re is_level) ;;
    solver)
        files='dynamics/body/solver/{collide,contact_solver/mod,depenetration,friction,island,shock}'
        program=bodies tests=(--skip heap_of_)
        ;;
    frame)
        files='client/frame/{bits,decode,receiver,sparks,table,tile,wire}' program=client
        tests=(frames:: reference:: wire::)
        only=(--exclude-re '\b(Writer|Layout|zigzag|varint_bits|fits|to_steps|to_event)\b| width\b'
            --exclude-re '::(write|changes|wire_bits|spell|moves|row|(record|particle|event)_row)\b')
        ;;
    steer) files=client/steer program=client tests=(steering::) only=(--re 'Steer::parse|Inbox::|clamp') ;;
    state)
        files='{persist/state,value}/{basic,head,pixels,reader,restore,section,solids,source,types,wire}'
        program=state
        tests=(--skip nothing_cut_or_damaged_is_played --skip samples::)
        only=(--exclude-re '(>|Section)::(count|get|put|explain)\b|\bsave\b|Visitor|Head::of')
        ;;
    record) files='persist/record/{player,tape}' program=state tests=(recordings:: spec::) ;;
    *)
        echo "no group named '$group'; the groups are: ${groups[*]}" >&2
        exit 2
        ;;
    esac
    [ -n "$again" ] || rm -rf "${out:?}/$group"
    mkdir -p "$out/$group"
    harness=(-Zunstable-options --fail-fast "${tests[@]}")
    target=${program:+--test=$program}
    cargo test -q -p $package "${target:=--lib}" -- "${harness[@]}"
    # Status 2 and 3 say that some were missed, or ran out of time.
    cargo mutants --in-place --iterate --no-shuffle --baseline skip --timeout "${TIMEOUT:-20}" \
        --output "$out/$group" -p bitfall --test-package $package -C "$target" \
        --file "core/src/$files.rs" "${only[@]}" -- -- "${harness[@]}" || [[ $? = [23] ]]

    # cargo-mutants' list of earlier catches also holds what did not compile.
    lists=$out/$group/mutants.out
    cat "$lists/caught.txt" >>"$out/$group/caught.txt"
    ((caught += $(wc -l <"$out/$group/caught.txt"), timeout += $(wc -l <"$lists/timeout.txt"),
        missed += $(wc -l <"$lists/missed.txt"), 1))
done
echo "$caught caught, $timeout ran out of time, $missed missed"
((100 * (caught + timeout) >= 95 * (caught + timeout + missed)))
