#!/usr/bin/env bash
# Fails if cargo-semver-checks finds that the Rust API, with all features, breaks the last release's.
# Arguments go to that tool.
set -euo pipefail
# shellcheck source=tests/firmware/tools.sh
. "$(dirname "$0")/../firmware/tools.sh"
cd "$(dirname "$0")/../.."
# shellcheck source=tests/api/releases.sh
. tests/api/releases.sh

release=$(commit_of "$(releases | tail -1)") version=0.51.0
tool=$cache/semver-checks-$version

# Unoptimised, since it takes far longer to build than to run.
[ -x "$tool/bin/cargo-semver-checks" ] ||
    locked semver-checks env -u RUSTFLAGS CARGO_PROFILE_DEV_DEBUG=0 CARGO_INCREMENTAL=0 \
        cargo install -q --locked --debug --root "$tool" "cargo-semver-checks@$version" \
        --config 'profile.dev.package."*".opt-level=0' ||
    die "could not install cargo-semver-checks"
# So that its four builds share their dependencies.
export CARGO_BUILD_BUILD_DIR=$built/../semver-checks/build
# Left to go by the version numbers, it would allow anything from 0.1 to 0.2.
"$tool/bin/cargo-semver-checks" semver-checks -p bitfall -p bitfall-std --all-features \
    --baseline-rev "$release" --release-type minor "$@"
